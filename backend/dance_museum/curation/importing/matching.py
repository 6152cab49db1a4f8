"""Finding the records that a row speaks of, so that a second run updates and never duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from dance_museum.catalogue.changes import chunked
from dance_museum.catalogue.tables import Dance, NamedRecord, Record, Recording
from dance_museum.catalogue.text import fold
from dance_museum.curation.editing import LINKS
from dance_museum.curation.importing.columns import Values
from dance_museum.curation.originals import Incoming
from dance_museum.errors import Refusal


@dataclass
class Entry:
    """A row whose cells have been checked. `file` is None where only the record is to change."""

    number: int
    values: Values
    written_file: str
    file: Incoming | None
    id: str | None
    dancer: int | None
    exported: datetime | None


class Known:
    """The records that some entries could mean, loaded with a few queries, and those that they go on to create."""

    def __init__(self) -> None:
        self.by_id: dict[str, Any] = {}
        self.by_identifier: dict[str, Recording] = {}
        self.by_file: dict[str, list[Recording]] = defaultdict(list)
        self.by_name: dict[tuple[type, str], list[Any]] = defaultdict(list)

    def load(self, session: Session, entries: list[Entry]) -> None:
        links = (Recording.dance, Recording.performer, Recording.performance, Recording.rig)
        keys: list[tuple[Any, Iterable[str | None]]] = [
            (Recording.id, (entry.id for entry in entries)),
            (Recording.identifier, (entry.values[Recording].get("identifier") for entry in entries)),
            (Recording.sha256, (entry.file.sha256 for entry in entries if entry.file)),
        ]
        for column, values in keys:
            for chunk in chunked(set(filter(None, values))):
                unseen = set(session.scalars(select(Recording.id).where(column.in_(chunk)))) - self.by_id.keys()
                query = select(Recording).where(Recording.id.in_(unseen)).options(*map(selectinload, links))
                for recording in session.scalars(query) if unseen else ():
                    for record in (recording, *(getattr(recording, link.key) for link in links)):
                        if record:
                            self.add(record)
        for kind in LINKS.values():
            for chunk in chunked({fold(entry.values[kind].get("name", "")) for entry in entries} - {""}):
                for record in session.scalars(select(kind).where(kind.name_key.in_(chunk))):
                    self.add(record)

    def add(self, record: Record) -> None:
        if isinstance(record, Recording) and record.identifier:
            self.by_identifier[record.identifier] = record
        if record.id in self.by_id:
            return
        self.by_id[record.id] = record
        if isinstance(record, Recording):
            self.by_file[record.sha256].append(record)
        elif isinstance(record, NamedRecord):
            self.by_name[type(record), fold(record.name)].append(record)

    def recording(self, entry: Entry) -> Recording | None:
        """By the museum's id, else by the curator's identifier, else by the file's content."""
        identifier = entry.values[Recording].get("identifier")
        by_id, by_identifier = self.by_id.get(entry.id or ""), self.by_identifier.get(identifier or "")
        if isinstance(by_id, Recording) and by_identifier not in (None, by_id):
            raise Refusal(f"Another recording already has the identifier “{identifier}”.")
        if isinstance(by_id, Recording) or by_identifier:
            return by_identifier or by_id
        same_file = [
            found
            for found in (self.by_file[entry.file.sha256] if entry.file else [])
            if found.dancer == (entry.dancer or 1) and not (identifier and found.identifier)
        ]
        if len(same_file) > 1:
            raise Refusal("Several recordings were made from this file. Give the row an identifier.")
        return same_file[0] if same_file else None

    def named(self, kind: type[NamedRecord], values: Mapping[str, Any], current_id: str | None) -> Any:
        """The record of that name, or with no name given, the recording's current one. None if it is new."""
        current = self.by_id.get(current_id or "")
        if "name" not in values:
            return current
        found = self.by_name[kind, fold(values["name"])] if values["name"] else []
        if kind is Dance:
            # One name can be several dances: salsa in Cuba and in New York. A blank on either side fits any place.
            place = [(field, fold(values.get(field, ""))) for field in ("country", "region")]
            found = [
                d for d in found if all(not want or fold(getattr(d, field)) in (want, "") for field, want in place)
            ]
            exact = [d for d in found if all(fold(getattr(d, field)) == want for field, want in place)]
            found = [current] if current in found and (current in exact or not exact) else exact or found
        if current in found:
            return current
        if len(found) > 1:
            advice = "Give its country and region" if kind is Dance else "Rename or merge them first"
            raise Refusal(f"There are {len(found)} {kind.__name__.lower()}s named “{values['name']}”. {advice}.")
        return found[0] if found else None
