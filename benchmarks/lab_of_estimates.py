"""Which of the lab's measures an estimate from video supports, by comparing estimates with their true captures.

python -m benchmarks.lab_of_estimates FOLDER CACHE   FOLDER holds cmu/, street/ and video/; CACHE keeps what was watched
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score
from threadpoolctl import threadpool_limits

from dance_museum import video
from dance_museum.motion import FRAME_RATE, INDEX, Body, CaptureError, find_dancers, read_dancers
from dance_museum.qualities import recurrence, segmentation, synchrony
from dance_museum.qualities.analysis import RECURRING, Analysis, NotMeasurableError, analyse
from dance_museum.qualities.laban import traits
from dance_museum.server.lab.measures import SCALES, summarize
from tests.video import studio

TRIALS, SECONDS, OTHERS = 24, 6, 160
#: Seconds within which two moments are the same.
NEAR = 1.5 / FRAME_RATE
FEET = [[INDEX[f"{side}_{point}"] for point in ("ankle", "toe")] for side in ("left", "right")]


def rows(file: Path) -> list[dict[str, str]]:
    with file.open(newline="") as stream:
        return list(csv.DictReader(stream))


def captured(file: Path) -> Body:
    return read_dancers(file.read_bytes(), frame_rate=None)[0].body


def watched(film: Path, cache: Path) -> video.Viewing:
    kept = cache / f"{film.stem}-{video.WATCHER_VERSION}.npz"
    if not kept.exists():
        kept.write_bytes(video.watch(film).to_bytes())
    return video.Viewing.from_bytes(kept.read_bytes())


def clips(folder: Path, cache: Path) -> Iterator[tuple[video.Viewing, Body]]:
    for row in rows(folder / "video/truth.csv"):
        truth = captured(folder / f"street/{row['take']}.bvh")
        yield watched(folder / f"video/{row['identifier']}.mp4", cache), truth.clip(float(row["start"]), truth.duration)


def renderings(files: list[Path], cache: Path) -> Iterator[tuple[video.Viewing, Body]]:
    for seed, file in enumerate(files):
        _, part, camera, _ = studio.random_trial(captured(file), seed, SECONDS)
        if not (film := cache / f"trial-{seed}.mp4").exists():
            dancer = studio.Dancer(part, studio.SHIRTS[seed % len(studio.SHIRTS)])
            studio.write_film(cache / "film.mp4", studio.scene([dancer], part.duration, camera, 24), 24).rename(film)
        yield watched(film, cache), part


def measures(body: Body) -> dict[str, float]:
    return summarize(analyse(body)) | traits(body.resampled(FRAME_RATE))


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    both = ~(np.ma.getmaskarray(first) | np.ma.getmaskarray(second)).ravel()
    first, second = (np.ma.getdata(each).ravel()[both].astype(float) for each in (first, second))
    return float(np.corrcoef(first, second)[0, 1]) if both.sum() > 3 and first.std() and second.std() else np.nan


def same_moments(found: np.ndarray, true: np.ndarray, duration: float) -> float:
    """The F-score of two sets of times, rescaled so that chance is 0."""
    if not len(found) or not len(true):
        return np.nan if len(found) == len(true) else 0
    near = np.abs(found[:, None] - true) <= NEAR
    score = (near.any(axis=0).sum() + near.any(axis=1).sum()) / (len(found) + len(true))
    chance = min(0.9, 4 * NEAR * len(found) * len(true) / (len(found) + len(true)) / duration)
    return (score - chance) / (1 - chance)


def over_time(found: Analysis, true: Analysis) -> dict[str, float]:
    """1 is the same and 0 is chance: Pearson's r of curves, Cohen's kappa of states, and `same_moments`."""
    frames = slice(min(found.frames, true.frames))
    weak = found.weak[frames]
    limbs = [INDEX[joint] for joint in RECURRING["body"]]
    whole = list(segmentation.PARTS).index("whole_body")

    def curves(pick) -> float:
        return correlation(*(pick(each)[frames][~weak] for each in (found, true)))

    def states(pick) -> float:
        first, second = (pick(each)[frames][~weak].ravel() for each in (found, true))
        return cohen_kappa_score(first, second) if len({*first, *second}) > 1 else np.nan

    def moments(pick) -> float:
        times = [each[each < len(weak) / FRAME_RATE] for each in (pick(found), pick(true))]
        return same_moments(
            *(each[~weak[(each * FRAME_RATE).astype(int)]] for each in times), (~weak).sum() / FRAME_RATE
        )

    def plot(analysis: Analysis) -> np.ndarray:
        embedded = analysis.states(frames=frames)
        return recurrence.recurrence_plot(embedded, embedded)[np.triu_indices(len(embedded), 6)]

    return {
        "energy": curves(lambda each: each.energy().sum(axis=1)),
        **{
            name: np.mean([curves(lambda each, j=joint, n=name: getattr(each, n)[:, j]) for joint in limbs])
            for name in ("speed", "acceleration", "jerk")
        },
        "rise and fall": curves(lambda each: each.rise),
        "fluidity": curves(lambda each: each.fluidity),
        "balance": curves(lambda each: each.balance),
        "feet on the floor": states(lambda each: each.contacts[:, FEET].any(axis=2)),
        "origin": states(lambda each: each.origin),
        "accents": np.nanmean([moments(lambda each, n=name: each.events[n]) for name in RECURRING["body"]]),
        "accents of pairs": np.nanmean([moments(lambda each, n=name: each.events[n]) for name in synchrony.CLASSES]),
        "segments": moments(lambda each: each.turns.cuts(whole, 0.3)[0] / FRAME_RATE),
        "recurrence plot": correlation(plot(found), plot(true)),
    }


def in_step(estimate: Body, truth: Body) -> Body:
    """The capture's part that the estimate shows. A film and its capture may start a few frames apart."""
    speed = np.linalg.norm(np.diff(estimate.positions - estimate.root[:, None], axis=0), axis=2)
    standard = truth.resampled(FRAME_RATE)
    true = np.linalg.norm(np.diff(standard.positions - standard.root[:, None], axis=0), axis=2)
    count = min(len(speed), len(true)) - 6
    lag = max(range(7), key=lambda lag: correlation(speed[:count], true[lag : lag + count]))
    return truth.clip(lag / FRAME_RATE, lag / FRAME_RATE + estimate.duration)


def within(ratios: list[float], wanted: float) -> float:
    return np.mean([abs(ratio / wanted - 1) < 0.04 for ratio in ratios])


def compare(pairs: list[tuple[video.Viewing, Body]], depth: video.Depth | None, others: list[dict]) -> dict[str, float]:
    agreements, misplaced, tempos = defaultdict(list), defaultdict(list), []
    for viewing, capture in pairs:
        with suppress(CaptureError, NotMeasurableError):
            estimate = find_dancers(video.estimate(viewing, depth)).read(1).body
            truth = in_step(estimate, capture.clip(viewing.shots[0].start, capture.duration))
            found, true = measures(estimate), measures(truth)
            for name, value in over_time(analyse(estimate), analyse(truth)).items():
                agreements[name].append(value)
            for name in found.keys() & true.keys():
                values = np.array([each[name] for each in others if name in each])
                misplaced[name].append((values < found[name]).mean() - (values < true[name]).mean())
            if "tempo" in found and "tempo" in true:
                tempos.append(found["tempo"] / true["tempo"])
    return {
        "films compared": len(agreements["energy"]),
        **{f"agreement over time: {name}": np.nanmedian(values) for name, values in agreements.items()},
        **{f"percentiles off: {each.name}": 100 * np.abs(misplaced[each.name]).mean() for each in SCALES},
        "films with both tempos": len(tempos),
        "share with the same tempo": within(tempos, 1),
        "share with half the tempo": within(tempos, 0.5),
    }


def main(folder: Path, cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    steps = {row["identifier"]: row["choreography"] for row in rows(folder / "street/labels.csv")}
    random = np.random.default_rng(0)
    cmu, street = (sorted((folder / name).glob("*.bvh")) for name in ("cmu", "street"))
    cmu, street = ([files[index] for index in random.permutation(len(files))] for files in (cmu, street))
    filmed = [file for pair in zip(cmu[: TRIALS // 2], street, strict=False) for file in pair]
    sets = {"clips": list(clips(folder, cache)), "rendered": list(renderings(filmed, cache))}
    # Neither a filmed take nor another of its step teaches depth.
    seen = {
        steps.get(name, name)
        for name in [*(f.stem for f in filmed), *(r["take"] for r in rows(folder / "video/truth.csv"))]
    }
    unseen = [[file for file in files if steps.get(file.stem, file.stem) not in seen] for files in (cmu, street)]
    bodies = [captured(file) for file in [*unseen[0][: OTHERS // 4], *unseen[1][: 3 * OTHERS // 4]]]
    others = []
    for seed, body in enumerate(bodies):
        with suppress(NotMeasurableError):
            others.append(measures(studio.random_trial(body, seed, SECONDS)[1]))
    depths = {"taught": video.learn_depth(body.resampled(FRAME_RATE) for body in bodies), "untaught": None}
    table = {f"{name}, {lesson}": compare(sets[name], depths[lesson], others) for name in sets for lesson in depths}
    print(" " * 42, *(f"{title:>19}" for title in [*table, "mean"]))
    for name in next(iter(table.values())):
        values = [column[name] for column in table.values()]
        print(f"{name:42}", *(f"{value:19.2f}" for value in [*values, np.mean(values)]))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(Path, sys.argv[1:]))
