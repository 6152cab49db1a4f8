import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_faults

_PLACES = """() => [...document.querySelectorAll(".rings-dot")].map((dot) => {
  const [box, centre] = [dot, document.querySelector(".rings-centre")].map((each) => each.getBoundingClientRect());
  const along = (start, size) => box[start] + box[size] / 2 - centre[start] - centre[size] / 2;
  return [dot.dataset.id, Math.hypot(along("x", "width"), along("y", "height"))];
})"""


@pytest.fixture
def centre(page, demo_site):
    page.emulate_media(reduced_motion="reduce")
    return page.request.get(f"{demo_site.url}/api/v1/recordings?q=polka").json()["items"][0]


def test_each_dot_stands_at_its_distance_by_the_rings_at_any_weight(page, demo_site, centre):
    page.goto(f"{demo_site.url}/recordings/{centre['id']}/neighbours")
    for key, weight in [("Home", 0), ("End", 1)]:
        page.get_by_role("slider").press(key)
        expect(page).to_have_url(re.compile(f"weight={weight}"))
        address = f"{demo_site.url}/api/v1/recordings/{centre['id']}/similar?limit=36&style_weight={weight}"
        similar = page.request.get(address).json()["items"]
        expect(page.locator(".rings-list a").first).to_have_text(similar[0]["title"])
        rings = [
            (-float(ring.get_attribute("y")), float(ring.text_content()))
            for ring in page.locator(".rings-number").all()
        ]
        scale = np.polyfit(*zip(*rings, strict=True), 1)
        read = {id: np.polyval(scale, radius) for id, radius in page.evaluate(_PLACES)}
        # A group's dot stays one dancer's at every weight, while the list gives whichever is then nearest.
        solos = {other["id"]: other["distance"] for other in similar if not other["group"]}
        assert len(read) == len(similar) > len(solos) > 10
        assert {id: read[id] for id in solos} == pytest.approx(solos, abs=0.02)


def test_hiding_the_performer_recentring_and_back(page, demo_site, centre):
    page.goto(f"{demo_site.url}/recordings/{centre['id']}/neighbours")
    own = page.get_by_role("link", name="same performer")
    expect(own.first).to_be_visible()
    page.get_by_label("Hide the same performer").check()
    expect(own).to_have_count(0)

    dot = page.locator(".rings-dot").first
    dot.hover()
    title = page.locator(".chart-tip .exhibit-title").inner_text()
    dot.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Around {title}")
    expect(page.get_by_label("Hide the same performer")).to_be_checked()
    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Around {centre['title']}")
    expect(own.first).to_be_visible()


def test_the_map_by_keyboard_on_a_phone_without_webgl(page, demo_site, centre):
    page.set_viewport_size({"width": 375, "height": 760})
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(f"{demo_site.url}/recordings/{centre['id']}/neighbours")
    expect(page.locator(".rings-centre img")).to_have_js_property("naturalWidth", 800)
    assert serious_faults(page) == []

    page.get_by_role("link", name="Its place in the tree").press("Tab")
    nearest, tip = page.locator(".rings-list a").first.inner_text(), page.locator(".chart-tip .exhibit-title")
    expect(tip).to_have_text(nearest)
    page.keyboard.press("ArrowLeft")
    expect(tip).not_to_have_text(nearest)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    title = tip.inner_text()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Around {title}")


def test_a_map_without_dots_says_why(page, demo_site, centre):
    for state, words in [("too_short", "Too short to compare"), ("ready", "Nothing to compare it with yet")]:
        page.route(
            "**/neighbours?limit=*", lambda route, _, state=state: route.fulfill(json={"state": state, "items": []})
        )
        page.goto(f"{demo_site.url}/recordings/{centre['id']}/neighbours")
        expect(page.get_by_text(words)).to_be_visible()
