"""The dances nearest to a recording, or to a visitor's own capture."""

import base64
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query, UploadFile
from pydantic import Field
from sqlalchemy.orm import Session

from dance_museum.figure import stream
from dance_museum.motion import MAX_DANCERS, Body, isolation
from dance_museum.motion.formats import recognise
from dance_museum.server import memory
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.filters import Filtered, Filters, matching_ids
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.catalogue.visibility import SeenRecording
from dance_museum.server.discovery.generations import body_or_nothing
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.errors import Conflict, Refusal
from dance_museum.server.web.dependencies import COSTLY, Database, costly
from dance_museum.similarity import queries
from dance_museum.similarity.model import joined_fingerprints
from dance_museum.similarity.words import (
    WORD_SECONDS,
    IncomparableError,
    TooShortError,
    TooWeakError,
    comparable,
    sound_spans,
)

MAX_SEARCH_SECONDS = 600
#: That long at 240 frames a second. A frame can take six bytes in the file, and takes this many on the standard body.
MAX_SEARCH_FRAMES, _PER_FRAME = 145_000, 1500
READING_SECONDS, READING_MEMORY = 20, 250 * memory.MB

router = APIRouter(tags=["discovery"])
_COSTLY_BY_EMD = costly(lambda request: request.query_params.get("ranking") == "emd")

State = Literal["ready", "pending", "too_short", "too_weak"]
StyleWeight = Annotated[float, Query(ge=0, le=1, description="0 compares motion alone, 1 style alone")]


class Neighbour(RecordingSummary):
    distance: float = Field(description="0 for the same dance, and about 1 for one with nothing in common")


class Similar(View):
    state: State = Field(description="Unless it is ready, there are no items")
    items: list[Neighbour] = Field(description="Nearest first; a performance comes once, by its nearest dancer")


class UploadedCapture(View):
    """An uploaded capture, as it was read."""

    duration: float
    takes: int = Field(default=1, description="How many the file holds")
    take: int = Field(default=1, description="Which of them was read, from 1")
    dancers: int = Field(description="How many that take holds")
    dancer: int = Field(default=1, description="Which of them is searched for, from 1")
    warnings: list[str]
    motion: str = Field(description="The player's motion stream, in base64")


class SearchResult(View):
    capture: UploadedCapture
    items: list[Neighbour] = Field(description="Nearest first")


def candidates(session: Session, index: Index, filters: Filters, without: Recording | None = None) -> np.ndarray:
    return index.among(matching_ids(session, filters) if filters else None, without)


def neighbours(session: Session, distances: dict[str, float]) -> list[Neighbour]:
    shown = summaries(session, distances)
    return [Neighbour(**vars(summary), distance=round(distances[id], 6)) for id, summary in shown.items()]


@kept(None, most=256)
def _too_weak(id: str, body_hash: str) -> bool:
    body = body_or_nothing(id, body_hash)
    return body.confidence is not None and not comparable(body)


def state_of(index: Index, recording: Recording) -> State:
    if recording.id in index.entries and index.entries[recording.id].body_hash == recording.body_hash:
        return "ready"
    if not recording.body_hash:
        return "pending"
    if recording.duration < WORD_SECONDS:
        return "too_short"
    return "too_weak" if _too_weak(recording.id, recording.body_hash) else "pending"


def require_signed(index: Index, recording: Recording) -> None:
    state = state_of(index, recording)
    if state in ("too_short", "too_weak"):
        raise Refusal(str(TooShortError() if state == "too_short" else TooWeakError()))
    if state == "pending":
        raise Conflict("This recording is still being analysed. Please try again shortly.")


def require_comparable(body: Body) -> list[tuple[float, float]]:
    """When a dance is sound, in seconds."""
    try:
        return sound_spans(body)
    except IncomparableError as error:
        raise Refusal(str(error)) from error


@dataclass
class _Ranked:
    filters: Filtered
    limit: Annotated[int, Query(ge=1, le=500)] = 12
    style_weight: StyleWeight = 0.5
    ranking: Annotated[
        Literal["default", "emd"], Query(description="`emd` ranks by the exact Earth Mover's Distance of signatures")
    ] = "default"

    def neighbours(
        self, session: Session, index: Index, query: np.ndarray, without: Recording | None = None
    ) -> list[Neighbour]:
        among = candidates(session, index, self.filters, without)
        by = None if self.ranking == "default" else self.ranking
        return neighbours(session, index.nearest(query, among, self.limit, self.style_weight, by))

    def near(self, session: Session, body: Body) -> list[Neighbour]:
        """The nearest to a dance that is not in the museum."""
        require_comparable(body)
        index = current_index(session)
        return self.neighbours(session, index, joined_fingerprints(index.model.sign(body))) if index.ids else []


Ranked = Annotated[_Ranked, Depends()]


@router.get("/recordings/{id}/similar", dependencies=[_COSTLY_BY_EMD])
def list_similar(session: Database, recording: SeenRecording, ranked: Ranked) -> Similar:
    """The public recordings that are danced most like this one, but for its partners. Only movement is compared."""
    index = current_index(session)
    if (state := state_of(index, recording)) != "ready":
        return Similar(state=state, items=[])
    return Similar(state="ready", items=ranked.neighbours(session, index, index.fingerprint(recording.id), recording))


def described(body: Body, warnings: list[str], dancers: int = 1) -> UploadedCapture:
    motion = base64.b64encode(stream.encode(body)).decode()
    return UploadedCapture(duration=body.duration, dancers=dancers, warnings=warnings, motion=motion)


def _read_apart(data: bytes, take: int, dancer: int) -> queries.Query:
    """A file's size says little of what it unpacks to, so it is read in a process whose time and memory are bounded."""
    memory.reserve(memory.LARGE_POOL)
    arguments = (data, take, dancer, MAX_SEARCH_FRAMES, MAX_SEARCH_SECONDS)
    try:
        return isolation.run(queries.read_query, *arguments, seconds=READING_SECONDS, memory=READING_MEMORY)
    except isolation.Crashed as error:
        raise Refusal(
            f"A search reads a file for up to {READING_SECONDS} seconds in {READING_MEMORY // memory.MB} MB, and this "
            "one could not be read in that. Export a shorter part of the dance, without meshes."
        ) from error


@dataclass
class _Upload:
    file: UploadFile
    take: Annotated[int, Query(ge=1, le=10_000, description="Which of the file's takes")] = 1
    dancer: Annotated[int, Query(ge=1, le=MAX_DANCERS, description="Which of that take's dancers")] = 1


Upload = Annotated[_Upload, Depends()]


def read_upload(upload: _Upload) -> tuple[Body, UploadedCapture]:
    """One dancer of one take. The others are only counted."""
    data, take, dancer = upload.file.file.read(), upload.take, upload.dancer
    if recognise(data) in (None, "bvh"):
        query = queries.read_query(
            data, take, dancer, MAX_SEARCH_FRAMES, MAX_SEARCH_SECONDS, lambda count: memory.reserve(_PER_FRAME * count)
        )
    else:
        query = _read_apart(data, take, dancer)
    require_comparable(query.body)
    choice = {"takes": query.takes, "take": take, "dancer": dancer}
    return query.body, described(query.body, query.warnings, query.dancers).model_copy(update=choice)


@router.post("/search", dependencies=[COSTLY])
def search_by_capture(session: Database, upload: Upload, ranked: Ranked) -> SearchResult:
    """The public recordings that are danced most like a capture in any format. The file is not kept."""
    body, capture = read_upload(upload)
    return SearchResult(capture=capture, items=ranked.near(session, body))
