"""A throw-away copy of a built museum, on SQLite or PostgreSQL, whose jobs nobody runs."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import create_engine, delete, func, insert, select, text

from dance_museum.server import subjects
from dance_museum.server.database import Base
from tests.support.servers import PostgreSQL, run


@contextmanager
def copied(museum: Path, postgresql: bool) -> Iterator[dict[str, object]]:
    """The copy's settings."""
    with tempfile.TemporaryDirectory(dir=museum.parent) as folder, ExitStack() as stack:
        settings: dict[str, object] = {"data_dir": folder, "broker_url": "memory://"}
        # A stored file is replaced and never changed, so a link to it is as good as a copy.
        shutil.copytree(museum / "files", Path(folder, "files"), copy_function=os.link)
        if postgresql:
            settings["database_url"] = url = stack.enter_context(PostgreSQL()).new_database()
            run("migrate", **settings).check_returncode()
            _copy_rows(f"sqlite:///{museum}/museum.sqlite", url)
        else:
            with closing(sqlite3.connect(museum / "museum.sqlite")) as source:
                source.backup(stack.enter_context(closing(sqlite3.connect(Path(folder, "museum.sqlite")))))
        yield settings


def _copy_rows(source_url: str, target_url: str) -> None:
    """`restore` would leave out what is derived, and making that again takes most of an hour."""
    subjects.load()
    with create_engine(source_url).connect() as source, create_engine(target_url).begin() as target:
        for table in Base.metadata.sorted_tables:
            target.execute(delete(table))
            for rows in source.execute(select(table)).mappings().partitions(500):
                target.execute(insert(table), [dict(row) for row in rows])
            if (counted := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, counted.name)
                target.execute(select(func.setval(sequence, func.max(counted))))
        target.execute(text("ANALYZE"))
