"""Drawing each group's poster, and removing those that show a dancer as they are no longer public."""

import time
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy.orm import Session

from dance_museum.figure.formation import share_a_space, telling_moment
from dance_museum.figure.group_poster import MOST_PANELS, TRAIL_SECONDS, group_poster, panels
from dance_museum.motion import FRAME_RATE
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import groups
from dance_museum.server.catalogue.bodies import body_key, load_body, read_derived
from dance_museum.server.curation import ownership
from dance_museum.server.errors import MissingFile

#: After this long the job makes way for uploads, and asks for itself again.
_TURN_SECONDS = 3


@jobs.job(
    "draw_groups", queue="quick", priority=4, on=(jobs.Event.START, jobs.Event.PUBLIC_CHANGE), waits_for=("read",)
)
def draw_groups(session: Session, _: jobs.Running) -> None:
    wanted = {groups.poster_key(dancers): dancers for dancers in groups.public_groups(session).values()}
    stored = set(storage.keys(groups.POSTERS))
    for key in stored - wanted.keys():
        ownership.before_removing(session)
        storage.remove(key)
    began = time.monotonic()
    for key in sorted(wanted.keys() - stored):
        # A body that is missing comes back with a rebuild, which asks for this job again.
        with suppress(MissingFile):
            storage.write(key, _poster(session, wanted[key]))
            if time.monotonic() - began > _TURN_SECONDS:
                jobs.enqueue(session, "draw_groups")
                return


def _poster(session: Session, dancers: Sequence[groups.Member]) -> bytes:
    tracks = groups.tracks(session, dancers)
    if share_a_space(tracks):
        moment, phrases = telling_moment(tracks), []
        for dancer, track in zip(dancers, tracks, strict=True):
            if track.start <= moment < track.end:
                end = moment - track.start + 1 / FRAME_RATE
                phrases.append(load_body(dancer.id, dancer.body_hash).clip(end - TRAIL_SECONDS, end))
        if len(phrases) > 1:
            return group_poster(phrases)
    return panels([read_derived(body_key(each.id, each.body_hash, "jpg")) for each in dancers[:MOST_PANELS]])
