"""Why are these two alike?"""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import Field

from dance_museum.server.catalogue.views import RecordingSummary, View, load_summaries
from dance_museum.server.catalogue.visibility import CurrentViewer, find_moving
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.discovery.similar import require_signed
from dance_museum.server.web.dependencies import Database
from dance_museum.similarity import explanation, ranking
from dance_museum.similarity.motifs import NO_MOTIF
from dance_museum.similarity.recipes import ASPECTS, Aspect

MOST_MOMENTS = 20

router = APIRouter(tags=["discovery"])


class Span(View):
    start: float = Field(description="Seconds")
    end: float


class Occurrences(View):
    motif: int
    moments: list[Span] = Field(description="The longest first; never empty")


class SharedMotif(View):
    """One motif in both recordings, or two variants that the transport plan pairs."""

    weight: float = Field(description="The share of each signature that this accounts for")
    distance: float = Field(description="Between the two motifs; 0 where they are the same")
    first: Occurrences
    second: Occurrences


class AspectComparison(View):
    distance: float = Field(description="As in the list of similar dances, by this aspect alone")
    emd: float = Field(description="The exact Earth Mover's Distance between the two signatures")
    overlap: float = Field(description="The share of the signatures that lies on the same motifs, 0 to 1")
    first_signature: list[float] = Field(description="Each motif's weight, summing to 1")
    second_signature: list[float]
    motif_order: list[int] = Field(description="An order in which to draw the signatures: like motifs side by side")
    shared: list[SharedMotif] = Field(description="Heaviest first")


class Comparison(View):
    first: RecordingSummary
    second: RecordingSummary
    motion: AspectComparison
    style: AspectComparison


def spans(motifs: np.ndarray, motif: int) -> list[Span]:
    return [Span(start=start, end=end) for start, end in explanation.moments(motifs, motif, MOST_MOMENTS)]


def _compare(index: Index, a: str, b: str, aspect: Aspect, limit: int) -> AspectComparison:
    model, column = index.model, ASPECTS.index(aspect)
    pair, vocabulary = np.array([index.fingerprint(a), index.fingerprint(b)]), model.signer(aspect).vocabulary
    first, second = model.signatures(pair, aspect)
    emd, parts = explanation.shared_motifs(first, second, vocabulary)
    ours, theirs = index.entries[a].motifs[:, column], index.entries[b].motifs[:, column]
    # A word lends some weight to motifs besides its nearest. Those are shown only for want of others.
    ours_danced, theirs_danced = set(ours.tolist()), set(theirs.tolist())
    danced = [part for part in parts if part.first in ours_danced and part.second in theirs_danced]

    def occurrences(motifs: np.ndarray, motif: int) -> Occurrences:
        own = np.unique(motifs[motifs != NO_MOTIF])
        return Occurrences(motif=motif, moments=spans(motifs, own[vocabulary.ground[motif, own].argmin()]))

    return AspectComparison(
        distance=round(float(ranking.distances(model, pair[:1], pair[1:], style_weight=column)[0, 0]), 6),
        emd=emd,
        overlap=min(1.0, float(np.minimum(first, second).sum())),
        first_signature=first.astype(float).round(6).tolist(),
        second_signature=second.astype(float).round(6).tolist(),
        motif_order=vocabulary.order,
        shared=[
            SharedMotif(
                weight=part.weight,
                distance=part.distance,
                first=occurrences(ours, part.first),
                second=occurrences(theirs, part.second),
            )
            for part in (danced or parts)[:limit]
        ],
    )


@router.get("/comparison")
def compare_recordings(
    session: Database, viewer: CurrentViewer, a: str, b: str, limit: Annotated[int, Query(ge=1, le=50)] = 8
) -> Comparison:
    """Both signatures of two recordings, their EMD, and the motifs that they share, with the moments in each."""
    recordings, index = [find_moving(session, id, viewer) for id in (a, b)], current_index(session)
    for recording in recordings:
        require_signed(index, recording)
    shown = load_summaries(session, [a, b], viewer)
    aspects = {aspect: _compare(index, a, b, aspect, limit) for aspect in ASPECTS}
    return Comparison(first=shown[a], second=shown[b], **aspects)
