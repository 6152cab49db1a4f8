from contextlib import ExitStack

import pytest

from dance_museum.server import storage
from dance_museum.server.curation.importing.importer import run_import
from dance_museum.server.curation.importing.local import from_path
from dance_museum.server.database import open_session
from tests.support.importing import FILES, outcomes, send
from tests.support.museums import both_databases

pytestmark = both_databases

SHEET = (
    "file,Sound,Sound offset,video,video_offset,image,notation,facial capture\n"
    'waltz.bvh,tune.mp3,"-1,5",front.mp4; side.mp4,2; 3,a.jpg,score.pdf,face.csv\n'
    "polka.bvh,tune.mp3,40,n/a\n"
)
NAMES = ("tune.mp3", "front.mp4", "side.mp4", "a.jpg", "score.pdf", "face.csv")
SENT = FILES | {name: f"content of {name}".encode() for name in NAMES}


def attached(museum, row):
    found = museum.record(row["recording_id"])["attachments"]
    return [(each["file_name"], each["kind"], each["offset"]) for each in found]


def test_files_are_attached_by_column_and_only_once(museum):
    assert outcomes(send(museum, SHEET, SENT, dry_run=True)) == ["added", "added"]
    assert storage.keys("originals") == []
    waltz, polka = send(museum, SHEET, SENT)["rows"]
    kinds = ("audio", "video", "video", "image", "notation", "facial_capture")
    assert attached(museum, waltz) == list(zip(NAMES, kinds, (-1.5, 2, 3, 0, 0, 0), strict=True))
    assert attached(museum, polka) == [("tune.mp3", "audio", 40)]
    assert outcomes(send(museum, SHEET, SENT)) == ["unchanged", "unchanged"]

    for content in (b"one", b"two"):
        museum.curator.post(
            f"/curation/recordings/{polka['recording_id']}/attachments", files={"file": ("a; b.txt", content)}
        ).raise_for_status()
    for format in ("csv", "xlsx"):
        sheet = museum.curator.get(f"/curation/catalogue.{format}").content
        for files in ({}, SENT):
            assert outcomes(send(museum, sheet, files, f"catalogue.{format}")) == ["unchanged", "unchanged"]


def test_a_rerun_updates_an_attachment_and_keeps_its_earlier_file(museum):
    send(museum, SHEET, SENT)
    revised, files, stored = SHEET.replace("40", "41"), SENT | {"a.jpg": b"sharper"}, len(storage.keys("originals"))
    dry, (waltz, polka) = send(museum, revised, files, dry_run=True), send(museum, revised, files)["rows"]
    assert dry["rows"] == [waltz, polka]
    assert polka["changes"] == [
        {"record": "the attachment “tune.mp3”", "column": "audio_offset", "before": "40", "after": "41"}
    ]
    assert (waltz["outcome"], len(attached(museum, waltz))) == ("updated", 6)
    assert len(storage.keys("originals")) == stored + 1

    image = museum.record(waltz["recording_id"])["attachments"][3]
    museum.curator.delete(f"/curation/attachments/{image['id']}").raise_for_status()
    museum.work("remove_unused_file")
    assert len(storage.keys("originals")) == stored - 1
    again = send(museum, revised, files)["rows"][0]
    assert (again["outcome"], "a.jpg was removed" in again["message"]) == ("unchanged", True)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("lost.mp4,", "“lost.mp4” was not found"),
        ("waltz,", "“waltz” was not found"),
        ("front.mp4,1;2", "names 1 files"),
        (",2", "names 0 files"),
        ("front.mp4,nan", "at most a day"),
        ("(clear),", "removes no attachment"),
    ],
)
def test_a_row_whose_attachment_is_amiss_is_not_taken(museum, cells, cause):
    (row,) = send(museum, f"file,video,video_offset\nwaltz.bvh,{cells}\n", SENT)["rows"]
    assert cause in row["message"]
    museum.work("remove_unused_file")
    assert storage.keys("originals") == []


def test_a_catalogue_on_the_command_line_attaches_only_what_lies_in_its_folder(museum, tmp_path):
    folder = tmp_path / "collection"
    (folder / "media/day 1").mkdir(parents=True)
    (folder / "media/day 1/a.jpg").write_bytes(b"a photograph")
    (folder / "waltz.bvh").write_bytes(FILES["waltz.bvh"])
    (tmp_path / "private.jpg").write_bytes(b"not for the public")
    (folder / "link.jpg").symlink_to(tmp_path / "private.jpg")
    names = (tmp_path / "private.jpg", "../private.jpg", "link.jpg", "media/day 1/a.jpg")
    (folder / "list.csv").write_text("file,image\n" + "".join(f"waltz.bvh,{name}\n" for name in names))
    with ExitStack() as stack, open_session() as session:
        report = run_import(session, from_path(folder / "list.csv", stack), "command line")
    assert [row.outcome for row in report.rows] == ["failed", "failed", "failed", "added"]


def test_an_offset_that_is_emptied_in_an_export_becomes_zero(museum):
    (row,) = send(museum, "file,audio,audio_offset\nwaltz.bvh,tune.mp3,41.25\n", SENT)["rows"]
    send(museum, museum.curator.get("/curation/catalogue.csv").text.replace(",41.25,", ",,"), {})
    assert attached(museum, row) == [("tune.mp3", "audio", 0)]
