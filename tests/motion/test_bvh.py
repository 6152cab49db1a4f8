import random
import re
import subprocess
import sys

import bvhio
import numpy as np
import pybvh
import pytest

from dance_museum.motion import INDEX, JOINTS, CaptureError, Corrections, limits, parse_bvh, read_dancers, write_bvh
from tests.motion.rigs import dance, distance, export

TINY = b"HIERARCHY ROOT a { OFFSET 5 5 5 CHANNELS %s JOINT b { OFFSET 2 0 0 CHANNELS %s End Site { OFFSET 0 1 0 } } }\n"
TIMING = b"MOTION\nFrames: 1\nFrame Time: 0.04\n"
POSITIONS = b"3 Xposition Yposition Zposition"


@pytest.mark.parametrize(
    ("root", "child", "row", "expected"),
    [
        (b"2 Zrotation Xposition", b"0", b"90 1", [[1, 5, 5], [1, 7, 5], [0, 7, 5]]),
        (b"3 Zrotation Xrotation Zrotation", b"0", b"90 90 90", [[5, 5, 5], [5, 5, 7], [5, 4, 7]]),
        (POSITIONS, POSITIONS, b"0 0 0 3 0 0", [[0, 0, 0], [3, 0, 0], [3, 1, 0]]),
        (POSITIONS, POSITIONS, b"0 0 0 0 0 .1", [[0, 0, 0], [2, 0, 0.1], [2, 1, 0.1]]),
    ],
    ids=["channels by name", "a repeated axis", "positions replace", "positions add where bones would collapse"],
)
def test_world_positions(root, child, row, expected):
    skeleton = parse_bvh(TINY % (root, child) + TIMING + row).skeletons[0]
    np.testing.assert_allclose(skeleton.world_positions()[0], expected, atol=1e-5)


def rows_only(change):
    return lambda data: re.sub(rb"(?s)(Frame Time[^\n]*\n)(.*)", lambda found: found[1] + change(found[2]), data)


LAYOUTS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "tabs and blank lines": lambda data: data.replace(b" ", b" \t").replace(b"\n", b" \n\n"),
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data.rstrip(),
    "UTF-16": lambda data: data.decode().encode("utf-16"),
    "lower case": bytes.lower,
    "decimal commas": lambda data: data.replace(b".", b","),
    "named End Sites": lambda data: data.replace(b"End Site", b"End Site tip"),
    "one line": lambda data: data.replace(b"\n", b" "),
    "wrapped rows": rows_only(lambda rows: rows.replace(b" -", b"\n-")),
    "no frame count": lambda data: re.sub(rb"Frames.*\n", b"", data),
    "more rows than declared": lambda data: re.sub(rb"Frames.*", b"Frames: 7", data),
    "padding": lambda data: data + b"\0" * 99,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_does_not_matter(layout):
    [reading] = read_dancers(LAYOUTS[layout](export()), frame_rate=None)
    assert distance(reading.body, dance()) < 0.01
    assert reading.findings == []


REFUSALS = {
    "empty": lambda data: b"",
    "not a BVH": lambda data: b"%PDF-1.7",
    "cut short: it ends before": lambda data: data[:900],
    "cut short: it ends inside": rows_only(lambda rows: rows[:50]),
    "ends inside its first frame": rows_only(lambda rows: b"1 " * 65 + b"\0" * 99),
    "no frames": rows_only(lambda rows: b""),
    "declares 66 channels": rows_only(lambda rows: rows.replace(b"\n", b" 1\n")),
    "braces": lambda data: data.replace(b"}", b"", 1),
    "at line 4": lambda data: data.replace(b"OFFSET", b"OFSET", 1),
    "no usable Frame Time": lambda data: re.sub(rb"Time.*", b"Time: 0", data),
    "limit of 2 hours": lambda data: re.sub(rb"Time.*", b"Time: 9999", data),
    "above the limit of 2,000": lambda data: re.sub(rb"Time.*", b"Time: 1e-6", data),
    "nested deeper": lambda data: b"HIERARCHY ROOT a {" + b"JOINT b {" * 10_000,
    "more joints": lambda data: b"HIERARCHY ROOT a {" + b"JOINT b { }" * 10_000,
    "more skeletons": lambda data: b"HIERARCHY " + b"ROOT a { }" * 100,
    "more frames": lambda data: TINY % (POSITIONS, b"0") + TIMING.replace(b".04", b".01") + b"1 1 1\n" * 500_001,
    "so many joints": lambda data: (
        b"HIERARCHY ROOT a { CHANNELS 1 Xposition" + b" JOINT b { }" * 1900 + b"}" + TIMING + b"1\n" * 99_000
    ),
    "no human": lambda data: TINY % (POSITIONS, b"0") + TIMING + b"1 1 1",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(CaptureError, match=cause):
        read_dancers(REFUSALS[cause](export()))


def test_a_path_is_not_taken_for_the_files_bytes():
    with pytest.raises(TypeError, match="read_bytes"):
        read_dancers("take.bvh")


def test_too_many_bytes(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(CaptureError, match="larger than the limit"):
        read_dancers(export())


def test_a_stated_rate_rescues_a_file_without_one():
    [reading] = read_dancers(re.sub(rb"Frame Time.*", b"", export()), Corrections(frame_rate=10), None)
    assert reading.body.duration == dance().frames / 10


@pytest.mark.filterwarnings("error")
def test_any_damage_gives_a_body_or_our_error():
    chance, outcomes = random.Random(3), set()
    words = re.split(rb"(\s)", export(body=dance().clip(0, 0.3)))
    junk = [b"", b"0", b"nan", b"1e38", b"-9e7", b"1e-40", b"{", b"}", b"\n", b"\xff", b"MOTION", b"ROOT x {"]
    for _ in range(300):
        damaged = list(words)
        for _ in range(chance.randint(1, 4)):
            damaged[chance.randrange(len(words))] = chance.choice([*junk, chance.choice(words)])
        try:
            body = read_dancers(b"".join(damaged))[0].body
        except CaptureError:
            outcomes.add("refused")
        else:
            assert np.isfinite(body.positions).all()
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_other_readers_see_the_written_body(tmp_path):
    body, path = dance().clip(1, 1.5), tmp_path / "body.bvh"
    path.write_bytes(write_bvh(body))
    theirs = pybvh.read_bvh_file(path)
    order = [INDEX[name] for name in theirs.joint_names]
    assert sorted(order) == list(range(len(JOINTS)))
    np.testing.assert_allclose(theirs.joint_positions(), 100 * body.positions[:, order], atol=0.02)
    root = bvhio.readAsHierarchy(str(path)).loadPose(5)
    for joint, _, _ in root.layout():
        np.testing.assert_allclose(list(joint.PositionWorld), 100 * body.positions[5, INDEX[joint.Name]], atol=0.02)


def test_imports_numpy_and_nothing_heavier():
    code = "import sys, dance_museum.motion; print({'torch', 'scipy', 'fastapi', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
