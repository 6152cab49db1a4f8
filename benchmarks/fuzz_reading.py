"""Fuzzes the reader with atheris: any bytes must give finite bodies or a `CaptureError`.

    pip install atheris
    python -m benchmarks.fuzz_reading FOLDER -max_total_time=120 -timeout=5

FOLDER keeps the corpus, and is seeded with a generated dance. Other options are libFuzzer's.
"""

import sys
import warnings
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["dance_museum"]):
    from dance_museum.motion import CaptureError, read_dancers

from dance_museum.choreography import dance_bvh


def read(data: bytes) -> None:
    try:
        readings = read_dancers(data)
    except CaptureError:
        return
    assert all(reading.body.frames and np.isfinite(reading.body.positions).all() for reading in readings)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    (corpus / "seed.bvh").write_bytes(dance_bvh("salsa", seed=1, seconds=0.2).replace(b"\t", b""))
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
