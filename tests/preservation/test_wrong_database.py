import shutil

import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from dance_museum.server.curation import ownership
from dance_museum.server.database import open_session
from dance_museum.server.errors import Refusal
from dance_museum.server.preservation.archive import export_museum, restore_museum
from tests.support.museums import opened
from tests.support.servers import run

WALTZ, POLKA = (dance_bvh(dance, 1, 1) for dance in ("waltz", "polka"))
OTHERS = {
    "empty": lambda museum: None,
    "only an account": lambda museum: museum.curator,
    "other records": lambda museum: museum.publish(POLKA),
    "other records of the same file": lambda museum: museum.publish(WALTZ),
    "a pending removal of the same file": lambda museum: museum.curator.delete(
        f"/curation/recordings/{museum.upload(WALTZ)}"
    ),
}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def store(tmp_path):
    with opened(data_dir=tmp_path / "right") as museum:
        museum.publish(WALTZ)
    return tmp_path / "right/files"


@pytest.mark.parametrize("contents", OTHERS)
def test_another_database_is_refused_and_removes_nothing(store, tmp_path, contents):
    before = files(store)
    with opened(data_dir=tmp_path / "wrong") as museum:
        OTHERS[contents](museum)
    done = run("check", data_dir=tmp_path / "wrong", storage_url=store)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"The files in {store} belong to another database" in done.stderr
    with opened(data_dir=tmp_path / "wrong", storage_url=store) as museum:
        museum.work("remove_unused_file", "remove_stale_files")
    assert files(store) == before


@pytest.mark.parametrize("command", ["serve --demo --port 0", "worker", "rebuild", "export {}/bag", "import {}/a.bvh"])
def test_no_command_works_on_the_files_of_another_database(store, postgresql, tmp_path, command):
    (tmp_path / "a.bvh").write_bytes(POLKA)
    before = files(store)
    done = run(*command.format(tmp_path).split(), data_dir=store.parent, database_url=postgresql.new_database())
    assert (done.returncode, "belong to another database" in done.stderr) == (1, True)
    assert files(store) == before


def test_originals_alone_show_that_a_database_is_not_theirs(store, tmp_path):
    shutil.rmtree(store / "derived")
    with opened(data_dir=store.parent), open_session() as session:
        ownership.require_own(session)
    with opened(data_dir=tmp_path / "wrong", storage_url=store), open_session() as session, pytest.raises(Refusal):
        ownership.require_own(session)


def test_an_archive_is_restored_beside_its_own_files_but_not_beside_others(store, tmp_path):
    with opened(data_dir=tmp_path / "other") as museum:
        museum.publish(POLKA)
        export_museum(tmp_path / "bag")
    before = files(store)
    with opened(data_dir=tmp_path / "new", storage_url=store), pytest.raises(Refusal, match="another database"):
        restore_museum(tmp_path / "bag")
    assert files(store) == before
    with opened(data_dir=tmp_path / "new", storage_url=tmp_path / "other/files"), open_session() as session:
        restore_museum(tmp_path / "bag")
        ownership.require_current(session)


def test_a_database_that_missed_uploads_fails_the_check_and_removes_nothing(store, tmp_path):
    with opened(data_dir=store.parent) as museum:
        museum.curator = museum.signed_in("second")
        museum.curator.delete(f"/curation/recordings/{museum.upload(POLKA)}")
    earlier = shutil.copytree(store.parent, tmp_path / "earlier", ignore=shutil.ignore_patterns("files"))
    with opened(data_dir=store.parent) as museum:
        museum.curator = museum.signed_in("third")
        museum.publish(POLKA)
        museum.publish(dance_bvh("salsa", 1, 1))
    before = files(store)

    done = run("check", data_dir=earlier, storage_url=store)
    assert (done.returncode, "only copy" in done.stderr, "out of date" in done.stderr) == (1, True, True)
    with opened(data_dir=earlier, storage_url=store) as museum:
        museum.work("remove_unused_file")
    assert files(store) == before


def test_what_an_interrupted_upload_left_does_not_discredit_the_database(store):
    with opened(data_dir=store.parent) as museum:
        museum.curator = museum.signed_in("second")
        storage.write(storage.original_key("a" * 64), b"left")
        museum.curator.delete(f"/curation/recordings/{museum.publish(POLKA)}")
        museum.work("remove_unused_file")
        assert len(storage.keys("originals")) == 2
    done = run("check", data_dir=store.parent)
    assert (done.returncode, done.stdout.count("orphaned"), "only copy" in done.stderr) == (0, 1, True)
