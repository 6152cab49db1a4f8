"""Fits the regressors of WhoLoDancE deliverable 3.5 and tries each on performers that it has not seen."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVR

from dance_museum.qualities.learning import Predictor, Regressor, Scaling, Trial, quadratic_terms

KEPT_VARIANCE = 0.95
MOST_COMPONENTS = 30
FOLDS = 5
#: Windows that one fit sees at most, evenly spread: the support-vector regressor's time grows with their square.
MOST_WINDOWS = 2500


@dataclass(frozen=True)
class Comparison:
    """Trials, best first, beside the error of always predicting the mean. `model` is the best that beats that."""

    baseline_error: float
    trials: list[Trial]
    model: Predictor | None


def _reduction(features: np.ndarray, scaling: Scaling) -> tuple[np.ndarray, np.ndarray]:
    """The centre and projection that scale features and keep their principal components, with total variance 1."""
    spread = np.ptp(features, axis=0) if scaling == "min_max" else features.std(axis=0)
    spread = np.where(spread > 1e-9, spread, np.inf)
    centre = features.mean(axis=0)
    if np.isinf(spread).all():
        return centre, np.zeros((len(centre), 1))
    analysis = PCA(KEPT_VARIANCE).fit((features - centre) / spread)
    size = np.sqrt(analysis.explained_variance_[:MOST_COMPONENTS].sum())
    return centre, analysis.components_[:MOST_COMPONENTS].T / spread[:, None] / size


def _fit_network(inputs: np.ndarray, targets: np.ndarray, hidden: int = 32) -> tuple[np.ndarray, np.ndarray, float]:
    generator = torch.Generator().manual_seed(0)
    x, y = torch.tensor(inputs, dtype=torch.float32), torch.tensor(targets, dtype=torch.float32)
    basis = torch.randn(inputs.shape[1] + 1, hidden, generator=generator).requires_grad_()
    weights, intercept = torch.zeros(hidden, requires_grad=True), torch.zeros((), requires_grad=True)
    optimizer = torch.optim.AdamW([basis, weights, intercept], lr=0.03, weight_decay=0.1)
    for _ in range(150):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(torch.tanh(x @ basis[:-1] + basis[-1]) @ weights + intercept, y).backward()
        optimizer.step()
    return basis.detach().numpy(), weights.detach().numpy(), intercept.item()


def fit(windows: list[np.ndarray], values: np.ndarray, regressor: Regressor, scaling: Scaling) -> Predictor:
    """Learns `values[i]` from each row of `windows[i]`, the (windows, features) of one annotation."""
    features, targets = np.concatenate(windows), np.repeat(values, [len(rows) for rows in windows])
    kept = np.linspace(0, len(targets) - 1, min(len(targets), MOST_WINDOWS)).astype(int)
    features, targets = features[kept].astype(float), targets[kept]
    centre, projection = _reduction(features, scaling)
    inputs = (features - centre) @ projection
    mean, spread = float(targets.mean()), float(targets.std()) or 1.0
    targets = (targets - mean) / spread

    basis = np.empty((0, inputs.shape[1]))
    if regressor == "network":
        basis, weights, intercept = _fit_network(inputs, targets)
    elif regressor == "support_vector":
        machine = SVR(gamma=1.0).fit(inputs, targets)
        basis, weights, intercept = machine.support_vectors_, machine.dual_coef_[0], machine.intercept_[0]
    else:
        line = LinearRegression() if regressor == "linear" else Ridge()
        line.fit(quadratic_terms(inputs) if regressor == "polynomial" else inputs, targets)
        weights, intercept = line.coef_, line.intercept_
    limits = np.array([values.min(), values.max()])
    return Predictor(regressor, centre, projection, basis, weights * spread, float(intercept * spread + mean), limits)


def compare_regressors(windows: list[np.ndarray], values: np.ndarray, performers: np.ndarray) -> Comparison:
    """Cross-validates every regressor and scaling by performer, of whom there must be two or more.

    The best of ten trials would often beat the baseline by luck, so a trial must do so by two standard errors of its
    gain per annotation, and by a twentieth.
    """
    folds = list(GroupKFold(min(FOLDS, len(set(performers)))).split(values, groups=performers))
    baseline = np.empty(len(values))
    for seen, unseen in folds:
        baseline[unseen] = np.abs(values[unseen] - values[seen].mean())

    trials = []
    for regressor in get_args(Regressor):
        for scaling in get_args(Scaling):
            errors = np.empty(len(values))
            for seen, unseen in folds:
                model = fit([windows[index] for index in seen], values[seen], regressor, scaling)
                errors[unseen] = np.abs(values[unseen] - [model.predict(windows[index]).mean() for index in unseen])
            gains = baseline - errors
            margin = max(2 * gains.std(ddof=1) / np.sqrt(len(gains)), baseline.mean() / 20)
            trials.append(Trial(regressor, scaling, float(errors.mean()), bool(gains.mean() > margin)))
    trials.sort(key=lambda trial: trial.error)
    best = next((trial for trial in trials if trial.beats_baseline), None)
    return Comparison(
        float(baseline.mean()), trials, fit(windows, values, best.regressor, best.scaling) if best else None
    )
