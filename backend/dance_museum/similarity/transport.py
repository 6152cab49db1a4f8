"""The exact Earth Mover's Distance between signatures, and the search for the nearest by it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.motifs import Vocabulary

# Without this, importing POT imports torch.
os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")

_ITERATIONS = 1_000_000
# Bounds are taken in single precision, so they are trusted only this far.
_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Transport:
    """The cheapest way to turn one signature into another.

    `plan[i, j]` is the weight moved from motif `sources[i]` to motif `targets[j]`; weight that the two have on the same
    motif stays where it is, and is not in the plan. `prices` is the dual solution at the targets.
    """

    distance: float
    sources: np.ndarray
    targets: np.ndarray
    plan: np.ndarray
    prices: np.ndarray


def transport(first: np.ndarray, second: np.ndarray, ground: np.ndarray) -> Transport:
    """Between two (motifs,) signatures. `ground` is a metric, so only their difference needs moving."""
    from ot import emd

    surplus = first / first.sum(dtype=float) - second / second.sum(dtype=float)
    sources, targets = np.flatnonzero(surplus > 0), np.flatnonzero(surplus < 0)
    if not len(sources) or not len(targets):
        return Transport(0.0, sources[:0], targets[:0], np.zeros((0, 0)), np.zeros(0))
    supply, demand = surplus[sources], -surplus[targets]
    plan, log = emd(supply, demand, ground[sources][:, targets], _ITERATIONS, log=True, center_dual=False)
    if log["warning"]:
        raise ArithmeticError(f"the transport solver failed: {log['warning']}")
    return Transport(float(log["cost"]), sources, targets, plan, log["v"])


@dataclass(frozen=True, eq=False)
class Term:
    """One aspect of a search: a (motifs,) query and (candidates, motifs) signatures."""

    weight: float
    query: np.ndarray
    signatures: np.ndarray
    vocabulary: Vocabulary

    def first_bounds(self) -> np.ndarray:
        """The distance between centroids, or the cost of sending each motif to the query's nearest, if greater."""
        motifs = self.vocabulary.motifs
        centroids = np.linalg.norm(self.signatures @ motifs - self.query @ motifs, axis=1)
        return np.maximum(centroids, self.bounds_from(self.vocabulary.ground[self.query > 0].min(axis=0)))

    def bounds_from(self, potential: np.ndarray) -> np.ndarray:
        """Kantorovich and Rubinstein's bound, which holds for any potential that is no steeper than the ground."""
        potential = potential.astype(np.float32)
        return abs(self.signatures @ potential - self.query @ potential)


def nearest_by_emd(terms: Sequence[Term], count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` candidates with the least weighted sum of exact EMDs, nearest first, and those sums.

    Candidates are solved in the order of their lower bounds, until no bound is below the results. Each solution's dual
    is itself a bound on every other candidate, and a tight one on those that resemble it.
    """
    weights = np.array([term.weight for term in terms])
    bounds = np.array([term.first_bounds() for term in terms], float)
    solved = np.zeros(bounds.shape, bool)
    found: list[int] = []
    while len(found) < min(count, bounds.shape[1]):
        totals = weights @ np.where(solved, bounds, bounds - _ROUNDING)
        totals[found] = np.inf
        candidate = int(totals.argmin())
        if solved[:, candidate].all():
            found.append(candidate)
            continue
        row = int(solved[:, candidate].argmin())
        term = terms[row]
        solution = transport(term.query, term.signatures[candidate], term.vocabulary.ground)
        bounds[row, candidate], solved[row, candidate] = solution.distance, True
        if len(solution.targets):
            potential = (term.vocabulary.ground[solution.targets] - solution.prices[:, None]).min(axis=0)
            np.maximum(bounds[row], term.bounds_from(potential - potential.mean()), out=bounds[row], where=~solved[row])
    return np.array(found, int), weights @ bounds[:, found]
