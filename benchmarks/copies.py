"""A throw-away copy of a built museum, on SQLite or PostgreSQL, whose jobs nobody runs."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tests.support.museums import copy_rows
from tests.support.servers import PostgreSQL, Redis, run


@contextmanager
def copied(museum: Path, postgresql: bool) -> Iterator[dict[str, object]]:
    """The copy's settings."""
    with tempfile.TemporaryDirectory(dir=museum.parent) as folder, ExitStack() as stack:
        settings: dict[str, object] = {"data_dir": folder, "broker_url": stack.enter_context(Redis()).url}
        # A stored file is replaced and never changed, so a link to it is as good as a copy.
        shutil.copytree(museum / "files", Path(folder, "files"), copy_function=os.link)
        if postgresql:
            settings["database_url"] = url = stack.enter_context(PostgreSQL()).new_database()
            run("migrate", **settings).check_returncode()
            copy_rows(f"sqlite:///{museum}/museum.sqlite", url)
        else:
            with closing(sqlite3.connect(museum / "museum.sqlite")) as source:
                source.backup(stack.enter_context(closing(sqlite3.connect(Path(folder, "museum.sqlite")))))
        yield settings
