"""Alembic's entry point. `dance-museum serve` runs it; so does `alembic` in a checkout."""

from typing import Any, Literal

from alembic import context

from dance_museum.server import subjects
from dance_museum.server.database import Base, UtcTime, engine

#: Any number that no other program on the same PostgreSQL database locks.
_MIGRATION_LOCK = 0x64616E6365


def _render(kind: str, item: Any, _: object) -> str | Literal[False]:
    """Keep migrations free of the application's code, which will change after them."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcTime) else False


subjects.load()
with engine().connect() as connection:
    sqlite = connection.dialect.name == "sqlite"
    if sqlite:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # SQLite alters a table by copying and dropping it, which would cascade to the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    context.configure(connection, target_metadata=Base.metadata, render_as_batch=sqlite, render_item=_render)
    context.run_migrations()
    connection.commit()
    connection.invalidate()
