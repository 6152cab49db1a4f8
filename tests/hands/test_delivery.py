"""Fingers in the player's stream and in the downloads."""

import gzip
import json
from dataclasses import replace

import bvhio
import numpy as np
import pybvh
from scipy.spatial import KDTree

from dance_museum.figure.gltf import animated_glb
from dance_museum.figure.stream import encode, unpack
from dance_museum.motion import read_dancers, write_bvh
from dance_museum.motion.hands.standard import RELAXED, SIDED, from_angles
from tests.figure.test_gltf import play
from tests.hands.rigs import FIST, FLAT, between, hands_in_world, points_named, signing
from tests.support.site_decoder import shown_joints

#: Of a hand's points, the wrist and those that are joints.
JOINTED = [point for point in range(21) if point == 0 or point % 4]


def relaxed(body):
    return replace(body, hands=np.broadcast_to(RELAXED * SIDED, (body.frames, 2, 21, 3)))


def shown_error(sent, expected):
    """How far each hand's worst joint is from its place, measured from the wrist, (frames, 2)."""
    joints, hands = shown_joints(encode(sent)), hands_in_world(expected)[:, :, JOINTED]
    shown = joints[:, 21:].reshape(-1, 2, 15, 3) - joints[:, [8, 12], None]
    return np.linalg.norm(shown - (hands[:, :, 1:] - hands[:, :, :1]), axis=-1).max(axis=-1)


def test_the_player_puts_the_fingers_within_a_millimetre():
    assert shown_error(signing(), signing()).max() < 0.001


def test_a_dance_without_fingers_sends_none_and_is_shown_with_relaxed_hands():
    body = replace(signing(), hands=None)
    header, changes = unpack(encode(body))
    assert len(changes) == body.frames * (3 + 21 * 4) and "fingerStep" not in json.loads(header)
    assert shown_error(body, relaxed(body)).max() < 0.001


def test_a_hand_that_is_lost_goes_slack_without_a_jerk():
    hands = signing().hands.copy()
    hands[4:30, 1] = np.nan
    off = shown_error(replace(signing(), hands=hands), relaxed(signing()))[:, 1]
    assert off[3] > 0.04 and off[10:24].max() < 0.001
    assert np.abs(np.diff(off)).max() < off[3] / 2


def test_fingers_at_most_double_a_stream():
    with_fingers, without = (len(gzip.compress(encode(body))) for body in (signing(), replace(signing(), hands=None)))
    assert with_fingers < 2 * without


def test_a_thumb_held_across_the_palm_does_not_turn_the_hand_over():
    bends = between(FLAT, FIST)
    bends[:, 0] = (30, 10, 10)
    hands = from_angles([-35, 6, 0, -4, -9], bends)[:, None] * SIDED
    [reading] = read_dancers(write_bvh(replace(signing(), hands=hands)))
    np.testing.assert_allclose(reading.body.hands, hands, atol=0.002)


def test_other_readers_and_our_own_find_the_fingers_in_a_bvh(tmp_path):
    body, path = signing(), tmp_path / "hands.bvh"
    path.write_bytes(write_bvh(body))
    expected = 100 * hands_in_world(body)[:, :, JOINTED]
    theirs = pybvh.read_bvh_file(path)
    first = dict(zip(theirs.joint_names, theirs.joint_positions()[30], strict=True))
    second = {
        joint.Name: list(joint.PositionWorld) for joint, _, _ in bvhio.readAsHierarchy(str(path)).loadPose(30).layout()
    }
    for places in (first, second):
        tips = {name.replace("_3", "_tip"): place for name, place in places.items() if name.endswith("_3")}
        np.testing.assert_allclose(points_named(places | tips)[:, JOINTED], expected[30], atol=0.05)
    [reading] = read_dancers(path.read_bytes())
    np.testing.assert_allclose(reading.body.hands, body.hands, atol=1e-3)


def test_three_moves_the_fingers_and_their_skin_in_a_glb(tmp_path):
    body, frames = signing(), np.array([0, 47])
    played = play(tmp_path, animated_glb(body, "Signs", ""), frames / body.frame_rate)
    assert played["issues"]["messages"] == []
    for pose, expected in zip(played["poses"], hands_in_world(body)[frames], strict=True):
        np.testing.assert_allclose(points_named(pose["nodes"]), expected, atol=2e-4)
        assert KDTree(pose["skin"]).query(expected[:, 4::4])[0].max() < 0.004


def test_our_own_reader_finds_the_fingers_in_a_glb():
    [reading] = read_dancers(animated_glb(signing(), "Signs", ""))
    np.testing.assert_allclose(reading.body.hands, signing().hands, atol=1e-3)
