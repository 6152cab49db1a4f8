"""History and jobs."""

from typing import Annotated, Any

from fastapi import Path
from pydantic import BaseModel
from sqlalchemy import case, func, select, union_all
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.accounts.access import Curator, curators_router
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation import editing, history
from dance_museum.server.curation.routes.recordings import Version
from dance_museum.server.curation.tables import HistoryEntry, Removal
from dance_museum.server.curation.views import CURATORS_TITLE, LISTED_STATE, Change, JobView, RestorePlan, Undone
from dance_museum.server.jobs.tables import Job
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging

router = curators_router()

Number = Annotated[int, Path(ge=1, lt=2**31)]


class Restore(BaseModel):
    version: Version


class Overview(BaseModel):
    """Counts of recordings by status and by state, and of pending jobs by kind."""

    status: dict[str, int]
    state: dict[str, int]
    jobs: dict[str, int]


@router.get("/overview")
def get_overview(session: Database) -> Overview:
    """How many recordings and jobs there are."""

    def counts(column: object, *conditions: object) -> dict[str, int]:
        query = select(column, func.count()).where(*conditions).group_by(column)  # type: ignore[call-overload]
        return dict(session.execute(query).all())

    return Overview(
        status=counts(Recording.status),
        state=counts(select(LISTED_STATE.label("state")).subquery().c.state),
        jobs=counts(Job.kind, Job.state != "failed"),
    )


@router.get("/history")
def list_changes(session: Database, paging: Paging, record_id: str | None = None) -> Page[Change]:
    """Who changed what, newest first."""
    query = select(HistoryEntry).where(HistoryEntry.record_id == record_id) if record_id else select(HistoryEntry)
    entries = paging.rows(session, query, [HistoryEntry.id], descending=True)
    ids = [entry.record_id for entry in entries]
    present = _names(session, ids)
    names = dict(session.execute(select(Removal.record_id, Removal.name).where(Removal.record_id.in_(ids))).all())
    listed = [Change.model_validate(entry) for entry in entries]
    for change, entry in zip(listed, entries, strict=True):
        change.name = present.get(entry.record_id) or names.get(entry.record_id, "")
        change.restorable = entry.record_id in present and history.is_restorable(entry)
    return paging.page(listed)


def _names(session: Session, ids: list[str]) -> dict[str, str]:
    """Of records by their ids, and of sources by their hashes."""
    columns: list[tuple[Any, Any]] = [
        *((kind.id, kind.name) for kind in editing.LINKS.values()),
        *((key, CURATORS_TITLE) for key in (Recording.id, Recording.sha256)),
        *((key, Attachment.file_name) for key in (Attachment.id, Attachment.sha256)),
    ]
    return dict(session.execute(union_all(*(select(id, name).where(id.in_(ids)) for id, name in columns))).all())


@router.get("/history/{id}/restore")
def plan_restore(session: Database, id: Number) -> RestorePlan:
    """All that restoring would undo, later changes by others included."""
    planned = history.restoration(session, id)
    record, values = planned.record, planned.values
    links = [value for link in values.keys() & editing.LINKS for value in (getattr(record, link), values[link])]
    names, undone = _names(session, links), []
    for field in (field for field in values if field not in ("file_name", "size", "media_type")):
        now, restored = getattr(record, field), values[field]
        if field in editing.LINKS:
            now, restored = names.get(now), names.get(restored)
        elif field == "sha256":
            now = getattr(record, "file_name", "")
            restored = values.get("file_name", f"{now} (its earlier content)")
        undone.append(Undone(field=field, now=now, restored=restored, author=planned.authors[field]))
    return RestorePlan(version=record.version, undone=undone, kept=planned.kept)


@router.post("/history/{id}/restore", status_code=204)
def restore_record(session: Database, curator: Curator, id: Number, form: Restore) -> None:
    """Take the record back to how it was before this change. Status and privacy settings stay as they are."""
    history.restore(session, id, form.version, curator.name)
    session.commit()


@router.get("/jobs")
def list_jobs(session: Database, paging: Paging) -> Page[JobView]:
    """Running jobs, then failed ones, then those that wait."""
    order = case((Job.state == "running", 0), (Job.state == "failed", 1), else_=2)
    found = paging.rows(session, select(Job), [order, Job.id])
    titles = _names(session, [job.subject for job in found])
    return paging.page(
        [JobView.model_validate(j).model_copy(update={"title": titles.get(j.subject, "")}) for j in found]
    )


@router.post("/jobs/{id}/retry", status_code=204)
def retry_job(session: Database, id: Number) -> None:
    """Run a failed job again."""
    changes.lock(session)
    job = jobs.retry(session, id)
    if job.kind == "read":
        for recording in session.scalars(select(Recording).filter_by(sha256=job.subject, reading_state="failed")):
            editing.read_again(session, recording)
    session.commit()
