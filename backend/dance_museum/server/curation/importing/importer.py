"""Applying rows to the catalogue. A row is taken whole or not at all, and one that fails stops no other."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.dates import Years, year_bounds
from dance_museum.server.catalogue.tables import Attachment, Dance, Performance, Performer, Record, Recording, Source
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation import editing, traces
from dance_museum.server.curation.editing import LINKS
from dance_museum.server.curation.importing.agreement import Agreement
from dance_museum.server.curation.importing.columns import PRIVATE, cell, heading_of
from dance_museum.server.curation.importing.delivery import Delivery
from dance_museum.server.curation.importing.entries import Entry, read_entry
from dance_museum.server.curation.importing.matching import Known, label, performer_names
from dance_museum.server.curation.importing.planning import Plan
from dance_museum.server.curation.importing.report import CellChange, ImportReport, RowReport
from dance_museum.server.curation.importing.sheets import Row, Sheet
from dance_museum.server.curation.importing.statements import Statement, Step
from dance_museum.server.curation.originals import Incoming, stored_ahead
from dance_museum.server.curation.sources import SHARED
from dance_museum.server.curation.traces import noun
from dance_museum.server.database import new_id
from dance_museum.server.errors import Conflict, Refusal

#: Rows that commit together, unless their files are large. Other writers wait for one batch's rows at most.
BATCH = 50
BATCH_BYTES = 200_000_000
DRY_RUN_BATCH = 2000


def run_import(
    session: Session,
    delivery: Delivery,
    author: str,
    *,
    publish: bool = False,
    dry_run: bool = False,
    advance: Callable[[int], None] = lambda rows: None,
) -> ImportReport:
    importer = _Importer(session, author, publish, dry_run, Agreement(delivery))
    importer.performers |= performer_names(session)
    reports: list[RowReport] = []
    batch: list[Entry] = []
    size = 0
    for row in delivery.sheet.rows:
        try:
            batch.append(read_entry(row, delivery))
            size += sum(file.size for file in batch[-1].files)
        except Refusal as refusal:
            reports.append(_failure(row.number, row.cells.get("file", ""), refusal))
        advance(1)
        if len(batch) == DRY_RUN_BATCH or (not dry_run and (len(batch) == BATCH or size > BATCH_BYTES)):
            reports += importer.take(batch)
            batch, size = [], 0
    reports += importer.take(batch)
    session.rollback()
    notes = delivery.sheet.notes + delivery.left_out({row.row for row in reports if row.outcome == "failed"})
    return ImportReport(dry_run=dry_run, notes=notes, rows=sorted(reports, key=lambda report: report.row))


def add_recording(
    session: Session, files: dict[str, list[Incoming]], cells: dict[str, str], links: dict[str, str], author: str
) -> Recording:
    """One new recording, described by catalogue columns. It may fill in blanks of its dance, but overwrites nothing."""
    by_name = {file.name: file for sent in files.values() for file in sent}
    if len(by_name) < sum(map(len, files.values())):
        raise Refusal("Two files have the same name. Rename one.")
    for heading, sent in files.items():
        cells = cells | {heading: sent[0].name if heading == "file" else cell([file.name for file in sent])}
    entry = read_entry(Row(1, cells), Delivery(Sheet([]), by_name.get))
    entry.links = links
    with stored_ahead(session, entry.files):
        recording = _add_one(session, entry, author)
        session.commit()
    return recording


def _add_one(session: Session, entry: Entry, author: str) -> Recording:
    importer = _Importer(session, author, publish=False, dry_run=False, agreement=None)
    importer.known.load([entry])
    if found := importer.known.recording(entry):
        raise Conflict(f"The museum already has this file or identifier, as “{label(found)}” ({found.id}).")
    plan = Plan(Statement(importer.known, entry, None, {}), publish=False, agreement=None)
    for step in plan.links.values():
        for name in editing.differences(step.record, entry.values[step.kind]) if step.record else ():
            if name != "name" and (now := getattr(step.record, name)) != editing.defaults(step.kind)[name]:
                raise Conflict(
                    f"{heading_of(step.kind, name)} is already “{cell(now)[:80]}” for this {noun(step.kind)}. "
                    "Edit that record to change it."
                )
    return importer.known.by_id[str(importer.carry_out(plan).recording_id)]


class _Importer:
    """A dry run changes the loaded records in memory alone, so that later rows see what earlier ones would do."""

    def __init__(
        self, session: Session, author: str, publish: bool, dry_run: bool, agreement: Agreement | None
    ) -> None:
        self.session, self.author, self.publish, self.dry_run = session, author, publish, dry_run
        self.known, self.agreement = Known(session), agreement
        #: An erasure leaves no name behind, so a running import remembers the performers' names, to see which vanish.
        self.performers: set[str] = set()
        #: The row that spoke for a record's field. That of a recording's `id` is the recording's own row.
        self.said: dict[tuple[str, str], int] = {}

    def take(self, entries: list[Entry]) -> list[RowReport]:
        if self.dry_run:
            return self._apply(entries)
        files = [file for entry in entries for file in entry.files]
        sent = select(Source.sha256).where(Source.sha256.in_([file.sha256 for file in files]))
        erased = set(self.session.scalars(sent.where(Source.erased)))
        with stored_ahead(self.session, (file for file in files if file.sha256 not in erased)):
            # Others may have changed anything since the last batch.
            self.session.expunge_all()
            self.known = Known(self.session)
            reports = self._apply(entries)
            self.session.commit()
        return reports

    def _apply(self, entries: list[Entry]) -> list[RowReport]:
        reports = []
        with self.session.no_autoflush:
            self.known.load(entries)
            for entry in entries:
                try:
                    reports.append(self.carry_out(self._plan(entry)))
                except Refusal as refusal:
                    reports.append(_failure(entry.number, entry.shown_name, refusal))
        return reports

    def _plan(self, entry: Entry) -> Plan:
        if self.agreement and self.agreement.repeats(entry.id):
            raise Refusal("Several rows have this id. In a row that was copied to add a recording, empty the id.")
        recording = self.known.recording(entry)
        if recording and (earlier := self.said.get((recording.id, "id"))):
            advice = " If it is not, give each row an identifier." * bool(entry.media and not recording.identifier)
            raise Refusal(f"This is the same recording as in row {earlier}.{advice}")
        unnamed = recording is None and not entry.values[Recording].get("identifier")
        if unnamed and (holder := self.known.replaced_in(entry.sha256)):
            raise Refusal(
                f"This file has been replaced in the recording {holder}. "
                "Put that under “id” to update it, or give the row an identifier to add another."
            )
        plan = Plan(Statement(self.known, entry, recording, self.said), self.publish, self.agreement)
        for step in (*plan.partners(), *plan.links.values()):
            if step.kind is Performer and not step.record and self._was_erased(step.values.get("name", "")):
                raise Refusal("This performer was erased for withdrawn consent during this import. Remove the row.")
            for name in editing.differences(step.record, step.values) if step.record else ():
                if row := self.said.get((step.record.id, name)):
                    heading, now = heading_of(step.kind, name), cell(getattr(step.record, name))[:80]
                    whose = "file" if step.kind is Recording else noun(step.kind)
                    raise Refusal(f"{heading} differs from row {row}, which says “{now}” of the same {whose}.")
        return plan

    def _was_erased(self, name: str) -> bool:
        return fold(name) in self.performers and not self.known.once_named(Performer, name)

    def carry_out(self, plan: Plan) -> RowReport:
        entry, own, by_hand = plan.entry, plan.own, plan.row.stamp is not None
        message = " ".join([*plan.remarks, *_unread_dates(entry)])
        report = RowReport(row=entry.number, file=entry.shown_name, outcome="unchanged", message=message)
        was_public, partners = bool(own.record and own.record.status == "published"), plan.partners()
        if not self.dry_run:
            if own.file:
                own.file.claim_as_source(self.session)
            elif "media_sha256" in own.values:
                entry.media[0].claim_as_source(self.session)
            for file in filter(None, (step.file for step in plan.attachments)):
                file.claim(self.session)
        for link, step in plan.links.items():
            if step.record or step.values.get("name") or step.kind is Performance:
                own.values[link] = id = self._write(step, report, by_hand).id
                self.said |= {(id, name): entry.number for name in step.values.keys() & _stated(entry, step.kind)}
            else:
                own.values[link] = None
        for step in partners:
            report.changes += self._described(step.record, step.values)
        recording = self._write(own, report, by_hand)
        self.said |= {(recording.id, name): entry.number for name in ("id", *own.values.keys() & SHARED)}
        for step in partners if self.dry_run else ():
            _set(step.record, step.values)
        if own.record and recording.reading_state == "failed" and not self.dry_run:
            editing.read_again(self.session, recording)
        # The row must be there before its attachments, and an identifier given up before another row takes it.
        if not self.dry_run and (plan.attachments or any(change.column == "identifier" for change in report.changes)):
            self.session.flush()
        for step in plan.attachments:
            step.values["recording_id"] = recording.id
            attachment = self._write(step, report, by_hand)
            if own.record and not step.record:
                change = {
                    "column": heading_of(Attachment, attachment.kind),
                    "before": "",
                    "after": attachment.file_name,
                }
                report.changes.append(CellChange(record=_whose(recording), **change))
        report.outcome = "added" if own.record is None else "updated" if report.changes else "unchanged"
        report.recording_id = recording.id if own.record or not self.dry_run else None
        report.public = recording.status == "published"
        report.publishes = report.public and not was_public
        return report

    def _write(self, step: Step, report: RowReport, by_hand: bool) -> Any:
        record = step.record
        if record is None and self.dry_run:
            record = step.kind(id=new_id(), version=1, **editing.defaults(step.kind) | step.values)
        elif record is None:
            record = editing.create(self.session, step.kind, step.values, self.author)
            traces.overrule(self.session, record, step.held_back, "the museum")
        elif changed := editing.differences(record, step.values):
            report.changes += self._described(record, changed)
            if self.dry_run:
                _set(record, changed)
            else:
                editing.save(self.session, record, changed, self.author, "imported", by_hand)
        self.known.add(record)
        if step.kind is Performer:
            self.performers.add(fold(record.name))
        return record

    def _described(self, record: Any, changed: dict[str, Any]) -> list[CellChange]:
        described = []
        for name in sorted(changed.keys() - {"file_name", "size", "media_type"}):
            before, after = getattr(record, name), changed[name]
            heading = heading_of(type(record), name)
            if name in LINKS:
                before, after = (label(self.known.by_id.get(id)) for id in (before, after))
            elif name == "sha256":
                before, after = record.file_name, f"{changed.get('file_name', record.file_name)} (other content)"
            if name == "public":
                heading, before, after = PRIVATE, "", record.file_name
            elif isinstance(record, Attachment):
                heading = heading_of(Attachment, record.kind) + ("_offset" if name == "offset" else "")
            described.append(CellChange(record=_whose(record), column=heading, before=cell(before), after=cell(after)))
        return described


def _whose(record: Any) -> str:
    name = label(record)
    return f"the {noun(type(record))} “{name}”" if name else f"its {noun(type(record))}"


def _set(record: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(record, name, value)


def _stated(entry: Entry, kind: type[Record]) -> set[str]:
    return {*entry.values[kind], *entry.edits.get(kind, ())}


def _unread_dates(entry: Entry) -> list[str]:
    values = entry.edits or entry.values
    dates = (values[Dance].get("first_known"), values[Performance].get("date"))
    unread = [wording for wording in dates if wording and year_bounds(wording) == Years()]
    return [f"“{wording}” is kept as written, but names no years to sort by." for wording in unread]


def _failure(row: int, file: str, refusal: Refusal) -> RowReport:
    return RowReport(row=row, file=file, outcome="failed", message=str(refusal))
