"""A hurried curator, with a colleague at work on the same records."""

import re
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from tests.support.accessibility import serious_faults
from tests.support.museums import opened
from tests.support.pressing import button, field, follow, press
from tests.support.servers import Site


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("museum")
    with opened(data_dir=folder) as museum:
        own, other = ({"Authorization": museum.signed_in(name).headers["Authorization"]} for name in ("own", "Maria"))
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


def type_in(page, label, text):
    """Returns once the page has made sure that the record is still there."""
    expect(field(page, label)).to_be_visible()
    with page.expect_response(re.compile(r"/curation/\w+/\w+$")) as reply:
        field(page, label).fill(text)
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
    type_in(page, "Story", "Told by a grandmother.")
    colleague.delete(f"/curation/dances/{id}").raise_for_status()
    page.evaluate("dispatchEvent(new Event('focus'))")
    typed = page.get_by_role("alert", name="What you typed")
    expect(typed).to_contain_text(re.compile("was deleted.*StoryTold by a grandmother."))
    assert serious_faults(page) == []
    follow(page, "Performers")
    press(typed, "Discard it")
    expect(typed).to_have_count(0)
    page.forgive(404)


def test_text_typed_for_a_removed_attachment_stays_on_view(visit, colleague):
    id = upload(colleague, 2)
    colleague.post(f"/curation/recordings/{id}/attachments", files={"file": ("notes.pdf", b"-")}).raise_for_status()
    page = visit(f"recordings/{id}?tab=files")
    type_in(page, "Caption", "The second verse")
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
