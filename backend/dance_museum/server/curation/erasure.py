"""For withdrawn consent: removing recordings and performers with their history, and having the model forget them."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, delete, or_, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue.changes import chunked, lock
from dance_museum.server.catalogue.tables import Performance, Performer, Record, Recording
from dance_museum.server.curation import editing
from dance_museum.server.curation.removal import delete_recording
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.errors import Conflict

_FILE = ("sha256", "file_name", "size", "dancer")


def erase_recording(session: Session, id: str, author: str) -> None:
    _check_out(session, Recording, id)
    _erase(session, {id}, author)


def erase_performer(session: Session, id: str, author: str) -> None:
    _check_out(session, Performer, id)
    # Duplicates merged into this performer, and recordings deleted earlier, left personal details in the history.
    ids, found = set[str](), {id}
    while found:
        ids |= found
        found = _any(session, select(HistoryEntry.record_id), _after("merged_into"), found) - ids
    deleted = select(HistoryEntry.record_id).where(HistoryEntry.action == "deleted")
    recordings = _any(session, deleted, _before("performer_id"), ids)
    _erase(session, recordings | _any(session, select(Recording.id), Recording.performer_id, ids), author)
    session.execute(delete(Performer).where(Performer.id == id))
    _forget(session, ids)
    session.add(HistoryEntry(author=author, action="erased", kind="performer", record_id=id, before={}, after={}))


def _check_out(session: Session, kind: type[Record], id: str) -> None:
    """A record that was deleted can still be erased, since its history describes it."""
    lock(session)
    entries = session.scalars(select(HistoryEntry).filter_by(record_id=id, kind=editing.noun(kind))).all()
    if any("merged_into" in entry.after for entry in entries):
        raise Conflict(f"This {editing.noun(kind)} was merged into another. Erase that one.")
    if not any(entry.action == "deleted" for entry in entries):
        editing.find(session, kind, id)


def _erase(session: Session, ids: set[str], author: str) -> None:
    """Erase these recordings, of which some may have been deleted already.

    A file holds this person's motion whoever else is in it, so every recording made from it goes too. A file that was
    replaced may have been the wrong one, and stays if it is now somebody else's. All that stays of the rest is each
    file's hash, by which a bulk import refuses to bring it back.
    """
    current = _any(session, select(Recording.sha256), Recording.id, ids)
    files, performances = _ever(session, ids, "sha256"), _ever(session, ids, "performance_id")
    for made in _any(session, select(Recording), Recording.sha256, files):
        if made.sha256 in current or (made.performance_id in performances and made.reading.get("dancers", 1) > 1):
            ids.add(made.id)
            delete_recording(session, made, author)
    files = _ever(session, ids, "sha256")
    files -= _any(session, select(Recording.sha256), Recording.sha256, files)
    # Other dancers of these files may have been deleted already.
    created = select(HistoryEntry.record_id).where(
        HistoryEntry.action == "created", HistoryEntry.record_id.not_in(select(Recording.id))
    )
    ids |= _any(session, created.where(HistoryEntry.kind == "recording"), _after("sha256"), files)

    performances = _ever(session, ids, "performance_id")
    performances -= _any(session, select(Recording.performance_id), Recording.performance_id, performances)
    for performance in _any(session, select(Performance), Performance.id, performances):
        session.delete(performance)
    attachments = _any(session, select(HistoryEntry.record_id), _after("recording_id"), ids)
    _forget(session, ids | performances | attachments)
    _unname(session, files)
    for sha256 in sorted(files):
        entry = {"kind": "recording", "record_id": min(ids), "before": {}, "after": {"sha256": sha256}}
        session.add(HistoryEntry(author=author, action="erased", **entry))
        jobs.enqueue(session, "remove_unused_file", sha256)
    jobs.emit(session, jobs.Event.ERASURE)


def _before(field: str) -> Any:
    return HistoryEntry.before[field].as_string()


def _after(field: str) -> Any:
    return HistoryEntry.after[field].as_string()


def _any(session: Session, query: Select, column: Any, values: Iterable[str]) -> set[Any]:
    return {found for chunk in chunked(values) for found in session.scalars(query.where(column.in_(chunk)))}


def _ever(session: Session, ids: set[str], field: str) -> set[str]:
    """Every value that a field of these recordings has had."""
    return _any(session, select(_after(field)).where(_after(field).is_not(None)), HistoryEntry.record_id, ids)


def _forget(session: Session, record_ids: set[str]) -> None:
    session.flush()
    for chunk in chunked(record_ids):
        session.execute(delete(HistoryEntry).where(HistoryEntry.record_id.in_(chunk), HistoryEntry.action != "erased"))


def _unname(session: Session, files: set[str]) -> None:
    """Take these files out of the history of other recordings, which would keep them in order to restore them."""
    for chunk in chunked(files):
        naming = or_(_before("sha256").in_(chunk), _after("sha256").in_(chunk))
        for entry in session.scalars(select(HistoryEntry).where(naming, HistoryEntry.action != "erased")).all():
            entry.before, entry.after = (
                {name: value for name, value in side.items() if name not in _FILE or side.get("sha256") not in files}
                for side in (entry.before, entry.after)
            )
