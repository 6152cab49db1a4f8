"""Finding the programs that tests drive. Run as a module, it prints the Debian packages that are missing."""

import os
import shutil
from pathlib import Path

import pytest

_CANDIDATES = {
    "postgresql": [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), "initdb"],
    "redis-server": ["redis-server", "valkey-server"],
    "chromium": [
        os.environ.get("DANCE_MUSEUM_CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
}


def locate(package):
    return next(filter(None, map(shutil.which, _CANDIDATES[package])), None)


def require(package):
    found = locate(package)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{package} is not installed; `make test` installs it")
    return Path(found)


if __name__ == "__main__":
    print(*(package for package in _CANDIDATES if locate(package) is None))
