"""Real captures, which are not part of the project. Tests that need them are skipped where they are absent."""

import os
import zipfile
from functools import cache
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("DANCE_MUSEUM_SHARED_DIR", Path(__file__).parents[3] / "shared"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(f"no real captures or schemas at {SHARED}; set DANCE_MUSEUM_SHARED_DIR")
    return SHARED


@pytest.fixture(scope="session")
def real_captures(shared, tmp_path_factory):
    """`real_captures("cmu")` is the folder that cmu.zip unpacks to."""

    @cache
    def unpack(name):
        folder = tmp_path_factory.mktemp(name)
        with zipfile.ZipFile(shared / "data" / f"{name}.zip") as archive:
            archive.extractall(folder)
        return folder / name

    return unpack
