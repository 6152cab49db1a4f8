"""Whether a quality's annotations can teach a model: the three problems of WhoLoDancE deliverable 3.5."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from operator import attrgetter

import numpy as np

FEWEST_RATINGS = 20
FEWEST_PERFORMERS = 3
FEWEST_SHARED = 5
#: Krippendorff's lowest bound for tentative conclusions.
LOWEST_AGREEMENT = 0.667
#: On the scale from 0 to 10, a rating up to `LOW` says that a quality is absent, one from `HIGH` that it is strong.
LOW, HIGH = 3, 7
FEWEST_AT_EACH_END = 3


@dataclass(frozen=True)
class Rating:
    """A value from 0 to 10 for the seconds from `start` to `end`. `version` tells readings of a recording apart."""

    recording: str
    performer: str
    annotator: str
    start: float
    end: float
    value: int
    version: str = ""


@dataclass(frozen=True)
class Verdict:
    good: bool
    message: str


@dataclass(frozen=True)
class Diagnosis:
    amount: Verdict
    consensus: Verdict
    variety: Verdict
    agreement: float | None
    histogram: list[int]

    @property
    def learnable(self) -> bool:
        """Consensus is no condition: one curator can teach their own notion, and cross-validation has the last word."""
        return self.amount.good and self.variety.good


def _likeness(one: Rating, other: Rating) -> float:
    """The overlap of two ranges as a share of the longer, or 0 if it is less than half the shorter."""
    overlap = min(one.end, other.end) - max(one.start, other.start)
    shorter, longer = sorted((one.end - one.start, other.end - other.start))
    return overlap / longer if overlap > 0 and overlap >= shorter / 2 else 0


def shared_passages(ratings: Sequence[Rating]) -> list[list[int]]:
    """The values given to each passage that several annotators rated.

    A rating belongs to one passage: of those that its annotator has not rated, the one whose first range is most alike.
    """
    passages: list[list[Rating]] = []
    current: list[list[Rating]] = []
    for rating in sorted(ratings, key=attrgetter("recording", "start", "end", "annotator", "value")):
        current = [each for each in current if each[0].recording == rating.recording and each[0].end > rating.start]
        unrated = (each for each in current if all(other.annotator != rating.annotator for other in each))
        nearest = max(unrated, key=lambda each: _likeness(each[0], rating), default=None)
        if nearest and _likeness(nearest[0], rating):
            nearest.append(rating)
        else:
            current.append([rating])
            passages.append(current[-1])
    return [[rating.value for rating in passage] for passage in passages if len(passage) > 1]


def agreement(passages: list[list[int]]) -> float:
    """Krippendorff's alpha for interval values, each passage a unit: 1 is full agreement and 0 is chance."""
    values = np.concatenate(passages)
    within = [sum((one - other) ** 2 for one, other in permutations(each, 2)) / (len(each) - 1) for each in passages]
    observed, expected = sum(within) / len(values), 2 * values.var(ddof=1)
    return float(1 - observed / expected) if expected else 1.0


def _more(count: int, noun: str, within: str = "{}") -> str:
    return within.format(f"{count} more {noun}{'' if count == 1 else 's'}") if count > 0 else ""


def _verdict(problem: str, needs: list[str], otherwise: str) -> Verdict:
    missing = " and ".join(filter(None, needs))
    return Verdict(False, f"{problem}: add {missing}.") if missing else Verdict(True, otherwise)


def diagnose(ratings: Sequence[Rating]) -> Diagnosis:
    performers = len({rating.performer for rating in ratings})
    counts = Counter(rating.value for rating in ratings)
    histogram = [counts[value] for value in range(11)]
    low, high = sum(histogram[: LOW + 1]), sum(histogram[HIGH:])
    passages = shared_passages(ratings)
    alpha = agreement(passages) if len(passages) >= FEWEST_SHARED else None

    if alpha is None:
        needed = _more(FEWEST_SHARED - len(passages), "passage")
        consensus = Verdict(False, f"Agreement is unknown: a second curator should rate {needed} already rated.")
    elif alpha < LOWEST_AGREEMENT:
        apart = np.mean([abs(one - other) for each in passages for one, other in combinations(each, 2)])
        consensus = Verdict(False, f"Low agreement: curators who rate one passage are {apart:.1f} points apart.")
    else:
        consensus = Verdict(True, f"Curators agree on the {len(passages)} passages that two or more of them rated.")
    return Diagnosis(
        amount=_verdict(
            "Too few annotations",
            [
                _more(FEWEST_RATINGS - len(ratings), "rating"),
                _more(FEWEST_PERFORMERS - performers, "performer", "ratings of {}"),
            ],
            f"{len(ratings)} ratings of {performers} performers.",
        ),
        consensus=consensus,
        variety=_verdict(
            "Too little variety",
            [
                _more(FEWEST_AT_EACH_END - low, "rating", f"{{}} of {LOW} or less"),
                _more(FEWEST_AT_EACH_END - high, "rating", f"{{}} of {HIGH} or more"),
            ],
            f"Both ends of the scale are in use: {low} low ratings and {high} high.",
        ),
        agreement=alpha,
        histogram=histogram,
    )
