"""FBX and glTF, on scenes whose joints are known from a product of matrices."""

import re
from functools import partial

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from dance_museum.motion import INDEX, POINTS, CaptureError, quaternions, read_capture, read_dancers
from dance_museum.motion.formats import fbx
from tests.motion.rigs import dance
from tests.motion.scene_files import (
    Thing,
    figure,
    glb,
    gltf_parts,
    meshopt_glb,
    world_positions,
    write_fbx,
    write_glb,
    write_gltf,
)

BODY = dance().clip(0, 2)
TIMES = np.arange(BODY.frames) / BODY.frame_rate
BOTH = pytest.mark.parametrize("write", [write_glb, write_fbx])


def assert_placed(skeleton, things, clip, tolerance=2e-4):
    expected = world_positions(things, clip, skeleton.frames)
    expected = np.stack([expected[node.name] for node in skeleton.nodes], axis=1)
    np.testing.assert_allclose(skeleton.world_positions(), expected, atol=tolerance)


def only_skeleton(data):
    [take] = read_capture(data).takes
    [skeleton] = take.skeletons
    return skeleton


@pytest.mark.parametrize(
    "write",
    [write_glb, partial(write_glb, skin=False), write_gltf, meshopt_glb, write_fbx, partial(write_fbx, binary=False)],
)
def test_a_dance_comes_back_on_the_standard_body_with_its_fingers(write):
    things, clip = figure(BODY, fingers=True)
    data = write(things, {"Charleston": clip})
    [take] = read_capture(data).takes
    assert (take.name, take.frame_rate, take.frames) == ("Charleston", 30, BODY.frames)
    assert set(take.skeletons[0].joint_names) == {thing.name for thing in things}
    assert_placed(take.skeletons[0], things, clip)
    [reading] = read_dancers(data)
    assert reading.joints["left_knee"] == "left_knee"
    assert reading.body.hands is not None


@BOTH
@pytest.mark.parametrize(
    ("scale", "of_arm"),
    [
        ((0.01, 0.01, 0.01), (2, 2, 2)),
        ((1, 1.5, 0.8), (1, 1, 1)),
        ((1, 1, 1), (1.3, 1, 0.7)),
        ((-1, 1, 1), (1, 1, 1)),
        ((-2, -2, 2), (-1, -1, -1)),
        ((1, -1.2, 1), (1, 1, -0.9)),
    ],
)
def test_scales_put_every_joint_where_the_scene_does(write, scale, of_arm):
    stage = Thing("stage", None, "empty", (3, 0, 1), Rotation.from_rotvec((0.2, 1, 0)).as_quat(), scale)
    things, clip = figure(BODY, stage)
    things[INDEX["left_shoulder"]].scale = of_arm
    clip[things[INDEX["right_hip"]], "scale"] = TIMES, 1 + np.outer(TIMES, (0.1, 0.1, 0.1))
    clip[stage, "translation"] = TIMES, np.outer(TIMES, (1, 0, 0))
    assert_placed(only_skeleton(write([stage, *things], {"": clip})), [stage, *things], clip)


@pytest.mark.parametrize("share", [0.66, 0.5])
def test_a_collar_does_not_make_up_for_a_short_upper_arm(share):
    things, clip = figure(BODY)
    things[INDEX["left_elbow"]].translation = share * things[INDEX["left_elbow"]].translation
    [reading] = read_dancers(write_glb(things, {"": clip}))
    assert reading.joints["left_shoulder"] == "left_shoulder"


def test_fbx_pre_and_post_rotations_and_orders_are_followed():
    things, clip = figure(BODY)
    random = np.random.default_rng(0)
    for number, thing in enumerate(things):
        before, after = random.uniform(-180, 180, (2, 3))
        thing.properties = {"PreRotation": before, "PostRotation": after, "RotationOrder": number % 6}
    assert_placed(only_skeleton(write_fbx(things, {"": clip})), things, clip)


def test_an_fbx_joint_that_ignores_its_parents_scale_keeps_its_length():
    things, clip = figure(BODY)
    things[INDEX["left_hip"]].scale = (2, 2, 2)
    things[INDEX["left_knee"]].properties = {"InheritType": 2}
    skeleton = only_skeleton(write_fbx(things, {"": clip}))
    at = dict(zip(skeleton.joint_names, skeleton.world_positions()[9], strict=True))
    lengths = np.linalg.norm([at["left_hip"] - at["left_knee"], at["left_knee"] - at["left_ankle"]], axis=1)
    assert lengths == pytest.approx([0.84, 0.40], abs=1e-4)


@pytest.mark.parametrize(("write", "saved_dancing"), [(write_glb, False), (write_fbx, False), (write_fbx, True)])
def test_joints_with_axes_of_their_own_give_the_same_body(write, saved_dancing):
    things, clip = figure(BODY)
    [expected] = read_dancers(write(things, {"": clip}))
    axes = dict(zip(things, Rotation.random(len(things), rng=1), strict=True)) | {None: Rotation.identity()}
    for thing in things:
        back = axes[thing.parent].inv()
        thing.translation, thing.rotation = back.apply(thing.translation), (back * axes[thing]).as_quat()
        if (thing, "rotation") in clip:
            turns = back * Rotation.from_quat(clip[thing, "rotation"][1]) * axes[thing]
            clip[thing, "rotation"] = TIMES, turns.as_quat()
        if saved_dancing:
            thing.properties = {"PreRotation": Rotation.from_quat(thing.rotation).as_euler("xyz", degrees=True)}
            thing.rotation = clip[thing, "rotation"][1][20] if (thing, "rotation") in clip else thing.rotation
    [reading] = read_dancers(write(things, {"": clip}))
    np.testing.assert_allclose(reading.body.positions, expected.body.positions, atol=1e-3)


@BOTH
@pytest.mark.parametrize("kind", ["empty", "bone"])
def test_dancers_under_one_root_are_told_apart_from_each_other_and_from_props(write, kind):
    root = Thing("root", kind=kind)
    marks = [Thing("left mark", root, "empty", (-9, 0, 0)), Thing("right mark", root, "empty", (9, 0, 0))]
    (one, first), (other, second) = (figure(BODY, mark, mark.name[0] + ":") for mark in marks)
    camera, helper = Thing("camera", root, "camera"), Thing("ik_foot_root", one[0])
    props = [camera, helper, Thing("ik_foot_l", helper), Thing("fan", one[INDEX["left_wrist"]], "mesh")]
    clip = first | second | {(camera, "translation"): (TIMES * 9, BODY.root)}
    things = [root, *marks, *one, *other, *props]
    [take] = read_capture(write(things, {"": clip})).takes
    names = [{name for name in skeleton.joint_names if "mark" not in name} for skeleton in take.skeletons]
    assert names == [{prefix + name for name in POINTS} for prefix in ("l:", "r:")]
    assert take.frames == BODY.frames
    assert_placed(take.skeletons[1], things, first | second)


@pytest.mark.parametrize(
    ("frames", "takes"),
    [
        (slice(None), [("Lead, Follow", 2)]),
        (slice(1, -2), [("Lead, Follow", 2)]),
        (slice(40), [("Lead", 1), ("Follow", 1)]),
    ],
)
def test_a_clip_for_each_dancer_on_nearly_the_same_frames_is_one_take(frames, takes):
    (one, lead), (other, follow) = figure(BODY), figure(BODY)
    follow = {key: (times[frames], values[frames]) for key, (times, values) in follow.items()}
    capture = read_capture(write_glb(one + other, {"Lead": lead, "Follow": follow}))
    assert [(take.name, len(take.skeletons)) for take in capture.takes] == takes
    assert capture.takes[0].frames == BODY.frames


@BOTH
def test_a_stiff_figure_that_is_carried_about_is_a_take_only_if_there_is_no_other(write):
    armature = Thing("armature", kind="empty")
    things, clip = figure(BODY, armature)
    sliding = {"Camera move": {(armature, "translation"): (TIMES, BODY.root * 9)}}
    for clips, names in ((sliding | {"Dance": clip}, ["Dance"]), (sliding, ["Camera move"])):
        assert [take.name for take in read_capture(write([armature, *things], clips)).takes] == names


@pytest.mark.parametrize("write", [write_glb, meshopt_glb])
@pytest.mark.parametrize(
    ("joint", "part", "value"),
    [("pelvis", "translation", np.inf), ("pelvis", "rotation", np.nan), ("left_knee", "rotation", 0)],
)
def test_a_gltf_key_that_is_no_number_costs_its_frame_only(write, joint, part, value):
    things, clip = figure(BODY)
    target = things[INDEX[joint]], part
    values = clip[target][1].copy()
    values[30] = value
    [take] = read_capture(write(things, {"": clip | {target: (TIMES, values)}})).takes
    assert np.flatnonzero(take.gaps).tolist() == [30]
    assert_placed(take.skeletons[0], things, clip, 0.02)


@pytest.mark.parametrize("word", [b"nan", b"-1.#IND", b"1.#INF"])
@pytest.mark.parametrize("curve", [0, -1])
def test_an_fbx_key_that_is_no_number_costs_its_moment_only(word, curve):
    things, clip = figure(BODY)
    data = write_fbx(things, {"": clip}, binary=False)
    start, end = list(re.finditer(rb"KeyValueFloat: \*\d+ {\na: (?:[^,]+,){30}([^,]+)", data))[curve].span(1)
    [take] = read_capture(data[:start] + word + data[end:]).takes
    assert {30} <= set(np.flatnonzero(take.gaps)) <= {29, 30, 31}
    assert_placed(take.skeletons[0], things, clip, 0.04)


def test_a_joint_with_no_usable_key_stays_at_rest_but_a_whole_such_figure_is_refused():
    things, clip = figure(BODY)
    lost = {key: (times, values * np.nan) for key, (times, values) in clip.items()}
    head = things[INDEX["head"]], "rotation"
    [reading] = read_dancers(write_glb(things, {"": clip | {head: lost[head]}}))
    assert [(finding.kind, finding.start) for finding in reading.findings] == [("gap", 0)]
    with pytest.raises(CaptureError, match="not usable numbers"):
        read_capture(write_glb(things, {"": lost}))


def test_an_fbx_take_at_the_time_of_day_is_read_without_its_pose_at_zero():
    things, clip = figure(BODY)
    clip = {key: (np.r_[0, 50_400 + times], values[np.r_[9, : BODY.frames]]) for key, (times, values) in clip.items()}
    data = write_fbx(things, {"a": clip}, spans={"a": (50_400, 50_400 + TIMES[-1])})
    assert only_skeleton(data).frames == BODY.frames


@pytest.mark.parametrize("skin", [True, False])
def test_dancers_whose_bones_stretch_are_told_apart(skin):
    root = Thing("root", kind="empty")
    (one, first), (other, second) = figure(BODY, root), figure(BODY, root)
    stretch = 1 + 0.1 * np.sin(9 * TIMES)
    stretched = {(thing, "translation"): (TIMES, np.outer(stretch, thing.translation)) for thing in one + other}
    [take] = read_capture(write_glb([root, *one, *other], {"": stretched | first | second}, skin)).takes
    assert [skeleton.joint_names[0] for skeleton in take.skeletons] == ["pelvis", "pelvis"]


def test_a_skirt_and_long_hair_do_not_split_a_dancer():
    things, clip = figure(BODY)
    waist = Thing("waist", things[0])
    things[INDEX["left_hip"]].parent = things[INDEX["right_hip"]].parent = waist
    things.append(waist)
    for top in [waist] * 4 + [things[INDEX["head"]]] * 2:
        for link in range(3):
            things.append(Thing(f"strand {len(things)}", things[-1] if link else top, translation=(0, -0.2, 0)))
    assert len(only_skeleton(write_glb(things, {"": clip})).nodes) == len(things)


@BOTH
def test_only_takes_with_movement_are_given_unless_all_are_still(write):
    things, clip = figure(BODY)
    still = {key: (TIMES[:2], values[[0, 0]]) for key, (_, values) in clip.items()}
    short = {key: (TIMES[:9] + 60, values[:9]) for key, (_, values) in clip.items()}
    takes = read_capture(write(things, {"T-pose": still, "Long": clip, "Empty": {}, "Short": short})).takes
    assert [(take.name, take.frames) for take in takes] == [("Long", BODY.frames), ("Short", 9)]
    [pose] = read_dancers(write(things, {"Empty": {}, "T-pose": still}))
    assert np.ptp(pose.body.positions, axis=0).max() < 1e-6


def test_fbx_takes_play_their_own_parts_of_a_timeline_but_a_single_take_is_never_cut():
    things, clip = figure(BODY)
    spans = {"a": (0, 0.5), "b": (0.5, 1.5)}
    assert [take.frames for take in read_capture(write_fbx(things, {"a": clip, "b": clip}, spans=spans)).takes] == [
        16,
        31,
    ]
    assert only_skeleton(write_fbx(things, {"a": clip}, spans=spans)).frames == BODY.frames


@pytest.mark.parametrize(
    ("write", "rate"),
    [(write_glb, 12), (write_glb, 30_000 / 1001), (write_glb, 120), (write_fbx, 30), (write_fbx, 120)],
)
def test_the_rate_is_that_of_the_keys_though_some_are_left_out(write, rate):
    things, clip = figure(BODY)
    random = np.random.default_rng(2)
    for key, (_, values) in clip.items():
        kept = np.unique([0, BODY.frames - 1, *random.choice(BODY.frames, 30)])
        clip[key] = 5 + kept / rate, values[kept]
    [take] = read_capture(write(things, {"": clip})).takes
    assert (take.frame_rate, take.frames) == (pytest.approx(rate, rel=1e-4), BODY.frames)


def test_each_gltf_channel_has_its_own_times_and_interpolation():
    things, clip = figure(BODY)
    random, keys = np.random.default_rng(3), TIMES[[0, 7, 30, -1]]
    places, slopes = random.normal(size=(2, 4, 3))
    turns, knee, elbow = Rotation.random(4, rng=4), things[INDEX["left_knee"]], things[INDEX["left_elbow"]]
    written = {
        (things[0], "translation"): (keys, np.stack([slopes, places, slopes], axis=1).reshape(-1, 3), "CUBICSPLINE"),
        (knee, "rotation"): (keys, turns.as_quat() * [[1], [-1], [1], [1]]),
        (elbow, "rotation"): (keys[1:3], np.rint(turns[:2].as_quat() * 32767).astype(np.int16), "STEP"),
    }
    expected = {
        (things[0], "translation"): (TIMES, CubicHermiteSpline(keys, places, slopes)(TIMES)),
        (knee, "rotation"): (TIMES, Slerp(keys, turns)(TIMES).as_quat()),
        (elbow, "rotation"): (TIMES, turns.as_quat()[(keys[2] <= TIMES).astype(int)]),
    }
    assert_placed(only_skeleton(write_glb(things, {"": clip | written})), things, clip | expected)


def test_gltf_sparse_accessors_and_matrices():
    stage = Thing("stage", None, "empty", (1, 2, 3), quaternions.about((0.6, 0.8, 0), 2), (2, 2, -2))
    things, clip = figure(BODY, stage)
    document, buffer = gltf_parts([stage, *things], {"": clip})
    matrix = np.eye(4)
    matrix[:3] = np.c_[quaternions.matrices(stage.rotation) * stage.scale, stage.translation]
    document["nodes"][0] = {"children": [1], "matrix": matrix.T.ravel().tolist()}
    document["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": 2})
    travel = document["accessors"][-1]
    indices = {"bufferView": len(document["bufferViews"]) - 1, "componentType": 5121}
    travel["sparse"] = {"count": 2, "indices": indices, "values": {"bufferView": travel.pop("bufferView")}}
    root = np.zeros_like(BODY.root)
    root[[3, 8]] = BODY.root[:2]
    clip[things[0], "translation"] = TIMES, root
    assert_placed(only_skeleton(glb(document, buffer + bytes([3, 8]))), [stage, *things], clip)


def test_a_vrm_animation_is_known_by_its_humanoid_bones():
    things, clip = figure(BODY)
    for thing in things:
        thing.name = "bone"
    document, buffer = gltf_parts(things, {"": clip}, skin=False)
    bones = {"hips": {"node": 0}, "leftLowerLeg": {"node": INDEX["left_knee"]}}
    document["extensions"] = {"VRMC_vrm_animation": {"humanoid": {"humanBones": bones}}}
    [reading] = read_dancers(glb(document, buffer))
    assert (reading.joints["pelvis"], reading.joints["left_knee"]) == ("hips", "leftLowerLeg")


@BOTH
def test_what_holds_no_dance_is_refused_with_what_it_is(write):
    things, clip = figure(BODY)
    camera = Thing("camera", kind="camera")
    refused = {
        "3D model, but no animation": write(things, {}),
        "moves no skeleton": write([*things, camera], {"": {(camera, "translation"): (TIMES, BODY.root)}}),
        "cut short": write(things, {"": clip})[:-3000],
        "limit of 2 hours": write(things, {"": {(things[0], "translation"): ([0, 1e6], BODY.root[[0, 9]])}}),
        "limit of 500": write(things, {str(number): {} for number in range(501)}),
        "limit of 120,000,000": write(
            things, {str(number): {(things[0], "translation"): ([0, 7000], BODY.root[[0, 9]])} for number in range(9)}
        ),
    }
    for cause, data in refused.items():
        with pytest.raises(CaptureError, match=cause):
            read_capture(data)


def test_a_gltf_buffer_in_another_file_is_never_opened(tmp_path):
    things, clip = figure(BODY)
    (beside := tmp_path / "dance.bin").write_bytes(gltf_parts(things, {"": clip})[1])
    with pytest.raises(CaptureError, match=r"in another file.*\.glb"):
        read_capture(write_gltf(things, {"": clip}, str(beside)))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda document: document["nodes"][4]["children"].append(0), "own ancestors"),
        (lambda document: document["nodes"][4]["children"].append(-1), "damaged"),
        (lambda document: document["accessors"][1].update(count=10**9), "limit of 120,000,000"),
        (lambda document: document["accessors"][1].update(byteOffset=4), "damaged"),
        (lambda document: document["nodes"][2].update(scale=[1, 1e999, 1]), "not usable numbers"),
        (lambda document: document["asset"].update(version="1.0"), "glTF 1.0"),
        (lambda document: document.update(extras=[[]] * 2_600_000), "5,000,000 items"),
    ],
)
def test_damaged_gltf_is_refused(damage, cause):
    things, clip = figure(BODY)
    document, buffer = gltf_parts(things, {"": clip})
    damage(document)
    with pytest.raises(CaptureError, match=cause):
        read_capture(glb(document, buffer))


def test_an_fbx_that_unpacks_beyond_its_memory_fails_alone(monkeypatch):
    things, _ = figure(BODY)
    keys = 2_000_000
    bomb = write_fbx(things, {"": {(things[0], "translation"): (np.zeros(keys), np.zeros((keys, 3)))}})
    assert len(bomb) < 500_000
    monkeypatch.setattr(fbx, "MEMORY", 30_000_000)
    with pytest.raises(CaptureError, match="MB of memory"):
        read_capture(bomb)
