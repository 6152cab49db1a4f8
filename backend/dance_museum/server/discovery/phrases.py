"""Phrase search: the moments across the collection that match a few seconds of dance."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Query
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.motion import Body
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.filters import Filtered, Filters
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.catalogue.visibility import SeenRecording
from dance_museum.server.discovery.comparison import Span
from dance_museum.server.discovery.generations import body_or_nothing, stored_hands
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.discovery.similar import Upload, UploadedCapture, candidates, read_upload, require_comparable
from dance_museum.server.discovery.tables import Signature
from dance_museum.server.errors import Refusal
from dance_museum.server.web.dependencies import COSTLY, Database
from dance_museum.similarity import phrases
from dance_museum.similarity.hands import hand_words
from dance_museum.similarity.words import WORD_FRAMES, WORD_SECONDS, poses, word_span

MAX_PHRASE_SECONDS = 30
#: How many performances, beyond those asked for, have their words read.
_SHORTLIST = 100

router = APIRouter(tags=["discovery"])


class PhraseMatch(Span):
    recording: RecordingSummary
    distance: float = Field(description="0 for the same movement, and about 1 for an unrelated one")
    tempo: float = Field(description="How fast it is danced there: 1 is as in the phrase, 2 twice as fast")
    mirrored: bool = Field(description="Left and right are exchanged")
    hands: bool = Field(description="Both have fingers, and their shape took part in the distance")


class PhraseMatches(View):
    phrase: Span = Field(description="What was searched for: the time range, or its longest part that is not weak")
    hands: bool = Field(description="The phrase has fingers, whether or not they were compared")
    items: list[PhraseMatch] = Field(description="The best moment of each performance, nearest first")


class CapturePhraseMatches(PhraseMatches):
    capture: UploadedCapture


@dataclass
class _Phrase:
    filters: Filtered
    start: Annotated[float, Query(ge=0, le=1e6, description="Seconds")] = 0
    end: Annotated[float | None, Query(ge=0, le=1e6, description="Seconds; by default the end")] = None
    limit: Annotated[int, Query(ge=1, le=50)] = 12
    hands: Annotated[bool, Query(description="Compare hand shape too, where both sides have fingers")] = True

    def search(self, session: Session, body: Body, without: Recording | None = None) -> PhraseMatches:
        clip = body.clip(self.start, body.duration if self.end is None else self.end)
        if clip.frames < WORD_FRAMES or clip.duration > MAX_PHRASE_SECONDS:
            raise Refusal(
                f"A phrase lasts from {WORD_SECONDS:.2f} to {MAX_PHRASE_SECONDS} seconds, and this one has "
                f"{clip.duration:.2f}. Choose a start and an end within the {body.duration:.2f} seconds of the dance."
            )
        (start, end), index = _longest_sound(clip), current_index(session)
        clip, among = clip.clip(start, end), candidates(session, index, self.filters, without)
        return PhraseMatches(
            phrase=Span(start=self.start + start, end=self.start + end),
            hands=hand_words(clip) is not None,
            items=find_moments(session, index, clip if self.hands else replace(clip, hands=None), among, self.limit),
        )


Phrase = Annotated[_Phrase, Depends()]


def _longest_sound(body: Body) -> tuple[float, float]:
    start, end = max(require_comparable(body), key=lambda span: span[1] - span[0])
    return start, min(end, start + MAX_PHRASE_SECONDS)


def moments_like(session: Session, body: Body, filters: Filters, limit: int) -> list[PhraseMatch]:
    """The moments that match as much of a dance as makes one phrase."""
    clip, index = body.clip(*_longest_sound(body)), current_index(session)
    return find_moments(session, index, clip, candidates(session, index, filters), limit)


def _shortlist(index: Index, among: np.ndarray, phrase: np.ndarray, hands: np.ndarray | None, count: int) -> set[str]:
    """Those that the body promises most of. Those that hands promise more of are added, and take nobody's place."""
    entries = [index.entries[index.ids[position]] for position in among.tolist()]
    promise = phrases.promise(phrase, index.model.motion.vocabulary, [entry.motifs[:, 0] for entry in entries])
    places = phrases.shortlist(promise, index.performances[among], count).tolist()
    postures = {place: entry.postures for place, entry in enumerate(entries) if entry.postures is not None}
    if hands is not None and postures:
        handed = np.array([*postures])
        promise = promise[handed] + phrases.promise_of_hands(hands, [*postures.values()])
        places += handed[phrases.shortlist(promise, index.performances[among[handed]], count)].tolist()
    return {index.ids[position] for position in among[places].tolist()}


def find_moments(session: Session, index: Index, clip: Body, among: np.ndarray, limit: int) -> list[PhraseMatch]:
    """Among these positions of the index."""
    if not len(among):
        return []
    channels, hands = poses(clip), hand_words(clip)
    phrase = index.model.motion_words(clip)
    shortlist = _shortlist(index, among, phrase, hands, _SHORTLIST + limit)
    rows = session.execute(
        select(Signature.recording_id, Signature.body_hash, Signature.words, Signature.hands)
        .where(Signature.generation_id == index.generation, Signature.recording_id.in_(shortlist))
        .where(Signature.words.is_not(None))
        .order_by(Signature.recording_id)
    ).all()
    words = [np.frombuffer(row.words, np.int8).reshape(-1, phrase.shape[1]) for row in rows]
    best: dict[int, phrases.Match] = {}
    for match in phrases.best_matches(phrase, words, hands, [stored_hands(row.hands) for row in rows]):
        best.setdefault(index.performances[index.positions[rows[match.recording].recording_id]], match)
    found = list(best.values())[:limit]
    shown, items = summaries(session, [rows[match.recording].recording_id for match in found]), []
    for match in found:
        id, body, *_ = rows[match.recording]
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
                    hands=match.by_hands,
                )
            )
    return items


@router.get("/recordings/{id}/phrases", dependencies=[COSTLY])
def find_phrase(session: Database, recording: SeenRecording, phrase: Phrase) -> PhraseMatches:
    """Moments in other performances that match a time range of this one, at another tempo or mirrored too."""
    return phrase.search(session, load_body(recording.id, recording.body_hash), recording)


@router.post("/search/phrases", dependencies=[COSTLY])
def find_phrase_of_capture(session: Database, upload: Upload, phrase: Phrase) -> CapturePhraseMatches:
    """Moments that match a capture in any format, or a time range of it. The file is not kept."""
    body, capture = read_upload(upload)
    return CapturePhraseMatches(**vars(phrase.search(session, body)), capture=capture)
