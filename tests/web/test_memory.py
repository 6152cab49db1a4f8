import asyncio
import threading
import tracemalloc
from contextlib import asynccontextmanager

import httpx2
import pytest

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import write_bvh
from dance_museum.server import memory
from dance_museum.server.discovery import similar
from dance_museum.server.exchange import downloads
from dance_museum.server.web import dependencies, spooling
from tests.support.routes import Subject, public_reads
from tests.support.uploads import heavy_searches


@pytest.fixture
def overdraft(monkeypatch):
    """The bytes by which a request's peak, as Python and NumPy count it, passes all that it was allowed."""
    grow, needed = memory.Claim.grow, []
    monkeypatch.setattr(memory.Claim, "grow", lambda claim, amount: (grow(claim, amount), needed.append(claim.needed)))
    monkeypatch.setattr(dependencies, "throttle", lambda *_: None)

    def measure(client, method, address, **content):
        request = client.build_request(method, address, **content)
        request.read()
        needed.clear()
        tracemalloc.start()
        try:
            client.send(request)
            return tracemalloc.get_traced_memory()[1] - memory.FREE - max(needed, default=0)
        finally:
            tracemalloc.stop()

    return measure


def test_no_read_of_a_long_recording_takes_more_than_it_reserved(demo, overdraft):
    cells = {"downloadable": "yes", "dance": "Marathon", "performer": "A", "first_known": "1000"}
    id = demo.publish(write_bvh(dance("waltz", 1, 300)), **cells)
    demo.work("sign", "measure")
    record = demo.record(id)
    reads = dict(
        public_reads(
            demo.site, Subject(id, record["dance_id"], record["performer_id"], id, performance=record["performance_id"])
        )
    )
    tables = ("frames", "kinematics", "cuts", "events", "summary")
    reads |= {table: f"/api/v1/recordings/{id}/qualities.csv?table={table}" for table in tables}
    # A stored file goes out in pieces, which only this client gathers.
    del reads["/api/v1/recordings/{id}/original.{ending}"], reads["/api/v1/recordings/{id}/motion"]
    over = {}
    for name, address in reads.items():
        # The first request also loads modules and fills caches.
        assert demo.site.get(address).is_success or "attachments" in name or "{id}/film." in name, name
        over[name] = overdraft(demo.site, "GET", address)
    assert {name: amount for name, amount in over.items() if amount > 0} == {}


def test_no_search_by_upload_takes_more_than_it_reserved(museum, overdraft):
    for name, upload in heavy_searches(size=1_000_000, frames=50_000).items():
        assert overdraft(museum.visitor, "POST", "/search", files={"file": upload}) < 0, name


def test_a_search_is_bounded_in_frames_and_for_curators_in_size_too(museum, monkeypatch):
    monkeypatch.setattr(similar, "MAX_SEARCH_FRAMES", 20)
    reply = museum.visitor.post("/search", files={"file": dance_bvh("waltz", 1, 2)})
    assert (reply.status_code, "up to 20 frames" in reply.json()["detail"]) == (422, True)
    assert museum.curator.post("/search", files={"file": bytes(64_000_001)}).status_code == 413


@asynccontextmanager
async def client_of(museum):
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(museum.app), base_url="http://a/api/v1") as client:
        yield client


def test_large_requests_take_turns_count_once_and_hold_up_nobody_who_browses(museum, monkeypatch):
    long, brief = museum.publish(dance_bvh("waltz", 1, 40), downloadable="yes"), museum.publish(downloadable="yes")
    monkeypatch.setattr(memory, "ORDINARY", 3 * memory.MB)
    monkeypatch.setattr(memory, "LARGE_POOL", 4 * memory.MB)
    monkeypatch.setattr(downloads, "BRIEF_SECONDS", 10)
    working, browsed, inside, most = threading.Event(), threading.Event(), [], []

    def held(*_):
        inside.append(None)
        most.append(len(inside))
        working.set()
        browsed.wait()
        inside.pop()
        return b"glTF"

    async def visit():
        async with client_of(museum) as client:
            large = asyncio.gather(*(client.get(f"/recordings/{long}/figure.glb") for _ in range(60)))
            try:
                await asyncio.to_thread(working.wait)
                for part in ("", "/poster", "/motion", "/standard.bvh") * 10:
                    (await asyncio.wait_for(client.get(f"/recordings/{brief}{part}"), 30)).raise_for_status()
            finally:
                browsed.set()
            return {reply.status_code for reply in await large}

    monkeypatch.setattr(downloads, "animated_glb", held)
    # The budget is made with the first request.
    museum.app.middleware_stack = None
    assert (museum.portal.call(visit), most) == ({200}, [1] * 60)


def test_those_who_never_read_hold_no_memory_and_the_oldest_make_room(museum, monkeypatch):
    path = f"/recordings/{museum.publish(dance_bvh('waltz', 1, 3), downloadable='yes')}/figure.glb"
    whole = museum.visitor.get(path).content
    monkeypatch.setattr(spooling, "MOST_UNSENT", 20 * len(whole))
    scope = {"type": "http", "method": "GET", "path": f"/api/v1{path}", "query_string": b"", "headers": []}

    async def stall():
        begun = asyncio.Event()

        async def never_take(_):
            begun.set()
            await asyncio.Future()

        reader = asyncio.create_task(museum.app(dict(scope), asyncio.Future, never_take))
        await begun.wait()
        return reader

    async def visit():
        readers = [await stall() for _ in range(22)]
        held = tracemalloc.get_traced_memory()[0]
        async with client_of(museum) as client:
            assert (await client.get(path)).content == whole
        cut_off = [reader.done() for reader in readers]
        for reader in readers:
            reader.cancel()
        return held, cut_off

    tracemalloc.start()
    try:
        held, cut_off = museum.portal.call(visit)
    finally:
        tracemalloc.stop()
    assert held < 4 * len(whole)
    assert cut_off == [True] * 3 + [False] * 19


def test_an_upload_that_never_ends_holds_up_no_search(museum):
    async def endless():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + bytes(20_000_000)
        await asyncio.Future()

    async def visit():
        async with client_of(museum) as client:
            form = {"Content-Type": "multipart/form-data; boundary=x"}
            slow = [asyncio.create_task(client.post("/search", content=endless(), headers=form)) for _ in range(3)]
            reply = await asyncio.wait_for(client.post("/search", files={"file": dance_bvh("waltz", 1, 3)}), 30)
            for upload in slow:
                upload.cancel()
            return reply.status_code

    assert museum.portal.call(visit) == 200
