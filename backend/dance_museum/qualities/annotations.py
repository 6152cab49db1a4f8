"""Whether a quality's annotations can teach a model: the three problems of WhoLoDancE deliverable 3.5."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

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


def shared_ratings(ratings: Sequence[Rating]) -> np.ndarray:
    """The values (pairs, 2) that two annotators gave to ranges that overlap by half the shorter one or more."""
    by_recording = defaultdict(list)
    for rating in ratings:
        by_recording[rating.recording].append(rating)
    pairs = [
        (one.value, other.value)
        for group in by_recording.values()
        for one, other in combinations(group, 2)
        if one.annotator != other.annotator
        and min(one.end, other.end) - max(one.start, other.start)
        >= min(one.end - one.start, other.end - other.start) / 2
    ]
    return np.array(pairs, float).reshape(-1, 2)


def agreement(pairs: np.ndarray) -> float:
    """Krippendorff's alpha for interval values, each pair a unit: 1 is full agreement and 0 is chance."""
    observed, expected = np.mean(np.diff(pairs) ** 2), 2 * pairs.var(ddof=1)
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
    pairs = shared_ratings(ratings)
    alpha = agreement(pairs) if len(pairs) >= FEWEST_SHARED else None

    if alpha is None:
        needed = _more(FEWEST_SHARED - len(pairs), "passage")
        consensus = Verdict(False, f"Agreement is unknown: a second curator should rate {needed} already rated.")
    elif alpha < LOWEST_AGREEMENT:
        apart = np.abs(np.diff(pairs)).mean()
        consensus = Verdict(False, f"Low agreement: curators who rate one passage are {apart:.1f} points apart.")
    else:
        consensus = Verdict(True, f"Curators agree on the {len(pairs)} passages that two of them rated.")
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
