"""Serving a recording's poster and motion. Posters are most of all requests, so public ones are fetched in batches."""

from collections.abc import Mapping
from typing import NamedTuple

from fastapi import Request, Response
from sqlalchemy import bindparam, select
from starlette.concurrency import run_in_threadpool

from dance_museum.server import memory, storage
from dance_museum.server.accounts.access import identify
from dance_museum.server.catalogue import posters
from dance_museum.server.catalogue.bodies import body_key, open_derived
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.visibility import Viewer, find_body, find_record, moving
from dance_museum.server.database import look_up, open_session
from dance_museum.server.settings import per_museum
from dance_museum.server.web.batching import Batches
from dance_museum.server.web.replies import stored_file

_PUBLIC = select(Recording.id, Recording.body_hash, Recording.readings).where(
    Recording.id.in_(bindparam("ids", expanding=True)), moving()
)


class _Asked(NamedTuple):
    id: str
    #: The request's If-None-Match.
    has: str


def _tag(body_hash: str, readings: int) -> str:
    """Such a file changes only when the recording is read again, so a repeated request does not open it."""
    return f"{body_hash[:32]}-{readings}"


def _reply(tag: str, content: bytes | None, media_type: str) -> Response:
    headers = {"ETag": f'W/"{tag}"'}
    return (
        Response(status_code=304, headers=headers) if content is None else Response(content, 200, headers, media_type)
    )


def _public_posters(batch: set[_Asked]) -> Mapping[_Asked, tuple[str, bytes | None]]:
    """The tag of each, and its content unless the visitor has that."""
    rows = look_up(_PUBLIC, ids=list({asked.id for asked in batch}))
    tags = {row.id: _tag(row.body_hash, row.readings) for row in rows}
    keys = {row.id: body_key(row.id, row.body_hash, "jpg") for row in rows}
    unchanged = {asked for asked in batch if asked.id in tags and f'"{tags[asked.id]}"' in asked.has}
    files = storage.read_small({keys[asked.id] for asked in batch - unchanged if asked.id in keys})
    found = (asked for asked in batch if asked in unchanged or keys.get(asked.id) in files)
    return {asked: (tags[asked.id], None if asked in unchanged else files[keys[asked.id]]) for asked in found}


@per_museum
def _posters() -> Batches[_Asked, tuple[str, bytes | None]]:
    return Batches(_public_posters)


async def poster(request: Request, id: str, preview: str | None) -> Response:
    if found := await _posters().ask(_Asked(id, request.headers.get("If-None-Match", ""))):
        return _reply(*found, "image/jpeg")
    return await run_in_threadpool(_other_poster, request, id, preview)


def _other_poster(request: Request, id: str, preview: str | None) -> Response:
    with open_session() as session:
        recording = find_record(session, id, Viewer(identify(session, request) is not None, preview))
        if recording.body_hash is None:
            return posters.of_record(session, request, recording)
    return made_of_body(request, id, preview, "jpg", "image/jpeg")


def made_of_body(request: Request, id: str, preview: str | None, ending: str, media_type: str) -> Response:
    body_hash, readings = find_body(request, id, preview)
    key, tag = body_key(id, body_hash, ending), _tag(body_hash, readings)
    if f'"{tag}"' in request.headers.get("If-None-Match", ""):
        return _reply(tag, None, media_type)
    with open_derived(key) as stream:
        if stream.size > memory.FREE // 4:
            return stored_file(request, key, tag, stream.size, media_type, {})
        return _reply(tag, stream.read(), media_type)
