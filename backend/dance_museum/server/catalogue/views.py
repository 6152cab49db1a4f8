"""What the public is told of each record. A field that is not here is private."""

import sys
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Select, bindparam, case, func, select
from sqlalchemy.orm import Session

from dance_museum.server.caching import kept, kept_by_updating
from dance_museum.server.catalogue.attachments import served
from dance_museum.server.catalogue.changes import chunked
from dance_museum.server.catalogue.clock import attachment_offset
from dance_museum.server.catalogue.fields import (
    AttachmentKind,
    DanceFields,
    Equipment,
    Formation,
    Gender,
    Occasion,
    PerformerDetails,
    Status,
)
from dance_museum.server.catalogue.originals import original_withheld
from dance_museum.server.catalogue.tables import (
    Dance,
    Measure,
    Performance,
    Performer,
    Publication,
    Recording,
)
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.visibility import PUBLIC, SHOWABLE, Viewer, moving, visible
from dance_museum.similarity.words import WORD_SECONDS

API = "/api/v1"
DOWNLOADS = {
    "original.bvh": "Original capture (BVH)",
    "standard.bvh": "On the standard body (BVH)",
    "figure.glb": "Animated figure (GLB)",
}

UNTITLED = "Untitled recording"
SHOWN_TITLE = func.coalesce(func.nullif(Recording.title, ""), Dance.name, UNTITLED)
SHOWN_NAME = func.coalesce(func.nullif(Performer.pseudonym, ""), Performer.name)
SHOWN_FORMATION = func.coalesce(Performance.formation, Dance.formation)
SHOWN_GENDER = func.coalesce(case((Performer.details_public, Performer.gender)), Dance.gender)


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class DanceBrief(View):
    id: str
    name: str
    country: str = Field(description="A country's name, another place, or empty")
    country_code: str | None = Field(description="ISO 3166-1 alpha-2, where the place is a country")
    region: str
    first_known: str
    first_year: int | None = Field(description="The earliest year that `first_known` can mean; negative BC")
    last_year: int | None
    century: int | None


class PerformerBrief(View):
    id: str
    name: str


class RecordingSummary(View):
    id: str
    identifier: str | None = Field(description="The curator's own key")
    title: str
    status: Status
    licence: str
    credit: str
    community_notice: str = Field(description="To be shown wherever the dancer is")
    dance: DanceBrief | None
    performer: PerformerBrief | None
    performance_id: str
    formation: Formation | None
    gender: Gender | None
    start: float = Field(description="The second of the performance at which the motion begins")
    duration: float = Field(description="Seconds")
    synthetic: bool = Field(description="A generated study, not a capture of a person")
    estimated: bool = Field(description="The motion was estimated from video")
    has_motion: bool = Field(description="False for a record with no capture, such as a film or a photograph")
    too_short: bool = Field(description="It plays, but is too short to compare")
    poster_url: str
    motion_url: str | None = Field(description="Null for a record with no capture")


class AttachmentView(View):
    id: str
    recording_id: str = Field(description="This recording's, or a partner's, whose rights then apply")
    kind: AttachmentKind
    title: str
    offset: float = Field(description="The second of this file at which this recording's motion begins")
    in_place: bool = Field(description="It is played or shown on the page")
    downloadable: bool = Field(description="It is among this recording's downloads")
    media_type: str
    size: int
    url: str


class Download(View):
    name: str
    url: str


class RecordingDetail(RecordingSummary):
    description: str
    version: int
    published_at: datetime | None
    changed_at: datetime | None
    downloadable: bool
    downloads: list[Download] = Field(description="Empty unless the rights allow downloads")
    performer_age: int | None
    performance: Occasion
    rig: Equipment | None
    partners: list[RecordingSummary] = Field(description="The other dancers of the same performance")
    attachments: list[AttachmentView]
    measures: dict[str, float]


class Shown(View):
    recordings: int = Field(description="How many are public")
    poster_url: str = Field(description="Of one of them")
    synthetic: bool = Field(description="Whether that one is a generated study")


class DanceView(DanceFields, DanceBrief, Shown):
    pass


class PerformerView(PerformerBrief, Shown):
    details: PerformerDetails | None = Field(description="Null unless the performer made them public")


def joined(*columns: Any) -> Select:
    """A query over recordings with their dance, performer and performance."""
    return select(*columns).select_from(Recording).join(Performance).outerjoin(Dance).outerjoin(Performer)


def recording_url(id: str, part: str, viewer: Viewer = PUBLIC) -> str:
    return f"{API}/recordings/{id}/{part}" + (f"?preview={viewer.preview}" if viewer.preview else "")


_TERMS = ("status", "licence", "credit", "community_notice")
_OWN = ("id", "identifier", "title", "performance_id", "start", "duration", "synthetic", "estimated", *_TERMS)
_DANCE = tuple(DanceBrief.model_fields)
_SUMMARY = joined(
    *(SHOWN_TITLE if name == "title" else getattr(Recording, name) for name in _OWN),
    *(getattr(Dance, name) for name in _DANCE),
    Recording.body_hash,
    Performer.id,
    SHOWN_NAME,
    SHOWN_FORMATION,
    SHOWN_GENDER,
)


@lru_cache(16)
def _summaries_for(viewer: Viewer) -> Select:
    return _SUMMARY.where(Recording.id.in_(bindparam("ids")), visible(viewer))


def load_summaries(session: Session, ids: Iterable[str], viewer: Viewer) -> dict[str, RecordingSummary]:
    found, dances, performers = {}, {}, {}
    for chunk in chunked(ids, 500):
        for row in session.execute(_summaries_for(viewer), {"ids": chunk}):
            own, dance = dict(zip(_OWN, row, strict=False)), row[len(_OWN) : -5]
            body_hash, performer_id, performer_name, formation, gender = row[-5:]
            if dance[0] and dance[0] not in dances:
                dances[dance[0]] = DanceBrief(**dict(zip(_DANCE, dance, strict=True)))
            if performer_id and performer_id not in performers:
                performers[performer_id] = PerformerBrief(id=performer_id, name=performer_name)
            found[own["id"]] = RecordingSummary(
                # Thousands of recordings share a few wordings.
                **own | {name: sys.intern(own[name]) for name in _TERMS},
                dance=dances.get(dance[0]),
                performer=performers.get(performer_id),
                formation=formation,
                gender=gender,
                has_motion=bool(body_hash),
                too_short=bool(body_hash) and own["duration"] < WORD_SECONDS,
                poster_url=recording_url(own["id"], "poster", viewer),
                motion_url=recording_url(own["id"], "motion", viewer) if body_hash else None,
            )
    return found


#: A revision, and the summaries that are at least as new.
_Known = tuple[int, dict[str, RecordingSummary]]


@kept_by_updating(public_revision)
def _known_summaries(session: Session, previous: _Known | None) -> _Known:
    """Those that were loaded so far and have not changed. It is a copy, as earlier requests still add to theirs."""
    revision, known = previous or (public_revision(session), {})
    known = known.copy()
    for id in session.scalars(select(Publication.recording_id).where(Publication.revision > revision)):
        known.pop(id, None)
    return public_revision(session), known


def summaries(session: Session, ids: Iterable[str]) -> dict[str, RecordingSummary]:
    """The public ones among these recordings, in the order given. The results are shared: do not change them."""
    wanted, known = list(ids), _known_summaries(session)[1]
    known.update(load_summaries(session, [id for id in wanted if id not in known], PUBLIC))
    return {id: known[id] for id in wanted if id in known}


@kept(public_revision)
def public_ids(session: Session) -> frozenset[str]:
    return frozenset(session.scalars(select(Recording.id).where(visible())))


@kept(public_revision)
def moving_ids(session: Session) -> frozenset[str]:
    """The `public_ids` that have a body."""
    return frozenset(session.scalars(select(Recording.id).where(moving())))


def shown_title(recording: Recording) -> str:
    """`SHOWN_TITLE`, of a loaded recording."""
    return recording.title or (recording.dance.name if recording.dance else UNTITLED)


def _attachments(session: Session, recording: Recording, ids: Iterable[str], viewer: Viewer) -> list[AttachmentView]:
    """Those of all the dancers that keep the dance company, and this dancer's downloads."""
    found = []
    for file in served(session, ids):
        attachment, owner = file.attachment, session.get_one(Recording, file.attachment.recording_id)
        downloadable = owner is recording and recording.downloadable
        if file.in_place or downloadable:
            found.append(
                AttachmentView(
                    **{name: getattr(attachment, name) for name in ("id", "recording_id", "kind", "title")},
                    offset=attachment_offset(attachment, owner, recording),
                    in_place=file.in_place,
                    downloadable=downloadable,
                    media_type=file.media_type,
                    size=file.size,
                    url=recording_url(owner.id, f"attachments/{attachment.id}", viewer),
                )
            )
    return found


# Building a query takes longer than running it.
_TOGETHER = select(Recording.id).where(SHOWABLE, Recording.performance_id == bindparam("performance"))
_MEASURES = select(Measure.name, Measure.value).where(Measure.recording_id == bindparam("id"))


def detail(session: Session, recording: Recording, viewer: Viewer = PUBLIC) -> RecordingDetail:
    """Downloads and attachments are those that visitors get or will get, whoever asks."""
    together = session.scalars(_TOGETHER, {"performance": recording.performance_id})
    # Even to a curator, a published recording appears with the partners that the public sees.
    public = recording.status == "published"
    shown = summaries(session, together) if public else load_summaries(session, together, viewer)
    measures = session.execute(_MEASURES, {"id": recording.id})
    publication = session.get(Publication, recording.id)
    return RecordingDetail(
        **dict(shown[recording.id]),
        **{name: getattr(recording, name) for name in ("description", "version", "downloadable")},
        downloads=[
            Download(name=name, url=recording_url(recording.id, part, viewer))
            for part, name in DOWNLOADS.items()
            if recording.downloadable and recording.body_hash
            if not (part == "original.bvh" and original_withheld(session, recording))
        ],
        published_at=publication.published_at if publication else None,
        changed_at=publication.changed_at if publication else None,
        performer_age=recording.performer_age if recording.performer and recording.performer.details_public else None,
        performance=Occasion.model_validate(recording.performance),
        rig=Equipment.model_validate(recording.rig) if recording.rig else None,
        partners=[shown[id] for id in sorted(shown) if id != recording.id],
        attachments=_attachments(session, recording, shown, viewer),
        measures=dict(measures.all()),
    )


def dance_view(dance: Dance, shown: Shown) -> DanceView:
    fields = {name: getattr(dance, name) for name in {*DanceFields.model_fields, *_DANCE}}
    return DanceView(**fields, **dict(shown))


def performer_view(performer: Performer, shown: Shown) -> PerformerView:
    return PerformerView(
        id=performer.id,
        name=performer.pseudonym or performer.name,
        details=PerformerDetails.model_validate(performer) if performer.details_public else None,
        **dict(shown),
    )
