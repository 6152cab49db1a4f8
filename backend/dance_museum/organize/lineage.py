"""Lineage (Aristidou, Shamir and Chrysanthou 2019, section 5.3): resemblance between dances, put in date order.

A link is a resemblance, never proof of descent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dance_museum.organize.distances import Distances, row_blocks

Relation = Literal["parent", "sibling", "undated"]


@dataclass(frozen=True)
class Resemblance:
    """Two dances, how far apart they are, and the closest two recordings of them."""

    first: int
    second: int
    distance: float
    first_recording: int
    second_recording: int

    def reversed(self) -> "Resemblance":
        return Resemblance(self.second, self.first, self.distance, self.second_recording, self.first_recording)


def precedes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether one period is over before another begins. Periods are (..., 2) years, NaN where unknown."""
    return first[..., 1] < second[..., 0]


def resemblances(
    dances: np.ndarray,
    distances: Distances,
    *,
    closest: int = 3,
    same: Sequence[np.ndarray] = (),
    different: Sequence[np.ndarray] = (),
) -> list[Resemblance]:
    """Each dance with its `closest` other dances, each pair once, the most alike first.

    `dances` numbers each recording's dance, in ascending order. One dance's distance to another is the mean, over its
    recordings, of the distance to the other's nearest recording. Only the nearer half of the other dances can be
    linked, so pruning never promotes a stranger.

    `same` and `different` hold one code a recording, -1 where unknown, such as gender or country. Two recordings are
    compared only if their codes are known and equal, or known and unequal.
    """
    starts = np.flatnonzero(np.diff(dances, prepend=-1))
    found: dict[frozenset[int], Resemblance] = {}
    for own, (rows, block) in enumerate(_by_dance(starts, len(dances), distances) if len(starts) > 1 else ()):
        typical = np.median(np.delete(np.minimum.reduceat(block, starts, axis=1).mean(axis=0), own))
        block[:, rows] = np.inf
        for codes, equal in [(codes, True) for codes in same] + [(codes, False) for codes in different]:
            block[((codes[rows, None] == codes) != equal) | (codes[rows, None] < 0) | (codes < 0)] = np.inf
        nearest = np.minimum.reduceat(block, starts, axis=1)
        compared = np.isfinite(nearest)
        means = np.where(compared, nearest, 0).sum(axis=0) / np.maximum(compared.sum(axis=0), 1)
        eligible = np.flatnonzero(compared.any(axis=0) & (means <= typical * (1 + 1e-6)))
        for other in eligible[np.argsort(means[eligible], kind="stable")[:closest]]:
            columns = np.flatnonzero(dances == dances[starts[other]])
            row, column = np.unravel_index(block[:, columns].argmin(), (len(rows), len(columns)))
            first, second = int(rows[row]), int(columns[column])
            link = Resemblance(int(dances[first]), int(dances[second]), float(means[other]), first, second)
            pair = frozenset((link.first, link.second))
            if pair not in found or link.distance < found[pair].distance:
                found[pair] = link
    return sorted(found.values(), key=lambda link: (link.distance, link.first, link.second))


def _by_dance(starts: np.ndarray, count: int, distances: Distances) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each dance's recordings with their distances to all, fetched for many dances at a time."""
    lines = (line for _, block in row_blocks(np.arange(count), count, distances) for line in block)
    for rows in np.split(np.arange(count), starts[1:]):
        yield rows, np.array([next(lines) for _ in rows])


def in_date_order(link: Resemblance, periods: np.ndarray) -> tuple[Relation, Resemblance]:
    """The relation of the link's first dance to its second, turned so that a parent comes first.

    `periods` gives each dance's earliest and latest first-known year, (dances, 2). Periods that overlap make siblings.
    """
    first, second = periods[link.first], periods[link.second]
    if precedes(first, second):
        return "parent", link
    if precedes(second, first):
        return "parent", link.reversed()
    return "undated" if np.isnan(first).all() or np.isnan(second).all() else "sibling", link
