"""Keeping each source's record in step with the recordings that are made from it."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import case, or_, select, update
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue.tables import Recording, Source
from dance_museum.server.database import upsert

SHARED = ("synthetic", "frame_rate", "starts_at")
#: The format of a source that is a film.
FILM = "video"


def register(session: Session, sha256: str, size: int) -> None:
    """Before a recording names a file. Whoever comes this far with an erased one means to have it again."""
    facts = {"size": size, "erased": False}
    insert = upsert(Source).values(sha256=sha256, **facts)
    session.execute(insert.on_conflict_do_update(index_elements=["sha256"], set_=facts))


def mark(session: Session, sha256: str | None, **facts: object) -> None:
    session.execute(update(Source).where(Source.sha256 == sha256).values(facts))


def mark_provenance(session: Session, sha256: str | None, synthetic: bool) -> None:
    by_format = case((Source.format == FILM, "estimated"), else_="captured")
    mark(session, sha256, provenance="synthetic" if synthetic else by_format)


def left(session: Session, recording: Recording, sha256: str | None) -> None:
    """Once the last recording has left a source, no job is still to work on it."""
    others = select(Recording.id).where(Recording.sha256 == sha256, Recording.id != recording.id)
    if sha256 and session.scalar(others.limit(1)) is None:
        jobs.cancel(session, sha256)
        jobs.emit(session, jobs.Event.SOURCE_LEFT, sha256)


def kin(session: Session, recording: Recording) -> list[Recording]:
    """The other recordings of the same source that `shared_values` could change."""
    others = select(Recording).where(Recording.sha256 == recording.sha256, Recording.id != recording.id)
    concerned = or_(Recording.performance_id == recording.performance_id, Recording.synthetic != recording.synthetic)
    return list(session.scalars(others.where(concerned))) if recording.sha256 else []


def _shared_fields(recording: Recording, other: Recording) -> tuple[str, ...]:
    """A file is synthetic or not, whatever is made from it. Those who dance in it together share its clock too."""
    same_time = (other.performance_id, other.take) == (recording.performance_id, recording.take)
    together = same_time and other.dancer != recording.dancer
    return SHARED if together else ("synthetic",)


def shared_values(
    recording: Recording, values: Mapping[str, Any], others: Iterable[Recording]
) -> list[tuple[Recording, dict[str, Any]]]:
    """What these values for a recording say of the others of its source."""
    found = []
    for other in others:
        names = _shared_fields(recording, other)
        shared = {name: values[name] for name in names if name in values and values[name] != getattr(other, name)}
        if shared and other is not recording:
            found.append((other, shared))
    return found


def inherited_values(recording: Recording, others: Iterable[Recording]) -> dict[str, Any]:
    """What a recording that joins a source, and says nothing of them itself, takes from those that are there."""
    values: dict[str, Any] = {}
    for other in others:
        names = _shared_fields(recording, other)
        values |= {
            name: getattr(other, name) for name in names if getattr(other, name) and not getattr(recording, name)
        }
    return values
