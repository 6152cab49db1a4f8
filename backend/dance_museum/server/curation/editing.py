"""Creating and changing records. Every edit goes through here, which keeps versions, history and analysis in step."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes, fields
from dance_museum.server.catalogue.attachments import medium_of
from dance_museum.server.catalogue.countries import match_country
from dance_museum.server.catalogue.dates import year_bounds
from dance_museum.server.catalogue.tables import (
    Attachment,
    Dance,
    Measure,
    NamedRecord,
    Performance,
    Performer,
    Record,
    Recording,
    Rig,
)
from dance_museum.server.catalogue.text import fold, searchable
from dance_museum.server.curation import sources, traces
from dance_museum.server.curation.tables import Dismissal, HistoryEntry, Removal
from dance_museum.server.curation.traces import noun
from dance_museum.server.database import new_id, now
from dance_museum.server.errors import Conflict, Gone, NotFound, Refusal

R = TypeVar("R", bound=Record)

FIELDS: dict[type[Record], type[fields.Fields]] = {
    Recording: fields.RecordingFields,
    Dance: fields.DanceFields,
    Performer: fields.PerformerFields,
    Performance: fields.PerformanceFields,
    Rig: fields.RigFields,
    Attachment: fields.AttachmentFields,
}
#: The columns by which a recording names its other records.
LINKS: dict[str, type[NamedRecord]] = {
    "dance_id": Dance,
    "performer_id": Performer,
    "performance_id": Performance,
    "rig_id": Rig,
}
_READ_FROM = {"sha256", "take", "dancer", "rig_id", *fields.CorrectionFields.model_fields}


def find(session: Session, kind: type[R], id: str) -> R:
    record = session.get(kind, id)
    if record is not None:
        return record
    if kept := session.scalar(select(Removal.merged_into).filter_by(record_id=id, kind=noun(kind))):
        raise Gone(f"This {noun(kind)} was merged into another.", merged_into=kept)
    raise NotFound(f"There is no such {noun(kind)}.")


def checked_out(session: Session, kind: type[R], id: str, version: int | None = None) -> R:
    """A record to change, refused if somebody has edited it since the caller saw `version`."""
    changes.lock(session)
    record = find(session, kind, id)
    if version is not None and record.version != version:
        latest = select(HistoryEntry.author).where(HistoryEntry.record_id == id).order_by(HistoryEntry.id.desc())
        author = session.scalar(latest.limit(1)) or "somebody"
        raise Conflict(f"This {noun(kind)} was changed by {author} after you opened it. Reload it and try again.")
    return record


def check(session: Session, kind: type[Record], id: str | None, values: Mapping[str, Any]) -> None:
    """Refuse values that are sound in themselves but do not fit the catalogue."""
    for link in LINKS.keys() & values.keys():
        if values[link] is not None and session.get(LINKS[link], values[link]) is None:
            raise Refusal(f"There is no {noun(LINKS[link])} with the id {values[link]}.")
    if values.get("performance_id", True) is None:
        raise Refusal("A recording belongs to a performance. To part it from the others, give it a new one.")
    if kind in (Dance, Performer, Rig) and not values.get("name", id):
        raise Refusal(f"A {noun(kind)} needs a name.")
    if identifier := values.get("identifier"):
        holder = session.scalar(select(Recording.id).where(Recording.identifier == identifier))
        if holder not in (None, id):
            raise Conflict(f"The recording {holder} already has the identifier “{identifier}”.")


@cache
def defaults(kind: type[Record]) -> dict[str, Any]:
    return FIELDS[kind]().model_dump()


def differences(record: Record, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if getattr(record, name) != value}


def create(session: Session, kind: type[R], values: Mapping[str, Any], author: str) -> R:
    changes.lock(session)
    record = kind(id=new_id(), version=1, created_at=now(), **{**defaults(kind), **values})
    session.add(record)
    given = {name: value for name, value in values.items() if value != defaults(kind).get(name)}
    _changed(session, record, "created", author, {}, given)
    _share(session, record, given, author, "edited", by_hand=False)
    return record


def save(
    session: Session,
    record: Record,
    values: Mapping[str, Any],
    author: str,
    action: str = "edited",
    by_hand: bool = True,
) -> None:
    """Change a record that was `checked_out`. What is changed `by_hand` is not put back by an old sheet."""
    if after := differences(record, values):
        _assign(session, record, after, author, action, by_hand)
        _share(session, record, after, author, action, by_hand)


def _assign(session: Session, record: Record, after: dict, author: str, action: str, by_hand: bool) -> None:
    # Nobody has yet chosen to show the film that takes another file's place.
    if isinstance(record, Recording) and record.film_public and "sha256" in after:
        after = after | {"film_public": False}
    before = {name: getattr(record, name) for name in after}
    for name, value in after.items():
        setattr(record, name, value)
    record.version += 1
    _changed(session, record, action, author, before, after)
    traces.changed(session, record, before, author, by_hand)


def note(session: Session, record: Record, action: str, author: str, before: dict, after: dict) -> None:
    entry = {"kind": noun(type(record)), "record_id": record.id, "action": action, "before": before, "after": after}
    session.add(HistoryEntry(author=author, **entry))
    changes.touch(session, record)


def read_again(session: Session, recording: Recording) -> None:
    if recording.sha256:
        recording.reading_state, recording.failure = "pending", ""
        jobs.enqueue(session, "read", recording.sha256)


def drop_body(session: Session, recording: Recording, reason: str = "") -> None:
    """Make it a record with no capture, and remove all that was made from any that it had."""
    recording.reading_state, recording.failure, recording.reading = "none", reason, {}
    recording.media_sha256 = recording.media_sha256 or recording.sha256
    changes.touch(session, recording)
    if recording.body_hash:
        recording.body_hash, recording.body_start, recording.duration, recording.estimated = None, 0.0, 0.0, False
        session.execute(delete(Measure).where(Measure.recording_id == recording.id))
        jobs.enqueue(session, "remove_stale_files", recording.id)
        jobs.emit(session, jobs.Event.DELETION)


def ask_for_copy(session: Session, attachment: Attachment) -> None:
    if attachment.public and attachment.medium:
        jobs.enqueue(session, "remove_metadata", attachment.sha256)


def _changed(session: Session, record: Record, action: str, author: str, before: dict, after: dict) -> None:
    derive(record)
    note(session, record, action, author, before, after)
    if isinstance(record, Recording):
        if "status" in after:
            record.preview_token = None
        if "sha256" in before:
            session.flush()
            sources.mark(session, before["sha256"], replaced=True)
            sources.left(session, record, before["sha256"])
            session.execute(
                delete(Dismissal).where(or_(Dismissal.first_id == record.id, Dismissal.second_id == record.id))
            )
            if record.sha256 is None:
                drop_body(session, record)
        if _READ_FROM & after.keys():
            read_again(session, record)
    elif isinstance(record, Rig) and "joints" in before:
        for recording in session.scalars(select(Recording).where(Recording.rig_id == record.id)):
            read_again(session, recording)
    elif isinstance(record, Attachment) and after.keys() & {"sha256", "kind", "public"}:
        ask_for_copy(session, record)


def _share(session: Session, record: Record, after: dict, author: str, action: str, by_hand: bool) -> None:
    """Keep the recordings of one source agreed on what holds for the whole file."""
    if not isinstance(record, Recording) or after.keys().isdisjoint(("sha256", *sources.SHARED)):
        return
    session.flush()
    others = sources.kin(session, record)
    if "sha256" in after:
        if inherited := {k: v for k, v in sources.inherited_values(record, others).items() if k not in after}:
            _assign(session, record, inherited, author, action, by_hand)
        after = {name: getattr(record, name) for name in sources.SHARED}
    if "synthetic" in after:
        sources.mark_provenance(session, record.sha256, record.synthetic)
    for other, values in sources.shared_values(record, after, others):
        _assign(session, other, values, author, action, by_hand)


def derive(record: Record) -> None:
    """Fill in the columns that follow from what the curator wrote."""
    if isinstance(record, NamedRecord):
        record.name_key = fold(record.name)
    match record:
        case Recording():
            # "Take 2" sorts before "Take 10".
            record.title_key = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(6), fold(record.title))
            record.search_text = searchable(record.title, record.identifier)
        case Dance():
            country, years = match_country(record.country), year_bounds(record.first_known)
            record.country_code = country.code if country else None
            record.first_year, record.last_year, record.century = *years, years.century
            others = [other["name"] for other in record.other_names]
            record.search_text = searchable(record.name, *others, record.country, record.region, record.community)
        case Performer():
            record.search_text = searchable(record.pseudonym or record.name)
        case Performance():
            record.first_year, record.last_year = year_bounds(record.date)
        case Attachment():
            record.medium = medium_of(record.kind, record.media_type)
