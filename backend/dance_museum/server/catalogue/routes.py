from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from sqlalchemy import Select, and_, case, func, select
from sqlalchemy.orm import Session, aliased

from dance_museum.server import storage
from dance_museum.server.caching import kept
from dance_museum.server.catalogue import body_files, filters, groups, posters, views
from dance_museum.server.catalogue.attachments import Served, served
from dance_museum.server.catalogue.changes import REFERENCES
from dance_museum.server.catalogue.counts import Facets, facets_json
from dance_museum.server.catalogue.filters import Filtered
from dance_museum.server.catalogue.holdings import holding
from dance_museum.server.catalogue.tables import Attachment, Dance, Measure, Performer, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.views import DanceView, PerformerView, RecordingDetail, RecordingSummary
from dance_museum.server.catalogue.visibility import (
    CurrentViewer,
    Preview,
    SeenRecord,
    may_download,
    visible,
)
from dance_museum.server.errors import Forbidden, NotFound
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging
from dance_museum.server.web.replies import attachment, binary, ranged, stored_file

router = APIRouter(tags=["collection"])

Words = Annotated[str, Query(max_length=200)]
Grouped = Annotated[bool, Query(description="Whether the dancers of one performance count as one, as on the pages")]
_LOOK_AHEAD = 4
_BY_TITLE = func.coalesce(func.nullif(Recording.title_key, ""), Dance.name_key, fold(views.UNTITLED))
_SORTS = {"added": Recording.created_at, "title": _BY_TITLE, "duration": Recording.duration}


@router.get("/recordings")
def list_recordings(
    session: Database,
    chosen: Filtered,
    paging: Paging,
    sort: Annotated[
        str,
        Query(
            pattern=r"^-?(added|title|duration|first_known|measure:\w{1,60})$",
            description="added, title, duration, first_known or measure:NAME, reversed by a leading minus. "
            "Recordings without the value come last.",
        ),
    ] = "added",
    grouped: Grouped = False,
) -> Page[RecordingSummary]:
    """The public recordings, searched, filtered and sorted.

    If `grouped`, a performance is listed by the one of its matching dancers who dances longest, with its `group`.
    """
    query, descending, name = filters.matching(chosen, Recording.id), sort.startswith("-"), sort.lstrip("-")
    first = groups.first_of_its_exhibit(query) if grouped else None
    last = -1 if descending else 1
    key: Any
    if name == "first_known":
        key = func.coalesce(Dance.first_year, Dance.last_year, last * 10**6)
    elif name.startswith("measure:"):
        measure = aliased(Measure)
        query = query.outerjoin(measure, and_(measure.recording_id == Recording.id, measure.name == name[8:]))
        key = func.coalesce(measure.value, last * 1e300)
    else:
        key = _SORTS[name]
    order = [key, Recording.id]
    if first is None:
        ids = paging.rows(session, query, order, descending)
    else:
        ids = _sifted(session, paging, query, first, order, descending)
    return paging.page(list(views.summaries(session, ids).values()))


def _sifted(
    session: Session, paging: Paging, query: Select, wanted: Any, order: list[Any], descending: bool
) -> list[str]:
    """A page of the rows that are `wanted`. That is costly to ask of all, so it is first asked of the next few."""
    ahead, trial = replace(paging, limit=_LOOK_AHEAD * paging.limit), replace(paging)
    near = Recording.id.in_(ahead.rows(session, query, order, descending))
    ids = trial.rows(session, query.where(near, wanted), order, descending)
    if ahead.cursor and not trial.cursor:
        return paging.rows(session, query.where(wanted), order, descending)
    paging.cursor = trial.cursor
    return ids


@router.get("/facets", response_model=Facets)
def get_facets(session: Database, request: Request, chosen: Filtered, grouped: Grouped = False) -> Response:
    """The values by which the collection can be narrowed, with their counts."""
    return facets_json(session, chosen, grouped).reply(request)


@router.get("/recordings/{id}")
def get_recording(session: Database, recording: SeenRecord, viewer: CurrentViewer) -> RecordingDetail:
    """One recording, with its performance, rights, partners and attachments."""
    return views.detail(session, recording, viewer)


@router.get("/recordings/{id}/motion", **binary("application/octet-stream"))
def get_motion(request: Request, id: str, preview: Preview = None) -> Response:
    """The standard body in the player's compact format."""
    return body_files.made_of_body(request, id, preview, "motion", "application/octet-stream")


@router.get("/recordings/{id}/poster", **binary("image/jpeg"))
async def get_poster(request: Request, id: str, preview: Preview = None) -> Response:
    """A chronophotograph of the dance, 800 by 600. With no capture: a public picture, a film's frame or an emblem."""
    return await body_files.poster(request, id, preview)


@router.get("/recordings/{id}/attachments/{attachment_id}", **ranged("*/*"))
def get_attachment(
    session: Database, request: Request, recording: SeenRecord, viewer: CurrentViewer, attachment_id: str
) -> Response:
    """A public attachment, with range requests. Pictures, sound and video come without their metadata.

    What is not played or shown on the page needs the right to download.
    """
    file = next((each for each in served(session, [recording.id]) if each.attachment.id == attachment_id), None)
    if file is None and viewer.curator and (own := session.get(Attachment, attachment_id)):
        file = Served(own, storage.original_key(own.sha256), own.media_type, own.size)
    if file is None or file.attachment.recording_id != recording.id:
        raise NotFound("There is no such attachment.")
    if not (file.in_place or may_download(recording, viewer)):
        raise Forbidden("The rights to this recording do not allow downloads.")
    name = file.attachment.file_name if viewer.curator else attachment_id + file.ending
    headers = {} if file.in_place else attachment(name)
    return stored_file(request, file.key, f"{file.attachment.sha256}-{file.size}", file.size, file.media_type, headers)


class PerformanceView(views.Group):
    shared_space: bool = Field(description="False if the dancers' files do not show where they stood to each other")
    recordings: list[RecordingSummary] = Field(description="Its dancers, the one who dances longest first")


def _group(session: Session, id: str) -> tuple[groups.Member, ...]:
    if dancers := groups.members(session, [id]).get(id):
        return dancers
    raise NotFound("There is no such performance.")


@router.get("/performances/{id}")
def get_performance(session: Database, id: str) -> PerformanceView:
    """The public dancers of one performance."""
    dancers = _group(session, id)
    recordings = list(views.summaries(session, (dancer.id for dancer in dancers)).values())
    group = dict(views.group_view(dancers))
    return PerformanceView(**group, shared_space=views.shared_space(session, id), recordings=recordings)


@router.get("/performances/{id}/poster", **binary("image/jpeg"))
def get_performance_poster(session: Database, request: Request, id: str) -> Response:
    """Its public dancers in their formation, 800 by 600; or each in a frame, if their files share no space."""
    return posters.of_group(request, _group(session, id))


@kept(public_revision)
def _shown(session: Session, kind: type[Dance | Performer]) -> dict[str, views.Shown]:
    reference = REFERENCES[kind]
    preferred = (Recording.body_hash.is_not(None), holding(["image", "video"]))
    example = func.coalesce(*(func.min(case((each, Recording.id))) for each in preferred), func.min(Recording.id))
    query = select(reference, func.count(), func.count(groups.EXHIBIT.distinct()), example)
    rows, found = session.execute(query.where(visible()).group_by(reference)).all(), {}
    examples = views.summaries(session, (one for *_, one in rows))
    for id, recordings, exhibits, one in rows:
        if summary := examples.get(one):
            pictured = summary.group if summary.group and kind is Dance else summary
            picture = {name: getattr(pictured, name) for name in ("poster_url", "synthetic", "estimated")}
            found[id] = views.Shown(recordings=recordings, exhibits=exhibits, **picture)
    return found


def _listed(session: Session, paging: Paging, kind: type[Dance | Performer], words: str, order: Any) -> list[Any]:
    has_public_recordings = kind.id.in_(select(REFERENCES[kind]).where(visible()))
    query = select(kind).where(has_public_recordings, *filters.text_matches(words, kind.search_text))
    shown = _shown(session, kind)
    return [(found, shown[found.id]) for found in paging.rows(session, query, [order, kind.id]) if found.id in shown]


def _one(session: Session, kind: type[Dance | Performer], id: str) -> Any:
    shown, found = _shown(session, kind).get(id), session.get(kind, id)
    if shown is None or found is None:
        raise NotFound(f"There is no such {kind.__name__.lower()}.")
    return found, shown


@router.get("/dances")
def list_dances(session: Database, paging: Paging, q: Words = "") -> Page[DanceView]:
    """The dances that have public recordings, by name."""
    return paging.page([views.dance_view(*row) for row in _listed(session, paging, Dance, q, Dance.name_key)])


@router.get("/dances/{id}")
def get_dance(session: Database, id: str) -> DanceView:
    """One dance, with its story and origin."""
    return views.dance_view(*_one(session, Dance, id))


@router.get("/performers")
def list_performers(session: Database, paging: Paging, q: Words = "") -> Page[PerformerView]:
    """The performers of public recordings, by name."""
    # Sorted by the public name: a cursor holds its sort key.
    rows = _listed(session, paging, Performer, q, Performer.search_text)
    return paging.page([views.performer_view(*row) for row in rows])


@router.get("/performers/{id}")
def get_performer(session: Database, id: str) -> PerformerView:
    """One performer, with the details that they made public."""
    return views.performer_view(*_one(session, Performer, id))
