"""Which model is in use, and what it makes of a stored body."""

import logging
from typing import Any
from zipfile import BadZipFile

import numpy as np
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from dance_museum.motion import JOINTS, Body
from dance_museum.server.caching import kept
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.database import open_session, upsert
from dance_museum.server.discovery.tables import Generation, Signature, Training
from dance_museum.server.errors import Conflict
from dance_museum.similarity.hands import DIMENSIONS, hand_words
from dance_museum.similarity.model import FORMAT, OLDEST_FORMAT, Model, joined_fingerprints
from dance_museum.similarity.phrases import quantized
from dance_museum.similarity.recipes import ASPECTS
from dance_museum.similarity.words import comparable

log = logging.getLogger(__name__)


_NEWEST = (
    select(Generation)
    .where(Generation.format.between(OLDEST_FORMAT, FORMAT))
    .order_by(Generation.id.desc())
    .limit(1)
    .execution_options(populate_existing=True)
)
_CURRENT = _NEWEST.where(Generation.ready)


def newest(session: Session) -> Generation | None:
    return session.scalar(_NEWEST)


def current(session: Session) -> Generation | None:
    return session.scalar(_CURRENT)


def coverage(session: Session, generation: Generation) -> float:
    """The share of the collection that a generation has signed."""
    signed = session.execute(select(func.count()).where(Signature.generation_id == generation.id)).scalar_one()
    return signed / max(1, signed, session.execute(select(func.count(Recording.body_hash))).scalar_one())


@kept(None, most=2)
def model_of(generation: int) -> Model:
    with open_session() as session:
        saved = session.scalar(select(Training.model).where(Training.generation_id == generation))
    if saved is None:
        raise Conflict("The museum has just changed its model. Please try again.")
    return Model.from_bytes(saved)


def _body_if_sound(recording_id: str, body: str | None) -> Body | None:
    try:
        return load_body(recording_id, body)
    except (FileNotFoundError, BadZipFile, EOFError, ValueError) as error:
        log.warning("Could not load the body of %s: %r", recording_id, error)
        return None


def body_or_nothing(recording_id: str, body: str | None) -> Body:
    """A body of no frames stands in for one that was deleted meanwhile or is damaged, so that the rest go on."""
    nothing = Body(np.empty((0, 3), np.float32), np.empty((0, len(JOINTS), 4), np.float32))
    return _body_if_sound(recording_id, body) or nothing


def signature_row(generation: int, recording_id: str, body: str) -> dict[str, Any] | None:
    """None if the body is missing or damaged."""
    row = {"generation_id": generation, "recording_id": recording_id, "body_hash": body}
    if (dance := _body_if_sound(recording_id, body)) is None:
        return None
    if not comparable(dance):
        return row | dict.fromkeys(("fingerprints", "motifs", "words", "hands"))
    signed, hands = model_of(generation).sign(dance), hand_words(dance)
    return row | {
        "fingerprints": joined_fingerprints(signed).astype("<f4").tobytes(),
        "motifs": np.column_stack([signed[aspect].motifs for aspect in ASPECTS]).astype("<i2").tobytes(),
        "words": quantized(signed["motion"].words).tobytes(),
        "hands": None if hands is None else hands.tobytes(),
    }


def stored_hands(stored: bytes | None) -> np.ndarray | None:
    return np.frombuffer(stored, np.int8).reshape(-1, 2, DIMENSIONS) if stored else None


def store(session: Session, generation: int, rows: list[dict[str, Any]]) -> None:
    """Keep those of these signatures whose recording still has that body."""
    revision = changes.lock(session)
    wanted = Recording.id.in_([row["recording_id"] for row in rows])
    bodies = dict(session.execute(select(Recording.id, Recording.body_hash).where(wanted)).all())
    rows = [row | {"revision": revision} for row in rows if bodies.get(row["recording_id"]) == row["body_hash"]]
    if rows:
        insert = upsert(Signature)
        replaced = {name: insert.excluded[name] for name in rows[0]}
        session.execute(
            insert.on_conflict_do_update(index_elements=["generation_id", "recording_id"], set_=replaced), rows
        )
        session.execute(update(Generation).where(Generation.id == generation).values(revision=revision))
