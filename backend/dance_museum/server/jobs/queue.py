"""Writing jobs, in the transaction that causes them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import Connection, Select, case, column, delete, func, select, table
from sqlalchemy.orm import Session

from dance_museum.server.database import Notes, Stage, now, upsert
from dance_museum.server.errors import NotFound
from dance_museum.server.jobs import broker
from dance_museum.server.jobs.kinds import KINDS, Event
from dance_museum.server.jobs.tables import IS_WAITING, Job


@dataclass
class _Asked(Notes):
    stage = Stage.JOBS

    #: The earliest start, by kind and subject.
    times: dict[tuple[str, str], datetime] = field(default_factory=dict)

    def before_commit(self, session: Session) -> None:
        if not self.times:
            return
        # In one order, so that two transactions never deadlock on these rows. Updating a waiting row locks it, so that
        # no worker starts that job before it can see our writes.
        rows = sorted(self.times.items())
        insert = upsert(Job)
        earlier = case((insert.excluded.run_after < Job.run_after, insert.excluded.run_after), else_=Job.run_after)
        session.execute(
            insert.on_conflict_do_update(
                index_elements=["kind", "subject"], index_where=IS_WAITING, set_={"run_after": earlier}
            ),
            [{"kind": kind, "subject": subject, "run_after": time} for (kind, subject), time in rows],
        )

    def after_commit(self) -> None:
        for queue in {KINDS[kind].queue for kind, _ in self.times}:
            broker.wake(queue)


def enqueue(session: Session, kind: str, subject: str = "", delay: float = 0) -> None:
    """Ask for a job to run if this transaction commits, and no sooner than `delay` seconds from now.

    A job that already waits for the same kind and subject serves both requests, at the earlier of their times.
    """
    asked = _Asked.of(session).times
    time = now() + timedelta(seconds=delay)
    asked[kind, subject] = min(time, asked.get((kind, subject), time))


def enqueue_before_upgrade(connection: Connection, kind: str) -> None:
    """Write a job into an empty table that may still be that of any earlier release, and so takes no later column."""
    first_columns = ("kind", "subject", "state", "attempts", "message", "created_at", "run_after")
    rows = table(Job.__tablename__, *(column(name, Job.__table__.c[name].type) for name in first_columns))
    connection.execute(rows.insert().values((kind, "", "waiting", 0, "", now(), now())))


def emit(session: Session, happened: Event, subject: str = "") -> None:
    for kind in KINDS.values():
        if happened in kind.on:
            enqueue(session, kind.name, subject)


def cancel(session: Session, subject: str, kind: str | None = None) -> None:
    """Drop a subject's waiting and failed jobs, of one kind or of all, and those that this transaction asked for."""
    kinds = [kind] if kind else list(KINDS)
    for name in kinds:
        _Asked.of(session).times.pop((name, subject), None)
    session.execute(delete(Job).where(Job.subject == subject, Job.kind.in_(kinds), Job.state != "running"))


def retry(session: Session, id: int) -> Job:
    """Ask for a failed job again, and return it."""
    failed = session.get(Job, id)
    if failed is None or failed.state != "failed":
        raise NotFound("There is no such failed job.")
    enqueue(session, failed.kind, failed.subject)
    session.delete(failed)
    return failed


def pending(session: Session, kinds: Iterable[str] | None = None, subject: str | None = None) -> int:
    """How many jobs wait or run."""
    query = select(func.count()).where(Job.state.in_(["waiting", "running"]))
    if kinds is not None:
        query = query.where(Job.kind.in_(list(kinds)))
    if subject is not None:
        query = query.where(Job.subject == subject)
    return session.execute(query).scalar_one()


def running(session: Session, subject: str) -> int:
    """How many jobs are at work on a subject now."""
    return session.execute(select(func.count()).where(Job.state == "running", Job.subject == subject)).scalar_one()


def subjects(kind: str | None = None) -> Select:
    """A query for the subjects of the jobs, of a kind or of all, that wait, run or have failed."""
    return select(Job.subject).where(Job.kind == kind) if kind else select(Job.subject)
