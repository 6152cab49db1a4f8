"""Choosing the recordings from which a dance's evolution film is cut."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dance_museum.organize.lineage import precedes
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.views import DanceBrief, RecordingSummary
from dance_museum.server.errors import NotFound
from dance_museum.server.galleries.collection import Collection, collection_version
from dance_museum.server.galleries.lineage import by_dance, once_each, periods
from dance_museum.server.galleries.places import kilometres
from dance_museum.similarity.motifs import NO_MOTIF

Order = Literal["chronological", "geographical"]

#: The film is cast from the dances most like the first, which share the takes equally with it.
MOST_DANCES, MOST_TAKES = 8, 27
#: The first dance's takes are chosen among this many of its longest recordings.
MOST_OPENINGS = 64
#: A shorter recording leaves little room between two joins, and is cast only for want of others.
ROOMY_SECONDS = 15


@dataclass(frozen=True, eq=False)
class Cast:
    """The first `openings` takes are of the film's own dance. `follows[i, j]` lets take j come after take i.

    `source` is a digest of all that the film's motion depends on. `placed` says whether the dance has what `order`
    sorts by: a date, or a country.
    """

    dance_id: str
    order: Order
    placed: bool
    takes: list[RecordingSummary]
    openings: int
    follows: np.ndarray
    source: str


@kept(collection_version)
def cast_of(collection: Collection, dance_id: str, order: Order) -> Cast:
    collection.reserve()
    listed = {dance.id: (dance, _castable(collection, recordings)) for dance, recordings in by_dance(collection)}
    if dance_id not in listed:
        raise NotFound("There is no such dance with a recording that is long enough to compare.")
    first, own = listed[dance_id]
    spans = dict(zip(listed, _spans(first, [dance for dance, _ in listed.values()], order), strict=True))
    later = {id: recordings for id, (_, recordings) in listed.items() if precedes(spans[dance_id], spans[id])}
    openings, chosen = _nearest_takes(collection, own, later)
    parts = {dance_id: openings} | {id: chosen[id] for id in sorted(chosen, key=lambda id: spans[id][0])}
    takes = [take for part in parts.values() for take in part]
    times = np.array([spans[id] for id, part in parts.items() for _ in part])
    follows, bodies = precedes(times[:, None], times), [collection.index.entries[take.id].body_hash for take in takes]
    source = hashlib.sha256(repr((collection.index.generation, bodies, len(openings), follows.tolist())).encode())
    return Cast(dance_id, order, not np.isnan(spans[dance_id][1]), takes, len(openings), follows, source.hexdigest())


def _castable(collection: Collection, recordings: list[RecordingSummary]) -> list[RecordingSummary]:
    """One dancer of each performance. Those with weak stretches are cast only for want of others."""
    entries = collection.index.entries
    sound = [each for each in recordings if not each.estimated or (entries[each.id].motifs != NO_MOTIF).all()]
    return once_each(sound or recordings)


def _spans(first: DanceBrief, dances: list[DanceBrief], order: Order) -> np.ndarray:
    """Each dance's extent along the film's axis, (dances, 2): its years, or its distance from the first's country."""
    if order == "chronological":
        return periods(dances)
    away = {code: kilometres(first.country_code, code) for code in {dance.country_code for dance in dances}}
    return np.array([[away[dance.country_code]] * 2 for dance in dances])


def _nearest_takes(
    collection: Collection, own: list[RecordingSummary], later: dict[str, list[RecordingSummary]]
) -> tuple[list[RecordingSummary], dict[str, list[RecordingSummary]]]:
    """The first dance's recordings that are nearest to the later dances, and theirs that are nearest to those."""
    own = sorted(own, key=lambda recording: -recording.duration)[:MOST_OPENINGS]
    if not later:
        return own[:1], {}
    others = [recording for recordings in later.values() for recording in recordings]
    distances = collection.distances("both", [recording.id for recording in own + others])
    apart = distances(np.arange(len(own)), len(own) + np.arange(len(others)))
    starts = np.cumsum([0, *map(len, later.values())])[:-1]
    share = MOST_TAKES // (1 + min(len(later), MOST_DANCES))

    def nearest(recordings: list[RecordingSummary], away: np.ndarray) -> np.ndarray:
        return np.lexsort((away, np.array([each.duration < ROOMY_SECONDS for each in recordings])))[:share]

    openings = nearest(own, np.minimum.reduceat(apart, starts, axis=1).mean(axis=1))
    away = dict(zip(later, np.split(apart[openings].min(axis=0), starts[1:]), strict=True))
    chosen = sorted(later, key=lambda id: away[id].min())[:MOST_DANCES]
    return [own[row] for row in openings], {
        id: [later[id][row] for row in nearest(later[id], away[id])] for id in chosen
    }
