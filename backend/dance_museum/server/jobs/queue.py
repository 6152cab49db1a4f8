"""Writing jobs, in the transaction that causes them."""

from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import case, event, func, select
from sqlalchemy.orm import Session

from dance_museum.server.database import now, upsert
from dance_museum.server.jobs import broker
from dance_museum.server.jobs.kinds import KINDS, Event
from dance_museum.server.jobs.tables import IS_WAITING, Job


def enqueue(session: Session, kind: str, subject: str = "", delay: float = 0) -> None:
    """Ask for a job to run if this transaction commits, and no sooner than `delay` seconds from now.

    A job that already waits for the same kind and subject serves both requests, at the earlier of their times.
    """
    session.connection()
    asked = session.info.setdefault("jobs", {})
    time = now() + timedelta(seconds=delay)
    asked[kind, subject] = min(time, asked.get((kind, subject), time))


def emit(session: Session, happened: Event, subject: str = "") -> None:
    for kind in KINDS.values():
        if happened in kind.on:
            enqueue(session, kind.name, subject)


def pending(session: Session, kinds: Iterable[str] | None = None, subject: str | None = None) -> int:
    """How many jobs wait or run."""
    query = select(func.count()).where(Job.state.in_(["waiting", "running"]))
    if kinds is not None:
        query = query.where(Job.kind.in_(list(kinds)))
    if subject is not None:
        query = query.where(Job.subject == subject)
    return session.execute(query).scalar_one()


@event.listens_for(Session, "before_commit")
def _write_jobs(session: Session) -> None:
    # Last and in one order, so that two transactions never deadlock on these rows. Updating a waiting row locks it,
    # so that no worker starts that job before it can see our writes.
    if asked := session.info.get("jobs"):
        session.flush()
        insert = upsert(Job)
        earlier = case((insert.excluded.run_after < Job.run_after, insert.excluded.run_after), else_=Job.run_after)
        session.execute(
            insert.on_conflict_do_update(
                index_elements=["kind", "subject"], index_where=IS_WAITING, set_={"run_after": earlier}
            ),
            [{"kind": kind, "subject": subject, "run_after": time} for (kind, subject), time in sorted(asked.items())],
        )


@event.listens_for(Session, "after_commit")
def _wake_workers(session: Session) -> None:
    for queue in {KINDS[kind].queue for kind, _ in session.info.get("jobs", ())}:
        broker.wake(queue)
