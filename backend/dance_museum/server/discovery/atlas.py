"""The motif atlas: the vocabulary that the model found, with who dances each motif and when."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import Field
from scipy.sparse import csc_array
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.facets import facet_table
from dance_museum.server.catalogue.filters import Filters
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.discovery.comparison import Span, spans
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.discovery.similar import candidates
from dance_museum.server.errors import NotFound, Refusal
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging
from dance_museum.similarity.recipes import ASPECTS, Aspect

_RELATED = 6
_NAMED_IN_LIST, _NAMED_IN_DETAIL = 4, 50

router = APIRouter(tags=["discovery"])


class Example(Span):
    recording: RecordingSummary


class Use(View):
    value: str = Field(description="As the catalogue's filter of this name takes it")
    label: str
    share: float = Field(description="Of all the time that the motif is danced")


class Motif(View):
    """A motif's number holds within one `generation` of the model."""

    generation: int
    aspect: Aspect
    number: int
    share: float = Field(description="Of all the public collection's words")
    recordings: int = Field(description="How many use it; the dancers of one performance count once")
    dance_count: int
    country_count: int
    dances: list[Use] = Field(description="Those that use it most")
    countries: list[Use]
    examples: list[Example] = Field(description="From different dances, as far as there are any")


class MotifDetail(Motif):
    related: list[Motif] = Field(description="The nearest motifs")


@dataclass(frozen=True)
class _Atlas:
    session: Session
    index: Index
    aspect: Aspect

    @property
    def usage(self) -> csc_array:
        return self.index.usage[self.aspect]

    def users(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the recordings that dance a motif, and their counts of its words, most first."""
        own = slice(*self.usage.indptr[number : number + 2])
        order = np.argsort(-self.usage.data[own], kind="stable")
        return self.usage.indices[own][order], self.usage.data[own][order]

    def motif(self, number: int, examples: int, named: int) -> Motif:
        positions, counts = self.users(number)
        table, total = facet_table(self.session), counts.sum(dtype=float)
        ids = [self.index.ids[position] for position in positions.tolist()]
        rows = table.rows_of(ids)

        def uses(facet: str) -> list[Use]:
            words = np.bincount(table.codes[facet][rows] + 1, counts)[1:]
            codes = np.argsort(-words, kind="stable")[: np.count_nonzero(words)]
            return [Use(**table.choices[facet][code]._asdict(), share=words[code] / total) for code in codes[:named]]

        def number_of(facet: str) -> int:
            return len(set(table.codes[facet][rows].tolist()) - {-1})

        firsts = np.sort(np.unique(self.index.performances[positions], return_index=True)[1])
        repeats_a_dance = np.ones(len(firsts), bool)
        repeats_a_dance[np.unique(table.codes["dance"][rows[firsts]], return_index=True)[1]] = False
        chosen = firsts[np.argsort(repeats_a_dance, kind="stable")[:examples]]
        shown = summaries(self.session, [ids[place] for place in chosen])
        column = ASPECTS.index(self.aspect)
        return Motif(
            generation=self.index.generation,
            aspect=self.aspect,
            number=number,
            share=total / self.usage.data.sum(dtype=float),
            recordings=len(firsts),
            dance_count=number_of("dance"),
            country_count=number_of("country"),
            dances=uses("dance"),
            countries=uses("country"),
            examples=[
                Example(recording=summary, **vars(spans(self.index.entries[id].motifs[:, column], number)[0]))
                for id, summary in shown.items()
            ],
        )

    def listed(self, numbers: list[int]) -> list[Motif]:
        """Each with one example, all of which are fetched by one query."""
        summaries(self.session, [self.index.ids[self.users(number)[0][0]] for number in numbers])
        return [self.motif(number, 1, _NAMED_IN_LIST) for number in numbers]

    def ranked(self, dance: str | None, country: str | None) -> list[int]:
        """The motifs in use: those of the most performances first, or the most characteristic of a dance or country."""
        if not self.index.ids:
            return []
        if not dance and not country:
            scores = self.index.reach[self.aspect].astype(float)
        else:
            facets = tuple((name, (value,)) for name, value in (("dance", dance), ("country", country)) if value)
            own = self.usage[candidates(self.session, self.index, Filters(facets=facets))].sum(axis=0).astype(float)
            scores = own * own / np.maximum(self.usage.sum(axis=0), 1e-6)
        return [number for number in np.argsort(-scores, kind="stable").tolist() if scores[number]]


@router.get("/motifs")
def list_motifs(
    session: Database,
    paging: Paging,
    aspect: Aspect = "motion",
    dance: Annotated[str | None, Query(description="The id of a dance: its most characteristic motifs")] = None,
    country: Annotated[str | None, Query(description="Likewise, for a country's code or a place")] = None,
) -> Page[Motif]:
    """The motifs that public recordings use, the most widely danced first, each with one example."""
    atlas = _Atlas(session, current_index(session), aspect)
    numbers = atlas.ranked(dance, country)
    cursors = [f"{atlas.index.generation}-{number}" for number in numbers]
    if paging.cursor and paging.cursor not in cursors:
        raise Refusal("This cursor is not from this list, or the motifs have changed. Start again without one.")
    first = cursors.index(paging.cursor) if paging.cursor else 0
    end = first + paging.limit
    paging.cursor = cursors[end] if end < len(cursors) else None
    return paging.page(atlas.listed(numbers[first:end]))


@router.get("/motifs/{aspect}/{number}")
def get_motif(
    session: Database, aspect: Aspect, number: int, examples: Annotated[int, Query(ge=1, le=50)] = 12
) -> MotifDetail:
    """One motif: moments at which it is danced, the dances and countries that use it, and its nearest motifs."""
    atlas = _Atlas(session, current_index(session), aspect)
    used = atlas.ranked(None, None)
    if number not in used:
        raise NotFound("There is no such motif. Motifs are numbered anew whenever the museum retrains its model.")
    ground = atlas.index.model.signer(aspect).vocabulary.ground[number]
    related = sorted(set(used) - {number}, key=lambda other: ground[other])[:_RELATED]
    return MotifDetail(
        **vars(atlas.motif(number, examples, _NAMED_IN_DETAIL)),
        related=atlas.listed(related),
    )
