from typing import Annotated

from fastapi import Form, UploadFile

from dance_museum.server.accounts.access import Curator, curators_router
from dance_museum.server.catalogue.fields import AttachmentFields
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation import editing, removal
from dance_museum.server.curation.attachments import attachment_columns
from dance_museum.server.curation.originals import Incoming, stored_ahead
from dance_museum.server.curation.routes.recordings import Version, curated_attachment
from dance_museum.server.curation.views import CuratedAttachment
from dance_museum.server.web.dependencies import Database

router = curators_router()


class NewAttachment(AttachmentFields):
    """Without a `kind`, sound, video and images are told by the file's ending."""

    file: UploadFile


class AttachmentEdit(AttachmentFields):
    version: Version


@router.post("/recordings/{id}/attachments", status_code=201)
def attach_file(
    session: Database, curator: Curator, id: str, form: Annotated[NewAttachment, Form(media_type="multipart/form-data")]
) -> CuratedAttachment:
    """Attach sound, video, an image, notation or a facial capture. It is public once its recording is."""
    incoming = Incoming.of_upload(form.file)
    values = form.model_dump(exclude={"file"}) | attachment_columns(incoming, form.kind)
    with stored_ahead(session, [incoming]):
        recording = editing.checked_out(session, Recording, id)
        incoming.claim(session)
        attachment = editing.create(session, Attachment, values | {"recording_id": recording.id}, curator.name)
        session.commit()
    return curated_attachment(attachment)


@router.patch("/attachments/{id}")
def edit_attachment(session: Database, curator: Curator, id: str, edit: AttachmentEdit) -> CuratedAttachment:
    """Change an attachment's title, kind or offset."""
    attachment = editing.checked_out(session, Attachment, id, edit.version)
    editing.save(session, attachment, edit.model_dump(exclude_unset=True, exclude={"version"}), curator.name)
    session.commit()
    return curated_attachment(attachment)


@router.delete("/attachments/{id}", status_code=204)
def delete_attachment(session: Database, curator: Curator, id: str) -> None:
    """Remove an attachment and its file for good."""
    removal.delete_attachment(session, editing.checked_out(session, Attachment, id), curator.name)
    session.commit()
