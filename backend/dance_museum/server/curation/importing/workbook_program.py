"""A program for `motion.isolation` that reads a workbook's sheets and filled rows.

calamine holds a sheet as a full rectangle, and aborts its process when memory runs out. So one far-away cell, or one
text repeated a million times, must meet a limit in a process of its own. It imports nothing of the museum's.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from datetime import time
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

#: For each row, the columns in which a merged cell begins, and the last row that each covers. All count from 0.
Merges = dict[int, dict[int, int]]
#: A row's number from 1, then its texts and its faults, each with its column.
Row = tuple[int, list[tuple[int, str]], list[tuple[int, str]]]
_ROWS_AT_ONCE = 1000


def main(data: bytes, characters: int) -> Iterator[str | dict[str, object] | list[Row]]:
    """The cell of a formula that has no value, or else each sheet's title and then its rows. Raises `ValueError`."""
    try:
        yield from [cell] if (cell := _unsaved_formula(data)) else _sheets(io.BytesIO(data), characters)
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(str(error)) from None


def _sheets(file: io.BytesIO, characters: int) -> Iterator[dict[str, object] | list[Row]]:
    book, ods_merges = CalamineWorkbook.from_filelike(file), _ods_merges(file)
    for index, about in enumerate(book.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        hidden = about.visible != SheetVisibleEnum.Visible
        yield {"title": about.name, "hidden": hidden}
        if not hidden:
            sheet = book.get_sheet_by_index(index, load_merged_cells=ods_merges is None)
            merges = _merges(sheet) if ods_merges is None else ods_merges[index]
            characters = yield from _rows(sheet, merges, characters)
            del sheet


def _unsaved_formula(data: bytes) -> str | None:
    """Programs that write xlsx without calculating leave a formula no value, and calamine reads that as a blank."""
    if not data.startswith(b"PK"):
        return None
    # An empty text is a value, and its cell says so by its type.
    unsaved = re.compile(
        rb'<c (?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
    )
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", name)):
        with archive.open(name) as sheet:
            text = b""
            while piece := sheet.read(1 << 20):
                text = text[-(1 << 16) :] + piece
                if b"<f" in text and (found := unsaved.search(text)):
                    return found[1].decode()
    return None


def _rows(sheet: CalamineSheet, merges: Merges, characters: int) -> Generator[list[Row], None, int]:
    """Returns how many characters may still be given."""
    batch: list[Row] = []
    above: dict[int, tuple[int, object]] = {}
    # Rows are counted from the sheet's top, but columns from the first that is used.
    left = sheet.start[1] if sheet.start else 0
    rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.start else []
    for row, values in enumerate(rows):
        filled = {column: value for column, value in enumerate(values, left) if value != "" and _text(value).strip()}
        for column, bottom in merges.get(row, {}).items():
            above[column] = bottom, filled.get(column, "")
        if filled:
            # A cell merged down a column speaks for each of its rows.
            filled |= {column: value for column, (bottom, value) in above.items() if row <= bottom and value != ""}
            faults = [(column, fault) for column, value in filled.items() if (fault := _fault(value))]
            cells = [(column, _text(value)) for column, value in filled.items()]
            if (characters := characters - sum(len(text) for _, text in cells)) < 0:
                raise MemoryError
            batch.append((row + 1, cells, faults))
        if len(batch) == _ROWS_AT_ONCE:
            yield batch
            batch = []
    yield batch
    return characters


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value or "#VALUE!"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _fault(value: object) -> str:
    if isinstance(value, CellError):
        return f"the cell holds the spreadsheet error {_text(value)}"
    # A date before 1900 is a negative number in a workbook, of which calamine gives only the time of day.
    return "the cell holds a time of day, or a date before 1900. Write it as text" if isinstance(value, time) else ""


def _merges(sheet: CalamineSheet) -> Merges:
    merges: Merges = defaultdict(dict)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merges[top][left] = bottom
    return merges


def _ods_merges(file: io.BytesIO) -> list[Merges] | None:
    """Those of each sheet, which calamine does not report. None if the workbook is of another kind."""
    if not (file.getvalue().startswith(b"PK") and "content.xml" in (archive := zipfile.ZipFile(file)).namelist()):
        return None
    sheets: list[Merges] = []
    row = next_row = column = 0

    def begin(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, next_row, column
        if tag == "table:table":
            sheets.append(defaultdict(dict))
            next_row = 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                sheets[-1][row][column] = row + rows - 1
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = begin
    parser.ParseFile(archive.open("content.xml"))
    return sheets
