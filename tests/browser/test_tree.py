import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_faults
from tests.support.stage import drawn_time


@pytest.fixture
def tree(page, demo_site):
    page.emulate_media(reduced_motion="reduce")
    return page.request.get(f"{demo_site.url}/api/v1/tree?leaves=performances").json()


def medallion(page, id):
    return page.locator(f".chart-medallion:has(image[href*='{id}']) circle").first


def point_at(page, locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*middle)
    return middle


def find(page, title, label="Find a recording"):
    page.get_by_label(label).fill(title)
    page.get_by_role("list", name="Matches").get_by_role("button", name=title).first.click()


def made_up(leaves):
    """A reply with a random tree of any size, whose leaves are no recordings."""
    random, parents, waiting = np.random.default_rng(0), [], [(-1, leaves)] * bool(leaves)
    while waiting:
        parent, size = waiting.pop()
        parents.append(parent)
        if size > 1:
            first = int(random.integers(1, size))
            waiting += [(len(parents) - 1, first), (len(parents) - 1, size - first)]
    unknown = {"choices": [], "codes": [-1] * leaves}
    recordings = dict.fromkeys(("dance", "country", "period", "performer", "formation", "gender"), unknown) | {
        "ids": [f"r{row}" for row in range(leaves)],
        "titles": [f"Take {row}" for row in range(leaves)],
        "synthetic": [False] * leaves,
        "estimated": [False] * leaves,
        "groups": {},
        "partners": {},
        "placed": [False] * leaves,
        "left_out": 0,
    }
    nothing = [0] * len(parents)
    return {"parents": parents, "support": nothing, "heights": nothing, "names": {}, "recordings": recordings}


def test_a_leaf_dances_under_the_mouse_and_leads_to_its_recording(page, demo_site, tree):
    ids, titles = tree["recordings"]["ids"], tree["recordings"]["titles"]
    page.goto(f"{demo_site.url}/tree")
    expect(page.locator(".chart-medallion")).to_have_count(len(ids))
    expect(page.locator(".chart-name", has_text="Waltz").first).to_be_visible()

    middle = point_at(page, medallion(page, ids[2]))
    expect(page.locator(".chart-tip")).to_contain_text(titles[2])
    expect(page.locator(".chart-tip")).to_contain_text("Synthetic study")
    drawn_time(page)
    page.mouse.click(*middle)
    page.get_by_role("link", name="Watch this recording").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(titles[2])
    page.go_back()
    expect(page.locator(".exhibit-title").first).to_have_text(titles[2])


def test_searching_flies_to_a_leaf_and_a_path_gives_the_servers_separation(page, demo_site, tree):
    ids, titles = tree["recordings"]["ids"], tree["recordings"]["titles"]
    page.emulate_media(reduced_motion="no-preference")
    page.goto(f"{demo_site.url}/tree")
    find(page, titles[0])
    expect(page.locator(".chart-title[font-weight='600']")).to_be_in_viewport()
    page.emulate_media(reduced_motion="reduce")

    page.get_by_role("button", name="Trace a path").click()
    find(page, titles[-1], "Choose a second leaf")
    degrees = page.request.get(
        f"{demo_site.url}/api/v1/tree/separation?a={ids[0]}&b={ids[-1]}&leaves=performances"
    ).json()["degrees"]
    page.reload()
    expect(page.get_by_text(f"{degrees} degrees of separation")).to_be_visible()
    assert page.locator(".chart-path").get_attribute("d").count("M") == degrees


def test_walking_folding_and_zooming_by_keyboard(page, demo_site, tree):
    titles = tree["recordings"]["titles"]
    page.goto(f"{demo_site.url}/tree?layout=rectangular")
    window = page.get_by_role("application")
    expect(page.locator(".chart-title")).to_have_text(titles)
    for title in titles[:2]:
        window.press("ArrowDown")
        expect(page.locator(".exhibit-title")).to_have_text(title)
    window.press("ArrowLeft")
    window.press("Enter")
    expect(page.get_by_role("button", name="Unfold this branch")).to_be_visible()
    assert titles[1] not in page.locator(".chart-title").all_text_contents()
    page.go_back()
    expect(page.locator(".chart-title")).to_have_text(titles)

    window.press("+")
    window.press("+")
    expect(page.locator(".chart-title", has_text=titles[-1])).to_have_count(0)
    window.press("0")
    expect(page.locator(".chart-title")).to_have_text(titles)
    window.press("ArrowDown")
    window.press("Enter")
    expect(page).to_have_url(re.compile("/recordings/"))


def test_the_wheel_and_a_drag_move_the_view_and_the_address_keeps_it(page, demo_site, tree):
    page.goto(f"{demo_site.url}/tree")
    leaf = medallion(page, tree["recordings"]["ids"][8])
    window = page.get_by_role("application")

    def place():
        page.wait_for_load_state("networkidle")
        return np.array([leaf.bounding_box()[axis] - window.bounding_box()[axis] for axis in "xy"])

    window.focus()
    page.wait_for_load_state("networkidle")
    x, y = point_at(page, leaf)
    page.mouse.wheel(0, -500)
    expect(page).to_have_url(re.compile(r"at=.*_2$"))
    before = place()
    page.mouse.down()
    page.mouse.move(x - 60, y - 30, steps=3)
    page.mouse.up()
    page.reload()
    assert place() - before == pytest.approx([-60, -30], abs=2)


def test_colours_aspects_support_and_downloads(page, demo_site, tree):
    page.goto(f"{demo_site.url}/tree?layout=rectangular&support=1")
    expect(page.locator(".chart-figure").first).to_have_text(re.compile(r"\d+%"))
    page.get_by_label("Colour by").select_option("country")
    countries = [choice["label"] for choice in tree["recordings"]["country"]["choices"]]
    expect(page.get_by_role("list", name="Legend").get_by_role("listitem")).to_have_text(countries)
    expect(page.locator(".chart-dot")).to_have_count(len(countries))

    page.get_by_label("Group by").select_option("style")
    titles = page.request.get(f"{demo_site.url}/api/v1/tree?aspect=style&leaves=performances").json()["recordings"][
        "titles"
    ]
    expect(page.locator(".chart-title")).to_have_text(titles)
    with page.expect_download() as newick:
        page.get_by_role("link", name="Download Newick").click()
    assert (
        newick.value.path().read_text()
        == page.request.get(f"{demo_site.url}/api/v1/tree.nwk?aspect=style&leaves=performances").text()
    )
    with page.expect_download() as picture:
        page.get_by_role("button", name="Download SVG").click()
    saved = picture.value.path().read_text()
    words = {text.text for text in ElementTree.fromstring(saved).iter("{http://www.w3.org/2000/svg}text")}
    assert words >= {*countries, *(f"{title} (synthetic)" for title in titles)}
    assert "var(" not in saved


@pytest.mark.parametrize(("width", "theme"), [(1100, "light"), (375, "dark")])
def test_every_tab_draws_fits_and_is_accessible(page, demo_site, tree, width, theme):
    page.set_viewport_size({"width": width, "height": 760})
    page.emulate_media(color_scheme=theme)
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(f"{demo_site.url}/tree?focus={tree['recordings']['ids'][0]}")
    for tab, name in [("Radial", "Tree"), ("Dendrogram", "Dendrogram"), ("MDS", "MDS"), ("t-SNE", "t-SNE")]:
        page.get_by_role("button", name=tab).click()
        expect(page.get_by_role("application", name=re.compile(f"^{name}")).locator(".chart-chosen")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator(".exhibit img")).to_have_js_property("naturalWidth", 800)
    assert serious_faults(page) == []


def test_trees_of_no_leaf_one_leaf_and_ten_thousand(page, demo_site, tree):
    poster = page.request.get(f"{demo_site.url}/api/v1/recordings/{tree['recordings']['ids'][0]}/poster").body()
    motion = page.request.get(f"{demo_site.url}/api/v1/recordings/{tree['recordings']['ids'][0]}/motion").body()
    page.route("**/poster", lambda route: route.fulfill(body=poster))
    page.route("**/motion", lambda route: route.fulfill(body=motion))

    def visit(leaves):
        page.route("**/api/v1/tree?*", lambda route: route.fulfill(json=made_up(leaves)))
        page.goto(f"{demo_site.url}/tree")

    visit(0)
    expect(page.get_by_text("The tree has no leaves yet")).to_be_visible()
    visit(1)
    expect(page.locator(".chart-title")).to_have_text(["Take 0"])
    visit(10_000)
    expect(page.locator(".chart-branch").first).to_be_visible()
    assert page.locator(".chart svg *").count() < 100
    find(page, "Take 7777")
    expect(page.locator(".chart-title[font-weight='600']")).to_have_text("Take 7777")


def test_a_colour_that_several_performers_share_names_them_all(page, demo_site, tree):
    names = [f"Dancer {number}" for number in range(16)]
    codes = [row % 16 for row in range(len(tree["recordings"]["ids"]))]
    tree["recordings"]["performer"] = {"choices": [{"value": name, "label": name} for name in names], "codes": codes}
    page.route("**/api/v1/tree?*", lambda route: route.fulfill(json=tree))
    page.goto(f"{demo_site.url}/tree?colour=performer")
    legend = ["Dancer 0 or Dancer 14", "Dancer 1 or Dancer 15", *names[2:14]]
    expect(page.get_by_role("list", name="Legend").get_by_role("listitem")).to_have_text(legend)
    with page.expect_download() as picture:
        page.get_by_role("button", name="Download SVG").click()
    assert all(f">{label}<" in picture.value.path().read_text() for label in legend)


def test_a_failure_is_explained_and_can_be_retried(page, demo_site, tree):
    page.route("**/api/v1/tree?*", lambda route: route.fulfill(status=429, json={"detail": "Too busy."}), times=1)
    page.goto(f"{demo_site.url}/tree")
    expect(page.get_by_role("alert")).to_contain_text("Too busy.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".chart-branch").first).to_be_visible()
    page.forgive(429)
