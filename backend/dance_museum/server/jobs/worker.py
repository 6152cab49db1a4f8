"""A Celery worker. It drains the job table when woken, and wakes itself when a message was lost."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from celery import signals
from celery.worker import state
from sqlalchemy.orm import Session

from dance_museum.server.database import open_session
from dance_museum.server.jobs import broker, clocks, runner
from dance_museum.server.jobs.kinds import KINDS, Event, Queue
from dance_museum.server.jobs.queue import emit

TICK_SECONDS = 0.5
CLOCK_SECONDS = 10

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, queues: Sequence[Queue], heartbeat: Path | None) -> None:
        self.queues, self.heartbeat = queues, heartbeat
        self.kinds = [kind.name for kind in KINDS.values() if kind.queue in queues]
        self.busy = False
        self.worked = False

    def run(self) -> None:
        with open_session() as session, session.begin():
            emit(session, Event.START)
        app = broker.celery_app()

        @app.task(name=broker.WORK)
        def work() -> None:
            self._drain()

        # Celery leaves logging as we set it up only if something listens to this signal.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        threading.Thread(target=self._watch, daemon=True).start()
        # The solo pool, because a forked child hangs once its parent has run torch.
        app.Worker(
            hostname=f"{'-'.join(self.queues)}-{os.getpid()}@%h",
            queues=list(self.queues),
            pool="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    def _drain(self) -> None:
        self.busy = True
        try:
            while state.should_stop is None and runner.run_next(self.kinds):
                self.worked = True
        finally:
            self.busy = False

    def _watch(self) -> None:
        """Notice what no message announces: lost workers, lost messages, and jobs whose time has come."""
        next_clock = 0.0
        while True:
            time.sleep(TICK_SECONDS)
            try:
                with open_session() as session:
                    runner.sweep(session)
                    if not self.busy:
                        for queue in {kind.queue for kind, _ in runner.due_kinds(session, self.kinds)}:
                            broker.wake(queue)
                    if time.monotonic() > next_clock:
                        next_clock = time.monotonic() + CLOCK_SECONDS
                        self._keep_time(session)
            except Exception as error:
                log.warning("Could not look for due jobs: %s", error)

    def _keep_time(self, session: Session) -> None:
        clocks.start_scheduled(session)
        if self.busy or self.worked:
            self.worked = False
            clocks.note_work(session, self.queues)
            broker.forget_consumed()
        if self.heartbeat:
            self.heartbeat.touch()
