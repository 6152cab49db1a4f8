"""What the correction for estimates gains, on captures that are rendered through random cameras and estimated again."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.video import trials
from dance_museum import video
from dance_museum.motion import Body, find_dancers
from dance_museum.similarity import ranking
from dance_museum.similarity.model import Model, joined_fingerprints
from dance_museum.similarity.words import comparable

#: No setting was chosen on these.
SEEDS = range(1000, 1040)


def _signed(model: Model, bodies: list[Body]) -> np.ndarray:
    return np.array([joined_fingerprints(model.sign(body)) for body in bodies])


def measure(model: Model, captures: dict[str, Body], labels: dict[str, dict[str, str]]) -> Iterator[str]:
    """Depth is taught by the other genres only."""
    names = sorted(captures)
    step, genre = (np.array([labels[name][key] for name in names]) for key in ("choreography", "genre"))

    @cache
    def depth(without: str) -> video.Depth | None:
        return video.learn_depth(captures[name] for name in names if labels[name]["genre"] != without)

    rows, truths, estimates = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, truth, viewing in trials(Path(folder), {name: captures[name] for name in names}, SEEDS):
            body = viewing.shots and find_dancers(video.estimate(viewing, depth(labels[name]["genre"]))).read(1).body
            if body and comparable(body):
                rows.append(names.index(name))
                truths.append(truth)
                estimates.append(body)
    yield f"{len(rows)} of {len(SEEDS)} films can be compared"
    collection = _signed(model, [captures[name] for name in names])
    for title, films in {
        "the true motion": _signed(model, truths),
        "uncorrected": _signed(replace(model, correction=None), estimates),
        "corrected": _signed(model, estimates),
    }.items():
        apart, among = ranking.distances(model, films, collection), ranking.distances(model, films, films)
        np.fill_diagonal(among, np.inf)
        nearest, own = apart.argsort(axis=1)[:, :5], genre[rows]
        strays = (among.min(axis=1) < apart.min(axis=1)) & (own[among.argmin(axis=1)] != own)
        yield (
            f"{title}: same step {np.mean(step[nearest[:, 0]] == step[rows]):.0%}, "
            f"genre {np.mean(genre[nearest] == own[:, None]):.0%}, strays {strays.mean():.0%}"
        )
