"""Recurrence plots and their quantification (WhoLoDancE deliverable 3.5; measures after Marwan and others 2007)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

SHORTEST_LINE = 2
#: Two states recur when closer than this share of the root-mean-square distance between states.
THRESHOLD_SHARE = 0.5
_BLOCK_CELLS = 2**17


@dataclass(frozen=True)
class Quantification:
    """Shares from 0 to 1, and line lengths in samples. All are 0 where there is no line."""

    recurrence_rate: float
    determinism: float
    mean_diagonal: float
    longest_diagonal: int
    entropy: float
    laminarity: float
    trapping_time: float


def embed(signals: np.ndarray, dimension: int, delay: int) -> np.ndarray:
    """Takens' states: each sample of (samples, signals) with the `dimension` − 1 that follow, `delay` apart."""
    count = max(0, len(signals) - (dimension - 1) * delay)
    return np.concatenate([signals[step * delay : step * delay + count] for step in range(dimension)], axis=1)


def standard_states(signals: np.ndarray, dimension: int = 3, delay: int = 3) -> np.ndarray:
    """Embedded signals, centred and scaled so that the root-mean-square distance between two states is 1.

    The top twentieth of each signal is levelled off first: one glitch would otherwise make all other states alike.
    """
    signals = np.minimum(signals, np.percentile(signals, 95, axis=0))
    states = embed(signals - signals.mean(axis=0, dtype=float), dimension, delay)
    return states / max(np.sqrt(2 * dimension * signals.var(axis=0, dtype=float).sum()), 1e-9)


def recurrence_plot(first: np.ndarray, second: np.ndarray, threshold: float = THRESHOLD_SHARE) -> np.ndarray:
    """Whether state i of `first` is nearer than `threshold` to state j of `second`. Give the same twice for RQA."""
    # |a − b|² < T² is a·b − |b|²/2 > (|a|² − T²)/2: one matrix product, made in blocks that stay in the cache.
    centre = first.mean(axis=0, dtype=float)
    first, second = first - centre, second - centre
    left = np.column_stack([first, np.ones(len(first)), (threshold**2 - (first**2).sum(axis=1)) / 2])
    right = np.vstack([second.T, -(second**2).sum(axis=1) / 2, np.ones(len(second))])
    plot = np.empty((len(first), len(second)), bool)
    rows = _BLOCK_CELLS // len(second) + 1
    for start in range(0, len(first), rows):
        np.greater(left[start : start + rows] @ right, 0, out=plot[start : start + rows])
    return plot


def _run_lengths(cells: np.ndarray, step: int) -> np.ndarray:
    """The lengths of the runs of True that go `step` cells at a time. The first and last `step` cells are False."""
    edges = np.flatnonzero(cells[step:] != cells[:-step])
    if step > 1:
        along, line = np.divmod(edges.astype(np.min_scalar_type(2 * len(cells))), step)
        edges = np.sort(line * (len(cells) // step + 1) + along)
    return (edges[1::2] - edges[::2]).astype(int)


def line_lengths(plot: np.ndarray, cross: bool) -> tuple[np.ndarray, np.ndarray]:
    """The lengths of all diagonal lines, and of all lines along which the first state stays the same.

    Unless the plot is `cross`, the main diagonal, on which each state meets itself, is no diagonal line.
    """
    # Laid out flat, a diagonal goes one cell more than a row at a time. The blank border parts lines that wrap around.
    bordered = np.zeros((plot.shape[0] + 2, plot.shape[1] + 2), bool)
    bordered[1:-1, 1:-1] = plot
    cells = bordered.ravel()
    staying = _run_lengths(cells, 1)
    if not cross:
        np.fill_diagonal(bordered, False)
    return _run_lengths(cells, bordered.shape[1] + 1), staying


def _pooled(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    pooled = np.bincount(lengths, minlength=len(counts))
    pooled[: len(counts)] += counts
    return pooled


def _line_measures(counts: np.ndarray) -> tuple[float, float]:
    """From the number of lines of each length: the share of their cells that lie in true lines, and a line's mean."""
    cells = counts * np.arange(len(counts))
    in_lines = cells[SHORTEST_LINE:].sum()
    return float(in_lines / max(1, cells.sum())), float(in_lines / max(1, counts[SHORTEST_LINE:].sum()))


def quantify(plots: Iterable[np.ndarray], cross: bool = False) -> Quantification:
    """RQA of one plot, or of the plots of several sections of a dance with their lines pooled."""
    size, diagonal, staying = 0, np.zeros(1, int), np.zeros(1, int)
    for plot in plots:
        size += plot.size
        diagonal, staying = map(_pooled, (diagonal, staying), line_lengths(plot, cross))
    counts = diagonal[SHORTEST_LINE:]
    shares = counts[counts > 0] / counts.sum()
    determinism, mean_diagonal = _line_measures(diagonal)
    laminarity, trapping_time = _line_measures(staying)
    return Quantification(
        recurrence_rate=float(staying @ np.arange(len(staying)) / size),
        determinism=determinism,
        mean_diagonal=mean_diagonal,
        longest_diagonal=len(diagonal) - 1,
        entropy=float(shares @ np.log(1 / shares)),
        laminarity=laminarity,
        trapping_time=trapping_time,
    )


def sections(states: np.ndarray, longest: int = 1500) -> list[np.ndarray]:
    """Equal consecutive parts of at most `longest` states. Their plots cost time in proportion to their number."""
    return np.array_split(states, -(-len(states) // longest))


def lag_profile(first: np.ndarray, second: np.ndarray, lags: range, threshold: float = THRESHOLD_SHARE) -> np.ndarray:
    """The recurrence rate on each diagonal of the cross plot of two equally long series.

    A peak at a positive lag means that `second` does later what `first` did: the first leads.
    """
    rates = []
    for lag in lags:
        earlier, later = (first, second) if lag >= 0 else (second, first)
        gaps = earlier[: len(earlier) - abs(lag)] - later[abs(lag) :]
        rates.append(np.mean(np.einsum("ij,ij->i", gaps, gaps) < threshold**2))
    return np.array(rates)


def repetition(states: np.ndarray, longest_lag: int) -> float:
    """The largest share of states that come back at one lag, having been left at a shorter one.

    Unlike the recurrence rate, it is not raised by standing still.
    """
    profile = lag_profile(states, states, range(min(longest_lag, 2 * len(states) // 3)))
    return float((profile - np.minimum.accumulate(profile)).max())
