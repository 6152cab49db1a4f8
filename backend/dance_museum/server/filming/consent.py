"""Whether visitors may see the film that a recording was made from."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes, footage
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation import editing


def film_withheld(session: Session, recording: Recording) -> str | None:
    """A film shows the face of everybody in its shot, whichever of them a page is about."""
    in_it = session.scalars(select(Recording).filter_by(sha256=recording.sha256, take=recording.take)).all()
    if any(each.performer and each.performer.pseudonym for each in in_it):
        return "The film shows a performer who has a pseudonym."
    others_left = recording.source and recording.source.withdrawn and recording.reading.get("dancers", 1) > 1
    if others_left or any(each.status == "withdrawn" and each.dancer != recording.dancer for each in in_it):
        return "The film shows another dancer, whose recording was withdrawn."
    return None


def may_be_shown(session: Session, recording: Recording) -> bool:
    return recording.film_public and film_withheld(session, recording) is None


@jobs.job("attach_film", queue="quick", priority=15, on=(jobs.Event.FILM_READ,))
def attach_film(session: Session, running: jobs.Running) -> None:
    """A film with no dancer becomes its record's attachment, and the choice to show it passes to that."""
    sha256 = running.subject
    attached = select(Attachment.recording_id).filter_by(sha256=sha256)
    bare = select(Recording).filter_by(sha256=sha256, reading_state="none").where(Recording.id.not_in(attached))
    if session.scalar(bare.limit(1)) is None:
        return
    media_type = footage.media_type(sha256)
    changes.lock(session)
    for recording in session.scalars(bare.execution_options(populate_existing=True)).all():
        assert recording.source
        file = {"sha256": sha256, "file_name": recording.file_name, "size": recording.source.size}
        about = {"kind": "video", "media_type": media_type, "public": may_be_shown(session, recording)}
        editing.create(session, Attachment, {"recording_id": recording.id, **file, **about}, "the museum")
        editing.save(session, recording, {"film_public": False}, "the museum", by_hand=False)
