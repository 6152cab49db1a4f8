"""The Celery app, and the one message that it carries: "look for work"."""

import contextlib
import logging
import sqlite3
import ssl
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from dance_museum.server.database import sqlite_url
from dance_museum.server.settings import per_museum, settings

if TYPE_CHECKING:
    from celery import Celery

WORK = "dance_museum.work"

log = logging.getLogger(__name__)
_sender = ThreadPoolExecutor(1, "wake")
_latest: dict[str, Future[None]] = {}


@per_museum
def celery_app() -> "Celery":
    from celery import Celery

    url = settings().broker_url
    app = Celery("dance_museum", broker=url or _embedded_broker(), set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        # Left to itself, kombu accepts any certificate.
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url and url.lower().startswith("rediss:") else None,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 5} if url else {},
    )
    return app


def _embedded_broker() -> str:
    from filelock import FileLock
    from kombu import Connection
    from kombu.transport.sqlalchemy import Transport

    from dance_museum.server.jobs.kinds import QUEUES

    # As a transport option, the interval would reach SQLAlchemy's create_engine and fail there.
    Transport.polling_interval = 0.1
    url = f"sqla+{sqlite_url('broker.sqlite')}"
    # kombu creates its tables and queues on first use, which fails if two processes do so at once.
    with FileLock(settings().local_file("broker.lock")), Connection(url) as connection:
        for queue in QUEUES:
            connection.default_channel.queue_declare(queue)
    return url


def wake(queue: str) -> None:
    """Wake a worker without making the caller wait for the broker. Workers make up for a lost message."""
    latest = _latest.get(queue)
    if latest is None or latest.running() or latest.done():
        _latest[queue] = _sender.submit(_send, queue)


def flush() -> None:
    """Wait until every wake-up asked for so far was sent."""
    _sender.submit(lambda: None).result()


def _send(queue: str) -> None:
    try:
        with celery_app().connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            celery_app().send_task(WORK, queue=queue, connection=connection)
    except Exception as error:
        log.warning("Could not reach the broker: %s", error)


def forget_consumed() -> None:
    """kombu's SQLite transport never deletes a message that it has delivered."""
    if not settings().broker_url:
        with contextlib.closing(sqlite3.connect(settings().local_file("broker.sqlite"))) as connection, connection:
            connection.execute("DELETE FROM kombu_message WHERE NOT visible")
