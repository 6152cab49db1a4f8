"""Making everything that derives from the originals and the catalogue again."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation.editing import FIELDS, derive, read_again
from dance_museum.server.discovery.jobs import retrain
from dance_museum.server.discovery.tables import Duplicate, DuplicateCheck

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
    "dismissals",
    "history",
    "publications",
    "revision",
)


@jobs.job("rebuild", queue="quick", priority=40)
def rebuild(session: Session, _: jobs.Running) -> None:
    """Derive each record's search words and years again, and queue every reading, every analysis and a new model."""
    changes.lock(session)
    for kind in FIELDS:
        for record in session.scalars(select(kind)).all():
            derive(record)
            if session.is_modified(record):
                changes.touch(session, record)
            if isinstance(record, Recording):
                read_again(session, record)
    session.execute(delete(Duplicate))
    session.execute(delete(DuplicateCheck))
    retrain(session)
