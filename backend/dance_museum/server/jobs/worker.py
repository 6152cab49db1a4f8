"""A Celery worker. It drains the job table when woken, and twice a second in any case, so it outlasts its broker."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from dance_museum.server.database import open_session
from dance_museum.server.jobs import broker, clocks, runner
from dance_museum.server.jobs.kinds import KINDS, Event, Queue
from dance_museum.server.jobs.queue import emit

TICK_SECONDS = 0.5
CLOCK_SECONDS = 10

log = logging.getLogger(__name__)


class _Lane:
    """Runs the jobs of some queues, one at a time."""

    def __init__(self, queues: Sequence[Queue]) -> None:
        self.queues = queues
        self.kinds = [kind.name for kind in KINDS.values() if kind.queue in queues]
        self.woken, self.busy = threading.Event(), threading.Lock()
        self.worked = self.stopping = False

    def run(self) -> None:
        while not self.stopping:
            self._drain()
            self.woken.wait(TICK_SECONDS)
            self.woken.clear()

    def _drain(self) -> None:
        try:
            with self.busy:
                while not self.stopping and runner.run_next(self.kinds):
                    self.worked = True
        except Exception as error:
            log.warning("Could not look for due jobs: %s", error)


class Worker:
    """Films have a lane of their own, so that nothing waits behind one. Their work is done in child processes."""

    def __init__(self, queues: Sequence[Queue], heartbeat: Path | None) -> None:
        self.queues, self.heartbeat = queues, heartbeat
        self.main = _Lane([queue for queue in queues if queue != "film"])
        self.films = _Lane([queue for queue in queues if queue == "film"])

    def run(self) -> None:
        """Run jobs until a signal comes. Then finish the present one, but leave a film to the next worker."""
        # Before any wake-up is sent: two threads that import Celery at once can each find it half loaded.
        consume = self._consumer()
        with open_session() as session, session.begin():
            emit(session, Event.START)
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, self._stop)
        for task in (consume, self._watch, self.films.run):
            threading.Thread(target=task, daemon=True).start()
        self.main.run()
        runner.hand_back()

    def _stop(self, ending: int, _: object) -> None:
        self.main.stopping = self.films.stopping = True
        # A second signal does not wait for the job.
        signal.signal(ending, signal.SIG_DFL)

    def _consumer(self) -> Callable[[], None]:
        app = broker.celery_app()

        @app.task(name=broker.WORK)
        def work() -> None:
            self.films.woken.set()
            # Waiting here leaves further messages to workers that are idle.
            with self.main.busy:
                self.main.woken.set()

        return app.WorkController(
            hostname=f"{'-'.join(self.queues)}-{os.getpid()}@{socket.gethostname()}",
            queues=list(self.queues),
            pool="solo",
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start

    def _watch(self) -> None:
        """Notice, even during a long job, what no message announces: lost workers, and jobs whose time has come."""
        next_clock = 0.0
        while True:
            time.sleep(TICK_SECONDS)
            try:
                with open_session() as session:
                    runner.sweep(session)
                    if time.monotonic() > next_clock:
                        next_clock = time.monotonic() + CLOCK_SECONDS
                        self._keep_time(session)
            except Exception as error:
                log.warning("Could not look for lost jobs: %s", error)

    def _keep_time(self, session: Session) -> None:
        clocks.start_scheduled(session)
        for lane in (self.main, self.films):
            if lane.busy.locked() or lane.worked:
                lane.worked = False
                clocks.note_work(session, lane.queues)
                broker.forget_consumed()
        if self.heartbeat:
            self.heartbeat.touch()
