"""Qualities learned from annotations: the inputs, and a fitted model as plain arrays (WhoLoDancE deliverable 3.5).

Predicting needs NumPy and SciPy alone. `training` fits the models.
"""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from dance_museum.motion.body import FRAME_RATE, INDEX, TWINS
from dance_museum.qualities.analysis import Analysis

WINDOW = 3.0
HOP = 1.0
_LAGS = range(2, 50, 2)
_PLACES = [INDEX[name] for name in ("pelvis", "head", "left_elbow", "left_wrist", "left_knee", "left_ankle")]

Regressor = Literal["linear", "ridge", "polynomial", "support_vector", "network"]
Scaling = Literal["min_max", "z_score"]


@dataclass(frozen=True)
class Trial:
    """`error` is the mean absolute error for an annotation, on performers left out of the fit."""

    regressor: Regressor
    scaling: Scaling
    error: float
    beats_baseline: bool


def _windows(signals: np.ndarray, frame_rate: float) -> np.ndarray:
    width = min(len(signals), round(WINDOW * frame_rate))
    return sliding_window_view(signals, width, axis=0)[:: round(HOP * frame_rate)]


def window_features(signals: np.ndarray, frame_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The centres in seconds, and the means and medians (windows, 2 × signals), of overlapping windows of signals."""
    windows = _windows(signals, frame_rate)
    centres = np.arange(len(windows)) * HOP + windows.shape[2] / 2 / frame_rate
    return centres, np.hstack([windows.mean(axis=2), np.median(windows, axis=2)])


def window_rhythms(signals: np.ndarray, frame_rate: float, lags: range) -> np.ndarray:
    """The signals' mean autocorrelation within each window, (windows, lags). Means and medians cannot tell timing."""
    windows = _windows(signals, frame_rate)
    standard = (windows - windows.mean(axis=2, keepdims=True)) / (windows.std(axis=2, keepdims=True) + 1e-3)
    sums = [np.einsum("wsf,wsf->w", standard[..., lag:], standard[..., :-lag]) for lag in lags]
    return np.column_stack(sums) / (standard.shape[1] * np.maximum(1, standard.shape[2] - np.array(lags)))


def window_inputs(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """`window_features` and `window_rhythms` of the model-driven qualities, the same for a dance and its mirror image.

    These are the logarithms, at six places, of speed, acceleration over speed and jerk over acceleration, which tell
    quick from large; the rise and fall, fluidity, balance, and the number of points on the floor.
    """
    speed, acceleration, jerk = (
        np.log(0.01 + series[:, _PLACES] + series[:, TWINS[_PLACES]])
        for series in (analysis.speed, analysis.acceleration, analysis.jerk)
    )
    others = (
        np.log(0.01 + np.abs(analysis.rise)),
        analysis.fluidity.filled(1),
        analysis.balance.filled(0),
        analysis.contacts.sum(axis=1),
    )
    signals = np.column_stack([speed, acceleration - speed, jerk - acceleration, *others])
    centres, features = window_features(signals, FRAME_RATE)
    rhythms = window_rhythms(np.column_stack([analysis.rise, np.exp(speed / 2)]), FRAME_RATE, _LAGS)
    return centres, np.hstack([features, rhythms])


def rated_windows(centres: np.ndarray, features: np.ndarray, start: float, end: float) -> np.ndarray:
    """The windows centred in a time range; for a range too short to hold a centre, the nearest."""
    inside = np.flatnonzero((centres >= start) & (centres <= end))
    return features[inside if len(inside) else np.abs(centres - (start + end) / 2).argmin(keepdims=True)]


def quadratic_terms(components: np.ndarray) -> np.ndarray:
    rows, columns = np.triu_indices(components.shape[1])
    return np.hstack([components, components[:, rows] * components[:, columns]])


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scaling and PCA as one affine map, then the regressor's own basis, then a weighted sum.

    `basis` holds the support vectors (their kernel is exp(−distance²)), or the network's hidden weights with their
    biases as the last row. Predictions are held to `limits`, the range of the values learned from.
    """

    regressor: Regressor
    centre: np.ndarray
    projection: np.ndarray
    basis: np.ndarray
    weights: np.ndarray
    intercept: float
    limits: np.ndarray

    def predict(self, features: np.ndarray) -> np.ndarray:
        terms = (features - self.centre) @ self.projection
        if self.regressor == "polynomial":
            terms = quadratic_terms(terms)
        elif self.regressor == "support_vector":
            terms = np.exp(-cdist(terms, self.basis, "sqeuclidean"))
        elif self.regressor == "network":
            terms = np.tanh(terms @ self.basis[:-1] + self.basis[-1])
        return np.clip(terms @ self.weights + self.intercept, *self.limits)

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, **vars(self))
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Predictor":
        with np.load(io.BytesIO(data)) as saved:
            return cls(**{name: array if array.ndim else array.item() for name, array in saved.items()})
