"""What others do while an import or an upload is under way."""

import pytest
from sqlalchemy import select

from dance_museum.choreography import dance_bvh
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue.tables import Revision
from dance_museum.server.curation.importing import importer
from dance_museum.server.curation.importing.delivery import Delivery
from dance_museum.server.curation.importing.sheets import Row, Sheet
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.database import open_session
from dance_museum.server.preservation.fixity import check
from tests.support.importing import FILES, exported, send
from tests.support.museums import both_databases

pytestmark = both_databases


@pytest.fixture
def interrupted(monkeypatch):
    """Import a row at a time, and do something between the first and the second."""
    monkeypatch.setattr(importer, "BATCH", 1)

    def run(rows, meanwhile):
        sheet = Sheet([Row(number, cells) for number, cells in enumerate(rows, 1)])
        source = Delivery(sheet, lambda name: Incoming.of_bytes(name, FILES[name]))
        steps = iter([None, meanwhile, None])
        with open_session() as session:
            report = importer.run_import(session, source, "importer", advance=lambda _: (next(steps) or int)())
        return [row.outcome for row in report.rows]

    return run


def named(museum, kind):
    return {item["name"]: item["id"] for item in museum.curator.get(f"/curation/{kind}").json()["items"]}


def merge(museum, kind, kept, duplicate):
    ids = named(museum, kind)
    museum.curator.post(f"/curation/{kind}/{ids[kept]}/merge", json={"duplicate_id": ids[duplicate]}).raise_for_status()


def test_a_running_import_does_not_bring_back_a_performer_who_is_erased(museum, interrupted):
    museum.upload(performer="Dancer A, misspelt")

    def erase():
        merge(museum, "performers", "Dancer A", "Dancer A, misspelt")
        museum.curator.post(f"/curation/performers/{named(museum, 'performers')['Dancer A']}/erase").raise_for_status()

    names = ["Dancer A", "dancer a", "Dancer A, misspelt"]
    rows = [{"file": file, "performer": name} for file, name in zip(FILES, names, strict=True)]
    assert interrupted(rows, erase) == ["added", "failed", "failed"]
    museum.work("remove_unused_file")
    assert (named(museum, "performers"), storage.keys("originals")) == ({}, [])


def test_a_running_import_does_not_bring_back_a_capture_that_is_erased(museum, interrupted):
    id = museum.upload(FILES["polka.bvh"])
    rows = [{"file": file} for file in FILES]
    assert interrupted(rows, lambda: museum.curator.post(f"/curation/recordings/{id}/erase"))[1:] == ["failed", "added"]


def test_a_running_import_follows_a_merge(museum, interrupted):
    museum.upload(dance="Waltz", performer="Dancer A")

    def merge_both():
        merge(museum, "dances", "Waltz", "Valse")
        merge(museum, "performers", "Dancer A", "A")

    assert (
        interrupted([{"file": file, "dance": "Valse", "performer": "A"} for file in FILES], merge_both) == ["added"] * 3
    )
    assert {(row["dance"], row["performer"]) for row in exported(museum)} == {("Waltz", "Dancer A")}


def after_each_write(monkeypatch, action):
    write = storage.write
    monkeypatch.setattr(storage, "write", lambda key, content: (write(key, content), action(key)))


def test_no_writer_waits_while_a_file_is_stored(museum, monkeypatch, database_kind):
    id, stored = museum.upload(), []

    def look(key):
        with open_session() as session:
            # Each raises if the catalogue is locked.
            if database_kind == "sqlite":
                session.connection().exec_driver_sql("PRAGMA busy_timeout = 0")
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            session.execute(select(Revision).with_for_update(nowait=True))
            assert check(session) == []
        stored.append(key)

    after_each_write(monkeypatch, look)
    museum.curator.post(f"/curation/recordings/{id}/attachments", files={"file": ("a.mp4", b"a")}).raise_for_status()
    museum.curator.put(f"/curation/recordings/{id}/file?version=1", files={"file": dance_bvh("twist", 1, 2)})
    museum.upload()
    send(museum, "file,video\nwaltz.bvh,b.mp4\npolka.bvh,b.mp4", FILES | {"b.mp4": b"b"})
    assert len(stored) == len(set(stored)) == 6
    with open_session() as session:
        assert jobs.pending(session, ["remove_unused_file"]) == 0


def test_a_file_that_is_removed_before_its_record_names_it_is_stored_again(museum, monkeypatch):
    id, removals = museum.publish(), [storage.remove]
    after_each_write(monkeypatch, lambda key: removals and removals.pop()(key))
    reply = museum.curator.post(f"/curation/recordings/{id}/attachments", files={"file": ("a.mp4", b"film")})
    assert not removals
    assert museum.curator.get(f"/recordings/{id}/attachments/{reply.json()['id']}").content == b"film"


def test_a_refused_or_interrupted_upload_leaves_no_file(museum, monkeypatch):
    assert museum.curator.post("/curation/recordings/none/attachments", files={"file": b"film"}).status_code == 404
    after_each_write(monkeypatch, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        museum.upload()
    museum.work("remove_unused_file")
    assert storage.keys("originals") == []
