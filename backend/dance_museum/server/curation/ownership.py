"""Whether the database is the one that the stored files belong to.

Which files are wanted is known only from the database. One that is empty, another museum's or out of date would call
the only copy of a capture unwanted, so it is first held against the store.
"""

import re
import threading
from collections.abc import Set

from sqlalchemy import CompoundSelect, Select, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs, storage
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation.originals import needed_originals
from dance_museum.server.errors import Refusal
from dance_museum.server.settings import per_museum

_found_current = per_museum(threading.Event)


def require_own(session: Session) -> None:
    """Refuse a database that knows none of the stored originals, or none of the stored recordings."""
    # Ids are random, so one that the two share settles it without listing the whole store.
    some = session.scalars(select(Recording.id).limit(10)).all()
    if not any(storage.keys(storage.derived_key(id)) for id in some):
        _refuse_strangers(_unknown(session), set(session.scalars(_recorded())))


def require_room_for(names: Set[str]) -> None:
    """The same for a database that is yet to be filled, given its originals' hashes and its recordings' ids."""
    _refuse_strangers([kind - names for kind in _stored()], names)


def require_current(session: Session) -> None:
    """Refuse also a database that has missed uploads. An interrupted upload leaves an original, but no recording."""
    require_own(session)
    originals, recordings = _unknown(session)
    if originals and recordings:
        raise Refusal(
            f"The store holds {len(originals)} originals and {len(recordings)} recordings that the database does not "
            "know, so the database is out of date or the wrong one. Until that is mended, no file is removed. "
            "`dance-museum check` lists them."
        )


def before_removing(session: Session) -> None:
    """For every job that removes files. It lists the whole store, so one pass serves for the life of the process."""
    if not _found_current().is_set():
        require_current(session)
        _found_current().set()


def _stored() -> list[set[str]]:
    """The hashes of the stored originals, and the ids of the recordings that have stored files."""
    patterns = {"originals": "originals/../([0-9a-f]{64})", "derived": "derived/([0-9a-z]{12})/.+"}
    return [
        {match[1] for key in storage.keys(folder) if (match := re.fullmatch(pattern, key))}
        for folder, pattern in patterns.items()
    ]


def _recorded(*others: Select) -> CompoundSelect:
    return select(Recording.id).union(select(needed_originals().c.sha256), *others)


def _unknown(session: Session) -> list[set[str]]:
    stored = _stored()
    # In one statement, because a file passes from a job to a record and back in one transaction.
    known = set(session.scalars(_recorded(jobs.subjects())))
    # Listed again, because a job may have removed a file and ended meanwhile.
    return [(before & after) - known for before, after in zip(stored, _stored(), strict=True)]


def _refuse_strangers(unknown: list[set[str]], recorded: Set[str]) -> None:
    if any(strangers and recorded.isdisjoint(kind) for strangers, kind in zip(unknown, _stored(), strict=True)):
        raise Refusal(
            f"The files in {storage.address()} belong to another database. Keep them: they may be the only copies. "
            "Set DANCE_MUSEUM_DATABASE_URL to their database, or restore their archive. "
            "A new museum needs a data folder, or a store, of its own."
        )
