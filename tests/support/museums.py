"""Museums for tests: empty or with the demo collection, in this process or served."""

import os
import shutil
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient
from filelock import FileLock
from sqlalchemy import create_engine, delete, func, insert, select, text, update

from dance_museum.choreography import dance_bvh
from dance_museum.server import database, jobs, settings, subjects
from dance_museum.server.accounts import credentials
from dance_museum.server.accounts.tables import Account
from dance_museum.server.app import create_app
from dance_museum.server.jobs import broker, runner
from dance_museum.server.jobs.kinds import KINDS
from dance_museum.server.jobs.tables import Job
from tests.support.servers import PostgreSQL, Site, environment

#: Runs a test that uses `museum` once on each database.
both_databases = pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])


class Museum:
    """A museum in this process. `visitor` and `curator` are HTTP clients whose paths start after /api/v1."""

    def __init__(self, portal):
        self.portal = portal
        subjects.load()
        database.migrate()
        self.app = create_app()
        self.visitor = self.client()
        self.site = self.client(root="")

    @cached_property
    def curator(self):
        return self.signed_in("head curator", "administrator")

    def client(self, root="/api/v1", **options):
        client = TestClient(self.app, base_url=settings.settings().public_url + root, **options)
        # All requests share one event loop, as they do in a server.
        client.portal = self.portal
        return client

    def signed_in(self, name, role="curator"):
        with database.open_session() as session, session.begin():
            _, token = credentials.issue(session, "token", Account(name=name, role=role, password_hash=""))
        return self.client(headers={"Authorization": f"Bearer {token}"})

    def upload(self, bvh=None, name="capture.bvh", **cells):
        """Upload with catalogue columns, and return the id. By default, another three seconds of waltz."""
        self.uploads = getattr(self, "uploads", 0) + 1
        content = dance_bvh("waltz", self.uploads, 3) if bvh is None else bvh
        reply = self.curator.post("/recordings", files={"file": (name, content)}, data=cells)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def publish(self, bvh=None, **cells):
        """Upload as published, and read the file. The analyses are left for `work`."""
        id = self.upload(bvh, status="published", **cells)
        self.work("read")
        return id

    def further_dancers(self, id):
        rows = self.curator.get("/curation/recordings", params={"id": id, "whole_files": True}).json()["items"]
        return [row["id"] for row in reversed(rows) if row["id"] != id]

    def publish_couple(self, bvh, **cells):
        """Publish both dancers of a file, with the same licence and right to download."""
        first = self.publish(bvh, **cells)
        (second,) = self.further_dancers(first)
        self.edit(second, **{name: self.record(first)[name] for name in ("status", "licence", "downloadable")})
        self.work("read")
        return first, second

    def attach(self, id, name, content, **form):
        reply = self.curator.post(f"/curation/recordings/{id}/attachments", files={"file": (name, content)}, data=form)
        self.work("remove_metadata")
        return reply.raise_for_status().json()["id"]

    def record(self, id, kind="recordings"):
        return self.curator.get(f"/curation/{kind}/{id}").raise_for_status().json()

    def edit(self, id, kind="recordings", **values):
        edit = {"version": self.record(id, kind)["version"], **values}
        reply = self.curator.patch(f"/curation/{kind}/{id}", json=edit)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def work(self, *kinds):
        """Run the pending jobs, of these kinds or of all, here and without waiting out their delays."""
        while True:
            looked = database.now()
            while runner.run_next(kinds or list(KINDS)):
                pass
            with database.open_session() as session, session.begin():
                if not jobs.pending(session, kinds or None):
                    return
                assert session.execute(
                    update(Job)
                    .where(Job.run_after > looked, Job.kind.in_(kinds or list(KINDS)))
                    .values(run_after=database.now())
                ).rowcount, "the pending jobs wait for others"


def everything_stored():
    with database.open_session() as session:
        rows = [row for table in database.Base.metadata.sorted_tables for row in session.execute(select(table))]
    return "\n".join(repr(tuple(row)) for row in rows).lower()


def copy_rows(source_url, target_url):
    """Into a migrated PostgreSQL database. `restore` would leave out what is derived, which is slow to make."""
    subjects.load()
    with create_engine(source_url).connect() as source, create_engine(target_url).begin() as target:
        for table in database.Base.metadata.sorted_tables:
            target.execute(delete(table))
            for rows in source.execute(select(table)).mappings().partitions(500):
                target.execute(insert(table), [dict(row) for row in rows])
            if (counted := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, counted.name)
                target.execute(select(func.setval(sequence, func.max(counted))))
        target.execute(text("ANALYZE"))


@contextmanager
def opened(**values):
    """Point this process at the museum with these settings."""
    with pytest.MonkeyPatch.context() as patch, start_blocking_portal() as portal:
        wanted = environment(**values)
        for name in os.environ.keys() - wanted.keys():
            patch.delenv(name)
        for name, value in wanted.items() - os.environ.items():
            patch.setenv(name, value)
        settings.reload()
        try:
            yield Museum(portal)
        finally:
            broker.flush()
            database.engine().dispose()
            database.lookup_engine().dispose()
            settings.reload()


def withhold_jobs():
    """Drop the pending jobs before a museum is served, where training the similarity model would only slow a test."""
    with database.open_session() as session, session.begin():
        session.execute(delete(Job))


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def museum(request, database_kind, tmp_path):
    url = request.getfixturevalue("postgresql").new_database() if database_kind == "postgresql" else ""
    with opened(data_dir=tmp_path / "museum", database_url=url) as opened_museum:
        yield opened_museum


@pytest.fixture(scope="session")
def demo_data(tmp_path_factory):
    """The data folder that `serve --demo` leaves, made once a run. DANCE_MUSEUM_DEMO_CACHE keeps it between runs."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    folder = Path(os.environ.get("DANCE_MUSEUM_DEMO_CACHE", base / "demo"))
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with Site("--demo", data_dir=base / "unfinished-demo") as site:
                site.wait_until_idle()
            shutil.move(base / "unfinished-demo", folder)
    return folder


@pytest.fixture
def demo(request, database_kind, demo_data, tmp_path):
    """A copy of the analysed demo museum, in this process."""
    url = request.getfixturevalue("postgresql").new_database() if database_kind == "postgresql" else ""
    with opened(data_dir=(folder := shutil.copytree(demo_data, tmp_path / "demo")), database_url=url) as opened_museum:
        if url:
            copy_rows(f"sqlite:///{folder}/museum.sqlite", url)
        yield opened_museum


@pytest.fixture(scope="session")
def demo_site(demo_data, tmp_path_factory):
    """The analysed demo museum, served. It is shared: a test that writes serves its own copy of `demo_data`."""
    with Site(data_dir=shutil.copytree(demo_data, tmp_path_factory.mktemp("served") / "demo")) as site:
        yield site
