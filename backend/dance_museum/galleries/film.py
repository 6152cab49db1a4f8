"""Casting the evolution film from the collection, and captioning it."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from dance_museum.catalogue.bodies import load_body
from dance_museum.catalogue.views import API, DanceBrief, RecordingSummary, View
from dance_museum.errors import NotFound
from dance_museum.figure import stream
from dance_museum.galleries.collection import Collection, kept
from dance_museum.galleries.lineage import CAVEAT, by_dance, periods
from dance_museum.galleries.places import kilometres
from dance_museum.organize.film import Join, Take, make_film
from dance_museum.organize.lineage import precedes

Order = Literal["chronological", "geographical"]

#: The film is cast from the dances most like the first, which share the takes equally with it.
MOST_DANCES, MOST_TAKES = 8, 27
#: The first dance's takes are chosen among this many of its longest recordings.
MOST_OPENINGS = 64
#: A shorter recording leaves little room between two joins, and is cast only for want of others.
ROOMY_SECONDS = 15
#: Only this many seconds of a recording are searched for transitions.
LONGEST_TAKE = 60


class FilmScene(View):
    start: float = Field(description="Seconds into the film. A scene changes in the middle of a join")
    end: float
    offset: float = Field(description="Seconds into the recording at which the scene starts")
    caption: str = Field(description="Dance, place and period")
    recording: RecordingSummary


class FilmJoin(View):
    time: float
    context_cost: float = Field(description="Mean cosine distance between the 12 motion and style words around it")
    foot_slide: float = Field(description="Mean speed of the feet on the floor during the join, m/s")
    source_foot_slide: float = Field(description="The same in the two recordings, averaged")
    peak_acceleration: float = Field(description="Of any point of the body during the join, m/s²")
    source_peak_acceleration: float = Field(description="The same in the two recordings, the greater")


class FilmView(View):
    order: Order
    duration: float
    motion_url: str
    scenes: list[FilmScene]
    joins: list[FilmJoin]
    note: str = Field(description="For the visitor: how to read the film, or why it has a single scene")


@dataclass(frozen=True)
class Screening:
    view: FilmView
    motion: bytes
    cut: str


@kept
def screening(collection: Collection, dance_id: str, order: Order) -> Screening:
    listed = {dance.id: (dance, recordings) for dance, recordings in by_dance(collection)}
    if dance_id not in listed:
        raise NotFound("There is no such dance with a recording that is long enough to compare.")
    first, own = listed[dance_id]
    spans = _spans(first, [dance for dance, _ in listed.values()], order)
    later = [recordings for dance, recordings in listed.values() if precedes(spans[dance_id], spans[dance.id])]
    openings, others = _cast(collection, own, later)
    cast = openings + sorted(others, key=lambda recording: spans[_dance(recording).id][0])
    times = np.array([spans[_dance(recording).id] for recording in cast])
    film = make_film(
        [_take(collection, each.id) for each in cast], precedes(times[:, None], times), range(len(openings))
    )
    motion = stream.encode(film.body)
    cut = hashlib.sha256(motion).hexdigest()[:16]
    scenes = [
        FilmScene(start=s.start, end=s.end, offset=s.offset, caption=_caption(cast[s.take]), recording=cast[s.take])
        for s in film.scenes
    ]
    view = FilmView(
        order=order,
        duration=film.body.duration,
        motion_url=f"{API}/dances/{dance_id}/film/motion?order={order}&cut={cut}",
        scenes=scenes,
        joins=[_join_view(join, scene.start) for join, scene in zip(film.joins, scenes[1:], strict=True)],
        note=CAVEAT if film.joins and order == "chronological" else _note(order, spans[dance_id], later, film.joins),
    )
    return Screening(view, motion, cut)


def _spans(first: DanceBrief, dances: list[DanceBrief], order: Order) -> dict[str, np.ndarray]:
    """Each dance's extent along the film's axis: its years, or its distance from the first dance's country."""
    if order == "chronological":
        return {dance.id: span for dance, span in zip(dances, periods(dances), strict=True)}
    return {dance.id: np.full(2, kilometres(first.country_code, dance.country_code)) for dance in dances}


def _cast(
    collection: Collection, own: list[RecordingSummary], later: list[list[RecordingSummary]]
) -> tuple[list[RecordingSummary], list[RecordingSummary]]:
    """The first dance's recordings that are nearest to the later dances, and theirs that are nearest to those."""
    own = sorted(own, key=lambda recording: -recording.duration)[:MOST_OPENINGS]
    others = [recording for recordings in later for recording in recordings]
    if not others:
        return own[:1], []
    distances = collection.distances("both", [recording.id for recording in own + others])
    apart = distances(np.arange(len(own)), len(own) + np.arange(len(others)))
    starts = np.cumsum([0, *map(len, later)])[:-1]
    share = MOST_TAKES // (1 + min(len(later), MOST_DANCES))

    def nearest(recordings: list[RecordingSummary], away: np.ndarray) -> np.ndarray:
        return np.lexsort((away, np.array([each.duration < ROOMY_SECONDS for each in recordings])))[:share]

    openings = nearest(own, np.minimum.reduceat(apart, starts, axis=1).mean(axis=1))
    away = np.split(apart[openings].min(axis=0), starts[1:])
    chosen = np.argsort([each.min() for each in away], kind="stable")[:MOST_DANCES]
    return [own[row] for row in openings], [later[k][row] for k in chosen for row in nearest(later[k], away[k])]


def _take(collection: Collection, id: str) -> Take:
    body = load_body(id, collection.index.entries[id].body).clip(0, LONGEST_TAKE)
    signed = collection.index.model.sign(body)
    return Take(body, signed["motion"].words, signed["style"].words)


def _dance(recording: RecordingSummary) -> DanceBrief:
    assert recording.dance
    return recording.dance


def _caption(recording: RecordingSummary) -> str:
    dance = _dance(recording)
    place = ", ".join(filter(None, (dance.region, dance.country)))
    return " · ".join(
        filter(None, (dance.name, place, dance.first_known, "synthetic study" if recording.synthetic else ""))
    )


def _join_view(join: Join, time: float) -> FilmJoin:
    return FilmJoin(
        time=time,
        context_cost=join.transition.cost,
        foot_slide=join.blended.slide,
        source_foot_slide=(join.before.slide + join.after.slide) / 2,
        peak_acceleration=join.blended.pop,
        source_peak_acceleration=max(join.before.pop, join.after.pop),
    )


def _note(order: Order, span: np.ndarray, later: list[list[RecordingSummary]], joins: list[Join]) -> str:
    if joins:
        return (
            "The film moves ever farther from its first country by resemblance. It is not proof of how dances spread."
        )
    lacking, following = ("date", "later dance") if order == "chronological" else ("country", "dance from elsewhere")
    if np.isnan(span[1]):
        return f"This dance has no known {lacking}, so no other can be put after it."
    if not later:
        return f"The collection has no {following} to continue with."
    return f"No {following} moves enough like this one for the figure to pass smoothly into it."
