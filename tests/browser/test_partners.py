"""Two dancers of one performance: their one clock, and the terms of each."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from dance_museum.choreography import dance
from dance_museum.motion import write_bvh
from tests.support.accessibility import serious_faults
from tests.support.attachments import photograph
from tests.support.museums import opened, withhold_jobs
from tests.support.pressing import field
from tests.support.servers import Site
from tests.support.stage import expect_moment, picture

NOTICE = "Danced at weddings only. Ask the village before you teach it."
LEADER = {"performer": "Dancer A", "licence": "CC0 1.0", "credit": "Open archive", "downloadable": "yes"}
FOLLOWER = {"performer": "Dancer B", "licence": "Reserved", "credit": "The village", "community_notice": NOTICE}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """One duet twice: whole, and with its follower trimmed to the seconds from 3 to 9."""
    folder = tmp_path_factory.mktemp("museum")
    body = dance("cha-cha", 0, 12)
    files = write_bvh(body), write_bvh(replace(body, root=body.root + np.array([1.2, 0, 0])))
    with opened(data_dir=folder) as museum:
        whole, _, leader, follower = (
            museum.publish(bvh, performance=name, identifier=f"{name} {cells['performer']}", dance="Duet", **cells)
            for name in ("Whole", "Trimmed")
            for bvh, cells in zip(files, (LEADER, FOLLOWER), strict=True)
        )
        museum.edit(follower, trim_start=3, trim_end=9)
        for id, kind, title in (
            (follower, "image", "Her dress"),
            (follower, "notation", "Her steps"),
            (leader, "facial_capture", "His face"),
        ):
            cells = {"kind": kind, "title": title, "public": True}
            files = {"file": ("scan.jpg", photograph())}
            museum.curator.post(f"/curation/recordings/{id}/attachments", files=files, data=cells).raise_for_status()
        museum.work("read", "remove_metadata", "measure")
        record = museum.record(leader)
        bearer = {"Authorization": museum.curator.headers["Authorization"]}
        withhold_jobs()
    with Site(data_dir=folder) as site:
        ids = {"dance": record["dance_id"], "performer": record["performer_id"]}
        yield SimpleNamespace(url=site.url, bearer=bearer, whole=whole, leader=leader, follower=follower, **ids)


def partner_at(page, address, seconds):
    """Where the verdigris dancer is."""
    page.goto(f"{address}?t={seconds}")
    expect_moment(page, seconds)
    pixels = picture(page)
    return pixels[..., 1] > pixels[..., 0] + 20


def test_a_trimmed_partner_keeps_the_clock_and_is_on_stage_only_meanwhile(still, shown):
    whole, trimmed = (f"{shown.url}/embed/{id}" for id in (shown.whole, shown.leader))
    expected, seen = (partner_at(still, address, 6) for address in (whole, trimmed))
    assert (expected & seen).sum() > 0.8 * (expected | seen).sum() > 500
    assert [partner_at(still, trimmed, seconds).sum() for seconds in (1, 11)] == [0, 0]

    still.goto(f"{shown.url}/embed/{shown.follower}?t=10")
    expect_moment(still, 6)


def test_synchrony_lies_where_both_dance(still, shown):
    reading = still.locator(".lab-now")
    for seconds, words in ((1, "Not dancing together"), (8, re.compile(r"\d+%"))):
        still.goto(f"{shown.url}/recordings/{shown.leader}?t={seconds}&lab=partners")
        expect(reading).to_have_text(words)
    expect(still.locator(".lab-curve .lab-line")).to_have_attribute("d", re.compile("^M[3-5],"))
    assert still.locator("a[href*='synchrony.csv']").count() == 0


def test_the_workshop_shows_the_partner_and_where_the_file_begins(still, shown):
    still.set_extra_http_headers(shown.bearer)
    still.goto(f"{shown.url}/curate/recordings/{shown.follower}?tab=corrections")
    expect(field(still, "Together with Dancer A")).to_be_checked()
    expect(field(still, "File begins at (seconds)")).to_have_value("0")


@pytest.mark.parametrize(
    "path", ["/recordings/{leader}", "/embed/{leader}", "/performers/{performer}", "/dances/{dance}", "/"]
)
def test_a_partners_credit_and_notice_are_wherever_they_dance(still, shown, path):
    still.set_viewport_size({"width": 375, "height": 700})
    still.goto(shown.url + path.format(**vars(shown)))
    for words in (f"Dancer B: {NOTICE}", re.compile("Dancer B: .*The village"), re.compile("Dancer A: .*Open archive")):
        expect(still.get_by_text(words)).to_be_visible()
    assert still.evaluate("document.documentElement.scrollWidth") == 375
    assert serious_faults(still) == []


def test_a_partners_files_are_shown_but_never_offered(still, shown):
    still.goto(f"{shown.url}/recordings/{shown.leader}")
    expect(still.get_by_role("region", name="The record").locator("figure")).to_have_text(["Her dress"])
    expect(still.locator(".downloads")).to_contain_text("His face")
    expect(still.locator(".downloads")).not_to_contain_text("Her")
