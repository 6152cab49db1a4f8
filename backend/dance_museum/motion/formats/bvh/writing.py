"""The standard body as a BVH file."""

import io

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import INDEX, OFFSETS, Body
from dance_museum.motion.hands.armature import articulated
from dance_museum.motion.vectors import X, Y, Z

_CENTIMETRES = 100


def write_bvh(body: Body, offsets: np.ndarray = OFFSETS) -> bytes:
    """BVH in centimetres with +Y up, a T-pose as its zero pose, and the joints named as in the body's armature.

    `offsets`, (26, 3) in metres, gives the skeleton another build.
    """
    armature, local = articulated(body)
    lines, order = ["HIERARCHY"], []

    def describe(point: int, indent: str) -> None:
        is_joint = point < armature.joints
        kind = "JOINT" if point else "ROOT"
        name = armature.names[point]
        place = offsets[INDEX[name]] if name in INDEX else armature.offsets[point]
        offset = place * _CENTIMETRES if point else np.zeros(3)
        lines.extend([f"{indent}{kind} {name}" if is_joint else f"{indent}End Site", f"{indent}{{"])
        lines.append(f"{indent}\tOFFSET " + " ".join(f"{value:.2f}" for value in offset))
        if is_joint:
            order.append(point)
            channels = "3" if point else "6 Xposition Yposition Zposition"
            lines.append(f"{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation")
        children = np.flatnonzero(point == armature.parents).tolist()
        # Many readers take an end only as an only child, so a wrist with fingers has none.
        for child in [child for child in children if child < armature.joints] or children:
            describe(child, indent + "\t")
        lines.append(f"{indent}}}")

    describe(0, "")
    lines += ["MOTION", f"Frames: {body.frames}", f"Frame Time: {1 / body.frame_rate:.9f}", ""]
    stream = io.BytesIO()
    stream.write("\n".join(lines).encode())
    np.savetxt(stream, _rows(body, local, order), "%.3f")
    return stream.getvalue()


def _rows(body: Body, local: np.ndarray, order: list[int]) -> np.ndarray:
    """The root's position and then each joint's angles, (frames, channels)."""
    rows = np.empty((body.frames, 1 + len(order), 3))
    rows[:, 0] = body.root * _CENTIMETRES
    for column, joint in enumerate(order, 1):
        rows[:, column] = np.unwrap(quaternions.to_euler((Z, X, Y), local[:, joint].astype(float)), period=360, axis=0)
    return rows.reshape(body.frames, 3 + 3 * len(order))
