"""No read asks the database once for each row."""

from dataclasses import replace

from sqlalchemy import event

from dance_museum.server import database, settings
from dance_museum.server.web import dependencies
from tests.support.routes import Subject, public_reads

CURATORS_LISTS = "recordings dances performers performances rigs history jobs duplicates catalogue.csv overview"
#: Well below the number of the demo's recordings.
MOST_QUERIES = 19


def test_every_read_makes_few_queries_even_with_empty_caches(demo, monkeypatch):
    first, second, *others = demo.visitor.get("/recordings").json()["items"]
    assert len(others) > 1.5 * MOST_QUERIES
    first = next(each for each in (first, second, *others) if each["group"])
    subject = Subject(first["id"], first["dance"]["id"], first["performer"]["id"], second["id"])
    reads = dict(public_reads(demo.site, replace(subject, performance=first["performance_id"])))
    reads |= {name: f"/api/v1/curation/{name}" for name in CURATORS_LISTS.split()}
    monkeypatch.setattr(dependencies, "throttle", lambda *_: None)
    signed_in, counts = demo.curator.headers, {}
    for name, address in reads.items():
        database.engine().dispose()
        settings.reload()
        queries = []
        event.listen(database.engine(), "before_cursor_execute", lambda *query, seen=queries: seen.append(query))
        reply = demo.site.get(address, headers=signed_in if "/curation/" in address else None)
        assert reply.is_success or name.endswith(("{attachment_id}", "film.mp4", "film.pose")), name
        counts[name] = len(queries)
    assert counts["/api/v1/recordings"] > 0
    assert {name: count for name, count in counts.items() if count > MOST_QUERIES} == {}
