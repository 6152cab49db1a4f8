from collections import Counter

import numpy as np
import pycountry
import pytest

from dance_museum.choreography import DANCES, dance, dance_bvh, demo_studies
from dance_museum.choreography.patterns import PATTERNS
from dance_museum.choreography.performer import Performer
from dance_museum.choreography.studies import waltz_couple
from dance_museum.motion import INDEX, quaternions, read_dancers

every_dance = pytest.mark.parametrize("key", DANCES)


def both(body, name):
    return body.positions[:, [INDEX[f"left_{name}"], INDEX[f"right_{name}"]]]


@every_dance
def test_a_foot_on_the_floor_stays_put_and_none_goes_through_it(key):
    for seed in range(6):
        body = dance(key, seed, 20, frame_rate=60)
        balls = both(body, "toe")
        down = balls[..., 1] < 0.02002
        slide = np.linalg.norm(np.diff(balls, axis=0), axis=-1)[down[1:] & down[:-1]]
        assert slide.mean() * body.frame_rate < 0.002
        assert down.any(axis=1).mean() > 0.75
        assert body.positions[..., 1].min() > 0.015


@every_dance
def test_the_weight_stays_over_the_feet_and_no_joint_jumps(key):
    for seed in range(6):
        body = dance(key, seed, 20, frame_rate=60)
        from_feet = np.linalg.norm((both(body, "ankle") - body.root[:, None])[..., ::2], axis=-1)
        assert from_feet.min(axis=1).max() < 0.35
        turns = 2 * np.arccos(np.abs((body.rotations[1:] * body.rotations[:-1]).sum(axis=-1)).clip(0, 1))
        assert np.degrees(turns).max() < 25
        np.testing.assert_allclose(np.linalg.norm(body.rotations, axis=-1), 1, atol=1e-4)


@every_dance
def test_the_legs_do_not_pass_through_each_other(key):
    for seed in range(6):
        body = dance(key, seed, 20)
        along = np.linspace(0, 1, 8)[:, None, None, None]
        shins = along * both(body, "knee") + (1 - along) * both(body, "ankle")
        assert np.linalg.norm(shins[:, None, :, 0] - shins[None, :, :, 1], axis=-1).min() > 0.06


@every_dance
def test_the_steps_come_round_at_the_performers_tempo(key):
    body = dance(key, 5, 60)
    cycle = 60 * PATTERNS[key].beats / (PATTERNS[key].tempo * Performer.from_seed(5).tempo) * body.frame_rate
    feet = quaternions.rotate(quaternions.inverse(body.rotations[:, :1]), both(body, "toe") - body.root[:, None])
    lags = np.arange(round(0.6 * cycle), round(1.4 * cycle))
    assert lags[np.argmin([np.abs(feet[lag:] - feet[:-lag]).mean() for lag in lags])] == pytest.approx(cycle, abs=1)


def test_a_seed_always_gives_the_same_dance_and_no_other_seed_does():
    assert dance("salsa", 7, 3).root.tobytes() == dance("salsa", 7, 3).root.tobytes()
    assert len({dance("salsa", seed, 1).rotations.round(2).tobytes() for seed in range(200)}) == 200


def test_an_unknown_dance_is_answered_with_the_known_ones():
    with pytest.raises(ValueError, match="choose from waltz, polka"):
        dance("tango", 0, 1)


def test_the_couple_face_and_hold_each_other():
    leader, follower = waltz_couple(0, 2, seconds=20)
    between = follower.position("chest") - leader.position("chest")
    distance = np.linalg.norm(between, axis=1)
    assert 0.25 < distance.min() < distance.max() < 0.6
    for pose, towards in ((leader, between), (follower, -between)):
        front = quaternions.rotate(pose.rotations[:, INDEX["chest"]], np.array([0, 0, 1]))
        assert ((front * towards).sum(axis=1) / distance).min() > 0.75
    assert np.linalg.norm(leader.position("left_wrist") - follower.position("right_wrist"), axis=1).max() < 0.1
    assert np.linalg.norm(leader.position("right_wrist") - follower.position("chest"), axis=1).max() < 0.22
    for one in ("left_toe", "right_toe"):
        for other in ("left_toe", "right_toe"):
            assert np.linalg.norm(leader.position(one) - follower.position(other), axis=1).min() > 0.07


def test_the_demo_collection():
    studies = list(demo_studies())
    assert len({study.identifier for study in studies}) == len({study.bvh for study in studies}) == 32
    assert Counter(study.performance for study in studies) == {None: 30, "study-waltz-couple": 2}
    for key, description in DANCES.items():
        assert len({study.performer for study in studies if study.dance == key}) >= 3
        assert pycountry.countries.lookup(description.country)


@pytest.mark.parametrize(("key", "seed"), [("charleston", 3), ("kalamatianos", 4), ("twist", 9)])
def test_the_museum_reads_a_performers_own_build_back_as_the_same_dance(key, seed):
    (reading,) = read_dancers(dance_bvh(key, seed, 10))
    expected = dance(key, seed, 10)
    assert reading.findings == []
    assert reading.body.duration == pytest.approx(10, abs=0.05)
    frames = min(reading.body.frames, expected.frames)
    read, made = (body.positions[:frames] - body.root[:frames, None] for body in (reading.body, expected))
    assert np.abs(np.linalg.norm(read, axis=-1) - np.linalg.norm(made, axis=-1)).mean() < 0.01
