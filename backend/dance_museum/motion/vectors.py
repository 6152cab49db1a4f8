"""Vectors with their three components on the first axis, where numpy is fastest on long runs of frames.

Only `magnitude` takes them on the last axis, as a `Body` holds them.
"""

import numpy as np

X, Y, Z = range(3)
_NUDGES = np.array([[3e-6, 5e-6, 7e-6], [7e-6, -4e-6, 2e-6]], np.float32)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    (ax, ay, az), (bx, by, bz) = first, second
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def length(vector: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vector, vector))


def magnitude(vectors: np.ndarray) -> np.ndarray:
    """Lengths along the last axis, several times faster than `np.linalg.norm` on short vectors."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vector: np.ndarray) -> np.ndarray:
    """A zero vector stays zero."""
    return vector / (length(vector) + 1e-20)


def across(vector: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The part of a vector at right angles to a unit axis."""
    return vector - axis * dot(vector, axis)


def swing(vector: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A vector after the smallest rotation that takes the unit vector `start` to `end`."""
    halfway = unit(start + end)
    reflected = vector - 2 * start * dot(vector, start)
    return reflected - 2 * halfway * dot(reflected, halfway)


def axes_along(axis: int, direction: np.ndarray, other_axis: int, hint: np.ndarray) -> np.ndarray:
    """Right-handed axes (3, 3, ...): number `axis` lies along `direction`, and `other_axis` nearest to `hint`."""
    # The nudges give an answer, though an arbitrary one, where a direction is zero or the two are parallel.
    nudge = _NUDGES.reshape(2, 3, *[1] * (direction.ndim - 1))
    first = unit(direction + nudge[0] * 1e-7)
    second = unit(across(unit(across(hint + nudge[1], first)), first))
    third = cross(first, second) if (other_axis - axis) % 3 == 1 else cross(second, first)
    axes = np.empty((3, *first.shape), np.float32)
    axes[axis], axes[other_axis], axes[3 - axis - other_axis] = first, second, third
    return axes
