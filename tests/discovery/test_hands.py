from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import write_bvh
from dance_museum.motion.hands.standard import SIDED, from_angles
from dance_museum.server.discovery import phrases as searching
from dance_museum.similarity import hands

POINTING, FIST, HORNS = ([60, 0, 80, 80, 80], [60, 80, 80, 80, 80], [60, 0, 80, 80, 0])


def holding(body, left, right):
    bends = np.array([left, right], float)[..., None] + np.random.default_rng(0).normal(size=(body.frames, 2, 5, 3))
    return replace(body, hands=from_angles([25, 0, 0, 0, 0], bends) * SIDED)


def search(demo, body, **query):
    reply = demo.visitor.post("/search/phrases", params=query, files={"file": write_bvh(body)}).json()
    return reply["hands"], {item["recording"]["id"]: item for item in reply["items"]}


def test_hand_shape_tells_like_bodies_apart_and_moves_no_recording_without_fingers(demo, monkeypatch):
    far, near, phrase = (dance("dabke", seed, 4) for seed in (40, 41, 41))
    pointing, fist, horns, bare = (
        demo.publish(write_bvh(body))
        for body in (holding(near, POINTING, FIST), holding(near, FIST, FIST), holding(far, HORNS, HORNS), near)
    )
    demo.work("sign")
    phrase = holding(phrase.clip(1, 3), POINTING, FIST)
    (has_fingers, found), (_, by_body) = search(demo, phrase, limit=50), search(demo, phrase, limit=50, hands=False)
    assert has_fingers
    assert {id for id, item in found.items() if item["hands"]} == {pointing, fist, horns}
    assert not any(item["hands"] for item in by_body.values())
    assert by_body[pointing]["distance"] == pytest.approx(by_body[fist]["distance"], abs=1e-3)
    assert found[pointing]["distance"] < found[fist]["distance"] - 0.01
    assert all(item == by_body[id] for id, item in found.items() if not item["hands"])
    assert found[bare]["distance"] == pytest.approx(found[pointing]["distance"], abs=0.01)

    mirrored = search(demo, phrase.mirrored(), limit=50)[1]
    assert mirrored[pointing]["distance"] == pytest.approx(found[pointing]["distance"], abs=2e-3)
    assert search(demo, replace(phrase, hands=None), limit=50) == (False, by_body)

    monkeypatch.setattr(searching, "_SHORTLIST", 0)
    assert [*search(demo, holding(far, HORNS, HORNS), limit=1)[1]] == [horns]


def test_a_hand_that_was_not_seen_counts_for_nothing():
    body = holding(dance("dabke", 0, 2), POINTING, FIST)
    one = replace(body, hands=body.hands * np.array([1, np.nan])[:, None, None])
    both, left = hands.hand_words(body), hands.hand_words(one)
    assert hands.distances(left, both).max() < 0.03 < hands.distances(left, both[:, [1, 1]]).min()
    assert (hands.postures(left)[:, 1] == hands.UNSEEN).all()
    assert hands.hand_words(replace(body, hands=body.hands * np.nan)) is None
    cost = np.ones((len(both), len(both)))
    assert (hands.PhraseHands.among(both, [both]).weighed(cost, both * 0) == cost).all()
