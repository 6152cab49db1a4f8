from dataclasses import replace

import numpy as np
import pytest

from dance_museum.motion import INDEX, JOINTS, Tracks, read_dancers
from dance_museum.motion.hands.fitting import on_standard_hand, palm_axes
from dance_museum.motion.hands.shape import hand_shapes
from dance_museum.motion.hands.standard import LENGTHS, PALM_LENGTH, RELAXED, SIDED, by_digit, to_directions
from tests.hands.rigs import (
    BENT_BACK,
    FIST,
    FLAT,
    LOOSE,
    POINTING,
    Rig,
    between,
    hands_in_world,
    read,
    signing,
    with_bends,
)

BUILDS = {
    "plain": lambda rig: rig,
    "metacarpals": Rig.with_metacarpals,
    "no tips": Rig.without_fingertips,
    "no tips, other axes": lambda rig: rig.with_axes_along_bones().without_fingertips(),
    "no tips, metacarpals": lambda rig: rig.with_metacarpals().without_fingertips(),
    "props and helpers": Rig.with_helpers,
    "doubled joints": lambda rig: rig.with_joint_before("_2", 1),
    "large": Rig.with_large_hands,
}


@pytest.mark.parametrize("build", BUILDS)
def test_a_shape_is_the_same_numbers_on_every_build_of_hand(build):
    reading = read(BUILDS[build](Rig(signing())).skeleton())
    np.testing.assert_allclose(reading.body.hands, signing().hands, atol=5e-4)
    assert reading.fingers == "The fingers of both hands were kept."


def test_positions_alone_give_the_fingers_and_the_turn_of_the_wrist():
    body, expected = read(Rig(signing()).skeleton(turning=False)).body, read(Rig(signing()).skeleton()).body
    shown, wanted = (hands - hands[:, :, :1] for hands in map(hands_in_world, (body, expected)))
    np.testing.assert_allclose(shown, wanted, atol=5e-3)


@pytest.mark.parametrize(
    ("missing", "leaders"),
    [
        (["little"], [1, 2, 3, 3]),
        (["middle", "ring"], [1, 1, 4, 4]),
        (["ring", "little"], [1, 2, 2, 2]),
        (["index", "ring", "little"], [2, 2, 2, 2]),
    ],
)
def test_missing_fingers_follow_the_nearest(missing, leaders):
    body = with_bends(between(FLAT, FIST * np.array([1, 0.2, 1, 0.5, 0.8])[:, None]))
    reading = read(Rig(body).without(*missing).skeleton())
    rises = [to_directions(each.hands.astype(float))[..., 1] for each in (reading.body, body)]
    np.testing.assert_allclose(rises[0], rises[1][:, :, [0, *leaders]], atol=0.06)
    assert "the other fingers follow the nearest" in reading.fingers


def trembling(bends):
    return bends + np.random.default_rng(0).normal(0, 0.3, (48, 5, 3))


ONE_NOISY_CHANNEL = np.random.default_rng(1).normal(0, 4, (48, 1, 1))
IDLE = {
    "flat": FLAT,
    "loosely curled": LOOSE,
    "after a calibration pose": np.array([FLAT, *[LOOSE * 1.5] * 47]),
    "one channel for all": LOOSE + ONE_NOISY_CHANNEL,
    "a noisy thumb and knuckle": FLAT + 4 * ONE_NOISY_CHANNEL * np.array([(1, 1, 0), (1, 0, 0), *[(0, 0, 0)] * 3]),
}


@pytest.mark.parametrize("kind", IDLE)
def test_fingers_that_were_never_recorded_are_not_kept(kind):
    reading = read(Rig(with_bends(IDLE[kind])).skeleton())
    assert reading.body.hands is None and hand_shapes(reading.body) is None
    assert "not kept" in reading.fingers


@pytest.mark.parametrize(
    ("bends", "posed"),
    [(trembling(FLAT), False), (between(FLAT, FIST), False), (POINTING, True), (FIST, True), (BENT_BACK, True)],
)
def test_a_held_shape_is_kept_if_it_trembles_or_is_no_rigs_default(bends, posed):
    reading = read(Rig(with_bends(bends)).skeleton())
    np.testing.assert_allclose(reading.body.hands, with_bends(bends).hands, atol=5e-4)
    assert ("may have been posed" in reading.fingers) == posed


def test_a_trim_to_a_flat_hand_keeps_it():
    body = with_bends(np.array([*[FLAT] * 40, *np.linspace(FLAT, FIST, 8)]))
    np.testing.assert_allclose(read(Rig(body).skeleton(), trim_end=1).body.hands, body.hands[:24], atol=5e-4)


def test_one_glove_gives_one_hand_and_a_mirror_moves_it_over():
    body = with_bends(between(FLAT, POINTING), LOOSE)
    reading = read(Rig(body).skeleton(), mirror=True)
    assert np.isnan(reading.body.hands[:, 0]).all() and "one hand" in reading.fingers
    np.testing.assert_allclose(hand_shapes(reading.body)[:, 1], hand_shapes(body)[:, 0], atol=2e-3)


def test_a_hand_that_hardly_stirs_is_kept_beside_one_that_gestures():
    body = with_bends(between(FLAT, POINTING), IDLE["one channel for all"])
    np.testing.assert_allclose(read(Rig(body).skeleton()).body.hands, body.hands, atol=5e-4)


def test_fingers_that_bend_as_none_can_are_not_kept():
    reading = read(Rig(with_bends(trembling(-FIST))).skeleton())
    assert reading.body.hands is None and "as no hand can" in reading.fingers


@pytest.mark.parametrize("bowed", [0.1, 0.5])
def test_a_thumb_of_another_length_still_touches_its_finger(bowed):
    hand = with_bends([FLAT[0], (55, 55, 25), *FLAT[2:]]).hands[0, 0].copy()
    base, reach = hand[1], hand[8] + [0, -0.012, 0] - hand[1]
    bow = np.cross(reach, [1, 0, 0]) * bowed
    hand[2:5] = base + np.outer([0.42, 0.74, 1], reach) + np.outer([1, 0.8, 0], bow)
    points = hand[..., None]
    [fitted] = on_standard_hand(points, palm_axes(points, 1), 1)
    np.testing.assert_allclose(fitted[4] - fitted[8], [0, -0.012, 0], atol=0.002)
    np.testing.assert_allclose(np.linalg.norm(np.diff(fitted[1:5], axis=0), axis=1), LENGTHS[0], atol=1e-5)


def test_the_distance_between_shapes_is_in_palm_lengths():
    body = with_bends(FLAT, FIST)
    left, right = by_digit(body.hands[0] * SIDED)[:, :, [1, 3]]
    shapes = hand_shapes(body)[0]
    expected = np.sqrt(np.square(left - right).sum(axis=-1).mean()) / PALM_LENGTH
    assert np.linalg.norm(shapes[0] - shapes[1]) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("rate", [None, 12])
@pytest.mark.parametrize(("mirror", "doubted"), [(False, "left_wrist"), (True, "right_wrist")])
def test_a_readers_own_tracks_follow_the_body_through_trims_resampling_and_mirroring(rate, mirror, doubted):
    points = 100 * hands_in_world(signing())
    points[24:30, 0] = np.nan
    rig = Rig(signing()).without("thumb", "index", "middle", "ring", "little")
    names = [node.name for node in rig.skeleton().nodes]
    confidence = np.ones((48, len(names)))
    confidence[:, names.index("left_wrist")] = np.arange(48) / 48
    body = read(rig.skeleton(tracks=Tracks(points, confidence)), rate, trim_start=0.5, mirror=mirror).body

    frames = np.arange(12, 48, round(24 / body.frame_rate))
    expected = replace(signing(), hands=np.where(np.isnan(points), np.nan, signing().hands)).at(frames)
    np.testing.assert_allclose(body.hands, (expected.mirrored() if mirror else expected).hands, atol=3e-3)
    sure = np.ones((len(frames), len(JOINTS)))
    sure[:, INDEX[doubted]] = frames / 48
    np.testing.assert_allclose(body.confidence, sure, atol=1e-3)


def test_hands_keep_to_their_wrists_where_the_file_names_the_sides_wrongly():
    rig = Rig(signing()).without("thumb", "index", "middle", "ring", "little")
    skeleton = rig.skeleton(tracks=Tracks(100 * hands_in_world(signing())[:, ::-1]))
    other = {"left": "right", "right": "left"}
    for node in skeleton.nodes:
        node.name = "_".join(other.get(word, word) for word in node.name.split("_"))
    reading = read(skeleton)
    assert "mirrored" in [finding.kind for finding in reading.findings]
    np.testing.assert_allclose(reading.body.hands, signing().hands, atol=5e-4)


def test_a_relaxed_hand_is_one_that_was_not_recorded():
    body = replace(signing(), hands=np.broadcast_to(RELAXED * SIDED, signing().hands.shape))
    assert read(Rig(body).skeleton()).body.hands is None


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        *((name, True) for name in ("poser_6ch", "vicon_fingers", "motionbuilder_roll", "neuron_3ch")),
        *((name, False) for name in ("cmu_daz", "cmu_motionbuilder", "mixamo7_salsa", "rokoko", "makehuman_walk")),
    ],
)
def test_real_rigs_keep_the_fingers_that_they_recorded(real_captures, name, kept):
    [reading] = read_dancers((real_captures("rigs") / f"{name}.bvh").read_bytes())
    assert (reading.body.hands is not None) == kept
