"""The standard hand, as a left one in its wrist's axes: fingers along +X, the back up +Y, the thumb towards +Z.

A right hand is its mirror image in X. Points are in metres and in the order of `HAND_POINTS`. The four knuckles lie
about the X axis in the plane y = 0, which is how the palm of any other hand is laid on this one.
"""

import numpy as np

from dance_museum.motion.vectors import magnitude

DIGITS = ("thumb", "index", "middle", "ring", "little")
#: Where each digit begins: the thumb at the heel of the hand, and a finger at its knuckle.
BASES = np.array(
    [(0.024, -0.009, 0.019), (0.085, 0, 0.0295), (0.086, 0, 0.009), (0.082, 0, -0.0105), (0.075, 0, -0.028)], np.float32
)
#: Each digit's three bones, from base to tip.
LENGTHS = np.array(
    [(0.040, 0.030, 0.024), (0.038, 0.022, 0.018), (0.041, 0.025, 0.018), (0.038, 0.024, 0.018), (0.03, 0.018, 0.017)],
    np.float32,
)
#: From the wrist to the middle of the knuckles.
PALM_LENGTH = float(BASES[1:, 0].mean())
#: Which way along X the left and the right hand's fingers point.
SIGNS = (1, -1)
#: Takes a left hand's points to a left and a right hand's, (2, 1, 3), and back.
SIDED = np.array([[(sign, 1, 1)] for sign in SIGNS], np.float32)


def from_directions(directions: np.ndarray) -> np.ndarray:
    """The points (..., 21, 3) of the hand whose bones lie along unit `directions`, (..., 5, 3, 3)."""
    digits = np.empty((*directions.shape[:-2], 4, 3), np.float32)
    digits[..., 0, :] = BASES
    for bone in range(3):
        digits[..., bone + 1, :] = digits[..., bone, :] + LENGTHS[:, bone, None] * directions[..., bone, :]
    return np.insert(digits.reshape(*directions.shape[:-3], 20, 3), 0, 0, axis=-2)


def by_digit(points: np.ndarray) -> np.ndarray:
    """A hand's points without the wrist, as (..., 5, 4, 3)."""
    return points[..., 1:, :].reshape(*points.shape[:-2], 5, 4, 3)


def to_directions(points: np.ndarray) -> np.ndarray:
    bones = np.diff(by_digit(points), axis=-2)
    return bones / (magnitude(bones)[..., None] + 1e-20)


def from_angles(spreads: np.ndarray | list, bends: np.ndarray | list) -> np.ndarray:
    """The points of a hand, from degrees: each digit's turn towards +Z, (..., 5), and its joints' bends towards the
    palm's side, (..., 5, 3)."""
    spread, bend = np.radians(spreads)[..., None], np.radians(bends).cumsum(axis=-1)
    parts = np.broadcast_arrays(np.cos(bend) * np.cos(spread), -np.sin(bend), np.cos(bend) * np.sin(spread))
    return from_directions(np.stack(parts, axis=-1))


#: Flat, as in the standard body's T-pose.
REST = from_angles([36, 0, 0, 0, 0], [(12, 0, 0), *[(0, 0, 0)] * 4])
#: How the figure holds a hand that was not recorded.
RELAXED = from_angles([24, 3, 0, -3, -7], [(22, 2, 8), (6, 14, 8), (9, 19, 10), (12, 22, 11), (13, 23, 12)])
