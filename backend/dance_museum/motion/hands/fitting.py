"""Putting any hand's 21 points on the standard hand.

Each bone takes the direction that the dancer's has from the palm, so the size and build of a hand drop out.
"""

import numpy as np

from dance_museum.motion.hands.standard import from_directions
from dance_museum.motion.vectors import X, Z, axes_along, unit

_KNUCKLES = [5, 9, 13, 17]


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
    return from_directions(unit(np.diff(own, axis=2)).transpose(3, 1, 2, 0))
