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
    "nginx": ["nginx", "/usr/sbin/nginx"],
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


def pretending_node(version, folder):
    """A PATH on which Node gives another version as its own."""
    (folder / "version.cjs").write_text(f"Object.defineProperty(process.versions, 'node', {{value: '{version}'}})")
    (folder / "node").write_text(f'#!/bin/sh\nexec "{shutil.which("node")}" --require "{folder}/version.cjs" "$@"\n')
    (folder / "node").chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


if __name__ == "__main__":
    print(*(package for package in sys.argv[1:] if locate(package) is None))
