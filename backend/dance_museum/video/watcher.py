"""The work of the process that watches a film."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

from dance_museum.video.casting import cast
from dance_museum.video.decoding import open_film
from dance_museum.video.following import Follower
from dance_museum.video.limits import Limits
from dance_museum.video.networks import PoseModel
from dance_museum.video.scenery import Scenery
from dance_museum.video.viewing import Viewing

#: Pictures are shrunk to this many pixels. A dancer who fills an eighth of that still fills the pose model's crop.
_LONGEST_SIDE = 1920
#: More are followed than are kept, since only the end tells who danced.
_SPARE_PEOPLE = 2
#: Frames between two reports of progress.
_REPORT_EVERY = 6


def watch_here(path: Path, limits: Limits, models: Path) -> Iterator[float | bytes]:
    """Yields the share that is done, again and again, and at last the bytes of the `Viewing`."""
    with open_film(path, limits) as film:
        follower, scenery = Follower(PoseModel(models), limits.max_people + _SPARE_PEOPLE), Scenery()
        frames = film.frames()
        first = next(frames)
        size, span = first.picture(_LONGEST_SIDE).size, limits.first_seconds or math.inf
        due, time, step = first.time, first.time, 0.0
        for count, frame in enumerate(itertools.chain([first], frames)):
            if frame.time - first.time >= span:
                break
            time, step = frame.time, frame.time - time
            if count % _REPORT_EVERY == 0:
                share = (time - first.time) / min(film.duration or math.inf, span)
                yield min(share if film.duration else max(share, film.share_read), 1)
            if time + 0.002 < due:
                continue
            due = max(due, time - 0.5 / follower.rate) + 1 / follower.rate
            # A browser's recording may change its size on the way.
            picture = frame.picture(_LONGEST_SIDE)
            picture = picture if picture.size == size else picture.resize(size)
            scenery.add(time, picture, follower.people)
            if not count or scenery.may_be_cut():
                follower.start_afresh(time, picture)
            else:
                follower.follow(time, picture)
        shots = []
        for shot in cast(follower.trails, scenery, size, limits.max_people):
            shots.append(shot)
            yield 1.0
        yield Viewing(*first.size, time + min(step, 0.25), film.codec, film.damaged, tuple(shots)).to_bytes()
