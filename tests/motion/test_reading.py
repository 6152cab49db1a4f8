import json
import re
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial.transform import Rotation

from dance_museum.choreography import dance_bvh
from dance_museum.choreography.patterns import PATTERNS
from dance_museum.motion import (
    INDEX,
    UP_AXES,
    Body,
    Capture,
    CaptureError,
    Corrections,
    find_dancers,
    parse_bvh,
    quaternions,
    read_capture,
    read_dancers,
)
from dance_museum.motion.space import UPRIGHT
from dance_museum.server.commands.inspect import inspect
from tests.motion.rigs import SIDES, dance, distance, edit_rows, export, export_positions, plain


def read(data, **corrections):
    return read_dancers(data, Corrections(**corrections), None)[0]


def kinds(reading):
    return [finding.kind for finding in reading.findings]


@pytest.mark.parametrize("seed", range(12))
def test_space_units_names_and_rotation_order_do_not_matter(seed):
    random, up_axis = np.random.default_rng(seed), UP_AXES[seed % 6]
    turn = Rotation.from_matrix(UPRIGHT[up_axis].T) * Rotation.from_euler("y", random.uniform(0, 7))
    data = export(
        order="".join(random.permutation(list("XYZ"))),
        scale=10 ** random.uniform(-1, 3),
        turn=turn,
        shift=random.uniform(-9, 9, 3),
        rename=lambda name: f"j{INDEX[name]}",
    )
    reading = read(data)
    assert (reading.up_axis, reading.findings) == (up_axis, [])
    assert distance(reading.body, read(export()).body) < 0.002


@pytest.mark.parametrize("rate", [25, 50, 120, 480])
def test_the_capture_rate_does_not_matter(rate):
    slow = dance("waltz").resampled(120)
    first, second = (read_dancers(export(body=body))[0].body.clip(0, 3.5) for body in (slow, slow.resampled(rate)))
    assert distance(first, second) < 0.01


def test_resampling_keeps_slow_movement_and_removes_what_would_alias():
    times = np.arange(480) / 240
    root = np.stack([np.sin(2 * np.pi * hertz * times) for hertz in (1, 23, 0)], axis=1)
    slow = Body(root, np.tile([0.0, 0, 0, 1], (480, 21, 1)), 240).resampled(24)
    np.testing.assert_allclose(slow.root[:, 0], root[::10, 0], atol=0.005)
    assert np.abs(slow.root[3:-3, 1]).max() < 0.02


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_the_shortest_clips(frames):
    body = dance().clip(0, frames / dance().frame_rate)
    np.testing.assert_allclose(read_dancers(export(body=body))[0].body.positions[0], body.positions[0], atol=0.03)


def test_a_dancer_who_is_upside_down_throughout():
    flip = quaternions.about((0, 0, 1), np.pi)
    body = Body(dance().root * [-1, -1, 1], quaternions.multiply(flip, dance().rotations), dance().frame_rate)
    body = replace(body, root=body.root - body.positions[:, :, 1].min(axis=1)[:, None] * [0, 1, 0])
    assert read(export(body=body)).up_axis == "+Y"
    assert read(export(body=body), up_axis="-Y").body.positions[0, INDEX["head"], 1] > 1.3


def in_one_file(files):
    (first, rows), (second, more_rows) = (re.split(rb"MOTION\n.*\n.*\n", data) for data in files)
    timing = b"MOTION\nFrame Time: %f\n" % (1 / dance().frame_rate)
    joined = b"\n".join(map(b" ".join, zip(rows.splitlines(), more_rows.splitlines(), strict=True)))
    return first + second + timing + joined


def test_a_capture_is_read_once_for_all_its_dancers_and_corrections():
    def settle(values):
        values[0] = 0
        values[1:4, :3] += 30 * np.arange(3, 0, -1)[:, None]

    data = edit_rows(in_one_file([export(), export(body=dance("waltz"), rename="B:{}".format)]), settle)
    capture = read_capture(data)
    recorded = capture.takes[0].skeletons[0].world_positions()
    for corrections in (Corrections(frame_rate=30, trim_start=1), Corrections(mirror=True), Corrections()):
        reading = find_dancers(capture, corrections).read(2)
        assert (reading.dancer, reading.dancers) == (2, 2)
        assert reading.body.to_bytes() == read_dancers(data, corrections)[1].body.to_bytes()
    np.testing.assert_array_equal(capture.takes[0].skeletons[0].world_positions(), recorded)
    for number in (0, 3):
        with pytest.raises(CaptureError, match=f"no dancer {number}: it holds 2"):
            find_dancers(capture).read(number)


@pytest.mark.parametrize(
    ("corrections", "start", "trimmed"),
    [
        ({}, 0, False),
        ({"trim_start": 0.001, "trim_end": 99}, 0, False),
        ({"trim_end": 2}, 0, True),
        ({"trim_start": 1.03, "frame_rate": 10}, 1, True),
    ],
)
def test_a_reading_says_where_it_starts_and_whether_frames_were_cut(corrections, start, trimmed):
    reading = read(edit_rows(export(), lambda values: values[0].fill(0)), **corrections)
    assert (reading.calibration_frames, reading.start, reading.trimmed) == (1, start, trimmed)


def test_a_wrong_mapping_does_not_put_the_partner_in_a_dancers_place():
    couple = in_one_file([export(rename="A:{}".format), export(rename="B:{}".format)])
    with pytest.raises(CaptureError, match="gives 'A:head' as left_knee"):
        read(couple, joints={"left_knee": "A:head"})


def test_a_prop_beside_a_dancer_is_left_out():
    prop = {name: joint for name, joint in plain().items() if name in ("pelvis", "spine")}
    [reading] = read_dancers(in_one_file([export(prop), export()]), frame_rate=None)
    assert kinds(reading) == ["not_human"]
    assert distance(reading.body, dance()) < 0.01


def test_two_roots_keep_their_shared_space():
    files = [export(), export(scale=90, turn=Rotation.from_euler("y", 2), shift=(1, 0, 2))]
    for reading, data in zip(read_dancers(in_one_file(files), frame_rate=None), files, strict=True):
        place = reading.body.placement
        restored = place.scale * Rotation.from_euler("y", place.heading).apply(reading.body.root)
        recorded = parse_bvh(data).skeletons[0].world_positions()[:, 0]
        np.testing.assert_allclose(restored + np.array([place.x, 0, place.z]), recorded, atol=1)


@pytest.mark.parametrize("settling", [0, 3])
def test_a_calibration_pose_is_dropped_and_the_clock_kept(settling):
    def calibrate(values):
        values[0] = 0
        values[1 : 1 + settling, :3] += 30 * np.arange(settling, 0, -1)[:, None]

    reading = read(edit_rows(export(), calibrate))
    assert (reading.calibration_frames, reading.body.frames, reading.findings) == (1, dance().frames - 1, [])
    assert np.abs(np.diff(reading.body.root, axis=0)).max() < 0.05


def test_feet_of_another_build_keep_to_their_footprints(real_captures):
    data = (real_captures("cmu") / "modern-02.bvh").read_bytes()
    reading, skeleton = read(data), parse_bvh(data).skeletons[0]
    source = skeleton.world_positions()[1:] / reading.body.placement.scale
    assert reading.body.positions[:, :, 1].min() > -1e-3
    for side, _ in SIDES:
        theirs = source[:, [node.name for node in skeleton.nodes].index(reading.joints[f"{side}_toe"])]
        ours = reading.body.positions[:, INDEX[f"{side}_toe"]]
        planted = ours[12::12, 1] < 0.06
        slides = [np.linalg.norm(np.diff(path[::12, ::2], axis=0), axis=1)[planted].sum() for path in (ours, theirs)]
        assert planted.sum() > 10
        assert slides[0] < 1.05 * slides[1]


def test_one_take_on_two_real_skeletons(real_captures):
    files = [real_captures("cmu") / name for name in ("modern-20.bvh", "modern-20-other-rig.bvh")]
    first, second = (read_dancers(file.read_bytes())[0].body for file in files)
    poses = [body.positions - body.root[:, None] for body in (first, second)]
    assert np.linalg.norm(poses[0] - poses[1], axis=-1).mean() < 0.06


def test_a_mirror_image_is_reported_and_corrected():
    swap = {"left": "right", "right": "left"}
    data = export(body=dance().mirrored(), rename=lambda name: re.sub("left|right", lambda side: swap[side[0]], name))
    assert kinds(read(data)) == ["mirrored"]
    assert kinds(read(data, mirror=True)) == []
    assert distance(read(data, mirror=True).body, dance()) < 0.01


def second(start, end):
    return slice(round(start * dance().frame_rate), round(end * dance().frame_rate))


def lose(values):
    values[second(1, 1.2), 7] = np.nan


def teleport(values):
    values[second(1, 9), 0] += 200


def freeze(values):
    values[second(1, 3.5), 18:30] = values[second(1, 3.5), 18:30][0]


def twist(values):
    values[second(1, 2), 8] += 150


@pytest.mark.parametrize(
    ("damage", "kind"), [(lose, "gap"), (teleport, "jump"), (freeze, "frozen"), (twist, "twisted")]
)
def test_a_fault_is_reported_with_its_time_until_it_is_trimmed(damage, kind):
    data = edit_rows(export(), damage)
    [finding] = [finding for finding in read(data, trim_start=0.5).findings if finding.kind == kind]
    assert finding.start == pytest.approx(1, abs=0.05)
    assert f"{finding.start:.2f} s" in finding.message
    trimmed = read(data, trim_start=0.2, trim_end=0.9)
    assert (trimmed.findings, trimmed.body.duration) == ([], pytest.approx(0.7))


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_a_gap_in_a_turn_is_filled_with_the_turn(order):
    turn = quaternions.about((0, 1, 0), np.linspace(0, 2 * np.pi, dance().frames))
    pose = dance().clip(0, 1 / dance().frame_rate)
    rotations = quaternions.multiply(turn[:, None], pose.rotations)
    whole = export(body=Body(dance().root, rotations, dance().frame_rate), order=order)

    def lose_each_quarter_turn(values):
        for time in (1, 2, 3):
            values[second(time - 0.2, time + 0.2), 3:] = np.nan

    assert distance(read(edit_rows(whole, lose_each_quarter_turn)).body, read(whole).body) < 0.005


def test_a_gap_does_not_hide_a_frozen_limb():
    def freeze_and_lose(values):
        freeze(values)
        values[second(2.2, 2.3)] = np.nan

    assert {"gap", "frozen"} <= set(kinds(read(edit_rows(export(), freeze_and_lose))))


def test_a_short_row_shifts_no_other():
    lines = export().splitlines()
    lines[-40] = lines[-40][:99]
    reading = read(b"\n".join(lines)[:-99])
    assert kinds(reading) == ["gap", "cut_short"]
    assert distance(reading.body.clip(0, 2), dance().clip(0, 2)) < 0.01


@pytest.mark.parametrize("rate", [1, 400])
def test_a_doubtful_rate_is_reported_until_it_is_set(rate):
    body = Body(np.tile(dance().root, (4, 1)), np.tile(dance().rotations, (4, 1, 1)), rate)
    assert "frame_rate" in kinds(read(export(body=body)))
    assert "frame_rate" not in kinds(read(export(body=body), frame_rate=dance().frame_rate))


def test_a_wrong_up_axis_is_reported():
    assert "tumbling" in kinds(read(export(plain(), dance("grapevine")), up_axis="+X"))


@pytest.mark.parametrize(
    "wrong",
    [{"up_axis": "up"}, {"frame_rate": np.nan}, {"trim_start": 99}, {"trim_start": 2, "trim_end": 1}, {"trim_end": -1}],
)
def test_a_wrong_correction_is_named(wrong):
    with pytest.raises(CaptureError, match=list(wrong)[-1].replace("_", " ")):
        read(export(), **wrong)


@pytest.mark.parametrize("rate", [0, -24, np.nan, 1e9])
def test_an_impossible_rate_is_named(rate):
    for ask in (lambda: read_dancers(export(), None, rate), lambda: parse_bvh(export(), rate)):
        with pytest.raises(CaptureError, match="frame rate must be"):
            ask()


def test_a_clip_ends_where_the_dance_does():
    assert [dance().clip(*times).duration for times in ((-1, 1), (3, np.inf), (9, 10))] == [1, 1, 0]


def test_inspect(tmp_path):
    file = tmp_path / "dance.bvh"
    file.write_bytes(edit_rows(export(), lose))
    report = json.loads(CliRunner().invoke(inspect, ["--json", str(file)]).output)
    assert (report["frames"], report["up_axis"], report["joints"]["left_knee"]) == (dance().frames, "+Y", "left_knee")
    assert report["warnings"][0] in CliRunner().invoke(inspect, [str(file)]).output
    file.write_text("file,title")
    for path, cause in ((file, "not a BVH"), (tmp_path / "absent.bvh", "Cannot read")):
        refusal = CliRunner().invoke(inspect, [str(path)])
        assert (refusal.exit_code, cause in refusal.stderr) == (1, True)


def test_a_file_of_positions_without_rotations():
    body = dance("waltz")
    data = export_positions(body)
    assert np.linalg.norm(read(data).body.positions - body.positions, axis=-1).mean() < 0.03


@pytest.mark.parametrize("pattern", PATTERNS)
def test_clean_dances_raise_no_alarm(pattern):
    assert read_dancers(dance_bvh(pattern, seed=2, seconds=8))[0].findings == []


@pytest.mark.parametrize("axis", [(1, 0, 0), (-1, 0, 0), (0, 0, 1)])
def test_a_dancer_who_lies_throughout_is_not_stood_up_silently(axis):
    turn, standing = quaternions.about(axis, np.pi / 2), dance("twist")
    body = Body(
        quaternions.rotate(turn, standing.root - np.array([0, 1, 0])),
        quaternions.multiply(turn, standing.rotations),
        60,
    )
    body = replace(body, root=body.root - (body.positions[:, :, 1].min(axis=1)[:, None] - 0.04) * [0, 1, 0])
    reading = read(export(body=body))
    assert reading.up_axis == "+Y" or "up_axis" in kinds(reading)
    assert "up_axis" not in kinds(read(export(body=body), up_axis="+Y"))


def test_a_take_that_cannot_be_read_does_not_lose_the_others(monkeypatch):
    prop = {name: joint for name, joint in plain().items() if name in ("pelvis", "spine")}
    files = {"prop": export(prop), "short": export(body=dance().clip(0, 1)), "long": export()}
    capture = Capture("bvh", [replace(parse_bvh(data), name=name) for name, data in files.items()])
    monkeypatch.setattr("dance_museum.motion.reading.read_capture", lambda _: capture)
    assert [(each.take, each.takes, each.take_name) for each in read_dancers(b"")] == [(2, 3, "short"), (3, 3, "long")]
    assert [each.take_name for each in read_dancers(b"", Corrections(trim_start=2))] == ["long"]
    with pytest.raises(CaptureError, match="trim start"):
        read_dancers(b"", Corrections(trim_start=9))
