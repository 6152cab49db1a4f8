"""Unit quaternions as arrays whose last axis is (x, y, z, w). All functions broadcast."""

from collections.abc import Sequence

import numpy as np

from dance_museum.motion.vectors import magnitude


def multiply(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The rotation that applies `second` and then `first`."""
    ax, ay, az, aw = np.moveaxis(first, -1, 0)
    bx, by, bz, bw = np.moveaxis(second, -1, 0)
    return np.stack(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ],
        axis=-1,
    )


def inverse(rotation: np.ndarray) -> np.ndarray:
    return rotation * np.array([-1, -1, -1, 1], rotation.dtype)


def rotate(rotation: np.ndarray, vector: np.ndarray) -> np.ndarray:
    twice = 2 * np.cross(rotation[..., :3], vector)
    return vector + rotation[..., 3:] * twice + np.cross(rotation[..., :3], twice)


def matrices(rotation: np.ndarray) -> np.ndarray:
    """The matrices (..., 3, 3) that turn column vectors as the quaternions do."""
    return rotate(rotation[..., None, :], np.eye(3)).swapaxes(-1, -2)


def about(axis: np.ndarray | tuple[float, float, float], angle: np.ndarray | float) -> np.ndarray:
    """A right-handed turn of `angle` radians about a unit `axis`."""
    half = np.asarray(angle)[..., None] / 2
    vector = np.sin(half) * np.asarray(axis)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def from_axes(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The rotation that takes the coordinate axes to `x`, `y` and `z`, whose components are on their first axis."""
    xy, xz, yz = x[1] + y[0], x[2] + z[0], y[2] + z[1]
    xw, yw, zw = y[2] - z[1], z[0] - x[2], x[1] - y[0]
    xx, yy = 1 + x[0] - y[1] - z[2], 1 - x[0] + y[1] - z[2]
    zz, ww = 1 - x[0] - y[1] + z[2], 1 + x[0] + y[1] + z[2]
    # Each row is the quaternion times one of its own components; the largest is the best conditioned.
    first = np.where(xx > yy, np.array([xx, xy, xz, xw]), np.array([xy, yy, yz, yw]))
    second = np.where(zz > ww, np.array([xz, yz, zz, zw]), np.array([xw, yw, zw, ww]))
    best = np.where(np.maximum(xx, yy) > np.maximum(zz, ww), first, second)
    return np.moveaxis(best / np.sqrt(np.square(best).sum(axis=0)), 0, -1)


def from_euler(order: Sequence[int], degrees: np.ndarray) -> np.ndarray:
    """From intrinsic turns (..., 3) about the axes in `order`, with X, Y and Z as 0, 1 and 2."""
    turns = about(np.eye(3)[list(order)], np.radians(degrees))
    return multiply(multiply(turns[..., 0, :], turns[..., 1, :]), turns[..., 2, :])


def to_euler(order: Sequence[int], rotation: np.ndarray) -> np.ndarray:
    """The inverse of `from_euler`, for three different axes.

    Half sums and differences stay exact at gimbal lock, where the usual form fails.
    """
    sign = 1 if (order[1] - order[0]) % 3 == 1 else -1
    first, second, third, w = (rotation[..., component] for component in (*order, 3))
    sums, differences = (first + third, w + sign * second), (first - third, w - sign * second)
    half_sum, half_difference = np.arctan2(*sums), np.arctan2(*differences)
    middle = sign * (2 * np.arctan2(np.hypot(*sums), np.hypot(*differences)) - np.pi / 2)
    angles = np.stack([half_sum + half_difference, middle, half_sum - half_difference], axis=-1)
    return (np.degrees(angles) + 180) % 360 - 180


def normalized(rotation: np.ndarray) -> np.ndarray:
    return rotation / magnitude(rotation)[..., None]


def continuous(rotations: np.ndarray) -> np.ndarray:
    """The same series (frames, ..., 4), with signs chosen so that neighbouring frames can be blended."""
    flips = np.einsum("...k,...k->...", rotations[1:], rotations[:-1]) < 0
    signs = np.ones(rotations.shape[:-1], rotations.dtype)
    signs[1:][np.logical_xor.accumulate(flips)] = -1
    return rotations * signs[..., None]
