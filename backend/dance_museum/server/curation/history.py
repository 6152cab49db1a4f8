"""Taking a record back to how it was."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.curation import editing
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.errors import NotFound

_KINDS = {editing.noun(kind): kind for kind in editing.FIELDS}


def restore(session: Session, entry_id: int, version: int, author: str) -> None:
    """Undo a change and all later ones to the same record, as a new edit.

    Restoring never discloses: status, pseudonym and the other settings of who sees what stay as they are.
    """
    entry = session.get(HistoryEntry, entry_id)
    if entry is None:
        raise NotFound("There is no such change.")
    record = editing.checked_out(session, _KINDS[entry.kind], entry.record_id, version)
    since = select(HistoryEntry.before).where(HistoryEntry.record_id == record.id, HistoryEntry.id >= entry.id)
    values: dict[str, Any] = {}
    for before in session.scalars(since.order_by(HistoryEntry.id.desc())):
        values |= before
    for name in ("status", "downloadable", "details_public", "pseudonym"):
        values.pop(name, None)
    # A dance or performer that has been merged or deleted since cannot come back, and must not hold up the rest.
    for link, kind in editing.LINKS.items():
        if values.get(link) and session.get(kind, values[link]) is None:
            del values[link]
    editing.check(session, type(record), record.id, values)
    editing.save(session, record, values, author, "restored")
