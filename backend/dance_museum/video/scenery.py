"""What the picture as a whole does: cuts, and the movement of the camera."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage

_SIDE = 96
#: The change of a picture is the mean difference of its pixels, in standard deviations of their brightness.
_SLIGHT_CHANGE, _WHOLE_CHANGE = 0.06, 0.6
_NEIGHBOURS = 4


class Scenery:
    """Is shown each frame that is watched."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self._changes: list[float] = []
        self._steps: list[np.ndarray] = []
        self._last: np.ndarray | None = None

    def may_be_cut(self) -> bool:
        """Whether the last frame could begin a shot, as far as can be told before the next ones."""
        return _stands_out(self._changes[-1], max(self._changes[-1 - _NEIGHBOURS : -1], default=0))

    def add(self, time: float, picture: Image.Image, people: Sequence[np.ndarray]) -> None:
        """`people` are the points, in pixels, of those who were in the last frame."""
        scale = _SIDE / max(picture.size)
        size = (max(8, round(picture.width * scale)), max(8, round(picture.height * scale)))
        small = picture.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("L")
        grey = ndimage.gaussian_filter(np.asarray(small, np.float32), 0.8)
        grey = (grey - grey.mean()) / (grey.std() + 8)
        last = grey if self._last is None else self._last
        background = np.ones(grey.shape, bool)
        for points in people:
            margin = 0.2 * np.ptp(points, axis=0).max()
            corners = np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]) * scale
            (left, top), (right, bottom) = corners.clip(0, _SIDE).astype(int)
            background[top : bottom + 1, left : right + 1] = False
        self.times.append(time)
        self._changes.append(float(np.abs(grey - last).mean()))
        self._steps.append(_step(last, grey, background))
        self._last = grey

    def cuts(self) -> list[float]:
        """The times of the frames that differ from the one before far more than any near them. A flash makes two."""
        changes = np.array(self._changes)
        around = ndimage.maximum_filter(
            changes, footprint=np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1) != 0, mode="constant"
        )
        return [time for time, *pair in zip(self.times, changes, around, strict=True) if _stands_out(*pair)]

    def drift(self, times: np.ndarray) -> np.ndarray:
        """`Shot.drift` at the times of one shot."""
        own, steps = np.array(self.times), np.array(self._steps)
        within = np.flatnonzero((own > times[0] + 1e-6) & (own <= times[-1] + 1e-6))
        if not len(within):
            return np.zeros((len(times), 3), np.float32)
        speeds = steps[within] / (own[within] - own[within - 1])[:, None]
        return np.column_stack([np.interp(times, own[within], speed) for speed in speeds.T]).astype(np.float32)


def _stands_out(change: float, usual: float) -> bool:
    return (change > _SLIGHT_CHANGE and change > 3 * usual) or (change > _WHOLE_CHANGE and change > 1.6 * usual)


def _step(before: np.ndarray, after: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The shift across and down, in longer sides, and the growth that carry the background from one frame to the next.

    Lucas and Kanade's method (1981) with Cauchy weights. A background with nothing on it gives zero.
    """
    background[[0, -1]] = background[:, [0, -1]] = False
    rows, columns = np.nonzero(background)
    down, across = (slope[background] for slope in np.gradient(before))
    x, y = (columns - (before.shape[1] - 1) / 2) / _SIDE, (rows - (before.shape[0] - 1) / 2) / _SIDE
    slopes = np.column_stack([across, down, across * x + down * y, np.full_like(x, 0.1)])
    step = np.zeros(4)
    for _ in range(4):
        moved = [rows + step[1] + step[2] * y, columns + step[0] + step[2] * x]
        misses = before[background] - ndimage.map_coordinates(after, moved, order=1, mode="nearest") - 0.1 * step[3]
        weighted = slopes.T / (1 + (misses / 0.1) ** 2)
        change = np.linalg.solve(weighted @ slopes + 0.3 * np.eye(4), weighted @ misses - 0.3 * step)
        step += change
        if np.abs(change[:3]).max() < 0.02:
            break
    return step[:3] / _SIDE
