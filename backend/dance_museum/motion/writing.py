"""The standard body as a BVH file."""

import io

import numpy as np

from dance_museum.motion.body import JOINTS, OFFSETS, PARENTS, POINTS, Body

_CENTIMETRES = 100


def write_bvh(body: Body, offsets: np.ndarray = OFFSETS) -> bytes:
    """BVH in centimetres with +Y up, a T-pose as its zero pose, and the joints named as in `JOINTS`.

    `offsets`, (26, 3) in metres, gives the skeleton another build.
    """
    lines, order = ["HIERARCHY"], []

    def describe(point: int, indent: str) -> None:
        is_joint = point < len(JOINTS)
        kind = "JOINT" if point else "ROOT"
        offset = offsets[point] * _CENTIMETRES if point else np.zeros(3)
        lines.extend([f"{indent}{kind} {POINTS[point]}" if is_joint else f"{indent}End Site", f"{indent}{{"])
        lines.append(f"{indent}\tOFFSET " + " ".join(f"{value:.2f}" for value in offset))
        if is_joint:
            order.append(point)
            channels = "3" if point else "6 Xposition Yposition Zposition"
            lines.append(f"{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation")
        for child in np.flatnonzero(point == PARENTS).tolist():
            describe(child, indent + "\t")
        lines.append(f"{indent}}}")

    describe(0, "")
    lines += ["MOTION", f"Frames: {body.frames}", f"Frame Time: {1 / body.frame_rate:.9f}", ""]
    angles = np.unwrap(_zxy_degrees(body.local_rotations()[:, order].astype(float)), period=360, axis=0)
    stream = io.BytesIO()
    stream.write("\n".join(lines).encode())
    np.savetxt(stream, np.hstack([body.root * _CENTIMETRES, angles.reshape(-1, 3 * len(JOINTS))]), "%.3f")
    return stream.getvalue()


def _zxy_degrees(rotations: np.ndarray) -> np.ndarray:
    """Intrinsic Z, X, Y angles. Half sums and differences stay exact at gimbal lock, where the usual form fails."""
    x, y, z, w = np.moveaxis(rotations, -1, 0)
    half_sum, half_difference = np.arctan2(z + y, w + x), np.arctan2(z - y, w - x)
    middle = 2 * np.arctan2(np.hypot(z + y, w + x), np.hypot(z - y, w - x)) - np.pi / 2
    angles = np.stack([half_sum + half_difference, middle, half_sum - half_difference], axis=-1)
    return (np.degrees(angles) + 180) % 360 - 180
