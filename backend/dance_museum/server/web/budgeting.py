"""Running each request within the budget of memory."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dance_museum.server import memory
from dance_museum.server.web.guards import CURATORS_UPLOAD
from dance_museum.server.web.spooling import Readers, Reply, Spool

#: JSON of nothing but empty lists grows this much as it is parsed.
_PER_RECEIVED_BYTE = 32
#: A route that never loads its request's body says so under this key of the request's state, before it reads.
KEPT_ON_DISK = "kept_on_disk"


class Budgeting:
    """A request holds memory only while it is worked on: not while it arrives, waits or is read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.budget, self.readers = app, memory.Budget(), Readers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A curator's upload goes from the connection to the store, and only a worker loads it.
        if scope["type"] != "http" or scope.get(CURATORS_UPLOAD):
            return await self.app(scope, receive, send)
        # A request's state outlasts its attempts.
        state = scope.setdefault("state", {})
        received, spool = Spool(), Spool()
        with received.file, spool.file, self.readers.reader() as reader:
            reply = Reply(send, self.readers, reader, spool)
            with memory.claiming(self.budget) as claim:
                body = _Body(receive, received, claim, state)
                while not await self._attempt(scope, body, reply, claim):
                    await claim.wait()
            await reply.deliver()
        return None

    async def _attempt(self, scope: Scope, body: "_Body", reply: Reply, claim: memory.Claim) -> bool:
        body.position = None if scope["method"] in ("GET", "HEAD") else 0
        try:
            await self.app({**scope}, body.receive, lambda message: reply.take(message, claim.held > 0))
        except memory.MustWait:
            return False
        return True


class _Body:
    """A request's body, which reaches the application only once it is whole and there is room to parse it."""

    def __init__(self, source: Receive, spool: Spool, claim: memory.Claim, state: dict) -> None:
        self.source, self.spool, self.claim, self.state = source, spool, claim, state
        self.whole = False
        #: How far this attempt has read, or None once it has had all.
        self.position: int | None = 0

    async def receive(self) -> Message:
        if self.position is None:
            return await self.source()
        if not self.whole:
            self.whole = await self.spool.fill(self.source)
            if not self.whole:
                return {"type": "http.disconnect"}
        if self.position == 0 and not self.state.get(KEPT_ON_DISK):
            await self._make_room()
        piece = await self.spool.piece(self.position)
        self.position = self.position + len(piece["body"]) if piece["more_body"] else None
        return {"type": "http.request", **piece}

    async def _make_room(self) -> None:
        while True:
            try:
                return self.claim.grow(_PER_RECEIVED_BYTE * self.spool.size)
            except memory.MustWait:
                await self.claim.wait()
