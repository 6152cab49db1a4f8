"""Taking in the files that curators send. They are stored under their SHA-256 and never change."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from fastapi import UploadFile
from sqlalchemy import Subquery, select, union_all
from sqlalchemy.orm import Session

from dance_museum import storage
from dance_museum.catalogue import changes
from dance_museum.catalogue.fields import one_line
from dance_museum.catalogue.tables import Attachment, Recording
from dance_museum.curation.tables import HistoryEntry
from dance_museum.errors import Refusal, TooLarge
from dance_museum.motion import MAX_BYTES


@dataclass
class Incoming:
    """A file that is not stored yet. `path` is its name, with any folders, as its sender knows it."""

    path: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def of_bytes(cls, path: str, content: bytes) -> "Incoming":
        return cls(path, len(content), lambda: io.BytesIO(content))

    @classmethod
    def of_upload(cls, upload: UploadFile) -> "Incoming":
        def rewound() -> AbstractContextManager[IO[bytes]]:
            upload.file.seek(0)
            return nullcontext(upload.file)

        return cls(upload.filename or "capture.bvh", upload.size or 0, rewound)

    @property
    def name(self) -> str:
        return one_line(self.path.replace("\\", "/").rpartition("/")[2])[-255:]

    @cached_property
    def sha256(self) -> str:
        with self.open() as stream:
            return storage.digest(stream)

    def columns(self, limit: int = MAX_BYTES) -> dict[str, Any]:
        """The columns that describe this file, once its size has passed."""
        if self.size == 0:
            raise Refusal(f"{self.name} is empty.")
        if self.size > limit:
            raise TooLarge(f"{self.name} has {self.size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB.")
        return {"file_name": self.name, "sha256": self.sha256, "size": self.size}

    def store(self, session: Session) -> None:
        """Under the catalogue's lock, so that no job removes the file before a record names it.

        A copy that is already there is written over: sending a file again mends a damaged store.
        """
        changes.lock(session)
        with self.open() as stream:
            storage.write(storage.original_key(self.sha256), stream)


def needed_originals() -> Subquery:
    """The `sha256` and `file_name` of every file that a record names, or can be restored to."""
    sha256, file_name = (HistoryEntry.before[column].as_string() for column in ("sha256", "file_name"))
    replaced = select(sha256, file_name).where(sha256.is_not(None))
    kinds = (Recording, Attachment)
    return union_all(
        *(select(kind.sha256, kind.file_name) for kind in kinds),
        *(replaced.join(kind, kind.id == HistoryEntry.record_id) for kind in kinds),
    ).subquery()
