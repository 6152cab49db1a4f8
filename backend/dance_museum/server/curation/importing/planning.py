"""Deciding what a row changes, or why it is refused. Nothing is changed here."""

from typing import Any

from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation import sources
from dance_museum.server.curation.attachments import attachment_columns
from dance_museum.server.curation.editing import LINKS, differences
from dance_museum.server.curation.importing.agreement import Agreement
from dance_museum.server.curation.importing.columns import BESIDE, OFFSETS, PRIVATE, Attached, heading_of
from dance_museum.server.curation.importing.delivery import same_name
from dance_museum.server.curation.importing.entries import Entry
from dance_museum.server.curation.importing.export import attachment_cells
from dance_museum.server.curation.importing.linking import Linking
from dance_museum.server.curation.importing.matching import label
from dance_museum.server.curation.importing.paths import IMPLIED_ENDINGS
from dance_museum.server.curation.importing.statements import Statement, Step
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal


class Plan:
    """The steps of one row. Without an `agreement`, the row is a form's: a curator who sends one file means it."""

    def __init__(self, row: Statement, publish: bool, agreement: Agreement | None) -> None:
        self.row, self.known, self.entry, self.recording = row, row.known, row.entry, row.recording
        self.remarks, self.in_bulk = row.remarks, agreement is not None
        self._refuse_erased()
        self._refuse_strangers()
        self.own = self._own(publish)
        self.links = {link: step for link in LINKS if (step := Linking(row, link, agreement).step())}
        self.attachments = self._attachments()

    def partners(self) -> list[Step]:
        """What the row's own values change in the other recordings of its file."""
        recording, values = self.recording, self.own.values
        if recording and not self.own.file:
            values = differences(recording, values)
        else:
            # Where it says nothing itself, a newcomer to a file takes what holds there.
            performance = self.links["performance_id"].record if "performance_id" in self.links else None
            place = {"performance_id": performance and performance.id}
            place |= {name: values.get(name, getattr(recording, name, 1)) for name in ("take", "dancer")}
            recording, values = Recording(sha256=self.entry.sha256, **place), {k: v for k, v in values.items() if v}
        others = [o for o in self.known.having(Recording, "sha256", recording.sha256) if o is not self.recording]
        shared = sources.shared_values(recording, values, others)
        return [Step(Recording, other, values) for other, values in shared]

    def _own(self, publish: bool) -> Step:
        entry, recording = self.entry, self.recording
        values = self.row.of(recording) if recording else dict(entry.values[Recording])
        if recording and recording.sha256 and entry.written_file != entry.capture_name:
            raise Refusal(f"{entry.written_file} is no capture, and cannot take the place of {recording.file_name}.")
        file = None if recording and self._stays(recording, entry.capture_name, entry.file) else self._new_file()
        if file:
            values |= file.columns()
        elif recording is None:
            values["media_sha256"] = entry.hashes[0]
        numbers = {name: n for name, n in entry.numbers.items() if name in entry.edited or not self.row.stamp}
        values |= self.row.still_true(recording, numbers) if recording else {"take": 1, "dancer": 1} | numbers
        if (
            recording
            and not file
            and differences(recording, {name: values[name] for name in numbers if name in values})
        ):
            self._refuse_taken(recording, values)
        if recording and file and (source := self.known.sources.get(recording.sha256)) and (source.dancers or 1) > 1:
            self.remarks.append("If this file holds several dancers too, the others take it once it has been read.")
        if publish and (recording is None or recording.status == "draft"):
            self._publish(values)
        if self.in_bulk and not recording and values.get("status") == "published" and (doubt := self._doubt()):
            self.remarks.append(f"{doubt}, so this comes as a draft.")
            return Step(Recording, None, values | {"status": "draft"}, file, held_back={"status": "published"})
        return Step(Recording, recording, values, file)

    def _refuse_taken(self, recording: Recording, values: dict[str, Any]) -> None:
        take, dancer = (values.get(name, getattr(recording, name)) for name in ("take", "dancer"))
        for other in self.known.having(Recording, "sha256", recording.sha256):
            if (other.take, other.dancer) == (take, dancer):
                raise Refusal(f"Dancer {dancer} of take {take} has a recording already, “{label(other)}”.")

    def _doubt(self) -> str:
        """Why a curator may not want this capture on show once more."""
        what = "capture" if self.entry.file else "file"
        if any(source.withdrawn for source in self.known.sources_of(self.entry)):
            return f"This {what} was withdrawn and deleted"
        for other in self.known.same_capture(self.entry):
            if other.status == "withdrawn" or (other.id, "id") not in self.row.said:
                return f"The museum has this {what} already, as “{label(other)}” ({other.status})"
        return ""

    def _publish(self, values: dict[str, Any]) -> None:
        # "Draft" in an exported row that nobody edited only tells what the status was.
        stated = self.entry.edits[Recording] if self.entry.stamp else self.entry.values[Recording]
        if stated.get("status") == "draft":
            self.remarks.append("It stays a draft, as its row says.")
        elif "status" not in stated and values.get("status") != "withdrawn":
            values |= self.row.still_true(self.recording, {"status": "published"})

    def _new_file(self) -> Incoming | None:
        """None for a new record with no capture."""
        entry = self.entry
        if not entry.hashes:
            raise Refusal(_no_file(entry))
        if self.recording and self.recording.sha256 and not self._is_same_recording(self.recording):
            raise Refusal(
                f"The identifier “{self.recording.identifier}” belongs to “{label(self.recording)}”, which has another "
                f"file. To replace that file, put {self.recording.id} under “id”. Otherwise choose another identifier."
            )
        return entry.file

    def _agreement(self, recording: Recording) -> list[bool | None]:
        """Whether the row's title, performer and dance are the recording's, or were. None where either is blank."""
        title = self.entry.values[Recording].get("title")
        agrees = [(bool(title) and self.known.had(recording, "title", title)) or _agrees(title, recording.title)]
        for link in ("performer_id", "dance_id"):
            name, linked = self.entry.values[LINKS[link]].get("name"), self.known.by_id.get(getattr(recording, link))
            ids = self.known.once_named(LINKS[link], name or "")
            was = any(id == getattr(recording, link) or self.known.had(recording, link, id) for id in ids)
            agrees.append(was or _agrees(name, linked.name if linked else ""))
        return agrees

    def _is_same_recording(self, recording: Recording) -> bool:
        """Any sheet may have an identifier "1", and a file "01.bvh". More must agree before a file is replaced."""
        if self.entry.id == recording.id or self.row.stamp:
            return True
        title, performer, dance = self._agreement(recording)
        same_file_name = _is_named(self.entry.written_file, recording.file_name)
        return False not in (title, performer, dance) and [same_file_name, title, performer].count(True) > 1

    def _refuse_erased(self) -> None:
        attached = self.known.attached_to(self.recording)
        for file in self.entry.files if self.in_bulk else ():
            source = self.known.sources.get(file.sha256)
            if source and source.erased and (file is self.entry.file or file.sha256 not in attached):
                what = "This capture" if file is self.entry.file else file.name
                raise Refusal(f"{what} was erased for withdrawn consent. If that has changed, upload it singly.")

    def _refuse_strangers(self) -> None:
        """The same for a row that comes without its file."""
        recording, entry = self.recording, self.entry
        if recording is None or entry.file or entry.id == recording.id or self.row.stamp:
            return
        if (agrees := self._agreement(recording)).count(False) > 1 and True not in agrees:
            key = f"The identifier “{recording.identifier}”" if recording.identifier else entry.shown_name
            raise Refusal(
                f"{key} belongs to “{label(recording)}”, with which the row has "
                f"nothing else in common. To change that recording, put {recording.id} under “id”."
            )

    def _stays(self, record: Recording | Attachment, written: str, file: Incoming | None) -> bool:
        """Whether a record keeps its file, given the one that the row names."""
        if self.row.stamp and isinstance(record, Recording):
            if "file" not in self.entry.edited and not file:
                return True
            if "file" in self.entry.edited and file and file.sha256 != record.sha256:
                self.row.require_unchanged("file", record.file_name)
                return not self.row.still_true(record, {"sha256": file.sha256})
        if file is None:
            return not written or _is_named(written, record.file_name)
        if file.sha256 == record.sha256:
            return True
        # An export has names without their folders, so a file of that name may well be another recording's.
        if self.row.stamp:
            self.remarks.append(f"The museum keeps its own {written}. Empty “exported” to replace it with this one.")
            return True
        return not self.row.still_true(record, {"sha256": file.sha256})

    def _attachments(self) -> list[Step]:
        """An attachment is the same if its content is, or else its name. None is ever removed, or made public."""
        id, entry = self.recording.id if self.recording else "", self.entry
        there, steps = self.known.having(Attachment, "recording_id", id), []
        if self.row.stamp and entry.edited.isdisjoint(BESIDE) and entry.written_file == entry.capture_name:
            return []
        sent = [file.sha256 for _, file in entry.attachments if file]
        for named, file in entry.attachments:
            if file and sent.count(file.sha256) > 1 and not entry.stamp:
                raise Refusal(f"The row names {file.name}, or a copy of it, twice.")
            same = [other for other in there if file and other.sha256 == file.sha256]
            namesakes = [o for o in there if same_name(named.written, o.file_name) and o.sha256 not in sent]
            found = min(same or namesakes, key=lambda other: other.kind != named.kind, default=None)
            if found:
                there.remove(found)
            elif (id, (file.name if file else named.written).casefold()) in self.known.detached:
                self.remarks.append(f"{named.written} was removed from this recording, and is not attached again.")
                continue
            steps.append(self._attachment(named, file, found))
        if self.row.stamp and there:
            self.remarks.append(f"{there[0].file_name} stays attached: an import removes no attachment.")
        return steps

    def _attachment(self, named: Attached, file: Incoming | None, found: Attachment | None) -> Step:
        def stated(heading: str | None) -> bool:
            return not (self.row.stamp and found) or heading in self.entry.edited

        values: dict[str, Any] = {}
        if (named.offset is not None or self.row.stamp) and stated(OFFSETS.get(named.kind)):
            values["offset"] = named.offset or 0.0
        if found is None:
            values |= {"kind": named.kind, "public": not named.private}
        elif named.private and (stated(PRIVATE) if named.kind != "other" else found.kind != "other"):
            values["public"] = False
        elif not (found.public or named.private) and stated(PRIVATE):
            self.remarks.append(f"{found.file_name} stays private. To show it, open the recording's files.")
        if found and self._stays(found, named.written, file):
            file = None
        elif file:
            values |= attachment_columns(file)
        else:
            heading = heading_of(Attachment, named.kind)
            raise Refusal(f"{heading}: “{named.written[:80]}” was not found among the catalogue's files.")
        if found and "offset" in differences(found, values):
            there = self.known.having(Attachment, "recording_id", found.recording_id)
            self.row.require_unchanged(OFFSETS[named.kind], attachment_cells(there).get(OFFSETS[named.kind], ""))
        return Step(Attachment, found, self.row.still_true(found, values), file)


def _agrees(written: str | None, stored: str) -> bool | None:
    """None where either is blank."""
    return fold(written) == fold(stored) if written and stored else None


def _is_named(written: str, name: str) -> bool:
    return any(same_name(written + ending, name) for ending in ("", *IMPLIED_ENDINGS))


def _no_file(entry: Entry) -> str:
    keyed = entry.id or entry.values[Recording].get("identifier")
    if not entry.capture_name and (missing := [named for named, file in entry.attachments if file is None]):
        return f"“{missing[0].written[:80]}” was not found among the catalogue's files."
    if not entry.written_file:
        nothing = "The row names no file: no capture, film, picture, notation or sound."
        return f"No recording here has the id or identifier “{keyed}”." if keyed else nothing
    if keyed:
        return "The file was not found."
    return "The file was not found. A row without its file needs the identifier or id of a recording that is here."
