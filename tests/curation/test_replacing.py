import pytest

from dance_museum.choreography import dance_bvh
from tests.support.importing import send, two_dancers
from tests.support.museums import both_databases

pytestmark = both_databases

OLD, NEW = (two_dancers(dance_bvh("salsa", seed, 2)) for seed in (1, 2))


@pytest.fixture
def couple(museum):
    return museum.publish_couple(OLD, name="old.bvh", identifier="take")


def replace(museum, id, name, content):
    address = f"/curation/recordings/{id}/file?version={museum.record(id)['version']}"
    museum.curator.put(address, files={"file": (name, content)}).raise_for_status()


def files(museum):
    museum.work("read")
    records = [museum.record(row["id"]) for row in museum.curator.get("/curation/recordings").json()["items"]]
    assert {record["state"] for record in records} == {"ready"}
    return [(record["file_name"], record["dancer"]) for record in reversed(records)]


@pytest.mark.parametrize("which", [0, 1])
def test_a_couples_file_is_replaced_and_restored_for_both(museum, couple, which):
    id = couple[which]
    replace(museum, id, "new.bvh", NEW)
    assert files(museum) == [("new.bvh", 1), ("new.bvh", 2)]
    change, *_ = museum.curator.get(f"/curation/history?record_id={id}").json()["items"]
    museum.curator.post(
        f"/curation/history/{change['id']}/restore", json={"version": museum.record(id)["version"]}
    ).raise_for_status()
    assert files(museum) == [("old.bvh", 1), ("old.bvh", 2)]


def test_a_sheet_replaces_it_for_both(museum, couple):
    send(museum, f"file,id\nnew.bvh,{couple[0]}", {"new.bvh": NEW})
    assert files(museum) == [("new.bvh", 1), ("new.bvh", 2)]


def test_a_file_of_one_dancer_changes_one_recording(museum, couple):
    replace(museum, couple[1], "alone.bvh", dance_bvh("polka", 1, 2))
    assert files(museum) == [("old.bvh", 1), ("alone.bvh", 1)]


def test_an_unreadable_file_costs_the_partner_nothing(museum, couple):
    replace(museum, couple[0], "cut.bvh", NEW.partition(b"MOTION")[0])
    museum.work("read")
    assert [museum.record(id)["state"] for id in couple] == ["failed", "ready"]
    replace(museum, couple[0], "new.bvh", NEW)
    assert files(museum) == [("new.bvh", 1), ("new.bvh", 2)]


def test_a_sheet_gives_a_second_dancer_a_file_of_one(museum, couple):
    send(museum, f"file,id\nalone.bvh,{couple[1]}", {"alone.bvh": dance_bvh("polka", 1, 2)})
    assert files(museum) == [("old.bvh", 1), ("alone.bvh", 1)]


def test_restoring_a_couples_file_undoes_the_rate_that_was_set_since(museum, couple):
    replace(museum, couple[0], "new.bvh", NEW)
    museum.work("read")
    change, *_ = museum.curator.get(f"/curation/history?record_id={couple[0]}").json()["items"]
    version = {"version": museum.edit(couple[0], frame_rate=60, synthetic=True)["version"]}
    museum.curator.post(f"/curation/history/{change['id']}/restore", json=version).raise_for_status()
    assert files(museum) == [("old.bvh", 1), ("old.bvh", 2)]
    assert [(museum.record(id)["frame_rate"], museum.record(id)["synthetic"]) for id in couple] == [(None, False)] * 2
