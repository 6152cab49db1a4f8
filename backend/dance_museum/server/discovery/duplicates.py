"""Noticing that a take has been uploaded twice."""

import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation.tables import Dismissal
from dance_museum.server.database import upsert
from dance_museum.server.discovery.generations import body_or_nothing
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.server.discovery.jobs import BATCH, BATCH_SECONDS, SIGNING
from dance_museum.server.discovery.tables import Duplicate, DuplicateCheck
from dance_museum.similarity import ranking, takes
from dance_museum.similarity.words import poses

_SUSPECTS = 3


class _Origin(NamedTuple):
    performance: str
    #: The file, and which of its takes.
    take: tuple[str | None, int]
    dancer: int


def _suspects(id: str, nearest: Iterable[str], origins: dict[str, _Origin]) -> Iterator[str]:
    """The nearest few of other performances, and the nearest partner before those that came in another file.

    Two dancers of one take are two people, however closely they keep in unison.
    """
    own, strangers, partnered = origins[id], 0, False
    for other in nearest:
        if other == id or (origins[other].take == own.take and origins[other].dancer != own.dancer):
            continue
        partner = origins[other].performance == own.performance
        if not (partner and partnered):
            yield other
        strangers, partnered = strangers + (not partner), partnered or partner
        if strangers == _SUSPECTS:
            return


def _same_takes(index: Index, ids: list[str], origins: dict[str, _Origin]) -> dict[str, dict[str, takes.Alignment]]:
    """For as many of these recordings as time allows, those among their nearest that are the same take."""
    everyone = list(origins)

    @lru_cache(4 * _SUSPECTS)
    def channels(id: str) -> np.ndarray | None:
        body = body_or_nothing(id, index.entries[id].body_hash)
        return poses(body) if body.frames else None

    rows = [index.entries[id].row for id in everyone]
    queries = np.array([index.fingerprint(id) for id in ids])
    distances = ranking.distances(index.model, queries, index.fingerprints, style_weight=0, by="cosine")[:, rows]
    found: dict[str, dict[str, takes.Alignment]] = {}
    deadline = time.monotonic() + BATCH_SECONDS
    for id, row in zip(ids, distances, strict=True):
        found[id] = {}
        for other in _suspects(id, (everyone[place] for place in np.argsort(row)), origins):
            first, second = map(channels, sorted((id, other)))
            if first is not None and second is not None:
                alignment = takes.align(first, second)
                if alignment.same_take:
                    found[id][other] = alignment
        if time.monotonic() > deadline:
            break
    return found


@jobs.job("find_duplicates", queue="slow", priority=-5, on=(jobs.Event.SIGNATURES,), waits_for=SIGNING)
def find_duplicates(session: Session, running: jobs.Running) -> None:
    index = current_index(session)
    checked = dict(session.execute(select(DuplicateCheck.recording_id, DuplicateCheck.body_hash)).all())
    origin = (Recording.performance_id, Recording.sha256, Recording.take, Recording.dancer)
    bodies, origins = {}, {}
    for id, body, performance, source, take, dancer in session.execute(
        select(Recording.id, Recording.body_hash, *origin)
    ):
        bodies[id], origins[id] = body, _Origin(performance, (source, take), dancer)
    signed = [id for id, entry in index.entries.items() if bodies.get(id) == entry.body_hash]
    waiting = [id for id in signed if checked.get(id) != bodies[id]]
    if not waiting:
        return
    running.report(1 - len(waiting) / len(signed), "Looking for duplicates")
    found = _same_takes(index, waiting[:BATCH], {id: origins[id] for id in signed})

    changes.lock(session)
    named = found.keys() | {other for others in found.values() for other in others}
    present = set(session.scalars(select(Recording.id).where(Recording.id.in_(named))))
    reread = found.keys() & checked.keys()
    session.execute(delete(Duplicate).where(or_(Duplicate.first_id.in_(reread), Duplicate.second_id.in_(reread))))
    for id in found.keys() & present:
        session.merge(DuplicateCheck(recording_id=id, body_hash=index.entries[id].body_hash))
        for other in found[id].keys() & present:
            first, second = sorted((id, other))
            if session.get(Dismissal, (first, second)):
                continue
            alignment = found[id][other]
            pair = {
                "first_id": first,
                "second_id": second,
                "agreement": alignment.agreement,
                "offset": alignment.offset,
            }
            session.execute(upsert(Duplicate).values(pair).on_conflict_do_nothing())
    if len(found) < len(waiting):
        jobs.enqueue(session, "find_duplicates")
