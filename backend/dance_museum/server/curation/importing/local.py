"""Imports from the command line, where a catalogue may name any file on this machine, or an https address."""

import os
import tempfile
from contextlib import ExitStack
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from dance_museum import video
from dance_museum.server.curation.importing.delivery import Bundle, Delivery, from_files, note
from dance_museum.server.curation.importing.paths import is_litter
from dance_museum.server.curation.importing.sheets import Row, Sheet, is_sheet, read_sheet
from dance_museum.server.curation.importing.zips import is_zip
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal


def from_path(path: Path, stack: ExitStack) -> Delivery:
    if path.is_dir():
        return _from_folder(path, stack)
    if is_zip(path.name):
        return from_files([_file(path, path.name)], stack)
    if is_sheet(path.name):
        return _from_catalogue(path, stack)
    return Delivery(
        Sheet([Row(1, {"file": path.name})]),
        lambda name: _file(path, name),
        besides=lambda _: [file.name for file in _within(path.parent, "*") if file.name != path.name],
        unnamed=f"Beside {path.name}, and left out as only that was asked for",
    )


def _from_folder(folder: Path, stack: ExitStack) -> Delivery:
    files, passed = [], []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file():
            files.append(_file(path, name))
        elif path.is_symlink() or not (path.is_dir() and os.access(path, os.R_OK)):
            passed.append(name)
    delivery = from_files(files, stack)
    if passed:
        delivery.sheet.notes.append(note("Links to folders, and what cannot be opened, were left out", passed))
    return delivery


def _from_catalogue(path: Path, stack: ExitStack) -> Delivery:
    folder, downloads = path.parent, Path(stack.enter_context(tempfile.TemporaryDirectory()))
    near = {file.relative_to(folder).as_posix(): file for pattern in ("*", "*/*") for file in _within(folder, pattern)}

    @cache
    def neighbours() -> Bundle:
        return Bundle(_file(file, name) for name, file in near.items())

    @cache
    def find(written: str) -> Incoming | None:
        if "://" in written:
            return _download(written, downloads)
        exact = folder / written.replace("\\", "/")
        return _file(exact, written) if exact.is_file() else neighbours().find(written)

    def find_attachment(written: str) -> Incoming | None:
        # An attachment may be shown, so somebody else's catalogue must not reach this machine's other files.
        exact = folder / written.replace("\\", "/")
        return find(written) if _lies_in(folder, exact) else neighbours().find(written)

    def besides(used: list[Incoming]) -> list[str]:
        """The folder may be a whole disk, so this looks one level down, and beside the files that rows name."""
        root = folder.resolve()
        taken = {(folder / file.path.replace("\\", "/")).resolve() for file in used} | {path.resolve()}
        deeper = {file.parent for file in taken if root in file.parents[2:]}
        seen = near | {file.relative_to(root).as_posix(): file for each in deeper for file in _within(each, "*")}
        return [name for name, file in seen.items() if file.resolve() not in taken]

    return Delivery(read_sheet(_file(path, path.name)), find, find_attachment, besides)


def _within(folder: Path, pattern: str) -> list[Path]:
    return [file for file in folder.glob(pattern) if _lies_in(folder, file)]


def _lies_in(folder: Path, file: Path) -> bool:
    if not os.path.isfile(file):  # noqa: PTH113  (Path.is_file raises where it may not look)
        return False
    folder, file = folder.resolve(), file.resolve()
    return file.is_relative_to(folder) and not is_litter(file.relative_to(folder).as_posix())


def _file(path: Path, name: str) -> Incoming:
    return Incoming(name, path.stat().st_size, lambda: path.open("rb"))


class _HttpsRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> Request | None:
        return super().redirect_request(*arguments) if arguments[-1].startswith("https://") else None


def _download(address: str, folder: Path) -> Incoming:
    if not address.lower().startswith("https://"):
        raise Refusal(f"{address} is not an https address.")
    try:
        with (
            build_opener(_HttpsRedirects).open(address, timeout=60) as reply,
            tempfile.NamedTemporaryFile(dir=folder, delete=False) as saved,
        ):
            while saved.tell() <= video.LIMITS.max_bytes and (chunk := reply.read(1 << 20)):
                saved.write(chunk)
            if reply.length and saved.tell() <= video.LIMITS.max_bytes:
                raise Refusal(f"The download of {address} broke off.")
    except (OSError, HTTPException, ValueError) as error:
        raise Refusal(f"{address} could not be downloaded: {error}") from None
    return _file(Path(saved.name), unquote(urlsplit(address).path))
