"""SMPL, recognition by content, and real files of every format."""

import csv
import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
from PIL import Image

from dance_museum.motion import INDEX, CaptureError, read_capture, read_dancers
from dance_museum.motion.formats import FORMATS, HEAD_BYTES, recognise
from tests.motion.rigs import dance, export
from tests.motion.scene_files import figure, smpl_arrays, write_fbx, write_gltf, write_npz

BODY = dance().clip(0, 2)
LIMBS = [INDEX[f"{side}_{joint}"] for side in ("left", "right") for joint in ("elbow", "wrist", "knee", "ankle")]


def limb_error(first, second):
    frames = min(first.frames, second.frames)
    one, other = (body.positions[:frames, LIMBS] - body.positions[:frames, :1] for body in (first, second))
    return np.linalg.norm(one - other, axis=-1).mean()


@pytest.mark.parametrize("turns", [22, 24, 52, 55])
def test_smpl_turns_go_on_the_right_joints(turns):
    [reading] = read_dancers(write_npz(smpl_arrays(BODY, turns)))
    [expected] = read_dancers(export(body=BODY))
    assert limb_error(reading.body, expected.body) < 0.08  # The two bodies stand a little differently.
    assert (reading.frame_rate, reading.body.hands) == (30, None)


@pytest.mark.parametrize("turns", [52, 55])
def test_smpl_has_the_fingers_that_move(turns):
    arrays = smpl_arrays(BODY, turns)
    # The right hand's turns come last, and begin with its index finger's.
    arrays["poses"].reshape(BODY.frames, turns, 3)[:, -15, 2] = np.linspace(0, 1.5, BODY.frames)
    [skeleton] = read_capture(write_npz(arrays)).takes[0].skeletons
    assert "left_index1" not in skeleton.joint_names
    at = dict(zip((node.name for node in skeleton.nodes), skeleton.world_positions().swapaxes(0, 1), strict=True))
    index, ring = (np.linalg.norm(at[f"right_{name}3"] - at["right_wrist"], axis=1) for name in ("index", "ring"))
    assert np.ptp(index) > 0.03 and np.ptp(ring) < 1e-5


def test_smpl_poses_may_come_in_parts():
    arrays = smpl_arrays(BODY)
    root, body, left, right = np.split(arrays["poses"], [3, 66, 111], axis=1)
    parts = {"global_orient": root, "body_pose": body, "left_hand_pose": left, "right_hand_pose": right}
    [whole], [parted] = (read_dancers(write_npz(each)) for each in (arrays, parts | {"transl": BODY.root, "fps": 30}))
    np.testing.assert_array_equal(parted.body.positions, whole.body.positions)


@pytest.mark.parametrize(
    ("name", "columns", "value"), [("poses", slice(3), np.nan), ("poses", slice(None), 0), ("trans", 1, np.inf)]
)
def test_a_lost_smpl_frame_is_filled_in_and_reported(name, columns, value):
    arrays = smpl_arrays(BODY)
    damaged = arrays | {name: arrays[name].copy()}
    damaged[name][30, columns] = value
    [whole], [take] = (read_capture(write_npz(each)).takes for each in (arrays, damaged))
    assert np.flatnonzero(take.gaps).tolist() == [30]
    np.testing.assert_allclose(take.skeletons[0].world_positions(), whole.skeletons[0].world_positions(), atol=0.03)


def test_the_travel_of_aist_is_brought_to_metres():
    arrays = smpl_arrays(BODY, 24)
    aist = {"smpl_poses": arrays["poses"], "smpl_trans": 93 * arrays["trans"], "smpl_scaling": [93], "fps": 30}
    [expected], [reading] = (read_dancers(write_npz(each)) for each in (arrays, aist))
    np.testing.assert_allclose(reading.body.root, expected.body.root, atol=1e-4)


def test_a_pickle_in_an_npz_is_never_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    arrays = smpl_arrays(BODY)
    assert read_dancers(write_npz(arrays | {"marker_meta": Trap()}))
    with pytest.raises(CaptureError, match="pickle"):
        read_capture(write_npz(arrays | {"poses": Trap()}))
    assert not list(tmp_path.iterdir())


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def picture():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def huge_array():
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (10**9, 156)}
    )
    return zipped("poses.npy", file.getvalue())


REFUSED = {
    "it is empty": b"\n",
    "a picture": picture(),
    "a film": b"\0\0\0\x20ftypisom",
    "a ZIP archive": zipped("dance.bvh", "HIERARCHY"),
    "a workbook": zipped("[Content_Types].xml", ""),
    "compressed file": gzip.compress(b"BLENDER-v405"),
    "a Blender project": b"BLENDER-v405",
    "Collada": b'<?xml version="1.0"?>\n<COLLADA version="1.4.1"><node name="hierarchy"/>',
    "TRC": b"PathFileType\t4\t(X/Y/Z)\twalk.trc\n",
    "an ASF skeleton": b"# a comment\n:version 1.10\n:name VICON\n:root\n:hierarchy\n  begin\n    root lhipjoint\n",
    "an AMC motion": b"#!OML:ASF walk.asf\n:FULLY-SPECIFIED\n:DEGREES\n1\nroot 1 2 3 4 5 6\n",
    "a Python pickle": pickle.dumps({"poses": [], "hierarchy": []}),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    "3D model with no animation": b"# Blender\no Cube\nv 1 1 1\n",
    "another capture that the museum reads": b"Notes on the hierarchy of steps.",
    "a body's shape, but no motion": write_npz({"betas": np.zeros(16)}),
    "no array called 'poses'": write_npz({"weights": np.zeros(16)}),
    "have 51 numbers a frame": write_npz({"poses": np.zeros((9, 17, 3))}),
    "not usable numbers": write_npz({"poses": np.full((9, 72), np.nan)}),
    "cut short": write_npz({"poses": np.zeros((9, 72))})[:-30],
    "limit of 120,000,000": huge_array(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_says_what_the_file_is(cause):
    with pytest.raises(CaptureError, match=cause):
        read_capture(REFUSED[cause])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_formats_are_read_in_any_marked_encoding(encoding):
    things, clip = figure(BODY)
    files = {
        "bvh": export(),
        "gltf": write_gltf(things, {"": clip}),
        "fbx": write_fbx(things, {"": clip}, binary=False),
    }
    for name, data in files.items():
        assert read_capture(data.decode().encode(encoding)).format == name


def test_real_scenes_and_poses_are_read_whole(real_captures):
    folder = real_captures("formats")
    with (folder / "expected.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    for row in rows:
        path = folder / row["file"]
        name = recognise((data := path.read_bytes())[:HEAD_BYTES])
        assert path.suffix in FORMATS[name].endings
        if name not in ("bvh", "c3d"):
            body = max((reading.body for reading in read_dancers(data)), key=lambda body: body.frames)
            assert body.frames / 24 == pytest.approx(float(row["seconds"]), abs=0.2), path.name
            # The list has the dancer of Mae Bot standing, but Blender too shows a kneeling figure.
            if row["standing"]:
                stands = np.median(body.positions[:, INDEX["head"], 1]) > 1.2
                assert stands == (path.name != "thai-mae-bot-1.glb"), path.name


@pytest.mark.parametrize(
    ("file", "points", "labels"), [("h", "marker_data", "marker_labels"), ("x", "markers", "labels")]
)
def test_real_smpl_markers_ride_on_the_limbs(real_captures, file, points, labels):
    path = real_captures("formats") / f"smpl-{file}.npz"
    with np.load(path) as arrays:
        markers = dict(zip(arrays[labels].astype(str), arrays[points].T.swapaxes(0, 1), strict=True))
    [skeleton] = read_capture(path.read_bytes()).takes[0].skeletons
    at = dict(zip((node.name for node in skeleton.nodes), skeleton.pose(slice(None))[:, 3], strict=True))
    for side in ("left", "right"):
        for joint, label in {"elbow": "ELB", "wrist": "OWR", "knee": "KNE", "ankle": "ANK"}.items():
            distance = np.linalg.norm(markers[side[0].upper() + label] - at[f"{side}_{joint}"], axis=0)
            assert distance.max() < 0.15 and distance.std() < 0.015
