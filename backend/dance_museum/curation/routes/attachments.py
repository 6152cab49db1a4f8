from pathlib import PurePosixPath
from typing import Annotated

from fastapi import Form, UploadFile

from dance_museum.accounts.access import Curator, curators_router
from dance_museum.catalogue.fields import AttachmentFields
from dance_museum.catalogue.tables import Attachment, Recording
from dance_museum.curation import editing, removal
from dance_museum.curation.originals import Incoming
from dance_museum.curation.routes.recordings import Version, curated_attachment
from dance_museum.curation.views import CuratedAttachment
from dance_museum.web.dependencies import Database

router = curators_router()

MAX_ATTACHMENT_BYTES = 2_000_000_000

# Types that a browser plays or shows but cannot run. Every other file, SVG and HTML included, is only a download.
_MEDIA_TYPES = {
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".flac": "audio/flac",
    ".mp4": "video/mp4",
    ".mov": "video/quicktime",
    ".webm": "video/webm",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


class NewAttachment(AttachmentFields):
    """Without a `kind`, sound, video and images are told by the file's ending."""

    file: UploadFile


class AttachmentEdit(AttachmentFields):
    version: Version


@router.post("/recordings/{id}/attachments", status_code=201)
def attach_file(
    session: Database, curator: Curator, id: str, form: Annotated[NewAttachment, Form(media_type="multipart/form-data")]
) -> CuratedAttachment:
    incoming = Incoming.of_upload(form.file)
    values = form.model_dump(exclude={"file"}) | incoming.columns(MAX_ATTACHMENT_BYTES)
    media_type = _MEDIA_TYPES.get(PurePosixPath(incoming.name).suffix.lower(), "application/octet-stream")
    if form.kind == "other" and media_type in _MEDIA_TYPES.values():
        values["kind"] = media_type.partition("/")[0]
    recording = editing.checked_out(session, Recording, id)
    incoming.store(session)
    values |= {"recording_id": recording.id, "media_type": media_type}
    attachment = editing.create(session, Attachment, values, curator.name)
    session.commit()
    return curated_attachment(attachment)


@router.patch("/attachments/{id}")
def edit_attachment(session: Database, curator: Curator, id: str, edit: AttachmentEdit) -> CuratedAttachment:
    attachment = editing.checked_out(session, Attachment, id, edit.version)
    editing.save(session, attachment, edit.model_dump(exclude_unset=True, exclude={"version"}), curator.name)
    session.commit()
    return curated_attachment(attachment)


@router.delete("/attachments/{id}", status_code=204)
def delete_attachment(session: Database, curator: Curator, id: str) -> None:
    removal.delete_attachment(session, editing.checked_out(session, Attachment, id), curator.name)
    session.commit()
