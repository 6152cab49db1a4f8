"""The radial neighbour map: one reply holds all that the motion/style slider needs."""

import numpy as np
from pydantic import Field
from sqlalchemy.orm import Session

from dance_museum.organize.maps import neighbour_angles
from dance_museum.server.catalogue.filters import Filters
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import RecordingSummary, View, summaries
from dance_museum.server.discovery.index import current_index
from dance_museum.server.discovery.similar import State, candidates, state_of
from dance_museum.similarity import ranking
from dance_museum.similarity.projection import smallest_apart

_STYLE_WEIGHTS = (0.5, 0.25, 0.75, 0.0, 1.0)


class Dot(RecordingSummary):
    """At a style weight w, its distance from the centre is (1 - w) × `motion_distance` + w × `style_distance`."""

    angle: float = Field(description="Radians. Dances that are alike have like angles, which no weight changes")
    motion_distance: float
    style_distance: float
    same_performer: bool


class NeighbourMap(View):
    state: State = Field(description="Unless it is ready, there are no items")
    items: list[Dot] = Field(description="The `limit` nearest at each of five weights; nearest at equal weight first")


def neighbour_map(session: Session, centre: Recording, filters: Filters, limit: int) -> NeighbourMap:
    index = current_index(session)
    if (state := state_of(index, centre)) != "ready":
        return NeighbourMap(state=state, items=[])
    query, among = index.fingerprint(centre.id), candidates(session, index, filters, centre)
    if not len(among):
        return NeighbourMap(state="ready", items=[])
    both = np.array([ranking.distances(index.model, query[None], index.fingerprints, w)[0, index.rows] for w in (0, 1)])
    weighed = np.array([(1 - w, w) for w in _STYLE_WEIGHTS]) @ both.take(among, axis=1)
    nearest = [smallest_apart(distances, index.performances[among], limit) for distances in weighed]
    # A performance is one dot, whichever of its dancers is nearest at another weight.
    dancers = among[smallest_apart(weighed[0], index.performances[among], len(among))]
    wanted = np.isin(index.performances[dancers], index.performances[among[np.concatenate(nearest)]])
    shown = list(summaries(session, [index.ids[position] for position in dancers[wanted]]).values())
    if not shown:
        return NeighbourMap(state="ready", items=[])
    others = np.array([index.fingerprint(recording.id) for recording in shown])
    motion, style = both[:, [index.positions[recording.id] for recording in shown]]
    angles = neighbour_angles(ranking.distances(index.model, others, others, by="cosine"))
    dots = [
        Dot(
            **vars(recording),
            angle=round(angle, 4),
            motion_distance=round(by_motion, 6),
            style_distance=round(by_style, 6),
            same_performer=recording.performer is not None and recording.performer.id == centre.performer_id,
        )
        for recording, angle, by_motion, by_style in zip(
            shown, angles.tolist(), motion.tolist(), style.tolist(), strict=True
        )
    ]
    return NeighbourMap(state="ready", items=sorted(dots, key=lambda dot: dot.motion_distance + dot.style_distance))
