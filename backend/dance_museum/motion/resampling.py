"""Series of frames: changing their rate, and finding runs in them."""

import math

import numpy as np


def resample(series: np.ndarray, step: float) -> np.ndarray:
    """A series (frames, ...) read at every `step` frames, from its first frame up to its last.

    The kernel is Keys's cubic (Catmull-Rom). It is widened by `step` when frames are dropped, so that movement too
    fast for the new rate is filtered out instead of folding into slow movement. The series is continued past its ends
    by point reflection, which keeps the first pose and its speed.
    """
    if len(series) == 1:
        return series
    times = np.arange(int((len(series) - 1) / step + 1e-6) + 1) * step
    width = max(1.0, min(step, len(series)))
    reach = math.ceil(2 * width)
    taps = times.astype(int)[:, None] + np.arange(1 - reach, reach + 1)
    distance = np.minimum(np.abs(taps - times[:, None]) / width, 2)
    weights = np.where(
        distance < 1, (1.5 * distance - 2.5) * distance**2 + 1, ((2.5 - 0.5 * distance) * distance - 4) * distance + 2
    )
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(series.dtype)
    padded = np.pad(series.reshape(len(series), -1), ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    result = np.empty((len(times), padded.shape[1]), series.dtype)
    batch = max(1, 4096 // reach)
    for start in range(0, len(times), batch):
        part = slice(start, start + batch)
        result[part] = (weights[part, None] @ padded[taps[part] + reach])[:, 0]
    return result.reshape(len(times), *series.shape[1:])


def runs(flags: np.ndarray, shortest: float = 1, bridge: float = 0) -> list[tuple[int, int]]:
    """The (first, end) frames of each run of true flags, joined across pauses of up to `bridge` frames."""
    frames = np.flatnonzero(flags)
    if not len(frames):
        return []
    breaks = np.flatnonzero(np.diff(frames) > bridge + 1)
    firsts, ends = frames[np.r_[0, breaks + 1]], frames[np.r_[breaks, -1]] + 1
    return [(first, end) for first, end in zip(firsts.tolist(), ends.tolist(), strict=True) if end - first >= shortest]
