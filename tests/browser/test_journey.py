"""The whole path, in each deployment: upload, worker, similar dances, tree, player."""

import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from tests.support.servers import Site, production
from tests.support.stage import drawn_time, expect_moment, ivory, picture

CAPTURES = {"First waltz": ("waltz", 1), "A twist": ("twist", 2), "Second waltz": ("waltz", 3)}


@pytest.fixture(params=["embedded", "production"])
def site(request, tmp_path):
    embedded = request.param == "embedded"
    with Site(data_dir=tmp_path) if embedded else production(request.getfixturevalue("postgresql"), tmp_path) as served:
        yield served


def test_an_upload_ends_as_a_dancer_found_by_way_of_its_relatives(site, page):
    page.emulate_media(reduced_motion="reduce")
    page.goto(site.setup_link)
    page.get_by_label("Name", exact=True).fill("folklorist")
    page.get_by_label("Password").fill("a long enough password")
    page.get_by_role("button", name="Create the administrator").click()
    page.get_by_role("link", name="Add captures").first.click()
    files = [
        {"name": f"{title}.bvh", "mimeType": "text/plain", "buffer": dance_bvh(*dance, 5)}
        for title, dance in CAPTURES.items()
    ]
    page.get_by_label("Choose files").set_input_files(files)
    for title in CAPTURES:
        page.get_by_label(f"Title of {title}.bvh").fill(title)
    page.get_by_role("button", name="Upload 3 captures").click()
    page.get_by_role("button", name="Publish 3 recordings").click(timeout=90_000)
    expect(page.get_by_text("Published", exact=True)).to_have_count(3)
    site.wait_until_idle()

    page.context.clear_cookies()
    page.goto(f"{site.url}/collection")
    page.get_by_role("link", name="First waltz").click()
    similar = page.get_by_role("region", name="Danced alike").locator(".card-title")
    expect(similar).to_have_text(["Second waltz", "A twist"])

    page.get_by_role("link", name="Tree", exact=True).click()
    page.get_by_label("Find a recording").fill("A twist")
    page.get_by_role("list", name="Matches").get_by_role("button", name="A twist").click()
    page.get_by_role("link", name="Watch this recording").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("A twist")
    assert drawn_time(page) == 0
    standing = ivory(picture(page))
    page.get_by_label("Moment", exact=True).fill("55")
    expect_moment(page, 55 / 24)
    assert 0.01 < standing.mean() < 0.3
    assert (standing != ivory(picture(page))).mean() > 0.003
    page.close()
