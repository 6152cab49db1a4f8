"""Hand shape in phrase search: whether it finds more, and whether it sets recordings without fingers apart.

No labelled collection here has fingers, so street steps are given the finger tracks of the real captures that do.
"""

import zipfile
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dance_museum.motion import Body, CaptureError, read_dancers
from dance_museum.similarity import phrases
from dance_museum.similarity.hands import hand_words
from dance_museum.similarity.model import Model
from tests.support.real_data import SHARED

PHRASES, PHRASE_FRAMES = 200, 72
#: How far each point of a borrowed hand is moved, in metres, as another performer's would be.
ANOTHER_HAND = 0.004


def with_fingers() -> list[Body]:
    """The real captures that have fingers and hold a phrase, each once."""
    found = {}
    for name in ("formats", "rigs"):
        with zipfile.ZipFile(SHARED / "data" / f"{name}.zip") as archive:
            for file in archive.namelist():
                try:
                    bodies = [reading.body for reading in read_dancers(archive.read(file))]
                except CaptureError:
                    continue
                found |= {each.frames: each for each in bodies if each.hands is not None}
    return [body for body in found.values() if body.frames > PHRASE_FRAMES]


def _phrase(body: Body, random: np.random.Generator) -> Body:
    return body.at(random.integers(body.frames - PHRASE_FRAMES) + np.arange(PHRASE_FRAMES))


def _ranked(model: Model, phrase: Body, words: list[np.ndarray], hands: list) -> list[phrases.Match]:
    return phrases.best_matches(model.motion_words(phrase), words, hand_words(phrase), hands)


def twins(model: Model, real: list[Body], random: np.random.Generator) -> str:
    """Each real capture is there twice, with its fingers and without, and is searched for phrases of the others."""
    words, hands, ratios = [model.motion_words(body) for body in real], [hand_words(body) for body in real], []
    for own in np.arange(PHRASES) % len(real):
        others = np.delete(np.arange(len(real)), own)
        both = [words[other] for other in others] * 2, [hands[other] for other in others] + [None] * len(others)
        found = sorted(_ranked(model, _phrase(real[own], random), *both), key=lambda match: match.recording)
        ratios += list(np.divide(*np.reshape([match.distance for match in found], (2, -1))))
    behind = np.mean(np.array(ratios) > 1)
    return (
        f"{len(real)} real captures, with and without fingers: without comes first in {behind:.0%}"
        f" of pairs; median ratio of distances {np.median(ratios):.2f}"
    )


def measure(model: Model, street: list[Body], labels: list[dict[str, str]], real: list[Body]) -> Iterator[str]:
    random = np.random.default_rng(0)
    yield twins(model, real, random)

    basic = [row for row, label in enumerate(labels) if label["kind"] == "basic"]
    street, words = [street[row] for row in basic], [model.motion_words(street[row]) for row in basic]
    step, dancer, music = (np.array([labels[row][key] for row in basic]) for key in ("choreography", "dancer", "music"))
    tracks = [body.hands for body in real if body.hands is not None]

    def lent(body: Body, track: int) -> Body:
        frames = np.arange(body.frames) % len(tracks[track])
        return replace(body, hands=tracks[track][frames] + random.normal(0, ANOTHER_HAND, (2, 21, 3)))

    lent_to, fingered = random.integers(len(tracks), size=len(street)), random.random(len(street)) < 0.5
    hands = [hand_words(lent(body, track)) for body, track in zip(street, lent_to, strict=True)]
    tallies: dict[str, list] = {"fingerless": [], "step": [], "variant": []}
    for own in random.permutation(len(street))[:PHRASES]:
        others = np.flatnonzero((dancer != dancer[own]) & (music != music[own]))
        same = others[step[others] == step[own]]
        others = np.union1d(same, random.choice(others, 100, replace=False))
        if not len(same):
            continue
        track = lent_to[random.choice(same)]
        phrase = _phrase(lent(street[own], track), random)

        def nearest(shown: np.ndarray, phrase: Body = phrase, others: np.ndarray = others) -> np.ndarray:
            found = _ranked(
                model, phrase, [words[row] for row in others], [hands[row] if shown[row] else None for row in others]
            )
            return others[[match.recording for match in found[:5]]]

        alone, half, every = (nearest(shown) for shown in (fingered & False, fingered, fingered | True))
        tallies["fingerless"].append([np.mean(~fingered[found]) for found in (alone, half)])
        tallies["step"].append([step[found[0]] == step[own] for found in (alone, half, every)])
        tallies["variant"].append(
            [step[found[0]] == step[own] and lent_to[found[0]] == track for found in (alone, every)]
        )
    shares = {name: (100 * np.mean(rows, axis=0)).round(1).tolist() for name, rows in tallies.items()}
    yield f"the half without fingers among the first five, by body alone and with hands: {shares['fingerless']}"
    yield f"the same step first, when none, half or all have fingers: {shares['step']}"
    yield f"the same step with the same fingers first, by body alone and with hands: {shares['variant']}"
