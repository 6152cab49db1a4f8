from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_faults


@pytest.fixture(scope="module")
def id(demo_site):
    return httpx2.get(f"{demo_site.url}/api/v1/recordings?limit=1").json()["items"][0]["id"]


@pytest.fixture
def other_site(tmp_path):
    """Serves `tmp_path` from another origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_visitor_cites_a_recording_and_embeds_its_phrase_elsewhere(page, demo_site, id, other_site, tmp_path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{demo_site.url}/recordings/{id}?t=1&start=1&end=3")
    section = page.get_by_role("region", name="Cite and embed")
    section.get_by_role("button", name="BibTeX").click()
    with page.expect_download() as download:
        section.get_by_role("link", name="Download").click()
    section.get_by_role("button", name="Copy citation").click()
    expect(section.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == download.value.path().read_text()
    assert download.value.suggested_filename == f"{id}.bib"

    section.get_by_role("button", name="Embed").click()
    section.get_by_label("Loop the selected phrase").check()
    expect(section.locator("pre")).to_contain_text(f"/embed/{id}?start=1&amp;end=3")
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{section.locator("pre").inner_text()}')
    page.goto(other_site)
    stage = page.frame_locator("iframe").locator(".stage-view[data-time]")
    assert 1 <= float(stage.get_attribute("data-time")) <= 3


def test_the_reference_finds_a_route_and_tries_it(page, demo_site, id):
    page.goto(f"{demo_site.url}/api/docs#get_recording")
    route = page.locator("#get_recording")
    route.get_by_label("id (required)").fill(id)
    expect(route.locator("pre").first).to_have_text(f"curl '{demo_site.url}/api/v1/recordings/{id}'")
    route.get_by_role("button", name="Try it").click()
    expect(route.locator("[role=status] pre")).to_contain_text(f'"id": "{id}"')
    assert serious_faults(page) == []

    document = httpx2.get(f"{demo_site.url}/api/v1/openapi.json").json()
    page.evaluate("document.querySelectorAll('.reference-route').forEach((route) => (route.open = true))")
    expect(page.get_by_role("button", name="Copy command")).to_have_count(sum(map(len, document["paths"].values())))
    page.get_by_label("Find a route").fill("oembed")
    expect(page.locator(".reference-route")).to_have_count(1)
