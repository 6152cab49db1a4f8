"""The order of changes: one writer at a time, and the record of what the public was shown."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, or_, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import get_history

from dance_museum.server import jobs
from dance_museum.server.catalogue.tables import (
    Attachment,
    Dance,
    Performance,
    Performer,
    Publication,
    Record,
    Recording,
    Revision,
    Rig,
)
from dance_museum.server.catalogue.visibility import visible
from dance_museum.server.database import Notes, engine, now, upsert

T = TypeVar("T")

log = logging.getLogger(__name__)

#: The column by which recordings refer to each kind of record.
REFERENCES: dict[type[Record], Any] = {
    Recording: Recording.id,
    Dance: Recording.dance_id,
    Performer: Recording.performer_id,
    Performance: Recording.performance_id,
    Rig: Recording.rig_id,
}


def chunked(values: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for one SQL `IN`."""
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))


@dataclass
class _Changes(Notes):
    #: The transaction's revision, once it has the lock.
    revision: int | None = None
    touched: defaultdict[type[Record], set[str]] = field(default_factory=lambda: defaultdict(set))
    #: The performances that each touched recording was in, which a deleted or moved one no longer says at the commit.
    was_in: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    published: bool = False

    def before_commit(self, session: Session) -> None:
        _announce(session, self)

    def after_commit(self) -> None:
        if self.revision and self.published:
            _settle(self.revision)


def lock(session: Session) -> int:
    """Be the catalogue's only writer until this transaction ends, and return its revision.

    Call it before reading what you will change. Revisions thus commit in order, and a feed that follows them misses
    nothing.
    """
    noted = _Changes.of(session)
    if noted.revision is None:
        with session.no_autoflush:
            step = update(Revision).values(number=Revision.number + 1).returning(Revision.number)
            noted.revision = session.execute(step).scalar_one()
    return noted.revision


def touch(session: Session, record: Record) -> None:
    """Note that a record changed or was deleted, so that the recordings which show it are announced on commit."""
    lock(session)
    kind, id = (Recording, record.recording_id) if isinstance(record, Attachment) else (type(record), record.id)
    noted = _Changes.of(session)
    noted.touched[kind].add(id)
    if isinstance(record, Recording):
        noted.was_in[id].update([record.performance_id, *get_history(record, "performance_id").deleted])
        if get_history(record, "performance_id").deleted:
            jobs.emit(session, jobs.Event.REGROUPING)


def _announce(session: Session, noted: _Changes) -> None:
    affected = noted.touched.pop(Recording, set())
    for kind, ids in noted.touched.items():
        for chunk in chunked(ids):
            affected.update(session.scalars(select(Recording.id).where(REFERENCES[kind].in_(chunk))))
    performances = set[str]()
    for chunk in chunked(affected):
        public = select(Recording.id, Recording.performance_id).where(Recording.id.in_(chunk), visible())
        shown = dict(session.execute(public).all())
        announced = select(Publication.recording_id).where(Publication.recording_id.in_(chunk), ~Publication.withdrawn)
        shown_before = set(session.scalars(announced))
        if shown.keys() != shown_before:
            jobs.emit(session, jobs.Event.VISIBILITY)
        if shown or shown_before:
            jobs.emit(session, jobs.Event.PUBLIC_CHANGE)
            _publish(session, {id: id not in shown for id in shown.keys() | shown_before})
        performances.update(shown.values(), *(noted.was_in[id] for id in shown_before))
    # A record shows its partners and their attachments, and offers an original only with their rights.
    for chunk in chunked(performances):
        together = session.scalars(select(Recording.id).where(Recording.performance_id.in_(chunk), visible()))
        if partners := set(together) - affected:
            _publish(session, dict.fromkeys(partners, False))


def _publish(session: Session, withdrawn: dict[str, bool]) -> None:
    time, insert = now(), upsert(Publication)
    change = {"revision": lock(session), "changed_at": time, "settled": False}
    session.execute(
        insert.on_conflict_do_update(
            index_elements=["recording_id"], set_={**change, "withdrawn": insert.excluded.withdrawn}
        ),
        [{"recording_id": id, "published_at": time, "withdrawn": gone, **change} for id, gone in withdrawn.items()],
    )
    session.execute(update(Revision).values(public=Revision.number))
    _Changes.of(session).published = True


def _settle(revision: int) -> None:
    """Stamp the changes up to a committed revision again, so that no stamp is earlier than its change could be seen.

    If this fails, the next public change does it. Rows that a later writer holds are left to that writer.
    """
    unsettled = select(Publication.recording_id).where(~Publication.settled, Publication.revision <= revision)
    chosen = Publication.recording_id.in_(unsettled.with_for_update(skip_locked=True))
    try:
        with engine().begin() as connection:
            connection.execute(update(Publication).where(chosen).values(changed_at=now(), settled=True))
    except OperationalError as error:
        log.warning("Could not settle the datestamps: %s", error.orig)


def changed_since(time: datetime) -> ColumnElement[bool]:
    """Holds for every change that a reader who began at this time could not see, and needs no wait for a writer."""
    return or_(Publication.changed_at >= time, ~Publication.settled)
