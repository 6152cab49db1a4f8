"""The site's pages: one HTML shell, which the server gives each page's head and true status."""

from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.groups import members
from dance_museum.server.catalogue.routes import get_dance, get_performer
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.visibility import CurrentViewer, find_moving, find_recording
from dance_museum.server.errors import Gone, NotFound
from dance_museum.server.exchange import heads
from dance_museum.server.exchange.heads import Head
from dance_museum.server.exchange.records import address, public_records
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.page_paths import GALLERIES, PATHS, is_page

_NOT_FOUND = Head("Not found", "There is no such page.")

router = APIRouter(include_in_schema=False)


def shell(head: Head, status: int = 200) -> HTMLResponse:
    index = settings().site_dir / "index.html"
    if not index.is_file():
        raise NotFound("The site has not been built. In a checkout, run `make site`.")
    text = index.read_text("utf-8").replace("<noscript>", f"<noscript>{head.text()}")
    return HTMLResponse(text.replace("<!--head-->", head.tags()), status)


def _record_page(describe: Callable[[], Head]) -> HTMLResponse:
    try:
        head = describe()
    except Gone as gone:
        return shell(Head("No longer on show", f"{gone} Its address will never be reused."), 410)
    except NotFound:
        return shell(_NOT_FOUND, 404)
    return shell(head)


def _recording_head(session: Session, recording: Recording) -> Head:
    # A preview link is pasted into chats, whose servers fetch it: a draft's head tells them nothing.
    record = public_records(session, [recording.id]).get(recording.id)
    return heads.recording_head(record) if record else Head()


@router.get(PATHS["recording"])
@router.get(PATHS["embed"])
def recording_page(session: Database, viewer: CurrentViewer, id: str) -> HTMLResponse:
    return _record_page(lambda: _recording_head(session, find_recording(session, id, viewer)))


@router.get(PATHS["neighbours"])
def neighbours_page(session: Database, viewer: CurrentViewer, id: str) -> HTMLResponse:
    return _record_page(lambda: _recording_head(session, find_moving(session, id, viewer)))


@router.get("/performances/{id}")
def performance_page(session: Database, id: str) -> Response:
    """A performance's page is that of any of its dancers, and who is public may change."""
    dancers = members(session, [id]).get(id)
    return RedirectResponse(address(f"/recordings/{dancers[0].id}")) if dancers else shell(_NOT_FOUND, 404)


@router.get(PATHS["dance"])
def dance_page(session: Database, id: str) -> HTMLResponse:
    return _record_page(lambda: heads.dance_head(get_dance(session, id)))


@router.get(PATHS["performer"])
def performer_page(session: Database, id: str) -> HTMLResponse:
    return _record_page(lambda: heads.performer_head(get_performer(session, id)))


def page(request: Request) -> Response:
    """Answers whatever no route did."""
    path = request.scope["path"]
    if path.startswith("/api/") and path.rstrip("/") not in GALLERIES:
        raise NotFound("There is no such route. /api/docs lists them.")
    if request.method != "GET":
        raise HTTPException(405, "A page can only be read.", {"Allow": "GET, HEAD"})
    if path == PATHS["entrance"]:
        return shell(heads.entrance_head())
    if path.endswith("/"):
        query = request.scope["query_string"].decode("latin-1")
        return RedirectResponse(address(path.rstrip("/") or "/") + (f"?{query}" if query else ""), 308)
    if path[1:] in {file.name for file in settings().site_dir.glob("*.*")} - {"index.html"}:
        return FileResponse(settings().site_dir / path[1:])
    if path in GALLERIES:
        return shell(Head(GALLERIES[path], url=address(path)))
    return shell(Head()) if is_page(path) else shell(_NOT_FOUND, 404)
