"""Stored files, in a folder or an S3-compatible store.

`originals/` holds uploads under their SHA-256 and never changes. Everything else can be rebuilt; what derives from one
recording lies under `derived/<recording id>/` and is removed with it.
"""

import contextlib
import hashlib
import io
import os
import shutil
import uuid
from typing import IO

import fsspec
from fsspec.implementations.local import LocalFileSystem

from dance_museum.server.settings import per_museum, settings


@per_museum
def _store() -> tuple[fsspec.AbstractFileSystem, str]:
    # Other processes write to the store too, so a remembered listing would be wrong.
    return fsspec.url_to_fs(settings().storage_url or str(settings().local_file("files")), use_listings_cache=False)


def _locate(key: str) -> tuple[fsspec.AbstractFileSystem, str]:
    system, root = _store()
    return system, f"{root.rstrip('/')}/{key}"


def original_key(sha256: str) -> str:
    return f"originals/{sha256[:2]}/{sha256}"


def derived_key(recording_id: str, name: str = "") -> str:
    return f"derived/{recording_id}/{name}"


def digest(stream: IO[bytes]) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]


def write(key: str, content: bytes | IO[bytes]) -> None:
    """Store a file durably. Readers see all of it or none."""
    system, path = _locate(key)
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    if not isinstance(system, LocalFileSystem):
        with system.open(path, "wb") as target:
            shutil.copyfileobj(source, target)
        return
    system.makedirs(path.rpartition("/")[0], exist_ok=True)
    partial = f"{path}.{uuid.uuid4().hex}.partial"
    try:
        with system.open(partial, "wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        system.mv(partial, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            system.rm_file(partial)


def read(key: str) -> bytes:
    system, path = _locate(key)
    return system.cat_file(path)


def open_file(key: str) -> IO[bytes]:
    """A seekable stream."""
    system, path = _locate(key)
    return system.open(path, "rb")


def exists(key: str) -> bool:
    system, path = _locate(key)
    return system.exists(path)


def keys(folder: str) -> list[str]:
    """Every key under a folder."""
    system, path = _locate(folder)
    return [found.removeprefix(_locate("")[1]) for found in system.find(path)]


def remove(key: str) -> None:
    """Remove a file, or a folder with all that it holds, if it is there."""
    system, path = _locate(key)
    with contextlib.suppress(FileNotFoundError):
        system.rm(path, recursive=True)
