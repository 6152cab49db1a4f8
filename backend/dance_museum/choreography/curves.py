"""Smooth curves through key values. Keys run along the first axis."""

import numpy as np

from dance_museum.choreography.notation import Wave


def loop(keys: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The closed Catmull-Rom spline that passes through `keys[i]` at i."""
    index = np.floor(at).astype(int)
    part = (at - index).astype(np.float32).reshape(-1, *[1] * (keys.ndim - 1))
    before, start, end, after = (keys.take((index + shift) % len(keys), axis=0) for shift in (-1, 0, 1, 2))
    cubic = 3 * (start - end) + after - before
    return start + part / 2 * (end - before + part * (2 * before - 5 * start + 4 * end - after + part * cubic))


def wave(curve: Wave, beats: np.ndarray) -> np.ndarray:
    if len(curve.values) == 1:
        return np.full(len(beats), curve.values[0], np.float32)
    return loop(np.array(curve.values, np.float32), beats * len(curve.values) / curve.beats)


def eased(times: np.ndarray, keys: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The curve that comes to rest at `keys[i]` at `times[i]`, and so is exactly still between two equal keys."""
    place = np.interp(at, times, np.arange(len(times)))
    index = np.minimum(place.astype(int), len(times) - 2)
    part = (place - index).astype(np.float32).reshape(-1, *[1] * (keys.ndim - 1))
    keys = keys.astype(np.float32)
    start = keys.take(index, axis=0)
    return start + (keys.take(index + 1, axis=0) - start) * (part * part * (3 - 2 * part))
