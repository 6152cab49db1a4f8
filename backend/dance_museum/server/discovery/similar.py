"""The dances nearest to a recording, or to a visitor's own capture."""

import base64
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query, UploadFile
from pydantic import Field
from sqlalchemy.orm import Session

from dance_museum.figure import stream
from dance_museum.motion import Body, Corrections, find_dancers, read_capture
from dance_museum.server import memory
from dance_museum.server.catalogue.filters import Filtered, Filters, matching_ids
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.catalogue.visibility import SeenRecording
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.errors import Conflict, Refusal
from dance_museum.server.web.dependencies import COSTLY, Database, costly
from dance_museum.similarity.model import joined_fingerprints
from dance_museum.similarity.words import WORD_FRAMES, WORD_SECONDS, TooShortError

MAX_SEARCH_SECONDS = 600
#: That long at 240 frames a second. A frame can take six bytes in the file, and takes this many on the standard body.
MAX_SEARCH_FRAMES, _PER_FRAME = 145_000, 1500

router = APIRouter(tags=["discovery"])
_COSTLY_BY_EMD = costly(lambda request: request.query_params.get("ranking") == "emd")

State = Literal["ready", "pending", "too_short"]
StyleWeight = Annotated[float, Query(ge=0, le=1, description="0 compares motion alone, 1 style alone")]


class Neighbour(RecordingSummary):
    distance: float = Field(description="0 for the same dance, and about 1 for one with nothing in common")


class Similar(View):
    state: State = Field(description="Unless it is ready, there are no items")
    items: list[Neighbour] = Field(description="Nearest first")


class UploadedCapture(View):
    """An uploaded capture, as it was read."""

    duration: float
    dancers: int = Field(description="How many the file holds; the first is searched for")
    warnings: list[str]
    motion: str = Field(description="The player's motion stream, in base64")


class SearchResult(View):
    capture: UploadedCapture
    items: list[Neighbour] = Field(description="Nearest first")


def candidates(session: Session, index: Index, filters: Filters, without: str | None = None) -> np.ndarray:
    return index.among(matching_ids(session, filters) if filters else None, without)


def neighbours(session: Session, distances: dict[str, float]) -> list[Neighbour]:
    shown = summaries(session, distances)
    return [Neighbour(**vars(summary), distance=round(distances[id], 6)) for id, summary in shown.items()]


def state_of(index: Index, recording: Recording) -> State:
    if recording.id in index.entries and index.entries[recording.id].body_hash == recording.body_hash:
        return "ready"
    return "too_short" if recording.body_hash and recording.duration < WORD_SECONDS else "pending"


def require_signed(index: Index, recording: Recording) -> None:
    state = state_of(index, recording)
    if state == "too_short":
        raise Refusal(str(TooShortError()))
    if state == "pending":
        raise Conflict("This recording is still being analysed. Please try again shortly.")


@dataclass
class _Ranked:
    filters: Filtered
    limit: Annotated[int, Query(ge=1, le=500)] = 12
    style_weight: StyleWeight = 0.5
    ranking: Annotated[
        Literal["default", "emd"], Query(description="`emd` ranks by the exact Earth Mover's Distance of signatures")
    ] = "default"

    def neighbours(self, session: Session, index: Index, query: np.ndarray, without: str | None) -> list[Neighbour]:
        among = candidates(session, index, self.filters, without)
        by = None if self.ranking == "default" else self.ranking
        return neighbours(session, index.nearest(query, among, self.limit, self.style_weight, by))


Ranked = Annotated[_Ranked, Depends()]


@router.get("/recordings/{id}/similar", dependencies=[_COSTLY_BY_EMD])
def list_similar(session: Database, recording: SeenRecording, ranked: Ranked) -> Similar:
    """The public recordings that are danced most like this one. Only movement is compared."""
    index = current_index(session)
    if (state := state_of(index, recording)) != "ready":
        return Similar(state=state, items=[])
    return Similar(
        state="ready", items=ranked.neighbours(session, index, index.fingerprint(recording.id), recording.id)
    )


def read_upload(file: UploadFile) -> tuple[Body, UploadedCapture]:
    """The first dancer of the first take. The others are only counted."""
    capture = read_capture(file.file.read())
    take = capture.takes[0]
    if take.frames > MAX_SEARCH_FRAMES:
        raise Refusal(f"A search takes up to {MAX_SEARCH_FRAMES:,} frames, and this file has {take.frames:,}.")
    memory.reserve(_PER_FRAME * take.frames)
    dancers = find_dancers(capture, Corrections(trim_end=MAX_SEARCH_SECONDS + 1))
    reading = dancers.read(1)
    body = reading.body
    if body.frames < WORD_FRAMES:
        raise Refusal(str(TooShortError()))
    if body.duration > MAX_SEARCH_SECONDS:
        raise Refusal(f"A search takes up to {MAX_SEARCH_SECONDS // 60} minutes of motion, and this file has more.")
    warnings = [finding.message for finding in reading.findings]
    motion = base64.b64encode(stream.encode(body)).decode()
    return body, UploadedCapture(duration=body.duration, dancers=len(dancers), warnings=warnings, motion=motion)


@router.post("/search", dependencies=[COSTLY])
def search_by_capture(session: Database, file: UploadFile, ranked: Ranked) -> SearchResult:
    """The public recordings that are danced most like a BVH file. The file is not kept."""
    body, capture = read_upload(file)
    index = current_index(session)
    if not index.ids:
        return SearchResult(capture=capture, items=[])
    query = joined_fingerprints(index.model.sign(body))
    return SearchResult(capture=capture, items=ranked.neighbours(session, index, query, None))
