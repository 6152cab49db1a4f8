"""Counting the choices by which the collection can be narrowed."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import per_revision
from dance_museum.server.catalogue.filters import FACETS, Filters, matching
from dance_museum.server.catalogue.text import fold

MAX_FACET_VALUES = 200


# A reply holds hundreds, and a dataclass is made in a tenth of a model's time.
@dataclass(slots=True)
class FacetValue:
    value: str
    label: str
    count: int


class Facets(BaseModel):
    """How many recordings each choice would give, with the other facets as they are."""

    total: int
    dance: list[FacetValue]
    country: list[FacetValue]
    period: list[FacetValue]
    performer: list[FacetValue]
    formation: list[FacetValue]
    gender: list[FacetValue]


@dataclass(frozen=True)
class _Column:
    """A facet's (value, label) choices by label, and each group's place among them; past the end if it has none."""

    choices: list[tuple[str, str]]
    places: np.ndarray

    def among(self, values: tuple[str, ...]) -> np.ndarray:
        return np.array([value in values for value, _ in self.choices] + [False])


def _groups(session: Session, filters: Filters) -> tuple[dict[str, _Column], np.ndarray]:
    """The recordings in groups that agree in every facet, and the size of each group."""
    labelled = [column.label(f"{name}_{part}") for name, pair in FACETS.items() for part, column in enumerate(pair)]
    recordings = matching(filters, *labelled).subquery()
    rows = session.execute(select(recordings, func.count()).group_by(*recordings.c)).all()
    columns = {}
    for number, name in enumerate(FACETS):
        own = [row[2 * number : 2 * number + 2] for row in rows]
        choices = sorted({pair for pair in own if pair[0] is not None}, key=lambda pair: (fold(pair[1]), pair[0]))
        places = {choice: place for place, choice in enumerate(choices)}
        columns[name] = _Column(choices, np.array([places.get(choice, len(choices)) for choice in own], np.int32))
    return columns, np.array([row[-1] for row in rows], np.int32)


_kept_groups = per_revision(_groups)


def count_facets(session: Session, filters: Filters) -> Facets:
    columns, sizes = (_groups if filters.measures else _kept_groups)(session, replace(filters, facets=()))
    chosen = dict(filters.facets)
    passes = {name: columns[name].among(values)[columns[name].places] for name, values in chosen.items()}

    def passing(without: str | None = None) -> np.ndarray:
        return np.prod([sizes, *(passed for name, passed in passes.items() if name != without)], axis=0)

    listed = {name: _listed(column, passing(name), chosen.get(name, ())) for name, column in columns.items()}
    listed["period"].sort(key=lambda period: int(period.value))
    for period in listed["period"]:
        period.label = century_name(int(period.value))
    return Facets(total=int(passing().sum()), **listed)


def _listed(column: _Column, sizes: np.ndarray, chosen: tuple[str, ...]) -> list[FacetValue]:
    """The commonest choices, and any that are chosen."""
    counts = np.bincount(column.places, sizes, len(column.choices) + 1)[:-1].astype(int)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    ranked = zip((column.choices[place] for place in order.tolist()), counts[order].tolist(), strict=True)
    return [
        FacetValue(value, label, count)
        for rank, ((value, label), count) in enumerate(ranked)
        if rank < MAX_FACET_VALUES or value in chosen
    ]


def century_name(century: int) -> str:
    number = abs(century)
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending} century" + (" BC" if century < 0 else "")
