"""Hold a steady rate of mixed browsing against a museum served on loopback.

    python -m benchmarks.load MUSEUM_FOLDER [--rate 500] [--seconds 120] [--sites 1] [--postgresql]

The mix is that of visits: each opens a page of the collection with its posters, then one recording, chosen at random,
with its motion, neighbours and their posters. No request has a cached copy. Requests leave on a fixed schedule, and
latency counts from the scheduled moment, so a server that falls behind cannot hide it. With several site
processes, the connections are divided among them, as a proxy would. With --postgresql, a copy of the museum is served
from a throw-away server on the same machine.
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import numpy as np
import psutil
import uvloop

from benchmarks.copies import copied
from tests.support.servers import Site

CONNECTIONS = 64


def visits(recordings: list[dict], chance: random.Random) -> Iterator[str]:
    while True:
        chosen, *cards = chance.sample(recordings, 13)
        api, dance = f"/api/v1/recordings/{chosen['id']}", chosen["dance"]
        filters = chance.choice(
            ["", f"dance={dance['id']}", f"q={dance['name'][:4]}", f"country={dance['country_code']}"]
        )
        yield from ("/collection", f"/api/v1/recordings?limit=24&{filters}", f"/api/v1/facets?{filters}")
        yield from (card["poster_url"] for card in cards[:8])
        yield from (f"/recordings/{chosen['id']}", api, f"{api}/motion", f"{api}/similar?limit=8")
        yield from (card["poster_url"] for card in cards[8:])
        yield chance.choice(
            [f"{api}/neighbours", f"{api}/qualities", f"{api}/citation", f"/api/v1/dances/{dance['id']}"]
        )


async def hold(urls: list[str], paths: list[str], rate: float) -> tuple[list[float], Counter[int]]:
    latencies, statuses = [], Counter[int]()
    schedule, began = iter(enumerate(paths)), time.perf_counter()

    async def connection(url: str) -> None:
        address = urlsplit(url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for number, path in schedule:
            due = began + number / rate
            await asyncio.sleep(max(0, due - time.perf_counter()))
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {address.netloc}\r\nAccept-Encoding: gzip\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            latencies.append(time.perf_counter() - due)
            statuses[int(head.split()[1])] += 1
        writer.close()

    await asyncio.gather(*(connection(url) for url in islice(cycle(urls), CONNECTIONS)))
    return latencies, statuses


def main(museum: Path, rate: float, seconds: float, processes: int, postgresql: bool) -> None:
    with ExitStack() as stack, httpx2.Client(timeout=60) as client:
        settings = stack.enter_context(copied(museum, postgresql)) if postgresql else {"data_dir": museum}
        sites = [stack.enter_context(Site(**settings)) for _ in range(processes)]
        recordings, page = [], f"{sites[0].url}/api/v1/recordings?limit=500"
        while page:
            reply = client.get(page).json()
            recordings, page = recordings + reply["items"], reply["next"]
        browsing = visits(recordings, random.Random(0))
        for site in sites:
            site.wait_until_idle()
            for path in islice(browsing, 400):
                client.get(site.url + path)
        paths, began = list(islice(browsing, int(rate * seconds))), time.perf_counter()
        latencies, statuses = uvloop.run(hold([site.url for site in sites], paths, rate))
        took = time.perf_counter() - began
        p50, p95, p99 = 1000 * np.percentile(latencies, [50, 95, 99])
        memory = [round(psutil.Process(site.process.pid).memory_info().rss / 1e6) for site in sites]
        print(f"{len(recordings):,} recordings: {len(latencies) / took:.0f} requests a second for {took:.0f} s")
        print(f"statuses {dict(statuses)}; p50 {p50:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms; MB a site {memory}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("museum", type=Path)
    parser.add_argument("--rate", type=float, default=500)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--sites", type=int, default=1, dest="processes")
    parser.add_argument("--postgresql", action="store_true")
    main(**vars(parser.parse_args()))
