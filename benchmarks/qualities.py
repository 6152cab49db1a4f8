"""The movement lab's figures.

python benchmarks/qualities.py          CPU time and memory, and RQA beside pyunicorn
python benchmarks/qualities.py FOLDER   accuracy on real captures: FOLDER holds cmu/ and street/
"""

import csv
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from dance_museum.choreography import dance
from dance_museum.motion import FRAME_RATE, Body, Corrections, read_dancers, write_bvh
from dance_museum.qualities import recurrence
from dance_museum.qualities.analysis import RECURRING, Analysis, analyse
from dance_museum.qualities.laban import traits
from dance_museum.qualities.learning import window_inputs
from dance_museum.qualities.synchrony import synchrony
from dance_museum.server.lab import views
from dance_museum.server.lab.measures import summarize


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def read(path: Path, corrected_rate: float | None = None) -> Body:
    return read_dancers(path.read_bytes(), Corrections(frame_rate=corrected_rate), None)[0].body


def every_analysis(path: Path) -> Analysis:
    """What the worker does with a file, then all that the routes compute from its result."""
    body = read(path)
    analysis = Analysis.from_bytes(analyse(body).to_bytes())
    summarize(analysis)
    traits(body.resampled(FRAME_RATE))
    analysis.quantify_recurrence()
    views.qualities(analysis)
    views.cuts(analysis, level=4, alpha=0.5, threshold=0)
    window_inputs(analysis)
    synchrony(analysis, analysis)
    return analysis


def write_capture(path: Path, minutes: int, rate: int) -> None:
    path.write_bytes(write_bvh(dance("salsa", 0, 60 * minutes, rate)))


def time_and_memory(path: Path) -> tuple[float, float]:
    with threadpool_limits(1):
        seconds = cpu_seconds(partial(every_analysis, path), repeats=1)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure_analyses(folder: Path) -> None:
    path = folder / "capture.bvh"
    # Fresh processes, started before this one has grown, so that the peak is the analysis's own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(write_capture, path, 30, 120).result()
        seconds, megabytes = pool.submit(time_and_memory, path).result()
    print(f"30 minutes at 120 fps, reading included: {seconds:.1f} s, peak {megabytes:.0f} MB")
    for rate in (30, 120):
        write_capture(path, 1, rate)
        seconds, size = cpu_seconds(partial(every_analysis, path)), len(every_analysis(path).to_bytes())
        print(f"1 minute at {rate} fps, reading included: {seconds:.2f} s, {size / 1000:.0f} kB stored")


def our_rqa(states: np.ndarray) -> list[float]:
    return list(vars(recurrence.quantify([recurrence.recurrence_plot(states, states)])).values())


def their_rqa(states: np.ndarray) -> list[float]:
    from pyunicorn.timeseries import RecurrencePlot

    plot = RecurrencePlot(states, threshold=recurrence.THRESHOLD_SHARE, metric="euclidean", silence_level=2)
    lines = [plot.determinism(), plot.average_diaglength(), plot.max_diaglength(), plot.diag_entropy()]
    return [plot.recurrence_rate(), *lines, plot.laminarity(), plot.trapping_time()]


def measure_rqa() -> None:
    speeds = analyse(dance("salsa", 0, 200)).speeds(RECURRING["body"])
    whole_body = recurrence.standard_states(speeds)
    one_wrist = recurrence.standard_states(speeds[:, :1])
    for states in (each[:count] for each in (whole_body, one_wrist) for count in (240, 1440, 4000)):
        np.testing.assert_allclose(our_rqa(states), their_rqa(states), rtol=1e-3)
        ours, theirs = (
            cpu_seconds(partial(rqa, states), 7 if len(states) > 1000 else 51) * 1000 for rqa in (our_rqa, their_rqa)
        )
        print(f"RQA of {states.shape} states: {ours:.1f} ms, pyunicorn {theirs:.1f} ms, {theirs / ours:.1f}×")


def measure_partners(folder: Path) -> None:
    first, second = ([analyse(read(path, 60)) for path in sorted(folder.glob(f"salsa-*{role}.bvh"))] for role in "ab")
    indices = np.array([[synchrony(a, b).index for b in second] for a in first])
    partners = np.eye(len(first), dtype=bool)
    print(f"Salsa: {(indices.argmax(axis=1) == np.arange(len(first))).sum()} of {len(first)} closest to their partner")
    print(f"  mean index {indices[partners].mean():.2f} with the partner, {indices[~partners].mean():.2f} with others")


def report_tempo(name: str, analyses: list[Analysis], bpm: np.ndarray) -> None:
    found = np.array([analysis.tempo.bpm if analysis.tempo else 0 for analysis in analyses])
    half, exact, double = (np.abs(found / (times * bpm) - 1) <= 0.04 for times in (0.5, 1, 2))
    right, silent = (half | exact | double).mean(), (found == 0).mean()
    print(f"Tempo of {len(bpm)} {name}: {right:.1%} within 4%, {exact.mean():.1%} undoubled, {silent:.1%} no beat")


def measure_street(folder: Path) -> None:
    from dance_museum.qualities.training import compare_regressors

    with (folder / "labels.csv").open() as labels:
        rows = list(csv.DictReader(labels))
    pieces, steps = ([row for row in rows if (row["kind"] == "basic") == basic] for basic in (False, True))
    analyses = [analyse(read(folder / f"{row['identifier']}.bvh")) for row in pieces]
    report_tempo("long pieces", analyses, np.array([row["bpm"] for row in pieces], float))

    bodies = [read(folder / f"{row['identifier']}.bvh") for row in steps]
    analyses, bpm = [analyse(body) for body in bodies], np.array([row["bpm"] for row in steps], float)
    report_tempo("basic steps", analyses, bpm)
    # Each clip lasts sixteen beats. Cutting its ends at random shows that its length is not what is being measured.
    shares = np.random.default_rng(0).uniform(0, 0.08, (len(bodies), 2))
    cut = [body.clip(a * body.duration, (1 - b) * body.duration) for body, (a, b) in zip(bodies, shares, strict=True)]
    report_tempo("basic steps cut at random", [analyse(body) for body in cut], bpm)

    windows = [window_inputs(analysis)[1] for analysis in analyses]
    comparison = compare_regressors(windows, bpm, np.array([row["dancer"] for row in steps]))
    print(f"Mean error in bpm on unseen dancers: predicting the mean {comparison.baseline_error:.1f}")
    for trial in comparison.trials:
        print(f"  {trial.regressor}, {trial.scaling}: {trial.error:.1f}{' (offered)' * trial.beats_baseline}")


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            measure_partners(Path(sys.argv[1]) / "cmu")
            measure_street(Path(sys.argv[1]) / "street")
        else:
            measure_analyses(Path(scratch))
            measure_rqa()
