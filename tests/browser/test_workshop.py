"""The curator's pages, used as curators use them."""

import csv
import re

import httpx2
import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from tests.support.accessibility import serious_faults
from tests.support.attachments import photograph, silence
from tests.support.pressing import button, confirm, field, follow, pick, press, save
from tests.support.servers import Site
from tests.support.stage import drawn_time

PASSWORD = "a long enough password"
CATALOGUE = """file,title,dance,performer,country,first_known,synthetic,image
waltz-1.bvh,First waltz,Waltz,Study A,Austria,1780's,yes
waltz-2.bvh,Hurried waltz,,Study B,,,yes
{salsa},Salsa basic,Salsa,Study A,Cuba,c. 1969,yes,village.jpg
notes.bvh,Not a dance,Salsa,Study A,Cuba,c. 1969,yes
"""


@pytest.fixture
def site(tmp_path):
    with Site(data_dir=tmp_path / "museum") as served:
        yield served


@pytest.fixture
def curator(still, site):
    """The administrator of a new museum, just signed in."""
    page = still
    page.goto(site.setup_link)
    field(page, "Name").fill("folklorist")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create the administrator")
    expect(page.get_by_text("The floor is empty")).to_be_visible()
    assert "setup" not in page.url
    yield page
    # Leaving ends the page's polling before its server stops.
    page.close()


def drop(page, path):
    """Drag a real file or folder in from the desktop, which a script in the page cannot imitate."""
    expect(page.get_by_text("Drop files or a folder here")).to_be_visible()
    browser = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 400, "data": dragged})


def public(site, path):
    return httpx2.get(f"{site.url}/api/v1{path}")


def on_show(site):
    return {recording["title"]: recording for recording in public(site, "/recordings").json()["items"]}


def capture(name, key, seed=1):
    return {"name": name, "mimeType": "text/plain", "buffer": dance_bvh(key, seed, 4)}


def with_gap(bvh, frame):
    """The capture with no number for the dancer's place in one frame."""
    lines = bvh.splitlines()
    row = lines.index(b"MOTION") + 3 + frame
    lines[row] = b"nan " + lines[row].split(b" ", 1)[1]
    return b"\n".join(lines)


@pytest.fixture
def fieldwork(tmp_path):
    """A folder as it comes home: a slip in the spreadsheet, a wrong rate, a gap, and files that are no captures."""
    folder = tmp_path / "fieldwork"
    folder.mkdir()
    (folder / "waltz-1.bvh").write_bytes(with_gap(dance_bvh("waltz", 1, 4), frame=60))
    (folder / "waltz-2.bvh").write_bytes(
        re.sub(rb"Frame Time: \S+", b"Frame Time: 0.0166667", dance_bvh("waltz", 2, 6))
    )
    (folder / "salsa.bvh").write_bytes(dance_bvh("salsa", 1, 4))
    (folder / "notes.bvh").write_text("Ask about the second verse.")
    (folder / "village.jpg").write_bytes(photograph())
    (folder / "catalogue.csv").write_text(CATALOGUE.format(salsa="slasa.bvh"))
    return folder


def test_a_folklorist_publishes_a_corrected_collection(curator, site, fieldwork):
    page = curator
    follow(page, "Add captures")
    drop(page, fieldwork)
    expect(page.get_by_text(re.compile("Attached where.*village.jpg"))).to_be_visible()
    press(page, "Check what would happen")
    expect(page.get_by_role("row", name="slasa.bvh")).to_contain_text("The file was not found")
    assert page.request.get(f"{site.url}/api/v1/curation/recordings").json()["items"] == []
    assert serious_faults(page) == []

    (fieldwork / "catalogue.csv").write_text(CATALOGUE.format(salsa="salsa.bvh"))
    field(page, "Choose files").set_input_files(fieldwork / "catalogue.csv")
    press(page, "Check what would happen")
    press(page, "Import 4 rows")
    follow(page, "Review the recordings")
    lines = page.get_by_role("list", name="Recordings").get_by_role("listitem")
    expect(lines.filter(has_text="Ready")).to_have_count(3)
    expect(lines.filter(has_text="Failed")).to_contain_text(re.compile("Not a dance.*not.* BVH"))
    assert on_show(site) == {}
    assert serious_faults(page) == []

    follow(page, "First waltz")
    assert drawn_time(page) == 0
    page.get_by_role("region", name="Quality report").get_by_role("button", name=re.compile("Go to 0:02.0")).click()
    expect(page.locator(".stage-view")).to_have_attribute("data-time", re.compile(r"^(1\.9|2\.0)"))
    assert serious_faults(page) == []
    press(page, "Corrections")
    press(page, "End here")
    save(page, "Apply and show")

    follow(page, "Recordings")
    follow(page, "Hurried waltz")
    press(page, "Corrections")
    field(page, "Frames per second").fill("30")
    field(page, "Start at (seconds)").fill("0,5")
    save(page, "Apply and show")
    page.get_by_text("How the file was read").click()
    expect(page.get_by_text("0:05.5, from 180 frames")).to_be_visible()
    page.get_by_text("Joint mapping").click()
    field(page, "Head").select_option("head")
    save(page, "Apply and show")
    assert serious_faults(page) == []
    press(page, "Save the mapping on the capture rig…")
    pick(page, "Capture rig", "Field kit", "Add “Field kit”")
    confirm(page, "Save on the rig")
    [rig] = page.request.get(f"{site.url}/api/v1/curation/rigs").json()["items"]
    assert (rig["joints"], rig["recordings"]) == ({"head": "head"}, 1)

    press(page, "Files")
    field(page, "Attach files").set_input_files({"name": "tune.wav", "mimeType": "audio/wav", "buffer": silence(3)})
    field(page, "Offset (seconds)").fill("1.5")
    field(page, "Visitors see this file").check()
    save(page)
    expect(page.get_by_text("Visitors get it once")).to_be_visible()
    press(page, "Access")
    press(page, "Make a preview link")
    preview = page.locator("pre").inner_text().removeprefix(site.url)
    assert public(site, preview).json()["attachments"][0]["offset"] == pytest.approx(1.5 + 0.5, abs=0.05)
    assert public(site, preview.partition("?")[0]).status_code == 404

    press(page, "Record")
    follow(page, "Study B")
    field(page, "Pseudonym").fill("A dancer")
    field(page, "Height (cm)").fill("17")
    press(page, "Save")
    expect(page.get_by_text("Please look again at: Height (cm).")).to_be_visible()
    page.forgive(422)
    assert serious_faults(page) == []
    field(page, "Height (cm)").fill("170")
    save(page)

    follow(page, "Recordings")
    field(page, "Select Not a dance").check()
    press(page, "Delete…")
    confirm(page, "Delete for good")
    expect(lines).to_have_count(3)
    field(page, "Select all").check()
    press(page, "Edit…")
    page.get_by_role("checkbox", name="Licence").check()
    page.get_by_role("combobox", name="Licence").fill("CC BY 4.0")
    assert serious_faults(page) == []
    confirm(page, "Change 3 recordings")
    field(page, "Select all").check()
    press(page, "Publish 3")
    expect(lines.filter(has_text="Published")).to_have_count(3)

    follow(page, "Hurried waltz")
    press(page, "File under Waltz")
    expect(page.get_by_role("combobox", name="Dance", exact=True)).to_have_value("Waltz")

    shown = on_show(site)
    durations = {title: recording["duration"] for title, recording in shown.items()}
    assert durations == pytest.approx({"First waltz": 2, "Hurried waltz": 5.5, "Salsa basic": 4}, abs=0.1)
    assert shown["Hurried waltz"]["performer"]["name"] == "A dancer"
    assert shown["Hurried waltz"]["dance"]["country"] == "Austria"
    assert len(public(site, f"/recordings/{shown['Salsa basic']['id']}").json()["attachments"]) == 1
    follow(page, "Add")
    with page.expect_download() as download:
        follow(page, "CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["status"], row["licence"]) for row in rows] == [("published", "CC BY 4.0")] * 3

    follow(page, "Jobs")
    expect(page.get_by_role("region", name="The model")).to_contain_text("Generation")
    assert serious_faults(page) == []
    press(page, "Sign out")
    expect(button(page, "Sign in")).to_be_visible()
    # The page of jobs may ask once more before it is left.
    page.forgive(401)
    follow(page, "Collection")
    expect(page.get_by_role("link", name="Hurried waltz")).to_be_visible()


def test_two_curators_lose_nothing(curator, site):
    page = curator
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    follow(page, "Add captures")
    field(page, "Choose files").set_input_files([capture("a.bvh", "polka"), capture("b.bvh", "polka", 2)])
    page.get_by_label("Title of a.bvh").fill("Village polka")
    field(page, "Dance").fill("Polka")
    field(page, "Performer").fill("Study C")
    press(page, "Upload 2 captures")
    press(page, "Publish 2 recordings")
    expect(page.get_by_text("Published", exact=True)).to_have_count(2)
    assert serious_faults(page) == []
    dance = f"/curation/dances/{on_show(site)['Village polka']['dance']['id']}"

    follow(page, "Account")
    press(page, "New account…")
    field(page, "Name").fill("colleague")
    page.get_by_label("First password").fill(PASSWORD)
    confirm(page, "Make the account")
    assert serious_faults(page) == []
    with httpx2.Client(base_url=f"{site.url}/api/v1") as colleague:
        colleague.post("/session", json={"name": "colleague", "password": PASSWORD}).raise_for_status()
        follow(page, "Dances")
        follow(page, "Polka")
        field(page, "Region").fill("Bohemia")
        field(page, "Story").fill("A long story, typed with care.")
        colleague.patch(dance, json={"version": 1, "region": "Moravia", "country": "Czechia"}).raise_for_status()
        press(page, "Save")
        conflict = page.get_by_role("alert").filter(has_text="colleague changed this")
        expect(conflict).to_contain_text(re.compile("Czechia.*They savedMoravia.*You typedBohemia"))
        page.forgive(409)
        assert colleague.get(dance).json()["region"] == "Moravia"
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        # The sign-in ends in the middle of it all.
        page.context.clear_cookies()
        press(page, "Go on with what I typed")
        press(page, "Save")
        page.get_by_label("Password").fill(PASSWORD)
        field(page, "Name").fill("folklorist")
        press(page, "Sign in")
        save(page)
        page.forgive(401)
        saved = colleague.get(dance).json()
        assert (saved["country"], saved["region"], saved["story"][:6]) == ("Czechia", "Bohemia", "A long")

        press(page, "History")
        press(page.get_by_role("listitem").filter(has_text="Bohemia"), "Restore…")
        confirm(page, "Restore")
        assert colleague.get(dance).json()["region"] == "Moravia"

        colleague.post("/curation/dances", json={"name": "Polca", "community": "Villagers"}).raise_for_status()
        press(page, "Merge or remove")
        pick(page, "The duplicate", "polc", "Polca")
        press(page, "Merge…")
        confirm(page, "Merge")
        [merged] = colleague.get("/curation/dances").json()["items"]
        assert (merged["name"], merged["community"]) == ("Polka", "Villagers")

    follow(page, "Village polka")
    press(page, "Files")
    field(page, "Replace the capture").set_input_files(capture("better.bvh", "polka", 3))
    expect(page.get_by_role("link", name="better.bvh")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Withdraw")
    expect(button(page, "Publish")).to_be_visible()
    assert on_show(site).keys() == {"Polka"}
    follow(page, "Recordings")
    expect(page.get_by_text("Withdrawn", exact=True)).to_be_visible()
    field(page, "Select all").check()
    expect(button(page, "Publish 1 withdrawn")).to_be_visible()
    expect(button(page, "Publish 1")).to_have_count(0)

    follow(page, "Performers")
    follow(page, "Study C")
    press(page, "Merge or remove")
    press(page, "Erase for withdrawn consent…")
    page.get_by_label("Type “erase”").fill("erase")
    press(page, "Cancel")
    press(page, "Erase for withdrawn consent…")
    expect(button(page, "Erase for good")).to_be_disabled()
    page.get_by_label("Type “erase”").fill("erase")
    confirm(page, "Erase for good")
    expect(page.get_by_text("No performers yet")).to_be_visible()
    assert on_show(site) == {}

    follow(page, "Account")
    press(page, "New token…")
    field(page, "What it is for").fill("Backups")
    confirm(page, "Make the token")
    bearer = {"Authorization": f"Bearer {page.locator('pre').inner_text()}"}
    assert httpx2.get(f"{site.url}/api/v1/curation/overview", headers=bearer).status_code == 200
    press(page, "Revoke…")
    confirm(page, "Revoke")
    assert httpx2.get(f"{site.url}/api/v1/curation/overview", headers=bearer).status_code == 401


def test_a_hasty_enter_adds_no_duplicate_and_a_deleted_recording_is_not_listed_again(curator, site):
    page = curator
    page.request.post(f"{site.url}/api/v1/curation/dances", data={"name": "Polka"})
    page.request.post(f"{site.url}/api/v1/recordings", multipart={"file": capture("slip.bvh", "polka")})
    page.goto(f"{site.url}/curate/recordings")
    follow(page, "slip.bvh")

    held = []
    page.route("**/curation/dances?*", lambda route: held.append(route))
    dance = page.get_by_role("combobox", name="Dance", exact=True)
    with page.expect_request("**/curation/dances?*"):
        dance.fill("Polka")
    dance.press("Enter")
    page.unroute("**/curation/dances?*")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(
        [re.compile("^Polka"), re.compile("as another dance")]
    )
    assert len(page.request.get(f"{site.url}/api/v1/curation/dances").json()["items"]) == 1
    dance.press("Escape")

    drawn_time(page)
    page.route("**/curation/recordings?*", lambda route: held.append(route))
    page.request.post(f"{site.url}/api/v1/recordings", multipart={"file": capture("other.bvh", "polka", 2)})
    press(page, "Access")
    press(page, "Delete…")
    confirm(page, "Delete for good")
    expect(page.get_by_role("heading", level=1)).to_have_text("Recordings")
    assert page.get_by_role("link", name="slip").count() == 0
    page.unroute("**/curation/recordings?*")
    expect(page.get_by_role("link", name="other")).to_be_visible()
