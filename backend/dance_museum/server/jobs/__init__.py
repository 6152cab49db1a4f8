"""Background work. A job is a database row; the broker only wakes a worker."""

from dance_museum.server.jobs.kinds import Event, Running, job
from dance_museum.server.jobs.queue import (
    cancel,
    emit,
    enqueue,
    enqueue_before_upgrade,
    pending,
    retry,
    running,
    subjects,
)

__all__ = [
    "Event",
    "Running",
    "cancel",
    "emit",
    "enqueue",
    "enqueue_before_upgrade",
    "job",
    "pending",
    "retry",
    "running",
    "subjects",
]
