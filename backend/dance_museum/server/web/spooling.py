"""Keeping on disk what a client is slow to send or to take, so that it holds no memory meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile

from anyio import CancelScope
from starlette.concurrency import run_in_threadpool
from starlette.types import Message, Receive, Send

#: A body of up to this size stays in memory, and is passed on whole. A larger one goes in pieces.
SMALL, _PIECE = 1 << 17, 1 << 15
#: What unfinished replies may hold on disk. A streamed file holds a megabyte of memory instead, and counts as a 64th.
MOST_UNSENT = 2_000_000_000
_STREAM = MOST_UNSENT // 64


class Spool:
    def __init__(self) -> None:
        self.file, self.size = SpooledTemporaryFile(SMALL), 0  # noqa: SIM115

    async def write(self, content: bytes) -> None:
        self.size += len(content)
        if self.size > SMALL:
            await run_in_threadpool(self.file.write, content)
        else:
            self.file.write(content)

    async def fill(self, receive: Receive) -> bool:
        """Take in a request's whole body, unless its sender leaves."""
        while (message := await receive())["type"] == "http.request":
            await self.write(message.get("body", b""))
            if not message.get("more_body"):
                return True
        return False

    async def piece(self, start: int) -> Message:
        self.file.seek(start)
        body = await run_in_threadpool(self.file.read, _PIECE) if self.size > SMALL else self.file.read()
        return {"body": body, "more_body": start + len(body) < self.size}


class Readers:
    """The clients of large replies. When these pass their limit, whoever has taken nothing for longest is cut off."""

    def __init__(self) -> None:
        self.unsent: dict[CancelScope, int] = {}

    @contextmanager
    def reader(self) -> Iterator[CancelScope]:
        with CancelScope() as reader:
            try:
                yield reader
            finally:
                self.unsent.pop(reader, None)

    def heard_from(self, reader: CancelScope, size: int) -> None:
        is_new = self.unsent.pop(reader, None) is None
        while is_new and self.unsent and sum(self.unsent.values()) + size > MOST_UNSENT:
            del self.unsent[stalled := next(iter(self.unsent))]
            stalled.cancel()
        self.unsent[reader] = size


class Reply:
    """What the application has sent, until it is passed on."""

    def __init__(self, send: Send, readers: Readers, reader: CancelScope, spool: Spool) -> None:
        self.send, self.readers, self.reader, self.spool = send, readers, reader, spool
        self.start: Message | None = None
        self.streaming = False

    async def take(self, message: Message, holds_memory: bool) -> None:
        """A stream that holds no memory goes out as it comes, however long it is."""
        if message["type"] == "http.response.start":
            self.start = message
        elif self.streaming or (message.get("more_body") and not holds_memory):
            self.streaming = True
            self.readers.heard_from(self.reader, _STREAM)
            await self._begin()
            body = message.get("body", b"")
            for start in range(0, len(body) or 1, _PIECE):
                more = start + _PIECE < len(body) or message.get("more_body", False)
                await self.send({**message, "body": body[start : start + _PIECE], "more_body": more})
        else:
            await self.spool.write(message.get("body", b""))

    async def deliver(self) -> None:
        if self.streaming:
            return
        for start in range(0, self.spool.size, _PIECE) if self.spool.size > SMALL else [0]:
            if self.spool.size > SMALL:
                self.readers.heard_from(self.reader, self.spool.size)
            await self._begin()
            await self.send({"type": "http.response.body", **await self.spool.piece(start)})

    async def _begin(self) -> None:
        if start := self.start:
            self.start = None
            await self.send(start)
