"""Signing each new body at once, and building the next generation behind the current one.

`train` makes a generation, `sign_collection` signs the collection with it a batch at a time and then switches to it,
and `remove_old_models` removes the old one. No step holds the catalogue's lock for more than a moment.
"""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, and_, delete, func, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.discovery import generations
from dance_museum.server.discovery.tables import Generation, Retraining, Signature, Training
from dance_museum.server.errors import Refusal
from dance_museum.server.settings import settings
from dance_museum.similarity import training
from dance_museum.similarity.model import FORMAT, Model
from dance_museum.similarity.words import WORD_SECONDS, TooWeakError

#: While a job of one of these kinds is pending, signatures are still to change.
SIGNING = ("read", "sign", "train", "sign_collection")
#: The steps from a request for a new generation to the removal of the old one.
RETRAINING = ("forget_erased", "train", "sign_collection", "remove_old_models")
_SETTLING_SECONDS = 1
BATCH = 200
BATCH_SECONDS = 5
_BODY_LOST = "The standard body is missing from the store, or damaged. It is made again from the original."


def _signing_failed(session: Session, id: str, reason: str) -> None:
    if reason == _BODY_LOST:
        jobs.emit(session, jobs.Event.BODY_LOST, id)


@jobs.job("sign", queue="quick", priority=30, on=(jobs.Event.BODY,), on_failure=_signing_failed)
def sign(session: Session, running: jobs.Running) -> None:
    body = session.scalar(select(Recording.body_hash).where(Recording.id == running.subject))
    generation = _signer(session)
    jobs.enqueue(session, "train", delay=_SETTLING_SECONDS if generation else 0)
    if body is None:
        return
    row = generation and generations.signature_row(generation.id, running.subject, body)
    if generation and row is None:
        raise Refusal(_BODY_LOST)
    changes.lock(session)
    if _signer(session) is not generation:
        jobs.enqueue(session, "sign", running.subject)
    elif generation and row:
        generations.store(session, generation.id, [row])
        jobs.emit(session, jobs.Event.SIGNATURES)


def _signer(session: Session) -> Generation | None:
    return generations.current(session) or generations.newest(session)


def changes_before_retraining(known: int) -> int:
    """A fifth of a small collection, 20 performances of a middling one, a fiftieth of a large one."""
    return max(1, min(known // 5, max(20, known // 50)))


def changes_since(known: set[str], bodies: set[str]) -> int:
    return max(len(bodies - known), len(known - bodies))


def comparable_bodies(session: Session) -> dict[str, dict[str, str]]:
    """Each distinct performance, named by its bodies, with a recording for each of those.

    The order owes nothing to ids or names.
    """
    query = select(Recording.body_hash, Recording.id, Recording.performance_id).where(
        Recording.body_hash.is_not(None), Recording.duration >= WORD_SECONDS
    )
    performances: dict[str, dict[str, str]] = {}
    for body, id, performance in sorted(session.execute(query)):
        performances.setdefault(performance, {})[str(body)] = id
    return {" ".join(bodies): bodies for bodies in performances.values()}


def known_bodies(session: Session, generation: Generation) -> set[str]:
    return set(session.scalar(select(Training.bodies).where(Training.generation_id == generation.id)) or ())


def _still_serves(session: Session, generation: Generation, conditions: dict[str, Any], bodies: set[str]) -> bool:
    if any(getattr(generation, name) != value for name, value in conditions.items()):
        return False
    known = known_bodies(session, generation)
    return changes_since(known, bodies) < changes_before_retraining(len(known))


def retrain(session: Session) -> None:
    """Ask for a new generation, however little has changed. One whose training has already begun will not do."""
    changes.lock(session)
    session.add(Retraining())
    jobs.enqueue(session, "train")


@jobs.job("forget_erased", queue="quick", priority=35, on=(jobs.Event.ERASURE,))
def forget_erased(session: Session, _: jobs.Running) -> None:
    retrain(session)


class _StoredBodies(Sequence):
    def __init__(self, performances: dict[str, dict[str, str]]) -> None:
        self.bodies = [entry for bodies in performances.values() for entry in bodies.items()]
        self.performances = [name for name, bodies in performances.items() for _ in bodies]

    def __len__(self) -> int:
        return len(self.bodies)

    def __getitem__(self, position: Any) -> Any:
        body, recording_id = self.bodies[position]
        return generations.body_or_nothing(recording_id, body)


def _trained(bodies: _StoredBodies, running: jobs.Running) -> Model | None:
    """None if there is nothing to learn from."""
    if not bodies:
        return None
    message = f"Learning the motifs of {len(bodies):,} recordings"
    try:
        return training.train(
            bodies,
            settings().model_preset,
            settings().model_seed,
            lambda share: running.report(share, message),
            bodies.performances,
        )
    except TooWeakError:
        return None


@jobs.job(
    "train",
    queue="slow",
    priority=25,
    on=(jobs.Event.START, jobs.Event.DELETION, jobs.Event.REGROUPING),
    waits_for=("read", "sign", "sign_collection", "forget_erased"),
)
def train(session: Session, running: jobs.Running) -> None:
    """Train anew if the collection has changed enough, a retraining was asked for, or the settings have changed."""
    asked = session.scalar(select(func.max(Retraining.id))) or 0
    conditions = {"preset": settings().model_preset, "seed": settings().model_seed, "answers": asked, "format": FORMAT}
    bodies, latest = comparable_bodies(session), generations.newest(session)
    began = time.monotonic()
    if bodies and latest and _still_serves(session, latest, conditions, set(bodies)):
        if not latest.ready:
            jobs.enqueue(session, "sign_collection")
    elif model := _trained(_StoredBodies(bodies), running):
        seconds, saved, born = time.monotonic() - began, model.to_bytes(), changes.lock(session)
        session.add(Generation(id=born, revision=born, training_seconds=seconds, **conditions))
        session.flush()
        session.add(Training(generation_id=born, bodies=list(bodies), model=saved))
        jobs.enqueue(session, "sign_collection")
    else:
        changes.lock(session)
        session.execute(delete(Generation))
        jobs.emit(session, jobs.Event.SIGNATURES)


def unsigned(generation: Generation) -> Select:
    """A query for the id and body of each recording that this generation has yet to read.

    One that has a `sign` job is left to that job, which signs with whichever generation is current when it ends.
    """
    signed = and_(
        Signature.generation_id == generation.id,
        Signature.recording_id == Recording.id,
        Signature.body_hash == Recording.body_hash,
    )
    return select(Recording.id, Recording.body_hash).where(
        Recording.body_hash.is_not(None), ~select(1).where(signed).exists(), Recording.id.not_in(jobs.subjects("sign"))
    )


@jobs.job("sign_collection", queue="slow", priority=26)
def sign_collection(session: Session, running: jobs.Running) -> None:
    generation = generations.newest(session)
    if generation is None or generation.ready:
        return
    waiting = session.execute(unsigned(generation)).all()
    running.report(generations.coverage(session, generation), "Signing the collection")
    rows: list[dict[str, Any]] = []
    deadline = time.monotonic() + BATCH_SECONDS
    for recording_id, body in waiting[:BATCH]:
        if row := generations.signature_row(generation.id, recording_id, body):
            rows.append(row)
        else:
            jobs.enqueue(session, "sign", recording_id)
        if time.monotonic() > deadline:
            break
    changes.lock(session)
    if generations.newest(session) is not generation:
        return
    generations.store(session, generation.id, rows)
    if len(rows) < len(waiting) or session.execute(unsigned(generation).limit(1)).first():
        jobs.enqueue(session, "sign_collection")
    else:
        generation.ready = True
        jobs.emit(session, jobs.Event.SIGNATURES)
        if session.scalar(select(Generation.id).where(Generation.id < generation.id).limit(1)):
            # Requests that began before the switch are given time to finish.
            jobs.enqueue(session, "remove_old_models", delay=_SETTLING_SECONDS)


@jobs.job("remove_old_models", queue="slow", priority=21)
def remove_old_models(session: Session, _: jobs.Running) -> None:
    if (generation := generations.current(session)) is None:
        return
    old = Signature.generation_id < generation.id
    batch = session.scalars(select(Signature.recording_id).where(old).limit(BATCH)).all()
    changes.lock(session)
    session.execute(delete(Signature).where(old, Signature.recording_id.in_(batch)))
    if len(batch) == BATCH:
        jobs.enqueue(session, "remove_old_models")
    else:
        session.execute(delete(Generation).where(Generation.id < generation.id))
