"""The sitemap and robots.txt."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server import memory
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.tables import Publication, Recording
from dance_museum.server.catalogue.versions import public_revision
from dance_museum.server.catalogue.views import API
from dance_museum.server.catalogue.visibility import visible
from dance_museum.server.errors import NotFound
from dance_museum.server.exchange.markup import branch, leaf, leaves, xml_reply
from dance_museum.server.exchange.records import address
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.page_paths import GALLERIES, PATHS

#: The protocol's limit for one file.
MAX_ADDRESSES = 50_000
_NAMESPACE = {"xmlns": "http://www.sitemaps.org/schemas/sitemap/0.9"}
# Crawlers that draw a page need the rest of the API. These are private, or endless and costly.
_CLOSED = ("/curate", f"{API}/curation/", "/*preview=", "/search?recording=", "/compare")

router = APIRouter(include_in_schema=False)


@kept(public_revision)
def _entries(session: Session) -> list[str]:
    query = select(Recording.id, Recording.dance_id, Recording.performer_id, Publication.changed_at)
    query = query.join(Publication, Publication.recording_id == Recording.id).where(visible())
    changed: dict[str, str] = dict.fromkeys([PATHS["entrance"], *GALLERIES], "")
    for *ids, time in session.execute(query.order_by(Publication.changed_at, Recording.id)):
        pages = zip(("recording", "dance", "performer"), ids, strict=True)
        changed |= {PATHS[kind].format(id=id): time.isoformat(timespec="seconds") for kind, id in pages if id}
    return [branch("url", [leaf("loc", address(path)), leaves("lastmod", time)]) for path, time in changed.items()]


@router.get("/sitemap.xml")
def get_sitemap(session: Database, part: Annotated[int | None, Query(ge=0)] = None) -> Response:
    """Every public page; or, where one file cannot hold them, an index of parts."""
    entries = _entries(session)
    if part is None and len(entries) > MAX_ADDRESSES:
        parts = (address(f"/sitemap.xml?part={number}") for number in range((len(entries) - 1) // MAX_ADDRESSES + 1))
        return xml_reply(branch("sitemapindex", (branch("sitemap", [leaf("loc", url)]) for url in parts), _NAMESPACE))
    start = (part or 0) * MAX_ADDRESSES
    if start >= len(entries):
        raise NotFound("The sitemap has no such part.")
    memory.reserve(400 * min(len(entries), MAX_ADDRESSES))
    return xml_reply(branch("urlset", entries[start : start + MAX_ADDRESSES], _NAMESPACE))


@router.get("/robots.txt")
def get_robots() -> PlainTextResponse:
    rules = "".join(f"Disallow: {path}\n" for path in _CLOSED)
    return PlainTextResponse(f"User-agent: *\n{rules}\nSitemap: {address('/sitemap.xml')}\n")
