"""A curator points out numbered markers."""

from playwright.sync_api import expect

from tests.browser.test_workshop import curator, site  # noqa: F401
from tests.motion.c3d_files import danced, marked, numbered, write_c3d
from tests.support.accessibility import serious_faults
from tests.support.pressing import button, follow, press, save


def choose_by_keyboard(page, label):
    picture = page.get_by_role("application")
    for _ in range(50):
        picture.press("ArrowDown")
        if page.locator(".markers-cloud p").inner_text() == label:
            return picture.press("Enter")
    raise AssertionError(f"the arrow keys never reach {label}")


def test_numbered_markers_are_pointed_out_and_saved_on_a_new_rig(curator, site):  # noqa: F811
    page, (tracks, joints) = curator, numbered(marked(danced()))
    sent = page.request.post(
        f"{site.url}/api/v1/recordings",
        headers={"Origin": site.url},
        multipart={"file": {"name": "salsa.c3d", "mimeType": "application/octet-stream", "buffer": write_c3d(tracks)}},
    )
    page.goto(f"{site.url}/curate/recordings/{sent.json()['id']}")
    follow(page, "Point out the markers")

    expect(page.get_by_text("Which marker is at the head?")).to_be_visible()
    choose_by_keyboard(page, joints["head"])
    expect(button(page, "Save on the rig")).to_be_disabled()
    # Taken from the front, as a hurried curator might: the picture's left for the dancer's.
    for joint in [*list(joints)[7:], *list(joints)[1:7]]:
        page.locator(f'circle[data-label="{joints[joint]}"]').dblclick(force=True)
    press(page, "Exchange left and right")
    expect(button(page, f"left knee {joints['left_knee']}")).to_be_visible()
    expect(page.get_by_text("These markers make a person.")).to_be_visible()
    assert serious_faults(page) == []

    save(page, "Save on the rig")
    expect(page.get_by_text("This file could not be read")).to_have_count(0)
    expect(page.locator(".bench canvas")).to_be_visible()
    [rig] = page.request.get(f"{site.url}/api/v1/curation/rigs").json()["items"]
    assert (rig["joints"], rig["recordings"]) == (joints, 1)
