"""A group's one page with its floor plan, and the page of a record with no capture."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.catalogue.holdings import publish_holdings
from tests.catalogue.rings import publish_ring
from tests.support.accessibility import serious_faults
from tests.support.museums import opened, withhold_jobs
from tests.support.servers import Site
from tests.support.stage import expect_moment


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """A ring of four whose last dancer joins after two seconds, two soloists of one evening, and the holdings."""
    with opened(data_dir=(folder := tmp_path_factory.mktemp("museum"))) as museum:
        ring, held = publish_ring(museum, 4, seconds=5), publish_holdings(museum)
        museum.edit(ring[3], trim_start=2)
        apart = [museum.publish(performance="Evening", title=f"Evening: {part}") for part in ("one", "two")]
        museum.work("read", "measure", "draw_groups")
        withhold_jobs()
    with Site(data_dir=folder) as site:
        yield SimpleNamespace(url=site.url, ring=ring, held=held, apart=apart)


def places(page):
    """Where each dancer is on the plan, as x + iy, by name."""
    found = page.locator(".floor-dancer").evaluate_all(
        "all => all.map(g => [g.dataset.name, g.transform.baseVal[0].matrix.e, g.transform.baseVal[0].matrix.f])"
    )
    return {name: complex(x, y) for name, x, y in sorted(found)}


def test_the_plan_shows_the_ring_turning_and_picks_a_dancer_in_place(still, shown):
    still.goto(f"{shown.url}/collection?q=ring")
    expect(still.locator(".card")).to_have_text([re.compile("Ring.*4 dancers")])
    still.locator(".card-title").click()
    expect(still.locator(".floor-dancer")).to_have_count(3)
    first = places(still)

    still.get_by_role("button", name="Show the formation at 0:04.0").click()
    expect_moment(still, 4)
    expect(still.locator(".floor-dancer")).to_have_count(4)
    later = places(still)
    spokes = np.array(list(later.values())) - np.mean(list(later.values()))
    # Seen from above, with y down the page, each stands a quarter turn anticlockwise of the last.
    assert spokes[1:] / spokes[:-1] == pytest.approx([-1j] * 3, abs=0.03)
    chords = [moment["Dancer 3"] - moment["Dancer 1"] for moment in (first, later)]
    assert np.angle(chords[1] / chords[0]) == pytest.approx(-0.8, abs=0.03)

    expect(still).to_have_url(re.compile("t=4"))
    still.locator('.floor-dancer[data-name="Dancer 4"]').click()
    expect(still).to_have_url(f"{shown.url}/recordings/{shown.ring[3]}?t=2")
    expect(still.locator(".floor-plan svg")).to_have_attribute("data-time", "2.000")
    expect(still.locator(".floor-name")).to_have_text("Dancer 4")
    expect(still.locator(".floor-plan")).to_be_in_viewport()
    expect(still.get_by_role("heading", level=1)).to_have_text("Ring")
    assert list(places(still).values()) == pytest.approx(list(later.values()), abs=1)
    assert serious_faults(still) == []


def test_soloists_get_no_plan(still, shown):
    still.goto(f"{shown.url}/recordings/{shown.apart[0]}")
    expect(still.get_by_text("so there is no floor plan")).to_be_visible()
    expect(still.get_by_label("Together on stage")).not_to_be_checked()
    assert still.locator(".floor-plan").count() == 0


def test_media_take_the_stage_and_nothing_asks_for_motion(still, shown):
    still.set_viewport_size({"width": 390, "height": 760})
    still.goto(f"{shown.url}/recordings/{shown.held.film}")
    expect(still.locator(".media video")).to_have_js_property("videoWidth", 64)
    still.get_by_role("button", name="Sound").click()
    expect(still.locator(".media audio")).to_be_visible()
    expect(still.get_by_role("region", name="Cite and embed")).to_contain_text("[Film]")
    assert still.locator("main a[href*='neighbours'], main a[href*='tree'], .stage").count() == 0
    assert still.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_faults(still) == []

    still.goto(f"{shown.url}/embed/{shown.held.photographs}")
    expect(still.locator(".media img")).to_have_js_property("naturalWidth", 64)
    still.goto(f"{shown.url}/collection?holds=notation")
    expect(still.locator(".card-title")).to_have_text(["The steps"])
