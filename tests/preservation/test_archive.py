import hashlib
import json

import pytest
from sqlalchemy import func, select

from dance_museum import storage
from dance_museum.choreography import dance_bvh
from dance_museum.database import Base, open_session
from dance_museum.errors import Refusal
from dance_museum.preservation.archive import export_museum, restore_museum
from dance_museum.preservation.rebuilding import KEPT_TABLES
from dance_museum.settings import settings
from tests.support.museums import opened
from tests.support.servers import run


def filled(museum):
    """Something in every table that people fill."""
    id = museum.publish(title="Ζορμπάς", dance="Sirtaki", performer="Dancer A", rig="Studio", experience="salsa=2.5")
    museum.curator.put(f"/curation/recordings/{id}/file?version=1", files={"file": ("b.bvh", dance_bvh("polka", 1, 3))})
    museum.curator.post(f"/curation/recordings/{id}/attachments", files={"file": ("song.mp3", b"sound")})
    museum.curator.delete(f"/curation/recordings/{museum.publish()}")
    museum.publish()
    museum.work()
    note = {"start": 0, "end": 1, "text": "A turn"}
    museum.curator.post(f"/curation/recordings/{id}/annotations", json=note).raise_for_status()
    museum.work()
    return id


def contents(names=KEPT_TABLES):
    with open_session() as session:
        tables = [Base.metadata.tables[name] for name in names if name != "revision"]
        rows = {table.name: session.execute(select(table).order_by(*table.primary_key)).all() for table in tables}
    return rows, {key: storage.read(key) for key in storage.keys("originals")}


def row_counts():
    with open_session() as session:
        tables = (table for table in Base.metadata.sorted_tables if table.name != "clocks")
        return {table.name: session.scalar(select(func.count()).select_from(table)) for table in tables}


def test_a_museum_moves_whole_from_sqlite_to_postgresql(museum, postgresql, tmp_path):
    id, bag = filled(museum), tmp_path / "bag"
    before, counts, tree = contents(), row_counts(), museum.visitor.get("/tree.nwk").text
    assert all(before[0].values())
    assert run("export", bag, data_dir=settings().data_dir).returncode == 0

    for line in (bag / "manifest-sha256.txt").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((bag / name).read_bytes()).hexdigest() == digest
    first = next(row for row in map(json.loads, (bag / "data/records/recordings.jsonl").open()) if row["id"] == id)
    assert (bag / f"data/originals/{first['sha256']}.bvh").read_bytes() == dance_bvh("polka", 1, 3)

    target = {"data_dir": tmp_path / "new", "database_url": postgresql.new_database()}
    done = run("restore", bag, **target)
    assert (done.returncode, done.stdout) == (0, "Restored.\n"), done.stderr
    with opened(**target) as restored:
        assert contents() == before
        # A table that is neither kept nor rebuilt would show here.
        assert row_counts() == counts
        assert restored.visitor.get("/tree.nwk").text == tree
        restored.curator = restored.client(headers=museum.curator.headers)
        assert restored.edit(id, title="Edited after the move")["version"] == first["version"] + 1


def test_restore_refuses_a_damaged_bag_and_a_museum_in_use(museum, tmp_path):
    museum.publish()
    export_museum(tmp_path / "bag")
    with pytest.raises(Refusal, match="not an empty folder"):
        export_museum(tmp_path / "bag")
    with pytest.raises(Refusal, match="already has records"):
        restore_museum(tmp_path / "bag")
    assert len(museum.visitor.get("/recordings").json()["items"]) == 1

    (original,) = (tmp_path / "bag/data/originals").iterdir()
    original.write_bytes(original.read_bytes().replace(b"1", b"2", 1))
    with pytest.raises(Refusal, match=original.name):
        restore_museum(tmp_path / "bag")


def test_export_says_when_an_original_is_damaged(museum, tmp_path):
    storage.write(storage.original_key(museum.record(museum.publish())["sha256"]), b"rot")
    with pytest.raises(Refusal, match="1 originals are missing or changed"):
        export_museum(tmp_path / "bag")
