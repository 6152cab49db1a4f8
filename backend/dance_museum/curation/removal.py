"""Deleting, merging and erasing records."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum import jobs
from dance_museum.catalogue import changes
from dance_museum.catalogue.changes import REFERENCES
from dance_museum.catalogue.tables import Attachment, Dance, NamedRecord, Performer, Record, Recording
from dance_museum.curation import editing
from dance_museum.curation.tables import HistoryEntry
from dance_museum.errors import Conflict, Refusal
from dance_museum.jobs.tables import Job


def delete_attachment(session: Session, attachment: Attachment, author: str) -> None:
    _delete(session, attachment, author)
    jobs.enqueue(session, "release", attachment.sha256)


def delete_recording(session: Session, recording: Recording, author: str) -> list[str]:
    """Delete a recording with its files, and its performance if it was the last. Returns the ids of all that went."""
    attachments = session.scalars(select(Attachment).where(Attachment.recording_id == recording.id)).all()
    for attachment in attachments:
        delete_attachment(session, attachment, author)
    for sha256 in _files_of(session, recording):
        jobs.enqueue(session, "release", sha256)
    session.execute(delete(Job).where(Job.subject == recording.id, Job.state != "running"))
    jobs.enqueue(session, "tidy", recording.id)
    jobs.emit(session, jobs.Event.DELETION)
    performance = recording.performance
    gone: list[Record] = [*attachments, recording]
    _delete(session, recording, author)
    if not _recordings_of(session, performance):
        _delete(session, performance, author)
        gone.append(performance)
    return [record.id for record in gone]


def delete_unused(session: Session, record: NamedRecord, author: str) -> None:
    if count := len(_recordings_of(session, record)):
        raise Conflict(f"{count} recordings belong to this {editing.noun(type(record))}. Move or delete them first.")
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


def erase_recording(session: Session, recording: Recording, author: str) -> None:
    """Delete a recording and its history, and have the model forget it.

    The file holds this person's motion whoever else is in it, so every recording made from it goes too. All that stays
    is the file's hash, by which a bulk import refuses to bring it back.
    """
    files = _files_of(session, recording)
    for made in session.scalars(select(Recording).where(Recording.sha256.in_(files))).all():
        _forget(session, delete_recording(session, made, author))
    for sha256 in sorted(files):
        editing.note(session, recording, "erased", author, {}, {"sha256": sha256})
    jobs.emit(session, jobs.Event.ERASURE)


def erase_performer(session: Session, performer: Performer, author: str) -> None:
    while recordings := _recordings_of(session, performer):
        erase_recording(session, recordings[0], author)
    # Recordings deleted earlier, and duplicates merged into this performer, left personal details in the history.
    ids, found = set[str](), {performer.id}
    while found:
        ids |= found
        merged = select(HistoryEntry.record_id).where(HistoryEntry.after["merged_into"].as_string().in_(found))
        found = set(session.scalars(merged)) - ids
    deleted = select(HistoryEntry.record_id).where(
        HistoryEntry.action == "deleted", HistoryEntry.before["performer_id"].as_string().in_(ids)
    )
    session.delete(performer)
    _forget(session, [*ids, *session.scalars(deleted)])
    editing.note(session, performer, "erased", author, {}, {})
    jobs.emit(session, jobs.Event.ERASURE)


def _files_of(session: Session, recording: Recording) -> set[str]:
    earlier = select(HistoryEntry.before["sha256"].as_string()).where(HistoryEntry.record_id == recording.id)
    return {recording.sha256, *filter(None, session.scalars(earlier))}


def _recordings_of(session: Session, record: NamedRecord) -> Sequence[Recording]:
    return session.scalars(select(Recording).where(REFERENCES[type(record)] == record.id)).all()


def _delete(session: Session, record: Record, author: str) -> None:
    last_values = {name: getattr(record, name) for name in editing.defaults(type(record))}
    editing.note(session, record, "deleted", author, last_values, {})
    session.delete(record)
    session.flush()


def _forget(session: Session, record_ids: list[str]) -> None:
    session.flush()
    for chunk in changes.chunked(record_ids):
        session.execute(delete(HistoryEntry).where(HistoryEntry.record_id.in_(chunk), HistoryEntry.action != "erased"))
