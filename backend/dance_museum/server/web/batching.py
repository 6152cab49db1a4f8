"""Answering many small requests by one piece of work."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from contextvars import Context
from typing import Generic, TypeVar

from starlette.concurrency import run_in_threadpool

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MOST_AT_ONCE = 64


class Batches(Generic[K, V]):
    """The questions that come while `work` answers some make up its next batch.

    None waits for company, and none gets an answer that was begun before it was asked. The busier the site, the less
    each costs.
    """

    def __init__(self, work: Callable[[set[K]], Mapping[K, V]]) -> None:
        self.work = work
        self.waiting: list[tuple[K, asyncio.Future[V | None]]] = []
        self.working: asyncio.Task[None] | None = None

    async def ask(self, question: K) -> V | None:
        answer = asyncio.get_running_loop().create_future()
        self.waiting.append((question, answer))
        if self.working is None or self.working.done():
            # The work is no one request's, so it has none of their context.
            self.working = asyncio.create_task(self._answer_all(), context=Context())
        return await answer

    async def _answer_all(self) -> None:
        while self.waiting:
            batch, self.waiting = self.waiting[:MOST_AT_ONCE], self.waiting[MOST_AT_ONCE:]
            found: Mapping[K, V] | Exception
            try:
                found = await run_in_threadpool(self.work, {question for question, _ in batch})
            except Exception as error:
                found = error
            for question, answer in (each for each in batch if not each[1].cancelled()):
                if isinstance(found, Exception):
                    answer.set_exception(found)
                else:
                    answer.set_result(found.get(question))
