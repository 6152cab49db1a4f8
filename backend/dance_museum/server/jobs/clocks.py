"""Starting scheduled jobs, and telling whether a queue is stuck."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from dance_museum.server.database import now, upsert
from dance_museum.server.jobs.kinds import KINDS, QUEUES, Queue
from dance_museum.server.jobs.queue import enqueue
from dance_museum.server.jobs.tables import Clock, Job

#: A queue is stuck when a job has been due for this long, and none of its workers has worked in that time.
STUCK_AFTER = timedelta(seconds=60)


@dataclass
class QueueHealth:
    pending: int
    stuck: bool


def start_scheduled(session: Session) -> None:
    """Enqueue each job whose period has passed. Of several workers that try at once, one does."""
    last = {name: at for name, at in session.execute(select(Clock.name, Clock.at))}  # noqa: C416
    for kind in KINDS.values():
        if kind.every and kind.name not in last:
            session.execute(upsert(Clock).values(name=kind.name, at=now()).on_conflict_do_nothing())
        elif kind.every and last[kind.name] <= now() - kind.every:
            unchanged = update(Clock).where(Clock.name == kind.name, Clock.at == last[kind.name])
            if session.scalar(unchanged.values(at=now()).returning(Clock.name)):
                enqueue(session, kind.name)
    session.commit()


def note_work(session: Session, queues: Iterable[Queue]) -> None:
    for queue in sorted(queues):
        insert = upsert(Clock).values(name=f"{queue} queue", at=now())
        session.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"at": now()}))
    session.commit()


def queue_health(session: Session) -> dict[Queue, QueueHealth]:
    long_ago = now() - STUCK_AFTER
    worked = set(session.scalars(select(Clock.name).where(Clock.at > long_ago)))
    oldest = select(Job.kind, func.count(), func.min(Job.run_after)).where(Job.state != "failed").group_by(Job.kind)
    found = {name: (count, due) for name, count, due in session.execute(oldest) if name in KINDS}
    health = {queue: QueueHealth(0, False) for queue in QUEUES}
    for name, (count, due) in found.items():
        kind = KINDS[name]
        held_back = found.keys() & set(kind.waits_for) and due > long_ago - timedelta(seconds=kind.patience)
        health[kind.queue].pending += count
        health[kind.queue].stuck |= due < long_ago and not held_back and f"{kind.queue} queue" not in worked
    return health
