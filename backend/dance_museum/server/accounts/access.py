"""Who is asking: dependencies for routes."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from sqlalchemy.orm import Session

from dance_museum.server.accounts.credentials import redeem
from dance_museum.server.accounts.tables import Account
from dance_museum.server.errors import Forbidden, SignInNeeded
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database

COOKIE = "dance_museum_session"

_documented_token = HTTPBearer(auto_error=False, scheme_name="token", description="An API token, made under /curate")


def identify(session: Session, request: Request) -> Account | None:
    """The account behind a request's API token or sign-in cookie."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        credential = redeem(session, "token", token.strip())
    elif COOKIE in request.cookies:
        credential = redeem(session, "session", request.cookies[COOKIE])
    else:
        return None
    return credential.account if credential else None


def refuse_forgery(request: Request) -> None:
    """Refuse a write that another site made a browser send. Browsers set these headers, and pages cannot."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site:
        ours = site in ("same-origin", "none")
    else:
        ours = origin in (None, settings().public_url) or urlsplit(origin).netloc == request.headers.get("Host")
    if not ours:
        raise Forbidden("This request came from another site.")


def _curator(session: Database, request: Request, _: Annotated[object, Depends(_documented_token)]) -> Account:
    account = identify(session, request)
    if account is None:
        raise SignInNeeded("Sign in, or send an API token as `Authorization: Bearer`.")
    refuse_forgery(request)
    return account


Curator = Annotated[Account, Depends(_curator)]


async def _administrator(account: Curator) -> Account:
    if account.role != "administrator":
        raise Forbidden("Only an administrator may do this.")
    return account


Administrator = Annotated[Account, Depends(_administrator)]


def curators_router(prefix: str = "/curation", tag: str = "curation") -> APIRouter:
    """A router whose every route needs a signed-in curator."""
    return APIRouter(prefix=prefix, tags=[tag], dependencies=[Depends(_curator)])
