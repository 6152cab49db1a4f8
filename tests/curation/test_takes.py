"""Files of several takes, and files that are not BVH, in upload and import."""

import json
import struct

from dance_museum.choreography import dance_bvh
from dance_museum.figure.gltf import animated_glb
from dance_museum.motion import read_dancers
from dance_museum.server import storage
from tests.support.importing import FILES, exported, outcomes, send, two_dancers
from tests.support.museums import both_databases


def clips(*names):
    """A GLB in which each clip after the first lacks the motion of one more joint."""
    glb = animated_glb(read_dancers(dance_bvh("waltz", 1, 3))[0].body, "", "")
    [length] = struct.unpack_from("<I", glb, 12)
    document, rest = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    [whole] = document["animations"]
    document["animations"] = [
        whole | {"name": name, "channels": whole["channels"][: len(whole["channels"]) - 2 * number]}
        for number, name in enumerate(names)
    ]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


THREE = clips("first", "second", "outtake")


def by_take(museum):
    rows = museum.curator.get("/curation/recordings").json()["items"]
    return [museum.record(row["id"]) for row in sorted(rows, key=lambda row: row["take"])]


@both_databases
def test_each_take_is_a_draft_in_a_performance_of_its_own(museum):
    cells = {"title": "Waltz", "performer": "Dancer A", "licence": "CC0 1.0", "place": "Hall", "trim_start": "1"}
    first = museum.publish(THREE, name="no ending", **cells)
    takes = by_take(museum)
    assert [(each["title"], each["status"], each["state"], each["trim_start"]) for each in takes] == [
        ("Waltz", "published", "ready", 1),
        ("Waltz (take 2)", "draft", "ready", None),
        ("Waltz (take 3)", "draft", "ready", None),
    ]
    assert [each["reading"]["take_name"] for each in takes] == ["first", "second", "outtake"]
    assert {(each["performer_name"], each["licence"]) for each in takes} == {("Dancer A", "CC0 1.0")}
    performances = {each["performance_id"] for each in takes}
    assert [museum.record(id, "performances")["place"] for id in performances] == ["Hall"] * 3
    assert len(museum.further_dancers(first)) == 2

    museum.curator.delete(f"/curation/recordings/{takes[2]['id']}").raise_for_status()
    museum.edit(first, trim_start=None)
    museum.work("read")
    assert len(by_take(museum)) == 2
    museum.curator.post(f"/curation/recordings/{first}/erase").raise_for_status()
    museum.work("remove_unused_file")
    assert (by_take(museum), list(storage.keys("originals"))) == ([], [])


def test_rows_describe_takes_and_the_export_imports_again(museum):
    sheet, files = "file,take,title\nall,1,One\nall,2.0,Two\nall.glb,4,None such", {"all.glb": THREE}
    assert outcomes(send(museum, sheet, files)) == ["added"] * 3
    museum.work("read")
    takes = by_take(museum)
    assert [each["title"] for each in takes] == ["One", "Two", "One (take 3)", "None such"]
    assert (len({each["performance_id"] for each in takes}), "no take 4" in takes[3]["failure"]) == (4, True)
    assert outcomes(send(museum, sheet + "\nall,3,Three", files)) == ["unchanged"] * 3 + ["updated"]
    moved = send(museum, f"id,take\n{takes[2]['id']},2", {})
    assert "has a recording already" in moved["rows"][0]["message"]
    assert sorted(row["take"] for row in exported(museum)) == ["1", "2", "3", "4"]
    assert outcomes(send(museum, museum.curator.get("/curation/catalogue.csv").content, files)) == ["unchanged"] * 4


def test_a_first_take_that_fails_does_not_hide_the_others(museum):
    museum.publish(THREE, trim_start="100")
    assert [each["state"] for each in by_take(museum)] == ["failed", "ready", "ready"]


def test_the_original_is_offered_only_when_every_take_is(museum):
    first = museum.publish(THREE, downloadable="yes")
    _, second, third = (each["id"] for each in by_take(museum))
    museum.edit(second, status="published")
    assert "another take" in museum.record(first)["original_withheld"]
    museum.edit(third, status="published")
    assert museum.record(first)["original_withheld"] is None


def test_a_file_of_one_take_replaces_a_later_take_and_can_be_taken_back(museum):
    museum.publish(THREE)
    id = by_take(museum)[1]["id"]
    museum.curator.put(f"/curation/recordings/{id}/file?version=1", files={"file": ("a.bvh", FILES["polka.bvh"])})
    museum.work("read")
    record = museum.record(id)
    assert (record["state"], record["take"], record["takes"]) == ("ready", 1, 1)
    *_, replacement, _ = museum.curator.get(f"/curation/history?record_id={id}").json()["items"]
    restore = museum.curator.post(f"/curation/history/{replacement['id']}/restore", json={"version": record["version"]})
    restore.raise_for_status()
    museum.work("read")
    assert [each["reading"]["take_name"] for each in by_take(museum)] == ["first", "second", "outtake"]


def test_a_recording_takes_another_dancer_only_from_a_nameless_draft(museum):
    first = museum.publish(two_dancers(FILES["waltz.bvh"]), title="Waltz")
    [second] = museum.further_dancers(first)
    museum.edit(first, dancer=2)
    assert (museum.record(second)["dancer"], museum.record(second)["title"]) == (1, "Waltz (dancer 1)")
    museum.work("read")
    museum.edit(second, status="published")
    for dancer in (1, 3):
        edit = {"version": museum.record(first)["version"], "dancer": dancer}
        assert museum.curator.patch(f"/curation/recordings/{first}", json=edit).status_code == 409
