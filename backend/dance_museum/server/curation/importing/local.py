"""Imports from the command line, where a catalogue may name any file on this machine, or an https address."""

import tempfile
from contextlib import ExitStack
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from dance_museum.motion import MAX_BYTES
from dance_museum.server.curation.importing import sheets
from dance_museum.server.curation.importing.delivery import Bundle, Delivery, from_files, is_litter
from dance_museum.server.curation.importing.sheets import Row, Sheet, read_sheet
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal


def from_path(path: Path, stack: ExitStack) -> Delivery:
    if path.is_dir():
        files = [_file(found, found.relative_to(path).as_posix()) for found in path.rglob("*") if found.is_file()]
        return from_files(files, stack)
    if path.suffix.lower() == ".zip":
        return from_files([_file(path, path.name)], stack)
    if path.suffix.lower() not in sheets.ENDINGS:
        return Delivery(Sheet([Row(1, {"file": path.name})]), lambda name: _file(path, name))

    @cache
    def neighbours() -> Bundle:
        found = (file for pattern in ("*", "*/*") for file in path.parent.glob(pattern) if _lies_in(path.parent, file))
        return Bundle(_file(file, file.relative_to(path.parent).as_posix()) for file in found)

    downloads = Path(stack.enter_context(tempfile.TemporaryDirectory()))

    @cache
    def find(written: str) -> Incoming | None:
        if "://" in written:
            return _download(written, downloads)
        exact = path.parent / written.replace("\\", "/")
        return _file(exact, written) if exact.is_file() else neighbours().find(written)

    def find_attachment(written: str) -> Incoming | None:
        # An attachment is shown as it is, so somebody else's catalogue must not reach this machine's other files.
        exact = path.parent / written.replace("\\", "/")
        return find(written) if _lies_in(path.parent, exact) else neighbours().find(written)

    return Delivery(read_sheet(_file(path, path.name)), find, find_attachment)


def _lies_in(folder: Path, file: Path) -> bool:
    folder, file = folder.resolve(), file.resolve()
    return file.is_relative_to(folder) and file.is_file() and not is_litter(file.relative_to(folder).as_posix())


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
            while saved.tell() <= MAX_BYTES and (chunk := reply.read(1 << 20)):
                saved.write(chunk)
            if reply.length and saved.tell() <= MAX_BYTES:
                raise Refusal(f"The download of {address} broke off.")
    except (OSError, HTTPException, ValueError) as error:
        raise Refusal(f"{address} could not be downloaded: {error}") from None
    return _file(Path(saved.name), unquote(urlsplit(address).path))
