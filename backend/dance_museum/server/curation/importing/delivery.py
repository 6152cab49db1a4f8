"""Where an import's rows and files come from. An upload can name only the files that came with it."""

import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import IO

from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.curation.importing import sheets
from dance_museum.server.curation.importing.sheets import NotACatalogue, Row, Sheet, read_sheet
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal, TooLarge

CAPTURE_ENDINGS = (".bvh",)
#: What operating systems and office programs leave beside people's files. The browser uses this pattern too.
LITTER = r"(^|[/\\])(\.(?!\.?([/\\]|$))|~\$|__MACOSX|([Tt]humbs\.db|[Dd]esktop\.ini)$)"
MAX_ZIP_MEMBERS = 200_000
#: A ZIP may unpack to this many times its size (a BVH packs 3 to 20 times), and always to `FREELY_UNPACKED_BYTES`.
MAX_ZIP_RATIO = 100
FREELY_UNPACKED_BYTES = 100_000_000


@dataclass
class Delivery:
    sheet: Sheet
    #: The file that a `file` cell names, or None.
    find: Callable[[str], Incoming | None]
    #: The same for attachments, where they may come from fewer places.
    find_attachment: Callable[[str], Incoming | None] | None = None


def _parts(path: str) -> list[str]:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).split("/")


def same_name(written: str, name: str) -> bool:
    return one_line(_parts(written)[-1]).casefold() == name.casefold()


def is_capture(path: str) -> bool:
    return path.lower().endswith(CAPTURE_ENDINGS)


def is_litter(path: str) -> bool:
    return re.search(LITTER, path) is not None


class Bundle:
    """Files that came together, found by the names that people write for them."""

    def __init__(self, files: Iterable[Incoming], folder: str = "") -> None:
        self.folder = folder
        self.by_name: dict[str, list[Incoming]] = defaultdict(list)
        self.named_as: dict[int, list[str]] = {}
        for file in files:
            self.by_name[_parts(file.path)[-1].casefold()].append(file)

    def find(self, written: str) -> Incoming | None:
        wanted = _parts(written)
        alike = self.by_name.get(wanted[-1].casefold()) or self.by_name.get(f"{wanted[-1]}.bvh".casefold(), [])
        beside_sheet = _parts(posixpath.join(self.folder, *wanted))
        # Browsers drop folders, and a sheet may hold its author's whole path: the shorter must end the longer.
        found = [file for file in alike if _parts(file.path) == beside_sheet] or [
            file for file in alike if _same_folders(wanted, _parts(file.path))
        ]
        if len(found) > 1:
            raise Refusal(f"“{written}” could be {' or '.join(file.path for file in found[:3])}. Give its folder too.")
        if found and not _same_folders(self.named_as.setdefault(id(found[0]), wanted), wanted):
            raise Refusal(f"Files in different folders are named {wanted[-1]}. Send them in a ZIP with their folders.")
        return found[0] if found else None


def _same_folders(one: list[str], other: list[str]) -> bool:
    return all(a.casefold() == b.casefold() for a, b in zip(one[-2::-1], other[-2::-1], strict=False))


def from_files(files: Iterable[Incoming], stack: ExitStack) -> Delivery:
    """The catalogue among these files and ZIPs or, with none, a row for each capture."""
    loose = [
        member
        for file in files
        for member in (_unzipped(file, stack) if file.name.lower().endswith(".zip") else [file])
        if not is_litter(member.path)
    ]
    captures = sorted((file for file in loose if is_capture(file.path)), key=lambda file: file.path)
    if catalogue := _catalogue(loose, needed=not captures):
        sheet, folder = catalogue
        return Delivery(_with_unlisted(sheet, captures), Bundle(loose, folder).find)
    if not captures:
        raise Refusal("There is no BVH file, and no CSV or xlsx catalogue, in what was given.")
    by_path = {file.path: file for file in captures}
    if len(by_path) < len(captures):
        raise Refusal("Two files have the same name. Rename one, or send them in a ZIP with their folders.")
    notes = [f"{file.name} has no “file” column, so it was left out." for file in loose if _is_sheet(file)]
    return Delivery(Sheet([Row(number, {"file": path}) for number, path in enumerate(by_path, 1)], notes), by_path.get)


def _is_sheet(file: Incoming) -> bool:
    return file.name.lower().endswith(sheets.ENDINGS)


def _catalogue(files: list[Incoming], needed: bool) -> tuple[Sheet, str] | None:
    candidates = [file for file in files if _is_sheet(file)]
    named_so = [file for file in candidates if file.name.lower().startswith(("catalogue.", "catalog."))]
    found, others = [], []
    for file in named_so or candidates:
        try:
            found.append((file, read_sheet(file)))
        except NotACatalogue as other:
            others.append(other)
    if others and not found and (needed or named_so):
        raise others[0]
    if len(found) > 1:
        raise Refusal(
            f"There are several catalogues: {', '.join(file.path for file, _ in found)}. Import one at a time."
        )
    return (found[0][1], "/".join(_parts(found[0][0].path)[:-1])) if found else None


def _with_unlisted(sheet: Sheet, captures: list[Incoming]) -> Sheet:
    listed = {_parts(row.cells.get("file", ""))[-1].casefold().removesuffix(".bvh") for row in sheet.rows}
    if unlisted := [file.name for file in captures if _parts(file.path)[-1].casefold()[:-4] not in listed]:
        more = f" and {len(unlisted) - 5} more" if len(unlisted) > 5 else ""
        sheet.notes.append(f"Not in the catalogue, and so left out: {', '.join(unlisted[:5])}{more}.")
    return sheet


def _unzipped(file: Incoming, stack: ExitStack) -> list[Incoming]:
    """Members are read from the archive when needed. Nothing is unpacked to disk, so no name can lead outside it."""
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refusal(f"{file.name} is not a ZIP file, or is cut short.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MAX_ZIP_MEMBERS:
        raise TooLarge(f"{file.name} holds more than {MAX_ZIP_MEMBERS:,} files.")
    if sum(member.file_size for member in members) > max(FREELY_UNPACKED_BYTES, MAX_ZIP_RATIO * file.size):
        raise TooLarge(f"{file.name} would unpack to more than {MAX_ZIP_RATIO} times its size.")
    return [Incoming(_member_name(member), member.file_size, partial(_member, archive, member)) for member in members]


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without saying so, and zipfile then reads them as code page 437."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


@contextmanager
def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    # zipfile bounds what it inflates by a member's stated size, but not what bzip2 or LZMA give it.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise Refusal(f"{member.filename} is encrypted, or packed by an unusual method. Make a plain ZIP.")
    try:
        with archive.open(member) as stream:
            yield stream
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise Refusal(f"{member.filename} is damaged inside its ZIP.") from None
