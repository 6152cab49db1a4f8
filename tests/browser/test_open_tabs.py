"""What a tab that stays open shows, once a recording has been withdrawn."""

import re
import shutil
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from tests.support.museums import opened
from tests.support.pressing import button, field, follow, press
from tests.support.servers import Site


@pytest.fixture(scope="module")
def served(demo_data, tmp_path_factory):
    folder = shutil.copytree(demo_data, tmp_path_factory.mktemp("tabs") / "demo")
    with opened(data_dir=folder) as museum:
        bearer = {"Authorization": museum.curator.headers["Authorization"]}
    with Site(data_dir=folder) as site, httpx2.Client(base_url=f"{site.url}/api/v1", headers=bearer) as curator:
        yield SimpleNamespace(url=site.url, curator=curator, bearer=bearer)


@pytest.fixture
def page(page):
    yield page
    # What was in view may ask for its poster once more before it goes.
    page.forgive(410)


def edit(served, id, **values):
    version = served.curator.get(f"/curation/recordings/{id}").json()["version"]
    served.curator.patch(f"/curation/recordings/{id}", json={"version": version, **values}).raise_for_status()


def search(page, served):
    page.goto(f"{served.url}/search")
    capture = {"name": "mine.bvh", "mimeType": "text/plain", "buffer": dance_bvh("waltz", 77, 4)}
    field(page, "Choose a file").set_input_files(capture)


def neighbours(page, served):
    page.goto(f"{served.url}/recordings/{served.curator.get('/recordings').json()['items'][0]['id']}/neighbours")


def collection(page, served):
    page.goto(f"{served.url}/collection")


def go_back(page, meanwhile):
    follow(page, "Curators")
    expect(button(page, "Sign in")).to_be_visible()
    meanwhile()
    page.go_back()


def return_to_the_tab(page, meanwhile):
    meanwhile()
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))")


def return_to_the_window(page, meanwhile):
    meanwhile()
    page.evaluate("dispatchEvent(new Event('focus'))")


@pytest.mark.parametrize(
    ("open_view", "come_back"),
    [
        (search, go_back),
        (search, return_to_the_tab),
        (neighbours, go_back),
        (neighbours, return_to_the_window),
        (collection, go_back),
    ],
)
def test_a_withdrawn_recording_is_gone_when_the_visitor_comes_back(still, served, open_view, come_back):
    open_view(still, served)
    listed = still.locator(".card-title, .rings-list li > a:first-child")
    address = listed.first.get_attribute("href")
    come_back(still, lambda: edit(served, address.split("/")[2], status="withdrawn"))
    expect(listed.first).not_to_have_attribute("href", address)
    assert still.locator(f"a[href='{address}']").count() == 0


def test_a_curators_own_change_leaves_nothing_in_memory(still, served):
    page = still
    page.set_extra_http_headers(served.bearer)
    collection(page, served)
    title = page.locator(".card-title").first.inner_text()
    follow(page, "Curators")
    page.get_by_role("searchbox").fill(title)
    expect(page).to_have_url(re.compile("q="))
    follow(page, title)
    press(page, "Withdraw")
    expect(button(page, "Publish")).to_be_enabled()

    page.route("**/api/v1/recordings?*", lambda _: None)
    follow(page, "Collection")
    expect(page.get_by_text("One moment…")).to_be_visible()
    assert page.locator(".card").count() == 0


def test_a_curator_is_told_what_is_not_public_and_everybody_of_a_notice(still, served):
    notice = "Ask the village first."
    example = served.curator.get("/motifs").json()["items"][0]
    id = example["examples"][0]["recording"]["id"]
    other = served.curator.get(f"/recordings/{id}/similar").json()["items"][0]["id"]
    edit(served, id, community_notice=notice)
    still.goto(f"{served.url}/motifs/{example['aspect']}-{example['number']}")
    expect(still.get_by_text(notice).first).to_be_visible()

    edit(served, id, status="withdrawn")
    still.set_extra_http_headers(served.bearer)
    for path in (f"compare?a={other}&b={id}", f"search?recording={id}", f"recordings/{id}/neighbours"):
        still.goto(f"{served.url}/{path}")
        expect(still.get_by_text("Withdrawn: not public").first).to_be_visible()
        expect(still.get_by_text(notice)).to_be_visible()
