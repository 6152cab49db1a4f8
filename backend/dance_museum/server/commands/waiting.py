"""Progress bars for commands that wait for the workers."""

import time
from datetime import datetime
from functools import cache

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from sqlalchemy import select

from dance_museum.server import jobs
from dance_museum.server.database import open_session
from dance_museum.server.errors import Refusal
from dance_museum.server.jobs.clocks import STUCK_AFTER, queue_health
from dance_museum.server.jobs.tables import Job


def progress_bars(hidden: bool = False) -> Progress:
    columns = TextColumn("{task.description:<10}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), disable=hidden)


def wait_for_analysis(progress: Progress, since: datetime) -> list[Job]:
    """Wait until no job is left, and return those that have failed since that time."""
    task, most = progress.add_task("Analysing", total=None), 0
    while True:
        with open_session() as session:
            left = jobs.pending(session)
            most = max(most, left)
            busy = select(Job.message).where(Job.state == "running", Job.progress.is_not(None)).limit(1)
            progress.update(task, total=most, completed=most - left, description=session.scalar(busy) or "Analysing")
            if not left:
                return list(session.scalars(select(Job).where(Job.state == "failed", Job.lease_until > since)))
        pause()


def pause() -> None:
    time.sleep(0.3)
    with open_session() as session:
        if any(queue.stuck for queue in queue_health(session).values()) and time.monotonic() > _patient_until():
            raise Refusal(
                "No worker has done anything for a minute. All is saved, and the jobs run once a worker does."
            )


@cache
def _patient_until() -> float:
    """Jobs may have been left waiting long ago, so workers that are only now starting get their minute too."""
    return time.monotonic() + STUCK_AFTER.total_seconds()
