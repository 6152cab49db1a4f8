"""Narrowing the public collection by text, facets and measures."""

from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import Field
from sqlalchemy import ColumnElement, Select, false, func, select
from sqlalchemy.orm import Session

from dance_museum.server.caching import kept
from dance_museum.server.catalogue.facets import FACETS
from dance_museum.server.catalogue.holdings import holding
from dance_museum.server.catalogue.tables import Dance, Measure, Performer, Recording
from dance_museum.server.catalogue.text import search_words
from dance_museum.server.catalogue.versions import measures_version
from dance_museum.server.catalogue.views import joined
from dance_museum.server.catalogue.visibility import visible

_NUMBER = r"(-?\d{1,12}(\.\d{1,20})?)?"


@dataclass(frozen=True)
class Filters:
    """Values of one facet are alternatives; everything else must hold together."""

    text: str = ""
    facets: tuple[tuple[str, tuple[str, ...]], ...] = ()
    measures: tuple[str, ...] = ()
    synthetic: bool | None = None
    estimated: bool | None = None
    holds: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self != Filters()


def _values(description: str) -> Any:
    return Query(max_length=50, description=description)


# FastAPI copies these empty defaults. A `default_factory` would cost a tenth of a whole request.
async def _filters(
    *,
    measure: Annotated[
        list[Annotated[str, Field(pattern=rf"^\w{{1,60}}:{_NUMBER}:{_NUMBER}$")]],
        _values("name:lowest:highest; either bound may be left out"),
    ] = [],
    q: Annotated[str, Query(max_length=200, description="Words to find, in any case, accents or script")] = "",
    synthetic: bool | None = None,
    estimated: bool | None = None,
    holds: Annotated[list[str], _values("motion, video, audio, image or notation")] = [],
    **chosen: list[str],
) -> Filters:
    facets = tuple((name, tuple(values)) for name, values in chosen.items() if values)
    return Filters(q.strip(), facets, tuple(measure), synthetic, estimated, tuple(holds))


def _with_facets(dependency: Any) -> Any:
    """FastAPI reads a dependency's arguments from its signature, so there the facets take the place of `**chosen`."""
    *others, _ = signature(dependency).parameters.values()
    kinds = {name: Annotated[list[str], _values(facet.description)] for name, facet in FACETS.items()}
    facets = [Parameter(name, Parameter.KEYWORD_ONLY, default=[], annotation=kind) for name, kind in kinds.items()]
    dependency.__signature__ = Signature([*facets, *others])
    return dependency


Filtered = Annotated[Filters, Depends(_with_facets(_filters))]


def text_matches(text: str, *columns: Any) -> list[ColumnElement[bool]]:
    """Every word of the text is somewhere in these `search_text` columns."""
    haystack: Any = func.coalesce(columns[0], "")
    for column in columns[1:]:
        haystack = haystack + " " + func.coalesce(column, "")
    words = dict.fromkeys(search_words(text))
    return [haystack.contains(word) for word in words] or ([false()] if text else [])


def matching(filters: Filters, *columns: Any) -> Select:
    """A query for these columns of the public recordings that pass the filters."""
    query = joined(*columns).where(visible())
    query = query.where(*text_matches(filters.text, Recording.search_text, Dance.search_text, Performer.search_text))
    for name, values in filters.facets:
        query = query.where(FACETS[name].value.in_(values))
    for measure in filters.measures:
        name, lowest, highest = measure.split(":")
        within = Measure.value.between(float(lowest or -1e300), float(highest or 1e300))
        query = query.where(Recording.id.in_(select(Measure.recording_id).where(Measure.name == name, within)))
    if filters.synthetic is not None:
        query = query.where(Recording.synthetic == filters.synthetic)
    if filters.estimated is not None:
        query = query.where(Recording.estimated == filters.estimated)
    if filters.holds:
        query = query.where(holding(filters.holds))
    return query


@kept(measures_version)
def matching_ids(session: Session, filters: Filters) -> frozenset[str]:
    return frozenset(session.scalars(matching(filters, Recording.id)))
