"""A visitor's search with a film of their own."""

import base64
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dance_museum.server import memory, settings, storage
from dance_museum.server.filming import searching
from tests.filming.films import film
from tests.support.museums import everything_stored
from tests.support.servers import eventually

pytestmark = pytest.mark.usefixtures("watcher")


def search(museum, content=None, **query):
    return museum.visitor.post("/search/film", files={"file": ("mine.mp4", content or film())}, params=query)


def test_a_film_finds_its_dance_is_not_kept_and_need_not_be_sent_again(demo, watcher, monkeypatch, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    watcher.meanwhile = lambda: sys.platform == "linux" and in_a_folder.extend(scratch.iterdir())
    in_a_folder, before = [], (everything_stored(), storage.keys(""))
    found = search(demo, style_weight=0).raise_for_status().json()
    assert "Twist" in [each["dance"]["name"] for each in found["items"][:3]]
    assert (everything_stored(), storage.keys(""), [*in_a_folder, *scratch.iterdir()]) == (*before, [])

    again = {"json": {"estimate": found["estimate"]}}
    assert demo.visitor.post("/search/estimate?style_weight=0", **again).json()["items"] == found["items"]
    assert demo.visitor.post("/search/estimate?style_weight=1", **again).json()["items"] != found["items"]
    assert demo.visitor.post("/search/estimate/phrases?start=0.5", **again).json()["items"]
    assert watcher.calls == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [(lambda: film(0), "dancer"), (lambda: b"HIERARCHY", "not an MP4"), (lambda: film()[:3000], "cannot be decoded")],
)
def test_a_film_that_cannot_be_used_is_refused_with_the_reason(museum, content, reason):
    reply = search(museum, content())
    assert reply.status_code == 422
    assert reason in reply.json()["detail"]


@pytest.mark.parametrize(
    "rows", [np.zeros(0), np.ones(7), np.zeros((50, 108)), np.full((50, 108), np.nan), np.full((2000, 108), 0.5)]
)
def test_a_made_up_estimate_is_refused(museum, rows):
    reply = museum.visitor.post("/search/estimate", json={"estimate": base64.b64encode(rows.astype("<f4")).decode()})
    assert (reply.status_code, reply.json()["detail"]) == (422, "This is not an estimate as /search/film gives it.")


def test_films_wait_in_a_short_line_and_nothing_else_waits_behind_them(museum, watcher):
    go_on, large = threading.Event(), film() + bytes(memory.LARGE_POOL // 30)
    watcher.meanwhile = lambda: go_on.wait(60)
    with ThreadPoolExecutor(searching.MOST_IN_HAND) as pool:
        try:
            waiting = [pool.submit(search, museum, large) for _ in range(searching.MOST_IN_HAND)]
            eventually(lambda: watcher.calls and searching._turns().in_hand == searching.MOST_IN_HAND)
            refused = search(museum)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "10")
            assert museum.visitor.get("/learned-qualities").status_code == 200
            assert watcher.calls == 1
        finally:
            go_on.set()
    assert [each.result().status_code for each in waiting] == [200] * searching.MOST_IN_HAND


def test_one_visitor_may_send_ten_films_a_minute(museum):
    replies = [museum.visitor.post("/search/film", json={}).status_code for _ in range(11)]
    assert replies == [422] * 10 + [429]


def test_a_museum_without_the_pose_model_says_so_and_names_no_folder(museum, monkeypatch, tmp_path):
    assert museum.visitor.get("/search/film").json()["available"]
    monkeypatch.setattr(settings.settings(), "pose_models", tmp_path)
    assert not museum.visitor.get("/search/film").json()["available"]
    reply = search(museum)
    assert reply.status_code == 503
    assert str(tmp_path) not in reply.text
