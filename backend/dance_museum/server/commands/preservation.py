import sys
from datetime import datetime
from pathlib import Path

import click

from dance_museum.server import jobs
from dance_museum.server.commands.startup import open_database, open_museum, start_up
from dance_museum.server.commands.waiting import progress_bars, wait_for_analysis
from dance_museum.server.curation import ownership
from dance_museum.server.database import now, open_session
from dance_museum.server.jobs import embedded
from dance_museum.server.preservation import archive, fixity

_WAIT = click.option("--wait/--no-wait", default=True, help="Wait for the analysis (the default), or only queue it.")


@click.command()
def check() -> None:
    """List changed, missing and orphaned files. Exits with 1 on damage, or if the database is not theirs."""
    open_museum()
    with open_session() as session:
        findings = fixity.check(session)
    for finding in findings:
        click.echo(f"{finding.fault}\t{finding.key}")
    damaged = [finding for finding in findings if finding.is_damage]
    click.echo(f"{len(damaged)} damaged, {len(findings) - len(damaged)} orphaned.", err=True)
    if any(finding.key.startswith("originals/") for finding in damaged):
        click.echo("Copy damaged originals back from an archive, where each is named by the same SHA-256.", err=True)
    if any(finding.key.startswith("derived/") for finding in damaged):
        click.echo("`dance-museum rebuild` makes the derived files again.", err=True)
    if any(finding.key.startswith("originals/") and not finding.is_damage for finding in findings):
        click.echo("An orphaned original may be the only copy of a capture. Move it to a safe place.", err=True)
    with open_session() as session:
        ownership.require_current(session)
    sys.exit(1 if damaged else 0)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def export(folder: Path) -> None:
    """Write the whole museum into an empty folder, as a BagIt archive."""
    open_museum()
    click.echo(f"Wrote the records and {archive.export_museum(folder)} originals to {folder}.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_WAIT
def restore(folder: Path, wait: bool) -> None:
    """Fill an empty, stopped museum from an archive."""
    start_up()
    began = now()
    archive.restore_museum(folder)
    _finish("Restored.", wait, began)


@click.command()
@_WAIT
def rebuild(wait: bool) -> None:
    """Make all derived data again from the originals and the catalogue."""
    open_museum()
    began = now()
    with open_session() as session, session.begin():
        jobs.enqueue(session, "rebuild")
    _finish("Rebuilt.", wait, began)


@click.command()
def migrate() -> None:
    """Bring the database up to this release. `serve` and `worker` do so too."""
    open_database()


def _finish(done: str, wait: bool, began: datetime) -> None:
    if not wait:
        click.echo("The analysis is queued, and runs once the museum's workers do.")
        return
    with embedded.workers(), progress_bars() as progress:
        failed = wait_for_analysis(progress, began)
    for job in failed:
        click.echo(f"The {job.kind} job failed for {job.subject or 'the collection'}: {job.message!r}", err=True)
    # A capture that cannot be read is part of the collection as it was. Any other failure leaves the work undone.
    if any(job.kind != "read" for job in failed):
        sys.exit(1)
    click.echo(done)
