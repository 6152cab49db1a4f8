"""Errors as RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from dance_museum.motion import CaptureError
from dance_museum.server.errors import Refusal, is_disk_full

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


#: For the `responses` of a router. It stops FastAPI from documenting its own kind of error.
RESPONSES: dict[int | str, dict[str, Any]] = {"default": {"model": Problem}}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **members: str) -> JSONResponse:
    if status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    text = detail.encode(errors="replace").decode()
    content = Problem(title=HTTPStatus(status).phrase, status=status, detail=text).model_dump()
    return JSONResponse(content | members, status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, error: Refusal) -> JSONResponse:
        return problem(error.status, str(error), None, **error.members)

    @app.exception_handler(CaptureError)
    async def unreadable(_: Request, error: CaptureError) -> JSONResponse:
        return problem(422, str(error))

    @app.exception_handler(HTTPException)
    async def http_error(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [
            f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()[:10]
        ]
        return problem(422, "; ".join(faults))

    @app.exception_handler(OperationalError)
    async def database_away(_: Request, error: OperationalError) -> JSONResponse:
        log.error("The database did not answer: %s", error.orig)
        return problem(503, "The museum's database is not available. Try again shortly.", {"Retry-After": "5"})

    @app.exception_handler(OSError)
    async def disk_full(_: Request, error: OSError) -> JSONResponse:
        if not is_disk_full(error):
            raise error
        return problem(507, "The museum's disk is full, so nothing was saved.")

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> JSONResponse:
        # The size limit asks the database who is uploading, before any of the handlers above applies.
        if isinstance(error, OperationalError):
            return await database_away(request, error)
        return problem(500, "The museum met a fault of its own. Its log has the details.")
