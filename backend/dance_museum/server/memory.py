"""The memory that requests may take between them.

A request reserves memory before it uses it, and `storage.read` does so for whatever it loads. If there is none to be
had, the request is abandoned, waits with no thread, session or memory, and is then run again from its beginning. So
reserve before you commit. Jobs and commands have no claim, and reserve nothing.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar

MB = 1_000_000
#: What any request may use unasked. The number of sessions bounds the sum.
FREE = 2 * MB
#: Requests of up to `ORDINARY` have a pool of their own, so that they never wait behind larger ones.
ORDINARY, ORDINARY_POOL = 40 * MB, 80 * MB
#: Larger requests take half of this pool or all of it. The largest that the museum permits just fits.
LARGE_POOL = 300 * MB
#: What is made of a stored file, with the reply and its compressed copy, is at most this many times its size.
PER_STORED_BYTE = 12


class MustWait(Exception):
    """The request has reserved more than is free."""


class _Pool:
    """First come, first served."""

    def __init__(self, size: int) -> None:
        self.free, self.lock, self.queue = size, threading.Lock(), deque[tuple[int, Future[None]]]()

    def take(self, amount: int, out_of_turn: bool) -> bool:
        with self.lock:
            if taken := amount <= self.free and (out_of_turn or not self.queue):
                self.free -= amount
            return taken

    async def wait_for(self, amount: int) -> None:
        granted: Future[None] = Future()
        self.queue.append((amount, granted))
        self.give_back(0)
        try:
            await asyncio.wrap_future(granted)
        except asyncio.CancelledError:
            self.give_back(0 if granted.cancel() else amount)
            raise

    def give_back(self, amount: int) -> None:
        with self.lock:
            self.free += amount
            while self.queue and (self.queue[0][0] <= self.free or self.queue[0][1].cancelled()):
                wanted, granted = self.queue.popleft()
                if granted.set_running_or_notify_cancel():
                    self.free -= wanted
                    granted.set_result(None)


class Budget:
    def __init__(self) -> None:
        self.ordinary, self.large = _Pool(ORDINARY_POOL), _Pool(LARGE_POOL)

    def share(self, needed: int) -> tuple[_Pool, int]:
        if needed <= ORDINARY:
            return self.ordinary, needed
        return self.large, LARGE_POOL // 2 if needed <= LARGE_POOL // 2 else LARGE_POOL


class Claim:
    """One request's part of the budget: what it has `needed` so far, and what it has `held` in a pool."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.pool, self.held, self.needed = budget, budget.ordinary, 0, 0

    def grow(self, amount: int) -> None:
        self.needed += amount
        if self.needed <= max(FREE, self.held):
            return
        pool, share = self.budget.share(self.needed)
        has = self.held if pool is self.pool else 0
        if not pool.take(share - has, out_of_turn=has > 0):
            raise MustWait
        if not has:
            self.release()
        self.pool, self.held = pool, share

    async def wait(self) -> None:
        """Give up what is held, and wait until all that was needed is free at once."""
        self.release()
        pool, share = self.budget.share(self.needed)
        await pool.wait_for(share)
        self.pool, self.held, self.needed = pool, share, 0

    def release(self) -> None:
        if self.held:
            self.pool.give_back(self.held)
            self.held = 0


_claim: ContextVar[Claim | None] = ContextVar("claim", default=None)


@contextmanager
def claiming(budget: Budget) -> Iterator[Claim]:
    token = _claim.set(claim := Claim(budget))
    try:
        yield claim
    finally:
        _claim.reset(token)
        claim.release()


def reserve(amount: int) -> None:
    """Say that this request is about to use so many more bytes. Raises `MustWait`, which no route may catch."""
    if claim := _claim.get():
        claim.grow(amount)
