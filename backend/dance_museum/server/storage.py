"""Stored files, in a folder or an S3-compatible store.

`originals/` holds uploads under their SHA-256 and never changes. Everything else can be rebuilt; what derives from one
recording lies under `derived/<recording id>/` and is removed with it.
"""

import contextlib
import hashlib
import io
import os
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

import fsspec
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

from dance_museum.server import memory
from dance_museum.server.errors import Refusal
from dance_museum.server.settings import per_museum, settings

#: What is sent to or fetched from S3 at once. The library's own 50 MB would be held for each open file.
_BLOCK = 8 << 20
#: A slow reader holds one such piece of a file. From S3, each costs a request.
_LOCAL_CHUNK, _CHUNK = 1 << 16, 1 << 19


def address() -> str:
    return settings().storage_url or str(settings().local_file("files"))


@per_museum
def _store() -> tuple[fsspec.AbstractFileSystem, str]:
    if not address().startswith("s3://"):
        # Not by way of a URL, in which "::" has a meaning.
        return LocalFileSystem(), LocalFileSystem._strip_protocol(address())
    try:
        # Other processes write to the store too, so a remembered listing would be wrong.
        return fsspec.url_to_fs(address(), use_listings_cache=False, default_block_size=_BLOCK)
    except ImportError:
        raise Refusal('S3 needs the s3 extra: pip install ".[s3]".') from None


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
    (_write_file if isinstance(system, LocalFileSystem) else _write_object)(system, path, source)


def _write_file(system: fsspec.AbstractFileSystem, path: str, source: IO[bytes]) -> None:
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


def _write_object(system: fsspec.AbstractFileSystem, path: str, source: IO[bytes]) -> None:
    target = system.open(path, "wb")
    try:
        shutil.copyfileobj(source, target)
        target.close()
    except BaseException:
        # Closing it, as `with` or the garbage collector would, commits what was written so far.
        target.closed = True
        target.discard()
        raise


def read(key: str) -> bytes:
    """A whole file. A request first reserves the memory for it, and for what it may make of it."""
    with open_for_parts(key) as stream:
        memory.reserve(memory.PER_STORED_BYTE * stream.size)
        return stream.read()


def read_small(keys: Collection[str]) -> dict[str, bytes]:
    """Those of these files that are there. A remote store is asked for all at once."""
    system, paths = _store()[0], [_locate(key)[1] for key in keys]
    found = system.cat_ranges(paths, [None] * len(paths), [None] * len(paths)) if paths else []
    return {key: content for key, content in zip(keys, found, strict=True) if isinstance(content, bytes)}


def open_for_parts(key: str) -> AbstractBufferedFile:
    """A seekable stream that fetches only what is read."""
    system, path = _locate(key)
    return system.open(path, "rb", cache_type="none")


def open_file(key: str) -> IO[bytes]:
    """A seekable stream."""
    system, path = _locate(key)
    return system.open(path, "rb")


@contextlib.contextmanager
def on_disk(key: str) -> Iterator[Path]:
    """A path at which another program can read the file. One in a remote store is fetched for the time being."""
    system, path = _locate(key)
    with system.open(path, "rb") as stream:
        if isinstance(system, LocalFileSystem):
            yield Path(path)
            return
        with scratch_file(stream) as fetched:
            yield fetched


@contextlib.contextmanager
def scratch_file(content: IO[bytes] | None = None) -> Iterator[Path]:
    """A temporary file that a child process can open. On Linux it is in no folder, so even a kill leaves nothing."""
    open_files = Path(f"/proc/{os.getpid()}/fd")
    with (tempfile.TemporaryFile if open_files.is_dir() else tempfile.NamedTemporaryFile)() as file:
        shutil.copyfileobj(content or io.BytesIO(), file)
        file.flush()
        yield open_files / str(file.fileno()) if open_files.is_dir() else Path(file.name)


def chunks(key: str, start: int, end: int) -> Iterator[bytes]:
    """The bytes from `start` up to `end`. No others are fetched."""
    with open_for_parts(key) as stream:
        stream.seek(start)
        step = _LOCAL_CHUNK if isinstance(stream.fs, LocalFileSystem) else _CHUNK
        for position in range(start, end, step):
            yield stream.read(min(step, end - position))


def exists(key: str) -> bool:
    system, path = _locate(key)
    return system.exists(path)


def keys(folder: str) -> list[str]:
    """Every key under a folder."""
    system, path = _locate(folder)
    # Some S3 stores go on listing a folder that has been emptied.
    files = (name for name, found in system.find(path, detail=True).items() if found["type"] != "directory")
    return [name.removeprefix(_locate("")[1]) for name in files]


def remove(key: str) -> None:
    """Remove a file, or a folder with all that it holds, if it is there. A refusal raises."""
    system, path = _locate(key)
    if isinstance(system, LocalFileSystem):
        with contextlib.suppress(FileNotFoundError):
            system.rm(path, recursive=True)
    else:
        # One at a time, because s3fs's `rm` passes over each key that the store refuses.
        for found in keys(key):
            system.rm_file(_locate(found)[1])
