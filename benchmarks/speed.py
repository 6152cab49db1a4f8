"""Time and memory of every public read and page, the curators' lists and the commands, at several sizes.

    python -m benchmarks.speed FOLDER [COUNT ...]

FOLDER/COUNT is built by large_museum.py if it is not there; the counts default to 100, 1000 and 10000. Each read is
asked about 20 recordings in turn, over HTTP, after one request that fills the caches. A cell is p95 (first request) in
milliseconds. Pages are timed as the server sends them; pages.py and tree_page.py time them in a browser.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import httpx2
import numpy as np
import psutil

from benchmarks.large_museum import IMPORTED, row
from dance_museum.choreography import dance_bvh
from dance_museum.spreadsheets import write_csv
from tests.support.routes import Subject, public_reads
from tests.support.servers import Site, environment, run

ROUNDS = 20
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
CURATORS_LISTS = [
    *("recordings", "recordings?q=waltz", "recordings?status=draft", "dances", "performers", "performances"),
    *("history", "jobs", "overview", "model", "duplicates"),
]


def built(folder: Path, count: int) -> Path:
    if not (folder / str(count)).exists():
        subprocess.run([sys.executable, "-m", "benchmarks.large_museum", folder / str(count), str(count)], check=True)
    return folder / str(count)


def subjects(client: httpx2.Client, count: int) -> list[Subject]:
    items = client.get(f"/api/v1/recordings?limit={count + 1}").json()["items"]
    return [Subject(a["id"], a["dance"]["id"], a["performer"]["id"], b["id"]) for a, b in pairwise(items)]


def time_reads(museum: Path) -> dict[str, str]:
    run("account", "benchmark", input="a long password\n" * 2, data_dir=museum)
    token = run("account", "benchmark", "--token", data_dir=museum).stdout.strip()
    times = defaultdict(list)
    with Site(data_dir=museum) as site, httpx2.Client(base_url=site.url, timeout=120) as client:
        site.wait_until_idle()
        for turn, subject in enumerate(subjects(client, ROUNDS + 1)):
            reads = [(*read, {}) for read in public_reads(client, subject)]
            signed_in = {"Authorization": f"Bearer {token}"}
            reads += [(f"/api/v1/curation/{path}",) * 2 + (signed_in,) for path in CURATORS_LISTS]
            for name, address, headers in reads:
                if "attachments" in name or (turn > 3 and times[name][-1] > 500):
                    continue
                # Each turn is another visitor, so that none meets the limit on costly routes.
                began = time.perf_counter()
                reply = client.get(address, headers={"X-Forwarded-For": f"192.0.2.{turn}", **headers})
                times[name].append(1000 * (time.perf_counter() - began))
                reply.raise_for_status()
        memory = psutil.Process(site.process.pid).memory_info().rss / 1e6
    cells = {name: f"{np.percentile(spent[1:], 95):.0f} ({spent[0]:.0f})" for name, spent in times.items()}
    return cells | {"the site's memory afterwards": f"{memory:.0f} MB"}


def time_commands(museum: Path, count: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = [row(number) | {"identifier": f"new-{number}", "file": f"{number}.bvh"} for number in range(count)]
        (folder / "catalogue.csv").write_bytes(write_csv([list(rows[0]), *(list(each.values()) for each in rows)]))
        capture = dance_bvh("waltz", 0, 5)
        for number in range(count):
            (folder / f"{number}.bvh").write_bytes(capture + b" " * number)
        commands = {
            "inspect": (["inspect", folder / "0.bvh"], museum),
            "import --dry-run, as many rows": (["import", folder / "catalogue.csv", "--dry-run"], museum),
            "check": (["check"], museum),
            f"export, {IMPORTED} originals": (["export", folder / "bag"], museum),
            "restore --no-wait": (["restore", folder / "bag", "--no-wait"], folder / "restored"),
            "rebuild --no-wait": (["rebuild", "--no-wait"], folder / "restored"),
        }
        return {f"dance-museum {name}": _measured(*command) for name, command in commands.items()}


def _measured(arguments: list, museum: Path) -> str:
    # A child's peak starts from its parent's size, so a small process stands in between.
    command, began = [sys.executable, "-c", PEAK, sys.executable, "-m", "dance_museum", *arguments], time.perf_counter()
    kilobytes = int(subprocess.check_output(command, env=environment(data_dir=museum)).split()[-1])
    return f"{time.perf_counter() - began:.1f} s, {kilobytes / 1e3:.0f} MB"


def main(folder: str, *counts: str) -> None:
    sizes = [int(count) for count in counts] or [100, 1000, 10_000]
    museums = {count: built(Path(folder).resolve(), count) for count in sizes}
    columns = [time_reads(museum) | time_commands(museum, count) for count, museum in museums.items()]
    print("| |", " | ".join(f"{count:,}" for count in sizes), "|\n|---" + "|--:" * len(sizes) + "|")
    for name in columns[0]:
        print(f"| `{name}` |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
