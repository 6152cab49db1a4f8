"""What a record holds for visitors: motion, and the kinds of its public attachments."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from sqlalchemy import ColumnElement, or_
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.attachments import HELD, served_query
from dance_museum.server.catalogue.tables import Attachment, Recording

Holding = Literal["motion", "video", "audio", "image", "notation"]

#: The first of these that a record holds says what kind of record it is.
HOLDINGS: dict[Holding, str] = {
    "motion": "Motion capture",
    "video": "Film",
    "audio": "Sound recording",
    "image": "Photograph",
    "notation": "Notation",
}
NOTHING_HELD = "Catalogue record"


def in_order(held: Iterable[str]) -> tuple[Holding, ...]:
    kinds = set(held)
    return tuple(kind for kind in HOLDINGS if kind in kinds)


def holders(session: Session) -> dict[str, set[str]]:
    """For each kind of attachment, the ids of the recordings that offer one, or will once they are published."""
    found = defaultdict(set)
    for id, kind in session.execute(served_query(Attachment.recording_id, HELD)):
        found[kind].add(id)
    return found


def holding(kinds: Iterable[str]) -> ColumnElement[bool]:
    """Holds for the recordings that hold any of these kinds."""
    wanted = in_order(kinds)
    attached = Recording.id.in_(served_query(Attachment.recording_id).where(HELD.in_(wanted)))
    return or_(Recording.body_hash.is_not(None), attached) if "motion" in wanted else attached
