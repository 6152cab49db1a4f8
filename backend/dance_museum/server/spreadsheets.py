"""CSV and xlsx files in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# Text that already starts with apostrophes gains one too, so that `unguarded` gives back exactly what was written.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# An xlsx writes as _x000D_ what XML cannot hold, and so also the underscore of a text that looks like that.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the byte order mark that Excel needs."""
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Iterable[Sequence[str]]) -> bytes:
    # Imported here, so that a site which is asked for no workbook stays small.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Catalogue")
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> object:
        text = _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text_cell(text) for text in row])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
