"""A hand's shape as numbers that can be compared between recordings."""

import numpy as np

from dance_museum.motion.body import Body
from dance_museum.motion.hands.standard import PALM_LENGTH, SIDED

#: The middle joint and the tip of each digit.
_TELLING = [2, 4, 6, 8, 10, 12, 14, 16, 18, 20]


def hand_shapes(body: Body) -> np.ndarray | None:
    """(frames, 2, 30), left then right, with NaN where a hand was not recorded; None for a body without hands.

    A shape is the same numbers on either hand, wherever the hand is and however it is turned. The Euclidean distance
    between two shapes is the root mean square distance between their digits' middle joints and tips, in palm lengths.
    """
    if body.hands is None:
        return None
    scale = SIDED / np.float32(PALM_LENGTH * np.sqrt(len(_TELLING)))
    return (body.hands[:, :, _TELLING] * scale).astype(np.float32, copy=False).reshape(body.frames, 2, 30)
