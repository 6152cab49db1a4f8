"""Rows as each kind of spreadsheet file. `merged` holds (top, bottom, column), counted from 0."""

import io
import struct
import zipfile
from datetime import date
from xml.sax.saxutils import escape

from openpyxl import Workbook


def xlsx(rows, merged=(), cells=None, hidden=None, second=None):
    book, stream = Workbook(), io.BytesIO()
    sheet = book.active
    for row in rows:
        sheet.append(row)
    for top, bottom, column in merged:
        sheet.merge_cells(start_row=top + 1, end_row=bottom + 1, start_column=column + 1, end_column=column + 1)
    for place, value in (cells or {}).items():
        sheet[place] = value
    for title, state, more in (("Old", "hidden", hidden), ("Second", "visible", second)):
        if more:
            book.create_sheet(title).sheet_state = state
            for row in more:
                book[title].append(row)
    book.save(stream)
    return stream.getvalue()


def ods_cell(value, attributes=""):
    if value is None:
        return f"<table:table-cell {attributes}/>"
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}" {attributes}/>'
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>'
    text = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
    return f'<table:table-cell office:value-type="string" {attributes}>{text}</table:table-cell>'


def ods_row(cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods(rows, merged=(), more=""):
    """It ends, as LibreOffice's do, with empty rows to the foot of the sheet."""
    spans = {(top, column): f'table:number-rows-spanned="{bottom - top + 1}"' for top, bottom, column in merged}
    body = "".join(
        ods_row(ods_cell(value, spans.get((number, column), "")) for column, value in enumerate(row))
        for number, row in enumerate(rows)
    )
    body += more or ods_row([ods_cell(None, 'table:number-columns-repeated="1024"')], 1_048_000)
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {names}><office:body><office:spreadsheet><table:table table:name="Sheet">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


def xls(rows, merged=(), cells=None):
    """BIFF8 records in a compound file with one table of sectors, which is enough for 60 kB."""

    def record(type, layout="", *values, tail=b""):
        data = struct.pack(f"<{layout}", *values) + tail
        return struct.pack("<HH", type, len(data)) + data

    def opening(position):
        styles = record(0xE0, "HH16x", 0, 0) + record(0xE0, "HH16x", 0, 14)
        sheet = record(0x85, "IHBB", position, 0, 5, 0, tail=b"Sheet")
        return record(0x809, "HH12x", 0x600, 5) + record(0x42, "H", 1200) + styles + sheet + record(0xA)

    book = opening(len(opening(0))) + record(0x809, "HH12x", 0x600, 16)
    filled = {(number, column): value for number, row in enumerate(rows) for column, value in enumerate(row)}
    for place, value in (filled | (cells or {})).items():
        if isinstance(value, str):
            book += record(0x204, "HHHHB", *place, 0, len(value), 1, tail=value.encode("utf-16-le"))
        elif isinstance(value, date):
            book += record(0x203, "HHHd", *place, 1, (value - date(1899, 12, 30)).days)
        elif value is not None:
            book += record(0x203, "HHHd", *place, 0, value)
    book += b"".join(record(0xE5, "5H", 1, top, bottom, column, column) for top, bottom, column in merged)
    sectors = max(8, len(book) // 512 + 2)
    book = (book + record(0xA)).ljust(sectors * 512, b"\0")

    def entry(name, type, child, start, size):
        written = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", written, len(written), type, 1, -1, -1, child, start, size)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    table = struct.pack(f"<{sectors + 2}i", -3, -2, *range(3, sectors + 2), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(book))
    return header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + folder.ljust(512, b"\0") + book


def unicode_text(rows):
    return "".join("\t".join(row) + "\r\n" for row in rows).encode("utf-16")
