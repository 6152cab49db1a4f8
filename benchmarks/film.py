"""Every evolution film of the configured museum: the foot slide and pops at its joins.

DANCE_MUSEUM_DATA_DIR=... python benchmarks/film.py
"""

from collections import defaultdict
from itertools import pairwise, product
from typing import get_args

import numpy as np
from fastapi.testclient import TestClient

from dance_museum.motion import FRAME_RATE, Body
from dance_museum.organize.blending import alignment, crossfade, moved, smoothness
from dance_museum.server.app import create_app
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.database import open_session
from dance_museum.server.discovery.index import current_index
from dance_museum.server.galleries.films.casting import Order
from dance_museum.server.galleries.films.views import FilmScene, FilmView
from dance_museum.server.settings import settings
from dance_museum.similarity.words import WORD_FRAMES

#: The museum measures a join over its word and this many frames either side.
MARGIN = 2


def around(scene: FilmScene, second: float) -> Body:
    with open_session() as session:
        body = load_body(scene.recording.id, current_index(session).entries[scene.recording.id].body_hash)
    reach = (WORD_FRAMES / 2 + MARGIN) / FRAME_RATE
    return body.clip(second - reach, second + reach)


def part(body: Body, frames: slice) -> Body:
    return Body(body.root[frames], body.rotations[frames])


def simpler_joins(leaving: FilmScene, entering: FilmScene) -> dict[str, Body]:
    """The same transition as a cut and as a plain crossfade, with the pelvises laid over each other."""
    first, second = around(leaving, leaving.offset + leaving.end - leaving.start), around(entering, entering.offset)
    second = moved(second, alignment(first, second)[0], np.zeros(3))
    second = moved(second, 0, (first.root - second.root).mean(axis=0) * [1, 0, 1])
    word, middle = slice(MARGIN, -MARGIN), first.frames // 2
    faded = crossfade(part(first, word), part(second, word))
    pieces = {
        "A cut": [part(first, slice(middle)), part(second, slice(middle, None))],
        "A plain crossfade": [part(first, slice(MARGIN)), faded, part(second, slice(-MARGIN, None))],
    }
    return {
        name: Body(np.vstack([each.root for each in bodies]), np.vstack([each.rotations for each in bodies]))
        for name, bodies in pieces.items()
    }


def main() -> None:
    client = TestClient(create_app(), base_url=f"{settings().public_url}/api/v1")
    measured = defaultdict(list)
    for dance, order in product(client.get("/lineage").json()["dances"], get_args(Order)):
        reply = client.get(f"/dances/{dance['id']}/film", params={"order": order}).raise_for_status()
        film = FilmView(**reply.json())
        names = " → ".join(scene.recording.dance.name for scene in film.scenes)
        print(f"{order}, {film.duration:.0f} s: {names}", "" if film.joins else film.note)
        for join, scenes in zip(film.joins, pairwise(film.scenes), strict=True):
            measured["The captures themselves"].append((join.source_foot_slide, join.source_peak_acceleration))
            measured["The film's joins"].append((join.foot_slide, join.peak_acceleration))
            for name, body in simpler_joins(*scenes).items():
                measured[name].append((smoothness(body).slide, smoothness(body).pop))
    own = np.array(measured["The captures themselves"]).reshape(-1, 2)
    print(f"\n{len(own)} joins\n")
    print("| | Foot slide | Most added | Peak acceleration | Worst ratio |\n|---|---|---|---|---|")
    for name, values in measured.items() if len(own) else ():
        slide, pop = np.array(values).T
        added, ratio = (slide - own[:, 0]).max(), (pop / own[:, 1]).max()
        print(
            f"| {name} | {100 * slide.mean():.1f} cm/s | {100 * added:.1f} cm/s | {pop.mean():.0f} m/s² | {ratio:.2f} |"
        )


if __name__ == "__main__":
    main()
