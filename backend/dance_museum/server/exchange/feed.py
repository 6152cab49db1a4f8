"""What has changed in the public collection, in the order in which it changed."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AwareDatetime, Field
from sqlalchemy import select

from dance_museum.server.catalogue.changes import changed_since
from dance_museum.server.catalogue.tables import Publication
from dance_museum.server.catalogue.views import API, RecordingSummary, View, summaries
from dance_museum.server.exchange.records import address
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging

#: Revisions commit in order, so a reader who follows this order misses nothing.
ORDER = (Publication.revision, Publication.recording_id)
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)

router = APIRouter(tags=["exchange"])


class PublicChange(View):
    id: str
    revision: int = Field(description="Keep the last one of the last page, and send it as `after` next time")
    changed_at: datetime
    withdrawn: bool = Field(description="Withdrawn, deleted or erased: a mirror removes its copy")
    url: str = Field(description="Of the full record")
    recording: RecordingSummary | None = Field(description="Null once withdrawn")


@router.get("/changes")
def list_public_changes(
    session: Database,
    paging: Paging,
    after: Annotated[int, Query(ge=0, lt=2**31, description="Only revisions above this one")] = 0,
    since: Annotated[AwareDatetime | None, Query(description="Only changes at or after this time")] = None,
) -> Page[PublicChange]:
    """The latest change of every recording that was ever public, oldest first, withdrawals included.

    A change to a recording's dance, performer, performance, rig, attachments or partners counts as a change to it.
    """
    query = select(Publication).where(Publication.revision > after)
    if since:
        query = query.where(changed_since(min(max(since, _EARLIEST), _LATEST)))
    changes = paging.rows(session, query, ORDER)
    shown = summaries(session, (change.recording_id for change in changes))
    return paging.page(
        [
            PublicChange(
                id=change.recording_id,
                revision=change.revision,
                changed_at=change.changed_at,
                withdrawn=change.recording_id not in shown,
                url=address(f"{API}/recordings/{change.recording_id}"),
                recording=shown.get(change.recording_id),
            )
            for change in changes
        ]
    )
