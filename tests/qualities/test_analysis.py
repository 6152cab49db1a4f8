import csv
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import Body, Corrections, read_dancers
from dance_museum.qualities import laban
from dance_museum.qualities.analysis import Analysis, NotMeasurableError, analyse
from dance_museum.qualities.kinematics import derivative
from dance_museum.qualities.learning import window_inputs
from dance_museum.qualities.synchrony import coordination, entrainment, sides_together, synchrony
from dance_museum.qualities.tempo import find_tempo


def carried(path, rate=30.0):
    """A body in the rest pose, moved along (frames, 3)."""
    return Body(np.float32(path + np.array([0, 0.96, 0])), np.tile(np.float32([0, 0, 0, 1]), (len(path), 21, 1)), rate)


def bouncing(bpm, seconds, rate=30.0):
    time = np.arange(round(seconds * rate)) / rate
    return carried(np.outer(np.abs(np.sin(np.pi * time * bpm / 60)), [0, 0.1, 0]), rate)


def tempo_of(body):
    return find_tempo(*(derivative(body.positions, body.frame_rate, order) for order in (1, 2)), body.frame_rate)


@pytest.mark.parametrize("rate", [24.0, 30.0, 120.0])
@pytest.mark.parametrize(("bpm", "seconds"), [(85, 9.3), (104, 7.1), (137, 40)])
def test_a_bounce_gives_its_tempo_or_double(bpm, seconds, rate):
    assert tempo_of(bouncing(bpm, seconds, rate)).bpm / bpm in (pytest.approx(1, rel=0.01), pytest.approx(2, rel=0.01))


def test_a_glide_and_a_brief_bounce_have_no_tempo():
    assert tempo_of(carried(np.outer(np.arange(300) / 30, [1, 0, 0]))) is None
    assert tempo_of(bouncing(120, 3)) is None


def test_a_glide_has_constant_speed_and_energy_and_no_events():
    analysis = analyse(carried(np.outer(np.arange(120) / 60, [2, 0, 0]), 60.0))
    assert (analysis.frames, analysis.capture_rate) == (48, 60)
    np.testing.assert_allclose(analysis.energy().sum(axis=1), 140, rtol=1e-3)
    assert analysis.fluidity.mask.all()
    assert set(coordination(analysis).values()) == {None}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (carried(np.zeros((90, 3))), "does not move"),
        (bouncing(120, 0.5), "too short"),
        (bouncing(50, 20, 1), "5 frames a second"),
    ],
)
def test_stillness_a_moment_and_a_slide_show_are_not_measurable(body, cause):
    with pytest.raises(NotMeasurableError, match=cause):
        analyse(body)


@pytest.mark.parametrize("rate", [5.0, 24.0, 240.0])
def test_the_shortest_measurable_clip_is_finite(rate):
    analysis = analyse(dance("polka", 1, 1, rate))
    assert np.isfinite([*analysis.kinematics().values()]).all()
    assert np.isfinite(window_inputs(analysis)[1]).all()
    assert np.isfinite([*vars(analysis.quantify_recurrence()).values()]).all()


def test_an_analysis_survives_storage():
    analysis = analyse(dance("samba", 0, 8))
    stored = Analysis.from_bytes(analysis.to_bytes())
    np.testing.assert_allclose(stored.jerk, analysis.jerk, rtol=1e-3)
    np.testing.assert_allclose(stored.balance_on_feet.filled(-1), analysis.balance_on_feet.filled(-1), atol=1e-3)
    assert (stored.contacts == analysis.contacts).all()
    assert (stored.turns.cuts(0, 0.3)[0] == analysis.turns.cuts(0, 0.3)[0]).all()
    assert (stored.tempo, coordination(stored)) == (analysis.tempo, coordination(analysis))


def test_a_mirror_exchanges_the_leading_side():
    body = dance("polka", 2, 10)
    own, mirrored = analyse(body), analyse(body.mirrored())
    assert coordination(own)["wrists"].lead == pytest.approx(-coordination(mirrored)["wrists"].lead)
    np.testing.assert_allclose(sides_together(own), sides_together(mirrored).T)


def test_entrainment_finds_period_and_phase():
    angle = 2 * np.pi * np.arange(720) / 24 / 0.8
    locked = entrainment(np.sin(angle), np.sin(angle - np.pi / 4), 24)
    assert (*locked.periods, locked.shared_period, locked.locking) == pytest.approx((0.8, 0.8, 0.8, 1), abs=0.02)
    assert locked.phase == pytest.approx(45, abs=1)
    assert entrainment(np.sin(angle), np.sin(1.2 * angle), 24).locking < 0.1
    assert entrainment(np.sin(angle), 0 * angle, 24) is None


def test_two_unrelated_hops_in_a_minute_of_stillness_are_no_entrainment():
    hop = np.pad(np.sin(np.arange(12) / 2), (100, 1328))
    assert entrainment(hop, np.roll(hop, 700), 24) is None


def test_a_dancer_is_in_step_with_herself_and_leads_her_echo():
    body = dance("cha-cha", 0, 14)
    leader, echo = analyse(body.clip(0.125, 14)), analyse(body)
    assert synchrony(leader, leader).index == pytest.approx(1)
    assert (synchrony(leader, echo).lag, synchrony(echo, leader).lag) == (0.125, -0.125)
    assert all(pair.lead > 0 for pair in synchrony(leader, echo).events.values() if pair)
    assert synchrony(leader, analyse(replace(body, frame_rate=27.0))).index < 0.1


def test_a_travelling_dance_travels_in_its_laban_profile():
    assert laban.traits(dance("grapevine", 0, 8))["travel"] > laban.traits(dance("twist", 0, 8))["travel"]


def test_a_laban_profile_is_taken_at_any_frame_rate():
    assert laban.traits(dance("polka", 0, 8, 120)) == pytest.approx(laban.traits(dance("polka", 0, 8)), rel=0.25)


def test_real_salsa_dancers_are_most_in_step_with_their_partners(real_captures):
    leaders, followers = (
        [
            analyse(read_dancers(path.read_bytes(), Corrections(frame_rate=60), None)[0].body)
            for path in sorted(real_captures("cmu").glob(f"salsa-*{role}.bvh"))
        ]
        for role in "ab"
    )
    best = [np.argmax([synchrony(leader, follower).index for follower in followers]) for leader in leaders]
    assert (np.array(best) == np.arange(6)).sum() >= 5


def test_real_basic_steps_give_their_musics_tempo(real_captures):
    """A sample, with room for its chance; benchmarks/qualities.py counts them all."""
    folder = real_captures("street")
    rows = [row for row in csv.DictReader((folder / "labels.csv").read_text().splitlines()) if row["kind"] == "basic"]
    right = []
    for row in rows[::11]:
        tempo = tempo_of(read_dancers((folder / f"{row['identifier']}.bvh").read_bytes(), None, None)[0].body)
        right.append(
            bool(tempo) and any(abs(tempo.bpm / float(row["bpm"]) / times - 1) <= 0.04 for times in (0.5, 1, 2))
        )
    assert np.mean(right) >= 0.85
