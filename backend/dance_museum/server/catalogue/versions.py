"""The versions under which results are kept."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Revision
from dance_museum.server.database import Notes


class _Seen(Notes):
    revision: int | None = None


def public_revision(session: Session) -> int:
    """A number that changes whenever anything that visitors see of the catalogue does."""
    seen = _Seen.of(session)
    if seen.revision is None:
        seen.revision = session.execute(select(Revision.public)).scalar_one()
    return seen.revision
