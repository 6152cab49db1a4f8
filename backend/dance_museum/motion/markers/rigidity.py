"""Markers that keep their distances. Tracks are (markers, 3, frames), in metres of the standard body."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion.vectors import X, Y, across, axes_along, length, unit

_SAMPLE_FRAMES = 120
_FEWEST_TOGETHER = 3
#: Across a narrower cluster, a few millimetres of noise are a large turn.
_NARROWEST = 0.025
#: A cluster whose width changes by a greater share than this is not on one bone.
_MOST_WOBBLE = 0.12


def sample(usable: np.ndarray) -> np.ndarray:
    """Some frames, spread evenly over those that are usable, or over all if none is."""
    frames = np.flatnonzero(usable) if usable.any() else np.arange(len(usable))
    return frames[np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLE_FRAMES)).round().astype(int)]


def quantile(values: np.ndarray, share: float = 0.5) -> np.ndarray:
    """Along the last axis, leaving out NaN. `np.nanquantile` loops over the other axes, and warns."""
    rank = ((np.isfinite(values).sum(axis=-1, keepdims=True) - 1).clip(0) * share).round().astype(int)
    return np.take_along_axis(np.sort(values, axis=-1), rank, axis=-1)[..., 0]


def spread(values: np.ndarray) -> np.ndarray:
    """How far values stray from their median, along the last axis. A fault in a quarter of them does not count."""
    return quantile(np.abs(values - quantile(values)[..., None]), 0.7)


def between(frames: np.ndarray, known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Values (components, known frames) at other frames, by straight lines."""
    return np.array([np.interp(frames, known, component) for component in values], np.float32)


@dataclass(frozen=True)
class Links:
    """For each two markers, their usual distance and its spread, which is infinite if they are not seen together."""

    distances: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, tracks: np.ndarray) -> "Links":
        by_axis = tracks.swapaxes(0, 1)
        apart = length(by_axis[:, :, None] - by_axis[:, None])
        known = np.isfinite(apart).sum(axis=-1) >= min(_FEWEST_TOGETHER, tracks.shape[-1])
        np.fill_diagonal(known, False)
        return cls(np.where(known, quantile(apart), np.inf), np.where(known, spread(apart), np.inf))

    @property
    def slack(self) -> np.ndarray:
        """Low for markers on one bone. Distance counts too, since everything is rigid in a body that stands still."""
        return self.spreads + 0.02 * self.distances

    def nearest(self, marker: int, most: int) -> np.ndarray:
        slack = self.slack[marker]
        best = np.argsort(slack)[:most]
        return best[np.isfinite(slack[best])]


def carried(estimate: np.ndarray, cluster: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Axes (3, 3, frames) that turn with a cluster of markers and agree with `estimate` on average over `frames`.

    A cluster that is too small, too straight or too loose to show a turn leaves the estimate as it is.
    """
    if len(cluster) < 3:
        return estimate
    shapes = cluster[:, :, frames] - cluster[:, :, frames].mean(axis=0)
    extents, weights = np.linalg.eigh(np.einsum("mif,nif->mn", shapes, shapes) / len(frames))
    if extents[-2] < _NARROWEST**2:
        return estimate
    longest, second = np.tensordot(weights[:, [-1, -2]].T.astype(np.float32), cluster, 1)
    widths = length(across(second[:, frames], unit(longest[:, frames])))
    if spread(widths) > _MOST_WOBBLE * quantile(widths):
        return estimate
    axes = axes_along(X, longest, Y, second)
    return turned(axes, mean_turn(axes[:, :, frames], estimate[:, :, frames]))


def mean_turn(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The one rotation, for `turned`, that brings axes (3, 3, frames) nearest to others."""
    left, _, right = np.linalg.svd(np.einsum("ikf,jkf->ij", end, start))
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    return left @ right


def turned(axes: np.ndarray, turn: np.ndarray) -> np.ndarray:
    """New axes, each given by a row of `turn` in terms of the old."""
    return np.tensordot(turn.astype(np.float32), axes, 1)
