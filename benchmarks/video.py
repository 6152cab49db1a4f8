"""Estimates from video: their cost, and their error against captures.

    python -m benchmarks.video [--minutes 10]
    python -m benchmarks.video --clips FOLDER --captures FOLDER [--unlike FOLDER]
    python -m benchmarks.video --trials 56 112 --captures FOLDER --unlike FOLDER

The first times a generated 1080p film, on one core. The second scores real films, whose folder has a `truth.csv` with
the columns identifier, take and start. The third films stretches of the captures through random cameras, one for each
seed in the range. The folder of captures has a `labels.csv` with the columns identifier, genre and choreography.
"""

import argparse
import csv
import os
import resource
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image

from dance_museum import video
from dance_museum.choreography import DANCES, dance
from dance_museum.motion import Body, find_dancers, read_dancers
from tests.video.projections import limb_error
from tests.video.studio import SHIRTS, Camera, Dancer, random_trial, scene, write_film

Case = tuple[str, Body, video.Viewing]


def rows(file: Path) -> list[dict[str, str]]:
    with file.open(newline="") as stream:
        return list(csv.DictReader(stream))


def bodies(folder: Path | None) -> dict[str, Body]:
    return (
        {file.stem: read_dancers(file.read_bytes())[0].body for file in sorted(folder.glob("*.bvh"))} if folder else {}
    )


def grainy_loop(path: Path) -> Path:
    """Two seconds of 1080p at 30 fps that end as they begin, with grain for the decoder to work on."""
    random = np.random.default_rng(0)
    pictures = list(scene([Dancer(dance("charleston", 1, 2))], 1, Camera(size=(1920, 1080)), rate=30))
    grains = [Image.fromarray(random.integers(0, 256, (540, 960), np.uint8)).resize((1920, 1080)) for _ in range(7)]
    there_and_back = enumerate([*pictures, *reversed(pictures)])
    return write_film(path, (Image.blend(each, grains[n % 7].convert("RGB"), 0.04) for n, each in there_and_back), 30)


def repeated(loop: Path, seconds: float) -> Path:
    path = loop.with_stem(f"{seconds:g}")
    with av.open(str(path), "w") as target:
        for turn in range(int(np.ceil(seconds / 2))):
            with av.open(str(loop)) as source:
                stream = target.streams[0] if turn else target.add_stream_from_template(source.streams[0])
                for packet in (each for each in source.demux() if each.size):
                    shift = round(2 * turn / packet.time_base)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    if packet.dts * packet.time_base < seconds:
                        target.mux(packet)
    return path


def cost(folder: Path, minutes: float | None) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    loop = grainy_loop(folder / "loop.mp4")
    studies = [dance(key, seed, 30) for key in DANCES for seed in range(2)]
    start = time.perf_counter()
    depth = video.learn_depth(studies * 30)
    print(f"learning depth from five hours of captures: {time.perf_counter() - start:.1f} s")
    for seconds, limits in [(5, video.VISITOR_LIMITS), (60 * minutes if minutes else 30, video.LIMITS)]:
        path = repeated(loop, seconds)
        start = time.perf_counter()
        viewing = video.watch(path, limits)
        watched = time.perf_counter()
        body = find_dancers(video.estimate(viewing, depth)).read(1).body
        child, own = (
            resource.getrusage(who).ru_maxrss / 1000 for who in (resource.RUSAGE_CHILDREN, resource.RUSAGE_SELF)
        )
        print(
            f"{body.duration:.0f} s of 1080p at {path.stat().st_size * 8e-6 / seconds:.0f} Mbit/s: "
            f"watched in {watched - start:.1f} s and at most {child:.0f} MB, "
            f"estimated in {time.perf_counter() - watched:.1f} s and at most {own:.0f} MB"
        )


def clips(folder: Path, captures: dict[str, Body]) -> Iterator[Case]:
    for row in rows(folder / "truth.csv"):
        truth = captures[row["take"]].clip(float(row["start"]), np.inf)
        yield row["take"], truth, video.watch(folder / f"{row['identifier']}.mp4")


def trials(folder: Path, captures: dict[str, Body], seeds: range) -> Iterator[Case]:
    for seed in seeds:
        name = np.random.default_rng(seed).choice(list(captures))
        _, truth, camera, rate = random_trial(captures[name], seed)
        pictures = scene([Dancer(truth, SHIRTS[seed % len(SHIRTS)])], truth.duration, camera, rate)
        yield name, truth, video.watch(write_film(folder / "trial.mp4", pictures, rate))


def accuracy(cases: Iterator[Case], captures: dict[str, Body], labels: Path, unlike: dict[str, Body]) -> None:
    label = {row["identifier"]: row for row in rows(labels)}
    fixed = {"no captures": None, "all captures": video.learn_depth(captures.values())}
    if unlike:
        fixed["unlike captures"] = video.learn_depth(unlike.values())
    errors = defaultdict(list)
    for name, truth, viewing in cases:
        if not viewing.shots:
            print(f"no dancer was found in a film of {name}")
            continue
        teachers = fixed | {
            f"captures without its {column}": video.learn_depth(
                body for other, body in captures.items() if label[other][column] != label[name][column]
            )
            for column in ("genre", "choreography")
        }
        for teacher, depth in teachers.items():
            body = find_dancers(video.estimate(viewing, depth)).read(1).body
            errors[teacher].append(limb_error(body, truth.clip(viewing.shots[0].start, np.inf)))
    for teacher, each in errors.items():
        print(f"{teacher}: {np.mean(each):.1f} cm on average in {len(each)} films, {max(each):.1f} at worst")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--trials", type=int, nargs=2)
    for name in ("--clips", "--captures", "--unlike"):
        parser.add_argument(name, type=Path)
    asked = parser.parse_args()
    if bool(asked.clips or asked.trials) != bool(asked.captures):
        parser.error("--captures goes with --clips or --trials")
    with tempfile.TemporaryDirectory() as scratch:
        if not asked.captures:
            return cost(Path(scratch), asked.minutes)
        captures = bodies(asked.captures)
        cases = clips(asked.clips, captures) if asked.clips else trials(Path(scratch), captures, range(*asked.trials))
        return accuracy(cases, captures, asked.captures / "labels.csv", bodies(asked.unlike))


if __name__ == "__main__":
    main()
