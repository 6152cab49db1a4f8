"""Replacing a file that holds several dancers or takes."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.bodies import SourceReader
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing
from dance_museum.server.curation.sources import SHARED
from dance_museum.server.curation.tables import FormerFile


def fit_to_new_file(session: Session, recording: Recording, reader: SourceReader) -> bool:
    """A file of one take, or one dancer, that replaces a file of several means that one. Says if that was so."""
    latest = select(FormerFile.author).filter_by(record_id=recording.id).order_by(FormerFile.revision.desc())
    if (author := session.scalar(latest.limit(1))) is None:
        return False
    takes = reader.capture.takes
    if recording.take > len(takes) == 1:
        editing.save(session, recording, {"take": 1}, author)
    elif recording.dancer > 1 and reader.dancers_beside(recording) == 1:
        editing.save(session, recording, {"dancer": 1}, author)
    else:
        return False
    return True


def bring_partners(session: Session, recording: Recording, dancers: int) -> None:
    """Move the other dancers of a recording's earlier files to its present one, in which `dancers` were found.

    The latest choice of a file wins, so reading a recording again takes nobody from a file that they were given since.
    """
    left = select(FormerFile).where(FormerFile.record_id == recording.id).order_by(FormerFile.revision)
    if not (earlier := session.scalars(left).all()):
        return
    latest, file = earlier[-1], {name: getattr(recording, name) for name in ("file_name", "sha256", "take", *SHARED)}
    together = select(Recording).where(Recording.performance_id == recording.performance_id)
    taken = {other.dancer for other in session.scalars(together.where(Recording.sha256 == recording.sha256))}
    chosen_since = exists().where(FormerFile.record_id == Recording.id, FormerFile.revision >= latest.revision)
    behind = together.where(
        Recording.sha256.in_([former.sha256 for former in earlier]),
        Recording.dancer <= dancers,
        Recording.dancer.not_in(taken),
        ~chosen_since,
    )
    for other in session.scalars(behind).all():
        editing.save(session, other, file, latest.author)
