"""Finding the records that a row speaks of, so that a second run updates and never duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import chunked
from dance_museum.server.catalogue.tables import Attachment, Dance, NamedRecord, Performance, Record, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import LINKS, noun
from dance_museum.server.curation.importing.entries import Entry
from dance_museum.server.curation.importing.past import Past
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.errors import Refusal

#: One name can be several dances: salsa in Cuba and in New York.
PLACE = ("country", "region")
_KEYS: dict[type[Record], tuple[str, ...]] = {
    Recording: ("identifier", "sha256"),
    Attachment: ("recording_id",),
    **dict.fromkeys(LINKS.values(), ("name",)),
}


def fits(record: NamedRecord, values: Mapping[str, Any]) -> bool:
    """Whether these values could describe this record. A blank on either side fits any place."""
    return fold(values.get("name", record.name)) == fold(record.name) and _place_fits(record, values)


def _place_fits(record: NamedRecord, values: Mapping[str, Any]) -> bool:
    given = (name for name in PLACE if values.get(name))
    return all(fold(getattr(record, name)) in (fold(values[name]), "") for name in given)


def _key(field: str, value: str | None) -> str | None:
    return fold(value) if value and field == "name" else value


class Known:
    """The records that some entries could mean, loaded with a few queries, and those that they go on to create."""

    def __init__(self, session: Session, past: Past) -> None:
        self.session, self.past = session, past
        self.by_id: dict[str, Any] = {}
        #: Each record's changes since it was created, oldest first.
        self.edits: dict[str, list[HistoryEntry]] = defaultdict(list)
        self._index: dict[tuple[type, str, str | None], dict[str, Any]] = defaultdict(dict)

    def load(self, entries: list[Entry]) -> None:
        recordings = [
            *self._load(Recording.id, (entry.id for entry in entries)),
            *self._load(Recording.identifier, (entry.values[Recording].get("identifier") for entry in entries)),
            *self._load(Recording.sha256, (entry.sha256 for entry in entries)),
        ]
        loaded = [*recordings, *self._load(Attachment.recording_id, (recording.id for recording in recordings))]
        for link, kind in LINKS.items():
            names = {entry.values[kind].get("name", "") for entry in entries}
            former = (id for name in names for id in self.past.once_named(kind, name))
            loaded += self._load(kind.id, {*former, *(getattr(recording, link) for recording in recordings)})
            loaded += self._load(kind.name_key, map(fold, names))
        for chunk in chunked(record.id for record in loaded if record.version > 1):
            edits = select(HistoryEntry).where(HistoryEntry.record_id.in_(chunk), HistoryEntry.action != "created")
            for edit in self.session.scalars(edits.order_by(HistoryEntry.id)):
                self.edits[edit.record_id].append(edit)

    def _load(self, column: Any, values: Iterable[str | None]) -> Iterator[Any]:
        kind = column.class_
        for chunk in chunked(set(filter(None, values))):
            ids = self.session.scalars(select(kind.id).where(column.in_(chunk)))
            for unseen in chunked(id for id in ids if id not in self.by_id):
                for record in self.session.scalars(select(kind).where(kind.id.in_(unseen)).order_by(kind.created_at)):
                    self.add(record)
                    yield record

    def add(self, record: Record) -> None:
        """Make a record findable by what it now holds. Call it again after a change."""
        self.by_id[record.id] = record
        for field in _KEYS[type(record)]:
            if value := getattr(record, field):
                self._index[type(record), field, _key(field, value)][record.id] = record

    def having(self, kind: type[Record], field: str, value: str | None) -> list[Any]:
        key = _key(field, value)
        ever = self._index.get((kind, field, key), {}).values()
        return [record for record in ever if _key(field, getattr(record, field)) == key]

    def recording(self, entry: Entry) -> Recording | None:
        """By the museum's id, else by the curator's identifier, else by the file's content."""
        identifier = entry.values[Recording].get("identifier")
        by_id, by_identifier = self.by_id.get(entry.id or ""), self.having(Recording, "identifier", identifier)
        if isinstance(by_id, Recording):
            if by_identifier not in ([], [by_id]):
                raise Refusal(f"Another recording already has the identifier “{identifier}”.")
            return by_id
        found = by_identifier or [
            other
            for other in self.having(Recording, "sha256", entry.sha256)
            if other.dancer == (entry.dancer or 1) and not (identifier and other.identifier)
        ]
        if len(found) > 1:
            raise Refusal("Several recordings were made from this file. Give the row an identifier.")
        return found[0] if found else None

    def named(self, kind: type[NamedRecord], values: Mapping[str, Any], current: Any) -> Any:
        """The record that has this name, or else had it. With no name given, the `current` one. None if it is new."""
        if "name" not in values:
            return current
        found = [record for record in self.having(kind, "name", values["name"]) if fits(record, values)]
        if kind is Dance:
            exact = [d for d in found if all(fold(getattr(d, name)) == fold(values.get(name, "")) for name in PLACE)]
            found = exact or found
        if not found:
            former = [self.by_id[id] for id in self.past.once_named(kind, values["name"]) if id in self.by_id]
            found = [record for record in former if record is current or _place_fits(record, values)]
        # A performance that had no name takes this one, and keeps what is known of it.
        if current in found or (kind is Performance and current and not found and not current.name):
            return current
        if len(found) > 1:
            advice = "Give its country and region" if kind is Dance else "Rename or merge them first"
            raise Refusal(f"There are {len(found)} {noun(kind)}s named “{values['name']}”. {advice}.")
        return found[0] if found else None
