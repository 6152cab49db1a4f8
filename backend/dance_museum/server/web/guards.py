"""What every request and reply passes through: size limits, safety headers, CORS and ETags."""

import hashlib
from collections.abc import Callable

from fastapi import HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dance_museum.server.web.problems import problem

MAX_JSON_BYTES = 2_000_000
MAX_VISITOR_UPLOAD_BYTES = 64_000_000
MAX_CURATOR_UPLOAD_BYTES = 4_000_000_000
#: The key in a request's scope that says whether it is one.
CURATORS_UPLOAD = "curators_upload"

_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors "
)
_FRAMEABLE = "/embed/"
_HASHED_IN_THE_LOOP = 1_000_000


class SizeLimit:
    """Stops reading a body at its limit. A route's own sign-in check comes only after the body has been read."""

    def __init__(self, app: ASGIApp, is_curators_upload: Callable[[Request], bool]) -> None:
        self.app, self.is_curators_upload = app, is_curators_upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        headers, limit, received = Headers(scope=scope), MAX_JSON_BYTES, 0
        stated = int(headers.get("Content-Length", 0))
        if headers.get("Content-Type", "").startswith("multipart/form-data"):
            scope[CURATORS_UPLOAD] = await run_in_threadpool(self.is_curators_upload, Request(scope))
            limit = MAX_CURATOR_UPLOAD_BYTES if scope[CURATORS_UPLOAD] else MAX_VISITOR_UPLOAD_BYTES

        async def limited() -> Message:
            nonlocal received
            if stated <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"The request is larger than the limit of {limit / 1e6:,.0f} MB.")

        return await self.app(scope, limited, send)


class ReplyHeaders:
    """Adds the headers that every reply needs, and answers a repeated GET with 304.

    Nothing but the site's hashed assets may be reused without asking, so a withdrawal takes effect at once.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        asked, reading = Headers(scope=scope), scope["method"] in ("GET", "HEAD")
        start: Message = {}

        async def finish(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start":
                start = message
                return
            if start:
                headers = MutableHeaders(scope=start)
                _add_headers(headers, scope, asked, start["status"])
                if reading and start["status"] == 200 and "ETag" not in headers and not message.get("more_body"):
                    body = message.get("body", b"")
                    tag = _tag(body) if len(body) < _HASHED_IN_THE_LOOP else await run_in_threadpool(_tag, body)
                    headers["ETag"] = f"W/{tag}"
                    if tag in asked.get("If-None-Match", ""):
                        start["status"], message = 304, {**message, "body": b""}
                        del headers["Content-Length"]
                await send(start)
                start = {}
            await send(message)

        app = self.app
        # OAI-PMH has its own way of saying so.
        if "\0" in scope["path"] or (b"%00" in scope["query_string"] and scope["path"] != "/oai"):
            app = problem(400, "The address holds a NUL character.")
        elif scope["method"] == "OPTIONS" and asked.get("Access-Control-Request-Method") in ("GET", "HEAD"):
            app = Response(status_code=204, headers={"Access-Control-Allow-Headers": "If-None-Match, If-Range, Range"})
        # Routes declare GET alone; the server drops the body of the reply to a HEAD.
        return await app({**scope, "method": "GET"} if scope["method"] == "HEAD" else scope, receive, finish)


def _tag(body: bytes) -> str:
    return f'"{hashlib.sha256(body).hexdigest()[:32]}"'


def _add_headers(headers: MutableHeaders, scope: Scope, asked: Headers, status: int) -> None:
    path, personal = (
        scope["path"],
        "Authorization" in asked or "Cookie" in asked or b"preview=" in scope["query_string"],
    )
    headers.setdefault("Content-Security-Policy", _POLICY + ("*" if path.startswith(_FRAMEABLE) else "'none'"))
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "same-origin"
    headers["Permissions-Policy"] = "camera=(self), microphone=()"
    if path.startswith("/assets/") and status < 400:
        headers["Cache-Control"] = "public, max-age=31536000, immutable"
    headers.setdefault("Cache-Control", "private, no-cache" if personal else "no-cache")
    # A wildcard never lets another site read a reply for which the browser sent its cookie.
    if "/curation/" not in path:
        headers["Access-Control-Allow-Origin"] = "*"
        headers["Access-Control-Expose-Headers"] = "ETag, Retry-After, Content-Range, Content-Disposition"
