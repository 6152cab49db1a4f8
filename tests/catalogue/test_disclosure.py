"""Nothing becomes public that a curator did not choose to show."""

import csv
import io

import pytest

from dance_museum.choreography import dance_bvh
from tests.support import media
from tests.support.importing import FILES, outcomes, send, two_dancers
from tests.support.museums import both_databases

pytestmark = both_databases

SOLO = dance_bvh("salsa", 1, 3)
COUPLE = two_dancers(SOLO)
RIGHTS = {"licence": "CC BY 4.0", "downloadable": "yes"}


def shown(museum, id, client=None):
    return (client or museum.visitor).get(f"/recordings/{id}").raise_for_status().json()


def offers_original(museum, id):
    museum.work("read")
    given = museum.visitor.get(f"/recordings/{id}/original.bvh").status_code == 200
    for client in (museum.visitor, museum.curator):
        assert any("original" in each["url"] for each in shown(museum, id, client)["downloads"]) == given
    assert (museum.record(id)["original_withheld"] is None) == given
    return given


def test_an_untitled_recording_is_called_by_its_dance_and_never_by_its_file(museum):
    bare, named = museum.publish(name="Given_Family_01.bvh"), museum.publish(name="Given_Family_02.bvh", dance="Waltz")
    museum.publish(title="Vals")
    listed = museum.visitor.get("/recordings?sort=title").json()["items"]
    assert [each["title"] for each in listed] == ["Untitled recording", "Vals", "Waltz"]
    assert museum.visitor.get("/recordings?q=family").json()["items"] == []
    assert (museum.record(bare)["title"], museum.record(named)["shown_title"]) == ("", "Waltz")
    museum.edit(museum.record(named)["dance_id"], "dances", name="Valse")
    assert shown(museum, named)["title"] == "Valse"


@pytest.mark.parametrize("withheld", [{"trim_start": 1}, {"trim_end": 2}, {"pseudonym": "A dancer"}])
@pytest.mark.parametrize("of", [0, 1])
def test_an_original_is_offered_only_while_nothing_of_any_dancer_is_withheld(museum, withheld, of):
    ids = museum.publish_couple(COUPLE, **RIGHTS)
    assert offers_original(museum, ids[0])
    if "pseudonym" in withheld:
        performer = museum.curator.post("/curation/performers", json={"name": "李娜", **withheld}).json()
        withheld = {"performer_id": performer["id"]}
    museum.edit(ids[of], **withheld)
    assert museum.visitor.get(f"/recordings/{ids[0]}/original.bvh").status_code == 403
    assert not offers_original(museum, ids[0])
    assert museum.curator.get(f"/recordings/{ids[0]}/original.bvh").content == COUPLE


@pytest.mark.parametrize("other", [{"licence": "In Copyright"}, {"downloadable": False}, {"status": "withdrawn"}])
def test_an_original_needs_the_same_rights_for_each_dancer(museum, other):
    first, second = museum.publish_couple(COUPLE, **RIGHTS)
    museum.edit(second, **other)
    assert not offers_original(museum, first)


def test_a_dancer_whom_nobody_named_is_a_draft_without_rights(museum):
    first = museum.publish(COUPLE, credit="Dancer A", description="Of A", community_notice="Sacred", **RIGHTS)
    (second,) = map(museum.record, museum.further_dancers(first))
    own = [second[name] for name in ("status", "licence", "credit", "description", "downloadable", "community_notice")]
    assert own == ["draft", "", "", "", False, "Sacred"]
    assert (shown(museum, first)["partners"], offers_original(museum, first)) == ([], False)


def test_a_partners_files_and_terms_stay_the_partners(museum):
    free = museum.publish(performance="Ball", **RIGHTS)
    bound = museum.publish(performance="Ball", licence="In Copyright", credit="The band", community_notice="Sacred")
    museum.attach(bound, "song.mp3", media.mp3("x"), kind="audio")
    score = museum.attach(bound, "score.pdf", b"score", kind="notation")
    museum.attach(free, "own.pdf", b"score", kind="notation")
    for client in (museum.visitor, museum.curator):
        page = shown(museum, free, client)
        assert [(each["kind"], each["downloadable"]) for each in page["attachments"]] == [
            ("audio", False),
            ("notation", True),
        ]
        assert shown(museum, bound, client)["downloads"] == []
    assert [(each["credit"], each["community_notice"]) for each in page["partners"]] == [("The band", "Sacred")]
    assert museum.visitor.get(f"/recordings/{bound}/attachments/{score}").status_code == 403
    assert museum.visitor.get(f"/recordings/{free}/attachments/{score}").status_code == 404


def test_other_files_start_private_and_stay_so_through_an_export(museum):
    sheet = "file,downloadable,image,other_files,private_files\nwaltz.bvh,yes,a.jpg; b.jpg,form.jpg; form.pdf,B.JPG\n"
    files = FILES | {name: media.jpeg(name) for name in ("a.jpg", "b.jpg", "form.jpg", "form.pdf")}
    for _ in range(2):
        (row,) = send(museum, sheet, files, publish=True)["rows"]
        id = row["recording_id"]
        museum.work("read", "remove_metadata")
        attached = museum.record(id)["attachments"]
        statuses = [museum.visitor.get(f"/recordings/{id}/attachments/{each['id']}").status_code for each in attached]
        assert (statuses, len(shown(museum, id, museum.curator)["attachments"])) == ([200, 404, 404, 404], 1)
        sheet = museum.curator.get("/curation/catalogue.csv").content
        museum.curator.delete(f"/curation/recordings/{id}").raise_for_status()
    assert outcomes(send(museum, "file,image,private_files\nwaltz.bvh,a.jpg,aa.jpg\n", files)) == ["failed"]


def test_a_sheet_can_hide_an_attachment_but_not_show_it(museum):
    id = museum.publish()
    museum.attach(id, "a.jpg", media.jpeg("x"), kind="image")
    for cell, outcome in (("a.jpg", "updated"), ("", "unchanged")):
        heading, row = csv.reader(io.StringIO(museum.curator.get("/curation/catalogue.csv").text))
        row[heading.index("private_files")] = cell
        assert outcomes(send(museum, f"{','.join(heading)}\n{','.join(row)}", {})) == [outcome]
        assert shown(museum, id)["attachments"] == []


@pytest.mark.parametrize(
    ("name", "make", "kind"),
    [
        ("a.jpg", media.jpeg, "image"),
        ("a.jpg", media.jpeg, "notation"),
        ("a.mp4", media.mp4, "video"),
        ("a", media.mp3, "audio"),
    ],
)
def test_visitors_get_media_without_metadata_and_only_once_it_is_shown(museum, name, make, kind):
    id, content = museum.publish(**RIGHTS), make("Marker")
    attachment = museum.attach(id, name, content)
    address = f"/recordings/{id}/attachments/{attachment}"
    assert museum.visitor.get(address).status_code == 404
    edit = {"version": 1, "public": True, "kind": kind}
    assert museum.curator.patch(f"/curation/attachments/{attachment}", json=edit).json()["state"] == "pending"
    assert museum.visitor.get(address).status_code == 404
    museum.work("remove_metadata")
    got, (listed,) = museum.visitor.get(address).raise_for_status(), shown(museum, id)["attachments"]
    assert (b"Marker" in content, b"Marker" in got.content, len(got.content)) == (True, False, listed["size"])
    assert museum.site.get(museum.record(id)["attachments"][0]["url"]).status_code == 401
    assert museum.curator.get(f"/curation/attachments/{attachment}/file").content == content


def test_a_picture_that_cannot_be_cleaned_is_not_shown(museum):
    id = museum.publish(**RIGHTS)
    museum.attach(id, "a.jpg", b"some other format, with a place in it", kind="image")
    (attachment,) = museum.record(id)["attachments"]
    assert (attachment["state"], bool(attachment["failure"]), shown(museum, id)["attachments"]) == ("failed", True, [])


def test_attachments_play_by_range_and_cannot_run_as_pages(museum):
    id = museum.publish()
    song = museum.attach(id, "song.MP3", media.mp3("x"), public=True)
    page = museum.attach(id, "notation J.Smith", b"<svg onload='alert(1)'/>", public=True)
    song, page = (f"/recordings/{id}/attachments/{each}" for each in (song, page))
    whole, part = museum.visitor.get(song).content, museum.visitor.get(song, headers={"Range": "bytes=2-4"})
    assert (part.status_code, part.content, part.headers["Content-Range"]) == (
        206,
        whole[2:5],
        f"bytes 2-4/{len(whole)}",
    )
    assert museum.visitor.get(song, headers={"Range": "bytes=-2"}).content == whole[-2:]
    assert museum.visitor.get(song, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416

    assert museum.visitor.get(page).status_code == 403
    museum.edit(id, downloadable=True)
    headers = museum.visitor.get(page).headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"].startswith("attachment")
    assert "smith" not in headers["Content-Disposition"].lower()
    assert "sandbox" in headers["Content-Security-Policy"]
