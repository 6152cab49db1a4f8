"""Links between dances, for the timeline and the world map."""

from collections.abc import Hashable
from typing import Literal

import numpy as np
from pydantic import Field

from dance_museum.organize.distances import remembered
from dance_museum.organize.lineage import Relation, Resemblance, in_date_order, resemblances
from dance_museum.server import memory
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.views import DanceBrief, RecordingSummary, View
from dance_museum.server.galleries.collection import Collection, Weighting, collection_version
from dance_museum.server.galleries.places import locations
from dance_museum.server.web.replies import Packed

Shared = Literal["origin", "gender", "formation"]

#: Dances are compared by at most this many performances each, and by fewer once that would pass the total.
MOST_EXAMPLES, TOTAL_EXAMPLES = 48, 2000
BORDER_PAIRS = 20
CAVEAT = "A link is a resemblance in movement, put in order of the first known date. It is not proof of descent."

_FACET: dict[Shared, str] = {"origin": "country", "gender": "gender", "formation": "formation"}


class LineageDance(DanceBrief):
    latitude: float | None = Field(description="Roughly the middle of its country")
    longitude: float | None
    recordings: int
    performances: int
    example: RecordingSummary


class Link(View):
    source: str = Field(description="A dance's id")
    target: str
    relation: Relation = Field(
        description="`parent`: the source was known before the target, its child. `sibling`: their periods overlap. "
        "`undated`: one has no date."
    )
    distance: float
    source_recording: str = Field(description="The id of one of the two recordings that are most alike")
    target_recording: str


class Lineage(View):
    caveat: str
    dances: list[LineageDance] = Field(description="In order of date, the undated last")
    links: list[Link] = Field(description="The most alike first")
    across_borders: list[Link] = Field(description="The closest pairs from two different places")


def periods(dances: list[DanceBrief]) -> np.ndarray:
    """Earliest and latest years, (dances, 2), NaN where unknown."""
    return np.array([(dance.first_year, dance.last_year) for dance in dances], float).reshape(-1, 2)


@kept(collection_version)
def by_dance(collection: Collection) -> list[tuple[DanceBrief, list[RecordingSummary]]]:
    """The dances in order of date, each with its recordings that can be compared: a group's most typical first."""
    found: dict[str, tuple[DanceBrief, list[RecordingSummary]]] = {}
    for recording in map(collection.shown.__getitem__, [*collection.ids, *collection.partners]):
        if recording.dance:
            found.setdefault(recording.dance.id, (recording.dance, []))[1].append(recording)

    def when(dance: DanceBrief) -> tuple[float, str, str]:
        known = [year for year in (dance.first_year, dance.last_year) if year is not None]
        return sum(known) / len(known) if known else np.inf, dance.name, dance.id

    return sorted(found.values(), key=lambda entry: when(entry[0]))


def once_each(recordings: list[RecordingSummary], by_gender: bool = False) -> list[RecordingSummary]:
    """The first dancer of each performance, or its first of each gender."""
    firsts: dict[Hashable, RecordingSummary] = {}
    for recording in recordings:
        firsts.setdefault((recording.performance_id, by_gender and recording.gender), recording)
    return list(firsts.values())


def _examples(recordings: list[RecordingSummary], most: int) -> list[RecordingSummary]:
    """An even sample that holds every gender and formation in which the dance was recorded."""
    kinds: dict[Hashable, list[RecordingSummary]] = {}
    for recording in recordings:
        kinds.setdefault((recording.gender, recording.formation), []).append(recording)
    each = max(1, most // len(kinds))
    return [recording for kind in kinds.values() for recording in kind[:: -(-len(kind) // each)]]


@kept(collection_version)
def lineage_json(collection: Collection, aspect: Weighting, same: frozenset[Shared], closest: int) -> Packed:
    listed = by_dance(collection)
    dances, most = [dance for dance, _ in listed], min(MOST_EXAMPLES, TOTAL_EXAMPLES // max(1, len(listed)))
    sampled = [_examples(once_each(recordings, "gender" in same), most) for _, recordings in listed]
    examples, years = [recording for sample in sampled for recording in sample], periods(dances)
    numbers = np.repeat(np.arange(len(dances)), np.array([len(sample) for sample in sampled], int))
    memory.reserve(10 * min(len(examples), TOTAL_EXAMPLES) ** 2)
    distances = remembered(len(examples), collection.distances(aspect, [recording.id for recording in examples]))

    def linked(resemblance: Resemblance) -> Link:
        relation, link = in_date_order(resemblance, years)
        return Link(
            source=dances[link.first].id,
            target=dances[link.second].id,
            relation=relation,
            distance=round(link.distance, 4),
            source_recording=examples[link.first_recording].id,
            target_recording=examples[link.second_recording].id,
        )

    def located(dance: DanceBrief, recordings: list[RecordingSummary]) -> LineageDance:
        north, east = locations().get(dance.country_code or "", (None, None))
        example = max(recordings, key=lambda recording: recording.duration)
        counts = {"recordings": len(recordings), "performances": len(once_each(recordings))}
        return LineageDance(**dict(dance), latitude=north, longitude=east, **counts, example=example)

    rows = collection.facets.rows_of(recording.id for recording in examples)
    codes = {shared: collection.facets.codes[facet][rows] for shared, facet in _FACET.items()}
    links = resemblances(numbers, distances, closest=closest, same=[codes[field] for field in same])
    abroad = resemblances(
        numbers, distances, same=[codes[field] for field in same - {"origin"}], different=[codes["origin"]]
    )
    view = Lineage(
        caveat=CAVEAT,
        dances=[located(*entry) for entry in listed],
        links=[linked(link) for link in links],
        across_borders=[linked(link) for link in abroad[:BORDER_PAIRS]],
    )
    return Packed(view.model_dump_json())
