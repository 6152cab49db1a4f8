"""The peak memory of a served museum under the heaviest mixes of permitted requests, and how browsing fares meanwhile.

    python -m benchmarks.memory MUSEUM_FOLDER [--each 3] [--only WORD]

The museum in the folder, which may be a new one or one of `large_museum`, first gains the longest recordings that can
be read: a couple of two hours each, and the most frames at 120 a second. Each mix is then sent all at once, every
request from an address of its own so that no rate limit helps, while one visitor keeps browsing.
"""

import argparse
import asyncio
import re
import socket
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import numpy as np

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import write_bvh
from dance_museum.motion.limits import MAX_FRAMES, MAX_SECONDS
from tests.support.museums import opened
from tests.support.servers import Redis, Site
from tests.support.uploads import heavy_searches

LONG = {"leader": (MAX_SECONDS - 1, 24), "follower": (MAX_SECONDS - 1, 24), "fast": (MAX_FRAMES / 120 - 1, 120)}
TABLES = ("frames", "kinematics", "cuts", "events", "summary", "predictions")
SLOW_READERS = 400

Call = tuple[str, bytes | None]


def add_long_recordings(folder: Path) -> dict[str, dict]:
    with opened(data_dir=folder) as museum:

        def listed() -> dict[str, dict]:
            items = museum.visitor.get("/recordings?q=longest").json()["items"]
            return {item["title"].split()[1]: item for item in items}

        if not listed():
            museum.publish(dance_bvh("waltz", 0, 59), dance="Waltz", first_known="1780", downloadable="yes")
            for seed, (name, (seconds, rate)) in enumerate(LONG.items()):
                together = {"performance": "The longest couple"} if rate == 24 else {}
                cells = {"title": f"Longest {name}", "dance": f"Marathon {name}", "first_known": str(1000 + seed)}
                museum.publish(write_bvh(dance("waltz", seed, seconds, rate)), downloadable="yes", **cells, **together)
            museum.work("measure", "sign", "train", "sign_collection")
        return listed()


def mixes(long: dict[str, dict]) -> dict[str, list[Call]]:
    leader, follower, fast = (f"/recordings/{long[name]['id']}" for name in LONG)
    couple = f"a={long['leader']['id']}&b={long['follower']['id']}"
    film = f"/dances/{long['leader']['dance']['id']}/film"
    lab = ("tempo", "qualities", "kinematics?joint=head", "segments?level=4&threshold=0", "recurrence", "predictions")
    paths = {
        "figure.glb": [f"{leader}/figure.glb", f"{fast}/figure.glb"],
        "standard.bvh": [f"{leader}/standard.bvh"],
        "The lab": [f"{recording}/{part}" for recording in (leader, fast) for part in lab],
        "Couples": [f"/synchrony?{couple}", f"{leader}/recurrence.png?against={long['follower']['id']}"],
        "The lab's CSVs": [f"{leader}/qualities.csv?table={table}" for table in TABLES],
        "Phrases, film, motion": [f"{follower}/phrases?end=30&limit=50", film, f"{film}/motion", f"{leader}/motion"],
        "Distances": ["/distances.csv?q=variant+20", f"{leader}/similar?ranking=emd&limit=50"],
        "Galleries": [f"/lineage?closest={closest}" for closest in range(1, 11)] + ["/tree", "/map", "/motifs"],
    }
    found: dict[str, list[Call]] = {name: [(path, None) for path in listed] for name, listed in paths.items()}
    found["Searches by upload"] = [("/search", upload) for upload in heavy_searches(64_000_000 - 1000).values()]
    return found | {"All of these": [call for calls in found.values() for call in calls]}


def peak_megabytes(pid: int) -> int:
    """The most that a process has held since this was last asked, as Linux counts it."""
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return round(peak * 1024 / 1e6)


def never_read(url: str, paths: list[str], stack: ExitStack) -> None:
    address = urlsplit(url)
    for number, path in enumerate(paths):
        reader = stack.enter_context(socket.socket())
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.connect((address.hostname, address.port))
        headers = f"Host: {address.netloc}\r\nX-Forwarded-For: 10.1.{number // 256}.{number % 256}"
        reader.sendall(f"GET /api/v1{path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())


async def send_at_once(url: str, calls: list[Call]) -> tuple[Counter[int], list[float]]:
    """The statuses of these calls, and the seconds that each request of a visitor took meanwhile."""
    visitors, waits = count(), []
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx2.AsyncClient(base_url=f"{url}/api/v1", timeout=None, limits=limits) as client:

        async def call(path: str, upload: bytes | None) -> int:
            number = next(visitors)
            headers = {"X-Forwarded-For": f"10.0.{number // 256}.{number % 256}"}
            method, files = ("POST", {"file": upload}) if upload else ("GET", None)
            async with client.stream(method, path, headers=headers, files=files) as reply:
                async for _ in reply.aiter_raw():
                    pass
            return reply.status_code

        brief = f"/recordings/{(await client.get('/recordings?limit=1')).json()['items'][0]['id']}"
        heavy = asyncio.gather(*(call(*each) for each in calls))
        while not heavy.done():
            for path in ("/recordings", *(brief + part for part in ("", "/poster", "/motion", "/similar", "/tempo"))):
                began = time.perf_counter()
                (await client.get(path)).raise_for_status()
                waits.append(time.perf_counter() - began)
            await asyncio.sleep(0.2)
        return Counter(await heavy), waits


def main(museum: Path, each: int, only: str) -> None:
    long = add_long_recordings(museum.resolve())
    # With a broker of its own, the site starts no workers.
    with Redis() as broker, Site(data_dir=museum, broker_url=broker.url) as site, ExitStack() as readers:
        site.wait_until_warm()
        print(f"At rest: {peak_megabytes(site.process.pid)} MB")
        print("| Mix | Requests | Statuses | Seconds | Peak | Browsing, p50 | Browsing, slowest |")

        def measure(name: str, calls: list[Call]) -> None:
            began = time.perf_counter()
            statuses, waits = asyncio.run(send_at_once(site.url, calls))
            cells = [name, len(calls), dict(statuses), round(time.perf_counter() - began)]
            cells += [f"{peak_megabytes(site.process.pid)} MB"]
            cells += [f"{1000 * wait:.0f} ms" for wait in (np.median(waits), max(waits))]
            print("|", " | ".join(map(str, cells)), "|", flush=True)

        *single, (_, everything) = mixes(long).items()
        for name, calls in single:
            if only in name:
                measure(name, calls * each)
        if only in (name := f"All of these, and {SLOW_READERS} who never read"):
            leader = f"/recordings/{long['leader']['id']}"
            large = [f"{leader}/original.bvh", f"{leader}/motion", "/tree", "/recordings?limit=500"]
            never_read(site.url, [f"{leader}/figure.glb"] * 8 + large * (SLOW_READERS // 4 - 2), readers)
            measure(name, everything)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("museum", type=Path)
    parser.add_argument("--each", type=int, default=3, help="How often each request of a mix is sent")
    parser.add_argument("--only", default="", help="A word in the names of the mixes to send")
    main(**vars(parser.parse_args()))
