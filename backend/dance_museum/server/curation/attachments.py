"""Files that go beside a recording, and the copies of them that visitors get."""

import io
import tempfile
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.attachments import copy_key, still_key
from dance_museum.server.catalogue.media import write_clean_copy
from dance_museum.server.catalogue.stills import still
from dance_museum.server.catalogue.tables import Attachment, CleanCopy
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal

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


def attachment_columns(file: Incoming) -> dict[str, Any]:
    """The columns that describe an attached file."""
    media_type = _MEDIA_TYPES.get(PurePosixPath(file.name).suffix.lower(), "application/octet-stream")
    return file.columns(MAX_ATTACHMENT_BYTES) | {"size": file.size, "media_type": media_type}


@jobs.job("remove_metadata", queue="quick", priority=10)
def remove_metadata(session: Session, running: jobs.Running) -> None:
    """Make the clean copies that the public attachments with this SHA-256 still lack."""
    sha256 = running.subject
    same_file = select(Attachment).where(Attachment.sha256 == sha256, Attachment.public)
    media = {each.medium for each in session.scalars(same_file) if each.medium}
    copies = [_clean_copy(sha256, medium) for medium in sorted(media) if not _is_made(session, sha256, medium)]
    changes.lock(session)
    for copy in copies:
        session.merge(copy)
        for attachment in session.scalars(same_file.where(Attachment.medium == copy.medium)):
            changes.touch(session, attachment)


def _is_made(session: Session, sha256: str, medium: str) -> bool:
    copy = session.get(CleanCopy, (sha256, medium))
    keys = [copy_key(sha256, medium), *([] if medium == "audio" else [still_key(sha256, medium)])]
    return copy is not None and not copy.failure and all(map(storage.exists, keys))


def _clean_copy(sha256: str, medium: Any) -> CleanCopy:
    if not storage.exists(storage.original_key(sha256)):
        raise Refusal("The original file is missing from the museum's store.")
    with storage.open_file(storage.original_key(sha256)) as original, tempfile.TemporaryFile() as target:
        try:
            media_type = write_clean_copy(original, medium, target)
        except Refusal as refusal:
            return CleanCopy(sha256=sha256, medium=medium, media_type="", size=0, failure=str(refusal))
        size = target.seek(0, io.SEEK_END)
        target.seek(0)
        storage.write(copy_key(sha256, medium), target)
        if poster := still(target, medium):
            storage.write(still_key(sha256, medium), poster)
    return CleanCopy(sha256=sha256, medium=medium, media_type=media_type, size=size, failure="")
