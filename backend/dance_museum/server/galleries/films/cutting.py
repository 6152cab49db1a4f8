"""Cutting every dance's evolution films in the background, since one takes a second or two."""

import hashlib
from dataclasses import asdict, replace
from itertools import product
from typing import get_args

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum.figure import stream
from dance_museum.organize.motion_graph import SignedTake, make_film
from dance_museum.server import jobs
from dance_museum.server.caching import kept
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.discovery.jobs import SIGNING
from dance_museum.server.discovery.tables import Generation
from dance_museum.server.errors import MissingFile, NotFound
from dance_museum.server.galleries.collection import Collection, collection_version, current_collection
from dance_museum.server.galleries.films.casting import Cast, Order, cast_of
from dance_museum.server.galleries.films.views import join_view
from dance_museum.server.galleries.lineage import by_dance
from dance_museum.server.galleries.tables import StoredFilm

#: Only this many seconds of a recording are searched for transitions.
LONGEST_TAKE = 60
_ORDERS: dict[str, Order] = {order: order for order in get_args(Order)}


def stored_film(session: Session, collection: Collection, cast: Cast) -> StoredFilm:
    """A film is found by its cast, so it is never out of date. One that no worker has made yet is cut on the spot."""
    return session.get(StoredFilm, cast.source) or _cut(collection, cast)


@kept(collection_version)
def _cut(collection: Collection, cast: Cast) -> StoredFilm:
    film = make_film([_take(collection, take.id) for take in cast.takes], cast.follows, range(cast.openings))
    motion = stream.encode(film.body)
    return StoredFilm(
        source=cast.source,
        generation_id=collection.index.generation,
        cut=hashlib.sha256(motion).hexdigest()[:16],
        scenes=[asdict(scene) for scene in film.scenes],
        joins=[dict(join_view(join, scene.start)) for join, scene in zip(film.joins, film.scenes[1:], strict=True)],
        motion=motion,
    )


def _take(collection: Collection, id: str) -> SignedTake:
    body = load_body(id, collection.index.entries[id].body_hash).clip(0, LONGEST_TAKE)
    signed = collection.index.model.sign(replace(body, confidence=None))
    return SignedTake(body, signed["motion"].words, signed["style"].words)


@jobs.job(
    "cast_films", queue="slow", priority=-6, on=(jobs.Event.SIGNATURES, jobs.Event.PUBLIC_CHANGE), waits_for=SIGNING
)
def cast_films(session: Session, running: jobs.Running) -> None:
    """Ask for the films whose cast has changed, and remove the films that no film uses any more."""
    collection, stored = current_collection(session), set(session.scalars(select(StoredFilm.source)))
    films, wanted = list(product(by_dance(collection), _ORDERS.values())), {}
    for done, ((dance, _), order) in enumerate(films):
        running.report(done / len(films), "Casting the films")
        wanted[cast_of(collection, dance.id, order).source] = f"{dance.id} {order}"
    for source in wanted.keys() - stored:
        jobs.enqueue(session, "cut_film", wanted[source])
    for sources in changes.chunked(stored - wanted.keys()):
        session.execute(delete(StoredFilm).where(StoredFilm.source.in_(sources)))


@jobs.job("cut_film", queue="slow", priority=-7, waits_for=SIGNING)
def cut_film(session: Session, running: jobs.Running) -> None:
    collection, (dance_id, order) = current_collection(session), running.subject.split()
    try:
        film = stored_film(session, collection, cast_of(collection, dance_id, _ORDERS[order]))
    except (NotFound, MissingFile):
        # The dance or a take has gone, and another casting is on its way; or a body is damaged, which `check` reports.
        return
    # This keeps the generation from being removed before the commit, and holds up no other writer.
    generation = select(Generation.id).where(Generation.id == film.generation_id)
    if session.scalar(generation.with_for_update(read=True, key_share=True)):
        session.merge(film)
