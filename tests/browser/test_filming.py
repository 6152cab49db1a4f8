"""Searching with the camera, and a film beside its figure."""

import re

import av
import pytest
from playwright.sync_api import expect

from tests.filming.films import RATE, film, pictures
from tests.filming.test_archiving import FILM_JOBS
from tests.support.accessibility import serious_faults
from tests.support.museums import withhold_jobs
from tests.support.programs import require
from tests.support.servers import Site


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    """A Chromium whose camera sees somebody dancing the twist."""
    path = tmp_path_factory.mktemp("camera") / "twist.y4m"
    with av.open(path, "w", "yuv4mpegpipe") as seen:
        track = seen.add_stream("rawvideo", RATE, width=480, height=360, pix_fmt="yuv420p")
        for picture in pictures(1):
            seen.mux(track.encode(av.VideoFrame.from_image(picture)))
    camera = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]
    launched = browser.browser_type.launch(executable_path=require("chromium"), args=camera)
    yield launched
    launched.close()


def test_a_visitor_dances_for_the_camera_and_the_film_is_sent_once(still, demo_site):
    sent = []
    still.on("request", lambda request: request.method == "POST" and sent.append(request.url.split("?")[0]))
    still.set_viewport_size({"width": 390, "height": 800})
    still.goto(f"{demo_site.url}/search")
    still.get_by_role("button", name="Dance for the camera").click()
    expect(still.get_by_role("alert")).to_contain_text("camera")

    still.context.grant_permissions(["camera"])
    still.get_by_role("button", name="Try again").click()
    still.get_by_role("button", name="Start the countdown").click()
    camera = still.get_by_label("The camera's picture").evaluate_handle("video => video.srcObject")
    expect(still.get_by_text("Dance!")).to_be_visible()
    expect(still.get_by_text("Nothing has left your device yet")).to_be_visible()
    assert (sent, camera.evaluate("stream => stream.active")) == ([], False)

    still.get_by_role("button", name="Send it and search").click()
    expect(still.locator("ol.cards")).to_contain_text("Twist")
    expect(still.get_by_role("img", name="The found pose").locator("path").first).to_have_attribute(
        "d", re.compile("M")
    )
    assert serious_faults(still) == []
    with still.expect_response(re.compile("style_weight=1")):
        still.get_by_label("Balance of motion and style").fill("1")
    still.get_by_role("button", name="A phrase of it").click()
    expect(still.locator(".duet .stage-view[data-time]")).to_have_count(2)
    still.go_back()
    expect(still.get_by_role("heading", name="Danced alike")).to_be_visible()
    assert sent.count(f"{demo_site.url}/api/v1/search/film") == 1


def test_a_public_film_keeps_time_beside_its_figure(still, museum, tmp_path):
    id = museum.upload(film(), "dance.mov", status="published", film_public="yes", trim_start="0.5")
    museum.work(*FILM_JOBS, "measure")
    withhold_jobs()
    with Site(data_dir=tmp_path / "museum") as site:
        still.goto(f"{site.url}/recordings/{id}")
        bones = still.get_by_role("img", name="The found pose").locator("path").first
        expect(bones).to_have_attribute("d", re.compile("M"))
        at_first = bones.get_attribute("d")
        still.get_by_label("Moment", exact=True).fill("36")
        offset = museum.visitor.get(f"/recordings/{id}/film").json()["offset"]
        expect(bones).not_to_have_attribute("d", at_first)
        shown = still.get_by_label("The film", exact=True).evaluate("video => video.currentTime")
        assert shown == pytest.approx(1.5 + offset, abs=0.03)
        assert serious_faults(still) == []
        still.get_by_label("Found pose", exact=True).uncheck()
        expect(bones).to_have_count(0)
