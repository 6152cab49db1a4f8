"""What the museum's public captures teach about depth. Every film is estimated with the same lesson."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from dance_museum import video
from dance_museum.motion import Body
from dance_museum.server import jobs
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.footage import UNUSABLE
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.visibility import moving
from dance_museum.server.filming.tables import DepthLesson, EstimatedFilm

MOST_TEACHERS = 1000
_VERSIONS = f"{video.WATCHER_VERSION}.{video.ESTIMATOR_VERSION}"


def basis(session: Session) -> str:
    """Names all that an estimate made now would depend on, beside its film."""
    return f"{_VERSIONS}.{session.scalar(select(DepthLesson.id)) or ''}"


@kept(basis)
def current_depth(session: Session) -> video.Depth | None:
    saved = session.scalar(select(DepthLesson.depth).where(DepthLesson.id.startswith(f"{_VERSIONS}-")))
    return video.Depth.from_bytes(saved) if saved else None


def _public_captures(session: Session) -> dict[str, str]:
    """Each distinct body with a recording that has it, in an order that owes nothing to ids, names or dates."""
    query = select(Recording.body_hash, Recording.id).where(moving(), ~Recording.estimated, ~Recording.synthetic)
    return dict(sorted((str(body), id) for body, id in session.execute(query)))


def _still_serves(lesson: DepthLesson, captures: dict[str, str], teachers: list[str], films: int) -> bool:
    """A capture that is no longer public is forgotten at once. New ones wait for company only among many films."""
    if not lesson.id.startswith(f"{_VERSIONS}-") or not captures.keys() >= set(lesson.bodies):
        return False
    return len(set(teachers) - set(lesson.bodies)) <= min(len(lesson.bodies) // 10, films // 20)


def _bodies(teachers: list[str], captures: dict[str, str]) -> Iterator[Body]:
    for body in teachers:
        # It was corrected or deleted since, and that has asked for this job again.
        with suppress(*UNUSABLE):
            yield load_body(captures[body], body)


@jobs.job(
    "learn_depth",
    queue="slow",
    priority=27,
    on=(jobs.Event.START, jobs.Event.PUBLIC_CHANGE),
    waits_for=("read", "read_with_new_reader"),
)
def learn_depth(session: Session, running: jobs.Running) -> None:
    """Bring the lesson up to date, and ask for each film that was estimated with another, or by older code."""
    captures, lesson = _public_captures(session), session.scalar(select(DepthLesson))
    teachers = list(captures)[:MOST_TEACHERS]
    films = session.execute(select(func.count()).select_from(EstimatedFilm)).scalar_one()
    if not (_still_serves(lesson, captures, teachers, films) if lesson else not teachers):
        running.report(0, "Learning depth from the captures")
        depth = video.learn_depth(_bodies(teachers, captures))
        id = f"{_VERSIONS}-{hashlib.sha256(' '.join(teachers).encode()).hexdigest()}"
        session.execute(delete(DepthLesson))
        if teachers:
            session.add(DepthLesson(id=id, bodies=teachers, depth=depth and depth.to_bytes()))
        session.flush()
    for sha256 in session.scalars(select(EstimatedFilm.sha256).where(EstimatedFilm.basis != basis(session))):
        jobs.enqueue(session, "estimate", sha256)
