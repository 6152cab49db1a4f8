import re

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_faults
from tests.support.stage import expect_moment, ivory, picture


@pytest.fixture
def lineage(page, demo_site):
    page.emulate_media(reduced_motion="reduce")
    return lambda query="": page.request.get(f"{demo_site.url}/api/v1/lineage?closest=2{query}").json()


def test_the_timeline_draws_the_links_and_prunes_them(page, demo_site, lineage):
    whole, pruned = lineage(), lineage("&same=origin")
    names = {dance["id"]: dance["name"] for dance in whole["dances"]}
    page.goto(f"{demo_site.url}/timeline")
    expect(page.get_by_text("not proof of descent")).to_be_in_viewport()
    expect(page.locator(".chronicle-name")).to_have_text(list(names.values()))
    years = [float(dot.get_attribute("cx")) for dot in page.locator(".chronicle-period circle").all()]
    assert years == sorted(years)
    parents = [link for link in whole["links"] if link["relation"] == "parent"]
    expect(page.locator(".chronicle-link.parent")).to_have_count(len(parents))
    closest = whole["across_borders"][0]
    expect(page.locator(".lineage-pairs a").first).to_have_text(
        f"{names[closest['source']]} and {names[closest['target']]}"
    )

    page.locator(".chronicle").get_by_role("button", name=names[parents[0]["target"]]).press("Enter")
    expect(page.get_by_role("list", name="Parents")).to_contain_text(names[parents[0]["source"]])
    assert serious_faults(page) == []

    page.get_by_role("checkbox", name="Country").check()
    assert len(pruned["links"]) < len(whole["links"])
    expect(page.locator(".chronicle-link")).to_have_count(len(pruned["links"]))
    page.go_back()
    expect(page.locator(".chronicle-link")).to_have_count(len(whole["links"]))


def test_the_world_map_loads_when_asked_and_is_walked_by_keyboard(page, demo_site, lineage):
    scripts = []
    page.on("request", lambda request: "WorldMap" in request.url and scripts.append(request.url))
    page.goto(f"{demo_site.url}/timeline")
    expect(page.locator(".chronicle-link").first).to_be_attached()
    assert scripts == []
    page.get_by_role("button", name="Across the world").click()
    expect(page.locator(".chart-land")).to_be_visible()
    assert scripts
    samba, dabke = (page.locator(".chart-title", has_text=name).bounding_box() for name in ("Samba", "Dabke"))
    assert samba["x"] < dabke["x"] and samba["y"] > dabke["y"]

    first = lineage()["dances"][0]["name"]
    page.get_by_role("application").press("ArrowRight")
    expect(page.locator(".chart-title[font-weight='600']")).to_have_text(first)
    page.set_viewport_size({"width": 375, "height": 760})
    page.emulate_media(color_scheme="dark")
    assert serious_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("application").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(first)


def test_the_film_dances_from_a_chosen_dance_and_its_captions_follow(page, demo_site, lineage):
    first = lineage()["dances"][0]
    scenes = page.request.get(f"{demo_site.url}/api/v1/dances/{first['id']}/film").json()["scenes"]
    assert len(scenes) > 1
    page.goto(f"{demo_site.url}/timeline?view=film")
    page.get_by_role("button", name=first["name"]).click()
    expect(page.locator(".film-dance")).to_have_text(first["name"])
    expect_moment(page, 0)
    assert ivory(picture(page)).mean() > 0.01

    page.get_by_role("list", name="Scenes").get_by_role("button").last.click()
    expect(page).to_have_url(re.compile(r"&t=\d"))
    page.reload()
    last = scenes[-1]["recording"]["dance"]
    for words in (last["name"], last["country"], last["first_known"], "Synthetic study"):
        expect(page.locator(".film-caption")).to_contain_text(words)
    assert serious_faults(page) == []

    page.get_by_label("Travel").select_option("geographical")
    expect(page.locator(".film-dance")).to_have_text(first["name"])
    expect_moment(page, 0)
