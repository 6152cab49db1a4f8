"""Distances between signed recordings. A recording is its motion and style fingerprints, end to end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dance_museum.similarity.model import Model
from dance_museum.similarity.projection import smallest_apart
from dance_museum.similarity.recipes import ASPECTS, Aspect, Ranking
from dance_museum.similarity.transport import Term, nearest_by_emd, transport


def _weights(style_weight: float) -> dict[Aspect, float]:
    """Of the aspects that count at all."""
    return {aspect: weight for aspect, weight in zip(ASPECTS, (1 - style_weight, style_weight), strict=True) if weight}


def distances(
    model: Model, first: np.ndarray, second: np.ndarray, style_weight: float = 0.5, by: Ranking | None = None
) -> np.ndarray:
    """Between each of (m, dimensions) and each of (n, dimensions) recordings, (m, n); by default as the recipe ranks.

    By cosine, 0 is the same dance, about 1 has nothing in common, and 2 is the most.
    """
    weights = _weights(style_weight)
    if (by or model.recipe.ranking) == "cosine":
        weighted = np.hstack([weights[aspect] * first[:, model.columns(aspect)] for aspect in weights])
        start = model.columns(next(iter(weights))).start
        return np.maximum(1 - weighted @ second[:, start : start + weighted.shape[1]].T, 0)
    block = np.zeros((len(first), len(second)), np.float32)
    for aspect in weights:
        ground, others = model.signer(aspect).vocabulary.ground, model.signatures(second, aspect)
        for row, signature in zip(block, model.signatures(first, aspect), strict=True):
            row += [weights[aspect] * transport(signature, other, ground).distance for other in others]
    return block


def typicality(recordings: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """How like all the dancing of a group each of its (n, dimensions) recordings is; a long one weighs more in that."""
    return recordings @ np.average(recordings, axis=0, weights=lengths)


@dataclass(frozen=True, eq=False)
class Searcher:
    """Finds the nearest among (n, dimensions) recordings."""

    model: Model
    recordings: np.ndarray

    def nearest(
        self,
        query: np.ndarray,
        rows: np.ndarray,
        count: int,
        style_weight: float = 0.5,
        by: Ranking | None = None,
        performances: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `count` nearest to `query` among `recordings[rows]`, nearest first: places in `rows`, and distances.

        `performances` numbers each row's performance, which then comes once, by its nearest dancer.
        """
        groups = np.arange(len(rows)) if performances is None else performances
        if (by or self.model.recipe.ranking) == "cosine":
            found = distances(self.model, query[None], self.recordings, style_weight, "cosine")[0, rows]
            order = smallest_apart(found, groups, count)
            return order, found[order]

        def term(aspect: Aspect, weight: float) -> Term:
            return Term(
                weight,
                self.model.signatures(query, aspect),
                self._centroids[aspect][rows],
                lambda places: self.model.signatures(self.recordings, aspect, rows[places]),
                self.model.signer(aspect).vocabulary,
            )

        return nearest_by_emd([term(*weighed) for weighed in _weights(style_weight).items()], count, groups)

    @cached_property
    def _centroids(self) -> dict[Aspect, np.ndarray]:
        blocks = np.array_split(self.recordings, 1 + len(self.recordings) // 256)
        return {
            aspect: np.vstack(
                [self.model.signatures(block, aspect) @ self.model.signer(aspect).vocabulary.motifs for block in blocks]
            )
            for aspect in ASPECTS
        }
