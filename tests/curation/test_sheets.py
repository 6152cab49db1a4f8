import io
import sys
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from dance_museum.server.curation.importing import sheets
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal, TooLarge
from dance_museum.server.spreadsheets import write_csv, write_xlsx
from tests.support.importing import exported, outcomes, send
from tests.support.workbooks import ods, ods_cell, ods_row, xls, xlsx

each_workbook = pytest.mark.parametrize("workbook", [xlsx, xls, ods])


def read(content, name="list.csv"):
    return sheets.read_sheet(Incoming.of_bytes(name, content))


def cells(content):
    return [row.cells for row in read(content).rows]


@each_workbook
def test_a_workbook_gives_what_its_cells_show(workbook):
    rows = [
        [],
        [None, "Our dances"],
        [None, "File", "Identifier", "Dance", "Date", "Frame rate", "Story", "Notes", "Pseudonym"],
        [None, "a.bvh", 7, "Ζεϊμπέκικο", date(1998, 3, 12), 29.97, "One\nTwo", "x"],
        [None, " b.bvh ", "007"],
        [],
        [None, "c.bvh", None, None, None, None, None, None, None, "stray"],
    ]
    sheet = read(workbook(rows, merged=[(3, 5, 3)]))
    first = {"identifier": "7", "date": "1998-03-12", "frame_rate": "29.97", "story": "One\nTwo"}
    assert [(row.number, row.cells, row.fault) for row in sheet.rows] == [
        (4, {"file": "a.bvh", "dance": "Ζεϊμπέκικο", **first}, ""),
        (5, {"file": "b.bvh", "identifier": "007", "dance": "Ζεϊμπέκικο"}, ""),
        (7, {"file": "c.bvh"}, ""),
    ]
    assert sheet.headings == ["file", "identifier", "dance", "date", "frame_rate", "story", "pseudonym"]
    assert sheet.notes == ["These columns are not known, and were left out: “Notes”, column 10 (no heading)."]


def test_a_cell_that_says_nothing_sure_fails_its_row():
    rows = [["file", "date", "notes"], ["#REF!"], ["b.bvh", date(1850, 6, 1)], ["c.bvh", None, "#N/A"]]
    error, early, fine = read(xlsx(rows)).rows
    assert error.fault == "file: the cell holds the spreadsheet error #REF!."
    assert ("before 1900" in early.fault, fine.fault) == (True, "")


def test_escapes_of_xlsx_are_read_and_written():
    assert cells(xlsx([["file", "story"], ["a_x0020_b.bvh", "One_x000D_\nTwo_x000D_"]])) == [
        {"file": "a b.bvh", "story": "One\nTwo"}
    ]
    awkward = ["take_x0041_.bvh", "_x005F_x000D_", "_x000D_x000A_", "_x039B_", "a\x0bb", "=_x0041_"]
    assert cells(write_xlsx([["file"], *([name] for name in awkward)])) == [{"file": name} for name in awkward]


def test_the_other_sheets_of_a_workbook_are_named_or_stop_it():
    rows = [["file"], ["a.bvh"]]
    sheet = read(xlsx(rows, hidden=[["file"], ["old.bvh"]], second=[["id", "camera", "lens"]]), "list.xlsx")
    assert [row.cells for row in sheet.rows] == [{"file": "a.bvh"}]
    assert sheet.notes == ["Only the sheet “Sheet” of list.xlsx was read, and not “Old” (hidden), “Second”."]
    for second in (rows, [["name", "pseudonym"]]):
        with pytest.raises(Refusal, match=r"several sheets.*“Second”"):
            read(xlsx(rows, second=second))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx([["file"]], cells={"XFD1048576": "x"}),
        lambda: xlsx([["file"]], cells={"Z1048576": "x"}),
        lambda: xls([["file"]], cells={(65535, 255): "x"}),
        lambda: ods([["file"]], more=ods_row([ods_cell(None)], 10**6) + ods_row([ods_cell(None)] * 60 + [ods_cell(1)])),
        lambda: ods([["file"]], more=ods_row([ods_cell("x" * 1000, 'table:number-columns-repeated="9"')], 99_000)),
        lambda: xlsx([["file", "story"], ["a", "x" * 30_000], *[["a"]] * 4000], merged=[(1, 4001, 1)]),
    ],
    ids=["last cell", "far cell", "far cell of xls", "far cell of ods", "repeated text", "merged text"],
)
def test_a_small_workbook_cannot_take_much_memory(make):
    with pytest.raises(TooLarge, match="too large to read"):
        read(make())


def test_a_workbook_that_is_truly_large_gets_the_memory_that_it_needs():
    row = [ods_cell("a.bvh"), ods_cell(None, 'table:number-columns-repeated="200"'), ods_cell("x" * 3000)]
    assert len(read(ods([["file"]], more=ods_row(row) * 15_000)).rows) == 15_000


def test_a_workbook_that_would_unpack_too_far_is_not_opened():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "<sst/>")
        archive.infolist()[0].file_size = 60_000_000
    with pytest.raises(TooLarge, match="unpacks to more than"):
        read(stream.getvalue())


@each_workbook
def test_a_workbook_that_is_cut_short_is_refused(workbook):
    with pytest.raises(Refusal, match=r"list\.csv cannot be read"):
        read(workbook([["file"], ["a.bvh"]])[:600])


def test_only_filled_rows_count_towards_the_limit(monkeypatch):
    assert [row.number for row in read(b"file,a,b\nx,,\n" + b",,\n" * 120_000 + b"y,,\n").rows] == [2, 120_003]
    monkeypatch.setattr(sheets, "MAX_ROWS", 2)
    for write in (write_csv, xlsx, ods):
        rows = [*[[" "]] * 40, ["file"], ["a"], *[[" "]] * 40, ["b"]]
        assert cells(write(rows)) == [{"file": "a"}, {"file": "b"}]
        with pytest.raises(TooLarge, match="more than 2 rows"):
            read(write([*rows, ["c"]]))


def test_a_cell_beyond_the_last_column_is_not_lost_without_a_word():
    with pytest.raises(TooLarge, match=r"Row 1 .* 256 columns"):
        read(b"file" + b"," * 300 + b"pseudonym\na.bvh\n")


@pytest.mark.parametrize("key", ["identifier", "id"])
def test_a_sheet_needs_no_file_column(museum, key):
    names = {"id": museum.upload(identifier="w", title="Old"), "identifier": "w"}
    sheet = f"{key},title\n{names[key]},New\n{key},title\n"
    assert outcomes(send(museum, sheet, {}, "titles.csv")) == ["updated"]
    assert exported(museum)[0]["title"] == "New"


def test_a_formula_with_no_saved_value_is_not_taken_for_a_blank():
    book, saved = Workbook(), io.BytesIO()
    for row in (["file", "pseudonym"], ["a.bvh", '="Dancer "&ROW()']):
        book.active.append(row)
    book.save(saved)
    with pytest.raises(Refusal, match=r"cell B2 .* no saved value"):
        read(saved.getvalue())
