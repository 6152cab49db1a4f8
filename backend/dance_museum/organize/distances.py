"""Distances between recordings, asked for a block at a time so that a large collection never holds all its pairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

#: Given two arrays of positions in the collection, the symmetric distances between them, (rows, columns).
Distances = Callable[[np.ndarray, np.ndarray], np.ndarray]

#: The most recordings, or groups of them, whose distances are ever held as one square.
LARGEST_SQUARE = 2000
#: How many of each recording's nearest are kept, and how many farther ones are drawn.
NEAREST, FARTHER = 64, 64


def from_matrix(matrix: np.ndarray) -> Distances:
    return lambda rows, columns: matrix[rows][:, columns]


def remembered(count: int, distances: Distances) -> Distances:
    """Work out a small collection's distances once, and each pair only once, since they may be costly."""
    if count > LARGEST_SQUARE:
        return distances
    matrix, everyone = np.zeros((count, count), np.float32), np.arange(count)
    for start in range(0, count, 128):
        matrix[start : start + 128, start:] = distances(everyone[start : start + 128], everyone[start:])
    matrix = np.triu(matrix, 1)
    return from_matrix(matrix + matrix.T)


def row_blocks(rows: np.ndarray, count: int, distances: Distances) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Runs of `rows`, each with its distances to the whole collection, of at most 32 MB."""
    step = max(1, 8_000_000 // max(count, 1))
    for start in range(0, len(rows), step):
        run = rows[start : start + step]
        yield run, np.array(distances(run, np.arange(count)), np.float32)


@dataclass(frozen=True)
class Neighbours:
    """For each recording, its `NEAREST` others in order, then others at ranks spread evenly in log rank.

    `others` and `distances` are (recordings, kept). `ranks` is (kept,), and 1 for the nearest.
    """

    others: np.ndarray
    distances: np.ndarray
    ranks: np.ndarray

    def __len__(self) -> int:
        return len(self.others)


def find_neighbours(count: int, distances: Distances) -> Neighbours:
    ranks = np.arange(1, count)
    if count > NEAREST + FARTHER:
        ranks = np.union1d(ranks[:NEAREST], np.geomspace(NEAREST + 1, count - 1, FARTHER).round().astype(int))
    others, apart = np.empty((count, len(ranks)), np.int32), np.empty((count, len(ranks)), np.float32)
    for rows, block in row_blocks(np.arange(count), count, distances):
        np.maximum(block, 0, out=block)
        # Non-negative floats sort as their bits do. With the column in the low bits one quick sort of integers gives
        # the order, and ties break alike on every machine.
        keys = block.view(np.int32).astype(np.int64) << 32 | np.arange(count)
        keys[np.arange(len(rows)), rows] = -1
        keys.sort(axis=1)
        others[rows] = keys[:, ranks] & 0xFFFFFFFF
        apart[rows] = np.take_along_axis(block, others[rows], axis=1)
    return Neighbours(others, apart, ranks)


def pair_distances(first: np.ndarray, second: np.ndarray, count: int, distances: Distances) -> np.ndarray:
    """The distance of each listed pair, in one pass over the collection."""
    found = np.empty(first.shape, np.float32)
    for rows, block in row_blocks(np.arange(count), count, distances):
        here = (first >= rows[0]) & (first <= rows[-1])
        found[here] = block[first[here] - rows[0], second[here]]
    return found


def arrivals(present: np.ndarray, distances: Distances) -> Iterator[tuple[int, int, float]]:
    """For each position not yet `present`, in turn: itself, the nearest that is there by then, and their distance."""
    present = present.copy()
    for rows, block in row_blocks(np.flatnonzero(~present), len(present), distances):
        for row, apart in zip(rows.tolist(), block, strict=True):
            nearest = int(np.where(present, apart, np.inf).argmin())
            present[row] = True
            yield row, nearest, float(apart[nearest])
