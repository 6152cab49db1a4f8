"""Replacing a file that several dancers share."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from dance_museum.motion import MAX_HEADER_BYTES, CaptureError, joint_names
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.curation.sources import SHARED
from dance_museum.server.curation.tables import FormerFile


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
    left = select(FormerFile).where(FormerFile.record_id == recording.id).order_by(FormerFile.revision)
    if not (earlier := session.scalars(left).all()):
        return
    latest, file = earlier[-1], {name: getattr(recording, name) for name in ("file_name", "sha256", *SHARED)}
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
