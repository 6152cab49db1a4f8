import re

import pytest
from playwright.sync_api import expect

from dance_museum.choreography import DANCES
from tests.support.accessibility import serious_faults
from tests.support.stage import drawn_time, ivory, picture


def titles(page):
    return page.locator(".card-title")


def test_a_dancer_is_moving_on_the_first_screen(page, demo_site):
    page.goto(demo_site.url)
    first = drawn_time(page)
    expect(page.locator(".stage-view")).not_to_have_attribute("data-time", f"{first:.3f}")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator(".stage-view")).to_be_in_viewport(ratio=0.95)
    assert ivory(picture(page)).sum() > 2000
    expect(page.locator("figcaption")).to_contain_text("Synthetic study")
    expect(titles(page)).to_have_count(len(DANCES))


def test_facets_and_search_narrow_the_collection_and_back_undoes_them(page, demo_site):
    page.goto(f"{demo_site.url}/collection")
    expect(titles(page)).to_have_count(31)
    expect(page.get_by_text("Synthetic study", exact=True)).to_have_count(31)
    expect(page.locator(".card img").first).to_have_js_property("naturalWidth", 800)

    page.get_by_role("group", name="Danced as").get_by_label("Couple").check()
    expect(titles(page)).to_have_text(["Waltz for two"])
    page.get_by_role("searchbox").fill("ΚΑΛΑΜΑΤΙΑΝΟΣ")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    page.go_back()
    expect(titles(page)).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(titles(page)).to_have_count(31)

    page.get_by_role("searchbox").fill("ΚΑΛΑΜΑΤΙΑΝΟΣ")
    page.get_by_label("Sort by").select_option("Longest")
    in_order = [re.compile(f"Kalamatianos.*study {take}") for take in (3, 2, 1)]
    expect(titles(page)).to_have_text(in_order)
    page.reload()
    expect(titles(page)).to_have_text(in_order)


def test_walking_from_a_dance_to_a_recording_and_its_performer(still, demo_site):
    page = still
    page.goto(f"{demo_site.url}/collection?show=dances")
    page.get_by_role("link", name="Charleston", exact=True).press("Enter")
    expect(page).to_have_title(re.compile("^Charleston"))
    expect(page.get_by_text(DANCES["charleston"].history)).to_be_visible()
    expect(titles(page)).to_have_count(3)
    assert ivory(picture(page)).any()

    title = titles(page).last.text_content()
    titles(page).last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    assert page.evaluate("scrollY") == 0
    expect(page.get_by_role("link", name="Original capture (BVH)")).to_be_visible()
    page.get_by_role("region", name="The record").get_by_role("link", name="Synthetic dancer").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Synthetic dancer")
    expect(titles(page).filter(has_text=title)).to_have_count(1)


@pytest.mark.parametrize(("width", "theme"), [(1100, "light"), (360, "dark")])
def test_every_page_fits_and_is_accessible(still, demo_site, width, theme):
    page = still
    page.set_viewport_size({"width": width, "height": 760})
    page.emulate_media(color_scheme=theme)
    recording = page.request.get(f"{demo_site.url}/api/v1/recordings?formation=couple").json()["items"][0]
    dance, performer = recording["dance"]["id"], recording["performer"]["id"]
    for path in ("", "collection", f"dances/{dance}", f"performers/{performer}", f"recordings/{recording['id']}"):
        page.goto(f"{demo_site.url}/{path}")
        expect(titles(page).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert serious_faults(page) == [], path


def test_sorting_and_filtering_by_a_measured_quality(page, demo_site):
    page.goto(f"{demo_site.url}/collection")
    listed = page.request.get(f"{demo_site.url}/api/v1/recordings?sort=-measure:energy&grouped=true").json()["items"]
    by_energy = [recording["group"] or recording for recording in listed]
    page.get_by_label("Sort by").select_option("Energetic first")
    expect(titles(page)).to_have_text([recording["title"] for recording in by_energy])
    page.get_by_role("combobox", name="Energy", exact=True).select_option("Calm")
    expect(page.get_by_role("status")).to_have_text(re.compile("1[01] exhibits"))
    expect(titles(page).last).to_have_text(by_energy[-1]["title"])
    page.get_by_role("button", name="Clear all").click()
    expect(titles(page)).to_have_count(31)


def test_a_long_list_grows_and_back_returns_to_the_visitors_place(still, demo_site):
    page = still
    page.route("**/recordings?*", lambda route: route.continue_(url=route.request.url.replace("limit=36", "limit=20")))
    page.goto(f"{demo_site.url}/collection")
    expect(titles(page)).to_have_count(20)
    titles(page).last.scroll_into_view_if_needed()
    expect(titles(page)).to_have_count(31)
    titles(page).nth(27).click()
    expect(page.get_by_role("slider", name="Moment", exact=True)).to_be_in_viewport()
    page.go_back()
    expect(titles(page).nth(27)).to_be_in_viewport()


def test_a_museum_on_this_computer_works_without_a_network_and_says_when_it_has_stopped(still, demo_site):
    still.goto(f"{demo_site.url}/collection")
    expect(titles(still)).to_have_count(31)
    still.evaluate("dispatchEvent(new Event('offline'))")
    still.get_by_role("button", name="Dances", exact=True).click()
    expect(titles(still)).to_have_count(len(DANCES))

    still.route("**/api/v1/performers?*", lambda route: route.abort())
    still.get_by_role("button", name="Performers", exact=True).click()
    expect(still.get_by_role("alert")).to_contain_text("The museum did not answer")
    still.faults[:] = [fault for fault in still.faults if "ERR_FAILED" not in fault]
