"""The cheap stage, on projections of dances whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest

from dance_museum import video
from dance_museum.choreography import dance
from dance_museum.motion import INDEX, Corrections, find_dancers, space
from dance_museum.motion.body import pair
from dance_museum.video.landmarks import LEGS, marks
from tests.video.projections import limb_error, projected, viewing_of
from tests.video.studio import Camera

FRONT = Camera()


def read(viewing, depth=None, corrections=None, dancer=1):
    return find_dancers(video.estimate(viewing, depth), corrections).read(dancer)


def filmed(body, camera=FRONT, depth_error=0.0):
    return viewing_of(camera, projected(body, camera, depth_error))


def spans(reading):
    return {finding.kind: (finding.start, finding.end) for finding in reading.findings}


@pytest.fixture(scope="module")
def salsa():
    return space.centred(dance("salsa", 1, 4))


@pytest.mark.parametrize("camera", [FRONT, Camera(yaw=70), Camera(yaw=180, size=(360, 640)), Camera(pitch=20, roll=12)])
def test_exact_points_give_the_dance_back_upright_and_with_its_own_left(salsa, camera):
    reading = read(filmed(salsa, camera))
    assert limb_error(reading.body, salsa) < 4.5 < limb_error(reading.body.mirrored(), salsa)
    assert reading.findings == []
    assert reading.body.frames == salsa.frames
    assert reading.body.confidence.min() > 0.5


@pytest.mark.parametrize("yaw", [0, 90])
def test_the_dancer_travels_as_far_across_the_picture_as_into_it(yaw):
    truth = space.centred(dance("grapevine", 1, 4))
    body = read(filmed(truth, Camera(yaw=yaw, distance=5, span=4))).body
    travel = np.ptp(truth.root[:, ::2], axis=0).max()
    assert travel > 0.6
    assert np.abs(body.root - truth.root).max() < 0.3 * travel


def test_planted_feet_stay_still_on_the_floor_although_their_depth_wanders(salsa):
    balls, found = (body.positions[:, pair("toe")] for body in (salsa, read(filmed(salsa, depth_error=0.05)).body))
    planted = np.linalg.norm(np.diff(balls, axis=0), axis=2) < 0.001
    assert planted.mean() > 0.3
    assert 24 * np.median(np.linalg.norm(np.diff(found, axis=0), axis=2)[planted]) < 0.02
    assert np.median(found[1:, :, 1][planted]) == pytest.approx(0.02, abs=0.01)


def test_a_leap_leaves_the_floor(salsa):
    rise = (0.3 - 9.81 / 2 * (np.arange(salsa.frames) / 24 - 2) ** 2).clip(0)
    truth = replace(salsa, root=salsa.root + rise[:, None] * (0, 1, 0))
    lowest = read(filmed(truth)).body.positions[..., 1].min(axis=1)
    assert lowest[48] == pytest.approx(0.3, abs=0.08)
    assert lowest[:36].max() < 0.05


def test_a_long_shot_has_no_seams():
    truth = space.centred(dance("twist", 1, 24))
    body = read(filmed(truth)).body
    assert limb_error(body, truth) < 4.5
    steps = [np.linalg.norm(np.diff(each.positions - each.root[:, None], axis=0), axis=2) for each in (body, truth)]
    assert steps[0].max() < 1.5 * steps[1].max()


def test_two_dancers_keep_their_places_in_one_room(salsa):
    people = [projected(replace(salsa, root=salsa.root + np.array([x, 0, 0])), FRONT) for x in (-0.8, 0.8)]
    first, second = (read(viewing_of(FRONT, *people), dancer=number).body.placement for number in (1, 2))
    assert (second.x - first.x, second.z - first.z) == pytest.approx((1.6, 0), abs=0.3)


def test_a_dancer_who_is_lost_is_reported_with_times_that_a_trim_keeps(salsa):
    person = projected(salsa, FRONT)
    person.points[24:48] = person.world[24:48] = np.nan
    person.visibility[24:48] = 0
    reading = read(viewing_of(FRONT, person))
    assert spans(reading) == {"unseen": (1, 2)}
    assert np.array_equal(np.flatnonzero(reading.body.confidence.max(axis=1) == 0), np.arange(24, 48))
    assert np.isfinite(reading.body.positions).all()
    assert spans(read(viewing_of(FRONT, person), corrections=Corrections(trim_start=1.5))) == {"unseen": (1.5, 2)}


def test_legs_that_were_found_in_a_skirt_at_the_pictures_edge_are_stood_up_and_doubted(salsa):
    close = Camera(span=1.5, target=(0, 1.35, 0))
    person = projected(salsa, close)
    hips = person.points[:, marks("hip")]
    for reach, name in ((0.15, "knee"), (0.3, "ankle"), (0.3, "heel"), (0.33, "toe")):
        person.points[:, marks(name)] = hips + np.array([[reach, 0.05], [-reach, 0.05]])
    person.cloth[:] = 0.05
    person.visibility[:, LEGS] = 0.5
    reading = read(viewing_of(close, person))
    assert spans(reading)["feet_out_of_frame"] == spans(reading)["skirt"] == (0, 4)
    assert reading.body.root[:, 1].min() > 0.8
    confidence = reading.body.confidence
    assert confidence[:, pair("knee")].max() < 0.5 < confidence[:, INDEX["chest"]].min()


@pytest.mark.parametrize(("visibility", "kind", "sound"), [(0.9, "wide_clothing", True), (0.5, "skirt", False)])
def test_a_skirt_makes_the_legs_weak_only_if_it_hides_the_feet(salsa, visibility, kind, sound):
    person = projected(salsa, FRONT)
    person.cloth[:], person.visibility[:, LEGS] = 0.05, visibility
    reading = read(viewing_of(FRONT, person))
    assert spans(reading) == {kind: (0, 4)}
    assert (reading.body.confidence.min() > 0.5) == sound


@pytest.mark.parametrize("seed", range(3))
def test_points_that_are_no_person_give_a_finite_body_that_is_doubted(seed):
    random = np.random.default_rng(seed)
    points, world, visibility, cloth = (
        random.random((30, *shape), np.float32) for shape in ((33, 2), (33, 3), (33,), ())
    )
    reading = read(viewing_of(FRONT, video.Person(points, world, visibility, 0 * cloth, 0 * cloth)))
    assert np.isfinite(reading.body.positions).all()
    assert "unsteady" in spans(reading)


def test_captures_of_the_dance_teach_its_depth_and_others_do_no_harm(salsa):
    viewing = filmed(salsa, depth_error=0.1)
    like, unlike = (video.learn_depth(dance(key, seed, 12) for seed in (2, 3, 4)) for key in ("salsa", "dabke"))
    taught, misled, untaught = (limb_error(read(viewing, depth).body, salsa) for depth in (like, unlike, None))
    assert taught < 0.85 * untaught
    assert misled < 1.05 * untaught


def test_depth_is_learned_alike_each_time_and_not_from_too_little(salsa):
    learned = video.learn_depth([salsa] * 10).to_bytes()
    assert video.learn_depth([salsa] * 10).to_bytes() == learned == video.Depth.from_bytes(learned).to_bytes()
    assert video.learn_depth([salsa, salsa.clip(0, 0.5)]) is None
    assert video.learn_depth([]) is None


def test_a_viewing_and_its_estimate_are_the_same_after_storing(salsa):
    person = projected(salsa, FRONT)
    person.overlap[48:72] = 0.5
    one = viewing_of(FRONT, projected(salsa.mirrored(), FRONT), person)
    viewing = replace(one, shots=(one.shots[0], replace(one.shots[0], start=65.0)))
    stored = video.load_estimate(video.save_estimate(video.estimate(video.Viewing.from_bytes(viewing.to_bytes()))))
    before, after = (find_dancers(capture, take=2).read(2) for capture in (video.estimate(viewing), stored))
    assert [take.name for take in stored.takes] == ["from 0:00", "from 1:05"]
    assert spans(after) == spans(before) == {"overlap": (2, 3)}
    assert find_dancers(stored).read(1).findings == []
    np.testing.assert_allclose(after.body.positions, before.body.positions, atol=1e-3)
    np.testing.assert_allclose(after.body.confidence, before.body.confidence, atol=1e-3)
