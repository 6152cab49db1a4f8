"""The motif atlas: the vocabulary that the model found, with who dances each motif and when."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import Field
from scipy.sparse import csc_array
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import per_revision
from dance_museum.server.catalogue.filters import Filters
from dance_museum.server.catalogue.tables import Dance, Recording
from dance_museum.server.catalogue.views import RecordingSummary, View, joined, summaries
from dance_museum.server.catalogue.visibility import visible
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
    recordings: int
    dance_count: int
    country_count: int
    dances: list[Use] = Field(description="Those that use it most")
    countries: list[Use]
    examples: list[Example] = Field(description="From different dances, as far as there are any")


class MotifDetail(Motif):
    related: list[Motif] = Field(description="The nearest motifs")


Group = tuple[str, str] | None


@per_revision
def _groups(session: Session) -> dict[str, tuple[Group, Group]]:
    """Each public recording's dance and country, as value and label."""
    query = joined(Recording.id, Dance.id, Dance.name, Dance.country_code, Dance.country).where(visible())
    return {
        id: ((dance, name) if dance else None, (code or country, country) if country else None)
        for id, dance, name, code, country in session.execute(query)
    }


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
        groups, total = _groups(self.session), int(counts.sum())
        dances, countries = Counter[Group](), Counter[Group]()
        turns = []
        for position, count in zip(positions.tolist(), counts.tolist(), strict=True):
            id = self.index.ids[position]
            dance, country = groups.get(id, (None, None))
            turns.append((dance in dances, id))
            dances[dance] += count
            countries[country] += count

        def uses(counted: Counter[Group]) -> list[Use]:
            return [
                Use(value=group[0], label=group[1], share=count / total)
                for group, count in counted.most_common()
                if group
            ][:named]

        shown = summaries(self.session, [id for _, id in sorted(turns, key=lambda turn: turn[0])[:examples]])
        column = ASPECTS.index(self.aspect)
        return Motif(
            generation=self.index.generation,
            aspect=self.aspect,
            number=number,
            share=total / self.usage.data.sum(),
            recordings=len(positions),
            dance_count=len(dances.keys() - {None}),
            country_count=len(countries.keys() - {None}),
            dances=uses(dances),
            countries=uses(countries),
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
        """The motifs in use: those of the most recordings first, or the most characteristic of a dance or country."""
        if not self.index.ids:
            return []
        if not dance and not country:
            scores = np.diff(self.usage.indptr).astype(float)
        else:
            facets = tuple((name, (value,)) for name, value in (("dance", dance), ("country", country)) if value)
            own = self.usage[candidates(self.session, self.index, Filters(facets=facets))].sum(axis=0).astype(float)
            scores = own * own / np.maximum(self.usage.sum(axis=0), 1)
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
