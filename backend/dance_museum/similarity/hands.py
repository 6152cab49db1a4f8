"""Hand shape in phrase search. It takes no part in a signature, so that fingers set no recording apart.

Where both sides have hands, their likeness scales the body's distance: down where they are more alike than the
phrase's hands are to hands at large, and up where they are less. Hands that say nothing thus leave it as it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from dance_museum.motion.body import JOINTS, Body
from dance_museum.motion.hands.shape import hand_shapes
from dance_museum.motion.hands.standard import SIDED, from_angles
from dance_museum.similarity.words import WORD_FRAMES, WORD_STRIDE, windows

DIMENSIONS = 30
#: Stands for the posture of a hand that was not seen.
UNSEEN = -1
_STEPS = 160
# The share of a distance that hands decide.
_WEIGHT = 0.5
# Differences of shape below about this many palm lengths are those of rigs, not of dances.
_NOISE = 0.05
# What a palm length of difference adds outright, so that it tells even between bodies that move the same.
_OUTRIGHT = 0.1
_MOST_UNLIKE = 2.0
_SAMPLED_WORDS = 16
_CURLS, _SPREADS = (0, 35, 75), [25, 0, 0, 0, 0]


def hand_words(body: Body) -> np.ndarray | None:
    """Each hand's shape in the middle of each word, (words, 2, 30) int8, zeros where unseen. None if never seen."""
    if (shapes := hand_shapes(body)) is None:
        return None
    first = (WORD_FRAMES - WORD_STRIDE) // 2
    words = np.nan_to_num(windows(shapes)[:, first : first + WORD_STRIDE].mean(axis=1))
    return np.rint(words * _STEPS).clip(-127, 127).astype(np.int8) if words.any() else None


@cache
def _postures() -> np.ndarray:
    """Every way to hold five digits straight, bent or curled, (243, 30), on the scale of hand words."""
    bends = np.array([*product(_CURLS, repeat=5)], float)[..., None].repeat(3, axis=-1)
    hands = from_angles(_SPREADS, bends)[:, None] * SIDED
    shapes = hand_shapes(Body(np.zeros((len(hands), 3)), np.zeros((len(hands), len(JOINTS), 4)), hands=hands))
    assert shapes is not None
    return shapes[:, 0] * _STEPS


def _between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """From each of (m, 30) shapes to each of (n, 30), in palm lengths; NaN where either is unseen."""
    first, second = first.astype(np.float32), second.astype(np.float32)
    ours, theirs = (np.where(each.any(axis=1), np.square(each).sum(axis=1), np.nan) for each in (first, second))
    return np.sqrt(np.maximum(ours[:, None] + theirs - 2 * first @ second.T, 0)) / _STEPS


def postures(words: np.ndarray) -> np.ndarray:
    """The number of each hand's nearest posture, (words, 2) int16: what the first pass of a search reads."""
    known = _postures()
    nearest = (words.reshape(-1, DIMENSIONS) @ known.T - np.square(known).sum(axis=1) / 2).argmax(axis=1)
    return np.where(words.any(axis=2), nearest.reshape(-1, 2), UNSEEN).astype(np.int16)


def affinity(phrase: np.ndarray) -> np.ndarray:
    """How near each posture comes to any hand of a phrase's hand words: higher is nearer."""
    return -np.nanmin(_between(phrase.reshape(-1, DIMENSIONS), _postures()), axis=0)


def _mean_of_known(values: np.ndarray) -> np.ndarray:
    """Over the first axis; NaN where all are."""
    known = np.count_nonzero(~np.isnan(values), axis=0)
    return np.nansum(values, axis=0) / np.where(known, known, np.nan)


def distances(phrase: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Between each two words' hands, as they are or mirrored; NaN where the two have no hand in common."""
    plain, mirrored = (
        _mean_of_known(np.array([_between(phrase[:, side], each[:, side]) for side in (0, 1)]))
        for each in (words, words[:, ::-1])
    )
    return np.fmin(plain, mirrored)


@dataclass(frozen=True, eq=False)
class PhraseHands:
    """A phrase's hand words, and for each its `usual` distance to the hands that are searched."""

    words: np.ndarray
    usual: np.ndarray

    @classmethod
    def among(cls, words: np.ndarray, recordings: Sequence[np.ndarray]) -> "PhraseHands":
        drawn = np.vstack([own[np.linspace(0, len(own) - 1, _SAMPLED_WORDS).astype(int)] for own in recordings])
        return cls(words, _mean_of_known(distances(words, drawn).T))

    def weighed(self, cost: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The body's (phrase, words) costs with these hand words taken into account."""
        apart = distances(self.words, words)
        unlike = np.minimum((apart + _NOISE) / (self.usual[:, None] + _NOISE), _MOST_UNLIKE)
        return np.where(np.isnan(unlike), cost, cost * (1 - _WEIGHT + _WEIGHT * unlike) + _OUTRIGHT * apart)
