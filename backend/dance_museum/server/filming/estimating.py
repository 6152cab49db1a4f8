"""From a film to its capture: `watch` is costly and done once, and `estimate` again whenever the lesson changes."""

import time
from collections.abc import Callable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum import video
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes, footage
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing, ownership, reading
from dance_museum.server.database import look_up
from dance_museum.server.errors import Refusal
from dance_museum.server.filming import depth
from dance_museum.server.filming.tables import EstimatedFilm
from dance_museum.server.settings import settings

#: How often long work on a film looks whether any recording still has it.
_LOOK_SECONDS = 2


class Unwanted(Exception):
    """The film was erased, deleted or replaced during the work."""


def is_wanted(sha256: str) -> bool:
    return bool(look_up(select(Recording.id).where(Recording.sha256 == sha256).limit(1)))


def progress_of(running: jobs.Running, message: str) -> Callable[[float], None]:
    """Reports a share of the work on a film, and raises `Unwanted` once there is no reason to go on."""
    next_look = 0.0

    def report(share: float) -> None:
        nonlocal next_look
        running.report(share, message)
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + _LOOK_SECONDS
            if not is_wanted(running.subject):
                raise Unwanted

    report(0)
    return report


def _viewing_key(sha256: str) -> str:
    return footage.key(sha256, f"viewings/{video.WATCHER_VERSION}.npz")


def load_viewing(sha256: str) -> video.Viewing | None:
    try:
        return video.Viewing.from_bytes(storage.read(_viewing_key(sha256)))
    except footage.UNUSABLE:
        return None


def _failed(session: Session, sha256: str, reason: str) -> None:
    reading.fail_pending(session, sha256, reason)


@jobs.job("watch", queue="film", on=(jobs.Event.FILM,), on_failure=_failed)
def watch(session: Session, running: jobs.Running) -> None:
    sha256 = running.subject
    try:
        if load_viewing(sha256) is None:
            progress = progress_of(running, "Watching the film")
            with storage.on_disk(storage.original_key(sha256)) as path:
                viewing = video.watch(path, models=settings().pose_models, progress=progress)
            for outdated in ("viewings", "cuts"):
                storage.remove(footage.key(sha256, outdated))
            storage.write(_viewing_key(sha256), viewing.to_bytes())
    except Unwanted:
        return
    except FileNotFoundError:
        raise Refusal("The original file is missing from the museum's store.") from None
    except (video.FilmError, video.ModelsMissing) as error:
        raise Refusal(str(error)) from error
    jobs.enqueue(session, "estimate", sha256)
    jobs.enqueue(session, "copy_film", sha256)


def _is_stored(sha256: str) -> bool:
    try:
        footage.load_capture(sha256)
    except footage.NoCapture:
        return True
    except footage.NotEstimated:
        return False
    return True


def _store_estimate(session: Session, sha256: str, viewing: video.Viewing) -> None:
    try:
        footage.save_capture(sha256, video.estimate(viewing, depth.current_depth(session)))
    except video.NoDancer as reason:
        footage.save_no_capture(sha256, str(reason))
    if not _is_stored(sha256):
        raise Refusal("The film's estimate could not be stored.")


@jobs.job("estimate", queue="film", priority=10, waits_for=("read", "learn_depth"), patience=60, on_failure=_failed)
def estimate(session: Session, running: jobs.Running) -> None:
    """It waits a little for the captures that came with the film, so as to be done only once."""
    sha256, basis = running.subject, depth.basis(session)
    if not is_wanted(sha256):
        return
    made_on, has_dancers = session.scalar(select(EstimatedFilm.basis).filter_by(sha256=sha256)), False
    if outdated := made_on != basis or not _is_stored(sha256):
        if (viewing := load_viewing(sha256)) is None:
            jobs.enqueue(session, "watch", sha256)
            return
        running.report(0, "Estimating the motion")
        _store_estimate(session, sha256, viewing)
        has_dancers = bool(viewing.shots)
    changes.lock(session)
    session.merge(EstimatedFilm(sha256=sha256, basis=basis))
    # A lesson that came meanwhile may not have known of this film.
    if basis != depth.basis(session):
        jobs.enqueue(session, "estimate", sha256)
    for recording in session.scalars(select(Recording).where(Recording.sha256 == sha256)):
        if has_dancers or (outdated and recording.body_hash) or recording.reading_state in ("pending", "failed"):
            editing.read_again(session, recording)


@jobs.job("remove_footage", queue="quick", priority=5, on=(jobs.Event.SOURCE_LEFT,))
def remove_footage(session: Session, running: jobs.Running) -> None:
    """Remove all that was made from a film which no recording has any more."""
    sha256 = running.subject
    if jobs.pending(session, ["watch", "estimate", "copy_film", "cut_footage"], sha256) and not is_wanted(sha256):
        jobs.enqueue(session, "remove_footage", sha256, delay=1)
    elif session.get(EstimatedFilm, sha256) or storage.keys(footage.key(sha256)):
        ownership.before_removing(session)
        changes.lock(session)
        if not is_wanted(sha256):
            storage.remove(footage.key(sha256))
            session.execute(delete(EstimatedFilm).filter_by(sha256=sha256))
