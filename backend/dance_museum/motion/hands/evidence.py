"""Whether a skeleton's fingers say anything about the dancer's.

Many rigs have fingers that no glove or camera ever drove. They stay as the rig was built, flat or loosely curled, or
all follow one channel. Measured fingers tremble each in its own way, even while they hold one shape. Fingers that
were set by hand do not tremble, but then they make a shape in which no rig is built.
"""

from typing import Literal

import numpy as np

from dance_museum.motion.hands.standard import to_directions
from dance_museum.motion.vectors import X, Y

#: A "faint" hand stirs a little with all its fingers as one, which counts only if its fellow is "moving".
Evidence = Literal["moving", "held", "faint", "idle", "impossible"]

#: Degrees: the least second movement that is not rounding, and the least range of a middle joint that is a gesture.
_TREMOR, _GESTURE = 0.05, 30
#: A second movement that is smaller than this share of the first is only the first seen at an angle.
_OWN_SHARE = 0.12
#: Degrees that a finger's joints do not keep up, even backwards in a Thai dancer's hand or forwards in a fist.
_MOST_BACK, _MOST_FORWARD = np.array([100, 70, 70]), 135
#: Degrees over a finger's three joints: the range of resting hands, and the most by which neighbours differ in them.
_RESTING_CURL, _RESTING_STEP = (-35, 150), 55


def recorded(own: Evidence | None, other: Evidence | None) -> bool:
    """Whether to keep a hand, given what is known of it and of the other hand."""
    return own in ("moving", "held") or (own, other) == ("faint", "moving")


def judge(hand: np.ndarray) -> Evidence:
    """From a sample of frames on the standard hand, (frames, 21, 3).

    The thumb has no say, since systems that measure no finger still give it a noisy channel.
    """
    directions = to_directions(hand)[:, 1:]
    slopes = np.degrees(np.arctan2(-directions[..., Y], directions[..., X]))
    bends = (np.diff(slopes, prepend=0) + 180) % 360 - 180
    usual = np.median(bends, axis=0)
    if ((usual < -_MOST_BACK) | (usual > _MOST_FORWARD)).any():
        return "impossible"
    changes = (bends - bends.mean(axis=0)).reshape(len(hand), -1)
    first, second = np.r_[np.linalg.svd(changes, compute_uv=False), 0][:2] / np.sqrt(len(hand))
    if second > max(_TREMOR, _OWN_SHARE * first) or np.ptp(bends[..., 1], axis=0).max() > _GESTURE:
        return "moving"
    curls = usual.sum(axis=1)
    resting = _RESTING_CURL[0] < curls.mean() < _RESTING_CURL[1] and np.abs(np.diff(curls)).max() < _RESTING_STEP
    if not resting:
        return "held"
    return "faint" if first > _TREMOR else "idle"
