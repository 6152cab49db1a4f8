"""History and jobs."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel
from sqlalchemy import case, func, select, union_all
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.accounts.access import Curator, curators_router
from dance_museum.server.catalogue.tables import NamedRecord, Recording
from dance_museum.server.curation import editing, history
from dance_museum.server.curation.routes.recordings import Version
from dance_museum.server.curation.tables import HistoryEntry
from dance_museum.server.curation.views import Change, JobView
from dance_museum.server.errors import NotFound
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
        state=counts(Recording.reading_state),
        jobs=counts(Job.kind, Job.state != "failed"),
    )


@router.get("/history")
def list_changes(session: Database, paging: Paging, record_id: str | None = None) -> Page[Change]:
    """Who changed what, newest first."""
    query = select(HistoryEntry).where(HistoryEntry.record_id == record_id) if record_id else select(HistoryEntry)
    entries = paging.rows(session, query, [HistoryEntry.id], descending=True)
    names = _names(session, [entry.record_id for entry in entries])
    return paging.page(
        [Change.model_validate(e).model_copy(update={"name": names.get(e.record_id, "")}) for e in entries]
    )


def _names(session: Session, ids: list[str]) -> dict[str, str]:
    columns = [
        (kind.id, kind.__table__.c["name" if issubclass(kind, NamedRecord) else "title"]) for kind in editing.FIELDS
    ]
    return dict(session.execute(union_all(*(select(id, name).where(id.in_(ids)) for id, name in columns))).all())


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
    job = session.get(Job, id)
    if job is None or job.state != "failed":
        raise NotFound("There is no such failed job.")
    if job.kind == "read":
        editing.read_again(session, editing.checked_out(session, Recording, job.subject))
    else:
        jobs.enqueue(session, job.kind, job.subject)
    session.delete(job)
    session.commit()
