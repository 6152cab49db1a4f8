"""Whether visitors may see the film that a recording was made from."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes, footage
from dance_museum.server.catalogue.tables import Attachment, Performer, Recording
from dance_museum.server.curation import editing
from dance_museum.server.curation.tables import FormerFile, Removal


def film_withheld(session: Session, recording: Recording) -> str | None:
    """Whoever ever had a recording made from a film is still in it, and may be in any of its shots."""
    former = select(FormerFile.record_id).filter_by(sha256=recording.sha256)
    in_it = or_(Recording.sha256 == recording.sha256, Recording.id.in_(former))
    of_deleted = select(Removal.owner_id).where(Removal.record_id.in_(former))
    performers = select(Recording.performer_id).where(in_it).union(of_deleted)
    if session.scalar(select(Performer.id).where(Performer.id.in_(performers), Performer.pseudonym != "").limit(1)):
        return "The film shows a performer who has a pseudonym."
    source, others = recording.source, select(Recording.id).where(in_it, Recording.id != recording.id)
    one_was_deleted = source and source.withdrawn and max(source.dancers or 1, source.takes or 1) > 1
    if one_was_deleted or session.scalar(others.where(Recording.status == "withdrawn").limit(1)):
        return "Another recording that was made from the film has been withdrawn."
    return None


def may_be_shown(session: Session, recording: Recording) -> bool:
    return recording.film_public and film_withheld(session, recording) is None


@jobs.job("attach_film", queue="quick", priority=15, on=(jobs.Event.FILM_READ,))
def attach_film(session: Session, running: jobs.Running) -> None:
    """A film with no dancer becomes its record's attachment. It is private until a curator shows that."""
    sha256 = running.subject
    attached = select(Attachment.recording_id).filter_by(sha256=sha256)
    removed = select(Removal.owner_id).join(FormerFile, FormerFile.record_id == Removal.record_id)
    had_it = attached.union(removed.where(FormerFile.sha256 == sha256, Removal.kind == "attachment"))
    bare = select(Recording).filter_by(sha256=sha256, reading_state="none").where(Recording.id.not_in(had_it))
    if session.scalar(bare.limit(1)) is None:
        return
    media_type = footage.media_type(sha256)
    changes.lock(session)
    for recording in session.scalars(bare.execution_options(populate_existing=True)).all():
        assert recording.source
        file = {"sha256": sha256, "file_name": recording.file_name, "size": recording.source.size}
        about = {"kind": "video", "media_type": media_type, "public": False}
        editing.create(session, Attachment, {"recording_id": recording.id, **file, **about}, "the museum")
