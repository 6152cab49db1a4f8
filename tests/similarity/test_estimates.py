from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import JOINTS
from dance_museum.similarity import ranking, training
from dance_museum.similarity.correction import Correction, Words
from dance_museum.similarity.errors import as_if_filmed
from dance_museum.similarity.model import Model
from dance_museum.similarity.projection import unit_rows
from tests.similarity.test_model import BODIES, signed


def filmed(body, seed):
    estimate = as_if_filmed(body, np.random.default_rng(seed))
    return replace(estimate, confidence=np.ones((body.frames, len(JOINTS)), np.float32))


@pytest.fixture(scope="module")
def model():
    return Model.from_bytes(training.train(BODIES).to_bytes())


def test_errors_lie_above_all_in_depth_and_leave_the_capture_alone():
    body = dance("twist", 0, 4)
    before = body.to_bytes()
    errors = np.array([filmed(body, seed).positions - body.positions for seed in range(20)])
    across, up, depth = abs(errors - errors[:, :, :1]).mean(axis=(0, 1, 2))
    assert 0.03 < depth < 0.12
    assert depth > 1.2 * across > up
    assert body.to_bytes() == before


def test_a_habitual_error_is_learnt_and_undone():
    random = np.random.default_rng(0)
    habit = random.normal(0, 0.2, 8)
    true = [Words(*(unit_rows(random.normal(size=size)) for size in ((300, 8), (1, 300, 8)))) for _ in range(100)]
    seen = [Words(motion, unit_rows(style + habit)) for motion, style in true]
    corrected = Correction.of(zip(seen[1:], true[1:], strict=True))(seen[0])
    assert abs(corrected.style - true[0].style).mean() < abs(seen[0].style - true[0].style).mean() / 2
    np.testing.assert_allclose(corrected.motion, true[0].motion, atol=1e-5)


def test_an_estimate_is_brought_nearer_to_its_capture_and_captures_are_as_without_films(model, monkeypatch):
    captures, estimates = signed(model, BODIES), [filmed(body, seed) for seed, body in enumerate(BODIES, 50)]
    corrected, plain = (
        ranking.distances(model, signed(each, estimates), captures) for each in (model, replace(model, correction=None))
    )
    assert corrected.trace() < 0.8 * plain.trace()
    assert (corrected.argmin(axis=1) // 2).tolist() == [0, 0, 1, 1, 2, 2]
    assert ranking.distances(model, *(signed(model, [each]) for each in (estimates[0], estimates[0].mirrored()))) < 1e-3

    monkeypatch.setattr(training, "_FILMED_WORDS", 0)
    assert signed(training.train(BODIES), BODIES).tolist() == captures.tolist()


@pytest.mark.parametrize("captures", [0, 3])
def test_a_collection_may_hold_estimates_or_nothing_else(captures):
    bodies = [*BODIES[::2][:captures], *(filmed(body, seed) for seed, body in enumerate(BODIES))]
    model = training.train(bodies)
    assert (model.correction is None) == (not captures)
    recordings = signed(model, bodies[captures:])
    nearest = ranking.distances(model, recordings, recordings).argsort(axis=1)[:, 1]
    assert nearest.tolist() == [1, 0, 3, 2, 5, 4]
