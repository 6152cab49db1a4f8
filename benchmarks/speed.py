"""Time and memory of every page, route and command, at several sizes.

    python -m benchmarks.speed FOLDER [COUNT ...] [--postgresql]

FOLDER/COUNT is built by large_museum.py if it is not there, and a copy of it is timed, over HTTP. After a first request
that fills the caches, each public read is asked about 20 recordings in turn, and each other route is called three
times. A cell is p95 (first request) in milliseconds. Pages are timed as the server sends them; pages.py and
tree_page.py time them in a browser.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
import psutil
from sqlalchemy import create_engine

from benchmarks.copies import copied
from benchmarks.large_museum import IMPORTED, row
from benchmarks.workday import PASSWORD, show_film, workday
from dance_museum.choreography import dance_bvh
from dance_museum.server.catalogue.views import API
from dance_museum.server.spreadsheets import write_csv
from tests.filming.test_archiving import FILM_JOBS
from tests.support.museums import opened
from tests.support.routes import Subject, public_reads
from tests.support.servers import Site, environment

READS, WORKDAYS = 20, 3
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def built(folder: Path, count: int) -> Path:
    if not (folder / str(count)).exists():
        subprocess.run([sys.executable, "-m", "benchmarks.large_museum", folder / str(count), str(count)], check=True)
    return folder / str(count)


class Stopwatch:
    def __init__(self, client: httpx2.Client) -> None:
        self.client, self.times = client, defaultdict[str, list[float]](list)
        self.headers: dict[str, str] = {}

    def become(self, visitor: int) -> None:
        """Another visitor has not yet met the limit on costly routes."""
        self.headers["X-Forwarded-For"] = f"192.0.2.{visitor}"

    def time(self, name: str, method: str, address: str, headers: dict | None = None, **options: Any) -> Any:
        sent = {name: value for name, value in (self.headers | (headers or {})).items() if value}
        began = time.perf_counter()
        reply = self.client.request(method, address, headers=sent, **options)
        self.times[name].append(1000 * (time.perf_counter() - began))
        assert not reply.is_error, (name, reply.text)
        return reply

    def call(self, route: str, *values: object, **options: Any) -> Any:
        method, path = route.split()
        reply = self.time(
            f"{method} {API}{path}", method, API + re.sub(r"{\w+}", "{}", path).format(*values), **options
        )
        return reply.json() if reply.content and "json" in reply.headers["Content-Type"] else None


def subjects(client: httpx2.Client) -> list[Subject]:
    items = client.get(f"{API}/recordings?limit=100&sort=title").json()["items"]
    return [
        Subject(a["id"], a["dance"]["id"], a["performer"]["id"], b["id"], performance=a["performance_id"])
        for a, b in pairwise(items)
    ]


def time_routes(settings: dict[str, Any]) -> dict[str, str]:
    began = time.perf_counter()
    with Site(**settings) as site, httpx2.Client(base_url=site.url, timeout=120) as client:
        client.get(f"{API}/health").raise_for_status()
        watch, started, process = Stopwatch(client), time.perf_counter() - began, psutil.Process(site.process.pid)
        site.wait_until_warm()
        memory = {"dance-museum serve, until it answers": f"{started:.1f} s, {process.memory_info().rss / 1e6:.0f} MB"}
        for turn, subject in enumerate(subjects(client)[: READS + 1]):
            watch.become(turn)
            for name, address in public_reads(client, subject):
                # The workday asks for these, once it has made something that has them.
                if not re.search(r"attachments|film\.(mp4|pose)", name):
                    watch.time(f"GET {name}", "GET", address)
            for grouped in (f"{API}/recordings?grouped=true&sort=title", f"{API}/facets?grouped=true"):
                watch.time(f"GET {grouped}", "GET", grouped)
            watch.time("POST /oai", "POST", "/oai", data={"verb": "Identify"})
        memory["the site after the public reads"] = f"{process.memory_info().rss / 1e6:.0f} MB"
        _work(watch, site, settings)
        memory["the site after every route"] = f"{process.memory_info().rss / 1e6:.0f} MB"
        _check_complete(watch)
    return {name: f"{np.percentile(ms[1:] or ms, 95):.0f} ({ms[0]:.0f})" for name, ms in watch.times.items()} | memory


def _work(watch: Stopwatch, site: Site, settings: dict[str, Any]) -> None:
    secret = site.setup_link.partition("#setup=")[2]
    watch.call("POST /setup", json={"name": "keeper", "password": PASSWORD, "secret": secret})
    token = watch.call("POST /curation/tokens", json={"name": "benchmark"})["secret"]
    watch.headers["Authorization"] = f"Bearer {token}"
    engine = create_engine(settings.get("database_url", f"sqlite:///{settings['data_dir']}/museum.sqlite"))
    with opened(**settings) as museum:
        show_film(watch.call, lambda: museum.work(*FILM_JOBS))
    for turn in range(WORKDAYS + 1):
        watch.become(100 + turn)
        listed = subjects(watch.client)
        workday(watch.call, engine, turn, listed[turn], listed[-3:])
    engine.dispose()


def _check_complete(watch: Stopwatch) -> None:
    timed = {" ".join(name.split()[:2]) for name in watch.times}
    timed = {name.replace("catalogue.csv", "catalogue.{format}") for name in timed}
    paths = watch.client.get(f"{API}/openapi.json").json()["paths"]
    untimed = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods} - timed
    assert not untimed, untimed


def time_commands(settings: dict[str, Any], count: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, restored = Path(scratch), {"data_dir": Path(scratch, "restored")}
        rows = [row(number) | {"identifier": f"new-{number}", "file": f"{number}.bvh"} for number in range(count)]
        (folder / "catalogue.csv").write_bytes(write_csv([list(rows[0]), *(list(each.values()) for each in rows)]))
        capture = dance_bvh("waltz", 0, 5)
        for number in range(count):
            (folder / f"{number}.bvh").write_bytes(capture + b" " * number)
        commands = {
            "inspect": (["inspect", folder / "0.bvh"], settings),
            "migrate": (["migrate"], settings),
            "account --token": (["account", "keeper", "--token"], settings),
            "import --dry-run, as many rows": (["import", folder / "catalogue.csv", "--dry-run"], settings),
            "import, one file": (["import", folder / "0.bvh"], settings),
            "check": (["check"], settings),
            f"export, {IMPORTED} originals": (["export", folder / "bag"], settings),
            "restore --no-wait": (["restore", folder / "bag", "--no-wait"], restored),
            "rebuild --no-wait": (["rebuild", "--no-wait"], restored),
        }
        return {f"dance-museum {name}": _measured(*command) for name, command in commands.items()}


def _measured(arguments: list, settings: dict[str, Any]) -> str:
    # A child's peak starts from its parent's size, so a small process stands in between.
    command, began = [sys.executable, "-c", PEAK, sys.executable, "-m", "dance_museum", *arguments], time.perf_counter()
    kilobytes = int(subprocess.check_output(command, env=environment(**settings)).split()[-1])
    return f"{time.perf_counter() - began:.1f} s, {kilobytes / 1e3:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("counts", type=int, nargs="*", default=[100, 1000, 10_000])
    parser.add_argument("--postgresql", action="store_true")
    chosen, columns = parser.parse_args(), []
    for count, museum in {count: built(chosen.folder.resolve(), count) for count in chosen.counts}.items():
        with copied(museum, chosen.postgresql) as settings:
            columns.append(time_routes(settings) | time_commands(settings, count))
    print("| |", " | ".join(f"{count:,}" for count in chosen.counts), "|\n|---" + "|--:" * len(columns) + "|")
    for name in columns[0]:
        print(f"| `{name}` |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
