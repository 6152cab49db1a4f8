"""Searching with a visitor's own film. It is watched once; the visitor keeps the estimate, and asks again with that."""

import asyncio
import base64
import binascii
import logging
import time
from dataclasses import dataclass
from typing import IO, Annotated

import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from dance_museum import video
from dance_museum.motion import FRAME_RATE, JOINTS, Body, find_dancers, quaternions
from dance_museum.server import storage
from dance_museum.server.catalogue.views import View
from dance_museum.server.database import open_session
from dance_museum.server.discovery.phrases import Phrase, PhraseMatches
from dance_museum.server.discovery.similar import Ranked, SearchResult, Similar, described, require_comparable
from dance_museum.server.errors import Refusal
from dance_museum.server.filming.cuts import Timing
from dance_museum.server.filming.depth import current_depth
from dance_museum.server.filming.poses import found_pose
from dance_museum.server.settings import per_museum, settings
from dance_museum.server.web.budgeting import KEPT_ON_DISK
from dance_museum.server.web.dependencies import COSTLY, Database, count_once

RATE = "10/minute"
#: One film is watched at a time in each site process. So many are taken on, that one included.
MOST_IN_HAND = 4
#: A film that is very slow to decode may hold the others up for so many seconds.
PATIENCE = 45
#: An estimate is float32 rows of the root, the rotations and the confidence.
_COLUMNS = np.cumsum([3, 4 * len(JOINTS), len(JOINTS)])
_MOST_FRAMES, _FARTHEST = round(video.VISITOR_LIMITS.max_seconds * FRAME_RATE), 1000
_ADVICE = "Step back until the camera sees you from head to toe, and keep it still."
_FORM = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}

log = logging.getLogger(__name__)
router = APIRouter(tags=["discovery"])


class FilmLimits(View):
    available: bool = Field(description="Whether the museum has its pose model")
    max_bytes: int
    max_seconds: float
    max_pixels: int = Field(description="In one frame")
    first_seconds: float = Field(description="How much of the film is watched")


class Estimate(BaseModel):
    estimate: str = Field(description="The estimated motion. Send it as it came, to search again without the film")


class OwnFilm(Timing):
    points: str = Field(description="What `pose` describes, in base64")


class FilmSearchResult(SearchResult, Estimate):
    film: OwnFilm


def _pack(body: Body) -> str:
    confidence = np.ones((body.frames, len(JOINTS))) if body.confidence is None else body.confidence
    rows = np.hstack([body.root, body.rotations.reshape(body.frames, -1), confidence])
    return base64.b64encode(rows.astype("<f4").tobytes()).decode()


def _unpack(estimate: str) -> Body:
    refusal = Refusal("This is not an estimate as /search/film gives it.")
    try:
        rows = np.frombuffer(base64.b64decode(estimate, validate=True), "<f4").reshape(-1, _COLUMNS[-1])
    except (binascii.Error, ValueError):
        raise refusal from None
    if not 0 < len(rows) <= _MOST_FRAMES or not (np.abs(rows) < _FARTHEST).all():
        raise refusal
    root, rotations, confidence = np.split(rows.copy(), _COLUMNS[:-1], axis=1)
    rotations = rotations.reshape(len(rows), -1, 4)
    if not np.allclose(np.linalg.norm(rotations, axis=-1), 1, atol=0.01):
        raise refusal
    return Body(root, quaternions.normalized(rotations), confidence=confidence.clip(0, 1))


@dataclass(frozen=True)
class _Watched:
    body: Body
    warnings: list[str]
    film: OwnFilm


def _watch(sent: IO[bytes]) -> _Watched:
    deadline = time.monotonic() + PATIENCE

    def hurry(_: float) -> None:
        if time.monotonic() > deadline:
            raise Refusal("This film takes too long to watch. Try a smaller one, or try again later.")

    with storage.scratch_file(sent) as path:
        viewing = video.watch(path, video.VISITOR_LIMITS, settings().pose_models, hurry)
    with open_session() as session:
        depth = current_depth(session)
    capture = video.estimate(viewing, depth)
    take, shot = max(enumerate(viewing.shots, 1), key=lambda numbered: numbered[1].frames)
    reading = find_dancers(capture, None, take).read(1)
    pose, points = found_pose(viewing, shot, reading.start, reading.start + reading.body.duration)
    warnings = [finding.message for finding in reading.findings]
    try:
        require_comparable(reading.body)
    except Refusal as refusal:
        # The longest findings tell the visitor what to do differently.
        longest = sorted(reading.findings, key=lambda each: (each.start or 0) - (each.end or 0))[:2]
        raise Refusal(" ".join([str(refusal), *(each.message for each in longest), _ADVICE])) from None
    if len(viewing.shots) > 1:
        warnings.insert(0, "The film has cuts. Its longest shot was searched for.")
    film = OwnFilm(offset=shot.start + reading.start, pose=pose, points=base64.b64encode(points).decode())
    return _Watched(reading.body, warnings, film)


class _Turns:
    def __init__(self) -> None:
        self.watching, self.in_hand = asyncio.Lock(), 0

    async def take(self, sent: IO[bytes]) -> _Watched:
        if self.in_hand >= MOST_IN_HAND:
            busy = "The museum is watching other visitors' films. Try again in a moment."
            raise HTTPException(503, busy, {"Retry-After": "10"})
        self.in_hand += 1
        try:
            async with self.watching:
                return await run_in_threadpool(_watch, sent)
        finally:
            self.in_hand -= 1


_turns = per_museum(_Turns)


def _has_models() -> bool:
    try:
        video.find_models(settings().pose_models)
    except video.ModelsMissing as error:
        log.warning("%s", error)
        return False
    return True


async def _watched(request: Request) -> _Watched:
    """It holds no session and no share of memory meanwhile. A request that is run again does not watch again."""
    state = request.scope["state"]
    if "watched" not in state:
        if not _has_models():
            raise HTTPException(503, "This museum cannot search by video: its pose model is not installed.")
        count_once(request, RATE, "film")
        state[KEPT_ON_DISK] = True
        async with request.form(max_files=1, max_fields=0) as form:
            if not isinstance(file := form.get("file"), UploadFile):
                raise Refusal("Send the film as the field `file` of a multipart form.")
            state["watched"] = await _turns().take(file.file)
    return state["watched"]


@router.get("/search/film")
def get_film_limits() -> FilmLimits:
    """What a search by film accepts."""
    return FilmLimits.model_validate(vars(video.VISITOR_LIMITS) | {"available": _has_models()})


@router.post(
    "/search/film",
    dependencies=[Depends(_watched), COSTLY],
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}},
)
def search_by_film(
    watched: Annotated[_Watched, Depends(_watched)], session: Database, ranked: Ranked
) -> FilmSearchResult:
    """The public recordings that are danced most like the opening of an MP4, MOV or WebM film. It is not kept."""
    estimate = _pack(watched.body)
    return FilmSearchResult(
        capture=described(watched.body, watched.warnings),
        items=ranked.near(session, _unpack(estimate)),
        estimate=estimate,
        film=watched.film,
    )


@router.post("/search/estimate", dependencies=[COSTLY])
def search_by_estimate(session: Database, sent: Estimate, ranked: Ranked) -> Similar:
    """The same search with other weights or filters."""
    return Similar(state="ready", items=ranked.near(session, _unpack(sent.estimate)))


@router.post("/search/estimate/phrases", dependencies=[COSTLY])
def find_phrase_of_estimate(session: Database, sent: Estimate, phrase: Phrase) -> PhraseMatches:
    """Moments that match the estimated motion, or a time range of it."""
    return phrase.search(session, _unpack(sent.estimate))
