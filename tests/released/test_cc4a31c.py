"""What people stored with the first release opens whole: its data folder, its PostgreSQL database and its archive."""

import hashlib
import json
import tarfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from dance_museum.server.database import Base, engine, open_session
from dance_museum.server.preservation.archive import restore_museum
from dance_museum.server.preservation.fixity import check
from tests.released.answers import answers
from tests.support.importing import outcomes, send
from tests.support.museums import everything_stored, opened

FORMS = ["folder", "postgresql", "archive into sqlite", "archive into postgresql"]
#: Work that was waiting gets done, and an archive's analyses are made again.
VOLATILE = {"pending_jobs", "measures", "revision", "changed_at"}


@contextmanager
def upgraded(form, folder, postgresql):
    with tarfile.open(Path(__file__).with_name("cc4a31c.tar.xz")) as packed:
        packed.extractall(folder, filter="data")
    written = folder / ("postgresql" if form == "postgresql" else "sqlite")
    url = postgresql.new_database() if "postgresql" in form else ""
    if form == "postgresql":
        with psycopg.connect(url) as connection:
            connection.execute((written / "database.sql").read_text())
    with opened(data_dir=folder / "new" if "archive" in form else written, database_url=url) as museum:
        if "archive" in form:
            restore_museum(folder / "archive")
        told = json.loads((written / "told.json").read_text())
        museum.curator = museum.client(headers={"Authorization": told["token"]})
        yield museum, told["ids"], told["answers"]


def lost(old, new, path=""):
    """Where an answer no longer says what it said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old.keys() - VOLATILE for found in lost(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and old and isinstance(old[0], dict) and "id" in old[0]:
        return lost(*({item["id"]: item for item in items} for items in (old, new)), path)
    return [] if old == new else [path]


@pytest.mark.parametrize("form", FORMS)
def test_it_opens_whole(form, tmp_path, postgresql):
    with upgraded(form, tmp_path, postgresql) as (museum, ids, told):
        with engine().connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        if "archive" not in form:
            assert museum.visitor.get(f"/recordings/{ids['waltz']}/similar").json()["items"]
        museum.work()
        now = answers(museum.site, museum.curator)
        (partner,) = museum.further_dancers(ids["couple"])
        # Besides the work that was waiting, these are the changes that the changelog announces.
        announced = [
            lambda path: ids["waiting"] in path,
            lambda path: ids["masked"] in path and path.endswith((".title", ".version")),
            lambda path: "/performances" in path and path.endswith(".title"),
            lambda path: "/history" in path and path.endswith(".name"),
            lambda path: partner in path and path.endswith((".downloadable", ".version")),
            lambda path: path.startswith("./api") and path.endswith(".downloads"),
            lambda path: ".attachments." in path and (path.endswith(".url") or "/curation/" not in path),
        ]
        assert [path for path in lost(told, now) if not any(rule(path) for rule in announced)] == []
        assert museum.record(ids["waiting"])["state"] == "ready"
        assert [job["kind"] for job in museum.curator.get("/curation/jobs").json()["items"]] == ["read"]
        sign_in = {"name": "assistant", "password": "a long password"}
        assert museum.client().post("/session", json=sign_in).is_success
        with open_session() as session:
            assert check(session) == []

        waltz = museum.visitor.get(f"/recordings/{ids['waltz']}").json()
        shown = [(each["kind"], each["offset"]) for each in waltz["attachments"]]
        assert (shown, len(waltz["downloads"])) == ([("video", 2.5), ("image", 0.5), ("notation", 0.5)], 2)
        assert not [each for each in waltz["attachments"] if b"Marker" in museum.site.get(each["url"]).content]
        originals = [
            museum.site.get(each["url"], headers=museum.curator.headers)
            for each in museum.record(ids["waltz"])["attachments"]
        ]
        assert all(storage.exists(storage.original_key(hashlib.sha256(each.content).hexdigest())) for each in originals)
        assert "family" not in museum.site.get("/oai?verb=ListRecords&metadataPrefix=oai_dc").text.lower()
        assert museum.visitor.get("/recordings?q=family").json()["items"] == []
        assert museum.visitor.get(f"/recordings/{ids['couple']}/original.bvh").status_code == 403


@pytest.mark.parametrize("form", FORMS[:3])
def test_it_remembers_what_only_its_history_held(form, tmp_path, postgresql):
    with upgraded(form, tmp_path, postgresql) as (museum, ids, _):
        museum.work("rebuild", "read")
        files = {"erased.bvh": dance_bvh("waltz", 8, 2.5), "new.bvh": dance_bvh("twist", 1, 2), "old.mp3": b"sound"}
        sheet = (
            "file,identifier,title,performer,dance,audio\n"
            "erased.bvh,,,,,\n,waltz,Walz,,,\n,polka,,,,old.mp3\nnew.bvh,,,Dancer A.,Valse,\n"
        )
        report = send(museum, sheet, files)
        assert outcomes(report) == ["failed", "unchanged", "unchanged", "added"]
        added = museum.record(report["rows"][3]["recording_id"])
        assert (added["performer_name"], added["dance_name"]) == ("Dancer A", "Waltz")

        change, *_ = museum.curator.get(f"/curation/history?record_id={ids['polka']}").json()["items"]
        version = {"version": museum.record(ids["polka"])["version"]}
        museum.curator.post(f"/curation/history/{change['id']}/restore", json=version).raise_for_status()
        museum.work("read")
        assert [museum.record(ids["polka"])[name] for name in ("file_name", "state")] == ["b.bvh", "ready"]

        assert "marker town" in everything_stored()
        museum.curator.post(f"/curation/performers/{ids['deleted_performer']}/erase").raise_for_status()
        assert "marker town" not in everything_stored()


def test_the_upgrade_finishes_an_erasure_that_the_store_had_refused(tmp_path, postgresql):
    with upgraded("folder", tmp_path, postgresql) as (museum, ids, _):
        erased = dance_bvh("waltz", 8, 2.5)
        left = [
            storage.original_key(hashlib.sha256(erased).hexdigest()),
            storage.derived_key(ids["erased"], "bodies/a"),
        ]
        for key in left:
            storage.write(key, erased)
        museum.work()
        assert not any(map(storage.exists, left))
