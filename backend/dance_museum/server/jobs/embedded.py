"""The workers of a museum that has no broker of its own, run as child processes."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from dance_museum.server.settings import settings

# The first worker is always free for an upload. The second takes films, and quick jobs while it has no slow one.
_QUEUE_OPTIONS = [["--queue", "quick"], []]
RESTART_SECONDS = 10


@contextmanager
def workers() -> Iterator[None]:
    """Keep this museum's workers running, or stand by to take over while another process does so."""
    if settings().broker_url:
        yield
        return
    finished = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(finished,))
    supervisor.start()
    try:
        yield
    finally:
        finished.set()
        supervisor.join()


def _supervise(finished: threading.Event) -> None:
    lock = FileLock(settings().local_file("workers.lock"))
    while not finished.is_set():
        try:
            with lock.acquire(timeout=0.5):
                _keep_running(finished)
        except Timeout:
            continue


def _keep_running(finished: threading.Event) -> None:
    children = [_start(options) for options in _QUEUE_OPTIONS]
    while not finished.wait(0.5):
        for index, options in enumerate(_QUEUE_OPTIONS):
            status = children[index].poll()
            # One that was killed comes back at once; one that failed by itself would likely fail again.
            if status is not None and not finished.wait(RESTART_SECONDS if status > 0 else 0):
                children[index] = _start(options)
    for child in children:
        child.communicate()


def _start(options: list[str]) -> subprocess.Popen[bytes]:
    # A child ends when its standard input closes, which happens even if this process is killed.
    command = [sys.executable, "-m", "dance_museum", "worker", "--supervised", *options]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
