"""Putting any hand's 21 points on the standard hand.

Each bone takes the direction that the dancer's has from the palm, so the size and build of a hand drop out. That
could part a thumb from the fingertip that it touches, and many hand shapes are named for just that touch. So a thumb
that is near a fingertip is bent until it is as near on the standard hand.
"""

import numpy as np

from dance_museum.motion.hands.standard import LENGTHS, PALM_LENGTH, from_directions
from dance_museum.motion.vectors import X, Z, axes_along, length, unit

_KNUCKLES = [5, 9, 13, 17]
#: Metres between the tips: a thumb keeps its place by a finger within the first, and its own bends past the second.
_TOUCHING, _APART = 0.02, 0.04
_PASSES = 4


def palm_axes(points: np.ndarray, sign: int, thumbward: np.ndarray | None = None) -> np.ndarray:
    """The wrist's axes (3, 3, frames) from a hand's points (21, 3, frames). `sign` is 1 on the left, -1 on the right.

    A mitten has no row of knuckles, so it needs `thumbward`, (3, frames).
    """
    across = points[_KNUCKLES[0]] - points[_KNUCKLES[-1]] if thumbward is None else thumbward
    return axes_along(X, sign * unit(points[_KNUCKLES].mean(axis=0) - points[0]), Z, unit(across))


def on_standard_hand(points: np.ndarray, axes: np.ndarray, sign: int) -> np.ndarray:
    """(frames, 21, 3), as a left hand."""
    own = np.einsum("ijf,pjf->ipf", axes, points[1:] - points[0]).reshape(3, 5, 4, -1)
    own[X] *= sign
    own *= PALM_LENGTH / (length(own[:, 1:, 0].mean(axis=1)) + 1e-20)
    hand = from_directions(unit(np.diff(own, axis=2)).transpose(3, 1, 2, 0))

    gaps = own[:, :1, 3] - own[:, 1:, 3]
    pulls = np.clip((_APART - length(gaps)) / (_APART - _TOUCHING), 0, 1)
    near = pulls.any(axis=0)
    gaps, pulls, fitted = gaps[..., near], pulls[:, near], hand[near].T
    misses = fitted[:, 8::4] + gaps - fitted[:, 4:5]
    target = fitted[:, 4] + (misses * pulls**4).sum(axis=1) * pulls.max(axis=0) / ((pulls**4).sum(axis=0) + 1e-20)
    hand[near, 1:5] = _reaching(fitted[:, 1:5], target).T
    return hand


def _reaching(thumb: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The thumb's points (3, 4, frames) with its tip brought to `target` by FABRIK (Aristidou and Lasenby 2011)."""
    points = list(thumb.swapaxes(0, 1))
    for _ in range(_PASSES):
        points[3] = target
        for joint in (2, 1):
            points[joint] = points[joint + 1] + LENGTHS[0, joint] * unit(points[joint] - points[joint + 1])
        for joint in (1, 2, 3):
            points[joint] = points[joint - 1] + LENGTHS[0, joint - 1] * unit(points[joint] - points[joint - 1])
    return np.stack(points, axis=1)
