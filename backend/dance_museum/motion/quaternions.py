"""Unit quaternions as arrays whose last axis is (x, y, z, w). All functions broadcast."""

import numpy as np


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


def about(axis: np.ndarray | tuple[float, float, float], angle: np.ndarray | float) -> np.ndarray:
    """A right-handed turn of `angle` radians about a unit `axis`."""
    half = np.asarray(angle)[..., None] / 2
    vector = np.sin(half) * np.asarray(axis)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)
