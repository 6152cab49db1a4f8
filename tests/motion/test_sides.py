"""Which way a dancer faces, and where the feet point."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dance_museum.motion import (
    INDEX,
    Corrections,
    Sides,
    find_dancers,
    parse_bvh,
    quaternions,
    read_capture,
    read_dancers,
    rig_shows,
)
from tests.motion.rigs import LIMB_JOINTS, SIDES, dance, distance, export, faceless, other_side


def read(data, rig=0, **corrections):
    return find_dancers(read_capture(data), Corrections(**corrections), rig=rig).read(1, None)


def kinds(reading):
    return [finding.kind for finding in reading.findings]


def in_the_room(body, joints):
    place = body.placement
    points = (
        body.positions[:, [INDEX[joint] for joint in joints]] @ Rotation.from_euler("y", -place.heading).as_matrix()
    )
    return points + np.array([place.x, 0, place.z]) / place.scale


def turnout(left_hip, right_hip, ankle, toe):
    """Degrees about the vertical from straight ahead to the foot."""
    leftward, foot = (vector[:, 0] - 1j * vector[:, 2] for vector in (left_hip - right_hip, toe - ankle))
    return np.angle(foot / (leftward * -1j), deg=True)


@pytest.mark.parametrize(("turn_round", "mirror"), list(itertools.product([False, True], repeat=2)))
@pytest.mark.parametrize("rename", [str, other_side, lambda name: f"j{INDEX[name]}"], ids=["named", "swapped", "bare"])
def test_turning_round_changes_the_front_and_leaves_the_limbs_in_their_place(rename, turn_round, mirror):
    data = export(turn=Rotation.from_euler("y", 2), shift=(1, 0, 2), rename=rename)
    body = read(data, turn_round=turn_round, mirror=mirror).body
    joints = [other_side(joint) if turn_round != mirror else joint for joint in LIMB_JOINTS]
    expected = in_the_room(read(data).body, LIMB_JOINTS) * [-1 if mirror else 1, 1, 1]
    assert np.linalg.norm(in_the_room(body, joints) - expected, axis=-1).mean() < 0.04
    hands = body.positions[:, [INDEX["left_wrist"], INDEX["right_wrist"]]].mean(axis=1) - body.root
    ahead = (hands * quaternions.rotate(body.rotations[:, INDEX["chest"]], np.array([0, 0, 1]))).sum(axis=1).mean()
    assert ahead * (-1 if turn_round else 1) > 0.05


def test_a_doubtful_front_is_reported_until_the_rig_or_the_curator_settles_it():
    alone = read(faceless())
    assert (kinds(alone), alone.sides.exchanged) == (["sides"], False)
    assert kinds(read(faceless(), rig=1)) == []
    assert kinds(read(faceless(), rig=-1)) == kinds(read(faceless(), turn_round=True)) == ["mirrored"]
    assert abs(read(faceless(), rig=-1).body.placement.heading - alone.body.placement.heading) == pytest.approx(np.pi)
    bare = faceless(rename=lambda name: f"j{INDEX[name]}")
    assert kinds(read(bare)) == ["sides"]
    for knee in (f"j{INDEX['left_knee']}", f"j{INDEX['right_knee']}"):
        mapped = read(bare, rig=-1, joints={"left_knee": knee})
        assert (kinds(mapped), mapped.joints["left_knee"]) == ([], knee)


def test_clear_movement_outweighs_the_rig():
    assert distance(read(export(), rig=-1).body, dance()) < 0.01


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [([], 0), ([-2], -1), ([2, 2, -0.5], 1), ([-0.4] * 50, 0), ([2, 2, -2], 0), ([-2] * 9 + [2], -1)],
)
def test_only_clear_files_that_agree_speak_for_a_rig(evidence, verdict):
    assert rig_shows(Sides(each, "file", "") for each in evidence) == verdict


def test_the_key_follows_the_joints_and_not_the_build():
    keys = [
        read(export(**how)).sides.skeleton
        for how in ({}, {"scale": 7, "rename": "A:{}".format}, {"rename": other_side})
    ]
    assert keys[0] == keys[1] != keys[2]


def test_a_foot_that_turns_against_its_knee_keeps_its_direction():
    rotations = dance().rotations.copy()
    for side, sign in SIDES:
        foot = [INDEX[f"{side}_ankle"], INDEX[f"{side}_toe"]]
        rotations[:, foot] = quaternions.multiply(quaternions.about((0, 1, 0), -1.9 * sign), rotations[:, foot])
    body = replace(dance(), rotations=rotations)
    found = read(export(body=body, own_axes=True)).body
    for side, _ in SIDES:
        ours, theirs = (
            turnout(*(at[:, INDEX[joint]] for joint in ("left_hip", "right_hip", f"{side}_ankle", f"{side}_toe")))
            for at in (found.positions, body.positions)
        )
        assert np.median(abs((ours - theirs + 180) % 360 - 180)) < 3


def test_real_depth_camera_captures_face_forward_alone_and_keep_their_turnout(real_captures):
    files = sorted(real_captures("formats").glob("kinect-*.bvh"))
    assert len(files) == 6
    for file in files:
        [reading], [skeleton] = read_dancers(file.read_bytes(), None, None), parse_bvh(file.read_bytes()).skeletons
        assert kinds(reading) == ["mirrored"]
        assert read(file.read_bytes(), trim_start=5, trim_end=5.2).sides == reading.sides
        places = dict(
            zip([node.name for node in skeleton.nodes], skeleton.world_positions().swapaxes(0, 1), strict=True)
        )
        theirs = {other_side(joint): places[name] for joint, name in reading.joints.items()}
        ours = {joint: reading.body.positions[:, INDEX[joint]] for joint in theirs}
        for side, _ in SIDES:
            first, second = (
                turnout(at["left_hip"], at["right_hip"], at[f"{side}_ankle"], at[f"{side}_toe"])
                for at in (ours, theirs)
            )
            assert np.median(abs((first - second + 180) % 360 - 180)) < 3
