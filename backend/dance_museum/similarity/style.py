"""Placing style words in a space where near means alike.

A style signature has no left or right. So each placement takes (words, 114) measurements and gives a row for each
word, followed by one for each word's mirror image unless that has the same place.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dance_museum.similarity.encoder import Layer, forward
from dance_museum.similarity.laban import MIRROR_ORDER
from dance_museum.similarity.projection import Projection, discriminant

_DIMENSIONS = 64
_LANDMARKS = 300
_SCALING_DIMENSIONS = 10


def _compressed(words: np.ndarray) -> np.ndarray:
    """Square roots, because speeds and jerks have long tails that would otherwise set the scale."""
    return np.sign(words) * np.sqrt(abs(words))


def _both_ways(words: np.ndarray) -> np.ndarray:
    return np.vstack([words, words[:, MIRROR_ORDER]])


@dataclass(frozen=True, eq=False)
class StyleScale:
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, recordings: list[np.ndarray]) -> "StyleScale":
        centre = np.mean([_both_ways(_compressed(words)).mean(axis=0) for words in recordings], axis=0)
        squares = [np.square(_both_ways(_compressed(words)) - centre).mean(axis=0) for words in recordings]
        return cls(centre, np.sqrt(np.mean(squares, axis=0)) + 0.01)

    def __call__(self, words: np.ndarray) -> np.ndarray:
        return (_compressed(words) - self.centre) / self.spread


def _encoded(layers: tuple[Layer, ...], standard: np.ndarray) -> np.ndarray:
    rows = forward(layers, _both_ways(standard))
    return (rows[: len(standard)] + rows[len(standard) :]) / 2 if layers else rows


@dataclass(frozen=True, eq=False)
class DiscriminantStyle:
    """Unit vectors of 64 dimensions, by way of trained `layers` where the collection is large enough to have any."""

    scale: StyleScale
    layers: tuple[Layer, ...]
    projection: Projection

    @classmethod
    def of(cls, recordings: list[np.ndarray], scale: StyleScale, layers: tuple[Layer, ...] = ()) -> "DiscriminantStyle":
        return cls(scale, layers, discriminant((_encoded(layers, scale(words)) for words in recordings), _DIMENSIONS))

    def __call__(self, words: np.ndarray) -> np.ndarray:
        return self.projection(_encoded(self.layers, self.scale(words)))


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
        words = _both_ways(np.concatenate(recordings))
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
        distances = cdist(_running_sums(_both_ways(words), self.low, self.span), self.landmarks, "cityblock")
        places = self.places[distances.argmin(axis=1)]
        for _ in range(10):
            places = _relaxed(places, self.places, distances)
        # At the scale of the motion words' unit sphere, so that an equal weight is equal.
        return (places / max(np.sqrt(self.places.var(axis=0).sum()), 1e-6)).astype(np.float32)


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
