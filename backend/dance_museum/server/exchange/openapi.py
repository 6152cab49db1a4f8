"""The OpenAPI document: what FastAPI finds in the routes, with what all routes share and examples."""

import re
from typing import Any

from fastapi import FastAPI

from dance_museum.server.exchange.examples import EXAMPLES
from dance_museum.server.settings import settings
from dance_museum.server.web import problems

_INTRODUCTION = """\
Everything that the museum's pages do. Reading needs no key, and any site may read from a browser. \
Curators send an API token as `Authorization: Bearer`.

A list has `items` and `next`: follow `next` until it is null. Writes between two pages neither skip nor repeat \
an item. To keep a mirror, follow `/api/v1/changes`, or harvest `/oai`.

Send a reply's `ETag` back as `If-None-Match` to get 304 when nothing has changed. An address in a reply that begins \
with `/` is relative to the museum's own.

Errors are RFC 9457 problem details, whose `detail` names the cause. A withdrawn recording answers 410. \
Routes that compute answer 429 with `Retry-After` when asked too often; ordinary reading is never limited."""
_TAGS = {
    "collection": "Recordings, dances and performers, as the public sees them.",
    "discovery": "Dances that are alike, found from movement alone.",
    "galleries": "The collection as a tree, a map and a lineage.",
    "movement lab": "Qualities of movement, and curators' annotations.",
    "downloads": "Files for research, within each recording's rights.",
    "exchange": "Mirroring, harvesting, embedding and citing.",
    "museum": "The museum itself.",
    "accounts": "Signing in, accounts and API tokens.",
    "curation": "Adding to the catalogue, and keeping it.",
}
#: What an argument of this name means wherever its route does not say.
_ARGUMENTS = {
    "a": "The id of one recording",
    "b": "The id of the other",
    "aspect": "What is compared",
    "cursor": "From the previous page",
    "limit": "The most items to return",
    "q": "Words to find",
    "synthetic": "Only generated studies, or only recordings of people",
    "estimated": "Only motion that was estimated from video, or none of it",
}
_RETRY = {"Retry-After": {"description": "Seconds to wait, with 429 and 503", "schema": {"type": "integer"}}}


def describe(app: FastAPI) -> None:
    """Have `app` serve the full document. Like FastAPI's own, it is made when it is first asked for."""

    def document() -> dict[str, Any]:
        if app.openapi_schema is None:
            app.openapi_schema = _completed(FastAPI.openapi(app))
        return app.openapi_schema

    app.openapi = document  # type: ignore[method-assign]


def _completed(document: dict[str, Any]) -> dict[str, Any]:
    document["info"] |= {"title": settings().name, "description": _INTRODUCTION}
    document["servers"] = [{"url": settings().public_url}]
    document["tags"] = [{"name": name, "description": text} for name, text in _TAGS.items()]
    problem = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    document["components"]["responses"] = {
        "Unchanged": {"description": "Unchanged since the ETag in `If-None-Match`"},
        "Refusal": {"description": "A refusal, with its cause", "content": problem, "headers": _RETRY},
    }
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            _complete_operation(path, method, operation)
    for name, examples in EXAMPLES.items():
        for field, schema in document["components"]["schemas"].get(name, {}).get("properties", {}).items():
            if field in examples:
                schema.setdefault("examples", [examples[field]])
    return document


def _complete_operation(path: str, method: str, operation: dict[str, Any]) -> None:
    if operation["summary"].istitle():
        operation["summary"] = operation["summary"].capitalize()
    for parameter in operation.get("parameters", ()):
        if parameter["name"] in _ARGUMENTS:
            parameter.setdefault("description", _ARGUMENTS[parameter["name"]])
        elif kind := re.search(rf"(\w+)s/{{{parameter['name']}}}", path):
            parameter.setdefault("description", f"Which {kind[1]}")
    responses = operation["responses"]
    del responses["default"]
    if method == "get":
        responses["304"] = {"$ref": "#/components/responses/Unchanged"}
    responses["4XX"] = responses["5XX"] = {"$ref": "#/components/responses/Refusal"}
