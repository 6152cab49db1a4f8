"""Synchronization of events in time (WhoLoDancE deliverable 3.5). An event series is a sorted array of seconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy  # Its large submodules load on first use, which is in a worker and never in the site.

#: m/s by which a peak of speed must stand out to be an accent rather than jitter.
SMALLEST_ACCENT = 0.1
#: Seconds within which two events of the multi-event-class measure still coincide a little.
COINCIDENCE_WINDOW = 0.15
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Synchronization:
    """`index` is Q, from 0 to 1. `lead` is q, from −Q (the second series always comes first) to Q (the first does)."""

    index: float
    lead: float


def accents(speed: np.ndarray, frame_rate: float) -> np.ndarray:
    """The times of the peaks of a speed in m/s that, once smoothed over 40 ms, stand out by half its quartile range."""
    speed = scipy.ndimage.gaussian_filter1d(speed, 0.04 * frame_rate)
    lower, upper = np.percentile(speed, [25, 75])
    prominence = max(SMALLEST_ACCENT, (upper - lower) / 2)
    peaks, _ = scipy.signal.find_peaks(speed, prominence=prominence, wlen=max(3, 4 * frame_rate))
    return peaks / frame_rate


def _pairs_within(first: np.ndarray, second: np.ndarray, window: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    low = np.searchsorted(second, first - window - _ROUNDING)
    counts = np.searchsorted(second, first + window + _ROUNDING) - low
    rows = np.repeat(np.arange(len(first)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts - low)[rows]


def _half_gaps(events: np.ndarray) -> np.ndarray:
    gaps = np.diff(events)
    return np.minimum(gaps[:-1], gaps[1:]) / 2


def event_synchronization(first: np.ndarray, second: np.ndarray) -> Synchronization | None:
    """Event synchronization (Quian Quiroga, Kreuz and Grassberger 2002), or None with fewer than three events a series.

    Two events match within half the smallest gap to their neighbours; the first and last of a series lack a neighbour
    and only set gaps. Q = (c(x|y) + c(y|x)) / √(mx·my) and q is the difference. Simultaneous events count half in each
    direction, and so does an event exactly midway between two.
    """
    if min(len(first), len(second)) < 3:
        return None
    x, y = first[1:-1], second[1:-1]
    rows, columns = _pairs_within(x, y, _half_gaps(first))
    delays = y[columns] - x[rows]
    matched = np.abs(delays) <= _half_gaps(second)[columns] + _ROUNDING
    rows, columns, delays = rows[matched], columns[matched], delays[matched]
    weights = 1 / np.maximum(np.bincount(rows)[rows], np.bincount(columns)[columns]) / np.sqrt(len(x) * len(y))
    return Synchronization(min(1.0, float(weights.sum())), float(weights @ np.sign(delays.round(9))))


def coincidence(first: np.ndarray, second: np.ndarray, window: float = COINCIDENCE_WINDOW) -> float | None:
    """Σ (1 − d/τ) over the pairs of events less than τ = `window` apart, over √(mx·my) and capped at 1."""
    if not len(first) or not len(second):
        return None
    rows, columns = _pairs_within(first, second, window)
    closeness = np.maximum(0, 1 - np.abs(first[rows] - second[columns]) / window)
    return min(1.0, float(closeness.sum() / np.sqrt(len(first) * len(second))))


def multi_event_synchronization(
    series: Sequence[Sequence[np.ndarray]], window: float = COINCIDENCE_WINDOW
) -> np.ma.MaskedArray:
    """Multi-event-class synchronization of `series[s][c]`, the events of class c in series s.

    Entry (c, d) is the `coincidence` of class c in one series with class d in a later one, averaged over the pairs of
    series: within classes on the diagonal, between classes off it. It is masked where there are no events.
    """
    scores = [
        [[coincidence(one, other, window) for other in second] for one in first]
        for first, second in combinations(series, 2)
    ]
    return np.ma.masked_invalid(np.array(scores, float)).mean(axis=0)
