"""Replacing a file that several dancers share."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.motion import MAX_HEADER_BYTES, CaptureError, joint_names
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.curation.tables import HistoryEntry


def has_one_skeleton(file: Incoming) -> bool:
    try:
        with file.open() as stream:
            return len(joint_names(stream.read(MAX_HEADER_BYTES))) == 1
    except CaptureError:
        return False


def bring_partners(session: Session, recording: Recording, dancers: int) -> None:
    """Move the other dancers of a recording's earlier files to its present one, in which `dancers` were found.

    The latest choice of a file wins, so reading a recording again takes nobody from a file that they were given since.
    """
    replacements = _replacements(session, recording)
    if not replacements:
        return
    latest, file = replacements[-1], {name: getattr(recording, name) for name in ("file_name", "sha256", "size")}
    together = select(Recording).where(Recording.performance_id == recording.performance_id)
    taken = {other.dancer for other in session.scalars(together.where(Recording.sha256 == recording.sha256))}
    earlier = Recording.sha256.in_([entry.before["sha256"] for entry in replacements])
    for other in session.scalars(together.where(earlier, Recording.dancer <= dancers)).all():
        if other.dancer not in taken and all(entry.id < latest.id for entry in _replacements(session, other)):
            editing.save(session, other, file, latest.author, latest.action)


def _replacements(session: Session, recording: Recording) -> list[HistoryEntry]:
    replaced = HistoryEntry.before["sha256"].as_string().is_not(None)
    query = select(HistoryEntry).where(HistoryEntry.record_id == recording.id, replaced)
    return list(session.scalars(query.order_by(HistoryEntry.id)))
