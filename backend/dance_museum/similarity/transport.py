"""The exact Earth Mover's Distance between signatures, and the search for the nearest by it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.motifs import Vocabulary

# Without this, importing POT imports torch.
os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")

_ITERATIONS = 1_000_000
# Bounds are taken in single precision, so they are trusted only this far.
_ROUNDING = 1e-5
_FIRST_SHORTLIST = 128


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
    """One aspect of a search for a (motifs,) query.

    `centroids` is each candidate's signature times the motifs, (candidates, dimensions). `signatures` gives the
    signatures themselves, (some, motifs), of the candidates that it is asked for.
    """

    weight: float
    query: np.ndarray
    centroids: np.ndarray
    signatures: Callable[[np.ndarray], np.ndarray]
    vocabulary: Vocabulary


class _Bounds:
    """One term's lower bounds, each exact once `solved`. Only the shortlist's signatures are read."""

    def __init__(self, term: Term, order: np.ndarray, lower: np.ndarray) -> None:
        self.term, self.order, self.lower = term, order, lower[order].astype(float)
        self.solved = np.zeros(len(order), bool)
        self.shortlist = term.signatures(order[:0])
        self.potentials = [term.vocabulary.ground[term.query > 0].min(axis=0)]

    def lengthen(self, length: int) -> None:
        start = len(self.shortlist)
        self.shortlist = np.vstack([self.shortlist, self.term.signatures(self.order[start:length])])
        self._raise(self.potentials, slice(start, length))

    def solve(self, place: int) -> None:
        ground = self.term.vocabulary.ground
        solution = transport(self.term.query, self.shortlist[place], ground)
        self.lower[place], self.solved[place] = solution.distance, True
        if len(solution.targets):
            potential = (ground[solution.targets] - solution.prices[:, None]).min(axis=0)
            self.potentials.append(potential - potential.mean())
            self._raise(self.potentials[-1:], slice(len(self.shortlist)))

    def _raise(self, potentials: list[np.ndarray], places: slice) -> None:
        """Kantorovich and Rubinstein's bound, which holds for any potential that is no steeper than the ground."""
        columns = np.array(potentials, np.float32).T
        bounds = abs(self.shortlist[places] @ columns - self.term.query @ columns).max(axis=1)
        np.maximum(self.lower[places], bounds, out=self.lower[places], where=~self.solved[places])


def nearest_by_emd(
    terms: Sequence[Term], count: int, groups: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` candidates with the least weighted sum of exact EMDs, nearest first, and those sums.

    Candidates are solved in the order of their lower bounds, until no bound is below the results. The first bound is
    the distance between centroids. Each solution's dual is a bound on every other candidate, and a tight one on those
    that resemble it. Of candidates that `groups` numbers alike, only the nearest counts.
    """
    weights = np.array([term.weight for term in terms])
    apart = [np.linalg.norm(term.centroids - term.query @ term.vocabulary.motifs, axis=1) for term in terms]
    order = np.argsort(weights @ apart)
    sides = [_Bounds(term, order, lower) for term, lower in zip(terms, apart, strict=True)]
    group = order if groups is None else groups[order]
    found: list[int] = []
    answered = np.zeros(len(order), bool)
    while len(found) < count and not answered.all():
        # The first candidate after the shortlist stands for all the rest, whose bounds are no lower.
        listed = len(sides[0].shortlist)
        totals = weights @ [side.lower[: listed + 1] - _ROUNDING * ~side.solved[: listed + 1] for side in sides]
        totals[:listed][answered[:listed]] = np.inf
        place = int(totals.argmin())
        if place == listed:
            for side in sides:
                side.lengthen(min(len(order), max(_FIRST_SHORTLIST, 2 * listed)))
        elif unsolved := [side for side in sides if not side.solved[place]]:
            unsolved[0].solve(place)
        else:
            found.append(place)
            answered |= group == group[place]
    return order[found], weights @ [side.lower[found] for side in sides]
