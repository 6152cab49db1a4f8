import secrets
from typing import Annotated, Any

from fastapi import Query, Request, Response, UploadFile
from pydantic import BaseModel, Field
from sqlalchemy import and_, false, or_, select
from sqlalchemy.orm import Session, aliased, joinedload, undefer

from dance_museum.motion import MAX_DANCERS
from dance_museum.server import jobs
from dance_museum.server.accounts.access import Administrator, Curator, curators_router
from dance_museum.server.catalogue.attachments import with_copies
from dance_museum.server.catalogue.fields import RecordingFields, Reference, Status
from dance_museum.server.catalogue.filters import text_matches
from dance_museum.server.catalogue.originals import original_withheld, source_file
from dance_museum.server.catalogue.tables import Attachment, Dance, Performer, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.catalogue.views import API, joined, recording_url, shown_title
from dance_museum.server.curation import editing, erasure, further, removal
from dance_museum.server.curation.originals import Incoming, stored_ahead
from dance_museum.server.curation.views import (
    FILE_NAME,
    LISTED_STATE,
    UNSHOWN,
    CuratedAttachment,
    CuratedRecording,
    ReadingState,
    RecordingRow,
)
from dance_museum.server.errors import Conflict, Refusal
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging
from dance_museum.server.web.replies import attachment, ranged

router = curators_router("/curation/recordings")

Version = Annotated[int, Field(ge=1, lt=2**31, description="The version that you last saw")]


class RecordingEdit(RecordingFields):
    """Only the fields that are sent change."""

    version: Version
    dancer: Annotated[int, Field(ge=1, le=MAX_DANCERS, description="Which of its take's dancers it shows")] = 1


class Seen(BaseModel):
    id: Reference
    version: Version


class ManyEdit(BaseModel):
    recordings: Annotated[list[Seen], Field(min_length=1, max_length=500)]
    values: RecordingFields


def _columns(recording: Recording, view: type[BaseModel]) -> dict[str, Any]:
    # The body in the address makes a page load the motion again after a correction.
    version = f"?v={recording.body_hash[:12]}" if recording.body_hash else None
    poster = recording_url(recording.id, "poster")
    return {name: getattr(recording, name) for name in view.model_fields if hasattr(Recording, name)} | {
        "state": recording.reading_state,
        "shown_title": shown_title(recording),
        "dance_name": recording.dance.name if recording.dance else None,
        "performer_name": recording.performer.name if recording.performer else None,
        "findings": len(recording.reading.get("findings", ())),
        "takes": recording.reading.get("takes", 1),
        "dancers": recording.reading.get("dancers", 1),
        "poster_url": poster + version if version else poster if recording.media_sha256 else None,
        "motion_url": version and recording_url(recording.id, "motion") + version,
    }


def curated_attachments(session: Session, recording_id: str) -> list[CuratedAttachment]:
    found = []
    for each, copy in session.execute(with_copies([recording_id])):
        needed = each.public and each.medium
        failure = copy.failure if needed and copy else ""
        own = {name: getattr(each, name) for name in CuratedAttachment.model_fields if hasattr(Attachment, name)}
        found.append(
            CuratedAttachment(
                **own,
                url=f"{API}/curation/attachments/{each.id}/file",
                state="failed" if failure else "pending" if needed and not copy else "ready",
                failure=failure,
            )
        )
    return found


def curated(session: Session, recording: Recording) -> CuratedRecording:
    session.refresh(recording)
    token, name = recording.preview_token, session.scalar(select(FILE_NAME).where(Recording.id == recording.id))
    own = {"file_name": name, "reading": recording.reading if recording.body_hash else None}
    return CuratedRecording(
        **_columns(recording, CuratedRecording) | own,
        size=recording.source.size if recording.source else None,
        joint_names=recording.reading.get("joint_names", []),
        has_markers=bool(recording.source and recording.source.format == "c3d"),
        original_withheld=original_withheld(session, recording),
        pending_jobs=sum(jobs.pending(session, subject=each) for each in (recording.id, recording.sha256) if each),
        preview_url=token and f"{settings().public_url}/recordings/{recording.id}?preview={token}",
        attachments=curated_attachments(session, recording.id),
    )


@router.get("")
def list_curated_recordings(
    session: Database,
    paging: Paging,
    id: Annotated[list[str], Query(default_factory=list, max_length=200, description="Only these")],
    whole_files: Annotated[bool, Query(description="With `id`, also those files' other dancers and takes")] = False,
    q: Annotated[str, Query(max_length=200)] = "",
    status: Status | None = None,
    state: ReadingState | None = None,
    dance_id: str | None = None,
    performer_id: str | None = None,
    performance_id: str | None = None,
    rig_id: str | None = None,
) -> Page[RecordingRow]:
    """Every recording, drafts included, newest first."""
    links = {"dance_id": dance_id, "performer_id": performer_id, "performance_id": performance_id, "rig_id": rig_id}
    chosen = {"status": status, **links}
    query = joined(Recording.id).where(*(getattr(Recording, name) == value for name, value in chosen.items() if value))
    if state:
        query = query.where(LISTED_STATE.in_([state]))
    if id:
        named = aliased(Recording)
        together = or_(named.performance_id == Recording.performance_id, named.take != Recording.take)
        sent = select(named.sha256).where(named.id.in_(id))
        same_file = and_(Recording.sha256.in_(sent), sent.where(named.sha256 == Recording.sha256, together).exists())
        query = query.where(or_(Recording.id.in_(id), same_file if whole_files else false()))
    if q.strip():
        public_words = text_matches(q, Recording.search_text, Dance.search_text, Performer.search_text)
        private = [
            Performer.name_key.contains(fold(q), autoescape=True),
            FILE_NAME.icontains(q, autoescape=True),
        ]
        query = query.where(or_(and_(*public_words), *private))
    ids = paging.rows(session, query, [Recording.created_at, Recording.id], descending=True)
    page = (
        select(Recording, FILE_NAME, UNSHOWN)
        .where(Recording.id.in_(ids))
        .order_by(Recording.created_at.desc(), Recording.id.desc())
    )
    found = session.execute(
        page.options(joinedload(Recording.dance), joinedload(Recording.performer), undefer(Recording.reading))
    )
    rows = (
        _columns(each, RecordingRow) | {"file_name": name, "failure": each.failure or unshown or ""}
        for each, name, unshown in found
    )
    return paging.page([RecordingRow(**row) for row in rows])


@router.patch("", status_code=204)
def edit_many_recordings(session: Database, curator: Curator, edit: ManyEdit) -> None:
    """Give many recordings the same values. If any has changed since you saw it, none is edited."""
    values = edit.values.model_dump(exclude_unset=True)
    if "identifier" in values:
        raise Refusal("Recordings cannot share an identifier.")
    editing.check(session, Recording, None, values)
    # All versions are checked first, since an edit can reach the other dancers of a file.
    for recording in [editing.checked_out(session, Recording, seen.id, seen.version) for seen in edit.recordings]:
        editing.save(session, recording, values, curator.name)
    session.commit()


@router.get("/{id}")
def get_curated_recording(session: Database, id: str) -> CuratedRecording:
    """A recording's whole record, with the report of its reading."""
    return curated(session, editing.find(session, Recording, id))


@router.patch("/{id}")
def edit_recording(session: Database, curator: Curator, id: str, edit: RecordingEdit) -> CuratedRecording:
    """Describe, correct, publish or withdraw a recording."""
    recording = editing.checked_out(session, Recording, id, edit.version)
    values = edit.model_dump(exclude_unset=True, exclude={"version"})
    editing.check(session, Recording, id, values)
    if values.get("dancer", recording.dancer) != recording.dancer:
        further.make_way(session, recording, edit.dancer, curator.name)
    editing.save(session, recording, values, curator.name)
    session.commit()
    return curated(session, recording)


@router.get("/{id}/file", **ranged("application/octet-stream"))
def download_file(session: Database, request: Request, id: str) -> Response:
    """The uploaded file under its own name, whether or not it could be read."""
    recording = editing.find(session, Recording, id)
    return source_file(request, recording, attachment(recording.file_name))


@router.put("/{id}/file")
def replace_file(
    session: Database, curator: Curator, id: str, file: UploadFile, version: Annotated[Version, Query()]
) -> CuratedRecording:
    """Put another capture under the same id. The earlier file is kept, and the history can restore it.

    If the earlier file and the new one both hold several dancers, the recordings of the other dancers take the new file
    too, as soon as it has been read. A file of one dancer changes this recording alone.
    """
    incoming = Incoming.of_upload(file)
    columns = incoming.columns()
    with stored_ahead(session, [incoming]):
        recording = editing.checked_out(session, Recording, id, version)
        incoming.claim_as_source(session)
        editing.save(session, recording, columns, curator.name)
        session.commit()
    return curated(session, recording)


@router.post("/{id}/retry")
def retry_recording(session: Database, id: str) -> CuratedRecording:
    """Read the file again, and redo every analysis."""
    recording = editing.checked_out(session, Recording, id)
    editing.read_again(session, recording)
    session.commit()
    return curated(session, recording)


@router.put("/{id}/preview")
def create_preview_link(session: Database, id: str) -> CuratedRecording:
    """A link that shows this draft to whoever has it. It ends any earlier one, and ends when the status changes."""
    recording = editing.checked_out(session, Recording, id)
    if recording.status != "draft":
        raise Conflict("Only a draft has a preview link.")
    recording.preview_token = secrets.token_urlsafe(24)
    session.commit()
    return curated(session, recording)


@router.delete("/{id}/preview", status_code=204)
def revoke_preview_link(session: Database, id: str) -> None:
    """End a draft's preview link."""
    editing.checked_out(session, Recording, id).preview_token = None
    session.commit()


@router.delete("/{id}", status_code=204)
def delete_recording(session: Database, curator: Curator, id: str) -> None:
    """Delete a recording and its files for good. To keep them, withdraw it instead."""
    removal.delete_recording(session, editing.checked_out(session, Recording, id), curator.name)
    session.commit()


@router.post("/{id}/erase", status_code=204)
def erase_recording(session: Database, administrator: Administrator, id: str) -> None:
    """For withdrawn consent: delete every recording made from this file, with its history, and retrain."""
    erasure.erase_recording(session, id, administrator.name)
    session.commit()
