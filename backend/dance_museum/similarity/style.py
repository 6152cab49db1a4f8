"""Placing style words in a space where near means alike."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dance_museum.similarity.projection import Projection, discriminant

_DIMENSIONS = 64
_LANDMARKS = 300
_SCALING_DIMENSIONS = 10


def _compressed(words: np.ndarray) -> np.ndarray:
    """Square roots, because speeds and jerks have long tails that would otherwise set the scale."""
    return np.sign(words) * np.sqrt(abs(words))


@dataclass(frozen=True, eq=False)
class DiscriminantStyle:
    projection: Projection

    @classmethod
    def of(cls, recordings: list[np.ndarray]) -> "DiscriminantStyle":
        compressed = [_compressed(words) for words in recordings]
        mean = np.mean([words.mean(axis=0) for words in compressed], axis=0)
        spread = np.sqrt(np.mean([np.square(words - mean).mean(axis=0) for words in compressed], axis=0))
        return cls(discriminant(compressed, _DIMENSIONS, spread + 0.01))

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """(words, 114) measurements as (words, 64) unit vectors."""
        return self.projection(_compressed(words))


@dataclass(frozen=True, eq=False)
class ScaledStyle:
    """The paper's placement: multidimensional scaling of the EMD between words, here by way of landmark words.

    A word is read as a histogram over its 114 measurements, each scaled to its range, so that the EMD of two words is
    the area between their running sums. The scaling is SMACOF, made robust by Huber weights.
    """

    low: np.ndarray
    span: np.ndarray
    landmarks: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, recordings: list[np.ndarray], random: np.random.Generator) -> "ScaledStyle":
        words = np.concatenate(recordings)
        low, high = np.quantile(words, [0.01, 0.99], axis=0).astype(np.float32)
        span = high - low + 1e-6
        landmarks = _running_sums(random.permutation(words)[:_LANDMARKS], low, span)
        distances = cdist(landmarks, landmarks, "cityblock")
        centring = np.eye(len(distances)) - 1 / len(distances)
        values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
        places = (vectors * np.sqrt(values.clip(0)))[:, -_SCALING_DIMENSIONS:]
        for _ in range(50):
            places = _relaxed(places, places, distances)
        return cls(low, span, landmarks, places)

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """(words, 114) measurements as (words, 10) places."""
        distances = cdist(_running_sums(words, self.low, self.span), self.landmarks, "cityblock")
        places = self.places[distances.argmin(axis=1)]
        for _ in range(10):
            places = _relaxed(places, self.places, distances)
        return places.astype(np.float32)


def _running_sums(words: np.ndarray, low: np.ndarray, span: np.ndarray) -> np.ndarray:
    sums = np.cumsum(np.clip((words - low) / span, 1e-6, 1), axis=1)
    return sums / sums[:, -1:]


def _relaxed(places: np.ndarray, landmarks: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """One Guttman step, in which a distance that fits worse than most counts for less."""
    actual = np.maximum(cdist(places, landmarks), 1e-9)
    errors = abs(actual - wanted) + 1e-9
    weights = np.minimum(1, errors.mean(axis=1, keepdims=True) / errors)
    pushes = weights * wanted / actual
    moved = (weights - pushes) @ landmarks + pushes.sum(axis=1, keepdims=True) * places
    return moved / weights.sum(axis=1, keepdims=True)
