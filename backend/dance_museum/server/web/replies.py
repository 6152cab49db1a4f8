"""Replies that are files."""

import gzip
import re
from typing import Any
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from dance_museum.server import storage
from dance_museum.server.errors import MissingFile


def binary(*media_types: str) -> dict[str, Any]:
    """Route arguments that document a reply of bytes."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def ranged(*media_types: str) -> dict[str, Any]:
    """Route arguments that document a `stored_file`."""
    whole = binary(*media_types)
    whole["responses"][206] = {**whole["responses"][200], "description": "The part that `Range` asked for"}
    return whole


class Packed:
    """A large reply that is kept for many requests, and so is compressed once."""

    def __init__(self, text: str, media_type: str = "application/json") -> None:
        self.content, self.media_type = gzip.compress(text.encode(), 4, mtime=0), media_type

    def reply(self, request: Request) -> Response:
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(gzip.decompress(self.content), media_type=self.media_type)
        return Response(self.content, 200, {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}, self.media_type)


def attachment(name: str) -> dict[str, str]:
    """Headers that make a reply a download, whatever its name holds."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def stored_file(request: Request, key: str, tag: str, size: int, media_type: str, headers: dict[str, str]) -> Response:
    """A stored file, or the one range of it that was asked for. It cannot run as a page, whatever it holds.

    `tag` becomes its ETag, and so must change whenever its content does.
    """
    tag = f'"{tag}"'
    headers = {
        **headers,
        "ETag": tag,
        "Accept-Ranges": "bytes",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    if not storage.exists(key):
        raise MissingFile("The file is missing from the museum's store.")
    start, end, status = 0, size, 200
    wanted = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))
    if wanted and any(wanted.groups()) and request.headers.get("If-Range", tag) == tag:
        first, last = wanted.groups()
        start = int(first) if first else max(0, size - int(last))
        end = min(size, int(last) + 1) if first and last else size
        if start >= end:
            raise HTTPException(416, f"The file has {size} bytes.", {"Content-Range": f"bytes */{size}"})
        status, headers["Content-Range"] = 206, f"bytes {start}-{end - 1}/{size}"
    headers["Content-Length"] = str(end - start)
    return StreamingResponse(storage.chunks(key, start, end), status, headers, media_type)
