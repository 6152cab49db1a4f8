"""Taking a record back to how it was, and taking what was erased out of the history."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import chunked, lock
from dance_museum.server.catalogue.tables import Record
from dance_museum.server.curation import editing
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Conflict, NotFound

_KINDS = {noun(kind): kind for kind in editing.FIELDS}
#: Restoring never discloses, so the settings of who sees what stay as they are.
_PRIVACY = ("status", "downloadable", "film_public", "details_public", "pseudonym", "public")
_FILE = ("sha256", "file_name", "size", "take", "dancer")


@dataclass
class Restoration:
    """The `values` that a record would take, who last changed each, and the earlier values that it would not."""

    record: Record
    values: dict[str, Any]
    authors: dict[str, str]
    kept: list[str]


def is_restorable(entry: HistoryEntry) -> bool:
    """Of a record that is still there."""
    return entry.action in ("edited", "imported", "restored") and bool(entry.before)


def restoration(session: Session, entry_id: int) -> Restoration:
    """What undoing a change, and all later ones to the same record, would do."""
    entry = session.get(HistoryEntry, entry_id)
    if entry is None:
        raise NotFound("There is no such change.")
    if entry.action == "merged":
        raise Conflict("A merge cannot be undone. Add the other record again, and move its recordings to it.")
    record = editing.find(session, _KINDS[entry.kind], entry.record_id)
    since = select(HistoryEntry).where(HistoryEntry.record_id == record.id, HistoryEntry.id >= entry.id)
    values: dict[str, Any] = {}
    authors: dict[str, str] = {}
    for change in session.scalars(since.order_by(HistoryEntry.id)):
        # The history is never rewritten, so it may name a field that the record no longer has.
        before = {name: value for name, value in change.before.items() if hasattr(record, name)}
        values, authors = before | values, authors | dict.fromkeys(before, change.author)
    values = editing.differences(record, values)
    # A dance or performer that has been merged or deleted since cannot come back, and must not hold up the rest.
    gone = [link for link, kind in editing.LINKS.items() if values.get(link) and not session.get(kind, values[link])]
    kept = [name for name in values if name in (*_PRIVACY, *gone)]
    return Restoration(record, {name: value for name, value in values.items() if name not in kept}, authors, kept)


def restore(session: Session, entry_id: int, version: int, author: str) -> None:
    """Carry out a `restoration`, as a new edit."""
    lock(session)
    planned = restoration(session, entry_id)
    record = editing.checked_out(session, type(planned.record), planned.record.id, version)
    if not planned.values:
        raise Conflict("Restoring would change nothing. Status, privacy settings and merges are never undone by it.")
    editing.check(session, type(record), record.id, planned.values)
    editing.save(session, record, planned.values, author, "restored")


def forget(session: Session, record_ids: Collection[str]) -> None:
    for chunk in chunked(record_ids):
        session.execute(delete(HistoryEntry).where(HistoryEntry.record_id.in_(chunk), HistoryEntry.action != "erased"))


def forget_files(session: Session, record_ids: Collection[str], files: Collection[str]) -> None:
    for chunk in chunked(record_ids):
        for entry in session.scalars(select(HistoryEntry).where(HistoryEntry.record_id.in_(chunk))).all():
            entry.before, entry.after = (
                {name: value for name, value in side.items() if name not in _FILE or side.get("sha256") not in files}
                for side in (entry.before, entry.after)
            )
