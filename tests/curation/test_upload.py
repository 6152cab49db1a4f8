import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from tests.support.importing import two_dancers
from tests.support.museums import both_databases

WALTZ = dance_bvh("waltz", 1, 4)
HAND = b"""HIERARCHY
ROOT hand { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
MOTION
Frames: 1
Frame Time: 0.04
0
"""


@both_databases
def test_an_upload_is_a_private_draft_until_it_is_published(museum):
    id = museum.upload(WALTZ, title="Box step", dance="Waltz", country="austria", performer="Dancer A")
    assert museum.record(id)["state"] == "pending"
    museum.work("read")
    record = museum.record(id)
    assert (record["state"], record["status"], record["duration"]) == ("ready", "draft", pytest.approx(4, abs=0.1))
    assert storage.read(storage.original_key(hashlib.sha256(WALTZ).hexdigest())) == WALTZ
    assert museum.visitor.get("/recordings").json()["items"] == []
    assert museum.visitor.get(f"/recordings/{id}").json() == museum.visitor.get("/recordings/unknown").json()

    museum.edit(id, status="published")
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert (shown["title"], shown["dance"]["country"], shown["dance"]["country_code"]) == ("Box step", "Austria", "AT")
    assert museum.site.get(shown["poster_url"]).content.startswith(b"\xff\xd8")

    museum.edit(id, status="withdrawn")
    assert museum.visitor.get(f"/recordings/{id}").status_code == 410
    assert museum.site.get(shown["motion_url"]).status_code == 410
    assert museum.visitor.get("/dances").json()["items"] == []


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\x89PNG\r\n", "not a BVH"), (WALTZ[:900], "cut short"), (HAND, "human")]
)
def test_a_bad_file_fails_with_its_cause_and_leaves_no_job(museum, content, cause):
    id = museum.upload(content)
    museum.work()
    record = museum.record(id)
    assert record["state"] == "failed"
    assert cause in record["failure"]
    assert museum.curator.get(f"/curation/recordings/{id}/file").content == content
    assert museum.visitor.get("/health").json()["pending_jobs"] == 0
    assert museum.curator.delete(f"/curation/recordings/{id}").status_code == 204


def test_an_upload_overwrites_nothing(museum):
    id = museum.upload(WALTZ, dance="Waltz", first_known="1780s")
    again = museum.curator.post("/recordings", files={"file": ("copy.bvh", WALTZ)})
    assert (again.status_code, id in again.json()["detail"]) == (409, True)
    other = {"file": ("other.bvh", dance_bvh("waltz", 2, 2))}
    assert (
        museum.curator.post("/recordings", files=other, data={"dance": "waltz", "first_known": "1990"}).status_code
        == 409
    )
    assert museum.curator.post("/recordings", files=other, data={"titel": "A slip"}).status_code == 422
    assert len(museum.curator.get("/curation/recordings").json()["items"]) == 1


@both_databases
def test_one_file_sent_twice_at_once_makes_one_recording(museum):
    def send(_):
        return museum.curator.post("/recordings", files={"file": ("a.bvh", WALTZ)}, data={"dance": "Waltz"}).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, range(4))) == [202, 409, 409, 409]


def test_a_clip_too_short_for_a_word_plays_and_says_so(museum):
    id = museum.publish(dance_bvh("waltz", 1, 0.3))
    museum.work()
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert shown["too_short"]
    assert museum.site.get(shown["motion_url"]).status_code == 200
    assert museum.curator.get("/curation/jobs").json()["items"] == []


def test_each_root_becomes_a_recording_of_one_performance(museum):
    id, _ = museum.publish_couple(two_dancers(WALTZ), title="Two", performer="Dancer A")
    (partner,) = museum.visitor.get(f"/recordings/{id}").json()["partners"]
    assert (partner["title"], partner["performer"]) == ("Two (dancer 2)", None)

    museum.upload()
    listed = museum.curator.get("/curation/recordings", params={"id": id, "whole_files": True}).json()["items"]
    assert {row["id"] for row in listed} == {id, partner["id"]}

    museum.curator.post(f"/curation/recordings/{id}/retry")
    museum.work("read")
    assert len(museum.visitor.get("/recordings").json()["items"]) == 2


def test_corrections_leave_the_original_and_set_off_a_new_reading(museum):
    id = museum.publish(WALTZ)
    assert museum.edit(id, trim_start=1, trim_end=3)["state"] == "pending"
    assert museum.visitor.get(f"/recordings/{id}").json()["duration"] == pytest.approx(4, abs=0.1)
    museum.work()
    record = museum.record(id)
    assert record["duration"] == pytest.approx(2, abs=0.1)
    assert storage.read(storage.original_key(record["sha256"])) == WALTZ
    assert len({key.rpartition("/")[2][:64] for key in storage.keys(storage.derived_key(id, "bodies"))}) == 1

    museum.edit(id, joints={"left_wrist": "NoSuchJoint"})
    museum.work("read")
    assert "NoSuchJoint" in museum.record(id)["failure"]
    assert museum.visitor.get(f"/recordings/{id}/motion").status_code == 200


def test_a_mapping_saved_on_a_rig_serves_its_later_files(museum):
    first = museum.publish(rig="Studio")
    read_as = museum.record(first)["reading"]["joints"]
    swapped = {
        joint: read_as[joint.replace(*sides)]
        for sides in (("left", "right"), ("right", "left"))
        for joint in read_as
        if sides[0] in joint
    }
    museum.edit(museum.record(first)["rig_id"], "rigs", joints=swapped)
    later = museum.publish(rig="studio")
    for id in (first, later):
        assert museum.record(id)["reading"]["joints"]["left_wrist"] == read_as["right_wrist"]


def test_an_id_chooses_between_namesakes(museum):
    cuban, _ = (museum.record(museum.upload(dance="Salsa", country=each))["dance_id"] for each in ("Cuba", "USA"))
    assert museum.record(museum.upload(dance="Salsa", dance_id=cuban))["dance_id"] == cuban
    for cells in ({"dance": "Salsa"}, {"performer_id": cuban}):
        assert museum.curator.post("/recordings", files={"file": ("a.bvh", WALTZ)}, data=cells).status_code == 422
