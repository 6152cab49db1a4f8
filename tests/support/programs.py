"""Finding the programs that tests drive. Run as a module with package names, it prints those that are missing."""

import os
import shutil
import sys
from pathlib import Path

import pytest

_CONDA = Path(sys.prefix, "programs/bin")
_CANDIDATES = {
    "postgresql": [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), "initdb"],
    "redis-server": ["redis-server", "valkey-server"],
    "chromium": [
        os.environ.get("DANCE_MUSEUM_CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    "curl": ["curl"],
    "jq": ["jq"],
    "seaweedfs": [_CONDA / "weed", "weed"],
    "docker-compose": [_CONDA / "docker-compose", "docker-compose"],
}


def locate(package):
    return next(filter(None, map(shutil.which, _CANDIDATES[package])), None)


def require(package):
    found = locate(package)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{package} is not installed; `make test` says how")
    return Path(found)


if __name__ == "__main__":
    print(*(package for package in sys.argv[1:] if locate(package) is None))
