"""When an uploaded file tells more than its recording may."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.text import search_words
from dance_museum.server.catalogue.visibility import Viewer, visible


def original_withheld(session: Session, recording: Recording, viewer: Viewer) -> str | None:
    """Why a viewer who may download this recording may not have its original file, or None if they may."""
    if viewer.curator:
        return None
    # What the file holds is known only from its reading, and a replaced file keeps the earlier report until then.
    if recording.reading_state != "ready":
        return "The original file has not been read yet. The standard body can be downloaded."
    same_file = select(Recording).where(Recording.sha256 == recording.sha256, Recording.downloadable, visible(viewer))
    dancers = [recording] if recording.reading["dancers"] == 1 else session.scalars(same_file).all()
    if len({dancer.dancer for dancer in dancers}) < recording.reading["dancers"] or any(map(_is_named, dancers)):
        return "The original file holds more than these rights cover. The standard body can be downloaded."
    return None


def _is_named(recording: Recording) -> bool:
    """Whether the joints give away the name behind a pseudonym: studios often label them "Name:Hips"."""
    if not (recording.performer and recording.performer.pseudonym):
        return False
    joints = "".join(search_words(" ".join(recording.reading.get("joint_names", ()))))
    hidden = set(search_words(recording.performer.name)) - set(search_words(recording.performer.pseudonym))
    return any(word in joints for word in hidden if len(word) > 2)
