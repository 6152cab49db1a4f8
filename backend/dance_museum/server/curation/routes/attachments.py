from typing import Annotated

from fastapi import Form, Request, Response, UploadFile
from sqlalchemy.orm import Session

from dance_museum.server import storage
from dance_museum.server.accounts.access import Curator, curators_router
from dance_museum.server.catalogue.attachments import medium_of
from dance_museum.server.catalogue.fields import AttachmentFields
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation import editing, removal
from dance_museum.server.curation.attachments import attachment_columns
from dance_museum.server.curation.originals import Incoming, stored_ahead
from dance_museum.server.curation.routes.recordings import Version, curated_attachments
from dance_museum.server.curation.views import CuratedAttachment
from dance_museum.server.web import replies
from dance_museum.server.web.dependencies import Database

router = curators_router()


class NewAttachment(AttachmentFields):
    """A file that is sent with no `kind` is told by its ending. It is private unless `public` says otherwise or, where
    that is left out, its `kind` is given and is not "other"."""

    file: UploadFile


class AttachmentEdit(AttachmentFields):
    version: Version


@router.post("/recordings/{id}/attachments", status_code=201)
def attach_file(
    session: Database, curator: Curator, id: str, form: Annotated[NewAttachment, Form(media_type="multipart/form-data")]
) -> CuratedAttachment:
    """Attach sound, video, an image, notation, a facial capture or any other file."""
    incoming = Incoming.of_upload(form.file)
    values = form.model_dump(exclude={"file"}) | attachment_columns(incoming)
    if "public" not in form.model_fields_set:
        values["public"] = form.kind != "other"
    if "kind" not in form.model_fields_set:
        values["kind"] = medium_of("other", values["media_type"]) or "other"
    with stored_ahead(session, [incoming]):
        recording = editing.checked_out(session, Recording, id)
        incoming.claim(session)
        attachment = editing.create(session, Attachment, values | {"recording_id": recording.id}, curator.name)
        session.commit()
    return _curated(session, attachment)


def _curated(session: Session, attachment: Attachment) -> CuratedAttachment:
    return next(each for each in curated_attachments(session, attachment.recording_id) if each.id == attachment.id)


@router.get("/attachments/{id}/file", **replies.ranged("*/*"))
def download_attachment(session: Database, request: Request, id: str) -> Response:
    """The attached file as it was sent, public or not."""
    found = editing.find(session, Attachment, id)
    key, headers = storage.original_key(found.sha256), replies.attachment(found.file_name)
    return replies.stored_file(request, key, found.sha256, found.size, found.media_type, headers)


@router.patch("/attachments/{id}")
def edit_attachment(session: Database, curator: Curator, id: str, edit: AttachmentEdit) -> CuratedAttachment:
    """Change an attachment's title, kind or offset, or whether it is public."""
    attachment = editing.checked_out(session, Attachment, id, edit.version)
    editing.save(session, attachment, edit.model_dump(exclude_unset=True, exclude={"version"}), curator.name)
    session.commit()
    return _curated(session, attachment)


@router.delete("/attachments/{id}", status_code=204)
def delete_attachment(session: Database, curator: Curator, id: str) -> None:
    """Remove an attachment and its file for good."""
    removal.delete_attachment(session, editing.checked_out(session, Attachment, id), curator.name)
    session.commit()
