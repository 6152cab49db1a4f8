"""Giving each take and dancer of a file a recording. Those that no row asked for are drafts."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.fields import CorrectionFields, Occasion
from dance_museum.server.catalogue.tables import Performance, Recording
from dance_museum.server.curation import editing, sources
from dance_museum.server.errors import Conflict

_AUTHOR = "the museum"
_OF_THE_FILE = ("sha256", "file_name", "dance_id", "rig_id", "community_notice", "synthetic")
#: What a further dancer has in common with the first. Rights and status are not among them.
_OF_THE_TAKE = (*_OF_THE_FILE, "take", "performance_id", *sources.SHARED, *CorrectionFields.model_fields)
_OF_THE_EQUIPMENT = tuple(name for name in CorrectionFields.model_fields if not name.startswith("trim_"))
_OF_THE_PERSON = ("performer_id", "performer_age", "licence", "credit", "downloadable")


@dataclass(frozen=True)
class Contents:
    """What a file was found to hold."""

    format: str
    takes: int
    #: Every take is of one figure, which is taken to be one person. A film's shots may each show somebody else.
    one_person: bool


def add_dancers(session: Session, first: Recording, numbers: range) -> None:
    """In the same performance. Who they are, and what they agreed to, is not known."""
    there = select(Recording.dancer).filter_by(sha256=first.sha256, take=first.take)
    for number in sorted(set(numbers) - set(session.scalars(there))):
        own = {"dancer": number, "title": _numbered(first.title, "dancer", number)}
        editing.create(session, Recording, _copied(first, _OF_THE_TAKE) | own, _AUTHOR)


def add_takes(session: Session, first: Recording, numbers: range, one_person: bool) -> None:
    """Each in a performance of its own, since two takes share no clock."""
    values = _copied(first, (*_OF_THE_FILE, *_OF_THE_EQUIPMENT, *(_OF_THE_PERSON if one_person else ())))
    there = select(Recording.take).filter_by(sha256=first.sha256)
    for number in sorted(set(numbers) - set(session.scalars(there))):
        performance = editing.create(session, Performance, _copied(first.performance, Occasion.model_fields), _AUTHOR)
        own = {"take": number, "performance_id": performance.id, "title": _numbered(first.title, "take", number)}
        editing.create(session, Recording, values | own, _AUTHOR)


def make_way(session: Session, recording: Recording, dancer: int, author: str) -> None:
    """Before a recording is given another of its take's dancers, whose draft then takes the one that is left."""
    if dancer > (held := recording.reading.get("dancers", dancer)):
        raise Conflict(f"The file has no dancer {dancer}: it holds {held}.")
    place = _copied(recording, ("sha256", "take", "performance_id"))
    for other in session.scalars(select(Recording).filter_by(dancer=dancer, **place)).all():
        if other.status != "draft" or other.performer_id:
            raise Conflict(f"Dancer {dancer} has a recording already ({other.id}). Edit that one, or delete it first.")
        title = other.title.replace(f"(dancer {dancer})", f"(dancer {recording.dancer})")
        editing.save(session, other, {"dancer": recording.dancer, "title": title}, author)


def _copied(record: object, names: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _numbered(title: str, what: str, number: int) -> str:
    return title and f"{title[:470]} ({what} {number})"
