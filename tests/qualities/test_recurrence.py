import tracemalloc

import numpy as np
import pytest
from pyunicorn.timeseries import CrossRecurrencePlot, RecurrencePlot

from dance_museum.qualities.recurrence import (
    embed,
    lag_profile,
    quantify,
    recurrence_plot,
    repetition,
    sections,
    standard_states,
)


def wandering(seed, samples=300):
    noise = np.random.default_rng(seed).normal(size=(samples, 2))
    return np.sin(np.cumsum(0.3 + 0.2 * noise, axis=0)).astype(np.float32)


def test_embedding_stacks_later_samples():
    assert embed(np.arange(6)[:, None], 3, 2).tolist() == [[0, 2, 4], [1, 3, 5]]


def test_a_cycle_recurs_on_unbroken_diagonals():
    angle = 2 * np.pi * np.arange(40) / 10
    states = np.column_stack([np.cos(angle), np.sin(angle)])
    found = quantify([recurrence_plot(states, states, 0.1)])
    assert (found.recurrence_rate, found.determinism, found.laminarity) == (0.1, 1, 0)
    assert (found.longest_diagonal, found.mean_diagonal, found.entropy) == (30, 20, pytest.approx(np.log(3)))


def test_a_plot_without_lines_gives_zeros():
    assert not any(vars(quantify([np.zeros((5, 7), bool)], cross=True)).values())


@pytest.mark.parametrize("seed", range(4))
def test_rqa_agrees_with_pyunicorn(seed):
    states = wandering(seed)
    reference = RecurrencePlot(states, threshold=0.4, metric="euclidean", silence_level=2)
    plot = recurrence_plot(states, states, 0.4)
    assert (plot == reference.recurrence_matrix()).all()
    assert vars(quantify([plot])) == pytest.approx(
        {
            "recurrence_rate": reference.recurrence_rate(),
            "determinism": reference.determinism(),
            "mean_diagonal": reference.average_diaglength(),
            "longest_diagonal": reference.max_diaglength(),
            "entropy": reference.diag_entropy(),
            "laminarity": reference.laminarity(),
            "trapping_time": reference.trapping_time(),
        },
        rel=1e-6,
    )


def test_the_cross_plot_agrees_with_pyunicorn():
    first, second = wandering(1), wandering(2, 200)
    reference = CrossRecurrencePlot(first, second, threshold=0.4, metric="euclidean", silence_level=2)
    plot = recurrence_plot(first, second, 0.4)
    assert (plot == reference.recurrence_matrix()).all()
    assert quantify([plot], cross=True).recurrence_rate == pytest.approx(reference.cross_recurrence_rate())


@pytest.mark.parametrize("shape", [(9, 30), (30, 9), (12, 12)])
def test_cross_lines_are_those_counted_one_by_one(shape):
    plot = np.random.default_rng(0).random(shape) < 0.6
    diagonals = ("".join(map(str, plot.diagonal(k).astype(int))) for k in range(-shape[0], shape[1]))
    lengths = [len(run) for diagonal in diagonals for run in diagonal.split("0") if len(run) >= 2]
    found = quantify([plot], cross=True)
    assert (found.determinism, found.mean_diagonal) == pytest.approx((sum(lengths) / plot.sum(), np.mean(lengths)))


@pytest.mark.parametrize("lag", [-7, 0, 4])
def test_the_lag_profile_peaks_where_the_follower_matches(lag):
    states = standard_states(wandering(3))
    profile = lag_profile(states[20:250], states[20 - lag : 250 - lag], range(-10, 11), threshold=0.1)
    assert (profile.argmax() - 10, profile.max()) == (lag, 1)


def test_a_cycle_repeats_and_a_pause_does_not():
    assert repetition(np.tile(np.eye(5), (8, 1)), 20) == 1
    assert repetition(np.minimum(np.arange(40.0), 10)[:, None], 20) == 0


def test_sections_cover_a_long_dance():
    assert [len(part) for part in sections(np.zeros((3100, 2)))] == [1034, 1033, 1033]


def test_sections_are_pooled_in_the_memory_of_one():
    plot = np.random.default_rng(0).random((300, 300)) < 0.4
    found, peaks = [], []
    for count in (1, 40):
        tracemalloc.start()
        found.append(vars(quantify([plot] * count, cross=True)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert found[1] == pytest.approx(found[0])
    assert peaks[1] < 2 * peaks[0]
