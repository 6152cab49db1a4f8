"""Finding stored files that have changed, are missing, or belong to nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes, groups
from dance_museum.server.catalogue.attachments import copy_key, still_key
from dance_museum.server.catalogue.bodies import body_key
from dance_museum.server.catalogue.tables import CleanCopy, Recording
from dance_museum.server.curation import ownership
from dance_museum.server.curation.originals import needed_originals, stored_digest
from dance_museum.server.errors import Refusal


@dataclass(frozen=True, order=True)
class FileFault:
    fault: Literal["changed", "missing", "orphaned"]
    key: str

    @property
    def is_damage(self) -> bool:
        """An orphan harms no record, though it may be the only copy of something."""
        return self.fault != "orphaned"


def _expected(session: Session) -> dict[str, str | None]:
    """Each file that should be there, with its SHA-256 where one is on record."""
    originals = session.scalars(select(needed_originals().c.sha256))
    files: dict[str, str | None] = {storage.original_key(sha256): sha256 for sha256 in originals}
    for id, body in session.execute(
        select(Recording.id, Recording.body_hash).where(Recording.reading_state == "ready")
    ):
        assert body
        files |= {body_key(id, body): body, body_key(id, body, "motion"): None, body_key(id, body, "jpg"): None}
    copies = select(CleanCopy.sha256, CleanCopy.medium).where(CleanCopy.failure == "")
    return files | {copy_key(*copy): None for copy in session.execute(copies)}


def check(session: Session, report: Callable[[float], None] = lambda fraction: None) -> list[FileFault]:
    """Read every original and standard body. Curators may work meanwhile."""
    expected, findings = _expected(session), []
    stored = {*storage.keys("originals"), *storage.keys("derived")}
    for done, (key, sha256) in enumerate(expected.items()):
        report(done / len(expected))
        if key not in stored:
            findings.append(FileFault("missing", key))
        elif sha256 and (digest := stored_digest(key)) != sha256:
            findings.append(FileFault("changed" if digest else "missing", key))
    # Under the lock, an upload's file has its record, or else the job that will remove it.
    changes.lock(session)
    owners = select(Recording.id).union(select(Recording.sha256), jobs.subjects())
    still_expected, in_use = _expected(session), set(session.scalars(owners))
    # These belong here, but one that is missing is no damage.
    posters = {still_key(*copy) for copy in session.execute(select(CleanCopy.sha256, CleanCopy.medium))}
    posters.update(map(groups.poster_key, groups.public_groups(session).values()))
    session.rollback()
    unnamed = (key for key in stored - expected.keys() - still_expected.keys() if key not in posters)
    orphans = [key for key in unnamed if in_use.isdisjoint(key.split("/")[1:])]
    return sorted(
        [
            *(found for found in findings if found.key in still_expected),
            *(FileFault("orphaned", key) for key in orphans),
        ]
    )


@jobs.job("check", queue="slow", priority=-10, every=timedelta(days=7))
def scheduled_check(session: Session, running: jobs.Running) -> None:
    """Damage fails the job, which curators and the metrics then show."""
    findings = check(session, lambda fraction: running.report(fraction, "Checking files"))
    if damage := [finding for finding in findings if finding.is_damage]:
        first = f"{damage[0].key} is {damage[0].fault}"
        raise Refusal(f"{len(damage)} stored files are damaged ({first}). `dance-museum check` lists them.")
    ownership.require_current(session)
