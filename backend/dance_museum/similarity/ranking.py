"""Distances between signed recordings. A recording is its motion and style fingerprints, end to end."""

import numpy as np

from dance_museum.similarity.model import Model
from dance_museum.similarity.recipes import ASPECTS, Aspect, Ranking
from dance_museum.similarity.transport import Term, nearest_by_emd, transport


def _weights(style_weight: float) -> dict[Aspect, float]:
    return {"motion": 1 - style_weight, "style": style_weight}


def distances(
    model: Model, first: np.ndarray, second: np.ndarray, style_weight: float = 0.5, by: Ranking | None = None
) -> np.ndarray:
    """Between each of (m, dimensions) and each of (n, dimensions) recordings, (m, n); by default as the recipe ranks.

    By cosine, 0 is the same dance, about 1 has nothing in common, and 2 is the most.
    """
    weights = _weights(style_weight)
    if (by or model.recipe.ranking) == "cosine":
        weighted = np.hstack([weights[aspect] * first[:, model.columns(aspect)] for aspect in ASPECTS])
        return np.maximum(1 - weighted @ second.T, 0)
    block = np.zeros((len(first), len(second)), np.float32)
    for aspect in filter(weights.get, ASPECTS):
        ground, others = model.signer(aspect).vocabulary.ground, model.signatures(second, aspect)
        for row, signature in zip(block, model.signatures(first, aspect), strict=True):
            row += [weights[aspect] * transport(signature, other, ground).distance for other in others]
    return block


def nearest(
    model: Model,
    query: np.ndarray,
    recordings: np.ndarray,
    rows: np.ndarray,
    count: int,
    style_weight: float = 0.5,
    by: Ranking | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` nearest to `query` among `recordings[rows]`, nearest first: places in `rows`, and distances."""
    if (by or model.recipe.ranking) == "cosine":
        found = distances(model, query[None], recordings, style_weight, "cosine")[0, rows]
        order = np.argsort(found, kind="stable")[:count]
        return order, found[order]
    terms = [
        Term(
            weight,
            model.signatures(query, aspect),
            model.signatures(recordings, aspect, rows),
            model.signer(aspect).vocabulary,
        )
        for aspect, weight in _weights(style_weight).items()
        if weight
    ]
    return nearest_by_emd(terms, count)
