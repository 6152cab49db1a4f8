import numpy as np
import pytest
from pyunicorn.eventseries import EventSeries

from dance_museum.qualities.events import (
    Synchronization,
    accents,
    coincidence,
    event_synchronization,
    multi_event_synchronization,
)

BEATS = np.arange(1.0, 21)


def test_accents_are_the_clear_peaks():
    time = np.arange(400) / 100
    speed = 1 - np.cos(2 * np.pi * time) + 0.01 * np.cos(2 * np.pi * 20 * time)
    assert accents(speed, 100) == pytest.approx([0.5, 1.5, 2.5, 3.5])
    assert not len(accents(0.01 * speed, 100))


@pytest.mark.parametrize(("delay", "lead"), [(0, 0), (0.2, 1), (-0.2, -1)])
def test_the_earlier_series_leads(delay, lead):
    found = event_synchronization(BEATS, BEATS + delay)
    assert (found.index, found.lead) == pytest.approx((1, lead))


def test_events_far_apart_or_too_few_are_not_synchronized():
    assert event_synchronization(BEATS, BEATS + 100) == Synchronization(0, 0)
    assert event_synchronization(BEATS, BEATS[:2]) is None


@pytest.mark.parametrize("seed", range(20))
def test_event_synchronization_agrees_with_pyunicorn(seed):
    first, second = (np.random.default_rng(seed).random((2, 400)) < 0.15).astype(int)
    first_later, second_later = EventSeries.event_synchronization(first, second)
    found = event_synchronization(np.flatnonzero(first) / 30, np.flatnonzero(second) / 30)
    assert (found.index, found.lead) == pytest.approx((first_later + second_later, second_later - first_later))


@pytest.mark.parametrize(("delay", "score"), [(0, 1), (0.05, 0.75), (0.1, 0.5), (0.3, 0)])
def test_coincidence_falls_linearly_within_the_window(delay, score):
    assert coincidence(BEATS, BEATS + delay, window=0.2) == pytest.approx(score)


def test_identical_dense_series_score_one():
    assert coincidence(BEATS / 100, BEATS / 100) == 1


def test_classes_are_compared_within_and_between():
    nothing = np.array([])
    matrix = multi_event_synchronization([[BEATS, BEATS + 0.5, nothing], [BEATS + 0.1, BEATS, BEATS]], window=0.2)
    np.testing.assert_allclose(matrix.filled(-1), [[0.5, 1, 1], [0, 0, 0], [-1, -1, -1]], atol=1e-9)


def test_three_series_are_averaged_by_pairs():
    assert multi_event_synchronization([[BEATS], [BEATS], [BEATS + 0.5]])[0, 0] == pytest.approx(1 / 3)
