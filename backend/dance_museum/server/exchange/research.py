"""What the model makes of the recordings, for others to compute with: signatures and distances."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from dance_museum.server.catalogue.filters import Filtered, Filters, matching_ids
from dance_museum.server.catalogue.views import View, summaries
from dance_museum.server.catalogue.visibility import DownloadableRecording
from dance_museum.server.discovery.index import current_index
from dance_museum.server.discovery.similar import StyleWeight, candidates, require_signed
from dance_museum.server.errors import NotFound, Refusal
from dance_museum.server.web.dependencies import COSTLY, Database
from dance_museum.server.web.replies import attachment, binary
from dance_museum.similarity.recipes import ASPECTS

#: Distances in one file, by the model's ranking: each about a second's work.
MAX_DISTANCES = {"cosine": 1500**2, "emd": 100**2}

router = APIRouter(tags=["downloads"])


class AspectSignature(View):
    signature: list[float] = Field(description="The tf-idf weight of each motif. They sum to 1")
    fingerprint: list[float] = Field(description="A unit vector. One minus the product of two is their cosine distance")
    motifs: list[int] = Field(description="The motif of each word, in order of time; -1 in a weak stretch")


class Signatures(View):
    id: str
    synthetic: bool
    estimated: bool = Field(description="The motion was estimated from video")
    generation: int = Field(description="Of the model. Signatures of two generations cannot be compared")
    motion: AspectSignature
    style: AspectSignature


@router.get("/recordings/{id}/signatures")
def get_signatures(session: Database, recording: DownloadableRecording) -> Signatures:
    """The motion and style signatures of a recording whose rights allow downloads."""
    index = current_index(session)
    require_signed(index, recording)
    joined = index.fingerprint(recording.id)
    aspects = {
        aspect: AspectSignature(
            signature=index.model.signatures(joined, aspect).tolist(),
            fingerprint=joined[index.model.columns(aspect)].tolist(),
            motifs=motifs.tolist(),
        )
        for aspect, motifs in zip(ASPECTS, index.entries[recording.id].motifs.T, strict=True)
    }
    marks = {"synthetic": recording.synthetic, "estimated": recording.estimated}
    return Signatures(id=recording.id, **marks, generation=index.generation or 0, **aspects)


@router.get("/distances.csv", dependencies=[COSTLY], **binary("text/csv"))
def download_distances(
    session: Database,
    filters: Filtered,
    row: Annotated[list[str], Query(default_factory=list, max_length=200, description="Ids: only these rows")],
    style_weight: StyleWeight = 0.5,
    mark_estimates: Annotated[bool, Query(description="Adds the column `estimated`, after `synthetic`")] = False,
) -> Response:
    """The distances that visitors see, as a square table of the public recordings that pass the filters.

    A row has an id, whether it is synthetic, and a distance for each id in the heading. Above 1,500 recordings, ask for
    some rows at a time. The file's name says if it holds motion that was estimated from video.
    """
    index = current_index(session)
    if unknown := [id for id in row if id not in index.positions]:
        raise NotFound(f"{unknown[0][:20]} is not a public recording that can be compared.")
    columns = candidates(session, index, filters).tolist()
    rows = [index.positions[id] for id in row] or columns
    if columns and len(rows) * len(columns) > (most := MAX_DISTANCES[index.model.recipe.ranking]):
        raise Refusal(
            f"That is {len(rows) * len(columns):,} distances, and a file holds {most:,}. "
            f"Narrow the filters, or name up to {min(200, most // len(columns))} recordings with `row`."
        )
    shown, text = summaries(session, (index.ids[position] for position in rows)), io.StringIO()
    marks = ["synthetic", "estimated"] if mark_estimates else ["synthetic"]
    text.write(",".join(["id", *marks, *(index.ids[position] for position in columns)]) + "\r\n")
    line = "%s,%s" + ",%.6f" * len(columns) + "\r\n"
    for position, distances in zip(rows, index.distances(rows, columns, style_weight), strict=True):
        if summary := shown.get(index.ids[position]):
            marked = ",".join(str(getattr(summary, mark)).lower() for mark in marks)
            text.write(line % (summary.id, marked, *distances.tolist()))
    estimates = matching_ids(session, Filters(estimated=True))
    note = "" if estimates.isdisjoint(index.ids[position] for position in (*rows, *columns)) else "-with-estimated"
    name = f"distances-generation-{index.generation or 0}{note}.csv"
    return Response(text.getvalue(), media_type="text/csv", headers=attachment(name))
