"""Making everything that derives from the originals and the catalogue again."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from dance_museum.catalogue import changes
from dance_museum.catalogue.tables import Recording
from dance_museum.curation.editing import read_again
from dance_museum.discovery.tables import Generation

#: What people put in, and what the public was told. Every other table can be rebuilt.
KEPT_TABLES = (
    "accounts",
    "credentials",
    "dances",
    "performers",
    "performances",
    "rigs",
    "recordings",
    "attachments",
    "annotations",
    "history",
    "publications",
    "revision",
)


def rebuild(session: Session) -> None:
    """Queue a new reading and analysis of every recording, and a new model."""
    changes.lock(session)
    for recording in session.scalars(select(Recording)):
        read_again(session, recording)
    session.execute(update(Generation).values(outdated=True))
