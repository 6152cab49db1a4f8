import json
import subprocess
from contextlib import ExitStack

import pytest

from dance_museum.motion import JOINTS
from dance_museum.server.curation.importing.importer import run_import
from dance_museum.server.curation.importing.local import from_path
from dance_museum.server.curation.importing.paths import is_litter
from dance_museum.server.database import open_session
from tests.support import workbooks
from tests.support.importing import FILES, exported, outcomes, send, zipped

LITTER = [".DS_Store", "a/._take.bvh", "__MACOSX/a.bvh", "a\\~$list.xlsx", "a/Thumbs.db", "Desktop.ini", "..a/b.bvh"]
WANTED = ["take.bvh", "./take.bvh", "../a/take.bvh", "..\\take.bvh", "a.b/c~$.bvh", "My Thumbs.db", "Thumbs.db.bvh"]


def test_the_browser_and_the_server_agree_on_litter(museum):
    vocabulary = museum.curator.get("/curation/vocabulary").json()
    paths, pattern = json.dumps(LITTER + WANTED), json.dumps(vocabulary["litter"])
    script = f"console.log(JSON.stringify({paths}.filter((path) => new RegExp({pattern}).test(path))))"
    assert json.loads(subprocess.check_output(["node", "-e", script])) == LITTER
    assert list(filter(is_litter, LITTER + WANTED)) == LITTER
    assert vocabulary["joints"] == list(JOINTS)
    assert {".bvh", ".c3d", ".fbx", ".glb"} < set(vocabulary["capture_endings"])
    assert museum.client().get("/curation/vocabulary").status_code == 401


WALTZ = {"waltz.bvh": FILES["waltz.bvh"]}
ROWS = [["file", "performer", "pseudonym"], ["waltz.bvh", "Given Family", "Ζωή"]]
LIST = b"file,title\nwaltz.bvh,Waltz\n"
LABELS = b"identifier,genre,dancer,music,choreography,kind,bpm\n1,a,2,b,c,d,90\n"
README = "Café takes\nFile\nThe sheet has title, file, status, and more.\nAsk Ann.\n".encode("cp1252")
NOT_READ = "Not read as a catalogue, so no pseudonym, status or other cell of theirs was applied: "


def packed(files):
    return zipped(files)["upload.zip"]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.ods", workbooks.ods),
        ("a.XLS", workbooks.xls),
        ("a.txt", workbooks.unicode_text),
        ("a.xls", workbooks.unicode_text),
    ],
)
def test_a_catalogue_of_any_kind_is_found_beside_its_captures(museum, name, write):
    assert send(museum, write(ROWS), WALTZ, name)["notes"] == []
    assert exported(museum)[0]["pseudonym"] == "Ζωή"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("more.ods", workbooks.ods(ROWS)),
        ("more.txt", workbooks.unicode_text([["Our dancers"], *ROWS])),
        ("legacy.txt", "file\tpseudonym\nwaltz.bvh\tZoë\n".encode("cp1252")),
        ("drafts.csv", b"identifier,status\nw,draft\n"),
        ("people.csv", b"name;pseudonym;phone\nA;B;1\n"),
        ("list.numbers", packed({"Index/Document.iwa": b"\0"})),
        ("list.gsheet", b'{"doc_id": "1"}'),
        ("page.xls", b"<html><table><tr><td>file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_second_spreadsheet_that_may_hold_pseudonyms_stops_the_import(museum, name, content):
    assert name in send(museum, LIST, WALTZ | {name: content}, "list.csv")["detail"]
    assert exported(museum) == []
    report = send(museum, LIST, WALTZ | {name: content}, "catalogue.csv")
    assert (outcomes(report), report["notes"]) == (["added"], [f"{NOT_READ}{name}."])


def test_captures_are_not_taken_past_a_catalogue_that_cannot_be_used(museum):
    for name, content in {"a.numbers": packed({"a": b""}), "a.csv": b"take,status\nwaltz,draft\n"}.items():
        assert name in send(museum, content, WALTZ, name)["detail"]
    both = WALTZ | {"catalogue.ods": workbooks.ods(ROWS)}
    assert "catalogue.csv, catalogue.ods" in send(museum, LIST, both)["detail"]


@pytest.mark.parametrize("sheet", [None, LIST])
def test_unrelated_tables_and_texts_are_named(museum, sheet):
    others = {"README.txt": README, "costs.xlsx": workbooks.xlsx([["item", "cost"]]), "e.txt": b"", "l.csv": LABELS}
    report = send(museum, sheet, WALTZ | others, "list.csv")
    assert (outcomes(report), report["notes"]) == (["added"], [f"{NOT_READ}{', '.join(others)}."])


def test_an_attached_spreadsheet_or_zip_is_not_looked_into(museum):
    files = {"face.csv": b"file,status\n", "a.numbers": b"?", "scans.zip": packed({"catalogue.csv": LIST, **FILES})}
    sheet = f"file,other_files\nwaltz.bvh,{';'.join(files)}\n".encode()
    for sent in (WALTZ | files | {"list.csv": sheet}, zipped(WALTZ | files | {"list.csv": sheet})):
        report = send(museum, files=sent)
        assert report["notes"] == []
        assert [each["file_name"] for each in museum.record(report["rows"][0]["recording_id"])["attachments"]] == [
            *files
        ]


def test_every_file_that_was_not_used_is_named_with_its_reason(museum):
    sheet = "file,notation,frame_rate\na/waltz.bvh,used.pdf\npolka,lost.pdf;used.pdf,fast\n"
    names = ("used.pdf", "lost.pdf", "spare.mp4", "takes.7z", ".hidden.bvh", "a/Thumbs.db", "b/waltz.bvh")
    files = {"a/waltz.bvh": FILES["waltz.bvh"], "polka.bvh": FILES["polka.bvh"], "none.zip": packed({})}
    report = send(museum, sheet, zipped(files | dict.fromkeys(names, b"x")))
    assert outcomes(report) == ["added", "failed"]
    assert report["notes"] == [
        "Not in the catalogue, and so left out: b/waltz.bvh.",
        "Attached only by rows that failed, and so left out: lost.pdf.",
        "Not in the catalogue, and so left out: none.zip, spare.mp4, takes.7z.",
        "Hidden or system files, which are always left out: .hidden.bvh, a/Thumbs.db.",
    ]


def test_a_long_list_of_files_is_counted(museum):
    others = {f"{number:03}.{'png' if number % 4 else 'obj'}": b"x" for number in range(90)}
    (note,) = send(museum, files=zipped(WALTZ | others))["notes"]
    assert note.startswith("Not captures, and no catalogue attaches them: 000.obj, 001.png")
    assert note.endswith("049.png and 40 more (30 .png, 10 .obj).")


def test_zips_inside_a_zip_are_opened_as_folders(museum):
    days = {f"day {number}.zip": packed({"take.bvh": content}) for number, content in enumerate(FILES.values())}
    sheet = "file,title\nday 0/take.bvh,A\nday 1/take.bvh,B\n"
    report = send(museum, files=zipped({"all.zip": packed(days), "list.zip": packed({"list.csv": sheet})}))
    assert outcomes(report) == ["added", "added"]
    assert report["notes"] == ["Not in the catalogue, and so left out: all/day 2/take.bvh."]


def test_more_inner_zips_than_are_held_open_are_read(museum):
    takes = {f"{number}.zip": packed({"take.bvh": FILES["waltz.bvh"] + b" " * number}) for number in range(20)}
    assert outcomes(send(museum, files=zipped(takes))) == ["added"] * 20


def test_zips_inside_a_zip_share_its_limits(museum):
    deep = zipped({"a.zip": packed({"b.zip": packed({"c.zip": packed(WALTZ)})})})
    assert "a/b/c.zip is a ZIP inside 3 others" in send(museum, files=deep)["detail"]
    half = packed({"huge.bvh": bytes(51_000_000)})
    assert "times its size" in send(museum, files=zipped({"a.zip": half, "b.zip": half}))["detail"]
    assert "a.zip is not a ZIP" in send(museum, files=zipped(WALTZ | {"a.zip": half[:-30]}))["detail"]


@pytest.mark.parametrize(
    ("named", "notes"),
    [
        (
            "",
            [
                "Links to folders, and what cannot be opened, were left out: gone.",
                f"{NOT_READ}labels.csv.",
                "Not in the catalogue, and so left out: polka.bvh.",
                "Not in the catalogue, and so left out: media/day/b.pdf.",
            ],
        ),
        (
            "list.ods",
            [
                f"{NOT_READ}labels.csv.",
                "Not in the catalogue, and so left out: polka.bvh.",
                "Not in the catalogue, and so left out: media/day/b.pdf.",
            ],
        ),
        (
            "waltz.bvh",
            [
                f"{NOT_READ}labels.csv, list.ods.",
                "Beside waltz.bvh, and left out as only that was asked for: polka.bvh.",
            ],
        ),
    ],
)
def test_the_command_line_accounts_for_its_folder(museum, tmp_path, named, notes):
    folder, sheet = tmp_path / "takes", workbooks.ods([["file", "notation"], ["WALTZ", "media/day/a.pdf"]])
    (folder / "media/day").mkdir(parents=True)
    (folder / "gone").symlink_to(folder / "gone")
    others = dict.fromkeys(("polka.bvh", "media/day/a.pdf", "media/day/b.pdf"), b"x")
    for name, content in (WALTZ | others | {"list.ods": sheet, "labels.csv": LABELS}).items():
        (folder / name).write_bytes(content)
    with ExitStack() as stack, open_session() as session:
        report = run_import(session, from_path(folder / named, stack), "command line", dry_run=True)
    assert ([row.outcome for row in report.rows], report.notes) == (["added"], notes)


def test_the_street_collection_is_read_by_its_catalogue(shared):
    with ExitStack() as stack:
        delivery = from_path(shared / "data/street.zip", stack)
        assert delivery.left_out() == [f"{NOT_READ}street/labels.csv, street/pieces.csv."]
