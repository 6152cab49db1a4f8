import io
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from dance_museum.choreography import dance_bvh
from dance_museum.motion import quaternions, write_bvh
from dance_museum.motion.body import INDEX, JOINTS, OFFSETS, Body
from tests.hands.rigs import FIST, FLAT, between, with_bends
from tests.support.accessibility import serious_faults
from tests.support.attachments import silence
from tests.support.museums import opened
from tests.support.servers import Site
from tests.support.stage import COUNT_GPU_USE, drawn_time, expect_moment, ivory, picture, settle

MUSIC_OFFSET = 1.5
AWKWARD_TITLE = "<img src=x onerror=alert(1)> & Ζεϊμπέκικο"


def semaphore():
    """Six seconds, standing: the right arm hangs, and the left is held out until it drops during the third second."""
    times = np.arange(144) / 24
    body = Body(np.tile(OFFSETS[0], (144, 1)), np.tile([0.0, 0, 0, 1], (144, len(JOINTS), 1)))
    rotations = body.rotations.copy()
    for joint in ("shoulder", "elbow", "wrist"):
        rotations[:, INDEX[f"right_{joint}"]] = quaternions.about((0, 0, 1), 1.4)
        rotations[:, INDEX[f"left_{joint}"]] = quaternions.about((0, 0, 1), -1.4 * np.clip(times - 2, 0, 1))
    return write_bvh(replace(body, rotations=rotations))


def closing_hand():
    """Two seconds in the T-pose. The left hand closes to a fist, and the right hand's fingers were not recorded."""
    body = with_bends(between(FLAT, FIST), FLAT)
    return replace(body, root=np.tile(OFFSETS[0], (48, 1)), rotations=np.tile([0.0, 0, 0, 1], (48, len(JOINTS), 1)))


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The addresses of a small served museum's recordings."""
    folder = tmp_path_factory.mktemp("museum")
    with opened(data_dir=folder) as museum:
        ids = {
            "semaphore": museum.publish(semaphore(), title="Semaphore", licence="CC BY 4.0", credit="A test"),
            "fist": museum.publish(write_bvh(closing_hand()), title="One glove"),
            "music": museum.publish(dance_bvh("polka", 1, 6), title="With music"),
            "short": museum.publish(dance_bvh("twist", 1, 0.4), title=AWKWARD_TITLE),
            "withdrawn": museum.publish(),
            "draft": museum.upload(title="Unpublished"),
        }
        museum.work("read")
        museum.edit(ids["withdrawn"], status="withdrawn")
        museum.curator.post(
            f"/curation/recordings/{ids['music']}/attachments",
            files={"file": ("tune.wav", silence(9))},
            data={"offset": MUSIC_OFFSET, "public": True},
        ).raise_for_status()
        museum.work("remove_metadata")
        link = museum.curator.put(f"/curation/recordings/{ids['draft']}/preview").json()["preview_url"]
    with Site(data_dir=folder) as site:
        addresses = {name: f"{site.url}/recordings/{id}" for name, id in ids.items()}
        yield SimpleNamespace(**addresses, preview=f"{addresses['draft']}?{link.partition('?')[2]}")


def reach(page):
    """How far the figure extends to the left and right of the stage's middle, in figure heights."""
    figure = ivory(picture(page))
    rows, columns = np.nonzero(figure)
    return (np.array([-columns.min(), columns.max()]) + np.array([1, -1]) * figure.shape[1] / 2) / np.ptp(rows)


def test_a_link_names_a_moment_and_the_figure_holds_that_pose(page, shown):
    page.goto(f"{shown.semaphore}?t=1&camera=front")
    expect_moment(page, 1)
    # Seen from the front, a left arm points to the picture's right, and is half the body's height from its middle.
    assert reach(page) == pytest.approx([0.17, 0.51], abs=0.04)
    page.get_by_role("button", name="Mirror").click()
    assert reach(page) == pytest.approx([0.51, 0.17], abs=0.04)
    page.get_by_role("slider", name="Moment").fill("96")
    expect_moment(page, 4)
    assert reach(page) == pytest.approx([0.17, 0.17], abs=0.04)
    expect(page).to_have_url(re.compile(r"(?=.*mirror=1)(?=.*t=4)"))
    assert serious_faults(page) == []


def test_the_camera_answers_to_presets_keys_and_dragging(page, shown):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{shown.semaphore}?t=1")
    page.get_by_label("Camera", exact=True).select_option("Behind")
    assert reach(page) == pytest.approx([0.51, 0.17], abs=0.05)
    stage = page.get_by_role("application")
    for _ in range(8):
        stage.press("ArrowRight")
    assert reach(page).max() < 0.2
    before = ivory(picture(page)).sum()
    stage.press("-")
    assert ivory(picture(page)).sum() / before == pytest.approx(1 / 1.2**2, abs=0.06)
    stage.drag_to(stage, source_position={"x": 700, "y": 300}, target_position={"x": 455, "y": 300})
    assert reach(page) == pytest.approx([0.17, 0.51], abs=0.05)


def test_trails_and_ghosts_show_where_the_arm_has_been(page, shown):
    page.goto(f"{shown.semaphore}?t=3&camera=front")
    plain = picture(page)
    middle = plain.shape[1] // 2
    for key in "tg":
        page.get_by_role("application").press(key)
        changed = np.abs(picture(page) - plain).max(axis=-1) > 25
        assert changed[:, middle + 60 :].sum() > 100
        assert not changed[:, : middle - 60].any()
        page.get_by_role("application").press(key)


def test_recorded_hands_are_shown_close_up_and_no_others(page, shown):
    def width_in(caption):
        """How much of an inset's width the hand takes."""
        settle(page)
        inset = page.screenshot(clip=page.locator(".close-ups figure", has_text=caption).bounding_box())
        return ivory(np.asarray(Image.open(io.BytesIO(inset)).convert("RGB"), int)[4:-4, 4:-4]).any(axis=0).mean()

    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{shown.fist}?t=0&camera=above")
    page.get_by_role("button", name="Hands").click()
    expect(page).to_have_url(re.compile("hands=1"))
    expect(page.locator(".close-ups figcaption")).to_have_text(
        ["Left hand", "Right hand not recorded"], use_inner_text=True, ignore_case=True
    )
    open_hand = width_in("left")
    assert open_hand > 0.7 and width_in("right") == 0
    page.get_by_role("slider", name="Moment").fill("47")
    page.get_by_role("button", name="Mirror").click()
    assert 0.3 < width_in("left") < open_hand - 0.15
    assert serious_faults(page) == []

    page.goto(f"{shown.semaphore}?hands=1")
    drawn_time(page)
    expect(page.get_by_role("button", name="Hands").or_(page.locator(".close-ups"))).to_have_count(0)


def test_stepping_and_looping_a_phrase_by_keyboard(page, shown):
    page.goto(f"{shown.semaphore}?t=2")
    expect_moment(page, 2)
    stage = page.get_by_role("application")
    for key in ["[", *"." * 13, ",", "Control+Alt+]"]:
        stage.press(key)
    expect_moment(page, 2.5)
    search = page.get_by_role("link", name="Where else is")
    expect(search).to_have_attribute("href", re.compile(r"/search\?recording=\w+&start=2&end=2.5$"))
    stage.press("Space")
    times = []
    while len(times) < 3 or times[-1] >= times[-2] or times[-2] == 2.5:
        settle(page)
        times.append(drawn_time(page))
        assert 2 <= times[-1] <= 2.5 and len(times) < 500
    stage.press("f")
    page.wait_for_function("() => document.fullscreenElement?.matches('.player')")


def test_a_visitor_who_prefers_stillness_gets_a_still_dancer_and_no_redrawing(page, shown):
    page.emulate_media(reduced_motion="reduce")
    page.add_init_script(COUNT_GPU_USE)
    page.goto(shown.semaphore)
    assert ivory(picture(page)).any()
    calls = page.evaluate("drawCalls")
    page.wait_for_timeout(300)
    assert (drawn_time(page), page.evaluate("drawCalls")) == (0, calls)


def test_music_keeps_time_with_the_dancer(page, shown):
    page.goto(f"{shown.music}?t=2&speed=0.5")
    page.wait_for_function(f"() => document.querySelector('video')?.currentTime === {2 + MUSIC_OFFSET}")
    page.get_by_role("button", name="Sound").click()
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function(
        f"""() => {{
          const music = document.querySelector("video"), dancer = +document.querySelector(".stage-view").dataset.time;
          const together = Math.abs(music.currentTime - {MUSIC_OFFSET} - dancer) < 0.1;
          return dancer > 2.3 && together && !music.paused && !music.muted && music.playbackRate < 0.6;
        }}"""
    )
    page.get_by_role("button", name="Pause").click()
    assert page.locator("video").evaluate("music => music.paused")


def test_a_couple_shares_the_stage(page, demo_site):
    found = page.request.get(f"{demo_site.url}/api/v1/recordings?formation=couple").json()["items"][0]
    page.goto(f"{demo_site.url}/recordings/{found['id']}?t=3")

    def partner(pixels):
        return (pixels[..., 1] - pixels[..., 0] > 20).sum()

    together = picture(page)
    assert min(partner(together), ivory(together).sum()) > 1000
    page.get_by_label("Together on stage").uncheck()
    page.locator(".stage-view").first.scroll_into_view_if_needed()
    assert partner(picture(page)) == 0


def test_changing_dance_leaves_nothing_on_the_gpu(page, demo_site):
    page.emulate_media(reduced_motion="reduce")
    page.add_init_script(COUNT_GPU_USE)
    page.goto(demo_site.url)
    objects = []
    for _ in range(5):
        drawn_time(page)
        objects.append(page.evaluate("gpuObjects"))
        title = page.locator("figcaption a").text_content()
        page.get_by_role("button", name="Next dance").click()
        expect(page.locator("figcaption a")).not_to_have_text(title)
    assert objects[0] > 0 and objects[-1] == objects[0]


def test_without_webgl_the_poster_and_the_record_still_show(page, shown):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(shown.semaphore)
    expect(page.get_by_text("This browser has no WebGL")).to_be_visible()
    expect(page.locator(".stage-view img")).to_have_js_property("naturalWidth", 800)
    expect(page.get_by_text("CC BY 4.0").first).to_be_visible()
    expect(page.get_by_text("do not allow downloads")).to_be_visible()


def test_a_short_clip_plays_and_its_title_stays_text(page, shown):
    page.goto(f"{shown.short}?t=0.2&camera=nowhere&speed=-3&start=9&end=x")
    expect(page.get_by_role("heading", level=1)).to_have_text(AWKWARD_TITLE)
    expect(page.get_by_text("Too short to compare")).to_be_visible()
    assert ivory(picture(page)).any()


def test_drafts_need_their_link_and_withdrawals_leave_a_tombstone(page, shown):
    page.goto(f"{shown.preview}&t=1")
    expect(page.get_by_text("Draft: not public")).to_be_visible()
    assert ivory(picture(page)).any()
    assert page.faults == []
    page.goto(shown.draft)
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing is on show here")
    page.goto(shown.withdrawn)
    expect(page.get_by_text("This recording was withdrawn on")).to_be_visible()
    page.forgive(404)
    page.forgive(410)


def test_a_recording_that_is_withdrawn_during_a_visit_is_not_shown_from_memory(still, shown):
    still.clock.install()
    still.goto(shown.semaphore)
    still.get_by_role("link", name="Collection", exact=True).click()
    expect(still.get_by_role("searchbox")).to_be_visible()
    id = shown.semaphore.rpartition("/")[2]
    still.route(f"**/api/v1/recordings/{id}", lambda route: route.fulfill(status=410, json={"detail": "Withdrawn."}))
    still.clock.fast_forward("01:00")
    still.go_back()
    expect(still.get_by_role("heading", level=1)).to_have_text("No longer on show")
    still.forgive(410)


def test_the_embedded_player_fits_a_small_frame(page, shown):
    page.set_viewport_size({"width": 400, "height": 320})
    page.goto(f"{shown.semaphore.replace('/recordings/', '/embed/')}?t=1")
    assert ivory(picture(page)).any()
    expect(page.get_by_role("link")).to_have_text("Semaphore")
    expect(page.get_by_role("button", name="Full screen")).to_be_in_viewport(ratio=1)
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [400, 320]
    assert serious_faults(page) == []


def test_similar_dances_follow_the_slider(page, demo_site):
    page.emulate_media(reduced_motion="reduce")
    recordings = f"{demo_site.url}/api/v1/recordings"
    id = page.request.get(f"{recordings}?q=salsa").json()["items"][0]["id"]
    page.goto(f"{demo_site.url}/recordings/{id}")
    similar = page.get_by_role("region", name="Danced alike")
    similar.get_by_label("Numbers").check()
    for weight in (0, 1):
        similar.get_by_role("slider").fill(str(weight))
        ranked = page.request.get(f"{recordings}/{id}/similar?limit=8&style_weight={weight}").json()["items"]
        expect(similar.locator(".card-title")).to_have_text([other["title"] for other in ranked])
        expect(similar.get_by_role("listitem").last).to_contain_text(f"Distance {ranked[-1]['distance']:.2f}")
    compare = similar.get_by_role("link", name="Compare").first
    expect(compare).to_have_attribute("href", f"/compare?a={id}&b={ranked[0]['id']}")


def test_a_recording_that_is_being_analysed_says_so_and_then_shows_the_result(page, shown):
    page.emulate_media(reduced_motion="reduce")
    page.route("**/similar?*", lambda route: route.fulfill(json={"state": "pending", "items": []}), times=1)
    page.goto(shown.semaphore)
    expect(page.get_by_text("Still being analysed. Its relatives")).to_be_visible()
    expect(page.get_by_role("link", name="With music", exact=True)).to_be_visible()


def test_a_pinch_brings_the_dancer_closer(page, shown):
    page.set_viewport_size({"width": 420, "height": 700})
    page.goto(f"{shown.semaphore}?t=4")
    before = ivory(picture(page)).sum()
    screen = page.context.new_cdp_session(page)
    for event, gap in (("touchStart", 100), ("touchMove", 120)):
        fingers = [{"x": 210 + side * gap, "y": 400} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": fingers})
    assert ivory(picture(page)).sum() / before == pytest.approx(1.2**2, abs=0.08)
