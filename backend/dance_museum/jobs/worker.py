"""A Celery worker. It drains the job table when woken, and wakes itself when a message was lost."""

import logging
import os
import threading
import time
from collections.abc import Sequence

from celery.worker import state

from dance_museum.database import open_session
from dance_museum.jobs import broker, runner
from dance_museum.jobs.kinds import KINDS, Queue

TICK_SECONDS = 0.5

log = logging.getLogger(__name__)


def run(queues: Sequence[Queue]) -> None:
    names = [kind.name for kind in KINDS.values() if kind.queue in queues]
    busy = threading.Lock()
    app = broker.celery_app()

    @app.task(name=broker.WORK)
    def work() -> None:
        with busy:
            while state.should_stop is None and runner.run_next(names):
                pass

    threading.Thread(target=_watch, args=(names, busy), daemon=True).start()
    # The solo pool, because a forked child hangs once its parent has run torch.
    app.Worker(
        hostname=f"{'-'.join(queues)}-{os.getpid()}@%h",
        queues=list(queues),
        pool="solo",
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _watch(names: list[str], busy: threading.Lock) -> None:
    """Notice what no message announces: lost workers, lost messages, and jobs whose delay is over."""
    while True:
        time.sleep(TICK_SECONDS)
        try:
            with open_session() as session:
                runner.sweep(session)
                if not busy.locked():
                    for queue in {kind.queue for kind, _ in runner.due_kinds(session, names)}:
                        broker.wake(queue)
                        broker.forget_consumed()
        except Exception as error:
            log.warning("Could not look for due jobs: %s", error)
