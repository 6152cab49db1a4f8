import pytest
from sqlalchemy import delete, select

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.database import open_session
from dance_museum.server.discovery.tables import Generation
from dance_museum.server.settings import settings
from tests.support import media
from tests.support.importing import exported, outcomes, send, two_dancers
from tests.support.museums import both_databases, everything_stored

pytestmark = both_databases

CAPTURE = dance_bvh("salsa", 5, 4)


def generations():
    with open_session() as session:
        return set(session.scalars(select(Generation.id)))


def test_erasure_leaves_no_file_detail_or_history_and_retrains(museum):
    museum.publish(title="Stays", performer="Dancer B")
    id = museum.publish(
        CAPTURE, title="Marker title", performer="Marker name", background="Marker life", place="Marker town"
    )
    twin = museum.record(museum.publish(performer="Marker twin", teachers="Marker teacher"))["performer_id"]
    deleted = museum.publish(title="Marker deleted earlier", performer="Marker name")
    performer = museum.record(id)["performer_id"]
    museum.edit(performer, "performers", background="Marker life, revised")
    museum.curator.post(f"/curation/performers/{performer}/merge", json={"duplicate_id": twin})
    museum.attach(id, "marker.jpg", media.jpeg("Marker"), public=True)
    museum.curator.put(
        f"/curation/recordings/{id}/file?version=1", files={"file": ("marker.bvh", dance_bvh("salsa", 6, 4))}
    )
    museum.curator.delete(f"/curation/recordings/{deleted}")
    museum.work()
    assert "marker" in everything_stored()
    learnt = generations()

    assert museum.signed_in("assistant").post(f"/curation/performers/{performer}/erase").status_code == 403
    assert museum.curator.post(f"/curation/performers/{performer}/erase").status_code == 204
    assert museum.visitor.get(f"/recordings/{id}").status_code == 410
    museum.work()
    assert "marker" not in everything_stored()
    assert len(storage.keys("originals")) == 1
    assert not [key for key in storage.keys("") if id in key or "copies" in key]
    assert learnt
    assert generations()
    assert learnt.isdisjoint(generations())
    assert not [file for file in settings().data_dir.glob("*.*") if b"Marker" in file.read_bytes()]


def test_a_rerun_of_an_import_does_not_bring_an_erased_capture_back(museum):
    id = museum.publish(CAPTURE)
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    (row,) = museum.curator.post("/curation/imports", files={"files": ("a.bvh", CAPTURE)}).json()["rows"]
    assert (row["outcome"], "withdrawn consent" in row["message"]) == ("failed", True)


def replace_file(museum, id, content):
    address = f"/curation/recordings/{id}/file?version={museum.record(id)['version']}"
    museum.curator.put(address, files={"file": ("other.bvh", content)}).raise_for_status()


def test_erasure_reaches_what_was_deleted_or_moved_before_it(museum):
    deleted = museum.upload(CAPTURE, performer="Marker name", place="Marker town")
    moved = museum.upload(performer="Marker name", place="Marker village")
    performer = museum.record(moved)["performer_id"]
    museum.edit(moved, performance_id=museum.record(museum.upload(title="Stays"))["performance_id"])
    photograph = museum.curator.post(f"/curation/recordings/{moved}/attachments", files={"file": ("marker.png", b"x")})
    museum.curator.delete(f"/curation/attachments/{photograph.json()['id']}").raise_for_status()
    museum.curator.delete(f"/curation/recordings/{deleted}").raise_for_status()

    museum.curator.post(f"/curation/performers/{performer}/erase").raise_for_status()
    assert "marker" not in everything_stored()
    assert [row["title"] for row in exported(museum)] == ["Stays"]
    assert outcomes(send(museum, files={"a.bvh": CAPTURE})) == ["failed"]


def test_erasure_spares_the_owner_of_a_file_that_was_uploaded_by_mistake(museum):
    mistaken = museum.upload(CAPTURE, performer="Dancer A", performance="Ball")
    replace_file(museum, mistaken, dance_bvh("polka", 1, 2))
    owner = museum.publish(CAPTURE, performer="Dancer B", performance="Ball")
    museum.curator.post(f"/curation/recordings/{mistaken}/erase").raise_for_status()
    museum.work("remove_unused_file")
    assert museum.curator.get(f"/curation/recordings/{owner}/file").content == CAPTURE
    assert len(storage.keys("originals")) == 1


def test_a_partners_history_does_not_keep_an_erased_file(museum):
    id, partner = museum.publish_couple(two_dancers(CAPTURE), name="marker.bvh")
    replace_file(museum, partner, alone := dance_bvh("polka", 1, 2))
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    museum.work("remove_unused_file")
    assert [storage.read(key) for key in storage.keys("originals")] == [alone]
    assert "marker" not in everything_stored()


@pytest.mark.parametrize("kind", ["recordings", "performers"])
def test_what_was_only_deleted_can_still_be_erased(museum, kind):
    id = museum.upload(title="Marker title", performer="Marker name" if kind == "performers" else "Dancer A")
    ids = {"recordings": id, "performers": museum.record(id)["performer_id"]}
    for each, id in ids.items():
        museum.curator.delete(f"/curation/{each}/{id}").raise_for_status()
    assert "marker" in everything_stored()
    assert [museum.curator.post(f"/curation/{kind}/{ids[kind]}/erase").status_code for _ in range(2)] == [204, 404]
    assert "marker" not in everything_stored()


def test_erasure_and_import_do_not_depend_on_the_history(museum):
    id = museum.upload(CAPTURE, performer="Marker name", place="Marker town")
    replace_file(museum, id, dance_bvh("polka", 1, 2))
    performer = museum.edit(museum.record(id)["performer_id"], "performers", name="Marker name, corrected")["id"]
    with open_session() as session, session.begin():
        session.execute(delete(HistoryEntry))
    send(museum, "file,performer\nwaltz.bvh,Marker name\n")
    assert museum.record(performer, "performers")["recordings"] == 2
    museum.work("remove_unused_file")
    assert len(storage.keys("originals")) == 3

    museum.curator.delete(f"/curation/recordings/{id}").raise_for_status()
    museum.curator.post(f"/curation/performers/{performer}/erase").raise_for_status()
    assert "marker" not in everything_stored()
    assert outcomes(send(museum, files={"a.bvh": CAPTURE})) == ["failed"]


def test_a_performer_who_was_renamed_by_a_sheet_is_erased_under_both_names(museum):
    send(museum, "file,performer,consent\nwaltz.bvh,Marker nmae,Marker consent\npolka.bvh,Marker nmae,\n")
    send(museum, museum.curator.get("/curation/catalogue.csv").text.replace("nmae", "name"), {})
    (performer,) = museum.curator.get("/curation/performers").json()["items"]
    museum.curator.post(f"/curation/performers/{performer['id']}/erase").raise_for_status()
    assert "marker" not in everything_stored()
