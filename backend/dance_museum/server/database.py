"""The database: engine, sessions, shared column types and migrations."""

import secrets
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Engine, MetaData, Text, TypeDecorator, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session, SessionTransaction

from dance_museum.server.settings import per_museum, settings

if TYPE_CHECKING:
    from alembic.config import Config


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    """A permanent public id. It is random, so it reveals nothing about unpublished records."""
    return "".join(secrets.choice("23456789abcdefghjkmnpqrstuvwxyz") for _ in range(12))


class UtcTime(TypeDecorator[datetime]):
    """Aware UTC times on both databases; SQLite itself drops the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: UtcTime,
        list[str]: JSON,
        list[dict[str, Any]]: JSON,
        dict[str, Any]: JSON,
    }


@per_museum
def engine() -> Engine:
    url = make_url(settings().database_url or f"sqlite:///{settings().local_file('museum.sqlite')}")
    if url.get_backend_name() != "sqlite":
        return create_engine(url, pool_size=10, max_overflow=30, pool_pre_ping=True, hide_parameters=True)
    # The driver opens a transaction only at the first write, so SQLite reads like PostgreSQL's READ COMMITTED.
    created = create_engine(url, pool_size=10, max_overflow=30, connect_args={"timeout": 60}, hide_parameters=True)
    event.listen(created, "connect", _configure_sqlite)
    return created


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")


def open_session() -> Session:
    return Session(engine(), expire_on_commit=False)


@event.listens_for(Session, "after_transaction_end")
def _forget(session: Session, transaction: SessionTransaction) -> None:
    """`Session.info` holds notes for the current transaction only."""
    if transaction.parent is None:
        session.info.clear()


def upsert(table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return sqlite.insert(table) if engine().dialect.name == "sqlite" else postgresql.insert(table)


def alembic_config() -> "Config":
    from alembic.config import Config

    package = Path(__file__).parents[1]
    # A wheel holds the migrations inside the package; a checkout keeps them at its top.
    folder = package / "migrations" if (package / "migrations").is_dir() else package.parents[1] / "migrations"
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate() -> None:
    from alembic import command

    command.upgrade(alembic_config(), "head")
