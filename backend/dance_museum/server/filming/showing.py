"""A recording's film and the pose that was found in it, for curators and, if they say so, for visitors."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.accounts.access import curators_router
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import API, View
from dance_museum.server.catalogue.visibility import CurrentViewer, SeenRecord, Viewer
from dance_museum.server.curation import editing
from dance_museum.server.errors import NotFound
from dance_museum.server.filming.consent import film_withheld, may_be_shown
from dance_museum.server.filming.cuts import Cut, Timing, cut_key, load_cut
from dance_museum.server.jobs.tables import Job
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.replies import ranged, stored_file

router = APIRouter(tags=["collection"])
curators = curators_router()

_WAITING = {
    "watch": "The film waits for its turn",
    "estimate": "Estimating the motion",
    "copy_film": "Making the film playable",
    "cut_footage": "Making the film playable",
}


class ShownFilm(Timing):
    url: str = Field(description="MP4, with H.264 and any sound")
    pose_url: str | None
    dancer: int = Field(description="Which of the people in `pose` this recording follows, from 1")


class FilmWork(View):
    state: Literal["waiting", "running", "failed"]
    message: str
    progress: float | None


class CuratedFilm(View):
    work: FilmWork | None = Field(description="What is still being done to the film, or has failed")
    film: ShownFilm | None = Field(description="Null until it can be played")
    clearest: float = Field(description="The second of the recording at which its people are best seen apart")
    withheld: str | None = Field(description="Why visitors would not see the film, even with `film_public`")


def _seen_cut(session: Session, recording: Recording, curator: bool) -> Cut | None:
    """The one rule for a recording's film, and for the points that were found in it."""
    allowed = curator or (recording.body_hash is not None and may_be_shown(session, recording))
    return load_cut(recording) if allowed else None


def _tag(recording: Recording) -> str:
    return f"{str(recording.sha256)[:12]}-{str(cut_key(recording, 'v')).rpartition('/')[2]}"


def _shown(recording: Recording, cut: Cut, viewer: Viewer) -> ShownFilm:
    # A player that has the film loads it anew only if its address changes.
    query = f"?cut={_tag(recording)}" + (f"&preview={viewer.preview}" if viewer.preview else "")
    address = f"{API}/recordings/{recording.id}/film"
    return ShownFilm(
        **cut.model_dump(include=set(Timing.model_fields)),
        url=f"{address}.mp4{query}",
        pose_url=cut.pose and f"{address}.pose{query}",
        dancer=recording.dancer,
    )


@router.get("/recordings/{id}/film")
def get_source_film(session: Database, recording: SeenRecord, viewer: CurrentViewer) -> ShownFilm | None:
    """The film from which a recording was estimated. Null unless there is one and a curator has made it public."""
    cut = _seen_cut(session, recording, curator=False)
    return _shown(recording, cut, viewer) if cut else None


@router.get("/recordings/{id}/film.mp4", **ranged("video/mp4"))
def play_source_film(session: Database, request: Request, recording: SeenRecord, viewer: CurrentViewer) -> Response:
    """Only the recording's own seconds, without the file's metadata."""
    if (cut := _seen_cut(session, recording, viewer.curator)) is None:
        raise NotFound("This recording has no film on show.")
    return stored_file(request, str(cut_key(recording, "mp4")), _tag(recording), cut.film_bytes, "video/mp4", {})


@router.get("/recordings/{id}/film.pose", **ranged("application/octet-stream"))
def get_found_pose(session: Database, request: Request, recording: SeenRecord, viewer: CurrentViewer) -> Response:
    """The points that the film's `pose` describes."""
    if (cut := _seen_cut(session, recording, viewer.curator)) is None or cut.pose is None:
        raise NotFound("This recording has no film on show.")
    key = str(cut_key(recording, "pose"))
    return stored_file(request, key, _tag(recording), cut.pose_bytes, "application/octet-stream", {})


def _work(session: Session, sha256: str) -> FilmWork | None:
    found = session.scalars(select(Job).where(Job.subject == sha256, Job.kind.in_(_WAITING))).all()
    if not found:
        return None
    job = min(found, key=lambda job: (job.state == "failed", list(_WAITING).index(job.kind), job.state))
    message = _WAITING[job.kind] if job.state == "waiting" or not job.message else job.message
    return FilmWork(state=job.state, message=message, progress=job.progress if job.state == "running" else None)


@curators.get("/recordings/{id}/film")
def get_curated_film(session: Database, id: str) -> CuratedFilm | None:
    """How far the work on a recording's film has come, and the film itself. Null if it is not made from one."""
    recording = editing.find(session, Recording, id)
    work, cut = _work(session, recording.sha256) if recording.sha256 else None, load_cut(recording)
    if not (work or (recording.source and recording.source.format == "video")):
        return None
    return CuratedFilm(
        work=work,
        film=cut and _shown(recording, cut, Viewer()),
        clearest=cut.clearest if cut else 0,
        withheld=film_withheld(session, recording),
    )
