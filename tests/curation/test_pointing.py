"""Pointing out markers through the API."""

import numpy as np
import pytest

from tests.motion.c3d_files import danced, marked, numbered, write_c3d


def numbered_file(name="salsa"):
    tracks, joints = numbered(marked(danced(name)))
    return write_c3d(tracks), joints


def trial(museum, id, joints):
    return museum.curator.post(f"/curation/recordings/{id}/markers/trial", json={"joints": joints})


def test_markers_pointed_out_once_hold_for_every_file_of_the_rig(museum):
    (salsa, joints), (waltz, _) = numbered_file(), numbered_file("waltz")
    rig = museum.curator.post("/curation/rigs", json={"name": "Studio"}).json()["id"]
    ids = [museum.upload(content, name) for content, name in ((salsa, "salsa.c3d"), (waltz, "waltz.c3d"))]
    for id in ids:
        museum.edit(id, rig_id=rig)
    museum.work("read")
    assert all("Point out the markers" in museum.record(id)["failure"] for id in ids)

    picture = museum.curator.get(f"/curation/recordings/{ids[0]}/markers").json()
    points = dict(zip(picture["labels"], picture["moments"][0]["points"], strict=True))
    heights = [points[joints[joint]][1] for joint in ("left_ankle", "left_knee", "left_hip", "left_shoulder", "head")]
    assert (picture["up_axis"], picture["asked"], heights) == ("+Z", list(joints), sorted(heights))

    tried = trial(museum, ids[0], joints).json()
    ends = np.reshape(tried["bones"][0], (-1, 3))
    assert max(np.linalg.norm(ends - points[label], axis=1).min() for label in joints.values()) < 0.2
    assert (tried["mirrored"], museum.record(ids[0])["state"]) == (False, "failed")

    museum.edit(rig, "rigs", joints=joints)
    museum.work("read")
    assert [museum.record(id)["reading"]["joints"] for id in ids] == [joints, joints]


def test_a_trial_says_what_is_wrong_with_an_answer(museum):
    content, joints = numbered_file()
    id = museum.upload(content, "salsa.c3d")
    twins = {joint: joint.replace("left", "?").replace("right", "left").replace("?", "right") for joint in joints}
    assert trial(museum, id, {joint: joints[twin] for joint, twin in twins.items()}).json()["mirrored"]
    reply = trial(museum, id, joints | {"left_knee": joints["left_wrist"], "left_wrist": joints["left_knee"]})
    assert reply.status_code == 422
    assert "do not make a person" in reply.json()["detail"]


@pytest.mark.parametrize("seen", [1, 3])
def test_the_picture_of_a_file_with_hardly_a_marker(museum, seen):
    tracks = {f"M{n}": np.full((2, 3), 5.0 if n < seen else np.nan) for n in range(5)}
    picture = museum.curator.get(f"/curation/recordings/{museum.upload(write_c3d(tracks), 'few.c3d')}/markers").json()
    assert len(picture["labels"]) == seen


def test_only_curators_get_a_picture_and_only_of_markers(museum):
    assert museum.curator.get(f"/curation/recordings/{museum.publish()}/markers").status_code == 422
    id = museum.publish(write_c3d(marked(danced())), name="salsa.c3d")
    assert museum.client().get(f"/curation/recordings/{id}/markers").status_code == 401


def test_two_people_in_a_file_become_two_recordings(museum):
    tracks = marked(danced())
    couple = {
        f"{name}:{label}": np.add(track, (shift, 0, 0))
        for name, shift in (("A", 0), ("B", 900))
        for label, track in tracks.items()
    }
    first = museum.publish(write_c3d(couple), name="couple.c3d")
    museum.work("read")
    [second] = museum.further_dancers(first)
    assert [museum.record(id)["reading"]["joints"]["left_knee"] for id in (first, second)] == ["A:LKNE", "B:LKNE"]
