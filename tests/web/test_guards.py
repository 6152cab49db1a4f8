import asyncio
import threading

import httpx2
import pytest
from sqlalchemy import NullPool, create_engine, update

from dance_museum.server import database, memory
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.discovery import similar
from dance_museum.server.errors import Refusal
from dance_museum.server.web import guards
from dance_museum.server.web.batching import Batches
from tests.support.museums import both_databases, opened
from tests.support.servers import PostgreSQL


def test_a_repeated_read_is_answered_304_until_it_changes(museum):
    tag = museum.visitor.get("/recordings").headers["ETag"]
    repeated = museum.visitor.get("/recordings", headers={"If-None-Match": tag})
    assert (repeated.status_code, repeated.content) == (304, b"")
    museum.publish()
    assert museum.visitor.get("/recordings", headers={"If-None-Match": tag}).status_code == 200


def test_a_reply_that_is_kept_compressed_is_the_same_for_those_who_take_no_gzip(museum):
    packed, plain = (museum.visitor.get("/tree", headers={"Accept-Encoding": way}) for way in ("gzip", "identity"))
    assert (packed.headers["Content-Encoding"], plain.headers.get("Content-Encoding")) == ("gzip", None)
    assert packed.json() == plain.json()


def test_public_reads_are_open_to_other_sites_and_only_the_embed_may_be_framed(museum):
    assert museum.visitor.head("/recordings").headers["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Origin" not in museum.curator.get("/curation/recordings").headers
    assert "private" in museum.curator.get("/recordings").headers["Cache-Control"]
    assert museum.site.get("/").headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    assert (
        museum.site.get(f"/embed/{museum.publish()}").headers["Content-Security-Policy"].endswith("frame-ancestors *")
    )


def test_bodies_past_their_limit_are_refused_with_or_without_a_stated_length(museum, monkeypatch):
    too_much = b" " * (guards.MAX_JSON_BYTES + 1)
    for content in (too_much, iter([too_much])):
        reply = museum.visitor.post("/session", content=content, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.headers["Content-Type"]) == (413, "application/problem+json")

    monkeypatch.setattr(guards, "MAX_VISITOR_UPLOAD_BYTES", 1000)
    assert museum.visitor.post("/recordings", files={"file": ("a.bvh", bytes(2000))}).status_code == 413
    assert museum.curator.post("/recordings", files={"file": ("a.bvh", bytes(2000))}).status_code == 202


def test_searches_that_wait_their_turn_hold_up_nobody_who_browses(museum, monkeypatch):
    reading, browsed = threading.Event(), threading.Event()

    def slow(_):
        reading.set()
        browsed.wait()
        raise Refusal("Read at last.")

    async def visit():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(museum.app), base_url="http://a/api/v1") as client:
            searches = asyncio.gather(*(client.post("/search", files={"file": b"a"}) for _ in range(50)))
            try:
                await asyncio.to_thread(reading.wait)
                for _ in range(20):
                    (await asyncio.wait_for(client.get("/recordings"), 30)).raise_for_status()
            finally:
                browsed.set()
            return {reply.json()["detail"] for reply in await searches}

    monkeypatch.setattr(similar, "read_upload", slow)
    assert museum.portal.call(visit) == {"Read at last."}


def test_a_nul_in_the_address_is_a_bad_request(museum):
    assert museum.visitor.get("/recordings/%00").status_code == museum.visitor.get("/dances?q=%00").status_code == 400


def test_an_upload_without_the_database_is_told_to_come_back(tmp_path):
    with PostgreSQL() as server, opened(data_dir=tmp_path, database_url=server.new_database()) as museum:
        curator = museum.client(headers=museum.curator.headers, raise_server_exceptions=False)
        server.stop()
        replies = curator.post("/recordings", files={"file": ("a.bvh", b"HIERARCHY")}), curator.get("/health")
        server.start()
    assert [(reply.status_code, reply.headers["Retry-After"]) for reply in replies] == [(503, "5")] * 2


@both_databases
def test_a_withdrawal_by_another_process_ends_a_poster_at_once_even_for_one_who_has_it(museum, monkeypatch):
    id = museum.publish()
    addresses = [f"/recordings/{id}/{part}" for part in ("poster", "motion")]
    replies = [museum.visitor.get(address).raise_for_status() for address in addresses]

    def asked_again():
        tags = {str(reply.url): reply.headers["ETag"] for reply in replies}
        return [museum.visitor.get(url, headers={"If-None-Match": tag}).status_code for url, tag in tags.items()]

    assert asked_again() == [304, 304]
    museum.edit(id, trim_start=1)
    museum.work("read")
    assert asked_again() == [200, 200]
    replies = [museum.visitor.get(address) for address in addresses]
    # As the motion of a long recording is, these are now streamed.
    monkeypatch.setattr(memory, "FREE", 4)
    assert [museum.visitor.get(address).content for address in addresses] == [reply.content for reply in replies]
    with create_engine(database.engine().url, poolclass=NullPool).begin() as elsewhere:
        elsewhere.execute(update(Recording).values(status="withdrawn"))
    assert asked_again() == [410, 410]
    assert museum.curator.get(addresses[0]).content == replies[0].content


def test_a_poster_is_served_at_the_first_try_after_the_database_has_restarted(tmp_path):
    with PostgreSQL() as server, opened(data_dir=tmp_path, database_url=server.new_database()) as museum:
        address = f"/recordings/{museum.publish()}/poster"
        before = museum.visitor.get(address).content
        server.stop()
        server.start()
        assert museum.visitor.get(address).content == before


def test_questions_that_come_during_a_batch_make_up_the_next():
    batches, begun, go_on = [], threading.Event(), threading.Event()

    def work(questions):
        batches.append(questions)
        begun.set()
        go_on.wait()
        return {question: 6 // question for question in questions - {5}}

    async def visit():
        asked = Batches(work)
        first = asyncio.create_task(asked.ask(1))
        await asyncio.to_thread(begun.wait)
        later = [asyncio.create_task(asked.ask(question)) for question in (1, 2, 5, 3)]
        await asyncio.sleep(0)
        later.pop().cancel()
        go_on.set()
        answers = await asyncio.gather(first, *later)
        with pytest.raises(ZeroDivisionError):
            await asked.ask(0)
        return [*answers, await asked.ask(3)]

    assert asyncio.run(visit()) == [6, 6, 3, None, 2]
    assert batches[:2] == [{1}, {1, 2, 3, 5}]
