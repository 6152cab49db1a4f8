"""What curators have done that a sheet may be too old to know of. Each is read from the history once, if needed."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Attachment, NamedRecord, Performer, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import LINKS, noun
from dance_museum.server.curation.tables import HistoryEntry

Mark = tuple[int, datetime] | None


def history_mark(session: Session) -> Mark:
    """Tells one state of the history from another. An id alone does not: after an erasure, SQLite uses ids again."""
    last = session.execute(select(HistoryEntry.id, HistoryEntry.at).order_by(HistoryEntry.id.desc()).limit(1)).first()
    return (last.id, last.at) if last else None


class WatchedPerformers:
    """An erasure leaves no name behind. So a running import remembers every performer's names, to see whose vanish."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._names: dict[str, set[str]] = defaultdict(set)
        self._erased: set[str] = set()

    def watch(self, id: str, name: str) -> None:
        self._names[id].add(fold(name))

    def look(self) -> None:
        former = HistoryEntry.before["name"].as_string()
        renamed_or_deleted = select(HistoryEntry.record_id, former).where(
            HistoryEntry.kind == noun(Performer), former != ""
        )
        traces = self.session.execute(renamed_or_deleted.union(select(Performer.id, Performer.name))).all()
        for id in self._names.keys() - {id for id, _ in traces}:
            self._erased |= self._names.pop(id)
        for id, name in traces:
            self.watch(id, name)

    def erased(self, name: str) -> bool:
        """Whether somebody of this name was erased between the first look and the last."""
        return fold(name) in self._erased


class Past:
    def __init__(self, session: Session) -> None:
        self.session = session

    @cached_property
    def erased(self) -> set[str]:
        """The SHA-256 of each erased capture."""
        query = select(HistoryEntry.after["sha256"].as_string()).where(HistoryEntry.action == "erased")
        return set(self.session.scalars(query))

    @cached_property
    def replaced(self) -> dict[str, str]:
        """The recording that each replaced capture belonged to, by its SHA-256."""
        sha256 = HistoryEntry.before["sha256"].as_string()
        query = select(sha256, Recording.id).join(Recording, Recording.id == HistoryEntry.record_id)
        return dict(self.session.execute(query.where(HistoryEntry.action != "created", sha256.is_not(None))).all())

    @cached_property
    def withdrawn(self) -> set[str]:
        """The SHA-256 of each capture that was withdrawn and then deleted."""
        deleted = select(HistoryEntry.record_id).where(
            HistoryEntry.action == "deleted", HistoryEntry.before["status"].as_string() == "withdrawn"
        )
        query = select(HistoryEntry.after["sha256"].as_string()).where(HistoryEntry.record_id.in_(deleted))
        return set(filter(None, self.session.scalars(query)))

    @cached_property
    def detached(self) -> set[tuple[str, str]]:
        """The recording and the file name of each attachment that was removed."""
        query = select(*(HistoryEntry.after[name].as_string() for name in ("recording_id", "file_name"))).where(
            HistoryEntry.kind == noun(Attachment),
            HistoryEntry.action == "created",
            HistoryEntry.record_id.not_in(select(Attachment.id)),
        )
        return {(recording_id, name.casefold()) for recording_id, name in self.session.execute(query)}

    def once_named(self, kind: type[NamedRecord], name: str) -> list[str]:
        """The ids of the records that had this name, or that one of this name was merged into. Some may be gone."""
        return self._former_names.get((noun(kind), fold(name)), []) if name else []

    @cached_property
    def _former_names(self) -> dict[tuple[str, str], list[str]]:
        name, kept = HistoryEntry.before["name"].as_string(), HistoryEntry.after["merged_into"].as_string()
        query = select(HistoryEntry.kind, HistoryEntry.record_id, name, kept).where(
            HistoryEntry.action != "created",
            HistoryEntry.kind.in_([noun(kind) for kind in LINKS.values()]),
            or_(name != "", kept.is_not(None)),
        )
        entries = self.session.execute(query).all()
        merged = {id: into for _, id, _, into in entries if into}
        found: dict[tuple[str, str], list[str]] = defaultdict(list)
        for kind, id, former, _ in entries:
            while id in merged:
                id = merged[id]
            if former and id not in found[kind, fold(former)]:
                found[kind, fold(former)].append(id)
        return found
