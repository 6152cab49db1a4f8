"""Fuzzes a reader with atheris: any bytes must give finite bodies or a `CaptureError`.

    pip install atheris
    python -m benchmarks.fuzz_reading bvh|fbx|gltf|smpl|c3d FOLDER -max_total_time=120 -timeout=20

FOLDER keeps the corpus, and is seeded with a generated dance. Other options are libFuzzer's.
"""

import io
import json
import random
import sys
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["dance_museum"]):
    from dance_museum.motion import CaptureError, read_dancers
    from dance_museum.motion.formats import c3d, fbx, gltf, smpl  # noqa: F401

from benchmarks.formats import WRITERS, generated
from dance_museum.motion.formats import recognise
from tests.motion.scene_files import glb

ODD_VALUES = [0, 1, -1, 2, 3, 4, 0.5, 1e-30, 1e7, 10**30, float("nan"), float("inf"), "", "STEP", "CUBICSPLINE", "MAT4"]
ODD_VALUES += ["QUATERNION", "EXPONENTIAL", "\ud800", 5120, 5123, 5125, None, True, [], {}, [0], [[0]], [1] * 16]
ODD_KEYS = ["matrix", "sparse", "normalized", "byteStride", "inverseBindMatrices", "uri", "filter", "mesh", "camera"]


def read(data: bytes) -> None:
    try:
        readings = read_dancers(data)
    except CaptureError as error:
        str(error).encode()
        return
    assert all(reading.body.frames and np.isfinite(reading.body.positions).all() for reading in readings)


def mutate(data: bytes, most: int, seed: int) -> bytes:
    """Changed bytes seldom pass a ZIP's checksums or stay JSON, so half of the changes are made inside those."""
    chance = random.Random(seed)
    with suppress(Exception):
        if chance.random() < 0.5 and (inside := {b"glTF": changed_json, b"PK\3\4": changed_member}.get(data[:4])):
            return inside(data, chance)[:most]
    return atheris.Mutate(data, most)


def changed_json(data: bytes, chance: random.Random) -> bytes:
    end = 20 + int.from_bytes(data[12:16], "little")
    document = holder = json.loads(data[20:end])
    while True:
        key = chance.choice([*holder, chance.choice(ODD_KEYS)] if isinstance(holder, dict) else range(len(holder)))
        inner = holder.get(key) if isinstance(holder, dict) else holder[key]
        if not (inner and isinstance(inner, dict | list) and chance.random() < 0.9):
            holder[key] = chance.choice([chance.choice(ODD_VALUES), chance.randrange(30)])
            return glb(document, data[end + 8 :])
        holder = inner


def changed_member(data: bytes, chance: random.Random) -> bytes:
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    chosen = chance.choice(source.namelist())
    with zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            member, cut = source.read(name), chance.choice([128, 10**6])
            archive.writestr(
                name, atheris.Mutate(member[:cut], len(member[:cut])) + member[cut:] if name == chosen else member
            )
    return file.getvalue()


if __name__ == "__main__":
    name, corpus = sys.argv.pop(1), Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for number, write in enumerate(WRITERS.values()):
        if recognise(seed := write(generated(0.2, 30), False)) == name:
            (corpus / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, read, custom_mutator=mutate)
    atheris.Fuzz()
