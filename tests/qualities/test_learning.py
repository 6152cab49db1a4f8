from typing import get_args

import numpy as np
import pytest

from dance_museum.qualities.annotations import Rating, agreement, diagnose, shared_passages
from dance_museum.qualities.learning import Predictor, Regressor, rated_windows, window_features, window_rhythms
from dance_museum.qualities.training import compare_regressors, fit

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.uniform(-1, 1, (90, 3)) * [1, 100, 0.01]
WINDOWS = list(FEATURES[:, None])
PERFORMERS = np.arange(90) % 3


def test_windows_hold_means_and_medians():
    centres, features = window_features(np.array([[0.0], [0], [9], [3], [3]]), frame_rate=1)
    assert features.tolist() == [[3, 0], [4, 3], [5, 3]]
    assert rated_windows(centres, features, 2, 4).tolist() == [[4, 3], [5, 3]]
    assert rated_windows(centres, features, 0, 0.2).tolist() == [[3, 0]]


def test_a_windows_rhythm_is_its_autocorrelation():
    wave = np.sin(2 * np.pi * np.arange(72) / 12)[:, None]
    assert window_rhythms(wave, 24, range(6, 90, 6))[0, [0, 1, -1]] == pytest.approx([-1, 1, 0], abs=0.01)


@pytest.mark.parametrize("regressor", get_args(Regressor))
def test_each_regressor_learns_a_plane_and_survives_storage(regressor):
    values = 5 + FEATURES @ [2, 0.02, 0]
    model = Predictor.from_bytes(fit(WINDOWS[:70], values[:70], regressor, "z_score").to_bytes())
    assert np.abs(model.predict(FEATURES[70:]) - values[70:]).mean() < 0.4


def test_only_curved_regressors_learn_a_bowl():
    comparison = compare_regressors(WINDOWS, 10 * FEATURES[:, 0] ** 2, PERFORMERS)
    winners = {trial.regressor for trial in comparison.trials if trial.beats_baseline}
    assert winners == {"polynomial", "support_vector", "network"}
    assert comparison.model.regressor == comparison.trials[0].regressor


def test_recognising_the_performer_does_not_count_as_learning():
    own_corner = np.eye(3)[PERFORMERS] + 0.01 * FEATURES / FEATURES.std(axis=0)
    assert compare_regressors(list(own_corner[:, None]), np.array([1.0, 9, 5])[PERFORMERS], PERFORMERS).model is None


def ratings(values, annotator="first"):
    return [Rating(number, number % 3, annotator, 0, 4, value) for number, value in enumerate(values)]


def test_too_few_annotations_say_what_is_missing():
    diagnosis = diagnose(ratings([0, 10]))
    assert not diagnosis.learnable
    assert diagnosis.amount.message == "Too few annotations: add 18 more ratings and ratings of 1 more performer."


def test_only_fives_are_too_little_variety():
    diagnosis = diagnose(ratings([5] * 30))
    assert (diagnosis.amount.good, diagnosis.variety.good, diagnosis.learnable) == (True, False, False)


def test_agreement_needs_two_annotators_on_one_passage():
    values = [0, 2, 5, 8, 10] * 4
    assert diagnose(ratings(values) + ratings(values)).agreement is None
    assert diagnose(ratings(values) + ratings(values, "second")).consensus.good
    opposed = diagnose(ratings(values) + ratings([10 - value for value in values], "second"))
    assert opposed.consensus.message.startswith("Low agreement")


def test_krippendorffs_alpha_by_hand():
    # Observed disagreement is (1 + 0) / 2; among the values 1, 2, 3, 3 it is expected to be 22 / 12.
    assert agreement([[1, 2], [3, 3]]) == pytest.approx(1 - 0.5 / (22 / 12))
    # The ordered pairs of 0, 1, 2 differ by 12 in all, and count half each; all five values' 20 pairs differ by 128.
    assert agreement([[0, 1, 2], [4, 4]]) == pytest.approx(1 - (6 / 5) / (128 / 20))


def test_one_passage_is_one_however_many_rate_it():
    diagnosis = diagnose([Rating("take", "dancer", curator, 0, 4, 5) for curator in "abcd"])
    assert diagnosis.agreement is None
    assert "4 more passages" in diagnosis.consensus.message


def test_a_rating_is_compared_with_the_range_most_like_its_own():
    ranges = [("a", 0, 60, 5), ("a", 10, 14, 9), ("b", 11, 14, 8), ("a", 70, 74, 1), ("b", 73, 77, 2)]
    assert shared_passages([Rating("take", "dancer", *each) for each in ranges]) == [[9, 8]]
