"""Search in a built museum, as `benchmarks.large_museum` makes, over HTTP, beside a plain POT loop.

python -m benchmarks.similarity_scale FOLDER
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import httpx2
import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from dance_museum.choreography import dance_bvh
from dance_museum.server.commands.startup import open_museum
from dance_museum.server.database import open_session
from dance_museum.server.discovery.index import Index, current_index
from dance_museum.similarity.recipes import ASPECTS
from tests.support.servers import Site

LOOPS = 3


def plain_loop(index: Index, id: str) -> tuple[float, list[str]]:
    """Seconds to rank every recording by `ot.emd2` on signatures cut to their non-zero motifs, and the nearest ten."""
    import ot

    model, totals = index.model, np.zeros(len(index.ids))
    began = time.perf_counter()
    for aspect in ASPECTS:
        signatures = model.signatures(index.fingerprints, aspect, index.rows).astype(float)
        signatures /= signatures.sum(axis=1, keepdims=True)
        query = signatures[index.positions[id]]
        ground = model.signer(aspect).vocabulary.ground[query > 0]
        for position, other in enumerate(signatures):
            totals[position] += ot.emd2(query[query > 0], other[other > 0], ground[:, other > 0])
    totals[index.positions[id]] = np.inf
    return time.perf_counter() - began, [index.ids[position] for position in np.argsort(totals)[:10]]


def timed(name: str, ask: Callable[[str], httpx2.Response], ids: list[str], loop: float | None = None) -> None:
    times = []
    for id in ids:
        began = time.perf_counter()
        ask(id).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    median, p95 = np.percentile(times[1:], [50, 95])
    ratio = f"; {1000 * loop / median:.0f}× the loop" if loop else ""
    print(f"{name:<28}first {times[0]:6.0f} ms, then median {median:6.1f} ms, p95 {p95:6.1f} ms{ratio}", flush=True)


def main(folder: Path) -> None:
    open_museum()
    with open_session() as session:
        index = current_index(session)
    ids = np.random.default_rng(0).permutation(index.ids)[:200].tolist()
    loops = [plain_loop(index, id) for id in ids[:LOOPS]]
    loop = float(np.median([seconds for seconds, _ in loops]))
    print(f"{len(index.ids):,} recordings; the plain POT loop takes {loop:.2f} s a query")

    with Site(data_dir=folder) as site, httpx2.Client(base_url=f"{site.url}/api/v1", timeout=120) as client:
        site.wait_until_idle()
        site.wait_until_warm()

        def by_emd(id: str) -> httpx2.Response:
            return client.get(f"/recordings/{id}/similar?ranking=emd&limit=10")

        timed("similar dances", lambda id: client.get(f"/recordings/{id}/similar"), ids, loop)
        timed("similar, 500", lambda id: client.get(f"/recordings/{id}/similar?limit=500"), ids[:50], loop)
        timed("similar, filtered", lambda id: client.get(f"/recordings/{id}/similar?country=US"), ids[:50], loop)
        # These 53 requests are as many as the rate limit on costly routes lets one visitor make in a minute.
        timed("exact EMD, nearest 10", by_emd, ids[:15], loop)
        for id, (_, nearest) in zip(ids, loops, strict=False):
            assert [item["id"] for item in by_emd(id).json()["items"]] == nearest
        timed("phrase of 4 s", lambda id: client.get(f"/recordings/{id}/phrases?start=2&end=6"), ids[:30])
        capture = {"file": dance_bvh("salsa", 10**6, 60)}
        timed("search by a one-minute BVH", lambda _: client.post("/search", files=capture), ids[:5])
        timed("comparison", lambda id: client.get(f"/comparison?a={id}&b={ids[-1]}"), ids[:20])
        timed("motif atlas", lambda _: client.get("/motifs?limit=24"), ids[:20])
        print(f"the web process holds {psutil.Process(site.process.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    os.environ["DANCE_MUSEUM_DATA_DIR"] = sys.argv[1]
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
