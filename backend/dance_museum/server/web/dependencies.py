"""The database session of a request, rate limits, and taking turns at what is scarce."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from sqlalchemy.orm import Session

from dance_museum.server.database import open_session
from dance_museum.server.settings import per_museum

COSTLY_RATE = "60/minute"
#: Fewer than the pool's connections and the server's threads, so a request that holds one never waits for the other.
_SESSIONS = 32
#: About what a common request takes. Even if all must wait for another machine, 300 can begin in a second.
_HEAD_START_SECONDS = 0.003


class Turns:
    """How many requests may do each thing at once. The others wait without holding a thread or a session."""

    def __init__(self) -> None:
        self.session = asyncio.Semaphore(_SESSIONS)
        # Threads that all want the interpreter hand it back and forth at every row read, at the cost of a third of the
        # site's capacity. So each request is given a moment to itself.
        self.head_start = asyncio.Semaphore(1)
        # These two bound the site's memory, and leave most sessions to those who only browse.
        self.computing = asyncio.Semaphore(2)
        self.reading_a_capture = asyncio.Semaphore(1)


@asynccontextmanager
async def _briefly(turn: asyncio.Semaphore, seconds: float) -> AsyncIterator[None]:
    """Hold a turn until the block ends or the time is up."""
    await turn.acquire()
    held = [turn]

    def release() -> None:
        while held:
            held.pop().release()

    timer = asyncio.get_running_loop().call_later(seconds, release)
    try:
        yield
    finally:
        timer.cancel()
        release()


async def _session(request: Request) -> AsyncIterator[Session]:
    turns = request.app.state.turns
    async with turns.session, _briefly(turns.head_start, _HEAD_START_SECONDS):
        with open_session() as session:
            yield session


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


def count_costly(request: Request) -> None:
    throttle(COSTLY_RATE, "costly", client_address(request))


def costly(when: Callable[[Request], bool] = lambda _: True, turn: str = "computing") -> Any:
    """For the `dependencies` of a route that computes for a visitor, which come before its session."""

    async def take_turn(request: Request) -> AsyncIterator[None]:
        if not when(request):
            yield
            return
        count_costly(request)
        async with getattr(request.app.state.turns, turn):
            yield

    return Depends(take_turn, scope="function")


COSTLY = costly()
#: In place of `COSTLY`, where the visitor sends a capture.
READS_A_CAPTURE = costly(turn="reading_a_capture")
