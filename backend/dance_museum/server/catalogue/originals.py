"""Giving out an uploaded file, unless it tells more than its recording may."""

from fastapi import Request, Response
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, undefer

from dance_museum.server import storage
from dance_museum.server.catalogue.tables import Performer, Recording
from dance_museum.server.errors import NotFound
from dance_museum.server.web.replies import stored_file

_SAME_FILE = select(Recording).where(Recording.sha256 == bindparam("sha256"))
_UNDER_A_PSEUDONYM = _SAME_FILE.join(Performer).where(Performer.pseudonym != "").limit(1)


def source_file(request: Request, recording: Recording, headers: dict[str, str]) -> Response:
    if (source := recording.source) is None:
        raise NotFound("This recording has no file.")
    key = storage.original_key(source.sha256)
    return stored_file(request, key, source.sha256, source.size or 0, "application/octet-stream", headers)


def original_withheld(session: Session, recording: Recording) -> str | None:
    """Why visitors who may download this recording do not get its original, in words for a curator; or None.

    A file may say anything in its joints' names and elsewhere, so nothing is guessed about what it holds. It is offered
    only if nothing is withheld of any dancer in it.
    """
    # What the file holds is known only from its reading, and a replaced file keeps the earlier report until then.
    if recording.reading_state != "ready":
        return "The file has not been read."
    if recording.estimated:
        return "A film is never a download."
    if recording.reading["trimmed"]:
        return "The file holds what was trimmed away."
    if session.scalar(_UNDER_A_PSEUDONYM, {"sha256": recording.sha256}):
        return "The file may name a performer who has a pseudonym."
    if _hides_a_skeleton(recording):
        return "The file may hold a skeleton that is not on show."
    takes = recording.reading.get("takes", 1)
    if takes == recording.reading["dancers"] == 1:
        return None
    made = session.scalars(_SAME_FILE.options(undefer(Recording.reading)), {"sha256": recording.sha256})
    offered = [recording, *(each for each in made if _offered_whole(each, recording.licence))]
    if len(dancers := {each.take: each.reading["dancers"] for each in offered}) < takes:
        return "The file holds another take that cannot be downloaded whole under this licence."
    if len({(each.take, each.dancer) for each in offered}) < sum(dancers.values()):
        return "The file holds another dancer who cannot be downloaded whole under this licence."
    return None


def _offered_whole(recording: Recording, licence: str) -> bool:
    terms = (recording.status, recording.reading_state, recording.downloadable, recording.licence)
    return terms == ("published", "ready", True, licence) and not (
        recording.reading["trimmed"] or _hides_a_skeleton(recording)
    )


def _hides_a_skeleton(recording: Recording) -> bool:
    return any(finding["kind"] == "not_human" for finding in recording.reading["findings"])
