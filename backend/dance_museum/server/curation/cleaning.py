"""Removing the stored files that nothing needs any more."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.attachments import copy_key
from dance_museum.server.catalogue.tables import CleanCopy, Recording
from dance_museum.server.curation import ownership
from dance_museum.server.curation.originals import needed_originals
from dance_museum.server.curation.tables import FormerFile

JOBS = ("remove_stale_files", "remove_unused_file")


@jobs.job("remove_stale_files", queue="quick", priority=5)
def remove_stale_files(session: Session, running: jobs.Running) -> None:
    """Remove what was made from a recording's earlier bodies, or all that was made from a deleted recording."""
    ownership.before_removing(session)
    id = running.subject
    files = select(Recording.sha256).where(Recording.id == id).union(select(FormerFile.sha256).filter_by(record_id=id))
    if jobs.pending(session, subject=id) > 1 or any(_in_work(session, each) for each in session.scalars(files).all()):
        jobs.enqueue(session, "remove_stale_files", id, delay=1)
    elif recording := session.get(Recording, id):
        for key in storage.keys(storage.derived_key(id, "bodies")):
            if str(recording.body_hash) not in key:
                storage.remove(key)
    else:
        storage.remove(storage.derived_key(id))


def _in_work(session: Session, sha256: str | None) -> bool:
    """Whether a job that works on a source may be about to write a file for one of its recordings."""
    return sha256 is not None and jobs.running(session, sha256) > 0


@jobs.job("remove_unused_file", queue="quick", priority=5)
def remove_unused_file(session: Session, running: jobs.Running) -> None:
    """Remove the original with this SHA-256, and its clean copies, unless a record has it or can be restored to it."""
    ownership.before_removing(session)
    sha256, needed = running.subject, needed_originals()
    changes.lock(session)
    if session.scalar(select(needed.c.sha256).where(needed.c.sha256 == sha256).limit(1)) is not None:
        return
    if jobs.running(session, sha256) > 1:
        jobs.enqueue(session, "remove_unused_file", sha256, delay=1)
        return
    storage.remove(storage.original_key(sha256))
    storage.remove(copy_key(sha256))
    session.execute(delete(CleanCopy).where(CleanCopy.sha256 == sha256))
