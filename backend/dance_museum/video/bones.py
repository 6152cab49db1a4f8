"""A pose as eleven bones, which is the form in which depth is worked out.

The axes are the standard body's: +Y is up, and a camera looks along -Z.
"""

import numpy as np
import scipy

from dance_museum.motion import INDEX, JOINTS, Body
from dance_museum.video.landmarks import LANDMARKS, MAIN

_NAMES = [LANDMARKS[mark] for mark in MAIN]
#: The standard body's points that answer to `landmarks.MAIN`.
ON_BODY = [INDEX[name] for name in _NAMES]

HIP_LINE, TRUNK, SHOULDER_LINE = 0, 1, 2
UPPER_ARMS, FOREARMS, THIGHS, SHINS = [3, 4], [5, 6], [7, 8], [9, 10]
COUNT = 11
#: For each bone, its kind. Left and right are of one kind.
KINDS = np.array([0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 6])
#: For each bone, its twin on the other side, and -1 if it runs across the body, so that a mirror reverses it.
TWINS = np.array([0, 1, 2, 4, 3, 6, 5, 8, 7, 10, 9])
MIRROR_SIGNS = np.array([-1, 1, -1, *[1] * 8])


def _joint(name: str) -> np.ndarray:
    return np.mean([np.eye(len(MAIN))[index] for index, each in enumerate(_NAMES) if each.endswith(name)], axis=0)


_LIMBS = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
_ENDS = [("right_hip", "left_hip"), ("hip", "shoulder"), ("right_shoulder", "left_shoulder")]
_ENDS += [(f"{side}_{start}", f"{side}_{end}") for start, end in _LIMBS for side in ("left", "right")]
#: Bones (11, 3) from joints (12, 3), and joints about the middle of the hips from bones.
FROM_JOINTS = np.array([_joint(end) - _joint(start) for start, end in _ENDS])
TO_JOINTS = np.linalg.inv(np.vstack([FROM_JOINTS, _joint("hip")]))[:, :COUNT]

_AT_REST = Body(np.zeros((1, 3)), np.tile([0, 0, 0, 1.0], (1, len(JOINTS), 1)))
LENGTHS = np.linalg.norm(FROM_JOINTS @ _AT_REST.positions[0, ON_BODY], axis=1)


def of_body(body: Body) -> np.ndarray:
    """(frames, 11, 3)."""
    return FROM_JOINTS @ body.positions[:, ON_BODY]


def mirrored(bones: np.ndarray) -> np.ndarray:
    """Bones (..., 11, 3) with left and right exchanged."""
    return bones[..., TWINS, :] * MIRROR_SIGNS[:, None] * (-1, 1, 1)


def directions(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def calmed(series: np.ndarray, frames: float) -> np.ndarray:
    """Smoothed, with the smoothed remainder put back (Tukey's twicing), which spares the peaks of slower movement."""
    once = smoothed(series, frames)
    return once + smoothed(series - once, frames)


def smoothed(series: np.ndarray, frames: float) -> np.ndarray:
    """Blurred along the first axis by a Gaussian whose deviation is so many frames."""
    return scipy.ndimage.gaussian_filter1d(series, frames, axis=0, mode="nearest")
