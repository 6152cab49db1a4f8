from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field
from sqlalchemy.orm import Session

from dance_museum.motion import POINTS
from dance_museum.qualities.analysis import NotMeasurableError
from dance_museum.qualities.estimates import UNSUPPORTED, Unsupported
from dance_museum.qualities.segmentation import LEVELS
from dance_museum.qualities.synchrony import synchrony
from dance_museum.qualities.tempo import SHORTEST
from dance_museum.server.accounts.access import Curator
from dance_museum.server.catalogue.clock import common_start
from dance_museum.server.catalogue.provenance import mark_of
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import View
from dance_museum.server.catalogue.visibility import (
    CurrentViewer,
    DownloadableRecording,
    SeenRecording,
    Viewer,
    find_moving,
    may_download,
)
from dance_museum.server.errors import Forbidden, Refusal
from dance_museum.server.lab import annotations, learned, measures, sheets, store, views
from dance_museum.server.lab.annotations import AnnotationForm, AnnotationView
from dance_museum.server.lab.store import SeenAnalysis
from dance_museum.server.lab.tables import Annotation
from dance_museum.server.spreadsheets import write_csv
from dance_museum.server.web.dependencies import COSTLY, Database
from dance_museum.server.web.paging import Page, Paging
from dance_museum.server.web.replies import attachment, binary

router = APIRouter(tags=["movement lab"])

Share = Annotated[float, Query(ge=0, le=1)]


class Lab(View):
    state: Literal["pending", "measured", "not_measurable"]
    reason: str | None = None
    qualities: views.Qualities | None = None
    standings: list[measures.Standing] = Field([], description="Its measures and Laban traits, against the collection")
    withheld: dict[str, Unsupported] = Field({}, description="What an estimate from video does not support, and why")


@router.get("/measures")
def list_measures(session: Database) -> Page[measures.CollectionScale]:
    """The qualities by which the collection can be filtered (`measure=`) and sorted (`sort=measure:`)."""
    return Page(items=measures.collection_scales(session), next=None, cursor=None)


@router.get("/recordings/{id}/qualities")
def get_qualities(session: Database, request: Request, recording: SeenRecording) -> Lab:
    """Energy, fluidity, balance, coordination and the origin of movement over time, and the Laban profile."""
    store.limit_rate(request, recording, computes=False)
    try:
        qualities = store.load_qualities(session, recording)
    except store.NotYetMeasured:
        return Lab(state="pending")
    except NotMeasurableError as error:
        return Lab(state="not_measurable", reason=str(error))
    standings, withheld = measures.standings(session, recording.id), UNSUPPORTED if recording.estimated else {}
    return Lab(state="measured", qualities=qualities, standings=standings, withheld=withheld)


@router.get("/recordings/{id}/tempo")
def get_tempo(session: Database, request: Request, recording: SeenRecording) -> views.TempoView:
    """The beat, from movement alone. It may be half or double the music's."""
    store.limit_rate(request, recording, computes=False)
    try:
        tempo = store.load_tempo(session, recording)
    except NotMeasurableError as error:
        return views.TempoView(bpm=None, reason=store.not_measurable(error))
    if tempo:
        return views.TempoView(bpm=round(tempo.bpm, 1), clarity=round(tempo.clarity, 2))
    short = recording.duration < SHORTEST
    reason = f"Not measurable. A beat shows only over {SHORTEST:g} seconds." if short else "The movement has no beat."
    return views.TempoView(bpm=None, reason=reason)


@router.get("/recordings/{id}/kinematics")
def get_kinematics(
    analysis: SeenAnalysis, joint: Annotated[str, Query(description=", ".join(POINTS))]
) -> views.Kinematics:
    """One point's speed, acceleration, jerk and kinetic energy over time."""
    if joint not in POINTS:
        raise Refusal(f"The joint must be one of {', '.join(POINTS)}.")
    return views.kinematics(analysis, joint)


@router.get("/recordings/{id}/segments")
def get_segments(
    analysis: SeenAnalysis,
    level: Annotated[int, Query(ge=1, le=len(LEVELS), description="1 is the whole body, 4 has hands and feet")] = 1,
    alpha: Annotated[Share, Query(description="1 weighs scale-space alone, 0 persistence alone")] = 0.5,
    threshold: Annotated[Share, Query(description="The least importance of a cut")] = 0.3,
) -> list[views.PartCuts]:
    """The moments that cut each part of the body's movement into segments."""
    with store.refusing():
        return views.cuts(analysis, level, alpha, threshold)


def _plot(
    session: Database,
    request: Request,
    viewer: CurrentViewer,
    recording: SeenRecording,
    analysis: SeenAnalysis,
    part: Literal["body", "wrists", "feet", "shoulders"] = "body",
    start: Annotated[float, Query(ge=0, le=1e6, description="Seconds; the plot spans a minute at most")] = 0,
    against: Annotated[str | None, Query(description="A second recording, for whole-body cross-recurrence")] = None,
) -> views.Plot:
    if not against:
        with store.refusing():
            return views.plot_of(analysis, None, part, start)
    partner = find_moving(session, against, viewer)
    own_start, other_start = common_start(recording, partner)
    other = store.seen_analysis(session, request, partner).since(other_start)
    with store.refusing():
        plot = views.plot_of(analysis.since(own_start), other, part, max(0, start - own_start))
    return replace(plot, start=plot.start + own_start)


@router.get("/recordings/{id}/recurrence")
def get_recurrence(plot: Annotated[views.Plot, Depends(_plot)]) -> views.Recurrence:
    """Recurrence quantification of up to a minute of the dance, or cross-recurrence with another."""
    return views.recurrence_view(plot)


@router.get("/recordings/{id}/recurrence.png", **binary("image/png"))
def get_recurrence_plot(plot: Annotated[views.Plot, Depends(_plot)]) -> Response:
    """One pixel a frame. This recording's time runs to the right, and its own or the other's time upwards."""
    return Response(views.picture(plot.cells), media_type="image/png")


@router.get("/synchrony")
def get_synchrony(session: Database, request: Request, viewer: CurrentViewer, a: str, b: str) -> views.SynchronyView:
    """How closely two dancers keep time with each other.

    Dancers of one performance are compared on its clock, for as long as both dance; others, from their starts.
    """
    dancers = [find_moving(session, id, viewer) for id in (a, b)]
    store.limit_rate(request, *dancers)
    try:
        starts = common_start(*dancers)
        both = (
            store.load_analysis(session, dancer).since(start) for dancer, start in zip(dancers, starts, strict=True)
        )
        return views.synchrony_view(synchrony(*both), *starts)
    except NotMeasurableError as error:
        return views.SynchronyView(reason=store.not_measurable(error))


def _csv(content: sheets.Rows | bytes, table: str, *recordings: Recording) -> Response:
    names = [each.id + (f"-{mark.word}" if (mark := mark_of(each)) else "") for each in recordings]
    written = content if isinstance(content, bytes) else write_csv(content)
    return Response(written, media_type="text/csv", headers=attachment("-".join([*names, f"{table}.csv"])))


@router.get("/synchrony.csv", **binary("text/csv"))
def download_synchrony(session: Database, request: Request, viewer: CurrentViewer, a: str, b: str) -> Response:
    """The reply of `/synchrony`, one value a row."""
    dancers = [find_moving(session, id, viewer) for id in (a, b)]
    if not all(may_download(dancer, viewer) for dancer in dancers):
        raise Forbidden("The rights to these recordings do not allow downloads.")
    return _csv(sheets.named_values(get_synchrony(session, request, viewer, a, b).model_dump()), "synchrony", *dancers)


@router.get("/recordings/{id}/qualities.csv", dependencies=[COSTLY], **binary("text/csv"))
def download_qualities(
    session: Database,
    recording: DownloadableRecording,
    table: Literal["frames", "kinematics", "cuts", "events", "summary", "predictions"] = "frames",
) -> Response:
    """SI units and seconds. An empty cell is a value that cannot be measured."""
    analysis = store.require_analysis(session, recording)
    tables: dict[str, Callable[[], sheets.Rows | bytes]] = {
        "frames": lambda: sheets.frames(analysis),
        "kinematics": lambda: sheets.kinematics_csv(analysis),
        "cuts": lambda: sheets.cuts(analysis),
        "events": lambda: sheets.events(analysis),
        "summary": lambda: sheets.summary(analysis, measures.standings(session, recording.id)),
        "predictions": lambda: sheets.predictions(learned.predictions(session, analysis)),
    }
    with store.refusing():
        return _csv(tables[table](), table, recording)


@router.get("/recordings/{id}/annotations")
def list_annotations(
    session: Database, recording: SeenRecording, viewer: CurrentViewer, paging: Paging
) -> Page[AnnotationView]:
    """Curators' texts and ratings, in the order of the dance."""
    found = paging.rows(session, annotations.shown(recording, viewer), [Annotation.first_frame, Annotation.id])
    return paging.page([annotations.view(recording, annotation, viewer) for annotation in found])


@router.get("/recordings/{id}/annotations.csv", **binary("text/csv"))
def download_annotations(session: Database, recording: SeenRecording, viewer: CurrentViewer) -> Response:
    """The same annotations as a table."""
    found = session.scalars(annotations.shown(recording, viewer).order_by(Annotation.first_frame))
    rows = [list(dict(annotations.view(recording, annotation, viewer)).values()) for annotation in found]
    return _csv([list(AnnotationView.model_fields), *rows], "annotations", recording)


def _saved(session: Session, recording: Recording, annotation: Annotation) -> AnnotationView:
    session.commit()
    return annotations.view(recording, annotation, Viewer(curator=True))


@router.post("/curation/recordings/{id}/annotations", status_code=201)
def create_annotation(
    session: Database, account: Curator, recording: SeenRecording, form: AnnotationForm
) -> AnnotationView:
    return _saved(session, recording, annotations.add(session, recording, account.name, form))


@router.put("/curation/recordings/{id}/annotations/{annotation_id}")
def replace_annotation(
    session: Database, account: Curator, recording: SeenRecording, annotation_id: str, form: AnnotationForm
) -> AnnotationView:
    annotation = annotations.find_own(session, recording, annotation_id, account)
    return _saved(session, recording, annotations.write(session, recording, annotation, form))


@router.delete("/curation/recordings/{id}/annotations/{annotation_id}", status_code=204)
def delete_annotation(session: Database, account: Curator, recording: SeenRecording, annotation_id: str) -> None:
    annotations.remove(session, annotations.find_own(session, recording, annotation_id, account))
    session.commit()


@router.get("/learned-qualities", dependencies=[COSTLY])
def list_learned_qualities(session: Database, paging: Paging) -> Page[learned.QualityReport]:
    """Each quality that curators have rated: what its ratings lack, and how well each regressor learns it."""
    names = paging.rows(session, learned.rated(Annotation.quality).distinct(), [Annotation.quality])
    return paging.page(learned.reports(session, names))


@router.get("/recordings/{id}/predictions")
def get_predictions(session: Database, analysis: SeenAnalysis) -> list[learned.Prediction]:
    """Guesses of the learned qualities whose models beat the baseline."""
    with store.refusing():
        return learned.predictions(session, analysis)
