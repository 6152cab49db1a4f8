"""Whatever a recording was made from: any format, a weak estimate, or no capture at all."""

from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import JOINTS, Dancers
from dance_museum.server.discovery import similar
from dance_museum.server.discovery.jobs import SIGNING
from tests.catalogue.holdings import publish_holdings
from tests.discovery.test_search import get, items, named
from tests.motion.c3d_files import marked_dance
from tests.motion.scene_files import figure, write_glb


def doubt(monkeypatch, frames):
    """From now on, every reading is unsure of these frames."""
    read = Dancers.read

    def unsure(*arguments, **named):
        reading = read(*arguments, **named)
        confidence = np.ones((reading.body.frames, len(JOINTS)), np.float32)
        confidence[frames] = 0
        return replace(reading, body=replace(reading.body, confidence=confidence))

    monkeypatch.setattr(Dancers, "read", unsure)


def test_a_search_reads_any_format_and_any_take(demo):
    things, charleston = figure(dance("charleston", 30, 4))
    twist = dict(zip(charleston, figure(dance("twist", 30, 4))[1].values(), strict=True))
    scene = write_glb(things, {"first": charleston, "second": twist})
    for content, query, name in ((marked_dance(), "", "Salsa"), (scene, "", "Charleston"), (scene, "take=2", "Twist")):
        reply = demo.visitor.post(f"/search?{query}", files={"file": ("dance.bvh", content)}).json()
        assert reply["items"][0]["dance"]["name"] == name
    assert reply["capture"].items() >= {"takes": 2, "take": 2}.items()
    assert demo.visitor.post("/search/phrases", files={"file": scene[:200]}).status_code == 422


@pytest.mark.parametrize(("limit", "value"), [("READING_SECONDS", 0.001), ("READING_MEMORY", 15_000_000)])
def test_a_file_that_takes_too_much_to_read_is_refused(museum, monkeypatch, limit, value):
    monkeypatch.setattr(similar, limit, value)
    refusal = museum.visitor.post("/search", files={"file": marked_dance(60, 240)})
    assert refusal.status_code == 422
    assert "shorter part" in refusal.json()["detail"]


def test_weak_stretches_are_in_no_match_and_a_weak_recording_is_not_compared(demo, monkeypatch):
    polka = named(demo, "polka")[0]["id"]
    doubt(monkeypatch, slice(0, 96))
    partly, weak = (demo.publish(dance_bvh("polka", 20, seconds), downloadable=True) for seconds in (8, 4))
    demo.work(*SIGNING, "find_duplicates")
    assert get(demo.visitor, f"/recordings/{weak}/similar") == {"state": "too_weak", "items": []}
    assert get(demo.visitor, "/tree")["recordings"]["left_out"] == 1
    for path in (f"/comparison?a={partly}&b={weak}", f"/recordings/{partly}/phrases?end=4"):
        assert "too uncertain" in demo.visitor.get(path).json()["detail"]

    assert get(demo.visitor, f"/recordings/{partly}/phrases", start=2, end=7)["phrase"] == {"start": 4, "end": 7}
    found = items(demo.visitor, f"/recordings/{polka}/phrases", end=2, limit=50)
    [match] = [each for each in found if each["recording"]["id"] in (partly, weak)]
    assert match["start"] >= 4
    assert get(demo.visitor, f"/recordings/{partly}/signatures")["motion"]["motifs"].count(-1) == 24
    assert items(demo.visitor, "/motifs")


def test_a_museum_of_nothing_but_weak_recordings_says_so(museum, monkeypatch):
    doubt(monkeypatch, slice(None))
    weak = museum.publish()
    museum.work(*SIGNING)
    assert get(museum.visitor, f"/recordings/{weak}/similar")["state"] == "too_weak"
    assert get(museum.curator, "/curation/model") == {"current": None, "work": None, "failure": None}


def test_records_with_no_capture_change_no_view_that_needs_motion(demo):
    salsa = named(demo, "salsa")[0]["id"]
    views = ["/tree", "/map", "/lineage", "/motifs", f"/recordings/{salsa}/similar", f"/recordings/{salsa}/neighbours"]
    before = [get(demo.visitor, view) for view in views]
    film = publish_holdings(demo).film
    demo.work(*SIGNING, "tree", "find_duplicates")
    assert [get(demo.visitor, view) for view in views] == before
    asked = [f"/recordings/{film}/{part}" for part in ("similar", "neighbours", "phrases")]
    for path in (*asked, f"/comparison?a={salsa}&b={film}", f"/tree/separation?a={salsa}&b={film}"):
        assert "no motion capture" in demo.visitor.get(path).json()["detail"]
