"""The public collection at one moment. What the galleries work out is kept under its version."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.organize.distances import Distances
from dance_museum.server import memory
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.facets import FacetTable, facet_table
from dance_museum.server.catalogue.tables import Dance
from dance_museum.server.catalogue.views import RecordingSummary, moving_ids, summaries
from dance_museum.server.discovery.index import Index, current_index, index_version
from dance_museum.server.galleries.tables import StoredArrangement

Weighting = Literal["both", "motion", "style"]
#: The weight of style in each aspect.
WEIGHTS: dict[Weighting, float] = {"both": 0.5, "motion": 0.0, "style": 1.0}


@dataclass(frozen=True, eq=False)
class Collection:
    """`shown` is all that is public and has motion. Orders are those that only motion decides.

    Of what can be compared, `ids` has each performance's most typical dancer, who stands for it, and `partners` leads
    from each other dancer to that one. `builds` gives the source of each aspect's stored arrangement.
    """

    index: Index
    shown: dict[str, RecordingSummary]
    ids: list[str]
    partners: dict[str, str]
    facets: FacetTable
    other_names: dict[str, list[str]]
    builds: dict[str, str]
    #: Its own alone, since results made from one collection must agree with each other to the last id.
    version: Hashable = field(default_factory=object)

    def reserve(self) -> None:
        """The memory in which to make one view of all the recordings."""
        memory.reserve(1000 * len(self.shown))

    def distances(self, aspect: Weighting, ids: list[str]) -> Distances:
        """Between these recordings, by their places in the list."""
        positions = np.array([self.index.positions[id] for id in ids], int)
        return lambda rows, columns: self.index.distances(positions[rows], positions[columns], WEIGHTS[aspect])


def _builds(session: Session) -> dict[str, str]:
    return dict(session.execute(select(StoredArrangement.aspect, StoredArrangement.source)).all())


def _version(session: Session) -> Hashable:
    return index_version(session), frozenset(_builds(session).items())


@kept(_version)
def current_collection(session: Session) -> Collection:
    index, shown = current_index(session), summaries(session, moving_ids(session))
    ensembles = [ids for ensemble in index.ensembles if (ids := [id for id in ensemble if id in shown])]
    ids, partners = [first for first, *_ in ensembles], {id: first for first, *others in ensembles for id in others}
    names = {
        id: [other["name"] for other in others] for id, others in session.execute(select(Dance.id, Dance.other_names))
    }
    return Collection(index, shown, ids, partners, facet_table(session), names, _builds(session))


def collection_version(collection: Collection) -> Hashable:
    return collection.version
