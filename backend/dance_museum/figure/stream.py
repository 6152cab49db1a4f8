"""The compact form in which a dance travels to the browser. frontend/src/player/motion.ts reads it.

A stream is the length of its header (4 bytes, little-endian), the header as JSON, and then the channels one after
another: the root's x, y, z and each joint's world quaternion. A channel is rounded to whole steps and sent as the
change from each frame to the next, in zigzag base-128 integers, so that most values take one byte.

A body with hands has `fingerStep` in its header, and more channels: for the left and the right hand, 1 in the frames
in which it was seen; then, in such steps, x, y and z of each finger joint's quaternion relative to its parent, whose w
is never negative. The joints are those of `FINGERED`, and the figure's file holds their skeleton.
"""

import json
from dataclasses import asdict

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import JOINTS, OFFSETS, PARENTS, POINTS, Body
from dance_museum.motion.hands.armature import finger_rotations

#: Metres. Rounding moves the root by at most 0.9 mm.
ROOT_STEP = 0.001
#: Rounding turns a bone by at most two steps in radians: 2.7 mm over the 1.36 m from pelvis to fingertip.
ROTATION_STEP = 1 / 1024
#: Rounding moves a fingertip by about half a millimetre.
FINGER_STEP = 1 / 256
_VALUES_AT_ONCE = 2**16


def encode(body: Body) -> bytes:
    """The body's motion, skeleton and placement; every point is kept to within 4 mm."""
    header = json.dumps(
        {
            "frames": body.frames,
            "frameRate": float(body.frame_rate),
            "placement": {name: float(value) for name, value in asdict(body.placement).items()},
            "rootStep": ROOT_STEP,
            "skeleton": {
                "joints": len(JOINTS),
                "names": POINTS,
                "parents": PARENTS.tolist(),
                "offsets": OFFSETS.astype(float).round(5).tolist(),
            },
            **({} if body.hands is None else {"fingerStep": FINGER_STEP}),
        },
        separators=(",", ":"),
    ).encode()
    rotations = quaternions.continuous(body.rotations).reshape(body.frames, len(JOINTS) * 4)
    tables = [np.hstack([body.root / ROOT_STEP, rotations / ROTATION_STEP]).T]
    if body.hands is not None:
        fingers = finger_rotations(body)[..., :3] / FINGER_STEP
        tables += [~np.isnan(body.hands[:, :, 0, 0].T), fingers.reshape(body.frames, 3 * fingers.shape[1]).T]
    return pack(header, *tables)


def pack(header: bytes, *tables: np.ndarray) -> bytes:
    """A header, then each row of each table, rounded, as changes from one value to the next."""
    parts = [len(header).to_bytes(4, "little"), header]
    for table in tables:
        for rows in np.array_split(table, min(len(table), 1 + table.size // _VALUES_AT_ONCE)):
            parts.append(_base_128(np.diff(np.rint(rows).astype(np.int64), prepend=0).ravel()))
    return b"".join(parts)


def _base_128(changes: np.ndarray) -> bytes:
    zigzag = np.where(changes < 0, -2 * changes - 1, 2 * changes)
    width = max(1, -(-int(zigzag.max(initial=0)).bit_length() // 7))
    rest = zigzag[:, None] >> 7 * np.arange(width)
    groups = (rest & 127 | (rest > 127) << 7).astype(np.uint8)
    return groups[(rest > 0) | (np.arange(width) == 0)].tobytes()


def unpack(data: bytes) -> tuple[bytes, np.ndarray]:
    """The header that `pack` was given, and the changes of all its rows, end to end."""
    end = 4 + int.from_bytes(data[:4], "little")
    groups = np.frombuffer(data, np.uint8, offset=end).astype(np.int64)
    firsts = np.flatnonzero(np.r_[True, groups[:-1] < 128])
    places = np.arange(len(groups)) - np.repeat(firsts, np.diff(firsts, append=len(groups)))
    zigzag = np.add.reduceat((groups & 127) << 7 * places, firsts)
    return data[4:end], zigzag >> 1 ^ -(zigzag & 1)
