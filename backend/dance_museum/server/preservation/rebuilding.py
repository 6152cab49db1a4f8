"""Making everything that derives from the originals and the catalogue again."""

from sqlalchemy import delete, select, union_all
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation.editing import FIELDS, ask_for_copy, derive, read_again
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
    "sources",
    "recordings",
    "attachments",
    "annotations",
    "dismissals",
    "history",
    "former_files",
    "former_names",
    "former_performances",
    "removals",
    "overruled",
    "publications",
    "revision",
)


#: Records that are derived under one hold of the catalogue's lock.
BATCH = 200


@jobs.job("rebuild", queue="quick", priority=40)
def rebuild(session: Session, running: jobs.Running) -> None:
    """Derive each record's search words and years again, and queue every reading, every analysis and a new model.

    It goes a batch at a time, in the order of ids, and the subject is the last id done.
    """
    changes.lock(session)
    ids = union_all(*(select(kind.id).where(kind.id > running.subject) for kind in FIELDS)).subquery()
    batch = session.scalars(select(ids.c.id).order_by(ids.c.id).limit(BATCH)).all()
    for kind in FIELDS:
        for record in session.scalars(select(kind).where(kind.id.in_(batch))).all():
            derive(record)
            if session.is_modified(record):
                changes.touch(session, record)
            if isinstance(record, Recording):
                read_again(session, record)
            elif isinstance(record, Attachment):
                ask_for_copy(session, record)
    if len(batch) == BATCH:
        jobs.enqueue(session, "rebuild", batch[-1])
    else:
        session.execute(delete(Duplicate))
        session.execute(delete(DuplicateCheck))
        jobs.enqueue(session, "draw_groups")
        retrain(session)
