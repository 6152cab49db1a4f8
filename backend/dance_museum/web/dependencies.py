"""The database session of a request, and rate limits."""

import math
import time
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from sqlalchemy.orm import Session

from dance_museum.database import open_session
from dance_museum.settings import per_museum

#: Fewer than the pool's connections and the server's threads, so a request that holds one never waits for the other.
MAX_OPEN_SESSIONS = 32
COSTLY_RATE = "60/minute"


async def _session(request: Request) -> AsyncIterator[Session]:
    async with request.app.state.session_slots:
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


async def _costly(request: Request) -> None:
    throttle(COSTLY_RATE, "costly", client_address(request))


#: For the `dependencies` of a route that computes for a visitor.
COSTLY = Depends(_costly)
