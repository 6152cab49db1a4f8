import re
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click
from rich.progress import Progress
from sqlalchemy import select
from sqlalchemy.orm import undefer

from dance_museum.server.catalogue.changes import chunked
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.commands.startup import open_museum
from dance_museum.server.commands.waiting import pause, progress_bars, wait_for_analysis
from dance_museum.server.curation.importing.importer import run_import
from dance_museum.server.curation.importing.local import from_path
from dance_museum.server.curation.importing.report import ImportReport
from dance_museum.server.database import now, open_session
from dance_museum.server.jobs import embedded, runner
from dance_museum.server.jobs.tables import Job

_FILM_JOBS = ("watch", "estimate")
_FILMS_IN_HAND = select(Job.subject).where(Job.kind.in_(_FILM_JOBS), Job.state != "failed")
#: Their failures are told in the rows.
_READING = ("read", *_FILM_JOBS)


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--publish", is_flag=True, help="Publish the recordings. Otherwise they are drafts.")
@click.option("--wait", is_flag=True, help="Return only when the model and the tree cover the import.")
@click.option("--dry-run", is_flag=True, help="Check the catalogue and say what would change. Captures are not read.")
def import_path(path: Path, publish: bool, wait: bool, dry_run: bool) -> None:
    """Import a spreadsheet, a folder, a ZIP or one capture or film. Exits with 1 if any row failed."""
    open_museum()
    began, faults = now(), []
    with ExitStack() as stack:
        delivery = from_path(path, stack)
        progress = stack.enter_context(progress_bars(hidden=dry_run))
        if wait and not dry_run:
            stack.enter_context(embedded.workers())
        storing = progress.add_task("Storing", total=len(delivery.sheet.rows))
        with open_session() as session:
            options = {"publish": publish, "dry_run": dry_run}
            report = run_import(
                session, delivery, "command line", **options, advance=lambda n: progress.advance(storing, n)
            )
        if not dry_run:
            _read(report, progress, alone=not wait)
            failed = wait_for_analysis(progress, began) if wait else []
            faults = [f"The {job.kind} job failed. {job.message}" for job in failed if job.kind not in _READING]
    _print(report, faults, publish)
    sys.exit(1 if faults or any(row.outcome == "failed" for row in report.rows) else 0)


def _read(report: ImportReport, progress: Progress, alone: bool) -> None:
    """Wait until each file has been read, so that one that cannot be is reported here. With no workers, read them.

    A film takes as long as it lasts, so that is left to the workers unless the command waits for them.
    """
    rows = {row.recording_id: row for row in report.rows if row.recording_id}
    # Reading a file adds its further dancers, who belong to this import too.
    sent, films = set[str | None](), set[str]()
    with open_session() as session:
        for ids in chunked(rows):
            sent.update(filter(None, session.scalars(select(Recording.sha256).where(Recording.id.in_(ids)))))
    reading, unread, counted = progress.add_task("Reading", total=len(sent)), set(sent), 0.0
    while unread:
        if not (alone and runner.run_next(["read"])):
            pause()
        if time.monotonic() - counted > 0.2:
            with open_session() as session:
                runner.sweep(session)
                unread &= set(session.scalars(select(Recording.sha256).where(Recording.reading_state == "pending")))
                if alone:
                    films.update(session.scalars(_FILMS_IN_HAND))
                    unread -= films
            progress.update(reading, completed=len(sent) - len(unread))
            counted = time.monotonic()
    with open_session() as session:
        for ids in chunked(rows):
            for found in session.scalars(
                select(Recording).where(Recording.id.in_(ids)).options(undefer(Recording.reading))
            ):
                row = rows[found.id]
                if found.reading_state == "failed":
                    row.outcome, row.message = "failed", found.failure
                elif found.reading_state == "pending" and found.sha256 in films:
                    row.message = f"{row.message} Its motion is estimated while the museum runs.".strip()
                elif row.outcome != "unchanged":
                    findings = [finding["message"] for finding in found.reading.get("findings", ())]
                    others = _others(found) if row.outcome == "added" else ""
                    row.message = " ".join(filter(None, [row.message, found.failure, *findings, others]))


def _others(first: Recording) -> str:
    counted = ("takes", "dancers") if first.take == 1 else ("dancers",)
    held = [f"{number} {what}" for what in counted if (number := first.reading.get(what, 1)) > 1]
    return f"It holds {' and '.join(held)}: those without a row are drafts." if held and first.dancer == 1 else ""


def _print(report: ImportReport, faults: list[str], publish: bool) -> None:
    for note in (*report.notes, *faults):
        _say(note, err=True)
    for row in report.rows:
        where = f"Row {row.row}, {row.file}".removesuffix(", ") if len(report.rows) > 1 or not row.file else row.file
        if row.message:
            _say(f"{where}: {'failed. ' if row.outcome == 'failed' else ''}{row.message}", err=True)
        for change in row.changes if report.dry_run else ():
            what = f"{change.column} of {change.record}"
            _say(f"{where}: {what} would change from “{change.before[:60]}” to “{change.after[:60]}”")
        if row.publishes and report.dry_run and not publish:
            _say(f"{where}: would become public, as its status says.")
    counts = Counter(row.outcome for row in report.rows)
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("added", "updated", "unchanged", "failed"))
    _say(f"Dry run, nothing was saved: {summary}." if report.dry_run else f"{summary}.")
    shown = sum(row.publishes and row.outcome != "failed" for row in report.rows)
    if shown:
        _say(f"{shown} {'would be' if report.dry_run else 'were'} published.", err=True)
    if not report.dry_run and (drafts := sum(row.outcome == "added" and not row.public for row in report.rows)):
        _say(f"{drafts} of the new recordings are not public. Publish them under /curate, or with --publish.")


def _say(text: str, err: bool = False) -> None:
    """A file's name or a cell cannot send commands to the terminal."""
    click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), err=err)
