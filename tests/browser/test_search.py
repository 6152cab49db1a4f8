"""Search by movement, Compare and the motif atlas."""

import re

import httpx2
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from tests.support.accessibility import serious_faults

#: The share of a tile's pixels that are the ivory of the figure.
FIGURE_SHARE = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((value, index) => index % 4 === 2 && value > 110).length / (data.length / 4);
}"""


def recordings(site, words):
    return httpx2.get(f"{site.url}/api/v1/recordings", params={"q": words}).json()["items"]


def moments(page):
    expect(page.locator(".duet .stage-view[data-time]")).to_have_count(2)
    return [float(stage.get_attribute("data-time")) for stage in page.locator(".duet .stage-view").all()]


def test_a_capture_finds_its_dance_and_is_not_kept(still, demo_site):
    before = httpx2.get(f"{demo_site.url}/api/v1/museum").json()
    still.goto(f"{demo_site.url}/search")
    chooser = still.get_by_label("Choose a file")
    chooser.set_input_files(
        {"name": "<b>mine</b>.bvh", "mimeType": "text/plain", "buffer": dance_bvh("charleston", 777, 8)}
    )
    expect(still.get_by_role("heading", name="<b>mine</b>.bvh")).to_be_visible()
    expect(still.locator("ol.cards .card").first).to_contain_text("Charleston")
    expect(still.locator("ol.cards .card-title").first).to_be_in_viewport()
    expect(still.locator(".stage-view[data-time]")).to_be_visible()
    assert serious_faults(still) == []

    still.get_by_role("button", name="A phrase of it").click()
    expect(still.locator(".duet-side").last).to_contain_text("Charleston")
    assert httpx2.get(f"{demo_site.url}/api/v1/museum").json() == before

    still.get_by_label("Choose another file").set_input_files(
        {"name": "a.bvh", "mimeType": "text/plain", "buffer": b"Hello"}
    )
    expect(still.get_by_role("alert")).to_contain_text("not a BVH file")
    still.forgive(422)
    still.go_back()
    expect(still.locator(".duet-side").last).to_contain_text("Charleston")


def test_a_phrase_plays_in_step_with_its_match(still, demo_site):
    id = recordings(demo_site, "polka")[0]["id"]
    second = httpx2.get(f"{demo_site.url}/api/v1/recordings/{id}/phrases?start=2&end=6").json()["items"][1]
    still.goto(f"{demo_site.url}/search?recording={id}&start=2&end=6")
    still.get_by_role("button", name=second["recording"]["title"], exact=True).click()
    still.get_by_label("Moment", exact=True).fill("96")
    expect(still.locator(".duet .stage-view").last).to_have_attribute(
        "data-time", f"{(second['start'] + second['end']) / 2:.3f}"
    )
    assert moments(still)[0] == 4
    assert serious_faults(still) == []

    still.get_by_label("End of the phrase").fill("192")
    expect(still).to_have_url(re.compile(r"start=2&end=8$"))
    still.go_back()
    expect(still.locator(".duet-side").first).to_contain_text("0:02.0 to 0:06.0")


def test_compare_plays_a_shared_motif_in_step(still, demo_site):
    a, b = (recording["id"] for recording in recordings(demo_site, "salsa")[:2])
    shared = httpx2.get(f"{demo_site.url}/api/v1/comparison?a={a}&b={b}").json()["motion"]["shared"][0]
    still.goto(f"{demo_site.url}/compare?a={a}&b={b}")
    assert moments(still) == [0, 0]
    still.get_by_role("application").last.press(".")
    expect(still.locator(".duet .stage-view").last).to_have_attribute("data-time", f"{1 / 24:.3f}")
    strips = still.locator(".compare-signature svg")
    expect(strips).to_have_count(4)
    assert all(strip.locator("rect").count() for strip in strips.all())

    still.locator(".compare-shared button").first.click()
    first, second = (shared[side]["moments"][0]["start"] for side in ("first", "second"))
    still.get_by_label("Moment", exact=True).fill(str(round(first * 24) + 8))
    expect(still.locator(".duet .stage-view").last).to_have_attribute("data-time", f"{second + 8 / 24:.3f}")
    assert serious_faults(still) == []
    still.go_back()
    expect(still.get_by_role("button", name="Play the whole dances")).to_have_count(0)


def test_the_atlas_dances_each_motif_and_tells_who_uses_it(still, demo_site):
    still.goto(f"{demo_site.url}/motifs")
    still.get_by_label("Typical of the dance").select_option(label="Twist")
    expect(still.locator(".card").first).to_contain_text("Twist")
    tile = still.locator(".moment canvas").first
    expect(tile).to_have_attribute("data-time", re.compile("."))
    assert 0.01 < tile.evaluate(FIGURE_SHARE) < 0.4
    assert serious_faults(still) == []

    held = tile.get_attribute("data-time")
    still.get_by_role("button", name="Let them dance").click()
    expect(tile).not_to_have_attribute("data-time", held)
    still.locator(".card-title").first.click()
    expect(still.get_by_role("table", name="Dances")).to_contain_text("Twist")
    expect(still.get_by_role("table", name="Places")).to_contain_text("United States")
    assert serious_faults(still) == []
