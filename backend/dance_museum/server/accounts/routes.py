from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import delete, select

from dance_museum.server.accounts import credentials
from dance_museum.server.accounts.access import COOKIE, Administrator, Curator, identify, refuse_forgery
from dance_museum.server.accounts.credentials import Role
from dance_museum.server.accounts.tables import Account, Credential
from dance_museum.server.errors import Conflict, NotFound
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database, client_address, throttle
from dance_museum.server.web.paging import Page, Paging

router = APIRouter(tags=["accounts"], dependencies=[Depends(refuse_forgery)])

Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")]
Password = Annotated[str, Field(max_length=1000)]


class SignIn(BaseModel):
    name: Name
    password: Password


class Setup(SignIn):
    secret: Password


class NewAccount(SignIn):
    role: Role = "curator"


class PasswordChange(BaseModel):
    current: Password
    new: Password


class AccountView(BaseModel):
    model_config = ConfigDict(from_attributes=True)
    id: str
    name: str
    role: Role


class SessionView(BaseModel):
    account: AccountView | None
    needs_setup: bool


class NewToken(BaseModel):
    name: Name


class TokenView(BaseModel):
    model_config = ConfigDict(from_attributes=True)
    id: str
    name: str
    created_at: datetime


class IssuedToken(TokenView):
    secret: str = Field(description="Shown only once")


def _start_session(session: Database, account: Account, response: Response) -> AccountView:
    _, secret = credentials.issue(session, "session", account)
    session.commit()
    lifetime = int(credentials.LIFETIMES["session"].total_seconds())
    response.set_cookie(COOKIE, secret, lifetime, httponly=True, secure=settings().public_url.startswith("https:"))
    return AccountView.model_validate(account)


def _throttle_guesses(request: Request, name: str) -> None:
    throttle("10/minute", "sign-in from", client_address(request))
    throttle("30/minute", "sign-in as", credentials.normal_name(name))


@router.get("/session")
def get_session(session: Database, request: Request) -> SessionView:
    """Who is signed in, if anybody."""
    account = identify(session, request)
    view = AccountView.model_validate(account) if account else None
    return SessionView(account=view, needs_setup=not credentials.has_accounts(session))


@router.post("/session")
def sign_in(session: Database, form: SignIn, request: Request, response: Response) -> AccountView:
    """Sign in with a name and password, for a cookie that lasts two weeks."""
    _throttle_guesses(request, form.name)
    return _start_session(session, credentials.check_password(session, form.name, form.password), response)


@router.delete("/session", status_code=204)
def sign_out(session: Database, request: Request, response: Response) -> None:
    """End this browser's sign-in."""
    if credential := credentials.redeem(session, "session", request.cookies.get(COOKIE, "")):
        session.delete(credential)
        session.commit()
    response.delete_cookie(COOKIE)


@router.post("/setup", status_code=201)
def set_up(session: Database, form: Setup, request: Request, response: Response) -> AccountView:
    """Create the first administrator with the secret from the link that `serve` printed, and sign in."""
    _throttle_guesses(request, form.name)
    account = credentials.create_first_administrator(session, form.secret, form.name, form.password)
    return _start_session(session, account, response)


@router.put("/curation/password")
def change_password(
    session: Database, account: Curator, form: PasswordChange, request: Request, response: Response
) -> AccountView:
    """Change your password. Your other sign-ins and your tokens end."""
    _throttle_guesses(request, account.name)
    credentials.check_password(session, account.name, form.current)
    credentials.set_password(session, account, form.new)
    return _start_session(session, account, response)


@router.get("/curation/tokens")
def list_tokens(session: Database, account: Curator, paging: Paging) -> Page[TokenView]:
    """Your API tokens, without their secrets."""
    query = select(Credential).where(Credential.account_id == account.id, Credential.kind == "token")
    tokens = paging.rows(session, query, [Credential.created_at, Credential.id])
    return paging.page([TokenView.model_validate(token) for token in tokens])


@router.post("/curation/tokens", status_code=201)
def create_token(session: Database, account: Curator, form: NewToken) -> IssuedToken:
    """Make an API token that can do all that you can."""
    token, secret = credentials.issue(session, "token", account, form.name)
    session.commit()
    return IssuedToken(id=token.id, name=token.name, created_at=token.created_at, secret=secret)


@router.delete("/curation/tokens/{id}", status_code=204)
def revoke_token(session: Database, account: Curator, id: str) -> None:
    """End one of your API tokens."""
    own = delete(Credential).where(Credential.id == id, Credential.account_id == account.id)
    if not session.scalar(own.returning(Credential.id)):
        raise NotFound("You have no such token.")
    session.commit()


@router.get("/curation/accounts")
def list_accounts(session: Database, _: Administrator, paging: Paging) -> Page[AccountView]:
    """Every administrator and curator."""
    accounts = paging.rows(session, select(Account), [Account.name])
    return paging.page([AccountView.model_validate(account) for account in accounts])


@router.post("/curation/accounts", status_code=201)
def create_account(session: Database, _: Administrator, form: NewAccount) -> AccountView:
    """Add an administrator or a curator."""
    account = credentials.create_account(session, form.name, form.password, form.role)
    session.commit()
    return AccountView.model_validate(account)


@router.delete("/curation/accounts/{id}", status_code=204)
def delete_account(session: Database, administrator: Administrator, id: str) -> None:
    """Remove an account with its sign-ins and tokens. Its name stays in the history."""
    if id == administrator.id:
        raise Conflict("You cannot remove your own account. Another administrator can.")
    if not session.scalar(delete(Account).where(Account.id == id).returning(Account.id)):
        raise NotFound("There is no such account.")
    session.commit()
