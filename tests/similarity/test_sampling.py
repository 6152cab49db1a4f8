"""What enters training and signatures: each performance once, and no weak stretch."""

from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import INDEX, JOINTS
from dance_museum.similarity import network, phrases
from dance_museum.similarity.model import joined_fingerprints
from dance_museum.similarity.motifs import NO_MOTIF
from dance_museum.similarity.pairs import Moments, Timeline
from dance_museum.similarity.sampling import sample
from dance_museum.similarity.training import train
from dance_museum.similarity.words import TooWeakError, comparable, sound_spans, word_count

SALSA, WALTZ, TWIST = (dance(key, 0, 8) for key in ("salsa", "waltz", "twist"))


def doubted(body, frames, joints=("left_ankle", "right_ankle")):
    confidence = np.ones((body.frames, len(JOINTS)), np.float32)
    confidence[frames, [INDEX[joint] for joint in joints]] = 0.1
    return replace(body, confidence=confidence)


def spliced(body, other, frames):
    root, rotations = body.root.copy(), body.rotations.copy()
    root[frames], rotations[frames] = other.root[frames], other.rotations[frames]
    return replace(body, root=root, rotations=rotations)


def test_a_ring_gives_as_many_words_as_a_solo_and_from_several_dancers():
    ring = [replace(SALSA.at(np.arange(600) % SALSA.frames), placement=number) for number in range(18)]
    drawn = sample([*ring, ring[0]], ["ring"] * 18 + ["solo"], np.random.default_rng(0), lambda _: None)
    solo, together = sorted(drawn, key=len)
    assert len({stretch.placement for stretch in together}) == 4
    words = [sum(word_count(stretch.frames) for stretch in stretches) for stretches in (solo, together)]
    assert words == [147, 144]


def test_moments_are_found_in_their_stretches():
    timeline = Timeline([[np.empty(20), np.empty(16)], [np.empty(40)]])
    found = timeline.locate(Moments(np.array([0, 0, 1]), np.array([19.5, 23, 30])))
    assert (found.recordings.tolist(), found.frames.tolist()) == ([0, 1, 2], [19.5, 3, 30])


def test_a_weak_stretch_is_lasting_doubt_about_a_part_of_the_body():
    assert sound_spans(doubted(SALSA, slice(48, 96))) == [(0, 2), pytest.approx((4, 8))]
    assert sound_spans(doubted(SALSA, slice(48, 51))) == [(0, 8)]
    assert sound_spans(doubted(SALSA, slice(None), ("left_elbow", "left_wrist"))) == [(0, 8)]
    assert not comparable(doubted(SALSA, slice(30, None)))
    assert comparable(doubted(SALSA.at(np.arange(3000) % SALSA.frames), slice(300, None)))


def test_what_a_weak_stretch_holds_changes_neither_model_nor_signature_nor_match(monkeypatch):
    monkeypatch.setattr(network, "_STEP_GROWTH", 0)
    weak = slice(50, 100)
    one, other = (doubted(spliced(SALSA, noise, weak), weak) for noise in (SALSA, TWIST))
    model = train([one, WALTZ])
    assert model.to_bytes() == train([other, WALTZ]).to_bytes()
    signed = model.sign(other)
    assert joined_fingerprints(signed).tolist() == joined_fingerprints(model.sign(one)).tolist()
    assert np.flatnonzero(signed["style"].motifs == NO_MOTIF).tolist() == list(range(9, 25))

    phrase = model.sign(TWIST.clip(2, 4))["motion"].words
    [match] = phrases.best_matches(phrase, [phrases.quantized(signed["motion"].words)])
    assert match.last < 9 or match.first >= 25
    for attempt in (model.sign, lambda body: train([body, SALSA.clip(0, 0.5)])):
        with pytest.raises(TooWeakError):
            attempt(doubted(SALSA, slice(None)))
