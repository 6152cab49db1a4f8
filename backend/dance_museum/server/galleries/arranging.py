"""Building each aspect's tree and maps in the background, and bringing the last build up to the present moment."""

import hashlib
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.organize.arrangement import Arrangement, arrange
from dance_museum.organize.quartets import DEFAULT, PAPER
from dance_museum.server import jobs, memory
from dance_museum.server.caching import kept
from dance_museum.server.database import open_session
from dance_museum.server.discovery.jobs import SIGNING
from dance_museum.server.galleries.collection import (
    WEIGHTS,
    Collection,
    Weighting,
    collection_version,
    current_collection,
)
from dance_museum.server.galleries.tables import StoredArrangement
from dance_museum.server.settings import settings

#: During a long import, the tree is still built this often, in seconds.
PATIENCE = 300


def build(aspect: Weighting, session: Session, running: jobs.Running) -> None:
    collection = current_collection(session)
    signed = [(id, collection.index.entries[id].body_hash) for id in collection.ids]
    source = hashlib.sha256(repr((collection.index.generation, signed)).encode()).hexdigest()
    if source != collection.builds.get(aspect):
        running.report(0, f"Arranging {len(signed):,} performances")
        recipe = PAPER if settings().model_preset == "paper" else DEFAULT
        built = arrange(collection.ids, collection.distances(aspect, collection.ids), recipe)
        session.merge(StoredArrangement(aspect=aspect, source=source, content=built.to_bytes()))


for _aspect in WEIGHTS:
    jobs.job(
        "tree" if _aspect == "both" else f"{_aspect} tree",
        queue="slow",
        priority=23 if _aspect == "both" else 22,
        on=(jobs.Event.SIGNATURES, jobs.Event.VISIBILITY, jobs.Event.REGROUPING),
        waits_for=SIGNING,
        patience=PATIENCE,
    )(partial(build, _aspect))


@kept(collection_version)
def arrangement(collection: Collection, aspect: Weighting) -> Arrangement:
    """The last build of the performances, without what has been hidden since, and with what has arrived.

    Newcomers are always placed afresh: placed on an earlier result, they would make a tree of this process's own.
    """
    with open_session() as session:
        content = session.scalar(select(StoredArrangement.content).where(StoredArrangement.aspect == aspect))
    stored = Arrangement.from_bytes(content) if content else Arrangement.empty()
    # Their distances to everybody, in up to three copies.
    memory.reserve(12 * len(set(collection.ids) - set(stored.ids)) * len(collection.ids))
    return stored.updated(collection.ids, collection.distances(aspect, collection.ids))
