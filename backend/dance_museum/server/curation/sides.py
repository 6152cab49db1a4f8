"""Settling which way a dancer faces by what the other files of the capture rig, or else of the skeleton, show.

A recording's report keeps the `Sides` that it was read with. Its evidence is its own, and never depends on the verdict,
so one pass settles all recordings, in whatever order they came. One that a curator has turned round is left as it is.
"""

from collections import defaultdict
from dataclasses import asdict, replace

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from dance_museum.motion import Sides, rig_shows
from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing


def _circles(rig_id: str | None, sides: Sides) -> list[tuple[str | None, str | None]]:
    """The groups that a recording is in, nearest first. Only names make sides comparable between skeletons."""
    return [(rig_id, sides.skeleton), *([(rig_id, None)] if rig_id and sides.named_by else [])]


def _unsettled(session: Session) -> dict[str, tuple[Sides, Sides]]:
    """The sides as they are and as they should be, of each recording that the verdict would show otherwise."""
    rows = session.execute(select(Recording.id, Recording.rig_id, Recording.reading["sides"]))
    known = [(id, rig_id, Sides(**sides)) for id, rig_id, sides in rows if sides]
    members = defaultdict(list)
    for _, rig_id, sides in known:
        for circle in _circles(rig_id, sides):
            members[circle].append(sides)
    verdicts = {circle: rig_shows(files) for circle, files in members.items()}
    unsettled = {}
    for id, rig_id, sides in known:
        settled = replace(sides, rig=next(filter(None, map(verdicts.get, _circles(rig_id, sides))), 0))
        if not sides.turned and (settled.exchanged, settled.doubtful) != (sides.exchanged, sides.doubtful):
            unsettled[id] = sides, settled
    return unsettled


@jobs.job("settle_sides", queue="quick", priority=15, on=(jobs.Event.DELETION, jobs.Event.ERASURE))
def settle_sides(session: Session, _: jobs.Running) -> None:
    if not (unsettled := _unsettled(session)):
        return
    changes.lock(session)
    for id, (sides, settled) in unsettled.items():
        recording = session.get(Recording, id, options=[undefer(Recording.reading)])
        # One that is being read, or has been meanwhile, asks for this job again.
        if recording and recording.reading_state == "ready" and recording.reading.get("sides") == asdict(sides):
            recording.reading = recording.reading | {"sides": asdict(settled)}
            editing.read_again(session, recording)
