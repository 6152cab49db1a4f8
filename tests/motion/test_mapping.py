import csv
import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.motion import (
    INDEX,
    JOINTS,
    PARENTS,
    POINTS,
    Capture,
    CaptureError,
    Corrections,
    Node,
    Take,
    find_dancers,
    read_dancers,
    skeleton_from_world,
)
from tests.motion.rigs import LIMB_JOINTS, SIDES, dance, distance, export, hang, insert, plain, remove


def roll_bones(rig):
    for (side, _), joint in itertools.product(SIDES, ("elbow", "wrist", "knee", "ankle")):
        insert(rig, f"{side}_{joint}_roll1", f"{side}_{joint}", 0.33)
        insert(rig, f"{side}_{joint}_roll2", f"{side}_{joint}", 0.5)


def twist_leaves_and_fingers(rig):
    for side, sign in SIDES:
        for joint, step in (("shoulder", (0.14 * sign, 0, 0)), ("elbow", (0.13 * sign, 0, 0)), ("hip", (0, -0.2, 0))):
            hang(rig, f"{side}_{joint}_twist", f"{side}_{joint}", step, 1)
        remove(rig, f"{side}_hand_tip")
        for finger, spread in enumerate((0.03, 0.008, 0, -0.006, -0.012)):
            hang(rig, f"{side}_finger{finger}_", f"{side}_wrist", (0.04 * sign, 0, spread), 3)


def costume(rig):
    hang(rig, "tail", "pelvis", (0, -0.05, -0.15), 5)
    hang(rig, "sword", "right_wrist", (0, 0, 0.45), 2)
    for side, sign in SIDES:
        hang(rig, f"{side}_skirt", "pelvis", (0.1 * sign, -0.18, 0.05), 4)
        hang(rig, f"{side}_braid", "head", (0.04 * sign, -0.12, -0.05), 5)


def biped(rig):
    for side, _ in SIDES:
        rig[f"{side}_collar"] = replace(rig[f"{side}_collar"], parent="hub")
    insert(rig, "hub", "neck", 0.9)


def separate_hips(rig):
    rig["hips"] = replace(rig["pelvis"], parent="pelvis")
    for side, _ in SIDES:
        rig[f"{side}_hip"] = replace(rig[f"{side}_hip"], parent="hips")


def one_joint_for_each_axis(rig):
    for joint in [name for name, joint in rig.items() if joint.parent and not joint.is_end]:
        for child in [name for name, other in rig.items() if other.parent == joint]:
            rig[f"{joint}_x"] = replace(rig[joint], parent=joint)
            rig[child] = replace(rig[child], parent=f"{joint}_x")


def no_end_sites(rig):
    remove(rig, *[name for name, joint in rig.items() if joint.is_end])


def depth_camera(rig):
    no_end_sites(rig)
    remove(rig, "spine", "neck", "left_collar", "right_collar", "left_toe", "right_toe")


RIGS = [roll_bones, twist_leaves_and_fingers, costume, biped, separate_hips, one_joint_for_each_axis, no_end_sites]


@pytest.mark.parametrize("own_axes", [False, True], ids=["standing", "tangled"])
@pytest.mark.parametrize("build", [*RIGS, depth_camera])
def test_skeletons_map_without_names(build, own_axes):
    rig = plain()
    build(rig)
    aliases = {name: f"j{number}" for number, name in enumerate(rig)}
    [reading] = read_dancers(export(rig, rename=aliases.get, own_axes=own_axes), frame_rate=None)
    assert {joint: reading.joints[joint] for joint in LIMB_JOINTS} == {joint: aliases[joint] for joint in LIMB_JOINTS}
    assert reading.findings == []
    if build in RIGS and not own_axes:
        assert distance(reading.body, dance()) < 0.04
    assert np.linalg.norm(reading.body.positions - dance().positions, axis=-1).mean() < (0.06 if own_axes else 0.04)


def test_names_stay_whole():
    [reading] = read_dancers(export(rename=lambda name: f"Χορός 1:{name}.#/-"))
    assert reading.joints["left_knee"] == "Χορός 1:left_knee.#/-"


def test_a_curator_can_move_a_joint():
    rig = plain()
    insert(rig, "cuff", "left_wrist", 0.8)
    assert read_dancers(export(rig))[0].joints["left_wrist"] == "left_wrist"
    [reading] = read_dancers(export(rig), Corrections(joints={"left_wrist": "cuff", "head": "neck"}))
    assert (reading.joints["left_wrist"], reading.joints["head"]) == ("cuff", "neck")


@pytest.mark.parametrize("joints", [{"left_wrist": "nowhere"}, {"left_knee": "head"}, {"head": "left_toe"}, {"x": "y"}])
def test_a_wrong_mapping_is_named(joints):
    with pytest.raises(CaptureError, match="joint mapping"):
        read_dancers(export(), Corrections(joints=joints))


def test_a_dog_with_human_names_is_reported():
    rig = plain()
    remove(rig, "left_collar", "right_collar")
    rig["chest"] = replace(rig["chest"], place=(0, 0.96, 0.6))
    for name, joint in rig.items():
        x, y, _ = joint.place
        if re.search("shoulder|elbow|wrist|hand", name):
            rig[name] = replace(joint, place=(np.sign(x) * 0.12, 1.13 - 1.4 * abs(x), 0.65), follows="pelvis")
        elif re.search("neck|head", name):
            rig[name] = replace(joint, place=(0, y - 0.35, 0.8))
    assert "not_human" in [finding.kind for finding in read_dancers(export(rig))[0].findings]


@pytest.mark.parametrize(("nameless", "share"), [(False, 1), (True, 0.9)])
def test_real_rigs(real_captures, nameless, share):
    folder = real_captures("rigs")
    with (folder / "expected.csv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream) if row["expect"] == "read" and "edited" not in row["file"]]
    wrong = []
    for row in rows:
        data = (folder / row["file"]).read_bytes()
        [reading] = read_dancers(data)
        original = {name: name for name in reading.joint_names}
        if nameless:
            original = {f"j{number}": name for number, name in enumerate(reading.joint_names, 1)}
            aliases = iter(original)
            renamed = re.sub(rb"(ROOT|JOINT)\s[^\r\n{]*", lambda m, a=aliases: m[1] + b" " + next(a).encode(), data)
            [reading] = read_dancers(renamed)
        found = {joint: original[name] for joint, name in reading.joints.items() if joint in row}
        if reading.up_axis != row["up_axis"] or any(row[joint] != name for joint, name in found.items()):
            wrong.append(row["file"])
    print(f"{len(rows) - len(wrong)} of {len(rows)} right; wrong: {wrong}")
    assert len(wrong) <= (1 - share) * len(rows)


def lengthen(rig, joint, step):
    """Moves a joint and all below it."""
    rig[joint] = replace(rig[joint], place=tuple(np.add(rig[joint].place, step)))
    for child in [name for name, other in rig.items() if other.parent == joint]:
        lengthen(rig, child, step)


@pytest.mark.parametrize("longer", [0.093, 0.5])
def test_a_complete_mapping_wins_over_unequal_arms(longer):
    rig = plain()
    lengthen(rig, "left_elbow", (longer, 0, 0))
    joints = {joint: joint for joint in LIMB_JOINTS}
    [reading] = read_dancers(export(rig), Corrections(joints=joints), None)
    assert joints.items() <= reading.joints.items()
    assert reading.findings == []
    assert distance(reading.body, dance()) < 0.01


def test_a_complete_mapping_wins_where_the_joints_are_not_nested_as_limbs():
    nodes = [Node(joint, 0 if number else -1) for number, joint in enumerate(JOINTS)]
    skeleton = skeleton_from_world(nodes, dance().positions[:, : len(JOINTS)], dance().rotations)
    capture = Capture("flat", [Take([skeleton], dance().frame_rate)])
    reading = find_dancers(capture, Corrections(joints={joint: joint for joint in JOINTS})).read(1, None)
    assert np.linalg.norm(reading.body.positions - dance().positions, axis=-1).mean() < 0.01


@pytest.mark.parametrize("seed", range(6))
def test_positions_with_noisy_and_unequal_bones(seed):
    random, body = np.random.default_rng(seed), dance(("waltz", "charleston", "twist")[seed % 3])
    points = np.repeat(body.root[:, None], len(POINTS), axis=1)
    for point, parent in enumerate(PARENTS[1:], 1):
        stretch = random.uniform(0.85, 1.15) * random.normal(1, 0.08, (body.frames, 1))
        points[:, point] = points[:, parent] + stretch * (body.positions[:, point] - body.positions[:, parent])
    nodes = [Node(f"j{point}", int(parent), point >= len(JOINTS)) for point, parent in enumerate(PARENTS)]
    reading = find_dancers(Capture("noisy", [Take([skeleton_from_world(nodes, points)], body.frame_rate)])).read(
        1, None
    )
    assert [reading.joints[joint] for joint in LIMB_JOINTS] == [f"j{INDEX[joint]}" for joint in LIMB_JOINTS]
    assert reading.findings == []
    ours, true = (each.positions - each.root[:, None] for each in (reading.body, body))
    assert np.linalg.norm(ours - true, axis=-1).mean() < 0.04
    bent = [INDEX[f"{side}_knee"] for side, _ in SIDES]
    assert np.median(abs((reading.body.rotations[:, bent] * body.rotations[:, bent]).sum(axis=-1))) > np.cos(0.15)


@pytest.mark.parametrize("loose", [("ankle",), ("hip", "shoulder"), ("hip", "shoulder", "ankle", "wrist")])
def test_an_animators_rig_whose_parts_hang_from_the_root(loose):
    body = dance("waltz")
    nodes = [Node("root", -1)] + [
        Node(joint, 0 if joint.endswith(loose) else int(parent) + 1)
        for joint, parent in zip(JOINTS, PARENTS, strict=False)
    ]
    places = np.pad(body.positions[:, : len(JOINTS)], ((0, 0), (1, 0), (0, 0)))
    rotations = np.insert(body.rotations, 0, [0, 0, 0, 1], axis=1)
    take = Take([skeleton_from_world(nodes, places, rotations)], body.frame_rate)
    reading = find_dancers(Capture("rig", [take])).read(1, None)
    assert all(reading.joints[joint] == joint for joint in (*LIMB_JOINTS, "pelvis", "chest", "head"))
    assert np.linalg.norm(reading.body.positions - body.positions, axis=-1).mean() < 0.02
