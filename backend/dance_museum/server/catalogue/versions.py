"""The versions under which results are kept."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Revision
from dance_museum.server.database import Notes

_COUNTERS = select(Revision.public, Revision.measures)


class _Seen(Notes):
    counters: tuple[int, ...] = ()


def measures_version(session: Session) -> tuple[int, ...]:
    """Changes with `public_revision`, and also whenever measures arrive. A transaction reads it once."""
    seen = _Seen.of(session)
    seen.counters = seen.counters or tuple(session.connection().execute(_COUNTERS).one())
    return seen.counters


def public_revision(session: Session) -> int:
    """A number that changes whenever anything that visitors see of the catalogue does."""
    return measures_version(session)[0]
