"""The public collection at one moment. What the galleries work out is kept with it, and goes when it changes."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.organize.distances import Distances
from dance_museum.server.catalogue.changes import per_revision
from dance_museum.server.catalogue.tables import Dance
from dance_museum.server.catalogue.views import RecordingSummary, public_ids, summaries
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.galleries.tables import StoredArrangement

P = ParamSpec("P")
T = TypeVar("T")

Weighting = Literal["both", "motion", "style"]
#: The weight of style in each aspect.
WEIGHTS: dict[Weighting, float] = {"both": 0.5, "motion": 0.0, "style": 1.0}
_MOST_KEPT = 32


@dataclass
class _Result:
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: Any = None


@dataclass(frozen=True, eq=False)
class Collection:
    """`shown` is all that is public. `ids` are those that can be compared, in an order that only their motion decides.

    `builds` gives the source of each aspect's stored arrangement.
    """

    index: Index
    shown: dict[str, RecordingSummary]
    ids: list[str]
    other_names: dict[str, list[str]]
    builds: dict[str, str]
    results: dict[Callable, OrderedDict[Hashable, _Result]] = field(default_factory=lambda: defaultdict(OrderedDict))

    def distances(self, aspect: Weighting, ids: list[str]) -> Distances:
        """Between these recordings, by their places in the list."""
        positions = np.array([self.index.positions[id] for id in ids], int)
        return lambda rows, columns: self.index.distances(positions[rows], positions[columns], WEIGHTS[aspect])


@per_revision
def _latest(_: Session) -> _Result:
    return _Result()


def current_collection(session: Session) -> Collection:
    index, latest = current_index(session), _latest(session)
    builds = dict(session.execute(select(StoredArrangement.aspect, StoredArrangement.source)).all())
    with latest.lock:
        if latest.value is None or (latest.value.index.version, latest.value.builds) != (index.version, builds):
            shown = summaries(session, public_ids(session))
            ids = sorted(filter(shown.__contains__, index.ids), key=lambda id: index.entries[id].body_hash)
            names = {
                id: [other["name"] for other in others]
                for id, others in session.execute(select(Dance.id, Dance.other_names))
            }
            latest.value = Collection(index, shown, ids, names, builds)
        return latest.value


def kept(build: Callable[Concatenate[Collection, P], T]) -> Callable[Concatenate[Collection, P], T]:
    """Work out each result once for a collection. Only those who ask for the same result wait for it."""
    listing = threading.Lock()

    @wraps(build)
    def cached(collection: Collection, /, *arguments: P.args, **named: P.kwargs) -> T:
        with listing:
            results = collection.results[build]
            result = results.setdefault((arguments, tuple(named.items())), _Result())
            if len(results) > _MOST_KEPT:
                results.popitem(last=False)
        with result.lock:
            if result.value is None:
                result.value = build(collection, *arguments, **named)
            return result.value

    return cached
