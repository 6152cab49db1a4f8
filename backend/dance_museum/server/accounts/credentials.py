"""Creating accounts, checking passwords, and handing out secrets."""

import hashlib
import secrets
import threading
import unicodedata
from datetime import timedelta
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, or_, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from dance_museum.server.accounts.tables import Account, Credential
from dance_museum.server.database import now
from dance_museum.server.errors import Conflict, Forbidden, Refusal, SignInNeeded
from dance_museum.server.settings import settings

Role = Literal["administrator", "curator"]
Kind = Literal["session", "token", "setup"]

MIN_PASSWORD_LENGTH = 10
LIFETIMES = {"session": timedelta(days=14), "setup": timedelta(days=7)}

_hasher = PasswordHasher()
# Each hash takes 64 MB, so a burst of sign-ins takes turns.
_hashing = threading.Lock()


def normal_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def create_account(session: Session, name: str, password: str, role: Role) -> Account:
    if not normal_name(name):
        raise Refusal("An account needs a name.")
    account = Account(name=normal_name(name), role=role, password_hash=_hash(password))
    session.add(account)
    try:
        session.flush()
    except IntegrityError:
        raise Conflict(f"There is already an account named {name}.") from None
    return account


def find_account(session: Session, name: str) -> Account | None:
    return session.scalar(select(Account).where(Account.name == normal_name(name)))


def set_password(session: Session, account: Account, password: str) -> None:
    """Change a password, and end every sign-in and token made under the old one."""
    account.password_hash = _hash(password)
    session.execute(delete(Credential).where(Credential.account_id == account.id))


def check_password(session: Session, name: str, password: str) -> Account:
    account = find_account(session, name)
    with _hashing:
        try:
            if account and _hasher.verify(account.password_hash, _composed(password)):
                return account
            # An unknown name takes as long as a wrong password.
            _hasher.hash(password)
        except VerificationError:
            pass
    raise SignInNeeded("The name or the password is wrong.")


def issue(session: Session, kind: Kind, account: Account | None, name: str = "") -> tuple[Credential, str]:
    """A new credential and its secret, which cannot be shown again."""
    secret = secrets.token_urlsafe(32)
    expiry = now() + LIFETIMES[kind] if kind in LIFETIMES else None
    credential = Credential(kind=kind, digest=_digest(secret), account=account, name=name, expires_at=expiry)
    session.execute(delete(Credential).where(Credential.expires_at < now()))
    session.add(credential)
    session.flush()
    return credential, secret


def redeem(session: Session, kind: Kind, secret: str) -> Credential | None:
    valid = or_(Credential.expires_at.is_(None), Credential.expires_at > now())
    return session.scalar(
        select(Credential).where(Credential.digest == _digest(secret), Credential.kind == kind, valid)
    )


def has_accounts(session: Session) -> bool:
    return session.scalar(select(Account.id).limit(1)) is not None


def setup_link(session: Session) -> str | None:
    """A link that creates the first administrator, while there is none."""
    if has_accounts(session):
        return None
    # In the fragment, the secret reaches no server log.
    return f"{settings().public_url}/curate#setup={issue(session, 'setup', None)[1]}"


def create_first_administrator(session: Session, secret: str, name: str, password: str) -> Account:
    link = redeem(session, "setup", secret)
    # Deleting every link first means that only one of two simultaneous uses finds its own.
    spent = session.scalars(delete(Credential).where(Credential.kind == "setup").returning(Credential.id)).all()
    if link is None or link.id not in spent or has_accounts(session):
        raise Forbidden("This link has been used or has expired.")
    return create_account(session, name, password, "administrator")


def _hash(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise Refusal(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    with _hashing:
        return _hasher.hash(_composed(password))


def _composed(password: str) -> str:
    """Keyboards differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFC", password)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
