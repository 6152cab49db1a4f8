"""Where a recording's analysis is kept, and how a request gets at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from dance_museum.qualities.analysis import Analysis, NotMeasurableError, saved_tempo
from dance_museum.qualities.tempo import Tempo
from dance_museum.server import memory, storage
from dance_museum.server.catalogue.bodies import body_key, open_derived, read_derived
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.visibility import SeenRecording
from dance_museum.server.errors import Conflict, Refusal
from dance_museum.server.lab import views
from dance_museum.server.lab.tables import Measuring
from dance_museum.server.web.dependencies import Database, count_costly, count_once

#: Up to this many seconds of dance, a reply takes some hundredths of a second, and a page may ask for many.
BRIEF_SECONDS = 120
BRIEF_RATE = "600/minute"


class NotYetMeasured(Conflict):
    def __init__(self) -> None:
        super().__init__("This recording is still being measured. Try again shortly.")


def save_analysis(recording_id: str, body: str, analysis: Analysis) -> None:
    """With it goes the view that every visit to a recording asks for, made from the same rounded values as the rest."""
    saved = analysis.to_bytes()
    storage.write(body_key(recording_id, body, "qualities.npz"), saved)
    view = views.qualities(Analysis.from_bytes(saved))
    storage.write(body_key(recording_id, body, "qualities.json"), view.model_dump_json().encode())


def load_analysis(session: Session, recording: Recording) -> Analysis:
    # A recurrence plot spans up to a minute, and its size goes by the square of its length.
    memory.reserve(6 * memory.MB)
    return Analysis.from_bytes(read_derived(_key(session, recording, "qualities.npz")))


def load_qualities(session: Session, recording: Recording) -> views.Qualities:
    return views.Qualities.model_validate_json(read_derived(_key(session, recording, "qualities.json")))


def load_tempo(session: Session, recording: Recording) -> Tempo | None:
    with open_derived(_key(session, recording, "qualities.npz")) as stream:
        return saved_tempo(stream)


def _key(session: Session, recording: Recording, ending: str) -> str:
    """Raises `NotYetMeasured` or `NotMeasurableError`."""
    measuring = session.get(Measuring, recording.id)
    if measuring is None or measuring.body_hash != recording.body_hash:
        raise NotYetMeasured
    if measuring.obstacle:
        raise NotMeasurableError(measuring.obstacle)
    return body_key(recording.id, measuring.body_hash, ending)


def limit_rate(request: Request, *recordings: Recording, computes: bool = True) -> None:
    """Reading what is stored of a brief recording is ordinary reading, and is not limited."""
    if any(recording.duration > BRIEF_SECONDS for recording in recordings):
        count_costly(request)
    elif computes:
        count_once(request, BRIEF_RATE, "lab")


def not_measurable(error: NotMeasurableError) -> str:
    return f"Not measurable. {error}"


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except NotMeasurableError as error:
        raise Refusal(not_measurable(error)) from None


@refusing()
def require_analysis(session: Session, recording: Recording) -> Analysis:
    return load_analysis(session, recording)


def seen_analysis(session: Database, request: Request, recording: SeenRecording) -> Analysis:
    limit_rate(request, recording)
    return require_analysis(session, recording)


#: The analysis of the recording that a route's `{id}` names: 409 until there is one, 422 if there can be none.
SeenAnalysis = Annotated[Analysis, Depends(seen_analysis)]
