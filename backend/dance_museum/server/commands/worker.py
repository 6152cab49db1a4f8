import os
import sys
import threading
from pathlib import Path

import click


@click.command()
@click.option(
    "--queue",
    type=click.Choice(["quick", "slow", "film"]),
    help="Take only uploads (quick); only training, trees and films (slow); or only films (film). By default, all.",
)
@click.option("--heartbeat", type=click.Path(path_type=Path), help="A file to touch while the worker is healthy.")
@click.option("--supervised", is_flag=True, hidden=True, help="Stop when standard input closes.")
def worker(queue: str | None, heartbeat: Path | None, supervised: bool) -> None:
    """Run one Celery worker."""
    if supervised:
        threading.Thread(target=_stop_with_parent, daemon=True).start()

    from dance_museum.server.commands.startup import limit_threads, open_museum, start_up
    from dance_museum.server.jobs.kinds import QUEUES
    from dance_museum.server.jobs.worker import Worker
    from dance_museum.server.settings import settings

    if supervised:
        start_up()
    else:
        open_museum()
    limit_threads(settings().worker_threads)
    wanted = (queue, "film") if queue == "slow" else (queue,)
    Worker([name for name in QUEUES if queue is None or name in wanted], heartbeat).run()


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    try:
        from dance_museum.server.jobs.runner import hand_back

        hand_back()
    finally:
        os._exit(0)
