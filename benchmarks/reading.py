"""File to world positions, against pybvh, on a small, a 3 MB and a 100 MB file.

    python -m benchmarks.reading [--longest] [FILE ...]

Without files, generated dances are used. `--longest` instead reads a ten-minute take at 480 fps, with fingers and six
channels on every joint, in a process of its own, and prints its peak memory.
"""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pybvh

from dance_museum.choreography import dance_bvh
from dance_museum.motion import parse_bvh, read_dancers


def ours(path: Path) -> np.ndarray:
    return parse_bvh(path.read_bytes()).skeletons[0].world_positions()


def theirs(path: Path) -> np.ndarray:
    return pybvh.read_bvh_file(path).node_positions()


def whole_reading(path: Path) -> object:
    return read_dancers(path.read_bytes())


def best_time(read: Callable[[Path], object], path: Path) -> float:
    times = []
    for _ in range(2 if path.stat().st_size > 2e7 else 9):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return min(times)


def split(data: bytes) -> tuple[bytes, list[bytes]]:
    hierarchy, motion = data.split(b"MOTION\n")
    return hierarchy, motion.splitlines(keepends=True)[2:]


def write_looped(path: Path, hierarchy: bytes, rows: list[bytes], frames: int, frame_rate: float) -> Path:
    with path.open("wb") as stream:
        stream.write(hierarchy + b"MOTION\nFrames: %d\nFrame Time: %.8f\n" % (frames, 1 / frame_rate))
        stream.writelines(rows[frame % len(rows)] for frame in range(frames))
    return path


def longest(folder: Path) -> None:
    hierarchy, rows = split(dance_bvh("salsa", seed=1, seconds=10))
    channels = b"CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    # 49 more joints make the 360 channels of a 60-joint skeleton with six channels each.
    finger = b"JOINT finger {\nOFFSET 1 0 0\n" + channels + b"}\n"
    hierarchy = hierarchy.rstrip()[:-1] + finger * 49 + b"}\n"
    rows = [row.rstrip() + b" -1.234567" * 6 * 49 + b"\n" for row in rows]
    path = write_looped(folder / "longest.bvh", hierarchy, rows, 600 * 480, 480)
    code = "import sys, dance_museum.motion as m; m.read_dancers(open(sys.argv[1], 'rb').read())"
    subprocess.run([sys.executable, "-c", code, path], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{path.stat().st_size / 1e6:,.0f} MB read in {seconds:.1f} s, peak {usage.ru_maxrss * 1024 / 1e9:.2f} GB")


def compare(paths: list[Path]) -> None:
    warnings.simplefilter("ignore")
    print("| MB | pybvh, ms | Ours, ms | Ratio | Ours to the standard body, ms |\n|---|---|---|---|---|")
    for path in paths:
        expected = theirs(path)
        np.testing.assert_allclose(ours(path), expected, atol=1e-4 * np.abs(expected).max())
        peer, own, whole = (1000 * best_time(read, path) for read in (theirs, ours, whole_reading))
        print(f"| {path.stat().st_size / 1e6:.2f} | {peer:.1f} | {own:.1f} | {peer / own:.1f}× | {whole:.1f} |")


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "--longest" in arguments:
            longest(folder)
            return
        hierarchy, rows = split(dance_bvh("salsa", seed=1, seconds=20))
        row_bytes = sum(map(len, rows)) / len(rows)
        generated = (
            write_looped(folder / f"{size}.bvh", hierarchy, rows, round(size / row_bytes), 120)
            for size in (1e5, 3e6, 1e8)
        )
        compare([Path(argument) for argument in arguments] or list(generated))


if __name__ == "__main__":
    main(sys.argv[1:])
