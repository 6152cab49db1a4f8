"""Deleting and merging records."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue.changes import REFERENCES
from dance_museum.server.catalogue.tables import Attachment, Dance, NamedRecord, Performer, Record, Recording
from dance_museum.server.curation import editing, sources, traces
from dance_museum.server.errors import Conflict, Refusal


def delete_attachment(session: Session, attachment: Attachment, author: str) -> None:
    _delete(session, attachment, author)


def delete_recording(session: Session, recording: Recording, author: str) -> None:
    """Delete a recording with its files, and its performance if it was the last."""
    for attachment in session.scalars(select(Attachment).where(Attachment.recording_id == recording.id)).all():
        delete_attachment(session, attachment, author)
    for sha256 in traces.files_of(session, recording) if recording.status == "withdrawn" else ():
        sources.mark(session, sha256, withdrawn=True)
    sources.left(session, recording, recording.sha256)
    jobs.cancel(session, recording.id)
    jobs.enqueue(session, "remove_stale_files", recording.id)
    jobs.emit(session, jobs.Event.DELETION)
    performance = recording.performance
    _delete(session, recording, author)
    if not _recordings_of(session, performance):
        _delete(session, performance, author)


def delete_unused(session: Session, record: NamedRecord, author: str) -> None:
    if count := len(_recordings_of(session, record)):
        raise Conflict(f"{count} recordings belong to this {traces.noun(type(record))}. Move or delete them first.")
    _delete(session, record, author)


def merge(session: Session, kept: NamedRecord, duplicate: NamedRecord, author: str) -> None:
    """Move the duplicate's recordings to the kept record, and fill that one's blanks from it.

    Where the two differ, the kept record wins, and the history holds the rest. Privacy takes the stricter of the two.
    """
    if kept is duplicate:
        raise Refusal("A record cannot be merged with itself.")
    kind, blank = type(kept), editing.defaults(type(kept))
    values = {name: getattr(duplicate, name) for name in blank if getattr(kept, name) == blank[name]}
    if isinstance(kept, Dance) and isinstance(duplicate, Dance):
        names = [*kept.other_names, *duplicate.other_names, {"name": duplicate.name, "language": ""}]
        by_name = {other["name"]: other for other in reversed(names) if other["name"] != kept.name}
        values["other_names"] = list(reversed(by_name.values()))[:100]
    if isinstance(kept, Performer) and isinstance(duplicate, Performer):
        values["details_public"] = kept.details_public and duplicate.details_public
    editing.save(session, kept, values, author, "merged")
    for recording in _recordings_of(session, duplicate):
        editing.save(session, recording, {REFERENCES[kind].key: kept.id}, author, "merged")
    session.flush()
    editing.note(session, duplicate, "merged", author, {}, {"merged_into": kept.id})
    _delete(session, duplicate, author)
    traces.merged(session, duplicate, kept)


def _recordings_of(session: Session, record: NamedRecord) -> Sequence[Recording]:
    return session.scalars(select(Recording).where(REFERENCES[type(record)] == record.id)).all()


def _delete(session: Session, record: Record, author: str) -> None:
    last_values = {name: getattr(record, name) for name in editing.defaults(type(record))}
    if isinstance(record, Recording | Attachment):
        last_values["file_name"] = record.file_name
        for sha256 in traces.files_of(session, record):
            jobs.enqueue(session, "remove_unused_file", sha256)
    editing.note(session, record, "deleted", author, last_values, {})
    traces.removed(session, record, author)
    session.delete(record)
    session.flush()
