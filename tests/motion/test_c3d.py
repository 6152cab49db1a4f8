"""The C3D container: its variants, its limits, and damage to it."""

import io
import struct
import warnings
from contextlib import suppress

import c3d
import numpy as np
import pytest

from dance_museum.motion import MAX_FRAMES, CaptureError, read_capture, read_dancers
from dance_museum.motion.formats.c3d import MAX_MARKERS
from tests.motion.c3d_files import DEC, INTEL, SGI, marked_dance, write_c3d


def cloud(markers=5, frames=30):
    return {f"M{n}": track for n, track in enumerate(np.random.default_rng(0).uniform(1, 2000, (markers, frames, 3)))}


def take_of(data):
    capture = read_capture(data)
    assert capture.format == "c3d"
    [take] = capture.takes
    return take


def by_the_library(data):
    with warnings.catch_warnings(action="ignore"):
        points = np.array([points for _, points, _ in c3d.Reader(io.BytesIO(data)).read_frames()])
    return np.where(
        (points[..., 3:4] < 0) | ~points[..., :3].any(axis=-1, keepdims=True), np.nan, points[..., :3]
    ).transpose(1, 2, 0)


@pytest.mark.parametrize("step", [None, 0.1])
@pytest.mark.parametrize("processor", [INTEL, DEC, SGI])
def test_every_byte_order_and_kind_of_number_is_read_as_the_library_reads_it(processor, step):
    tracks = cloud()
    tracks["M2"][4:9] = np.nan
    data = write_c3d(tracks, 59.94, processor, step, analog=7)
    take = take_of(data)
    assert take.markers.labels == tuple(tracks)
    assert (take.frame_rate, take.cut_short) == (pytest.approx(59.94), None)
    np.testing.assert_allclose(take.markers.positions, np.array(list(tracks.values())).swapaxes(1, 2), atol=0.051)
    np.testing.assert_allclose(take.markers.positions, by_the_library(data), atol=1e-3)


@pytest.mark.parametrize("name", ["hdm05", "cmu-twist-jump", "qualisys-rolling"])
def test_real_files_are_read_as_the_library_reads_them(real_captures, name):
    data = (real_captures("formats") / f"{name}.c3d").read_bytes()
    np.testing.assert_allclose(take_of(data).markers.positions, by_the_library(data), atol=1e-3)


def test_zeros_and_wild_numbers_are_markers_that_were_not_seen():
    tracks = cloud()
    tracks["M0"][3], tracks["M0"][5, 1], tracks["M0"][7, 2] = 0, 1e30, np.inf
    assert np.flatnonzero(np.isnan(take_of(write_c3d(tracks)).markers.positions[0, 0])).tolist() == [3, 5, 7]


def test_labels_run_on_past_255():
    assert take_of(write_c3d(cloud(600, 2))).markers.labels == tuple(f"M{n}" for n in range(600))


def test_labels_that_repeat_or_are_absent_become_distinct():
    assert take_of(write_c3d(cloud(4), labels=["A", "A", " ", "Ä"])).markers.labels == ("A", "A (2)", "3", "Ä")
    assert take_of(write_c3d(cloud(2), parameters={"POINT:LABELS": None})).markers.labels == ("1", "2")


def test_angles_and_forces_are_not_markers_even_under_labels_that_were_cut():
    lists = {"POINT:ANGLES": ["LKneeAngles"], "POINT:FORCES": ["RGRF"]}
    assert take_of(write_c3d(cloud(3), labels=["LKne", "LKNE", "RGRF"], parameters=lists)).markers.labels == ("LKNE",)


@pytest.mark.parametrize(
    "parameters",
    [
        {"POINT:LONG_FRAMES": 70_001.0},
        {"POINT:FRAMES": 70_001.0},
        {"TRIAL:ACTUAL_START_FIELD": [1, 0], "TRIAL:ACTUAL_END_FIELD": [70_001 - 65_536, 1]},
    ],
)
def test_more_frames_than_the_header_can_count(parameters):
    take = take_of(write_c3d(cloud(1, 70_001), step=0.1, parameters=parameters))
    assert (take.frames, take.cut_short) == (70_001, None)


def test_a_long_take_that_states_its_length_nowhere_is_read_to_its_end():
    assert take_of(write_c3d(cloud(1, 70_001), step=0.1)).frames == 70_001


def test_a_file_that_is_cut_short_is_read_as_far_as_it_goes_and_reported():
    [reading] = read_dancers(marked_dance()[:-50_000])
    assert 100 < reading.frames < 200
    assert [finding.kind for finding in reading.findings] == ["cut_short"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:1024], "header but no frames"),
        (lambda data: data[:512], "damaged or cut short"),
        (lambda data: data[:2] + bytes(2) + data[4:], "no markers, only analog"),
        (lambda data: data[:1024] + bytes(len(data)), "No marker of the C3D file is seen"),
        (lambda data: data[:2] + struct.pack("<H", MAX_MARKERS + 1) + data[4:], "above the limit of 2,000"),
    ],
)
def test_a_file_without_usable_points_is_refused_with_the_cause(damage, message):
    with pytest.raises(CaptureError, match=message):
        read_capture(damage(write_c3d(cloud())))


def test_too_many_frames_are_refused():
    data = write_c3d(cloud(1, 2), step=0.1, parameters={"POINT:LONG_FRAMES": MAX_FRAMES + 1.0})
    with pytest.raises(CaptureError, match="more frames than the limit"):
        read_capture(data + bytes(8 * MAX_FRAMES))


@pytest.mark.filterwarnings("error")
def test_any_damage_gives_a_sound_body_or_a_refusal():
    random, whole, read = np.random.default_rng(0), marked_dance(seconds=1, rate=24), 0
    for _ in range(120):
        data = np.frombuffer(whole, np.uint8).copy()
        start, end = [(0, 24), (512, 1024), (1024, len(data))][random.integers(3)]
        places = random.integers(start, end, 1 + random.integers((end - start) // 20))
        data[places] = random.integers(256, size=len(places))
        with suppress(CaptureError):
            for reading in read_dancers(data.tobytes()):
                assert np.isfinite(reading.body.positions).all()
                read += 1
    assert read > 20
