"""For withdrawn consent: removing recordings and performers with their history, and having the model forget them."""

import mimetypes
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue.changes import chunked, lock
from dance_museum.server.catalogue.tables import Attachment, Performance, Performer, Record, Recording
from dance_museum.server.curation import editing, history, sources, traces
from dance_museum.server.curation.removal import delete_attachment, delete_recording
from dance_museum.server.curation.tables import FormerFile, FormerPerformance, HistoryEntry, Overruled, Removal
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Conflict


def erase_recording(session: Session, id: str, author: str) -> None:
    _check_out(session, Recording, id)
    _erase(session, {id}, author)
    _note(session, Recording, id, author)


def erase_performer(session: Session, id: str, author: str) -> None:
    _check_out(session, Performer, id)
    ids = _with_duplicates(session, {id})
    deleted = _any(session, select(Removal.record_id), Removal.owner_id, ids)
    _erase(session, deleted | _any(session, select(Recording.id), Recording.performer_id, ids), author)
    session.execute(delete(Performer).where(Performer.id == id))
    _forget(session, ids)
    _note(session, Performer, id, author)


def _check_out(session: Session, kind: type[Record], id: str) -> None:
    """A record that was deleted can still be erased, since its history describes it."""
    lock(session)
    removal = session.scalar(select(Removal).filter_by(record_id=id, kind=noun(kind)))
    if removal is None:
        editing.find(session, kind, id)
    elif removal.merged_into:
        raise Conflict(f"This {noun(kind)} was merged into another. Erase that one.")


def _erase(session: Session, ids: set[str], author: str) -> None:
    """Erase these recordings, of which some may have been deleted already.

    A file holds this person's motion whoever else is in it, so every recording made from it goes too. A file that was
    replaced may have been the wrong one, and stays if it is now somebody else's. All that stays of the rest is each
    file's hash, by which a bulk import refuses to bring it back.
    """
    doomed, performances = _any(session, select(Recording), Recording.id, ids), _performances(session, ids)
    current = {sha256 for each in doomed for sha256 in (each.sha256, each.media_sha256) if sha256}
    doomed |= _any(session, select(Recording), Recording.media_sha256, current)
    for made in _any(session, select(Recording), Recording.sha256, current | _former_files(session, ids)):
        if made.sha256 in current or (made.performance_id in performances and (made.source.dancers or 1) > 1):
            doomed.add(made)
    for recording in doomed:
        ids.add(recording.id)
        delete_recording(session, recording, author)
    # The same film or picture may be attached to somebody else's record.
    elsewhere = _any(session, select(Attachment).where(Attachment.kind != "audio"), Attachment.sha256, current)
    for attachment in elsewhere:
        delete_attachment(session, attachment, author)
    files = _former_files(session, ids)
    for column in (Recording.sha256, Recording.media_sha256):
        files -= _any(session, select(column), column, files)
    # Other dancers of these files may have been deleted already.
    deleted = select(Removal.record_id).join(FormerFile, FormerFile.record_id == Removal.record_id)
    ids |= _any(session, deleted.where(Removal.kind == noun(Recording)), FormerFile.sha256, files)
    performances = _performances(session, ids)
    performances |= _any(session, select(Removal.merged_into), Removal.record_id, performances) - {None}
    performances -= _any(session, select(Recording.performance_id), Recording.performance_id, performances)
    for performance in _any(session, select(Performance), Performance.id, performances):
        session.delete(performance)
    attachments = _any(session, select(Removal.record_id), Removal.owner_id, ids) | {each.id for each in elsewhere}
    for sha256 in _likenesses(session, attachments):
        sources.register(session, sha256, 0)
        files.add(sha256)
    _forget(session, ids | _with_duplicates(session, performances) | attachments)
    _unname(session, files)
    for sha256 in sorted(files):
        sources.mark(session, sha256, erased=True, size=None, format=None, dancers=None, takes=None)
        jobs.enqueue(session, "remove_unused_file", sha256)
    jobs.emit(session, jobs.Event.ERASURE)


def _any(session: Session, query: Select, column: Any, values: Iterable[str]) -> set[Any]:
    return {found for chunk in chunked(values) for found in session.scalars(query.where(column.in_(chunk)))}


def _with_duplicates(session: Session, ids: set[str]) -> set[str]:
    """The records that were merged into these left their details in the history."""
    return ids | _any(session, select(Removal.record_id), Removal.merged_into, ids)


def _former_files(session: Session, ids: set[str]) -> set[str]:
    return _any(session, select(FormerFile.sha256), FormerFile.record_id, ids)


def _likenesses(session: Session, attachments: set[str]) -> set[str]:
    """The films and pictures among these deleted attachments that no other record has. Music is not the dancer's."""
    files = _any(session, select(FormerFile), FormerFile.record_id, attachments)
    shown = {f.sha256 for f in files if (mimetypes.guess_type(f.file_name)[0] or "").startswith(("image/", "video/"))}
    for column in (Attachment.sha256, Recording.sha256, Recording.media_sha256):
        shown -= _any(session, select(column), column, shown)
    return shown


def _performances(session: Session, ids: set[str]) -> set[str]:
    earlier = _any(session, select(FormerPerformance.performance_id), FormerPerformance.recording_id, ids)
    return earlier | _any(session, select(Recording.performance_id), Recording.id, ids)


def _forget(session: Session, record_ids: set[str]) -> None:
    session.flush()
    traces.forget(session, record_ids)
    history.forget(session, record_ids)


def _unname(session: Session, files: set[str]) -> None:
    """Take these files from the other records that once had them, which would keep them in order to restore them."""
    holders = _any(session, select(FormerFile.record_id), FormerFile.sha256, files)
    history.forget_files(session, holders, files)
    for overruled in _any(session, select(Overruled).filter_by(field="sha256"), Overruled.record_id, holders):
        if overruled.value in files:
            session.delete(overruled)
    for chunk in chunked(files):
        session.execute(delete(FormerFile).where(FormerFile.sha256.in_(chunk)))


def _note(session: Session, kind: type[Record], id: str, author: str) -> None:
    session.add(HistoryEntry(author=author, action="erased", kind=noun(kind), record_id=id, before={}, after={}))
