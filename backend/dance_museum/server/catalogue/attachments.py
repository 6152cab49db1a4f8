"""Which attached files visitors get, and in what form."""

import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import Select, and_, case, or_, select
from sqlalchemy.orm import Session

from dance_museum.server import storage
from dance_museum.server.catalogue.tables import Attachment, CleanCopy

#: The kinds of attachment that are played or shown on the page. The others are downloads.
MEDIA = ("audio", "video", "image")
#: `Served.held`, in SQL.
HELD = case((Attachment.kind.in_(MEDIA), Attachment.medium), else_=Attachment.kind)
_ITS_COPY = and_(CleanCopy.sha256 == Attachment.sha256, CleanCopy.medium == Attachment.medium)


def medium_of(kind: str, media_type: str) -> str | None:
    """Whatever is called a picture, sound or video, by its kind or its ending, leaves the museum as a clean copy."""
    by_ending = media_type.partition("/")[0]
    if (kind, by_ending) == ("audio", "video"):
        return kind
    return next((medium for medium in (by_ending, kind) if medium in MEDIA), None)


def copy_key(sha256: str, medium: str = "") -> str:
    return f"derived/copies/{sha256}/{medium}"


def still_key(sha256: str, medium: str) -> str:
    """The poster of a clean copy, which is removed with it."""
    return copy_key(sha256, f"{medium}.jpg")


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
    def held(self) -> str:
        """Its kind, or what it turned out to be if it is played or shown."""
        return str(self.attachment.medium) if self.in_place else self.attachment.kind

    @property
    def format(self) -> str:
        """The media type by which others are told of it. A download is sent as plain bytes, whatever it is."""
        return self.media_type if self.attachment.medium else mimetypes.types_map.get(self.ending, self.media_type)

    @property
    def ending(self) -> str:
        """For the name of a download. What follows the last full stop of "Notes J.Smith" is no ending."""
        if self.attachment.medium:
            return mimetypes.guess_extension(self.media_type) or ""
        ending = PurePosixPath(self.attachment.file_name).suffix
        return ending.lower() if re.fullmatch(r"\.([a-z0-9]{1,8}|[A-Z0-9]{1,4})", ending) else ""


def with_copies(recording_ids: Iterable[str]) -> Select:
    """A query for these recordings' attachments, oldest first, each with its clean copy or None."""
    query = select(Attachment, CleanCopy).outerjoin(CleanCopy, _ITS_COPY)
    return query.where(Attachment.recording_id.in_(recording_ids)).order_by(Attachment.created_at)


def served_query(*columns: Any) -> Select:
    """The one rule for attachments: those that a curator made public, and no medium without its clean copy."""
    query = select(*columns).select_from(Attachment).outerjoin(CleanCopy, _ITS_COPY)
    return query.where(Attachment.public, or_(Attachment.medium.is_(None), CleanCopy.failure == ""))


def served(session: Session, recording_ids: Iterable[str]) -> list[Served]:
    """These recordings' attachments as visitors get them, oldest first."""
    query, found = served_query(Attachment, CleanCopy).where(Attachment.recording_id.in_(recording_ids)), []
    for each, copy in session.execute(query.order_by(Attachment.created_at)):
        if each.medium is None:
            found.append(Served(each, storage.original_key(each.sha256), each.media_type, each.size))
        else:
            found.append(Served(each, copy_key(copy.sha256, copy.medium), copy.media_type, copy.size))
    return found
