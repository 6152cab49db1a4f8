"""Reading a catalogue, from a workbook or delimited text, into rows."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import islice

import charset_normalizer

from dance_museum.server.curation.importing import grids
from dance_museum.server.curation.importing.columns import TELLING, known_heading
from dance_museum.server.curation.importing.grids import Line
from dance_museum.server.curation.importing.paths import IMPLIED_ENDINGS, is_film
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal, TooLarge

TEXT_ENDINGS = (".csv", ".tsv", ".txt")
#: The last three cannot be read. They are here so that they are refused, and not passed over.
ENDINGS = (*TEXT_ENDINGS, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers", ".gsheet")
MAX_ROWS = 100_000
MAX_COLUMNS = 256
#: The heading row must be among this many filled rows at the top, and within this many bytes of text.
HEADING_ROWS, HEADING_BYTES = 30, 100_000
#: A catalogue has one of these, to say which recording a row is.
_KEYS = {"file", "identifier", "id"}
#: To pass over a sheet with one of these could show what it was meant to withhold.
_WITHHOLDING = {"status", "pseudonym", "consent", "details_public", "downloadable", "community_notice"}
_SPILLS = "The row has more cells than there are headings. Put text that holds the separator in quotes."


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


def is_sheet(path: str) -> bool:
    return path.lower().endswith(ENDINGS)


def read_sheet(file: Incoming) -> Sheet:
    data = _content(file)
    if not data.startswith(grids.WORKBOOK_STARTS):
        return _rows(_delimited(data, file), file.path)
    book = grids.workbook_grids(data, file.path)
    found = [grid for grid in book if _resembles(grid.lines)] or [grid for grid in book if _heading_row(grid.lines)[0]]
    if len(found) > 1:
        titles = ", ".join(f"“{grid.title}”" for grid in found)
        raise Refusal(f"{file.path} has several sheets that look like a catalogue: {titles}. Keep one.")
    sheet = _rows(found[0].lines if found else [], file.path)
    others = [grid for grid in book if grid is not found[0] and (grid.lines or grid.hidden)]
    if titles := ", ".join(f"“{grid.title}”{' (hidden)' * grid.hidden}" for grid in others):
        sheet.notes.append(f"Only the sheet “{found[0].title}” of {file.path} was read, and not {titles}.")
    return sheet


def resembles_catalogue(file: Incoming) -> bool:
    """Whether it was meant for the museum, and is no README or table of other things. Refused if nobody can tell."""
    with file.open() as stream:
        start = stream.read(HEADING_BYTES)
    if start.startswith(grids.WORKBOOK_STARTS):
        return any(_resembles(grid.lines) for grid in grids.workbook_grids(_content(file), file.path))
    return bool(start) and _resembles(_top(start, file)[1], may_be_prose=file.name.lower().endswith(".txt"))


def _resembles(lines: list[Line], may_be_prose: bool = False) -> bool:
    for index, line in enumerate(lines[:HEADING_ROWS]):
        known, filled = _known(line), len(line.cells)
        # A sentence may list the columns too, but no row of its width follows it.
        if may_be_prose and index and (filled < 2 or [line.width] != [row.width for row in lines[index + 1 :][:1]]):
            continue
        if "file" in known or (filled > 1 and (known & _WITHHOLDING or (_is_keyed(known) and 2 * len(known) > filled))):
            return True
    return False


def _content(file: Incoming) -> bytes:
    file.columns(grids.MAX_BYTES)
    with file.open() as stream:
        return stream.read()


def _known(line: Line) -> set[str]:
    return set(filter(None, map(known_heading, islice(line.cells.values(), MAX_COLUMNS))))


def _is_keyed(known: set[str]) -> bool:
    """A catalogue of records with no capture may have only their films or pictures, beside a title or a dance."""
    return bool(known & _KEYS or (known & set(TELLING) and known & {"title", "dance"}))


def _heading_row(lines: list[Line]) -> tuple[int, int]:
    """How many known headings the likeliest heading row has, and its index."""
    best = (0, 0)
    for index, known in enumerate(map(_known, lines[:HEADING_ROWS])):
        if _is_keyed(known) and len(known) > best[0]:
            best = len(known), index
    return best


def _rows(lines: list[Line], name: str) -> Sheet:
    count, top = _heading_row(lines)
    if not count:
        raise Refusal(f"{name} has no column headed “file”, “identifier” or “id” in its first {HEADING_ROWS} rows.")
    if len(lines) - top - 1 > MAX_ROWS:
        raise TooLarge(f"{name} has more than {MAX_ROWS:,} rows. Split it.")
    if wide := next((line for line in lines[top:] if max(line.cells) >= MAX_COLUMNS), None):
        raise TooLarge(f"Row {wide.number} of {name} has a cell beyond the limit of {MAX_COLUMNS} columns.")
    written = lines[top].cells
    columns = {column: heading for column, text in written.items() if (heading := known_heading(text))}
    headings = list(columns.values())
    if twice := [heading for heading in headings if headings.count(heading) > 1]:
        raise Refusal(f"{name} has two columns for “{twice[0]}”. Keep one.")
    rows, width, unheaded = [], lines[top].width, set()
    for line in lines[top + 1 :]:
        cells = {heading: line.cells[column] for column, heading in columns.items() if column in line.cells}
        faults = [f"{columns[column]}: {fault}." for column, fault in line.faults.items() if column in columns]
        if width and max(line.cells) >= width:
            faults.append(_SPILLS)
        else:
            unheaded |= line.cells.keys() - written.keys()
        if cells and not _repeats_headings(cells):
            rows.append(Row(line.number, cells, faults[0] if faults else ""))
    unknown = [f"“{text[:60]}”" for column, text in written.items() if column not in columns]
    unknown += [f"column {column + 1} (no heading)" for column in sorted(unheaded)]
    notes = [f"These columns are not known, and were left out: {', '.join(unknown)}."] if unknown else []
    return Sheet(rows, notes, headings)


def _repeats_headings(cells: dict[str, str]) -> bool:
    keys = cells.keys() & _KEYS
    return bool(keys) and all(known_heading(cells[key]) == key for key in keys)


def _top(data: bytes, file: Incoming) -> tuple[str, list[Line]]:
    """The separator that gives the most known headings, and the first rows."""
    # Known headings are ASCII, so this finds them in any encoding.
    text = data[:HEADING_BYTES].replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")
    tops = {separator: _first_lines(text, separator, HEADING_ROWS) for separator in ",;\t|"}
    separator = max(tops, key=lambda each: (_heading_row(tops[each])[0], _resembles(tops[each])))
    if not (file.name.lower().endswith(TEXT_ENDINGS) or _heading_row(tops[separator])[0]):
        raise grids.unreadable(file.path)
    return separator, tops[separator]


def _first_lines(text: str, separator: str, count: int) -> list[Line]:
    return list(islice(grids.delimited_lines(io.StringIO(text, newline=""), separator), count))


def _delimited(data: bytes, file: Incoming) -> list[Line]:
    name, separator = file.path, _top(data, file)[0]
    # A legacy code page cannot be told from another, and a wrong guess would garble names without a word.
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=1).best()
    if decoded is None:
        raise Refusal(f"{name} is not in the UTF-8 encoding. Save it as “CSV UTF-8” or as xlsx.")
    try:
        lines = _first_lines(str(decoded), separator, MAX_ROWS + HEADING_ROWS + 1)
    except csv.Error as error:
        raise Refusal(f"{name} cannot be read as CSV: {error}. Look for a quotation mark that is not closed.") from None
    _refuse_open_quotes(lines, separator, name)
    return lines


def _lists_films(text: str) -> bool:
    """The files of a cell under `video` may stand on a line each."""
    return all(is_film(line.strip("; ")) for line in text.splitlines())


def _refuse_open_quotes(lines: list[Line], separator: str, name: str) -> None:
    """A quotation mark that is never closed swallows the rows below it into one cell."""
    if lines and "exported" in lines[0].cells.values():
        return
    endings = "|".join(map(re.escape, IMPLIED_ENDINGS))
    file_cell = re.compile(rf"({endings})\s*({re.escape(separator)}|$)", re.I | re.M)
    for line in lines:
        for text in line.cells.values():
            if "\n" in text and file_cell.search(text.partition("\n")[2]) and not _lists_films(text):
                raise Refusal(f"Row {line.number} of {name} has a quotation mark that is not closed.")
