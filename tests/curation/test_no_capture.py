"""Rows and uploads that have only a film, pictures, notation or sound."""

import pytest

from dance_museum.server import storage
from dance_museum.server.database import open_session
from dance_museum.server.preservation import fixity
from tests.support import media
from tests.support.importing import FILES, exported, outcomes, send, two_dancers
from tests.support.museums import both_databases, everything_stored

HOLDINGS = {
    "feast.mp4": media.mp4("a"),
    "line.jpg": media.jpeg("b"),
    "turn.jpg": media.jpeg("c"),
    "tune.mp3": media.mp3("d"),
    "steps.pdf": b"%PDF-1.4 steps",
}
SHEET = """title,dance,performer,video,image,audio,notation
At the feast,Sousta,,feast.mp4,,tune.mp3,
The line,Sousta,Performer Zeta,,line.jpg; turn.jpg,tune.mp3,
The tune,Sousta,,,,tune.mp3,
The steps,Sousta,,,,,steps.pdf
"""


def imported(museum, sheet=SHEET, **options):
    report = send(museum, sheet, HOLDINGS, name="holdings.csv", **options)
    return outcomes(report), [row["recording_id"] for row in report["rows"]], report["rows"]


def on_show(museum):
    return {item["title"] for item in museum.visitor.get("/recordings").json()["items"]}


@both_databases
def test_each_row_is_a_record_and_a_second_run_adds_none(museum):
    assert imported(museum, dry_run=True)[0] == ["added"] * 4
    first, ids, rows = imported(museum)
    assert (first, on_show(museum)) == (["added"] * 4, set())
    assert [row["file"] for row in rows] == ["feast.mp4", "line.jpg", "tune.mp3", "steps.pdf"]
    assert imported(museum)[:2] == (["unchanged"] * 4, ids)
    reordered = SHEET.replace("line.jpg; turn.jpg", "turn.jpg; line.jpg")
    assert imported(museum, reordered, publish=True)[:2] == (["updated"] * 4, ids)
    assert on_show(museum) == {"At the feast", "The line", "The tune", "The steps"}
    assert outcomes(send(museum, museum.curator.get("/curation/catalogue.csv").content, {})) == ["unchanged"] * 4


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("identifier,title\nx1,Nothing", "No recording here has"),
        ("file,title,other_files\n,Notes,steps.pdf", "names no file"),
        ("title,image\nLost,lost.jpg", "“lost.jpg” was not found"),
        ("file,title,image\nlost.c3d,Lost,line.jpg", "was not found"),
        ("title,image\nOne,line.jpg\nTwo,line.jpg", "give each row an identifier"),
    ],
)
def test_a_row_that_is_no_record_says_why(museum, sheet, reason):
    *_, rows = imported(museum, sheet)
    assert (rows[-1]["outcome"], reason in rows[-1]["message"]) == ("failed", True)
    assert len(exported(museum)) == len(rows) - 1


def test_a_picture_under_file_is_attached_but_replaces_no_capture(museum):
    sheet = "file,identifier,title\nline.jpg,p1,The line"
    _, [id], _ = imported(museum, sheet)
    record = museum.record(id)
    assert (record["state"], [each["kind"] for each in record["attachments"]]) == ("none", ["image"])
    assert imported(museum, sheet)[0] == outcomes(send(museum, sheet, {})) == ["unchanged"]
    captured = museum.publish(identifier="c1")
    assert "is no capture" in imported(museum, "file,identifier\nturn.jpg,c1")[2][0]["message"]
    assert museum.record(captured)["attachments"] == []
    assert museum.record(museum.upload(FILES["waltz.bvh"], name="misnamed.jpg"))["state"] == "pending"


def test_an_upload_needs_no_capture(museum):
    files = [("image", (name, HOLDINGS[name])) for name in ("line.jpg", "turn.jpg")]
    reply = museum.curator.post("/recordings", files=files, data={"private_files": "turn.jpg"})
    assert [(each["file_name"], each["public"]) for each in reply.json()["attachments"]] == [
        ("line.jpg", True),
        ("turn.jpg", False),
    ]
    assert (reply.json()["status"], reply.json()["state"]) == ("draft", "none")
    assert museum.curator.post("/recordings", files=files).status_code == 409
    assert museum.curator.post("/recordings", data={"title": "Nothing"}).status_code == 422


def test_a_record_stays_on_show_through_a_wrong_capture_and_loses_it_again(museum):
    _, [id], _ = imported(museum, "title,image\nThe line,line.jpg", publish=True)

    def give(content):
        path = f"/curation/recordings/{id}/file?version={museum.record(id)['version']}"
        museum.curator.put(path, files={"file": ("a.bvh", content)}).raise_for_status()
        assert on_show(museum) == {"The line"}
        museum.work("read", "measure")
        return museum.visitor.get(f"/recordings/{id}").json()

    assert not give(b"no capture")["has_motion"]
    assert give(FILES["waltz.bvh"])["has_motion"]
    assert imported(museum, "title,image\nThe line,line.jpg")[:2] == (["unchanged"], [id])
    _, first, *_ = museum.curator.get(f"/curation/history?record_id={id}").json()["items"]
    version = {"version": museum.record(id)["version"]}
    museum.curator.post(f"/curation/history/{first['id']}/restore", json=version).raise_for_status()
    museum.work()
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert (shown["has_motion"], shown["duration"], shown["measures"]) == (False, 0, {})
    assert not list(storage.keys(storage.derived_key(id, "bodies")))


@both_databases
@pytest.mark.parametrize("deleted_first", [False, True])
def test_an_erased_record_does_not_come_back_with_its_sheet(museum, deleted_first):
    _, ids, _ = imported(museum, publish=True)
    performer = museum.record(ids[1])["performer_id"]
    if deleted_first:
        museum.curator.delete(f"/curation/recordings/{ids[1]}").raise_for_status()
    museum.curator.post(f"/curation/performers/{performer}/erase").raise_for_status()
    museum.work()
    assert imported(museum, publish=True)[0] == ["unchanged", "failed", "unchanged", "unchanged"]
    museum.work()
    assert [word for word in ("zeta", "line.jpg") if word in everything_stored()] == []
    assert len(list(storage.keys("originals"))) == 3


def test_a_withdrawn_and_deleted_record_comes_back_as_a_draft(museum):
    _, ids, _ = imported(museum, publish=True)
    museum.edit(ids[0], status="withdrawn")
    museum.curator.delete(f"/curation/recordings/{ids[0]}").raise_for_status()
    assert imported(museum, publish=True)[0][0] == "added"
    assert "At the feast" not in on_show(museum)


def test_a_folder_gives_records_for_captures_and_films_alone(museum):
    films = {"feast.mp4": HOLDINGS["feast.mp4"], "waltz.mp4": media.mp4("the waltz, filmed")}
    report = send(museum, files=FILES | films | {"line.jpg": HOLDINGS["line.jpg"]}, dry_run=True)
    assert [row["file"] for row in report["rows"]] == ["feast.mp4", "polka.bvh", "salsa.bvh", "waltz.bvh"]
    assert "line.jpg, waltz.mp4" in report["notes"][0]


def test_a_row_that_lists_another_records_picture_later_is_a_new_draft(museum):
    imported(museum, "title,image,status\nThe turn,turn.jpg,published")
    assert imported(museum, "title,image\nThe line,line.jpg; turn.jpg")[0] == ["added"]
    assert on_show(museum) == {"The turn"}


@pytest.mark.parametrize("cells", ["new,line.jpg,", "new,turn.jpg,", "kept,line.jpg,steps.pdf", "kept,turn.jpg,"])
def test_no_row_brings_back_any_picture_of_an_erased_record(museum, cells):
    museum.publish(identifier="kept")
    _, [id], _ = imported(museum, "title,image,private_files\nThe line,line.jpg; turn.jpg,turn.jpg")
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    [row] = imported(museum, f"identifier,image,notation\n{cells}")[2]
    assert (row["outcome"], "erased for withdrawn consent" in row["message"]) == ("failed", True)
    museum.work("remove_unused_file")
    assert len(list(storage.keys("originals"))) == 1


def test_posters_are_no_orphans(museum):
    imported(museum, publish=True)
    museum.publish_couple(two_dancers(FILES["waltz.bvh"]))
    museum.work("remove_metadata", "draw_groups")
    assert sum(key.endswith(".jpg") and "bodies" not in key for key in storage.keys("derived")) > 2
    with open_session() as session:
        assert fixity.check(session) == []


@both_databases
def test_a_record_whose_only_file_is_damaged_is_listed_as_failed(museum):
    send(museum, "title,video\nWrong,x.mp4\nRight,feast.mp4", HOLDINGS | {"x.mp4": b"not a film"})
    museum.work("remove_metadata")
    [row] = museum.curator.get("/curation/recordings?state=failed").json()["items"]
    assert (row["title"], row["failure"].startswith("x.mp4: ")) == ("Wrong", True)
    assert museum.curator.get("/curation/overview").json()["state"] == {"failed": 1, "none": 1}


def test_erasure_reaches_a_picture_that_was_once_given_as_another_records_capture(museum):
    other = museum.publish()
    _, [id], _ = imported(museum, "title,image\nThe line,line.jpg; turn.jpg")
    for version, content in enumerate((HOLDINGS["turn.jpg"], FILES["waltz.bvh"]), 1):
        museum.curator.put(f"/curation/recordings/{other}/file?version={version}", files={"file": ("a", content)})
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    museum.work("remove_unused_file")
    assert (len(list(storage.keys("originals"))), list(storage.keys("derived/copies"))) == (2, [])


def test_erasure_takes_a_records_film_off_the_records_that_attach_it(museum):
    other = museum.publish()
    museum.attach(other, "same.mp4", HOLDINGS["feast.mp4"], kind="video")
    _, [id], _ = imported(museum, "title,video\nAt the feast,feast.mp4")
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    museum.work("remove_unused_file")
    assert (museum.record(other)["attachments"], len(list(storage.keys("originals")))) == ([], 1)
    assert "same.mp4" not in everything_stored()


@both_databases
def test_the_workshop_finds_an_untitled_record_by_its_file_and_visitors_do_not(museum):
    id = museum.upload(HOLDINGS["line.jpg"], name="Secret Name.jpg", status="published")
    [row] = museum.curator.get("/curation/recordings?q=secret").json()["items"]
    assert row["file_name"] == museum.record(id)["file_name"] == "Secret Name.jpg"
    assert "Secret" not in museum.visitor.get(f"/recordings/{id}").text
