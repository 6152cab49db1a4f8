"""The database session of a request, and rate limits."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from dance_museum.server import memory
from dance_museum.server.database import open_session
from dance_museum.server.settings import per_museum, settings

COSTLY_RATE = "60/minute"


class Sessions:
    """How many requests may each hold a session. The others wait without a thread.

    Together they are fewer than the pool's connections and the server's threads, so none waits for either.
    """

    def __init__(self) -> None:
        # The interpreter runs one thread at a time, so more readers gain something only while they wait for a server.
        self.over_a_network = not (settings().database_url or "sqlite").startswith("sqlite")
        self.reading = asyncio.Semaphore(8 if self.over_a_network else 4)
        # These may wait long for the catalogue's lock, and so are kept from the readers'.
        self.others = asyncio.Semaphore(24)


async def _session(request: Request) -> AsyncIterator[Session]:
    sessions, reads = request.app.state.sessions, request.method == "GET" and "/curation/" not in request.scope["path"]
    async with sessions.reading if reads else sessions.others:
        session = open_session()
        try:
            yield session
        finally:
            # The event loop must not wait for the database. To end a read of SQLite is no wait.
            if session.in_transaction() and (sessions.over_a_network or not reads):
                await run_in_threadpool(session.close)
            else:
                session.close()


#: A route that writes commits once, at its end.
Database = Annotated[Session, Depends(_session, scope="function")]


@per_museum
def _limiter() -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(MemoryStorage())


def throttle(rate: str, *key: str) -> None:
    """Count one use of `key`, and answer 429 once it has passed a rate such as "10/minute"."""
    limit = parse(rate)
    if not _limiter().hit(limit, *key):
        wait = max(1, math.ceil(_limiter().get_window_stats(limit, *key).reset_time - time.time()))
        raise HTTPException(429, f"Too many requests. Try again in {wait} s.", {"Retry-After": str(wait)})


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def count_once(request: Request, rate: str, name: str) -> None:
    """Count a request against its client's rate, once only, though it may be run again after waiting for memory."""
    if name not in (counted := request.scope.setdefault("state", {}).setdefault("counted", set())):
        throttle(rate, name, client_address(request))
        counted.add(name)


def count_costly(request: Request) -> None:
    count_once(request, COSTLY_RATE, "costly")


def costly(when: Callable[[Request], bool] = lambda _: True) -> Any:
    """For the `dependencies` of a route that computes at length. It counts as large, however little it loads."""

    async def take_turn(request: Request) -> None:
        if when(request):
            count_costly(request)
            memory.reserve(memory.ORDINARY + 1)

    return Depends(take_turn)


COSTLY = costly()
