"""Reading a catalogue, CSV or xlsx, into rows."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice
from typing import Any

import charset_normalizer

from dance_museum.server.curation.importing.columns import known_heading
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal, TooLarge
from dance_museum.server.spreadsheets import unguarded

ENDINGS = (".csv", ".tsv", ".xlsx")
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 256
#: The heading row must be within this many rows of the top.
HEADING_ROWS = 30

Grid = list[list[str]]


class NotACatalogue(Refusal):
    """A readable spreadsheet about something else."""


@dataclass
class Row:
    """`number` is the row's as a spreadsheet shows it; `cells` holds those that are filled, by column."""

    number: int
    cells: dict[str, str]
    fault: str = ""


@dataclass
class Sheet:
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    #: The known columns that the sheet has, by which an emptied cell is told from a missing column.
    headings: list[str] = field(default_factory=list)


def read_sheet(file: Incoming) -> Sheet:
    file.columns(MAX_BYTES)
    with file.open() as stream:
        data = stream.read()
    grids = _workbook(data, file.name) if data.startswith(b"PK\3\4") else {file.name: _delimited(data, file.name)}
    catalogues = {title: grid for title, grid in grids.items() if _heading_row(grid)[0]}
    if not catalogues:
        raise NotACatalogue(f"{file.name} has no column headed “file” in its first {HEADING_ROWS} rows.")
    if len(catalogues) > 1:
        raise Refusal(f"{file.name} has several sheets with a “file” column: {', '.join(catalogues)}. Keep one.")
    return _rows(next(iter(catalogues.values())), file.name)


def _heading_row(grid: Iterable[list[str]]) -> tuple[int, int]:
    """How many known headings the likeliest heading row has, and its index."""
    best = (0, 0)
    for index, cells in enumerate(islice(grid, HEADING_ROWS)):
        known = {known_heading(text) for text in cells[:MAX_COLUMNS]} - {None}
        if "file" in known and len(known) > best[0]:
            best = len(known), index
    return best


def _rows(grid: Grid, name: str) -> Sheet:
    if len(grid) > MAX_ROWS + HEADING_ROWS:
        raise TooLarge(f"{name} has more than {MAX_ROWS:,} rows. Split it.")
    top = _heading_row(grid)[1]
    written = [text.strip() for text in grid[top]]
    headings = [known_heading(text) for text in written[:MAX_COLUMNS]]
    if twice := [heading for heading in headings if heading and headings.count(heading) > 1]:
        raise Refusal(f"{name} has two columns for “{twice[0]}”. Keep one.")
    rows = []
    for number, line in enumerate(grid[top + 1 :], top + 2):
        cells = {
            heading: text.strip() for heading, text in zip(headings, line, strict=False) if heading and text.strip()
        }
        if cells and known_heading(cells.get("file", "")) != "file":
            spills = any(text.strip() for text in line[len(written) :])
            fault = "The row has more cells than there are headings. Put text that holds the separator in quotes."
            rows.append(Row(number, cells, fault if spills else ""))
    unknown = [f"“{text[:60]}”" for text, heading in zip(written, headings, strict=False) if text and not heading]
    notes = [f"These columns are not known, and were left out: {', '.join(unknown)}."] if unknown else []
    return Sheet(rows, notes, [heading for heading in headings if heading])


def _delimited(data: bytes, name: str) -> Grid:
    # A legacy code page cannot be told from another, and a wrong guess would garble names without a word.
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=1).best()
    if decoded is None:
        raise Refusal(f"{name} is not in the UTF-8 encoding. Save it as “CSV UTF-8” or as xlsx.")
    text = str(decoded)

    def lines(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    try:
        separator = max(",;\t|", key=lambda separator: _heading_row(lines(separator))[0])
        grid = [[unguarded(cell) for cell in line] for line in islice(lines(separator), MAX_ROWS + HEADING_ROWS + 1)]
    except csv.Error as error:
        raise Refusal(f"{name} cannot be read as CSV: {error}. Look for a quotation mark that is not closed.") from None
    _refuse_open_quotes(grid, separator, name)
    return grid


def _refuse_open_quotes(grid: Grid, separator: str, name: str) -> None:
    """A quotation mark that is never closed swallows the rows below it into one cell."""
    if grid and "exported" in grid[0]:
        return
    for number, line in enumerate(grid, 1):
        for text in line:
            if "\n" in text and re.search(rf"\.bvh\s*({re.escape(separator)}|$)", text.partition("\n")[2], re.I | re.M):
                raise Refusal(f"Row {number} of {name} has a quotation mark that is not closed.")


def _workbook(data: bytes, name: str) -> dict[str, Grid]:
    # Imported here, so that a site which is sent no workbook stays small.
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLarge(f"{name} unpacks to more than {MAX_UNPACKED_BYTES / 1e6:.0f} MB.")
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _worksheet(sheet, archive.read(sheet._worksheet_path)) for sheet in shown}
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise Refusal(f"{name} cannot be read as an xlsx workbook: {error}") from None


def _worksheet(sheet: Any, xml: bytes) -> Grid:
    from openpyxl.utils import range_boundaries

    # The stated size of a sheet is often wrong, and formatted empty rows may run to its very end.
    sheet.reset_dimensions()
    grid = [[_text(value) for value in row[:MAX_COLUMNS]] for row in sheet.iter_rows(values_only=True)]
    while grid and not any(grid[-1]):
        grid.pop()
    # A cell merged down a column speaks for each of its rows. Read-only openpyxl does not report merges.
    for merged in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        left, top, _, bottom = (int(bound or 0) for bound in range_boundaries(merged.decode()))
        if top <= len(grid) and left <= len(grid[top - 1]):
            for line in grid[top:bottom]:
                line.extend([""] * (left - len(line)))
                line[left - 1] = grid[top - 1][left - 1]
    width = max(map(len, grid), default=0)
    for line in grid[:HEADING_ROWS]:
        line.extend([""] * (width - len(line)))
    return grid


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
