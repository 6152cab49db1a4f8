"""What the public is told of each record. A field that is not here is private."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Select, bindparam, case, func, select
from sqlalchemy.orm import Session, aliased

from dance_museum.motion.formats import FORMATS
from dance_museum.server.caching import kept, kept_by_updating
from dance_museum.server.catalogue import groups, posters
from dance_museum.server.catalogue.attachments import Served, served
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
from dance_museum.server.catalogue.holdings import Holding, in_order
from dance_museum.server.catalogue.originals import original_withheld
from dance_museum.server.catalogue.tables import (
    Attachment,
    Dance,
    Measure,
    Performance,
    Performer,
    Publication,
    Recording,
)
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.visibility import PUBLIC, SHOWABLE, Viewer, moving, visible
from dance_museum.server.errors import MissingFile
from dance_museum.similarity.words import WORD_SECONDS

API = "/api/v1"
DOWNLOADS = {"standard.bvh": "On the standard body (BVH)", "figure.glb": "Animated figure (GLB)"}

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


class Group(View):
    """The public dancers of a performance that has several."""

    id: str = Field(description="The performance's")
    title: str = Field(description="What the dancers' titles have in common, or else their dance")
    dancers: int
    poster_url: str = Field(description="Of them all")
    synthetic: bool = Field(description="One of them is a generated study")
    estimated: bool = Field(description="The motion of one of them was estimated from video")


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
    holds: tuple[Holding, ...] = Field(description="Motion, and the kinds of its own public attachments")
    group: Group | None = Field(description="Null unless it is one of several public dancers of its performance")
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
    shared_space: bool = Field(description="False if the partners' files do not show where they stood to each other")
    related: list[RecordingSummary] = Field(
        description="The performance's records with no capture; for one of those, all its other records"
    )
    attachments: list[AttachmentView]
    measures: dict[str, float]


class Shown(View):
    recordings: int = Field(description="How many are public")
    exhibits: int = Field(description="The same, with the dancers of a performance counted once")
    poster_url: str = Field(description="Of one of them")
    synthetic: bool = Field(description="Whether that one is a generated study")
    estimated: bool = Field(description="Whether its motion was estimated from video")


class DanceView(DanceFields, DanceBrief, Shown):
    pass


class PerformerView(PerformerBrief, Shown):
    details: PerformerDetails | None = Field(description="Null unless the performer made them public")


def joined(*columns: Any) -> Select:
    """A query over recordings with their dance, performer and performance."""
    return select(*columns).select_from(Recording).join(Performance).outerjoin(Dance).outerjoin(Performer)


def recording_url(id: str, part: str, viewer: Viewer = PUBLIC) -> str:
    preview = f"{'&' if '?' in part else '?'}preview={viewer.preview}" if viewer.preview else ""
    return f"{API}/recordings/{id}/{part}{preview}"


_TERMS = ("status", "licence", "credit", "community_notice")
_OWN = ("id", "identifier", "title", "performance_id", "start", "duration", "synthetic", "estimated", *_TERMS)
_DANCE = tuple(DanceBrief.model_fields)
_PARTNER = aliased(Recording)
_ITS_PARTNERS = select(1).where(_PARTNER.performance_id == Recording.performance_id, _PARTNER.id != Recording.id)
_SUMMARY = joined(
    *(SHOWN_TITLE if name == "title" else getattr(Recording, name) for name in _OWN),
    *(getattr(Dance, name) for name in _DANCE),
    # These two spare most recordings a further query.
    _ITS_PARTNERS.exists().label("has_partners"),
    select(Attachment.id).where(Attachment.recording_id == Recording.id, Attachment.public).exists().label("has_files"),
    Recording.downloadable,
    Recording.body_hash,
    Performer.id,
    SHOWN_NAME,
    SHOWN_FORMATION,
    SHOWN_GENDER,
)


@lru_cache(16)
def _summaries_for(viewer: Viewer) -> Select:
    return _SUMMARY.where(Recording.id.in_(bindparam("ids")), visible(viewer))


def group_view(dancers: Sequence[groups.Member]) -> Group:
    id = dancers[0].performance_id
    return Group(
        id=id,
        title=groups.common_title(dancers),
        dancers=len(dancers),
        # A page that stays open would otherwise go on showing the picture that it has for this address.
        poster_url=f"{API}/performances/{id}/poster?v={groups.version(dancers)[:12]}",
        synthetic=any(dancer.synthetic for dancer in dancers),
        estimated=any(dancer.estimated for dancer in dancers),
    )


def _groups(session: Session, performances: set[str]) -> dict[str, Group]:
    """By the id of each dancer."""
    found: dict[str, Group] = {}
    for dancers in groups.members(session, performances).values() if performances else ():
        if len(dancers) > 1:
            found |= dict.fromkeys((dancer.id for dancer in dancers), group_view(dancers))
    return found


def files_of(session: Session, ids: Sequence[str]) -> defaultdict[str, list[Served]]:
    """Each recording's attachments, as visitors get them."""
    found = defaultdict(list)
    for file in served(session, ids) if ids else ():
        found[file.attachment.recording_id].append(file)
    return found


@lru_cache(64)
def _holds(motion: bool, *attached: str) -> tuple[Holding, ...]:
    return in_order(("motion", *attached) if motion else attached)


def load_summaries(session: Session, ids: Iterable[str], viewer: Viewer) -> dict[str, RecordingSummary]:
    found, dances, performers = {}, {}, {}
    for chunk in chunked(ids, 500):
        rows = session.execute(_summaries_for(viewer), {"ids": chunk}).all()
        grouped = _groups(session, {row.performance_id for row in rows if row.has_partners})
        attached = files_of(session, [row[0] for row in rows if row.has_files])
        for row in rows:
            own, dance = dict(zip(_OWN, row, strict=False)), row[len(_OWN) : len(_OWN) + len(_DANCE)]
            downloadable, body_hash, performer_id, performer_name, formation, gender = row[-6:]
            files = attached.get(own["id"], ())
            poster = "poster" if body_hash else f"poster?v={posters.version(files, downloadable)}"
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
                holds=_holds(bool(body_hash), *(file.held for file in files)),
                group=grouped.get(own["id"]),
                too_short=bool(body_hash) and own["duration"] < WORD_SECONDS,
                poster_url=recording_url(own["id"], poster, viewer),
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


def shared_space(session: Session, performance: str, viewer: Viewer = PUBLIC) -> bool:
    # While a restored museum reads its files again, nothing can be said of them.
    with suppress(MissingFile):
        dancers = groups.members(session, [performance], viewer).get(performance, ())
        return len(dancers) < 2 or groups.in_one_space(session, dancers)
    return False


def original_name(recording: Recording) -> str | None:
    """The last part of the address of its uploaded capture, with an ending that fits the content."""
    if not (format := FORMATS.get((recording.source and recording.source.format) or "")):
        return None
    ending = PurePosixPath(recording.file_name).suffix.lower()
    return f"original{ending if ending in format.endings else format.endings[0]}"


def _downloads(session: Session, recording: Recording, viewer: Viewer) -> list[Download]:
    if not (recording.downloadable and recording.body_hash):
        return []
    names = DOWNLOADS
    if recording.source and (original := original_name(recording)) and not original_withheld(session, recording):
        names = {original: f"Original capture ({FORMATS[str(recording.source.format)].label})"} | names
    return [Download(name=name, url=recording_url(recording.id, part, viewer)) for part, name in names.items()]


def detail(session: Session, recording: Recording, viewer: Viewer = PUBLIC) -> RecordingDetail:
    """Downloads and attachments are those that visitors get or will get, whoever asks."""
    together = session.scalars(_TOGETHER, {"performance": recording.performance_id})
    # Even to a curator, a published recording appears with the partners that the public sees.
    public = recording.status == "published"
    shown = summaries(session, together) if public else load_summaries(session, together, viewer)
    cast = [id for id in sorted(shown) if shown[id].has_motion] if recording.body_hash else [recording.id]
    measures = session.execute(_MEASURES, {"id": recording.id})
    publication = session.get(Publication, recording.id)
    return RecordingDetail(
        **dict(shown[recording.id]),
        **{name: getattr(recording, name) for name in ("description", "version", "downloadable")},
        downloads=_downloads(session, recording, viewer),
        published_at=publication.published_at if publication else None,
        changed_at=publication.changed_at if publication else None,
        performer_age=recording.performer_age if recording.performer and recording.performer.details_public else None,
        performance=Occasion.model_validate(recording.performance),
        rig=Equipment.model_validate(recording.rig) if recording.rig else None,
        partners=[shown[id] for id in cast if id != recording.id],
        shared_space=len(cast) == 1 or shared_space(session, recording.performance_id, PUBLIC if public else viewer),
        related=[shown[id] for id in sorted(shown.keys() - cast)],
        attachments=_attachments(session, recording, cast, viewer),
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
