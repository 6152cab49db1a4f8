"""oEmbed: the small player for a recording's address."""

import re
from typing import Annotated, Literal
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, ConfigDict

from dance_museum.figure.composition import HEIGHT, WIDTH
from dance_museum.server.errors import Gone, NotFound
from dance_museum.server.exchange.markup import branch, leaf, xml_reply
from dance_museum.server.exchange.records import address, public_record
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database

#: The arguments of a page's address that the small player obeys too.
_MOMENT = ("t", "start", "end", "speed")

router = APIRouter(tags=["exchange"])

Bound = Annotated[int | None, Query(ge=1, description="Pixels")]


class Embedding(BaseModel):
    model_config = ConfigDict(json_schema_extra={"xml": {"name": "oembed"}})

    version: Literal["1.0"]
    type: Literal["rich"]
    title: str
    html: str
    width: int
    height: int
    provider_name: str
    provider_url: str
    author_name: str | None = None
    author_url: str | None = None
    thumbnail_url: str | None = None
    thumbnail_width: int | None = None
    thumbnail_height: int | None = None


@router.get(
    "/oembed",
    summary="Embed by oEmbed",
    response_model=Embedding,
    response_model_exclude_none=True,
    responses={200: {"content": {"text/xml": {"schema": {"$ref": "#/components/schemas/Embedding"}}}}},
)
def get_embedding(
    session: Database,
    url: Annotated[str, Query(max_length=2000, description="A recording's address. Its moment or loop is kept")],
    maxwidth: Bound = None,
    maxheight: Bound = None,
    format: Annotated[str, Query(json_schema_extra={"enum": ["json", "xml"]})] = "json",
) -> Embedding | Response:
    """A frame that plays a public recording on another site. As oEmbed asks, any other format is answered with 501."""
    host = re.escape(settings().public_url.partition("://")[2])
    page = re.fullmatch(rf"(?i:https?://{host})/(?:recordings|embed)/(\w+)/?(?:\?([^#]*))?(?:#.*)?", url.strip())
    if not page:
        raise NotFound(f"Only a recording of this museum can be embedded: {address('/recordings/ID')}.")
    try:
        record = public_record(session, page[1])
    except Gone as gone:
        raise NotFound(str(gone)) from None
    if format not in ("json", "xml"):
        raise HTTPException(501, "The formats are json and xml.")
    moment = urlencode([pair for pair in parse_qsl(page[2]) if pair[0] in _MOMENT and re.fullmatch(r"[\d.]+", pair[1])])
    width = max(1, min(WIDTH, maxwidth or WIDTH, (maxheight or HEIGHT) * WIDTH // HEIGHT))
    height = max(1, width * HEIGHT // WIDTH)
    frame = {
        "src": address(f"/embed/{page[1]}") + (f"?{moment}" if moment else ""),
        "title": record.title,
        "width": str(width),
        "height": str(height),
        "style": "border:0;max-width:100%",
        "allow": "fullscreen",
        "loading": "lazy",
    }
    embedding = Embedding(
        version="1.0",
        type="rich",
        title=record.title,
        html=leaf("iframe", "", frame),
        width=width,
        height=height,
        provider_name=settings().name,
        provider_url=address("/"),
    )
    if performer := record.summary.performer:
        embedding.author_name, embedding.author_url = performer.name, address(f"/performers/{performer.id}")
    # The bounds hold for a thumbnail too, and the poster has one size.
    if width == WIDTH:
        embedding.thumbnail_url, embedding.thumbnail_width, embedding.thumbnail_height = record.preview, WIDTH, HEIGHT
    if format == "xml":
        return xml_reply(branch("oembed", (leaf(name, str(value)) for name, value in embedding if value is not None)))
    return embedding
