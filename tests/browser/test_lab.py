import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import Body, write_bvh
from tests.support.accessibility import serious_faults
from tests.support.museums import opened, withhold_jobs
from tests.support.servers import Site
from tests.support.stage import settle

AWKWARD_TEXT = "<img src=x onerror=alert(1)> & Ζεϊμπέκικο"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A served museum with a couple, a clip too short to measure, and a quality learned from nine polkas."""
    folder = tmp_path_factory.mktemp("museum")
    with opened(data_dir=folder) as museum:
        body = dance("cha-cha", 0, 12)
        leader, _ = (
            museum.publish(write_bvh(body.clip(start, 12)), performance="Duet", performer=name)
            for name, start in (("Dancer A", 0.125), ("Dancer B", 0))
        )
        short = museum.publish(dance_bvh("twist", 1, 0.4))
        for performer in range(3):
            body = dance("polka", performer, 6)
            for rate, value in ((16, 1), (24, 5), (34, 9)):
                id = museum.publish(write_bvh(Body(body.root, body.rotations, rate)), performer=f"Dancer {performer}")
                for start in range(3):
                    rating = {"start": start, "end": start + 1, "quality": "hurried", "value": value}
                    museum.curator.post(f"/curation/recordings/{id}/annotations", json=rating).raise_for_status()
        museum.work("measure")
        museum.work("learn")
        origin = museum.visitor.get(f"/recordings/{leader}/qualities").json()["qualities"]["origin"]
        token = museum.curator.headers["Authorization"]
        withhold_jobs()
    with Site(data_dir=folder) as site:
        recordings = f"{site.url}/recordings"
        yield SimpleNamespace(duet=f"{recordings}/{leader}", short=f"{recordings}/{short}", origin=origin, token=token)


def visit(page, address):
    page.goto(address)
    page.locator(".lab-bench").scroll_into_view_if_needed()


def choose(page, name):
    page.get_by_role("group", name="Analysis").get_by_role("button", name=name).click()


def drawn(page, wanted):
    """How many of the pixels round the lab's dancer satisfy `wanted(red, green, blue)`."""
    expect(page.locator(".lab-companion .stage-view[data-time]")).to_be_visible()
    settle(page)
    pixels = np.asarray(Image.open(io.BytesIO(page.locator(".lab-companion").screenshot())).convert("RGB"), int)
    return wanted(*pixels.transpose(2, 0, 1)).sum()


def test_lanes_follow_and_move_the_playhead(page, lab):
    visit(page, f"{lab.duet}?t=0&joint=left_wrist")
    expect(page.get_by_role("img", name="Jerk over time")).to_be_visible()
    lane, reading = page.get_by_role("img", name="Energy over time", exact=True), page.locator(".lab-now").first
    before = reading.inner_text()
    lane.click(position={"x": lane.bounding_box()["width"] * 0.4, "y": 10})
    expect(page).to_have_url(re.compile(r"t=4\.[678]"))
    expect(reading).not_to_have_text(before)


def test_support_and_the_leading_joint_are_drawn_on_the_dancer(page, lab):
    def blue(red, _, blue):
        return blue > red + 40

    def fiery(red, green, _):
        return red > green + 110

    frame = next(frame for frame, point in enumerate(lab.origin) if point is not None)
    visit(page, f"{lab.duet}?t={(frame + 2) / 24}")
    assert (drawn(page, blue), drawn(page, fiery)) == (0, 0)
    choose(page, "Balance")
    assert drawn(page, blue) > 10
    choose(page, "Origin")
    expect(page.locator(".lab-now")).to_have_text(re.compile("The .* leads"))
    assert drawn(page, fiery) > 10


def test_the_slider_needs_no_request_and_a_segment_goes_to_search(page, lab):
    visit(page, f"{lab.duet}?t=0&lab=phrases&level=4")
    counted, slider, requests = page.locator(".lab-now"), page.get_by_role("slider", name="Granularity"), []
    counted.wait_for()
    page.on("request", lambda request: "/segments" in request.url and requests.append(request.url))
    counts = []
    for detail in ("0.2", "0.9"):
        slider.fill(detail)
        counts.append(int(counted.inner_text().split()[0]))
    assert counts[0] < counts[1]
    assert requests == []

    page.get_by_role("img", name="Left foot over time").click()
    expect(page).to_have_url(re.compile(r"start=[56].*&end=[56]"))
    search = page.get_by_role("link", name="Search for")
    expect(search).to_have_attribute("href", re.compile(r"^/search\?recording=\w+&start=[\d.]+&end=[\d.]+$"))


def test_a_repeated_step_inks_part_of_the_recurrence_plot(page, lab):
    with page.expect_response(re.compile("recurrence.png")) as picture:
        visit(page, f"{lab.duet}?t=0&lab=repetition")
    picture.value.finished()
    shot = page.get_by_role("img", name="Recurrence plot").screenshot()
    assert 0.02 < (np.asarray(Image.open(io.BytesIO(shot)).convert("L")) < 160).mean() < 0.5


def test_every_view_is_accessible_and_fits_a_phone(page, lab):
    page.set_viewport_size({"width": 375, "height": 700})
    visit(page, f"{lab.duet}?t=1")
    for name, shown in {
        "Coordination": page.get_by_text("of accents are paired").first,
        "Repetition": page.get_by_role("img", name="Recurrence plot"),
        "Synchrony": page.get_by_text("Dancer A leads, by about 0.13 s"),
        "Laban profile": page.get_by_text("of the others").first,
        "Learned qualities": page.get_by_text("Predicted by a model"),
    }.items():
        choose(page, name)
        expect(shown).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert serious_faults(page) == []


def test_a_curator_annotates_and_is_told_what_is_missing(page, lab):
    page.set_extra_http_headers({"Authorization": lab.token})
    visit(page, f"{lab.duet}?t=2&start=2&end=4&lab=annotations")
    form = page.get_by_role("form", name="Annotation")
    form.get_by_label("Quality").fill("Light")
    form.get_by_label("How much").fill("8")
    form.get_by_label("Text").fill(AWKWARD_TEXT)
    form.get_by_role("button", name="Save").click()
    note = page.get_by_role("listitem").filter(has_text=AWKWARD_TEXT)
    expect(note).to_contain_text(re.compile("0:02.0–0:04.0.*light: 8 of 10"))

    choose(page, "Learned qualities")
    expect(page.get_by_role("article", name="Light")).to_contain_text("add 19 more ratings")
    choose(page, "Annotations")
    page.once("dialog", lambda dialog: dialog.accept())
    note.get_by_role("button", name="Delete").click()
    expect(note).to_have_count(0)


def test_an_annotation_is_kept_until_it_is_saved_once(still, lab):
    page = still
    page.set_extra_http_headers({"Authorization": lab.token})
    visit(page, f"{lab.duet}?t=2&lab=annotations")
    form = page.get_by_role("form", name="Annotation")
    typed = {"From": "1.5", "Quality": "Heavy", "How much": "3", "Text": "Into the floor"}
    for label, text in typed.items():
        form.get_by_label(label).fill(text)
    choose(page, "Balance")
    choose(page, "Annotations")
    for label, text in typed.items():
        expect(form.get_by_label(label)).to_have_value(text)

    form.get_by_role("button", name="Save").dblclick()
    expect(form.get_by_label("Text")).to_have_value("")
    form.get_by_label("Quality").fill("Sudden")
    expect(form.get_by_label("How much")).to_have_value("")
    form.get_by_label("How much").fill("6")
    form.evaluate("(form) => { form.requestSubmit(); form.requestSubmit(); }")
    expect(form.get_by_label("Quality")).to_have_value("")

    form.get_by_label("Text").fill("A thought for later")
    notes = page.locator(".lab-notes li")
    notes.filter(has_text="Into the floor").get_by_role("button", name="Edit").click()
    form.get_by_label("Text").fill("Deep into the floor")
    choose(page, "Balance")
    choose(page, "Annotations")
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_label("Text")).to_have_value("A thought for later")
    expect(notes).to_have_text([re.compile("sudden: 6 of 10"), re.compile("0:01.5.*Deep into.*heavy: 3 of 10")])


def test_a_very_short_clip_is_not_measurable(page, lab):
    page.goto(f"{lab.short}?t=0")
    expect(page.get_by_role("region", name="The movement lab")).to_contain_text("Not measurable")
