"""Opening the ZIPs of one import, and those inside them, within limits that they share."""

import posixpath
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from typing import IO

from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal, TooLarge

MAX_MEMBERS = 200_000
#: A ZIP in a ZIP in a ZIP.
MAX_DEPTH = 3
#: ZIPs may unpack to this many times their size (a BVH packs 3 to 20 times), and always to `FREELY_UNPACKED_BYTES`.
MAX_RATIO = 100
FREELY_UNPACKED_BYTES = 100_000_000


def is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


class Unpacker:
    """Members are read from their archive when needed. None is written under its name, so no name leads outside."""

    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.sent = self.unpacked = self.count = 0
        self.folder = stack.enter_context(tempfile.TemporaryDirectory())
        # There may be more inner ZIPs than a process can hold open.
        self.copied = lru_cache(16)(zipfile.ZipFile)
        stack.callback(self.copied.cache_clear)

    def members(self, file: Incoming, depth: int) -> list[Incoming]:
        """`depth` is 1 for a ZIP that was sent. One inside another counts as a folder of its name."""
        if depth > MAX_DEPTH:
            raise TooLarge(f"{file.path} is a ZIP inside {MAX_DEPTH} others, which is too deep. Unpack it.")
        try:
            archive = self._sent(file) if depth == 1 else self._inner(file)
            members = [member for member in archive().infolist() if not member.is_dir()]
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise Refusal(f"{file.path} is not a ZIP file, or is cut short.") from None
        self.count += len(members)
        self.unpacked += sum(member.file_size for member in members)
        if self.count > MAX_MEMBERS:
            raise TooLarge(f"With {file.path}, the ZIPs hold more than {MAX_MEMBERS:,} files.")
        if self.unpacked > max(FREELY_UNPACKED_BYTES, MAX_RATIO * self.sent):
            raise TooLarge(f"With {file.path}, what was sent would unpack to more than {MAX_RATIO} times its size.")
        folder = "" if depth == 1 else f"{posixpath.splitext(file.path)[0]}/"
        return [Incoming(folder + _name(each), each.file_size, partial(_member, archive, each)) for each in members]

    def _sent(self, file: Incoming) -> Callable[[], zipfile.ZipFile]:
        self.sent += file.size
        archive = self.stack.enter_context(zipfile.ZipFile(self.stack.enter_context(file.open())))
        return lambda: archive

    def _inner(self, file: Incoming) -> Callable[[], zipfile.ZipFile]:
        """It is copied out, because each step back in a packed stream would unpack that from its start."""
        with file.open() as stream, tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        return partial(self.copied, copy.name)


def _name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without saying so, and zipfile then reads them as code page 437."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


@contextmanager
def _member(archive: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    # zipfile bounds what it inflates by a member's stated size, but not what bzip2 or LZMA give it.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise Refusal(f"{member.filename} is encrypted, or packed by an unusual method. Make a plain ZIP.")
    try:
        with archive().open(member) as stream:
            yield stream
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise Refusal(f"{member.filename} is damaged inside its ZIP.") from None
