"""Captures that never were BVH: built from plain arrays, as a reader of any other format builds them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dance_museum.motion import (
    HAND_POINTS,
    INDEX,
    JOINTS,
    OFFSETS,
    PARENTS,
    POINTS,
    Capture,
    CaptureError,
    Corrections,
    Node,
    Take,
    Tracks,
    find_dancers,
    read_dancers,
    skeleton_from_local,
    skeleton_from_world,
)
from tests.motion.rigs import dance, distance, export, export_positions

#: Unlike a BVH file's, these are not in depth-first order: the tips come last.
NODES = [Node(name, parent, name not in JOINTS) for name, parent in zip(POINTS, PARENTS.tolist(), strict=True)]
TURNS_WITH = [point if name in JOINTS else PARENTS[point] for point, name in enumerate(POINTS)]
Z_UP = Rotation.from_euler("yx", [70, 90], degrees=True)
WRISTS, TIPS = ([INDEX[f"{side}_{part}"] for side in ("left", "right")] for part in ("wrist", "hand_tip"))


def in_world(body):
    """Positions in millimetres, and rotations, with +Z up."""
    return 1000 * body.positions @ Z_UP.as_matrix().T, Z_UP * Rotation.from_quat(body.rotations[:, TURNS_WITH])


def local_quaternions(body):
    positions, rotations = in_world(body)
    places, turns = np.tile(1000 * OFFSETS, (body.frames, 1, 1)), rotations.as_quat()
    places[:, 0] = positions[:, 0]
    turns[:, 1:] = (Rotation.from_quat(turns[:, PARENTS[1:]]).inv() * Rotation.from_quat(turns[:, 1:])).as_quat()
    return skeleton_from_local(NODES, places, turns)


def world_quaternions(body, tracks=None, nodes=NODES):
    positions, rotations = in_world(body)
    return skeleton_from_world(nodes, positions, rotations.as_quat(), tracks)


def world_matrices(body):
    positions, rotations = in_world(body)
    return skeleton_from_world(NODES, positions, rotations.as_matrix())


def read(skeleton, rate=24, **corrections):
    capture = Capture("arrays", [Take([skeleton], dance().frame_rate)])
    return find_dancers(capture, Corrections(**corrections)).read(1, rate)


@pytest.mark.parametrize("stored", [local_quaternions, world_quaternions, world_matrices])
@pytest.mark.parametrize("corrections", [{}, {"trim_start": 1, "trim_end": 3, "mirror": True, "frame_rate": 50}])
def test_rotations_in_any_form_give_the_body_that_bvh_does(stored, corrections):
    [expected] = read_dancers(export(), Corrections(**corrections))
    reading = read(stored(dance()), **corrections)
    assert distance(reading.body, expected.body) < 1e-4
    assert (reading.up_axis, reading.joints, reading.findings) == ("+Z", expected.joints, [])
    assert (reading.body.hands, reading.body.confidence) == (None, None)


def test_positions_alone_give_the_body_that_bvh_does():
    body, joints = dance("waltz"), len(JOINTS)
    reading = read(skeleton_from_world(NODES[:joints], in_world(body)[0][:, :joints]))
    assert distance(reading.body, read_dancers(export_positions(body))[0].body) < 1e-3
    assert reading.findings == []


@pytest.mark.parametrize("stored", [local_quaternions, world_matrices])
def test_a_frozen_limb_is_noticed_on_a_moving_trunk(stored):
    rotations, arm = dance().rotations.copy(), [INDEX[f"left_{joint}"] for joint in ("shoulder", "elbow", "wrist")]
    rotations[30:105, arm] = rotations[30:105, INDEX["left_collar"], None]
    findings = read(stored(replace(dance(), rotations=rotations))).findings
    [frozen] = [finding for finding in findings if finding.kind == "frozen"]
    assert (frozen.start, frozen.end, "left arm is" in frozen.message) == (1, 3.5, True)


def test_each_take_has_its_own_dancers_and_rate():
    solo, waltz = world_quaternions(dance()), world_quaternions(dance("waltz"))
    capture = Capture("arrays", [Take([solo], 30), Take([solo, waltz], 25)])
    reading = find_dancers(capture, take=2).read(2, None)
    assert (reading.take, reading.dancers, reading.body.frame_rate) == (2, 2, 25)
    assert distance(reading.body, dance("waltz")) < 0.01
    with pytest.raises(CaptureError, match="no take 3"):
        find_dancers(capture, take=3)


PAIR, PLACES = [Node("a", -1), Node("b", 0)], np.zeros((5, 2, 3))
CHAIN = [Node("link", parent) for parent in range(-1, 99)]
MISTAKES = {
    "expected hands": lambda: skeleton_from_world(PAIR, PLACES, tracks=Tracks(np.zeros((4, 2, HAND_POINTS, 3)))),
    r"expected confidence \(5, 2\)": lambda: skeleton_from_world(PAIR, PLACES, tracks=Tracks(None, np.ones((5, 3)))),
    "from 0 to 1": lambda: skeleton_from_world(PAIR, PLACES, tracks=Tracks(None, np.full((5, 2), 80))),
    "expected positions": lambda: skeleton_from_world(PAIR, PLACES[:, :1]),
    "expected rotations": lambda: skeleton_from_local(PAIR, PLACES, PLACES),
    "after its parent": lambda: skeleton_from_world([Node("a", -1), Node("b", 1)], PLACES),
    "of one length": lambda: Take([skeleton_from_world(PAIR, PLACES), skeleton_from_world(PAIR, PLACES[1:])], 30),
    "no frames": lambda: skeleton_from_world(PAIR, PLACES[:0]),
    "not usable numbers": lambda: skeleton_from_world(PAIR, PLACES * np.nan),
    "all zeros": lambda: skeleton_from_local(PAIR, PLACES, np.zeros((5, 2, 4))),
    "nested deeper": lambda: Take([skeleton_from_world(CHAIN, np.zeros((1, 100, 3)))], 30),
    "more frames": lambda: read(skeleton_from_world(PAIR, np.zeros((500_001, 2, 3))), frame_rate=120),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_wrong_arrays_are_refused_at_the_door(mistake):
    with pytest.raises(ValueError, match=mistake):
        MISTAKES[mistake]()
