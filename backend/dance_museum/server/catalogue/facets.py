"""The facets by which recordings are grouped. Filters, counts, trees, lineage, motifs and OAI's sets all use these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pydantic import create_model
from sqlalchemy import String, cast, func
from sqlalchemy.orm import Session

from dance_museum.server.caching import kept
from dance_museum.server.catalogue.groups import EXHIBIT
from dance_museum.server.catalogue.holdings import HOLDINGS, holders
from dance_museum.server.catalogue.tables import Dance, Performer, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.views import SHOWN_FORMATION, SHOWN_GENDER, SHOWN_NAME, View, joined
from dance_museum.server.catalogue.visibility import visible


class Choice(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True)
class Facet:
    """`value` is the column that a filter names. A visitor reads the column `label`, as `spell` writes it."""

    value: Any
    label: Any
    description: str
    spell: Callable[[Any], str] = str
    #: Choices have an order of their own, that of `label`, in place of the alphabet's or that of their counts.
    ordinal: bool = False


def century_name(century: int) -> str:
    number = abs(century)
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending} century" + (" BC" if century < 0 else "")


FACETS = {
    "dance": Facet(Dance.id, Dance.name, "Ids of dances"),
    "country": Facet(
        func.coalesce(Dance.country_code, func.nullif(Dance.country, "")),
        Dance.country,
        "ISO 3166-1 alpha-2 codes, or other places as written",
    ),
    "period": Facet(
        cast(Dance.century, String),
        Dance.century,
        "Centuries in which the dance was first known: 16, or -5 for the 5th BC",
        century_name,
        ordinal=True,
    ),
    "performer": Facet(Performer.id, SHOWN_NAME, "Ids of performers"),
    "formation": Facet(SHOWN_FORMATION, SHOWN_FORMATION, "solo, couple or group"),
    "gender": Facet(SHOWN_GENDER, SHOWN_GENDER, "female, male, mixed or other"),
}


def for_each_facet(kind: Any) -> Any:
    """A base for a reply that has a field of this kind for each facet."""
    fields: dict[str, Any] = dict.fromkeys(FACETS, kind)
    return create_model("ForEachFacet", __base__=View, **fields)


@dataclass(frozen=True)
class FacetTable:
    """For each facet, its `choices` in order, and as `codes` each row's place among them, or -1 if it has none.

    A public recording has a row. The last row has no choices, and stands for any other id.
    """

    rows: dict[str, int]
    choices: dict[str, list[Choice]]
    codes: dict[str, np.ndarray]
    #: For each row, a number that it shares with the other dancers of its group.
    exhibits: np.ndarray
    #: For each kind of holding, which rows have it.
    held: dict[str, np.ndarray]

    def rows_of(self, ids: Iterable[str]) -> np.ndarray:
        return np.array([self.rows.get(id, -1) for id in ids], np.int32)

    def choice(self, facet: str, id: str) -> Choice | None:
        code = self.codes[facet][self.rows.get(id, -1)]
        return self.choices[facet][code] if code >= 0 else None


@kept(public_revision)
def facet_table(session: Session) -> FacetTable:
    columns = [column.label(None) for facet in FACETS.values() for column in (facet.value, facet.label)]
    rows = session.execute(joined(Recording.id, EXHIBIT, *columns).where(visible()).order_by(Recording.id)).all()
    ids, exhibits, *read = list(zip(*rows, strict=True)) or [()] * (2 + len(columns))
    choices, codes = {}, {}
    for (name, facet), values, labels in zip(FACETS.items(), read[::2], read[1::2], strict=True):
        named = {value: label for value, label in zip(values, labels, strict=True) if value is not None}
        order = sorted((label if facet.ordinal else fold(label), value) for value, label in named.items())
        places = {value: place for place, (_, value) in enumerate(order)}
        choices[name] = [Choice(value, facet.spell(named[value])) for value in places]
        codes[name] = np.array([places.get(value, -1) for value in (*values, None)], np.int32)
    numbers = {exhibit: row for row, exhibit in enumerate(exhibits)}
    shared = np.array([*(numbers[exhibit] for exhibit in exhibits), -1], np.int32)
    attached = holders(session)
    held: dict[str, np.ndarray] = {kind: np.array([id in attached[kind] for id in (*ids, None)]) for kind in HOLDINGS}
    held["motion"] = np.array([id != exhibit for id, exhibit in zip(ids, exhibits, strict=True)] + [False])
    return FacetTable({id: row for row, id in enumerate(ids)}, choices, codes, shared, held)
