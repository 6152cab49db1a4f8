"""Where a recording's analysis is kept, and how a request gets at it."""

from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from dance_museum import storage
from dance_museum.catalogue.bodies import body_key
from dance_museum.catalogue.tables import Recording
from dance_museum.catalogue.visibility import SeenRecording
from dance_museum.errors import Conflict, Refusal
from dance_museum.lab.tables import Measuring
from dance_museum.qualities.analysis import Analysis, NotMeasurableError
from dance_museum.web.dependencies import COSTLY_RATE, Database, client_address, throttle

#: Up to this many seconds of dance, a reply takes some hundredths of a second, and a page may ask for many.
BRIEF_SECONDS = 120
BRIEF_RATE = "600/minute"


class NotYetMeasured(Conflict):
    def __init__(self) -> None:
        super().__init__("This recording is still being measured. Try again shortly.")


def analysis_key(recording_id: str, body: str) -> str:
    return body_key(recording_id, body, "qualities.npz")


def load_analysis(session: Session, recording: Recording) -> Analysis:
    """Raises `NotYetMeasured` or `NotMeasurableError`."""
    measuring = session.get(Measuring, recording.id)
    if measuring is None or measuring.body != recording.body:
        raise NotYetMeasured
    if measuring.obstacle:
        raise NotMeasurableError(measuring.obstacle)
    return Analysis.from_bytes(storage.read(analysis_key(recording.id, measuring.body)))


def limit_rate(request: Request, *recordings: Recording) -> None:
    if any(recording.duration > BRIEF_SECONDS for recording in recordings):
        throttle(COSTLY_RATE, "costly", client_address(request))
    else:
        throttle(BRIEF_RATE, "lab", client_address(request))


def not_measurable(error: NotMeasurableError) -> str:
    return f"Not measurable. {error}"


def require_analysis(session: Database, request: Request, recording: SeenRecording) -> Analysis:
    limit_rate(request, recording)
    try:
        return load_analysis(session, recording)
    except NotMeasurableError as error:
        raise Refusal(not_measurable(error)) from None


#: The analysis of the recording that a route's `{id}` names: 409 until there is one, 422 if there can be none.
SeenAnalysis = Annotated[Analysis, Depends(require_analysis)]
