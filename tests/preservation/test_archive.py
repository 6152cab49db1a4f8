import hashlib
import json
import os
import shutil
import sys
from unittest.mock import Mock

import bagit
import pytest
from sqlalchemy import func, select, update

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import write_bvh
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation.tables import Dismissal
from dance_museum.server.database import Base, open_session
from dance_museum.server.errors import Refusal
from dance_museum.server.preservation import archive
from dance_museum.server.preservation.archive import export_museum, restore_museum
from dance_museum.server.preservation.rebuilding import KEPT_TABLES
from dance_museum.server.settings import settings
from tests.support import media
from tests.support.museums import opened
from tests.support.servers import Command, run


def filled(museum):
    """Something in every table that people fill."""
    id = museum.publish(title="Ζορμπάς", dance="Sirtaki", performer="Dancer A", rig="Studio", experience="salsa=2.5")
    museum.curator.put(f"/curation/recordings/{id}/file?version=1", files={"file": ("b.bvh", dance_bvh("polka", 1, 3))})
    museum.attach(id, "song.mp3", media.mp3("Marker"), kind="audio")
    museum.curator.delete(f"/curation/recordings/{museum.publish()}")
    museum.edit(museum.record(id)["dance_id"], "dances", name="Syrtaki")
    pair = sorted([id, museum.publish()])
    with open_session() as session, session.begin():
        session.add(Dismissal(first_id=pair[0], second_id=pair[1]))
    museum.work()
    note = {"start": 0, "end": 1, "text": "A turn"}
    museum.curator.post(f"/curation/recordings/{id}/annotations", json=note).raise_for_status()
    museum.work()
    return id


def contents(names=KEPT_TABLES):
    with open_session() as session:
        tables = [Base.metadata.tables[name] for name in names if name != "revision"]
        # A rebuild reads every recording once more, and tells mirrors when an attachment's copy is there again.
        again = {"recordings.readings", "publications.revision", "publications.changed_at"}
        kept = {table: [column for column in table.c if str(column) not in again] for table in tables}
        rows = {
            table.name: session.execute(select(*kept[table]).order_by(*table.primary_key)).all() for table in tables
        }
    return rows, {key: storage.read(key) for key in storage.keys("originals")}


def row_counts():
    with open_session() as session:
        tables = (table for table in Base.metadata.sorted_tables if table.name not in ("clocks", "retrainings"))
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
        for after, was in zip(contents(), before, strict=True):
            assert [name for name in after | was if after.get(name) != was.get(name)] == []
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


def test_an_empty_museum_is_not_exported_as_if_it_were_a_backup(museum, tmp_path):
    with pytest.raises(Refusal, match="is empty"):
        export_museum(tmp_path / "bag")


@pytest.mark.parametrize("upgrades", [0, 1])
def test_an_interrupted_restore_can_be_run_again_or_finishes_itself(museum, tmp_path, monkeypatch, upgrades):
    sound, spoilt = museum.publish(), museum.publish()
    museum.edit(spoilt, joints={"head": "NoSuchJoint"})
    export_museum(tmp_path / "bag")
    steps = iter([*[archive.command.upgrade] * upgrades, Mock(side_effect=KeyboardInterrupt)])
    with opened(data_dir=tmp_path / "new") as restored:
        with monkeypatch.context() as patch:
            patch.setattr(archive.command, "upgrade", lambda *arguments: next(steps)(*arguments))
            with pytest.raises(KeyboardInterrupt):
                restore_museum(tmp_path / "bag")
        if not upgrades:
            restore_museum(tmp_path / "bag")
        restored.work("rebuild", "read")
        # The spoilt one was shown by an earlier reading, which no archive holds.
        (shown,) = restored.visitor.get("/recordings").json()["items"]
        assert shown["id"] == sound
        assert restored.site.get(shown["poster_url"]).status_code == 200


def test_rebuilding_derives_search_words_again(museum):
    museum.publish(title="Sirtaki")
    with open_session() as session, session.begin():
        session.execute(update(Recording).values(search_text=""))
        jobs.enqueue(session, "rebuild")
    museum.work("rebuild")
    assert len(museum.visitor.get("/recordings", params={"q": "sirtaki"}).json()["items"]) == 1


def test_commands_say_in_a_line_what_cannot_be_reached(museum, tmp_path):
    museum.upload()
    export_museum(tmp_path / "bag")
    done = run("export", tmp_path / "bag/bagit.txt/below", data_dir=settings().data_dir)
    assert (done.returncode, done.stderr.count("\n"), "Not a directory" in done.stderr) == (1, 1, True)
    done = run("restore", tmp_path / "bag", data_dir=tmp_path / "new", database_url=f"sqlite:///{tmp_path}/no/such")
    assert done.stderr == "Error: The database cannot be used: unable to open database file\n"


def test_a_dismissed_duplicate_outlasts_a_restore_and_a_rebuild_but_not_its_file(museum, tmp_path):
    def reported(museum):
        museum.work()
        return len(museum.curator.get("/curation/duplicates").json()["items"])

    take = dance("salsa", 0, 5)
    original, copy = (museum.upload(write_bvh(body)) for body in (take, take.clip(1, 5)))
    assert reported(museum) == 1
    museum.curator.delete(f"/curation/duplicates/{original}/{copy}").raise_for_status()
    export_museum(tmp_path / "bag")
    with opened(data_dir=tmp_path / "new") as restored:
        # A restore ends with a rebuild.
        restore_museum(tmp_path / "bag")
        restored.curator = restored.client(headers=museum.curator.headers)
        assert reported(restored) == 0
        other = {"file": ("other.bvh", write_bvh(take.clip(0, 4)))}
        restored.curator.put(f"/curation/recordings/{copy}/file?version=1", files=other).raise_for_status()
        assert reported(restored) == 1


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setpriv"), reason="needs root and setpriv")
def test_export_fills_another_users_folder_and_keeps_the_contents_private(museum, tmp_path):
    museum.upload()
    mounted = tmp_path / "mounted"
    mounted.mkdir()
    mounted.chmod(0o777)
    shutil.chown(mounted, "nobody")
    # Without this capability, root is refused a change of mode as anybody else is.
    program = ["setpriv", "--bounding-set=-fowner", "--inh-caps=-fowner", sys.executable, "-m", "dance_museum"]
    with Command("export", mounted, program=program, data_dir=settings().data_dir) as export:
        assert export.process.wait() == 0
    assert [path.stat().st_mode & 0o777 for path in (mounted, mounted / "data")] == [0o777, 0o700]
    bagit.Bag(str(mounted)).validate()
