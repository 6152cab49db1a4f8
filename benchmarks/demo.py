"""CPU time of the choreographer, posters and GLB files. Captures named on the command line replace the studies."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

from dance_museum.choreography import DANCES, dance, demo_studies
from dance_museum.figure.gltf import animated_glb
from dance_museum.figure.poster import poster
from dance_museum.motion import read_dancers


def report(name: str, make: Callable[[Any], bytes], inputs: Sequence[Any]) -> None:
    make(inputs[0])
    times, sizes = [], []
    for value in inputs:
        start = time.process_time()
        sizes.append(len(make(value)) / 1000)
        times.append((time.process_time() - start) * 1000)
    print(
        f"{name}: median {median(times):.1f} ms, {median(sizes):.0f} kB; most {max(times):.1f} ms, {max(sizes):.0f} kB"
    )


def main() -> None:
    report("a minute of dance", lambda key: dance(key, 0, 60).to_bytes(), list(DANCES))
    report("the demo collection", lambda _: b"".join(study.bvh for study in demo_studies()), range(3))
    captures = [Path(name).read_bytes() for name in sys.argv[1:]] or [study.bvh for study in demo_studies()]
    bodies = [read_dancers(capture)[0].body for capture in captures]
    report("poster", poster, bodies)
    report("GLB", lambda body: animated_glb(body, "Benchmark", ""), bodies)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
