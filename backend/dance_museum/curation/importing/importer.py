"""Applying rows to the catalogue. A row is taken whole or not at all, and one that fails stops no other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.catalogue import changes
from dance_museum.catalogue.dates import Years, year_bounds
from dance_museum.catalogue.fields import one_line
from dance_museum.catalogue.tables import Dance, Performance, Record, Recording
from dance_museum.curation import editing
from dance_museum.curation.editing import LINKS
from dance_museum.curation.importing import columns
from dance_museum.curation.importing.columns import HEADINGS, Column
from dance_museum.curation.importing.matching import Entry, Known
from dance_museum.curation.importing.report import CellChange, ImportReport, RowReport
from dance_museum.curation.importing.sheets import Row
from dance_museum.curation.importing.sources import Source
from dance_museum.curation.originals import Incoming
from dance_museum.curation.tables import HistoryEntry
from dance_museum.database import new_id
from dance_museum.errors import Conflict, Refusal

#: Rows that commit together. Other writers wait for one batch at most, and workers start on the first.
BATCH = 50
DRY_RUN_BATCH = 2000


def run_import(
    session: Session,
    source: Source,
    author: str,
    *,
    publish: bool = False,
    dry_run: bool = False,
    advance: Callable[[int], None] = lambda rows: None,
) -> ImportReport:
    erased = select(HistoryEntry.after["sha256"].as_string()).where(HistoryEntry.action == "erased")
    importer = _Importer(session, author, publish, dry_run, erased=set(session.scalars(erased)))
    reports: list[RowReport] = []
    for batch in changes.chunked(source.sheet.rows, DRY_RUN_BATCH if dry_run else BATCH):
        reports += sorted(importer.batch(batch, source.find, advance), key=lambda report: report.row)
    session.rollback()
    return ImportReport(dry_run=dry_run, notes=source.sheet.notes, rows=reports)


def add_recording(session: Session, file: Incoming, cells: dict[str, str], author: str) -> Recording:
    """One new recording, described by catalogue columns. It may fill in blanks of its dance, but overwrites nothing."""
    importer = _Importer(session, author, publish=False, dry_run=False, only_add=True)
    entry = _entry(Row(1, {**cells, "file": file.path}), lambda _: file)
    changes.lock(session)
    importer.known.load(session, [entry])
    return importer.known.by_id[str(importer.apply(entry).recording_id)]


def _entry(row: Row, find: Callable[[str], Incoming | None]) -> Entry:
    if row.fault:
        raise Refusal(row.fault)
    values, written = columns.parse(row.cells), row.cells.get("file", "")
    try:
        dancer = int(row.cells["dancer"]) if "dancer" in row.cells else None
        exported = datetime.fromisoformat(row.cells["exported"]) if "exported" in row.cells else None
    except ValueError:
        raise Refusal("dancer should be a whole number, and exported should stay as the museum wrote it.") from None
    if dancer is not None and not 1 <= dancer <= 1000:
        raise Refusal("dancer counts the dancers of a file from 1.")
    try:
        if file := find(written) if written else None:
            file.columns()
    except OSError as error:
        raise Refusal(f"The file cannot be opened: {error.strerror}.") from None
    id = one_line(row.cells.get("id", "")) or None
    return Entry(row.number, values, written, file, id, dancer, exported and exported.replace(tzinfo=UTC))


@dataclass
class _Importer:
    session: Session
    author: str
    publish: bool
    dry_run: bool
    only_add: bool = False
    erased: set[str] = field(default_factory=set)
    known: Known = field(default_factory=Known)
    #: The row that spoke for each recording, and the row and value for each field of the records that rows share.
    rows: dict[str, int] = field(default_factory=dict)
    said: dict[tuple[str, str], tuple[int, Any]] = field(default_factory=dict)

    def batch(
        self, rows: list[Row], find: Callable[[str], Incoming | None], advance: Callable[[int], None]
    ) -> Iterator[RowReport]:
        entries = []
        for row in rows:
            try:
                entries.append(_entry(row, find))
            except Refusal as refusal:
                yield _failure(row.number, row.cells.get("file", ""), refusal)
            advance(1)
        if not self.dry_run:
            changes.lock(self.session)
            self.session.expunge_all()
            self.known = Known()
        # A dry run changes the loaded records in memory alone, so that later rows see what earlier ones would do.
        with self.session.no_autoflush:
            self.known.load(self.session, entries)
            for entry in entries:
                try:
                    yield self.apply(entry)
                except Refusal as refusal:
                    yield _failure(entry.number, entry.written_file, refusal)
        if not self.dry_run:
            self.session.commit()

    def apply(self, entry: Entry) -> RowReport:
        report = RowReport(row=entry.number, file=entry.written_file, outcome="unchanged", message=_remarks(entry))
        recording = self.known.recording(entry)
        own = self._own_values(entry, recording)
        linked = {link: self._linked(entry, recording, link) for link in LINKS}
        for record in (recording, *linked.values()):
            if record:
                self._refuse_clash(entry, record)
        if entry.file and not self.dry_run and (recording is None or "sha256" in own):
            entry.file.store(self.session)

        for link, kind in LINKS.items():
            values, record = dict(entry.values[kind]), linked[link]
            formation = entry.values[Performance].get("formation")
            if kind is Dance and record is None and values.get("name"):
                values.setdefault("formation", formation)
            if record:
                self._save(record, {name: value for name, value in values.items() if name != "name"}, report)
            elif values.get("name") or kind is Performance:
                record = self._create(kind, values)
            own[link] = record.id if record else None
            if record and record.name:
                self.said |= {(record.id, name): (entry.number, value) for name, value in entry.values[kind].items()}
        if recording:
            self._save(recording, own, report)
            if recording.state == "failed" and not self.dry_run:
                editing.read_again(self.session, recording)
        else:
            recording, report.outcome = self._create(Recording, own), "added"
        self.known.add(recording)
        self.rows[recording.id] = entry.number
        report.recording_id = None if self.dry_run and report.outcome == "added" else recording.id
        return report

    def _own_values(self, entry: Entry, recording: Recording | None) -> dict[str, Any]:
        values, file = dict(entry.values[Recording]), entry.file
        if recording and self.only_add:
            raise Conflict(f"The museum already has this file or identifier, as “{recording.title}” ({recording.id}).")
        if recording and recording.id in self.rows:
            raise Refusal(f"This is the same recording as in row {self.rows[recording.id]}.")
        if file is None and (recording is None or entry.written_file not in ("", recording.file_name)):
            raise Refusal("The file was not found." if entry.written_file else "The row names no file.")
        if file and (recording is None or recording.sha256 != file.sha256):
            if file.sha256 in self.erased:
                raise Refusal("This capture was erased for withdrawn consent. If that has changed, upload it singly.")
            values |= file.columns()
        if file and recording is None and not values.get("title"):
            values["title"] = one_line(PurePosixPath(file.name).stem.replace("_", " ")) or file.name
        if values.get("title") == "":
            raise Refusal("A recording needs a title.")
        if entry.dancer or recording is None:
            values["dancer"] = entry.dancer or 1
        if self.publish and (recording is None or recording.status == "draft"):
            values.setdefault("status", "published")
        return values

    def _linked(self, entry: Entry, recording: Recording | None, link: str) -> Any:
        kind, current = LINKS[link], getattr(recording, link, None)
        values = entry.values[kind]
        if kind is Performance and recording is None and entry.file:
            # The dancers of one file danced together.
            others = (found for found in self.known.by_file[entry.file.sha256] if found.dancer != (entry.dancer or 1))
            current = next((other.performance_id for other in others), None)
        record = self.known.named(kind, values, current)
        if record is None and kind is not Performance and not values.get("name") and values.keys() - {"name"}:
            given = HEADINGS[Column(kind, min(values.keys() - {"name"}))]
            raise Refusal(
                f"{given} describes a {editing.noun(kind)}, but the row names none. Fill in “{editing.noun(kind)}”."
            )
        return record

    def _refuse_clash(self, entry: Entry, record: Record) -> None:
        """Refuse to overwrite what an earlier row said, or what was edited after this sheet was exported."""
        kind = type(record)
        values = {name: value for name, value in entry.values[kind].items() if name != "name"}
        changed = editing.differences(record, values)
        for name in changed:
            heading, now = HEADINGS[Column(kind, name)], columns.cell(getattr(record, name))[:80]
            if (record.id, name) in self.said:
                row = self.said[record.id, name][0]
                raise Refusal(f"{heading} differs from row {row}, which says “{now}” of the same {editing.noun(kind)}.")
            if self.only_add and getattr(record, name) != editing.defaults(kind)[name]:
                raise Conflict(
                    f"{heading} is already “{now}” for this {editing.noun(kind)}. Edit that record to change it."
                )
        if entry.exported and (changed or isinstance(record, Recording)) and record.version > 1:
            self._refuse_stale(entry, record, set(changed))

    def _refuse_stale(self, entry: Entry, record: Record, changed: set[str]) -> None:
        if isinstance(record, Recording):
            named = (link for link, kind in LINKS.items() if "name" in entry.values[kind])
            linked = {link: self._linked(entry, record, link) for link in named}
            changed |= {link for link, found in linked.items() if found is None or found.id != getattr(record, link)}
        since = select(HistoryEntry).where(HistoryEntry.record_id == record.id, HistoryEntry.at > entry.exported)
        for edit in self.session.scalars(since) if changed else ():
            if (clash := changed & edit.after.keys()) and (edit.action, edit.author) != ("imported", self.author):
                raise Conflict(
                    f"{edit.author} changed {_heading(type(record), min(clash))} after this sheet was exported. "
                    "Export it again, or empty the row's “exported” cell to overwrite that."
                )

    def _create(self, kind: type[Record], values: dict[str, Any]) -> Any:
        if self.dry_run:
            record = kind(id=new_id(), version=1, **{**editing.defaults(kind), **values})
        else:
            record = editing.create(self.session, kind, values, self.author)
        self.known.add(record)
        return record

    def _save(self, record: Record, values: dict[str, Any], report: RowReport) -> None:
        changed = editing.differences(record, values)
        for name, value in changed.items():
            report.outcome = "updated"
            if name not in ("file_name", "size"):
                before, after = (self._shown(name, found) for found in (getattr(record, name), value))
                report.changes.append(CellChange(column=_heading(type(record), name), before=before, after=after))
            if self.dry_run:
                setattr(record, name, value)
        if not self.dry_run:
            editing.save(self.session, record, changed, self.author, "imported")

    def _shown(self, name: str, value: Any) -> str:
        return self.known.by_id[value].name if name in LINKS and value else columns.cell(value)


def _heading(kind: type[Record], name: str) -> str:
    return HEADINGS.get(Column(kind, name), "file" if name == "sha256" else name.removesuffix("_id"))


def _remarks(entry: Entry) -> str:
    dates = (entry.values[Dance].get("first_known"), entry.values[Performance].get("date"))
    unread = [wording for wording in dates if wording and year_bounds(wording) == Years()]
    return " ".join(f"“{wording}” is kept as written, but names no years to sort by." for wording in unread)


def _failure(row: int, file: str, refusal: Refusal) -> RowReport:
    return RowReport(row=row, file=file, outcome="failed", message=str(refusal))
