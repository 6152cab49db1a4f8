"""Counting the choices by which the collection can be narrowed."""

from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

from dance_museum.server.caching import kept
from dance_museum.server.catalogue.facets import FACETS, facet_table, for_each_facet
from dance_museum.server.catalogue.filters import Filters, matching_ids
from dance_museum.server.catalogue.holdings import HOLDINGS, in_order
from dance_museum.server.catalogue.versions import measures_version
from dance_museum.server.web.replies import Packed

MAX_FACET_VALUES = 200


# A reply holds hundreds, and a dataclass is made in a tenth of a model's time.
@dataclass(slots=True)
class FacetValue:
    value: str
    label: str
    count: int


class Facets(for_each_facet(list[FacetValue])):  # type: ignore[misc]
    """How many recordings each choice would give, with the other facets as they are."""

    holds: list[FacetValue]
    total: int


# A reply takes a few kilobytes.
@kept(measures_version, most=256)
def facets_json(session: Session, filters: Filters, grouped: bool = False) -> Packed:
    table, chosen, others = facet_table(session), dict(filters.facets), replace(filters, facets=(), holds=())
    rows = table.rows_of(matching_ids(session, others)) if others else np.arange(len(table.rows))
    passes = {
        name: np.array([choice.value in values for choice in table.choices[name]] + [False])[table.codes[name][rows]]
        for name, values in chosen.items()
    }
    if filters.holds:
        passes["holds"] = np.any([rows < 0, *(table.held[kind][rows] for kind in in_order(filters.holds))], axis=0)

    def passing(without: str | None = None) -> np.ndarray:
        return rows[np.all([rows >= 0, *(passed for name, passed in passes.items() if name != without)], axis=0)]

    def tally(among: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """How many of these rows, or of their exhibits, have each code from 0 up."""
        found, size = codes[among].astype(np.int64) + 1, len(table.exhibits)
        if grouped:
            pairs = np.sort(found * size + table.exhibits[among])
            found = pairs[np.diff(pairs, prepend=-1) > 0] // size
        return np.bincount(found, minlength=2)[1:]

    def listed(name: str) -> list[FacetValue]:
        """The commonest choices, and any that are chosen."""
        choices, counts = table.choices[name], tally(passing(name), table.codes[name])
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        rare = [code for code in ranked[MAX_FACET_VALUES:] if choices[code].value in chosen.get(name, ())]
        codes, numbers = ranked[:MAX_FACET_VALUES] + rare, counts.tolist()
        codes = sorted(codes) if FACETS[name].ordinal else codes
        return [FacetValue(choices[code].value, choices[code].label, numbers[code]) for code in codes]

    def count(among: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(table.exhibits[among]))) if grouped else len(among)

    holders_among = passing("holds")
    counts = {kind: count(holders_among[table.held[kind][holders_among]]) for kind in HOLDINGS}
    holds = [FacetValue(kind, HOLDINGS[kind], number) for kind, number in counts.items() if number]
    facets = Facets(total=count(passing()), holds=holds, **{name: listed(name) for name in FACETS})
    return Packed(facets.model_dump_json())
