"""The database: engine, sessions, shared column types and migrations."""

import secrets
import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self
from urllib.parse import quote
from weakref import WeakKeyDictionary

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    Engine,
    MetaData,
    Row,
    Select,
    Text,
    TypeDecorator,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.orm import DeclarativeBase, Session, SessionTransaction

from dance_museum.server.errors import Refusal
from dance_museum.server.settings import per_museum, settings

if TYPE_CHECKING:
    from alembic.config import Config

_SQLITE_OUTAGES = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")
#: SQLSTATEs: a lost connection, deadlock, full disk, too many connections, lock timeout, shutdown and I/O error.
_POSTGRESQL_OUTAGES = ("08", "40P01", "53100", "53300", "55P03", "57P", "58030")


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


def sqlite_url(name: str) -> str:
    """The address of a SQLite file in the data folder, whatever signs that folder's name holds."""
    return f"sqlite:///{quote(str(settings().local_file(name)))}"


def _engine(ping: bool, **options: Any) -> Engine:
    url = make_url(settings().database_url or sqlite_url("museum.sqlite"))
    if url.get_backend_name() != "sqlite":
        return create_engine(url, pool_pre_ping=ping, hide_parameters=True, **options)
    # The driver opens a transaction only at the first write, so SQLite reads like PostgreSQL's READ COMMITTED.
    created = create_engine(url, connect_args={"timeout": 60}, hide_parameters=True, **options)
    event.listen(created, "connect", _configure_sqlite)
    return created


@per_museum
def engine() -> Engine:
    return _engine(ping=True, pool_size=16, max_overflow=20, pool_use_lifo=True)


@per_museum
def lookup_engine() -> Engine:
    return _engine(ping=False, pool_size=6, max_overflow=0, pool_use_lifo=True, isolation_level="AUTOCOMMIT")


def look_up(query: Select, **arguments: Any) -> Sequence[Row]:
    """Rows in one exchange with the database, where a session takes four: a ping, BEGIN, the query and ROLLBACK."""

    def ask() -> Sequence[Row]:
        with lookup_engine().connect() as connection:
            return connection.execute(query, arguments).all()

    try:
        return ask()
    except DBAPIError as error:
        # The connection was lost while it lay idle, and the whole pool has now been renewed.
        if not error.connection_invalidated:
            raise
        return ask()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")


def is_outage(error: Exception) -> bool:
    """Whether the database was away, full or locked, so that the same statement may well succeed later."""
    if not isinstance(error, OperationalError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith(_SQLITE_OUTAGES)
    if state := getattr(error.orig, "sqlstate", None):
        return state.startswith(_POSTGRESQL_OUTAGES)
    # Without a statement, it came of connecting.
    return error.connection_invalidated or error.statement is None


def open_session() -> Session:
    return Session(engine(), expire_on_commit=False)


class Stage(Enum):
    """The steps before a commit, in their order."""

    #: Writes that follow from the transaction's changes. They may ask for jobs.
    CONSEQUENCES = auto()
    #: Last, so that job rows are locked briefly and never before another row.
    JOBS = auto()


class Notes:
    """What a subject keeps for the length of one transaction, and does at its commit. A rollback forgets it."""

    stage: ClassVar[Stage] = Stage.CONSEQUENCES

    @classmethod
    def of(cls, session: Session) -> Self:
        kept = _notes.setdefault(session.get_transaction() or session.begin(), {})
        if cls not in kept:
            kept[cls] = cls()
        return kept[cls]

    def before_commit(self, session: Session) -> None:
        pass

    def after_commit(self) -> None:
        pass


_notes: WeakKeyDictionary[SessionTransaction, dict[type[Notes], Any]] = WeakKeyDictionary()


def _notes_of(session: Session) -> list[Notes]:
    transaction = session.get_transaction()
    return list(_notes.get(transaction, {}).values()) if transaction else []


@event.listens_for(Session, "before_commit")
def _before_commit(session: Session) -> None:
    for stage in Stage:
        for notes in _notes_of(session):
            if notes.stage is stage:
                session.flush()
                notes.before_commit(session)


@event.listens_for(Session, "after_commit")
def _after_commit(session: Session) -> None:
    for notes in _notes_of(session):
        notes.after_commit()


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
    from alembic.util import CommandError

    try:
        command.upgrade(alembic_config(), "head")
    except CommandError as error:
        raise Refusal(f"The database is that of a later release, or of another program: {error}") from None
