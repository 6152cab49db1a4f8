"""Each format from its bytes to the standard body, for a small and a large file, and the usual way beside it.

    python -m benchmarks.formats [--bpy PYTHON] [FILE ...]

Without files, a generated dance is written in each format: 5 s at 30 fps, and a minute at 120 fps with fingers.
`--bpy` names a Python that has Blender's bpy. Times are the least of several, by the clock, and ours include starting
any child process. "Positions" stops where the usual ways do, at every joint or marker in every frame.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from dance_museum.choreography import dance_bvh
from dance_museum.motion import Body, read_capture, read_dancers, write_bvh
from dance_museum.motion.formats import recognise
from tests.motion.c3d_files import marked, write_c3d
from tests.motion.scene_files import figure, meshopt_glb, smpl_arrays, write_fbx, write_glb, write_npz

PEERS = Path(__file__).with_name("formats_peers.py")


@cache
def generated(seconds: float, frame_rate: float) -> Body:
    return read_dancers(dance_bvh("salsa", seed=1, seconds=seconds), frame_rate=frame_rate)[0].body


def scene(write: Callable[..., bytes], **options: object) -> Callable[[Body, bool], bytes]:
    def written(body: Body, fingers: bool) -> bytes:
        things, clip = figure(body, fingers=fingers)
        timeline = {"frame_rate": body.frame_rate, "spans": {"Salsa": (0, (body.frames - 1) / body.frame_rate)}}
        return write(things, {"Salsa": clip}, **options, **timeline if write is write_fbx else {})

    return written


def bvh(body: Body, fingers: bool) -> bytes:
    hands = read_dancers(scene(write_glb)(body, True), frame_rate=None)[0].body.hands if fingers else None
    return write_bvh(replace(body, hands=hands))


def npz(body: Body, fingers: bool) -> bytes:
    arrays = smpl_arrays(body)
    arrays["poses"][:, 68::3] = fingers * np.sin(np.arange(body.frames) / body.frame_rate)[:, None] / 2
    return write_npz(arrays)


WRITERS: dict[str, Callable[[Body, bool], bytes]] = {
    "BVH": bvh,
    "FBX": scene(write_fbx),
    "FBX, ASCII": scene(write_fbx, binary=False),
    "GLB": scene(write_glb),
    "GLB, meshopt": scene(meshopt_glb),
    "SMPL-H": npz,
    "C3D": lambda body, _: write_c3d(marked(body), body.frame_rate),
}


def positions(data: bytes) -> object:
    return [skeleton.world_positions() for take in read_capture(data).takes for skeleton in take.skeletons]


def least_seconds(read: Callable[[bytes], object], data: bytes) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        read(data)
        times.append(time.perf_counter() - start)
    return min(times)


def peers(data: bytes, frames: int, bpy: str | None) -> Iterator[tuple[str, float]]:
    name = recognise(data)
    pythons = {"fbx": {"ufbx": sys.executable}, "c3d": {"c3d": sys.executable}}.get(name, {})
    # Blender reads no ASCII.
    pythons |= {"bpy": bpy} if bpy and data.startswith(b"Kaydara") else {}
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, f"dance.{name}")).write_bytes(data)
        for library, python in pythons.items():
            done = subprocess.run([python, PEERS, library, file], capture_output=True, text=True)
            if done.returncode:
                print(f"{library} failed: {done.stderr.strip().splitlines()[-1:]}", file=sys.stderr)
                continue
            read, seconds = done.stdout.split()[-2:]
            assert abs(int(read) - frames) <= 2, f"{library} read {read} frames of {frames}"
            yield library, float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--bpy")
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    files = [(path.name, path.read_bytes()) for path in arguments.files] or (
        (name, write(generated(seconds, frame_rate), fingers))
        for name, write in WRITERS.items()
        for seconds, frame_rate, fingers in ((5, 30, False), (60, 120, True))
    )
    print("| File | Frames | MB | To the standard body, ms | Positions, ms | The usual way to positions |")
    print("|---|--:|--:|--:|--:|---|")
    for name, data in files:
        frames = read_capture(data).takes[-1].frames
        whole, part = least_seconds(read_dancers, data), least_seconds(positions, data)
        usual = "; ".join(
            f"{library} {1000 * seconds:,.0f} ms, {seconds / part:.1f}× ours ({seconds / whole:.1f}× ours to the body)"
            for library, seconds in peers(data, frames, arguments.bpy)
        )
        print(f"| {name} | {frames:,} | {len(data) / 1e6:.2f} | {1000 * whole:,.0f} | {1000 * part:,.0f} | {usual} |")


if __name__ == "__main__":
    main()
