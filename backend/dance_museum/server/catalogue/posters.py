"""Serving the posters of groups and of records with no capture. Each is chosen anew from what is public now."""

import hashlib
from collections.abc import Iterable, Sequence

from fastapi import Request, Response
from sqlalchemy.orm import Session

from dance_museum.figure.placeholders import placeholder
from dance_museum.server import storage
from dance_museum.server.catalogue import groups
from dance_museum.server.catalogue.attachments import Served, served, still_key
from dance_museum.server.catalogue.bodies import body_key
from dance_museum.server.catalogue.holdings import HOLDINGS, NOTHING_HELD, in_order
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.errors import MissingFile


def stills(files: Iterable[Served], downloadable: bool) -> list[str]:
    """The keys of a record's possible posters, the best first. A score is a download, and so needs that right."""
    rank = {"image": 0, "video": 1} | ({"notation": 2} if downloadable else {})
    pictured = [file for file in files if file.held in rank and file.attachment.medium in ("image", "video")]
    pictured.sort(key=lambda file: rank[file.held])
    return [still_key(file.attachment.sha256, str(file.attachment.medium)) for file in pictured]


def version(files: Sequence[Served], downloadable: bool) -> str:
    """Changes whenever the poster of a record with these attachments may."""
    return _tag(repr((stills(files, downloadable), in_order(file.held for file in files))))[:12]


def _tag(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _reply(request: Request, tag: str, content: bytes) -> Response:
    headers = {"ETag": f'W/"{tag}"'}
    if f'"{tag}"' in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, 200, headers, "image/jpeg")


def _first_stored(request: Request, keys: Iterable[str]) -> Response | None:
    for key in keys:
        if _tag(key) in request.headers.get("If-None-Match", ""):
            return _reply(request, _tag(key), b"")
        if content := storage.read_small([key]).get(key):
            return _reply(request, _tag(key), content)
    return None


def of_record(session: Session, request: Request, recording: Recording) -> Response:
    files = served(session, [recording.id])
    if found := _first_stored(request, stills(files, recording.downloadable)):
        return found
    held = in_order(file.held for file in files)
    kind, words = (held[0], HOLDINGS[held[0]]) if held else ("", NOTHING_HELD)
    return _reply(request, _tag(words), placeholder(kind, words))


def of_group(request: Request, dancers: Sequence[groups.Member]) -> Response:
    """Until a worker has drawn these very dancers, the first one's own poster stands in."""
    keys = groups.poster_key(dancers), body_key(dancers[0].id, dancers[0].body_hash, "jpg")
    if found := _first_stored(request, keys):
        return found
    raise MissingFile("This poster is missing from the store until the museum is rebuilt.")
