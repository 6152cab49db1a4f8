"""Which attached files visitors get, and in what form."""

import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from sqlalchemy import Select, and_, select
from sqlalchemy.orm import Session

from dance_museum.server import storage
from dance_museum.server.catalogue.tables import Attachment, CleanCopy

#: The kinds of attachment that are played or shown on the page. The others are downloads.
MEDIA = ("audio", "video", "image")


def medium_of(kind: str, media_type: str) -> str | None:
    """Whatever is called a picture, sound or video, by its kind or its ending, leaves the museum as a clean copy."""
    by_ending = media_type.partition("/")[0]
    if (kind, by_ending) == ("audio", "video"):
        return kind
    return next((medium for medium in (by_ending, kind) if medium in MEDIA), None)


def copy_key(sha256: str, medium: str = "") -> str:
    return f"derived/copies/{sha256}/{medium}"


@dataclass(frozen=True)
class Served:
    """An attachment as visitors get it."""

    attachment: Attachment
    key: str
    media_type: str
    size: int

    @property
    def in_place(self) -> bool:
        return self.attachment.kind in MEDIA

    @property
    def ending(self) -> str:
        """For the name of a download. What follows the last full stop of "Notes J.Smith" is no ending."""
        if self.attachment.medium:
            return mimetypes.guess_extension(self.media_type) or ""
        ending = PurePosixPath(self.attachment.file_name).suffix
        return ending.lower() if re.fullmatch(r"\.([a-z0-9]{1,8}|[A-Z0-9]{1,4})", ending) else ""


def with_copies(recording_ids: Iterable[str]) -> Select:
    """A query for these recordings' attachments, oldest first, each with its clean copy or None."""
    its_copy = and_(CleanCopy.sha256 == Attachment.sha256, CleanCopy.medium == Attachment.medium)
    query = select(Attachment, CleanCopy).outerjoin(CleanCopy, its_copy)
    return query.where(Attachment.recording_id.in_(recording_ids)).order_by(Attachment.created_at)


def served(session: Session, recording_ids: Iterable[str]) -> list[Served]:
    """The one rule for attachments: those that a curator made public, and no medium without its clean copy."""
    found = []
    for each, copy in session.execute(with_copies(recording_ids).where(Attachment.public)):
        if each.medium is None:
            found.append(Served(each, storage.original_key(each.sha256), each.media_type, each.size))
        elif copy and not copy.failure:
            found.append(Served(each, copy_key(copy.sha256, copy.medium), copy.media_type, copy.size))
    return found
