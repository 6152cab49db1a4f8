"""The whole museum as a BagIt bag (RFC 8493), and back."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import bagit
from alembic import command
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from pydantic_core import to_json
from sqlalchemy import Connection, DateTime, Integer, MetaData, Table, func, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs, spreadsheets, storage
from dance_museum.server.catalogue.changes import chunked
from dance_museum.server.curation import ownership
from dance_museum.server.curation.importing.export import catalogue_rows
from dance_museum.server.curation.originals import needed_originals
from dance_museum.server.database import Base, alembic_config, engine, open_session
from dance_museum.server.errors import Refusal
from dance_museum.server.preservation.rebuilding import KEPT_TABLES
from dance_museum.server.settings import settings

_SCHEMA = "Dance-Museum-Schema"
_GUIDE = """\
This is the archive of a dance museum. It holds private details and password hashes: keep it private.

originals/      Every uploaded file, unchanged, named by its SHA-256 and its own ending. Motion captures are BVH text.
records/        The database, one JSON object a line. Times are UTC. A recording's or attachment's "sha256" names its
                file, and fields that end in "_id" name the "id" of another record.
catalogue.csv   The recordings again, one a row, with their dance, performer, performance and capture rig.

A capture is to be read with its recording's corrections: joints, up_axis, mirror, frame_rate, trim_start, trim_end.
"dancer" says which of the file's ROOTs the recording is. "dance-museum restore" makes a museum of this archive again.
"""


def export_museum(folder: Path) -> int:
    """Write the bag into a new or empty folder, and return the number of originals in it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} is not an empty folder.")
    with engine().connect() as connection:
        # A backup that looks at the wrong folder must not seem to have worked.
        if not _in_use(connection, Base.metadata.sorted_tables):
            raise Refusal("This museum is empty. Is DANCE_MUSEUM_DATA_DIR, or the database's address, the right one?")
    (folder / "records").mkdir(0o700, parents=True)
    (folder / "catalogue.csv").touch(0o600)
    # A mounted folder may be another user's. What goes into it is private in any case.
    with contextlib.suppress(PermissionError):
        folder.chmod(0o700)
    (folder / "README.txt").write_text(_GUIDE, "utf-8")
    with open_session() as session:
        connection = _snapshot(session)
        for table in (Base.metadata.tables[name] for name in KEPT_TABLES):
            with (folder / "records" / f"{table.name}.jsonl").open("wb") as lines:
                rows = connection.execute(select(table).order_by(*table.primary_key)).mappings()
                lines.writelines(to_json(dict(row)) + b"\n" for row in rows)
        (folder / "catalogue.csv").write_bytes(spreadsheets.write_csv(catalogue_rows(session)))
        files = {sha256: name for sha256, name in session.execute(select(needed_originals()))}  # noqa: C416
        schema = MigrationContext.configure(connection).get_current_revision()
    names = _copy_originals(files, folder / "originals")
    about = {
        "Source-Organization": settings().institution,
        "Dance-Museum-Version": version("dance-museum"),
        _SCHEMA: schema,
    }
    bag = bagit.make_bag(str(folder), about, checksums=["sha256"])
    (folder / "data").chmod(0o700)
    damaged = [
        sha256
        for sha256, name in names.items()
        if bag.entries.get(f"data/originals/{name}", {}).get("sha256") != sha256
    ]
    if damaged:
        raise Refusal(f"The archive was written, but {len(damaged)} originals are missing or changed. Run `check`.")
    return len(names)


def _snapshot(session: Session) -> Connection:
    """A connection that sees the database as of one moment, while others go on writing."""
    if engine().dialect.name != "sqlite":
        return session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    session.connection().exec_driver_sql("BEGIN")
    return session.connection()


def _copy_originals(files: dict[str, str | None], folder: Path) -> dict[str, str]:
    folder.mkdir(0o700)
    names = {}
    for sha256, sent_as in files.items():
        ending = (sent_as or ".bvh").rpartition(".")[2].lower()
        names[sha256] = f"{sha256}.{ending}" if ending.isalnum() and ending.isascii() and len(ending) < 10 else sha256
        if storage.exists(storage.original_key(sha256)):
            with storage.open_file(storage.original_key(sha256)) as source, (folder / names[sha256]).open("wb") as copy:
                shutil.copyfileobj(source, copy)
    return names


def restore_museum(folder: Path) -> None:
    """Fill an empty museum from a bag, of this release or an earlier one, and queue the analysis."""
    try:
        bag = bagit.Bag(str(folder))
        bag.validate()
    except bagit.BagError as error:
        raise Refusal(f"{folder} is not a sound archive: {error}") from None
    schema, config = bag.info.get(_SCHEMA), alembic_config()
    if schema not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
        raise Refusal(f"{folder} was not exported by this release of the museum, or by an earlier one.")
    originals = {file.name.partition(".")[0]: file for file in (folder / "data/originals").glob("*")}
    with (folder / "data/records/recordings.jsonl").open("rb") as recordings:
        ids = {json.loads(line)["id"] for line in recordings}
    _clear_if_empty()
    ownership.require_room_for(originals.keys() | ids)
    for sha256, file in originals.items():
        with file.open("rb") as stream:
            storage.write(storage.original_key(sha256), stream)
    # The rows go into the tables as they were when the bag was made; the migrations then bring them up to date.
    command.upgrade(config, schema)
    with engine().begin() as connection:
        tables = _reflected(connection)
        for table in tables.sorted_tables:
            if (lines := folder / "data/records" / f"{table.name}.jsonl").is_file():
                _load(connection, table, lines)
        # In one transaction with the rows: an interrupted restore leaves an empty museum, or one that finishes itself.
        jobs.enqueue_before_upgrade(connection, "rebuild")
    command.upgrade(config, "head")


def _reflected(connection: Connection) -> MetaData:
    tables = MetaData()
    tables.reflect(connection)
    return tables


def _in_use(connection: Connection, tables: list[Table]) -> bool:
    # A museum that was only started holds its revision and a setup link.
    kept = (table for table in tables if table.name in KEPT_TABLES and table.name not in ("revision", "credentials"))
    return any(connection.scalar(select(func.count()).select_from(table)) for table in kept)


def _clear_if_empty() -> None:
    with engine().begin() as connection:
        tables = _reflected(connection)
        ours = [table for table in tables.sorted_tables if table.name in (*Base.metadata.tables, "alembic_version")]
        if _in_use(connection, ours):
            raise Refusal("This museum already has records or accounts. Restore into an empty one.")
        tables.drop_all(connection, ours)


def _load(connection: Connection, table: Table, lines: Path) -> None:
    connection.execute(table.delete())
    for rows in chunked(_rows(table, lines), 1000):
        connection.execute(table.insert(), rows)
    if connection.dialect.name == "postgresql" and "id" in table.c and isinstance(table.c.id.type, Integer):
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))


def _rows(table: Table, lines: Path) -> Iterator[dict[str, Any]]:
    times = [column.name for column in table.c if isinstance(column.type, DateTime)]
    with lines.open("rb") as stream:
        for row in map(json.loads, stream):
            yield row | {
                name: datetime.fromisoformat(row[name]).astimezone(UTC).replace(tzinfo=None)
                for name in times
                if row[name]
            }
