"""A hurried curator, with a colleague at work on the same records."""

import re
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from dance_museum.server.catalogue.tables import Performance, Recording
from dance_museum.server.curation import editing
from dance_museum.server.database import open_session
from tests.support.accessibility import serious_faults
from tests.support.attachments import photograph
from tests.support.importing import two_dancers
from tests.support.museums import opened
from tests.support.pressing import button, confirm, field, follow, press, save
from tests.support.servers import Site, eventually


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("museum")
    with opened(data_dir=folder) as museum:
        own, other = ({"Authorization": museum.signed_in(name).headers["Authorization"]} for name in ("own", "Maria"))
        with open_session() as session, session.begin():
            performance = editing.create(session, Performance, {}, "test")
            editing.create(session, Recording, {"performance_id": performance.id}, "test")
    with Site(data_dir=folder) as site, httpx2.Client(base_url=f"{site.url}/api/v1", headers=other) as colleague:
        yield SimpleNamespace(url=site.url, colleague=colleague, bearer=own)


@pytest.fixture
def colleague(served):
    return served.colleague


@pytest.fixture
def visit(still, served):
    still.set_extra_http_headers(served.bearer)

    def go(path):
        still.goto(f"{served.url}/curate/{path}")
        return still

    return go


def create(colleague, kind, **values):
    return colleague.post(f"/curation/{kind}", json=values).raise_for_status().json()["id"]


def listed(colleague, kind, q):
    return colleague.get(f"/curation/{kind}", params={"q": q}).json()["items"]


def upload(colleague, seed, name="take.bvh", **cells):
    files = {"file": (name, dance_bvh("polka", seed, 0.5))}
    return colleague.post("/recordings", files=files, data=cells).raise_for_status().json()["id"]


def type_in(control, text):
    """Returns once the page has made sure that the record is still there."""
    expect(control).to_be_visible()
    with control.page.expect_response(re.compile(r"/curation/\w+/\w+$")) as reply:
        control.fill(text)
    reply.value.finished()


def file(name, content=b"-"):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def test_pressing_twice_acts_once(visit, colleague):
    page = visit("performers/new")
    field(page, "Name").fill("Clicked twice")
    button(page, "Add the performer").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Clicked twice")
    visit("performers/new")
    field(page, "Name").fill("Entered twice")
    page.locator("form").evaluate("(form) => { form.requestSubmit(); form.requestSubmit(); }")
    expect(page.get_by_role("heading", level=1)).to_have_text("Entered twice")
    assert len(listed(colleague, "performers", "twice")) == 2

    id = upload(colleague, 1)
    visit(f"recordings/{id}?tab=access")
    button(page, "Publish").press("Enter")
    expect(button(page, "Withdraw")).to_be_enabled()
    # The museum was quick, so the second press of each kind meets the opposite button.
    writes = []
    page.on("request", lambda request: request.method == "PATCH" and writes.append(request.url))
    page.keyboard.press("Enter")
    button(page, "Withdraw").dispatch_event("click", {"detail": 2})
    press(page, "History")
    expect(page.get_by_text("Created")).to_be_visible()
    assert writes == []


def test_text_typed_for_a_deleted_record_stays_on_view(visit, colleague):
    id = create(colleague, "dances", name="Short-lived")
    page = visit(f"dances/{id}")
    type_in(field(page, "Story"), "Told by a grandmother.")
    colleague.delete(f"/curation/dances/{id}").raise_for_status()
    page.evaluate("dispatchEvent(new Event('focus'))")
    typed = page.get_by_role("alert", name="What you typed")
    expect(typed).to_contain_text(re.compile("was deleted.*StoryTold by a grandmother."))
    assert serious_faults(page) == []
    expect(page.get_by_role("listitem").filter(has_text="Deleted")).to_contain_text("Name: Short-lived")
    follow(page, "Performers")
    press(typed, "Discard it")
    expect(typed).to_have_count(0)
    page.forgive(404)


def test_text_typed_for_a_removed_attachment_stays_on_view(visit, colleague):
    id = upload(colleague, 2)
    colleague.post(f"/curation/recordings/{id}/attachments", files={"file": ("notes.pdf", b"-")}).raise_for_status()
    page = visit(f"recordings/{id}?tab=files")
    type_in(field(page, "Caption"), "The second verse")
    [attachment] = colleague.get(f"/curation/recordings/{id}").json()["attachments"]
    colleague.delete(f"/curation/attachments/{attachment['id']}").raise_for_status()
    press(page, "Save")
    expect(page.get_by_role("alert", name="What you typed")).to_contain_text("CaptionThe second verse")
    page.forgive(404)


def test_every_chosen_file_is_accounted_for(visit, colleague):
    page = visit("add")
    field(page, "Choose files").set_input_files([file("Given_Family_01.bvh"), file(".DS_Store"), file("song.mp3")])
    title = page.get_by_label("Title of Given_Family_01.bvh")
    expect(title).to_have_value("")
    assert "Given" not in title.get_attribute("placeholder")
    expect(page.get_by_text(re.compile("Passed over.*DS_Store"))).to_be_visible()
    expect(page.get_by_text(re.compile("Left out.*song.mp3"))).to_be_visible()

    endings = colleague.get("/curation/vocabulary").json()["sheet_endings"]
    sheets = sorted(f"catalogue{ending.upper()}" for ending in endings)
    for name in sheets:
        field(page, "Choose files").set_input_files(file(name))
        expect(button(page, f"Leave out {name}")).to_be_visible()
    expect(page.get_by_role("region", name="Import").locator(".workshop-title")).to_have_text(sheets)
    field(page, "Choose files").set_input_files(file("catalogue.CSV"))
    expect(page.get_by_text(re.compile("Chosen again.*catalogue.CSV"))).to_be_visible()


def test_text_typed_for_a_merged_record_is_carried_over(visit, colleague):
    kept = create(colleague, "dances", name="Syrtos", story="The first story.")
    duplicate = create(colleague, "dances", name="Sirtos")
    page = visit(f"dances/{duplicate}")
    type_in(field(page, "Story"), "Typed with care.")
    colleague.post(f"/curation/dances/{kept}/merge", json={"duplicate_id": duplicate}).raise_for_status()
    press(page, "Save")
    expect(page.get_by_role("alert", name="What you typed")).to_contain_text("Typed with care.")
    expect(page.get_by_role("listitem").filter(has_text="Merged")).to_contain_text("Into Syrtos")
    assert button(page, "Restore…").count() == 0

    press(page, "Carry it over to the dance that was kept")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("The first story.*Typed with care"))
    press(page, "Go on with what I typed")
    save(page)
    assert colleague.get(f"/curation/dances/{kept}").json()["story"] == "Typed with care."
    page.forgive(410)


def test_a_restore_lists_all_that_it_undoes(visit, colleague):
    def edit(**values):
        version = colleague.get(path).json()["version"]
        colleague.patch(path, json={"version": version, **values}).raise_for_status()

    path = f"/curation/recordings/{upload(colleague, 3, title='First', licence='CC0 1.0')}"
    edit(title="Second")
    edit(licence="Reserved", downloadable=True)
    page = visit(f"{path.removeprefix('/curation/')}?tab=history")
    press(page.get_by_role("listitem").filter(has_text="Second"), "Restore…")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("row", name="Licence")).to_contain_text("Reservedby MariaCC0 1.0")
    expect(dialog).to_contain_text("stay as they are now: Visitors may download")
    assert serious_faults(page) == []

    edit(community_notice="Not for advertising.")
    press(dialog, "Restore")
    expect(dialog.get_by_role("alert")).to_be_visible()
    expect(dialog.get_by_role("row", name="notice")).to_contain_text("Not for advertising.")
    assert colleague.get(path).json()["title"] == "Second"
    confirm(page, "Restore")
    assert colleague.get(path).json()["title"] == "First"
    page.forgive(409)


def test_an_untitled_upload_goes_to_the_chosen_namesake(visit, colleague):
    _, colombian = (create(colleague, "dances", name="Salsa", country=country) for country in ("Cuba", "Colombia"))
    page = visit("add")
    field(page, "Choose files").set_input_files(file("Given_Family_02.bvh", dance_bvh("salsa", 1, 0.5)))
    field(page, "Dance").fill("salsa")
    field(page, "Which dance?").select_option(label="Salsa (Colombia · 0 recordings)")
    press(page, "Upload 1 capture")
    follow(page, "Given_Family_02.bvh")
    expect(page.get_by_text("No title: visitors see “Salsa”")).to_be_visible()
    assert colleague.get(f"/curation/recordings/{page.url.rpartition('/')[2]}").json()["dance_id"] == colombian


def test_an_attachment_is_private_until_it_is_shown(visit, colleague):
    id = upload(colleague, 4)
    page = visit(f"recordings/{id}?tab=files")

    def state_of(name):
        return page.get_by_role("region", name=name).locator(".mark")

    field(page, "Attach files").set_input_files(file("consent.jpg", photograph()))
    expect(state_of("consent.jpg")).to_have_text("Private")
    field(page, "Show the next files to visitors").check()
    field(page, "Attach files").set_input_files([file("dress.jpg", photograph()), file("broken.jpg")])
    expect(state_of("dress.jpg")).to_have_text("Public")
    expect(state_of("broken.jpg")).to_have_text("Not shown")
    expect(field(page, "Show the next files to visitors")).not_to_be_checked()
    assert len(colleague.get(f"/recordings/{id}").json()["attachments"]) == 1
    assert serious_faults(page) == []


def test_a_dry_run_says_what_goes_public_and_whose_record_changes(visit, colleague):
    upload(colleague, 5, identifier="known", dance="Hora", region="Muntenia")
    sheet = "file,identifier,dance,region,status\nshown.bvh,,,,published\nkept.bvh,,,,draft\n"
    page = visit("add")
    takes = [file(name, dance_bvh("polka", seed, 0.5)) for seed, name in enumerate(("shown.bvh", "kept.bvh"), 6)]
    field(page, "Choose files").set_input_files([file("catalogue.csv", sheet.encode()), *takes])
    press(page, "Check what would happen")
    expect(page.get_by_text("This import makes 1 recording public: row 2.")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Goes public")).to_contain_text(["shown.bvh"])
    assert serious_faults(page) == []

    press(page, "Start again")
    header, *rows = colleague.get("/curation/catalogue.csv").text.splitlines()
    [row] = (row.replace("Muntenia", "Oltenia") for row in rows if "Muntenia" in row)
    field(page, "Choose files").set_input_files(file("export.csv", f"{header}\n{row}\n".encode()))
    press(page, "Check what would happen")
    expect(page.get_by_text("This import puts no recording on show.")).to_be_visible()
    expect(page.locator(".workshop-change")).to_have_text(re.compile("Hora.*region: Muntenia Oltenia"))


def test_a_further_dancer_is_not_published_with_the_upload(visit):
    page = visit("add")
    field(page, "Choose files").set_input_files(file("pair.bvh", two_dancers(dance_bvh("polka", 8, 0.5))))
    press(page, "Upload 1 capture")
    further = page.get_by_role("list", name="Further dancers")
    expect(further).to_contain_text("Ready")
    press(page, "Publish 1 recording")
    expect(page.get_by_text("Published", exact=True)).to_have_count(1)
    expect(further).to_contain_text("Draft")


def test_a_recording_without_a_capture_opens_and_takes_one(visit):
    page = visit("recordings?show=none")
    follow(page, "Untitled recording")
    for tab in ("Performance", "Corrections", "History", "Access", "Files"):
        press(page, tab)
        expect(button(page, tab)).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_text("This is a record with no capture")).to_be_visible()
    field(page, "Add a capture").set_input_files(file("found.bvh", dance_bvh("polka", 9, 0.5)))
    expect(page.get_by_role("region", name="Player: found.bvh")).to_be_visible()


def test_an_annotation_typed_for_a_deleted_recording_stays_on_view(still, served, colleague):
    page, id = still, upload(colleague, 10)
    eventually(lambda: colleague.get(f"/curation/recordings/{id}").json()["state"] == "ready")
    page.set_extra_http_headers(served.bearer)
    page.goto(f"{served.url}/recordings/{id}")
    page.get_by_role("form", name="Annotation").get_by_label("Text").fill("Watch the wrist.")
    colleague.delete(f"/curation/recordings/{id}").raise_for_status()
    press(page, "Save annotation")
    expect(page.get_by_role("alert", name="What you typed")).to_contain_text("Watch the wrist.")
    page.forgive(404)
