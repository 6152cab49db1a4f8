"""The web application."""

import json
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.routing import request_response

from dance_museum.server import pages, status, subjects
from dance_museum.server.accounts import routes as accounts
from dance_museum.server.accounts.access import identify
from dance_museum.server.catalogue import routes as catalogue
from dance_museum.server.catalogue.views import API
from dance_museum.server.curation import routes as curation
from dance_museum.server.database import open_session
from dance_museum.server.discovery import routes as discovery
from dance_museum.server.exchange import openapi
from dance_museum.server.exchange import routes as exchange
from dance_museum.server.filming import routes as filming
from dance_museum.server.galleries import routes as galleries
from dance_museum.server.lab import routes as lab
from dance_museum.server.settings import settings
from dance_museum.server.web import guards, problems
from dance_museum.server.web.budgeting import Budgeting
from dance_museum.server.web.dependencies import Sessions
from dance_museum.server.web.observing import Observing

API_ROUTERS = [
    status.router,
    catalogue.router,
    exchange.router,
    accounts.router,
    curation.router,
    discovery.router,
    filming.router,
    galleries.router,
    lab.router,
]


def create_app() -> FastAPI:
    subjects.load()
    app = FastAPI(
        title="Dance Museum",
        version=version("dance-museum"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        # Such a redirect would be built from the request's Host header.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.sessions = Sessions()
    for router in API_ROUTERS:
        app.include_router(router, prefix=API, responses=problems.RESPONSES)
    app.include_router(exchange.protocols, responses=problems.RESPONSES)
    app.include_router(pages.router)
    app.mount("/assets", StaticFiles(directory=settings().site_dir / "assets", check_dir=False))
    app.router.default = request_response(pages.page)
    problems.install(app)
    openapi.describe(app)
    app.add_middleware(Observing)
    app.add_middleware(guards.ReplyHeaders)
    # From this size on, a reply is compressed beside the event loop and not in it.
    app.add_middleware(GZipMiddleware, compresslevel=4, thread_minimum_size=32_000)
    app.add_middleware(Budgeting)
    app.add_middleware(guards.SizeLimit, is_curators_upload=_is_curators_upload)
    return app


def _is_curators_upload(request: Request) -> bool:
    # A search is read by the site itself, and so has a visitor's limits whoever sends it.
    if request.scope["path"].startswith(f"{API}/search"):
        return False
    with open_session() as session:
        return identify(session, request) is not None


if __name__ == "__main__":
    print(json.dumps(create_app().openapi()))
