"""Phrase search: the moments across the collection that match a few seconds of dance."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Query, UploadFile
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.motion import Body
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.filters import Filtered
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.catalogue.visibility import SeenRecording
from dance_museum.server.discovery.comparison import Span
from dance_museum.server.discovery.generations import body_or_nothing
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.discovery.similar import UploadedCapture, candidates, read_upload
from dance_museum.server.discovery.tables import Signature
from dance_museum.server.errors import Refusal
from dance_museum.server.web.dependencies import COSTLY, Database
from dance_museum.similarity import phrases
from dance_museum.similarity.projection import smallest
from dance_museum.similarity.words import WORD_FRAMES, WORD_SECONDS, poses, word_span

MAX_PHRASE_SECONDS = 30
#: How many recordings, beyond those asked for, have their words read.
_SHORTLIST = 100

router = APIRouter(tags=["discovery"])


class PhraseMatch(Span):
    recording: RecordingSummary
    distance: float = Field(description="0 for the same movement, and about 1 for an unrelated one")
    tempo: float = Field(description="How fast it is danced there: 1 is as in the phrase, 2 twice as fast")
    mirrored: bool = Field(description="Left and right are exchanged")


class PhraseMatches(View):
    phrase: Span
    items: list[PhraseMatch] = Field(description="The best moment of each recording, nearest first")


class CapturePhraseMatches(PhraseMatches):
    capture: UploadedCapture


@dataclass
class _Phrase:
    filters: Filtered
    start: Annotated[float, Query(ge=0, le=1e6, description="Seconds")] = 0
    end: Annotated[float | None, Query(ge=0, le=1e6, description="Seconds; by default the end")] = None
    limit: Annotated[int, Query(ge=1, le=50)] = 12

    def search(self, session: Session, body: Body, without: str | None) -> PhraseMatches:
        clip = body.clip(self.start, body.duration if self.end is None else self.end)
        if clip.frames < WORD_FRAMES or clip.duration > MAX_PHRASE_SECONDS:
            raise Refusal(
                f"A phrase lasts from {WORD_SECONDS:.2f} to {MAX_PHRASE_SECONDS} seconds, and this one has "
                f"{clip.duration:.2f}. Choose a start and an end within the {body.duration:.2f} seconds of the dance."
            )
        index = current_index(session)
        ids = [index.ids[position] for position in candidates(session, index, self.filters, without).tolist()]
        items = find_moments(session, index, clip, ids, self.limit) if ids else []
        return PhraseMatches(phrase=Span(start=self.start, end=self.start + clip.duration), items=items)


Phrase = Annotated[_Phrase, Depends()]


def find_moments(session: Session, index: Index, clip: Body, ids: list[str], limit: int) -> list[PhraseMatch]:
    channels = poses(clip)
    phrase = index.model.motion_words(channels)
    promise = phrases.promise(phrase, index.model.motion.vocabulary, [index.entries[id].motifs[:, 0] for id in ids])
    shortlist = [ids[place] for place in smallest(-promise, _SHORTLIST + limit)]
    stored = session.execute(
        select(Signature.recording_id, Signature.body_hash, Signature.words)
        .where(Signature.generation_id == index.generation, Signature.recording_id.in_(shortlist))
        .order_by(Signature.recording_id)
    )
    rows = [
        (id, body, np.frombuffer(words, np.int8).reshape(-1, phrase.shape[1])) for id, body, words in stored if words
    ]
    found = phrases.best_matches(phrase, [words for _, _, words in rows])[:limit]
    shown, items = summaries(session, [rows[match.recording][0] for match in found]), []
    for match in found:
        id, body, _ = rows[match.recording]
        start, end = word_span(match.first, match.last)
        moment = body_or_nothing(id, body).clip(start, end)
        if id in shown and moment.frames:
            items.append(
                PhraseMatch(
                    recording=shown[id],
                    start=start,
                    end=end,
                    distance=round(match.distance, 6),
                    tempo=round(word_span(0, len(phrase) - 1)[1] / moment.duration, 3),
                    mirrored=phrases.is_mirrored(channels, poses(moment)),
                )
            )
    return items


@router.get("/recordings/{id}/phrases", dependencies=[COSTLY])
def find_phrase(session: Database, recording: SeenRecording, phrase: Phrase) -> PhraseMatches:
    """Moments in other recordings that match a time range of this one, at another tempo or mirrored too."""
    return phrase.search(session, load_body(recording.id, recording.body_hash), recording.id)


@router.post("/search/phrases", dependencies=[COSTLY])
def find_phrase_of_capture(session: Database, file: UploadFile, phrase: Phrase) -> CapturePhraseMatches:
    """Moments that match a BVH clip, or a time range of it. The file is not kept."""
    body, capture = read_upload(file)
    return CapturePhraseMatches(**vars(phrase.search(session, body, None)), capture=capture)
