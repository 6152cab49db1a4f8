"""A visitor who tries every route, page and feed can change nothing, and learns nothing that is not public."""

import re

import pytest
from sqlalchemy import select

from dance_museum.choreography import dance_bvh
from dance_museum.server import storage
from dance_museum.server.database import Base, open_session
from dance_museum.server.web import dependencies
from tests.support import media
from tests.support.museums import both_databases
from tests.support.routes import Subject, public_reads

pytestmark = both_databases

PRIVATE = {
    "performer": "Marker name",
    "pseudonym": "Dancer P",
    "consent": "Marker consent",
    "background": "Marker life",
    "nationality": "Marker nation",
    "teachers": "Marker teacher",
    "height_cm": "171.717",
    "performance": "Marker key",
}
HIDDEN = {
    "title": "Marker title",
    "identifier": "marker-id",
    "dance": "Marker dance",
    "country": "Iceland",
    "first_known": "1950s",
    "performer": "Marker dancer",
    "credit": "Marker credit",
    "downloadable": "yes",
    # With a public partner, who must not give it away.
    "performance": "Marker key",
}
TRACES = re.compile(rb"marker|iceland|171\.717", re.IGNORECASE)


@pytest.fixture
def museum(demo, monkeypatch):
    monkeypatch.setattr(dependencies._limiter(), "hit", lambda *_: True)
    return demo


def add(museum, seed, **cells):
    """A waltz among the demo's waltzes, so that it would be their neighbour, with a song and a note."""
    id = museum.upload(dance_bvh("waltz", seed, 12), name="marker.bvh", **cells)
    museum.work("read", "sign", "measure")
    song = museum.attach(id, "marker.mp3", media.mp3("Marker artist"), kind="audio")
    museum.attach(id, "marker.jpg", media.jpeg("Marker form"), title="Marker consent form")
    record = museum.record(id)
    return Subject(id, record["dance_id"], record["performer_id"], id, song, record["performance_id"])


def walk(museum, subject):
    replies = {}
    for _, address in public_reads(museum.site, subject):
        reply = museum.site.get(address)
        assert reply.status_code < 500, address
        content = re.sub(rb"<responseDate>.*?</responseDate>", b"", reply.content)
        replies[address] = reply.status_code, reply.headers.get("Content-Disposition", "").encode() + content
    return replies


@pytest.fixture
def shown(museum):
    subject = add(museum, 100, dance="Waltz", status="published", downloadable="yes", **PRIVATE)
    subject.other = museum.visitor.get("/recordings", params={"q": "waltz"}).json()["items"][0]["id"]
    museum.work()
    return subject


def test_a_draft_changes_no_reply_and_private_fields_are_in_none(museum, shown):
    before = walk(museum, shown)
    refused = {address.rpartition("/")[2] for address, (status, _) in before.items() if status != 200}
    assert refused == {"original.bvh", "film.mp4", "film.pose"}
    assert [address for address, (_, content) in before.items() if TRACES.search(content)] == []

    draft = add(museum, 101, **HIDDEN)
    museum.curator.put(f"/curation/recordings/{draft.recording}/preview").raise_for_status()
    museum.work()
    after = walk(museum, shown)
    assert [address for address in before if before[address] != after[address]] == []

    draft.performance = "none"
    draft.other, unknown = shown.recording, Subject("x" * 12, "y" * 12, "z" * 12, shown.recording)
    for (address, asked), nothing in zip(walk(museum, draft).items(), walk(museum, unknown).values(), strict=True):
        echoed = asked[1].replace(draft.recording.encode(), unknown.recording.encode())
        assert (asked[0], echoed) == nothing, address


def test_a_withdrawal_takes_effect_at_once_everywhere(museum, shown):
    hidden = add(museum, 101, status="published", **HIDDEN | {"performance": "Marker evening"})
    partner = add(museum, 102, status="published", **HIDDEN | {"identifier": "marker-partner"}).recording
    hidden.other, count = shown.recording, museum.visitor.get("/museum").json()["recordings"]
    museum.work()
    showing = {address for address, (_, content) in walk(museum, shown).items() if hidden.recording.encode() in content}
    assert {"/api/v1/tree.nwk?aspect=both&method=quartets", "/sitemap.xml"} <= showing
    assert any("/similar" in address for address in showing)
    walk(museum, hidden)

    for id in (hidden.recording, partner):
        museum.edit(id, status="withdrawn")
    ids = re.compile("|".join((partner, hidden.recording, hidden.dance, hidden.performer, hidden.attachment)).encode())
    for address, (status, content) in (walk(museum, shown) | walk(museum, hidden)).items():
        assert not TRACES.search(content), address
        # Harvesters are told the id of what they must delete.
        if not address.startswith(("/oai", "/api/v1/changes")):
            asked = set(ids.findall(address.encode()))
            assert set(ids.findall(content)) <= asked, address
            assert status in (404, 410) or not asked, address
    assert (
        museum.visitor.get("/museum").json()["recordings"] == museum.visitor.get("/facets").json()["total"] == count - 2
    )
    for route in ("/search", "/search/phrases"):
        found = museum.visitor.post(route, files={"file": ("query.bvh", dance_bvh("waltz", 101, 12))})
        assert shown.recording in found.text
        assert not ids.search(found.content)


def test_a_visitor_can_write_nothing(museum, shown):
    def everything():
        with open_session() as session:
            rows = [session.execute(select(table)).all() for table in Base.metadata.sorted_tables]
        return rows, storage.keys("")

    before, answered = everything(), set()
    bodies = [{"json": {"version": 1, "status": "withdrawn"}}, {"files": {"file": ("a.bvh", dance_bvh("waltz", 7, 3))}}]
    for path, operations in museum.visitor.get("/openapi.json").json()["paths"].items():
        address = re.sub(r"\{\w+\}", shown.recording, path)
        for method in operations:
            if method != "get" or "/curation/" in path:
                statuses = {museum.site.request(method, address, **body).status_code for body in bodies}
                answered |= set() if statuses == {401} else {f"{method} {path.removeprefix('/api/v1')}"}
    walk(museum, shown)
    assert answered == {
        "post /session",
        "delete /session",
        "post /setup",
        "post /search",
        "post /search/phrases",
        "post /search/film",
        "post /search/estimate",
        "post /search/estimate/phrases",
        "post /oai",
    }
    assert everything() == before
