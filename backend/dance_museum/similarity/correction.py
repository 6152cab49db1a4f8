"""Seeing through an estimate: from the words of a filmed dance to those that a capture of it would have had.

Motion and style err in different ways, and errors pass sooner than a dance does. So each aspect is corrected by both,
and by the words around it. Captures are not corrected, and are compared as if there were no films.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from dance_museum.similarity.projection import unit_rows

_CONTEXT_WORDS = 15
# A ridge as strong as this many words that need no correction. A small collection thus changes little.
_PRIOR_WORDS = 500


class Words(NamedTuple):
    """One stretch's embedded words. `style` is (ways, words, dimensions): as danced, and perhaps also mirrored."""

    motion: np.ndarray
    style: np.ndarray


def gathered(stretches: list[Words]) -> tuple[np.ndarray, np.ndarray]:
    """A dance's motion words, and its style words followed by any mirror images, each (words, dimensions)."""
    return np.vstack([each.motion for each in stretches]), _rows(np.hstack([each.style for each in stretches]))


def _rows(ways: np.ndarray) -> np.ndarray:
    return ways.reshape(-1, ways.shape[2])


def _joined(words: Words) -> np.ndarray:
    return np.dstack([np.broadcast_to(words.motion, (len(words.style), *words.motion.shape)), words.style])


def _evidence(joined: np.ndarray) -> np.ndarray:
    around = scipy.ndimage.uniform_filter1d(joined, _CONTEXT_WORDS, axis=1)
    return np.dstack([joined, around, np.full_like(joined[..., :1], 0.1)])


@dataclass(frozen=True, eq=False)
class Correction:
    """A ridge regression of each word's error."""

    weights: np.ndarray

    @classmethod
    def of(cls, pairs: Iterable[tuple[Words, Words]]) -> "Correction":
        """From the same stretches as filmed and as captured."""
        gram, moments, count = np.zeros(()), np.zeros(()), 0
        for filmed, true in pairs:
            evidence, errors = _rows(_evidence(_joined(filmed))), _rows(_joined(true) - _joined(filmed))
            gram, moments, count = gram + evidence.T @ evidence, moments + evidence.T @ errors, count + len(errors)
        ridge = _PRIOR_WORDS * np.trace(gram) / len(gram) / count + 1e-6
        return cls(np.linalg.solve(gram + ridge * np.eye(len(gram)), moments).astype(np.float32))

    def __call__(self, words: Words) -> Words:
        joined = _joined(words)
        motion, style = np.split(joined + _evidence(joined) @ self.weights, [words.motion.shape[1]], axis=2)
        return Words(unit_rows(motion.mean(axis=0)), unit_rows(style))
