"""Finding the records that a row speaks of, so that a second run updates and never duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.changes import REFERENCES, chunked
from dance_museum.server.catalogue.tables import Attachment, Dance, NamedRecord, Performer, Record, Recording, Source
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import LINKS
from dance_museum.server.curation.importing.entries import Entry
from dance_museum.server.curation.tables import FormerFile, FormerName, Overruled, Removal
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Refusal

#: One name can be several dances: salsa in Cuba and in New York.
PLACE = ("country", "region")
_KEYS: dict[type[Record], tuple[str, ...]] = {
    Recording: ("identifier", "sha256", "media_sha256"),
    Attachment: ("recording_id",),
    **dict.fromkeys(LINKS.values(), ("name",)),
}


def fits(record: NamedRecord, values: Mapping[str, Any]) -> bool:
    """Whether these values could describe this record. A blank on either side fits any place."""
    return fold(values.get("name", record.name)) == fold(record.name) and place_fits(record, values)


def place_fits(record: NamedRecord, values: Mapping[str, Any]) -> bool:
    given = (name for name in PLACE if values.get(name))
    return all(fold(getattr(record, name)) in (fold(values[name]), "") for name in given)


def label(record: Any) -> str:
    """What a report calls a record."""
    if isinstance(record, Recording | Attachment):
        return (isinstance(record, Recording) and record.title) or record.file_name or "Untitled"
    return ", ".join(filter(None, (getattr(record, name, "") for name in ("name", *PLACE))))


def performer_names(session: Session) -> set[str]:
    """Every name that a performer has or had, without case or accents."""
    former = select(FormerName.name_key).where(FormerName.kind == noun(Performer))
    return set(session.scalars(former.union(select(Performer.name_key))))


def _key(field: str, value: str | None) -> str | None:
    return fold(value) if value and field == "name" else value


class Known:
    """The records that some entries could mean, loaded with a few queries, and those that they go on to create."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.by_id: dict[str, Any] = {}
        self.sources: dict[str | None, Source] = {}
        #: By record, the values that curators have replaced by hand.
        self.overruled: dict[str, list[Overruled]] = defaultdict(list)
        #: The recording and the file name of each attachment that was removed.
        self.detached: set[tuple[str | None, str]] = set()
        self._former: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._index: dict[tuple[type, str, str | None], dict[str, Any]] = defaultdict(dict)

    def load(self, entries: list[Entry]) -> None:
        recordings = [
            *self._load(Recording.id, (entry.id for entry in entries)),
            *self._load(Recording.identifier, (entry.values[Recording].get("identifier") for entry in entries)),
        ]
        files = {*(sha256 for entry in entries for sha256 in entry.hashes), *(each.sha256 for each in recordings)}
        recordings += self._load(Recording.sha256, files)
        recordings += self._load(Recording.media_sha256, files)
        files |= {file.sha256 for entry in entries for file in entry.files}
        self.sources |= {source.sha256: source for source in self._where(select(Source), Source.sha256, files)}
        ids = [recording.id for recording in recordings]
        loaded = [*recordings, *self._load(Attachment.recording_id, ids)]
        self.detached |= {(r.owner_id, r.name.casefold()) for r in self._where(select(Removal), Removal.owner_id, ids)}
        for link, kind in LINKS.items():
            names = {fold(entry.values[kind].get("name", "")) for entry in entries}
            former = list(self._where(select(FormerName).filter_by(kind=noun(kind)), FormerName.name_key, names))
            for each in former:
                self._former[each.kind, each.name_key].add(each.record_id)
            linked = {*(getattr(each, link) for each in recordings), *(entry.links.get(link) for entry in entries)}
            loaded += self._load(kind.id, {*(each.record_id for each in former), *linked})
            loaded += self._load(kind.name_key, names)
        edited = (record.id for record in loaded)
        for overruled in self._where(select(Overruled).order_by(Overruled.id), Overruled.record_id, edited):
            self.overruled[overruled.record_id].append(overruled)

    def _where(self, query: Select, column: Any, values: Iterable[str | None]) -> Iterator[Any]:
        for chunk in chunked(set(filter(None, values))):
            yield from self.session.scalars(query.where(column.in_(chunk))).all()

    def _load(self, column: Any, values: Iterable[str | None]) -> Iterator[Any]:
        kind = column.class_
        unseen = [id for id in self._where(select(kind.id), column, values) if id not in self.by_id]
        for record in self._where(select(kind).order_by(kind.created_at), kind.id, unseen):
            self.add(record)
            yield record

    def add(self, record: Record) -> None:
        """Make a record findable by what it now holds. Call it again after a change."""
        self.by_id[record.id] = record
        for field in _KEYS[type(record)]:
            if value := getattr(record, field):
                self._index[type(record), field, _key(field, value)][record.id] = record
        if isinstance(record, NamedRecord) and record.name:
            self._former[noun(type(record)), fold(record.name)].add(record.id)

    def having(self, kind: type[Record], field: str, value: str | None) -> list[Any]:
        key = _key(field, value)
        ever = self._index.get((kind, field, key), {}).values()
        return [record for record in ever if _key(field, getattr(record, field)) == key]

    def once_named(self, kind: type[NamedRecord], name: str) -> list[str]:
        """The ids of the records that have had this name, or into which one of it was merged. Some may be gone."""
        return sorted(self._former.get((noun(kind), fold(name)), ()))

    def members(self, record: NamedRecord) -> list[Any]:
        """The id, identifier, files and place in its file of each stored recording that belongs to a record."""
        keys = select(*(getattr(Recording, key) for key in ("id", *_KEYS[Recording], "take", "dancer")))
        return list(self.session.execute(keys.where(REFERENCES[type(record)] == record.id)))

    def replaced_in(self, sha256: str | None) -> str | None:
        """The id of a recording that had this file, and can be restored to it."""
        if sha256 not in self.sources or not self.sources[sha256].replaced:
            return None
        holder = select(Recording.id).join(FormerFile, FormerFile.record_id == Recording.id)
        return self.session.scalar(
            holder.where(FormerFile.sha256 == sha256, Recording.sha256.is_distinct_from(sha256)).limit(1)
        )

    def same_capture(self, entry: Entry) -> list[Recording]:
        """A film is the same whether it was given under `file` or stood for a record with no capture."""
        if not entry.hashes:
            return []
        first, *later = entry.hashes
        found = [*self.having(Recording, "sha256", first), *self.having(Recording, "media_sha256", first)]
        # The cell may only have been put in another order.
        by_later = (each for sha256 in later for each in self.having(Recording, "media_sha256", sha256))
        found = found or [each for each in by_later if first in self.attached_to(each)]
        return [each for each in dict.fromkeys(found) if (each.take, each.dancer) == entry.place]

    def attached_to(self, recording: Recording | None) -> set[str]:
        return {each.sha256 for each in self.having(Attachment, "recording_id", recording.id if recording else None)}

    def sources_of(self, entry: Entry) -> list[Source]:
        return [self.sources[sha256] for sha256 in entry.hashes if sha256 in self.sources]

    def had(self, record: Record, field: str, value: object) -> bool:
        """Whether a curator has changed a field from this value."""
        return any((each.field, each.value) == (field, value) for each in self.overruled.get(record.id, ()))

    def is_taken(self, kind: type[NamedRecord], name: str) -> bool:
        return self.session.scalar(select(kind.id).where(kind.name_key == fold(name)).limit(1)) is not None

    def recording(self, entry: Entry) -> Recording | None:
        """By the museum's id, else by the curator's identifier, else by the file's content."""
        identifier = entry.values[Recording].get("identifier")
        by_id, by_identifier = self.by_id.get(entry.id or ""), self.having(Recording, "identifier", identifier)
        if isinstance(by_id, Recording):
            if by_identifier not in ([], [by_id]) and not (entry.stamp and "identifier" not in entry.edited):
                raise Refusal(f"Another recording already has the identifier “{identifier}”.")
            return by_id
        same_capture = self.same_capture(entry)
        found = by_identifier or [other for other in same_capture if not (identifier and other.identifier)]
        found = found or [other for other in same_capture if self.had(other, "identifier", identifier)]
        if len(found) > 1:
            advice = "Put the one that you mean under “id”" if identifier else "Give the row an identifier"
            raise Refusal(f"Several recordings were made from this file. {advice}.")
        return found[0] if found else None

    def named(self, kind: type[NamedRecord], values: Mapping[str, Any], current: Any) -> list[Any]:
        """The records that have this name and place, or else had the name; the `current` one alone if it is such."""
        found = [record for record in self.having(kind, "name", values["name"]) if fits(record, values)]
        if kind is Dance:
            exact = [d for d in found if all(fold(getattr(d, name)) == fold(values.get(name, "")) for name in PLACE)]
            found = exact or found
        if not found:
            earlier = (self.by_id.get(id) for id in self.once_named(kind, values["name"]))
            former = [record for record in earlier if record and fold(record.name) != fold(values["name"])]
            found = [record for record in former if record is current or place_fits(record, values)]
        return [current] if current in found else found
