"""The one rule of who may see a recording. Every listing, neighbour, tree, file and feed starts from it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from sqlalchemy import ColumnElement, Select, and_, bindparam, or_, select, true
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from dance_museum.server.accounts.access import identify
from dance_museum.server.catalogue.tables import Publication, Recording
from dance_museum.server.database import look_up, open_session
from dance_museum.server.errors import Forbidden, Gone, NotFound
from dance_museum.server.web.dependencies import Database


@dataclass(frozen=True)
class Viewer:
    curator: bool = False
    preview: str | None = None


PUBLIC = Viewer()
#: There is something to show: a body, or a record that stands without one, also while its first capture is read.
SHOWABLE = or_(Recording.body_hash.is_not(None), Recording.reading_state == "none", Recording.media_sha256.is_not(None))


def visible(viewer: Viewer = PUBLIC) -> ColumnElement[bool]:
    """The public sees what is published, and has a body or no capture to make one from.

    A preview link adds its draft. Curators see everything. Lists, counts and neighbours use the public's rule for
    everybody, so that they are the same for all.
    """
    if viewer.curator:
        return true()
    shown: ColumnElement[bool] = Recording.status == "published"
    if viewer.preview:
        shown = or_(shown, and_(Recording.status == "draft", Recording.preview_token == viewer.preview))
    return and_(shown, SHOWABLE)


def moving(viewer: Viewer = PUBLIC) -> ColumnElement[bool]:
    """Those that are `visible` and have a body. Whatever needs motion starts from this."""
    return and_(visible(viewer), Recording.body_hash.is_not(None))


def find_recording(session: Session, id: str, viewer: Viewer = PUBLIC) -> Recording:
    """A draft is refused exactly as an unknown id is. Only what was once public is reported as gone."""
    recording = session.scalar(_one(viewer, Recording), {"id": id})
    if recording:
        return recording
    if publication := session.get(Publication, id):
        raise Gone(f"This recording was withdrawn on {publication.changed_at:%Y-%m-%d}.")
    raise NotFound("There is no such recording.")


def find_record(session: Session, id: str, viewer: Viewer = PUBLIC) -> Recording:
    """As `find_recording`, but even a curator is refused one whose first reading has not worked."""
    recording = find_recording(session, id, viewer)
    if not (recording.body_hash or recording.reading_state == "none" or recording.media_sha256):
        raise NotFound(recording.failure or "This recording is still being read.")
    return recording


def find_moving(session: Session, id: str, viewer: Viewer = PUBLIC) -> Recording:
    """As `find_record`, for what needs a body."""
    recording = find_record(session, id, viewer)
    if recording.body_hash is None:
        raise NotFound("This record has no motion capture.")
    return recording


@lru_cache(16)
def _one(viewer: Viewer, *what: Any) -> Select:
    return select(*what).where(Recording.id == bindparam("id"), visible(viewer))


def find_body(request: Request, id: str, preview: str | None) -> tuple[str, int]:
    """A `SeenRecording`'s `body_hash` and `readings`. A public one needs no session."""
    for found in look_up(_one(PUBLIC, Recording.body_hash, Recording.readings), id=id):
        if found.body_hash:
            return found.body_hash, found.readings
    with open_session() as session:
        recording = find_moving(session, id, Viewer(identify(session, request) is not None, preview))
        return str(recording.body_hash), recording.readings


def may_download(recording: Recording, viewer: Viewer) -> bool:
    return recording.downloadable or viewer.curator


Preview = Annotated[str | None, Query(max_length=100, description="The token of a draft's preview link")]


async def _viewer(session: Database, request: Request, preview: Preview = None) -> Viewer:
    # Most visitors bring nothing to look up, and are spared the change of thread.
    might_be_curator = "Authorization" in request.headers or "Cookie" in request.headers
    return Viewer(might_be_curator and await run_in_threadpool(identify, session, request) is not None, preview)


CurrentViewer = Annotated[Viewer, Depends(_viewer)]


def _seen_record(session: Database, viewer: CurrentViewer, id: str) -> Recording:
    return find_record(session, id, viewer)


def _seen_recording(session: Database, viewer: CurrentViewer, id: str) -> Recording:
    return find_moving(session, id, viewer)


#: The recording that a route's `{id}` names, if the viewer may see it. It may have no capture.
SeenRecord = Annotated[Recording, Depends(_seen_record)]
#: The same, if it has a body.
SeenRecording = Annotated[Recording, Depends(_seen_recording)]


async def _downloadable_recording(recording: SeenRecording, viewer: CurrentViewer) -> Recording:
    if not may_download(recording, viewer):
        raise Forbidden("The rights to this recording do not allow downloads.")
    return recording


DownloadableRecording = Annotated[Recording, Depends(_downloadable_recording)]
