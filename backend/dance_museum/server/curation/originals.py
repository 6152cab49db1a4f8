"""Taking in the files that curators send. They are stored under their SHA-256 and never change."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Any

from fastapi import UploadFile
from sqlalchemy import Subquery, select, union_all
from sqlalchemy.orm import Session

from dance_museum import video
from dance_museum.motion import MAX_BYTES
from dance_museum.motion.formats import HEAD_BYTES, recognise
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.catalogue.tables import Attachment, Recording
from dance_museum.server.curation import sources
from dance_museum.server.curation.tables import FormerFile
from dance_museum.server.errors import Refusal, TooLarge

#: A stored file that no record has claimed is removed after these seconds, and the time that a slow store needs.
CLAIM_SECONDS = 20
SLOW_BYTES_PER_SECOND = 10_000_000


@dataclass
class Incoming:
    """A file that is not stored yet. `path` is its name, with any folders, as its sender knows it."""

    path: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    claimed: bool = field(default=False, init=False)

    @classmethod
    def of_bytes(cls, path: str, content: bytes) -> "Incoming":
        return cls(path, len(content), lambda: io.BytesIO(content))

    @classmethod
    def of_upload(cls, upload: UploadFile) -> "Incoming":
        def rewound() -> AbstractContextManager[IO[bytes]]:
            upload.file.seek(0)
            return nullcontext(upload.file)

        return cls(upload.filename or "capture", upload.size or 0, rewound)

    @property
    def name(self) -> str:
        return one_line(self.path.replace("\\", "/").rpartition("/")[2])[-255:]

    @cached_property
    def sha256(self) -> str:
        with self.open() as stream:
            return storage.digest(stream)

    @cached_property
    def format(self) -> str | None:
        """The format of capture that its first bytes show."""
        with self.open() as stream:
            return recognise(stream.read(HEAD_BYTES))

    def _is_film(self) -> bool:
        with self.open() as stream:
            return video.is_film(stream.read(64))

    def columns(self, limit: int | None = None) -> dict[str, Any]:
        """The columns that describe this file, once its size has passed. The usual limit is a capture's or a film's."""
        limit = limit or (video.LIMITS.max_bytes if self.size > MAX_BYTES and self._is_film() else MAX_BYTES)
        if self.size == 0:
            raise Refusal(f"{self.name} is empty.")
        if self.size > limit:
            raise TooLarge(f"{self.name} has {self.size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB.")
        return {"file_name": self.name, "sha256": self.sha256}

    def claim(self, session: Session) -> None:
        """Keep a file that was `stored_ahead`, for an attachment of this transaction."""
        jobs.cancel(session, self.sha256, "remove_unused_file")
        sources.mark(session, self.sha256, erased=False)
        self.claimed = True

    def claim_as_source(self, session: Session) -> None:
        self.claim(session)
        sources.register(session, self.sha256, self.size)


def _write(file: Incoming) -> None:
    with file.open() as stream:
        storage.write(storage.original_key(file.sha256), stream)


def stored_digest(key: str) -> str | None:
    """The SHA-256 of a stored file as it is now, or None if it is missing."""
    try:
        with storage.open_file(key) as stream:
            return storage.digest(stream)
    except FileNotFoundError:
        return None


@contextmanager
def stored_ahead(session: Session, files: Iterable[Incoming]) -> Iterator[None]:
    """Copy files into the store, and only then take the catalogue's lock, so that no writer waits for them.

    The block calls `claim` for those that it keeps, and commits. The others are removed again, even if this process
    dies. A damaged copy is written over: sending a file again mends the store.
    """
    sent = list(files)
    distinct = {file.sha256: file for file in sent}
    new = {sha256: file for sha256, file in distinct.items() if stored_digest(storage.original_key(sha256)) != sha256}
    _remove_later(session, set(new), CLAIM_SECONDS + sum(file.size for file in new.values()) / SLOW_BYTES_PER_SECOND)
    try:
        missing = list(new.values())
        while True:
            for file in missing:
                _write(file)
            changes.lock(session)
            # Until the lock was ours, a job could remove one as a file that nothing names.
            missing = [file for file in distinct.values() if not storage.exists(storage.original_key(file.sha256))]
            if not missing:
                break
            session.rollback()
        yield
    except Refusal:
        session.rollback()
        _remove_later(session, set(new))
        raise
    _remove_later(session, new.keys() - {file.sha256 for file in sent if file.claimed})


def _remove_later(session: Session, files: set[str], delay: float = 0) -> None:
    if files:
        # `claim` deletes these jobs in no fixed order, which without the lock could deadlock.
        changes.lock(session)
        for sha256 in files:
            jobs.enqueue(session, "remove_unused_file", sha256, delay)
        session.commit()


def needed_originals() -> Subquery:
    """The `sha256` and `file_name` of every file that a record names, or can be restored to."""
    kinds = (Recording, Attachment)
    return union_all(
        *(select(kind.sha256, kind.file_name).where(kind.sha256.is_not(None)) for kind in kinds),
        *(
            select(FormerFile.sha256, FormerFile.file_name).join(kind, kind.id == FormerFile.record_id)
            for kind in kinds
        ),
    ).subquery()
