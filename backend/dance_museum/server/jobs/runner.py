"""Claiming a job, running it under a lease, and recovering those whose worker was lost."""

import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, and_, delete, exists, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session, aliased

from dance_museum.server.database import is_outage, now, open_session, upsert
from dance_museum.server.errors import Refusal, is_disk_full
from dance_museum.server.jobs.kinds import KINDS, Kind, Running
from dance_museum.server.jobs.queue import pending
from dance_museum.server.jobs.tables import Job

LEASE = timedelta(seconds=20)
RENEWAL_SECONDS = 1.0
MAX_ATTEMPTS = 3
RETRY_SECONDS = 3.0
OUTAGE_SECONDS = 10.0

log = logging.getLogger(__name__)
_held: list[Job] = []


def due_kinds(session: Session, names: Collection[str]) -> Iterator[tuple[Kind, Select]]:
    """Those of the named kinds that have a job ready to start, most urgent first, each with a query for its id."""
    for kind in sorted((KINDS[name] for name in names), key=lambda kind: -kind.priority):
        due, twin = aliased(Job), aliased(Job)
        query = select(due.id).where(due.state == "waiting", due.kind == kind.name, due.run_after <= now())
        if session.scalar(query.limit(1)) is None:
            continue
        if kind.waits_for and pending(session, kind.waits_for):
            query = query.where(due.created_at <= now() - timedelta(seconds=kind.patience))
        being_run = exists().where(twin.state == "running", twin.kind == kind.name, twin.subject == due.subject)
        query = query.where(~being_run).order_by(due.id).limit(1)
        if session.scalar(query) is not None:
            yield kind, query


def claim(session: Session, names: Collection[str]) -> Job | None:
    holder = f"{socket.gethostname()} {os.getpid()} {uuid.uuid4().hex}"
    for _, query in due_kinds(session, names):
        claimed = session.scalar(
            update(Job)
            .where(Job.id == query.with_for_update(skip_locked=True).scalar_subquery())
            .values(state="running", claim=holder, lease_until=now() + LEASE, attempts=Job.attempts + 1)
            .returning(Job),
            execution_options={"synchronize_session": False, "populate_existing": True},
        )
        session.commit()
        if claimed:
            return claimed
    return None


def run_next(names: Collection[str]) -> bool:
    """Run the most urgent job of the named kinds, and say whether there was one."""
    with open_session() as session:
        claimed = claim(session, names)
    if claimed is None:
        return False
    running, began = Running(claimed.subject), time.monotonic()
    with _lease_renewed(claimed, running), open_session() as session:
        try:
            KINDS[claimed.kind].handler(session, running)
            # If the lease ran out, the job is another worker's now, and our writes are dropped.
            if session.scalar(delete(Job).where(_still_held(claimed)).returning(Job.id)):
                earlier_failures = and_(Job.state == "failed", Job.kind == claimed.kind, Job.subject == claimed.subject)
                session.execute(delete(Job).where(earlier_failures))
                session.commit()
        except Refusal as refusal:
            session.rollback()
            _give_up(session, claimed, str(refusal))
        except Exception as error:
            log.exception("The %s job failed for %r", claimed.kind, claimed.subject)
            session.rollback()
            if is_outage(error) or is_disk_full(error):
                # No fault of the job's: it waits, uncounted, until the museum can work again.
                _wait_again(
                    session, claimed, claimed.attempts - 1, "Waiting for the disk or the database", OUTAGE_SECONDS
                )
            else:
                _retry(session, claimed, f"{type(error).__name__}: {error}")
    log.info("job", extra={"kind": claimed.kind, "subject": claimed.subject, "seconds": time.monotonic() - began})
    return True


def sweep(session: Session) -> None:
    """Take back the jobs whose worker stopped renewing its lease."""
    for lost in session.scalars(select(Job).where(Job.state == "running", Job.lease_until < now())).all():
        _retry(session, lost, "its worker stopped, perhaps for lack of memory")


def hand_back() -> None:
    """For a process that is about to exit: let another worker start its job at once, with no attempt counted."""
    with open_session() as session:
        for claimed in list(_held):
            _wait_again(session, claimed, claimed.attempts - 1, "", 0)


def _still_held(claimed: Job) -> ColumnElement[bool]:
    return and_(Job.id == claimed.id, Job.claim == claimed.claim, Job.state == "running")


def _retry(session: Session, claimed: Job, reason: str) -> None:
    if claimed.attempts >= MAX_ATTEMPTS:
        _give_up(session, claimed, f"Gave up after {MAX_ATTEMPTS} attempts: {reason}")
    else:
        _wait_again(session, claimed, claimed.attempts, reason, RETRY_SECONDS * claimed.attempts**2)


def _wait_again(session: Session, claimed: Job, attempts: int, reason: str, delay: float) -> None:
    if session.scalar(delete(Job).where(_still_held(claimed)).returning(Job.id)):
        later = now() + timedelta(seconds=delay)
        again = {"kind": claimed.kind, "subject": claimed.subject, "attempts": attempts, "message": reason}
        session.execute(upsert(Job).values(**again, run_after=later).on_conflict_do_nothing())
    session.commit()


def _give_up(session: Session, claimed: Job, reason: str) -> None:
    if on_failure := KINDS[claimed.kind].on_failure:
        try:
            on_failure(session, claimed.subject, reason)
        except Exception as error:
            session.rollback()
            # Otherwise the job would be found lost, and given up on, for ever.
            if is_outage(error):
                raise
            log.exception("Could not note that the %s job failed for %r", claimed.kind, claimed.subject)
    if session.scalar(update(Job).where(_still_held(claimed)).values(state="failed", message=reason).returning(Job.id)):
        session.commit()
    else:
        session.rollback()


@contextmanager
def _lease_renewed(claimed: Job, running: Running) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(RENEWAL_SECONDS):
            values = {"lease_until": now() + LEASE, "progress": running.fraction, "message": running.message}
            try:
                with open_session() as session, session.begin():
                    session.execute(update(Job).where(_still_held(claimed)).values(values))
            except DBAPIError as error:
                log.warning("Could not renew a lease: %s", error.orig)

    threading.Thread(target=renew, daemon=True).start()
    _held.append(claimed)
    try:
        yield
    finally:
        _held.remove(claimed)
        finished.set()
