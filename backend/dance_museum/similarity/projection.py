"""Linear maps onto the unit sphere, fitted to a collection."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy.linalg

_SHRINKAGE = 0.05


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def nearest_columns(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the columns of its `count` highest scores in no order, and those scores."""
    count = min(count, scores.shape[1])
    columns = np.argpartition(scores, -count, axis=1)[:, -count:]
    return columns, np.take_along_axis(scores, columns, axis=1)


def smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The first `count` of a stable argsort, without sorting the rest."""
    limit = np.partition(values, count - 1)[count - 1] if count < len(values) else np.inf
    places = np.flatnonzero(values <= limit)
    return places[np.argsort(values[places], kind="stable")[:count]]


def smallest_apart(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """As `smallest`, but only the smallest of each group counts. `groups` numbers each value's group, from 0."""
    order = smallest(values, count + len(groups) - int(np.count_nonzero(np.bincount(groups))))
    return order[np.sort(np.unique(groups[order], return_index=True)[1])[:count]]


@dataclass(frozen=True, eq=False)
class Projection:
    centre: np.ndarray
    axes: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return unit_rows((rows - self.centre) @ self.axes).astype(np.float32, copy=False)


def discriminant(recordings: Iterable[np.ndarray], dimensions: int) -> Projection:
    """Fisher's discriminant with each recording as a class of its own: what lasts through a dance counts the most.

    `recordings` yields each one's words, (words, features).
    """
    counts, means, within = [], [], np.zeros(())
    for words in recordings:
        counts.append(len(words))
        means.append(words.mean(axis=0))
        deviations = words - means[-1]
        within = within + deviations.T @ deviations
    centre = np.average(means, axis=0, weights=counts)
    between = (np.array(means) - centre) * np.sqrt(counts)[:, None]
    total = within + between.T @ between
    ridge = (_SHRINKAGE * np.trace(total) / len(total) + 1e-6) * np.eye(len(total))
    axes = scipy.linalg.eigh(total, within + ridge)[1][:, -dimensions:]
    return Projection(centre.astype(np.float32), axes.astype(np.float32))


def principal(rows: np.ndarray, dimensions: int) -> Projection:
    """The first principal axes of (few, many) rows, about their mean."""
    centre = rows.mean(axis=0)
    deviations = rows - centre
    loadings = np.linalg.eigh(deviations @ deviations.T)[1][:, 1:][:, -dimensions:]
    return Projection(centre, np.ascontiguousarray(unit_rows(loadings.T @ deviations).T))
