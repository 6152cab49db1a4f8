import csv
import io

import pytest
from openpyxl import Workbook, load_workbook

from dance_museum.server.curation.importing.columns import COLUMNS
from tests.support.importing import FILES, exported, outcomes, send, zipped
from tests.support.museums import both_databases

pytestmark = both_databases

CLEAN = (
    "file,identifier,title,dance,country,first_known,frame_rate\n"
    'waltz.bvh,w,"Wałc, slow",Waltz,Austria,1780s,29.97\n'
    "polka.bvh,p,Polka,Polka,Czechia,1830s,\n"
)


def workbook(rows, merged=()):
    book, stream = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(stream)
    return stream.getvalue()


def test_a_dry_run_saves_nothing_and_a_rerun_updates(museum):
    assert outcomes(send(museum, CLEAN, dry_run=True)) == ["added", "added"]
    assert exported(museum) == []
    report = send(museum, CLEAN)
    assert (outcomes(report), report["notes"]) == (
        ["added", "added"],
        ["Not in the catalogue, and so left out: salsa.bvh."],
    )
    assert outcomes(send(museum, CLEAN)) == ["unchanged", "unchanged"]

    before, revised = exported(museum), CLEAN.replace("1830s", "1840s").replace("29.97", "(clear)")
    dry = send(museum, revised, dry_run=True)
    assert dry["rows"][1]["changes"] == [
        {"record": "the dance “Polka, Czechia”", "column": "first_known", "before": "1830s", "after": "1840s"}
    ]
    assert exported(museum) == before
    assert send(museum, revised)["rows"] == dry["rows"]
    assert [(row["first_known"], row["frame_rate"]) for row in exported(museum)] == [("1780s", ""), ("1840s", "")]


@pytest.mark.parametrize(
    "saved",
    [
        "File;Identifier;Title;Dance;Country;First known;Frame rate\r\n"
        'WALTZ.BVH;w;Wałc, slow;waltz;AUSTRIA;1780s;"29,97"\r\n'
        "polka;p;Polka;Polka;CZ;1830s;n/a\r\n".encode("utf-8-sig"),
        ("Our dances\n\n" + CLEAN.replace("\npolka", "\n,,,\n\nC:\\takes\\polka") + ",,,\n").encode(),
        CLEAN.replace(",", "\t").replace("\t slow", ", slow").encode("utf-16"),
        workbook([["Our dances"], [], *csv.reader(io.StringIO(CLEAN))]),
    ],
    ids=["semicolons", "title and empty rows", "unicode text", "xlsx"],
)
def test_a_sheet_as_people_save_it_says_the_same(museum, saved):
    send(museum, CLEAN)
    assert outcomes(send(museum, saved)) == ["unchanged", "unchanged"]


def test_a_cell_merged_down_a_column_fills_its_rows(museum):
    sheet = workbook([["file", "dance"], ["waltz.bvh", "Waltz"], ["polka.bvh"]], merged=["B2:B3"])
    send(museum, sheet, name="list.xlsx")
    assert [row["dance"] for row in exported(museum)] == ["Waltz", "Waltz"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,title\nwaltz.bvh,Ζορμπάς\n".encode("cp1253"), "UTF-8"),
        ("name,title\nwaltz.bvh,A\n", "no column headed “file”"),
        ("file,title,Title\nwaltz.bvh,A,B\n", "two columns"),
        ('file,title\nwaltz.bvh,"A\npolka.bvh,B\n', "quotation mark"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(museum, sheet, cause):
    assert cause in send(museum, sheet)["detail"]


def test_a_bad_row_names_its_cause_and_stops_no_other(museum):
    sheet = (
        "file,dance,first_known,frame_rate,formation,story\n"
        'waltz.bvh,Waltz,1780s\nwaltz.bvh\nlost.bvh\npolka.bvh,Waltz,1900s\npolka.bvh,New,,"1,200"\n'
        "polka.bvh,New,,,crowd\npolka.bvh,,,,,A story\npolka.bvh,New,1900-1850\n"
        "polka.bvh,New,,,,One,two\nsalsa.bvh,Salsa,long ago\n"
    )
    report = send(museum, sheet)
    causes = [
        "",
        "row 2",
        "not found",
        "differs from row 2",
        "1200 or 1.2",
        "'solo'",
        "names none",
        "ends before",
        "more cells",
        "no years",
    ]
    assert [cause in row["message"] for cause, row in zip(causes, report["rows"], strict=True)] == [True] * 10
    assert outcomes(report) == ["added", *["failed"] * 8, "added"]
    assert [dance["name"] for dance in museum.curator.get("/curation/dances").json()["items"]] == ["Salsa", "Waltz"]


def test_one_name_in_two_countries_is_two_dances(museum):
    sheet = "file,dance,country\nwaltz.bvh,Salsa,Cuba\npolka.bvh,Salsa,U.S.A.\nsalsa.bvh,salsa,\n"
    report = send(museum, sheet)
    assert "Give its country" in report["rows"][2]["message"]
    assert {dance["country_code"] for dance in museum.curator.get("/curation/dances").json()["items"]} == {"CU", "US"}


def test_without_a_catalogue_files_are_known_by_their_content(museum):
    assert outcomes(send(museum, files=zipped({"a/take.bvh": FILES["waltz.bvh"], "__MACOSX/a/._take.bvh": b"x"}))) == [
        "added"
    ]
    again = zipped({"a/renamed.bvh": FILES["waltz.bvh"], "b/take.bvh": FILES["polka.bvh"]})
    assert outcomes(send(museum, files=again, publish=True)) == ["updated", "added"]


def test_publishing_an_import_again_does_not_undo_a_withdrawal(museum):
    id = send(museum, CLEAN, publish=True)["rows"][0]["recording_id"]
    museum.edit(id, status="withdrawn")
    assert outcomes(send(museum, CLEAN, publish=True)) == ["unchanged", "unchanged"]


AWKWARD = dict.fromkeys(COLUMNS, "=HYPERLINK(\"x\"); 'quoted', Ζ") | {
    "identifier": "007",
    "title": "'=1+1",
    "lyrics": "-first line\nsecond line",
    "other_names": 'el: Ζ;"A; b";: x: y',
    "teachers": '@home;"One; two"',
    "experience": "a=b=2.5",
    "joints": "left_wrist=a=b",
    "rig_joints": "head=+Head",
    "up_axis": "-Z",
    "status": "withdrawn",
    **dict.fromkeys(("formation", "dance_formation"), "group"),
    **dict.fromkeys(("gender", "performer_gender"), "other"),
    **dict.fromkeys(("mirror", "turn_round", "film_public", "downloadable", "synthetic", "details_public"), "yes"),
    **dict.fromkeys(("frame_rate", "rig_frame_rate", "trim_start", "trim_end", "height_cm", "weight_kg"), "119.88"),
    "performer_age": "40",
    "starts_at": "-1.5",
}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_export_imports_again_unchanged(museum, format):
    museum.upload(**AWKWARD)
    museum.upload(title="Bare", dance="Waltz")
    sheet = museum.curator.get(f"/curation/catalogue.{format}").content
    assert outcomes(send(museum, sheet, {}, f"catalogue.{format}")) == ["unchanged", "unchanged"]


def test_no_exported_cell_runs_as_a_formula(museum):
    museum.upload(**AWKWARD)
    (row,) = exported(museum)
    assert all(row[column] for column in COLUMNS)
    assert not [cell for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    book = load_workbook(io.BytesIO(museum.curator.get("/curation/catalogue.xlsx").content))
    assert {cell.data_type for cell in book.active[2] if cell.value} == {"s"}


def test_an_upload_cannot_reach_outside_itself(museum, tmp_path):
    outside = tmp_path / "outside.bvh"
    outside.write_bytes(FILES["polka.bvh"])
    sheet = f"file\n{outside}\n../../outside.bvh\nfile://{outside}\nescape.bvh\n"
    report = send(museum, files=zipped({"catalogue.csv": sheet, f"../../..{tmp_path}/escape.bvh": FILES["waltz.bvh"]}))
    assert outcomes(report) == ["failed", "failed", "failed", "added"]
    assert not list(tmp_path.rglob("escape.bvh"))


def test_a_zip_cannot_explode(museum):
    refusal = send(museum, files=zipped({"huge.bvh": bytes(101_000_000)}))
    assert (refusal["status"], "times its size" in refusal["detail"]) == (413, True)
    assert "cut short" in send(museum, files={"upload.zip": zipped(FILES)["upload.zip"][:-30]})["detail"]
