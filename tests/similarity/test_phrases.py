from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.similarity import phrases, takes
from dance_museum.similarity.motifs import Vocabulary
from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.warping import best_paths
from dance_museum.similarity.words import poses

WORDS = unit_rows(np.random.default_rng(0).normal(size=(60, 32))).astype(np.float32)


def test_warping_finds_the_cheapest_of_all_allowed_paths():
    cost = np.random.default_rng(0).random((5, 9))
    cheapest = {}
    for start, steps in product(range(9), product((0, 1, 2), repeat=4)):
        path = np.cumsum([start, *steps])
        if path[-1] < 9 and (0, 0) not in pairwise(steps):
            found = (cost[np.arange(5), path].mean(), start)
            cheapest[path[-1]] = min(found, cheapest.get(path[-1], found))
    totals, starts = best_paths(cost)
    assert np.isinf(totals[:2]).all()
    assert [pytest.approx(cheapest[end]) for end in range(2, 9)] == list(zip(totals[2:], starts[2:], strict=True))


def test_a_match_lies_in_one_recording_at_half_to_double_tempo(monkeypatch):
    monkeypatch.setattr(phrases, "_WORDS_AT_A_TIME", 50)
    slow, fast = np.r_[40:45, np.repeat(np.arange(8), 2), 45:50], np.r_[50:53, 0, 2, 4, 6]
    recordings = [np.r_[20:30, 0:4], np.r_[4:8, 30:40], slow, fast, np.r_[0:2]]
    found = phrases.best_matches(WORDS[:8], [phrases.quantized(WORDS[each]) for each in recordings])
    by_recording = {match.recording: match for match in found}
    assert found[0].recording == 2
    assert found[0].distance < 0.001
    assert found[0].first in (5, 6)
    assert found[0].last in (19, 20)
    assert (by_recording[3].first, by_recording[3].last) == (3, 6)
    assert min(by_recording[0].distance, by_recording[1].distance) > 0.3
    assert 4 not in by_recording


def test_promise_is_the_best_stretch_of_each_recording_alone(monkeypatch):
    monkeypatch.setattr(phrases, "_WORDS_AT_A_TIME", 30)
    random = np.random.default_rng(1)
    motifs = [random.integers(60, size=size).astype(np.uint16) for size in (20, 3, 50, 6, 1, 9)]
    affinity = (WORDS[:6] @ WORDS.T).max(axis=0)
    affinity -= affinity.min()
    expected = [np.convolve(affinity[own], np.ones(6)).max() / min(6, len(own)) for own in motifs]
    np.testing.assert_allclose(phrases.promise(WORDS[:6], Vocabulary(WORDS, np.ones(60), 1), motifs), expected, 1e-4)


def test_a_trimmed_and_mirrored_copy_is_the_same_take():
    body = dance("salsa", 0, 8)
    alignment = takes.align(poses(body.clip(2, 6).mirrored()), poses(body))
    assert alignment.same_take
    assert alignment.offset == 2
    assert takes.align(poses(body), poses(body.clip(2, 6))).offset == -2


def test_another_performance_or_mere_stillness_is_not_the_same_take():
    body = dance("salsa", 0, 8)
    still = replace(body, root=body.root[[0] * 50], rotations=body.rotations[[0] * 50])
    assert not takes.align(poses(dance("salsa", 1, 8)), poses(body)).same_take
    assert not takes.align(poses(still), poses(still)).same_take
