"""Counting, timing and logging requests, by route. Addresses and queries, which may hold a token, are left out."""

import logging
import time

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dance_museum.server.memory import MustWait

REQUESTS = Histogram("dance_museum_request_seconds", "Time to answer", ["route", "status"])

log = logging.getLogger(__name__)


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = scope.setdefault("state", {}).setdefault("began", time.perf_counter()), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, noting)
        except MustWait:
            raise
        except BaseException:
            _observe(scope, status, began)
            raise
        return _observe(scope, status, began)


def _observe(scope: Scope, status: int, began: float) -> None:
    route, seconds = getattr(scope.get("route"), "name", None) or "site", time.perf_counter() - began
    REQUESTS.labels(route, status).observe(seconds)
    log.info("request", extra={"method": scope["method"], "route": route, "status": status, "seconds": seconds})
