"""The site's pages: one HTML shell, whose head the server fills in."""

import html
import re

from fastapi import Request
from fastapi.responses import FileResponse, HTMLResponse, Response

from dance_museum.errors import NotFound
from dance_museum.settings import settings

_PAGES = re.compile(
    r"|collection|tree|search|timeline|compare|motifs(/[^/]+)?|curate(/.*)?"
    r"|(dances|performers|embed)/[^/]+|recordings/[^/]+(/neighbours)?"
)


def shell(head: str, status: int = 200) -> HTMLResponse:
    index = settings().site_dir / "index.html"
    if not index.is_file():
        raise NotFound("The site has not been built. In a checkout, run `make site`.")
    return HTMLResponse(index.read_text("utf-8").replace("<!--head-->", head), status)


def page(request: Request) -> Response:
    """Answers whatever no route did."""
    path = request.scope["path"].strip("/")
    if path.startswith("api/"):
        raise NotFound("There is no such route. /api/docs lists them.")
    if path in {file.name for file in settings().site_dir.glob("*.*")} - {"index.html"}:
        return FileResponse(settings().site_dir / path)
    name = html.escape(settings().name)
    head = f'<title>{name}</title><meta property="og:site_name" content="{name}">'
    return shell(head, 200 if _PAGES.fullmatch(path) else 404)
