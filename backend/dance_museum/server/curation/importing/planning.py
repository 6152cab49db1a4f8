"""Deciding what a row changes, or why it is refused. Nothing is changed here."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.catalogue.tables import Attachment, Dance, NamedRecord, Performance, Record, Recording
from dance_museum.server.curation.attachments import attachment_columns
from dance_museum.server.curation.editing import LINKS, defaults, differences, noun
from dance_museum.server.curation.importing.columns import heading_of
from dance_museum.server.curation.importing.delivery import same_name
from dance_museum.server.curation.importing.entries import Entry
from dance_museum.server.curation.importing.matching import PLACE, Known, fits
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Conflict, Refusal

# An old sheet may still show less than a curator chose to.
_DISCREET = [("status", "withdrawn"), ("downloadable", False), ("details_public", False)]


@dataclass
class Step:
    """Values for a record, or for a new one if that is None. `file` is to be stored with them."""

    kind: type[Record]
    record: Any
    values: dict[str, Any]
    file: Incoming | None = None


class Plan:
    """The steps of one row. `remarks` says what in the row is passed over, and why."""

    def __init__(self, known: Known, entry: Entry, recording: Recording | None, author: str, publish: bool) -> None:
        self.known, self.entry, self.recording, self.author = known, entry, recording, author
        self.remarks: list[str] = []
        self.own = self._own(publish)
        self.links = {link: step for link in LINKS if (step := self._link(link))}
        self.attachments = self._attachments()
        self.partners = self._published_partners() if publish else []

    def _own(self, publish: bool) -> Step:
        entry, recording, file = self.entry, self.recording, self.entry.file
        values = dict(entry.values[Recording])
        if recording and self._stays(recording, entry.written_file, file):
            file = None
        elif file is None:
            raise Refusal(_no_file(entry))
        elif file.sha256 in self.known.past.erased:
            raise Refusal("This capture was erased for withdrawn consent. If that has changed, upload it singly.")
        else:
            values |= file.columns()
        if file and recording is None and not values.get("title"):
            values["title"] = one_line(PurePosixPath(file.name).stem.replace("_", " ")) or file.name
        if values.get("title") == "":
            raise Refusal("A recording needs a title.")
        if entry.dancer or recording is None:
            values["dancer"] = entry.dancer or 1
        if publish and (recording is None or recording.status == "draft"):
            values.setdefault("status", "published")
        if recording is None and values.get("status") == "published" and entry.sha256 in self.known.past.withdrawn:
            values["status"] = "draft"
            self.remarks.append("This capture was withdrawn and deleted, so it comes back as a draft.")
        return Step(Recording, recording, self._still_true(recording, values), file)

    def _stays(self, record: Recording | Attachment, written: str, file: Incoming | None) -> bool:
        """Whether a record keeps its file, given the one that the row names."""
        if file is None:
            return not written or same_name(written, record.file_name) or same_name(f"{written}.bvh", record.file_name)
        if file.sha256 == record.sha256:
            return True
        # An export has names without their folders, so a file of that name may well be another recording's.
        if self.entry.exported and written == record.file_name:
            self.remarks.append(f"The museum keeps its own {written}. Empty “exported” to replace it with this one.")
            return True
        return not self._still_true(record, {"sha256": file.sha256})

    def _link(self, link: str) -> Step | None:
        kind, recording = LINKS[link], self.recording
        values = dict(self.entry.values[kind])
        record = self._named(kind, values, self._current(link))
        if recording and "name" in values:
            ids = [record.id] if record else self.known.past.once_named(kind, values["name"]) or [""]
            if not all(self._still_true(recording, {link: id}) for id in ids):
                return None
        if record is None:
            return self._new(kind, values)
        values = self._still_true(record, values)
        if record.name and not fits(record, values):
            self.remarks.append(f"“{values['name']}” is now “{record.name}”, where this row only fills in blanks.")
            blank = defaults(kind).keys() - differences(record, defaults(kind)).keys() - {"details_public"}
            values = {name: value for name, value in values.items() if name in blank}
        elif record.name:
            values.pop("name", None)
        return Step(kind, record, values)

    def _current(self, link: str) -> Any:
        recording = self.recording
        if recording is None and LINKS[link] is Performance:
            # The dancers of one file danced together.
            recording = next(iter(self._other_dancers()), None)
        return self.known.by_id.get(getattr(recording, link, ""))

    def _named(self, kind: type[NamedRecord], values: dict[str, Any], current: Any) -> Any:
        if current and "name" in values:
            identity = {name: values[name] for name in ("name", *PLACE) if name in values}
            since = self._edited_since(current, identity)
            if since and fits(current, {name: value for name, value in identity.items() if name not in since}):
                return current
        return self.known.named(kind, values, current)

    def _new(self, kind: type[NamedRecord], values: dict[str, Any]) -> Step:
        if kind is Dance and values.get("name"):
            values.setdefault("formation", self.entry.values[Performance].get("formation"))
        if kind is not Performance and not values.get("name") and (given := values.keys() - {"name"}):
            heading = heading_of(kind, min(given))
            raise Refusal(f"{heading} describes a {noun(kind)}, but the row names none. Fill in “{noun(kind)}”.")
        return Step(kind, None, values)

    def _attachments(self) -> list[Step]:
        """An attachment is the same if its content is, or else its name. None is ever removed."""
        id = self.recording.id if self.recording else ""
        there, steps = self.known.having(Attachment, "recording_id", id), []
        sent = [file.sha256 for _, file in self.entry.attachments if file]
        for named, file in self.entry.attachments:
            if file and sent.count(file.sha256) > 1 and not self.entry.exported:
                raise Refusal(f"The row names {file.name}, or a copy of it, twice.")
            same = [other for other in there if file and other.sha256 == file.sha256]
            namesakes = [o for o in there if same_name(named.written, o.file_name) and o.sha256 not in sent]
            found = min(same or namesakes, key=lambda other: other.kind != named.kind, default=None)
            values: dict[str, Any] = {} if named.offset is None else {"offset": named.offset}
            if found:
                there.remove(found)
            elif id and (id, (file.name if file else named.written).casefold()) in self.known.past.detached:
                self.remarks.append(f"{named.written} was removed from this recording, and is not attached again.")
                continue
            if found and self._stays(found, named.written, file):
                file = None
            elif file:
                values |= attachment_columns(file, found.kind if found else named.kind)
            else:
                heading = heading_of(Attachment, named.kind)
                raise Refusal(f"{heading}: “{named.written[:80]}” was not found among the catalogue's files.")
            steps.append(Step(Attachment, found, self._still_true(found, values), file))
        return steps

    def _other_dancers(self) -> list[Recording]:
        same_file = self.known.having(Recording, "sha256", self.entry.sha256)
        return [other for other in same_file if other.dancer != (self.entry.dancer or 1)]

    def _published_partners(self) -> list[Step]:
        """A row that names no `dancer` publishes its whole file, as it does when the file is new."""
        if self.entry.dancer or self.own.values.get("status") != "published":
            return []
        drafts = (other for other in self._other_dancers() if other.status == "draft")
        return [Step(Recording, other, self._still_true(other, {"status": "published"})) for other in drafts]

    def _still_true(self, record: Record | None, values: dict[str, Any]) -> dict[str, Any]:
        """The values, without those that a curator has corrected since the sheet first gave them."""
        if record is None:
            return values
        since = self._edited_since(record, values)
        for name, author in since.items():
            self.remarks.append(f"{heading_of(type(record), name)} stays as {author} has since changed it.")
        return {name: value for name, value in values.items() if name not in since}

    def _edited_since(self, record: Record, values: Mapping[str, Any]) -> dict[str, str]:
        """Who changed each field away from these values by hand. A row exported before any change is refused."""
        exported, authors = self.entry.exported, dict[str, str]()
        for edit in self.known.edits.get(record.id, ()):
            contested = differences(record, {name: values[name] for name in edit.before if name in values})
            for name, value in contested.items():
                if exported:
                    if edit.at > exported and (edit.action, edit.author) != ("imported", self.author):
                        heading = heading_of(type(record), name)
                        raise Conflict(
                            f"{edit.author} changed {heading} after this sheet was exported. Export it again."
                        )
                elif edit.action == "imported":
                    authors.pop(name, None)
                elif edit.before[name] == value and value not in ("", None, [], {}) and (name, value) not in _DISCREET:
                    authors[name] = edit.author
        return authors


def _no_file(entry: Entry) -> str:
    if not entry.written_file:
        return "The row names no file."
    if entry.id or entry.values[Recording].get("identifier"):
        return "The file was not found."
    return "The file was not found. A row without its file needs the identifier or id of a recording that is here."
