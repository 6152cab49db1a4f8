"""One call of every route that is not a public read. It changes the museum, so it is for a copy."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Engine, insert

from dance_museum.choreography import dance_bvh
from dance_museum.server.database import now
from dance_museum.server.discovery.tables import Duplicate
from dance_museum.server.jobs.tables import Job
from tests.filming.films import film
from tests.motion.c3d_files import danced, marked, write_c3d
from tests.motion.test_markers import numbered
from tests.support.routes import Subject

#: Takes "METHOD /path/{with}/{names}", a value for each name, and httpx's options. Returns the reply's JSON, if any.
Call = Callable[..., Any]
PASSWORD = "a long password"


def workday(call: Call, engine: Engine, turn: int, kept: Subject, doomed: list[Subject]) -> None:
    """`kept` is edited. Of the three that are `doomed`, the last loses its performer, with all their recordings."""
    _accounts(call, turn)
    _captures(call, turn, kept.recording)
    _markers(call)
    _film_search(call)
    _editing(call, kept.recording)
    for plural in ("dances", "performers", "performances", "rigs"):
        _records(call, f"/curation/{plural}", turn)
    _upkeep(call, engine, kept)
    call("DELETE /curation/recordings/{id}", doomed[0].recording)
    call("POST /curation/recordings/{id}/erase", doomed[1].recording)
    call("POST /curation/performers/{id}/erase", doomed[2].performer)


def _accounts(call: Call, turn: int) -> None:
    guest, own = {"name": f"guest {turn}", "password": PASSWORD}, {"Authorization": ""}
    account = call("POST /curation/accounts", json=guest)
    call("POST /session", json=guest, headers=own)
    call("PUT /curation/password", json={"current": PASSWORD, "new": f"{PASSWORD}!"}, headers=own)
    call("DELETE /session", headers=own)
    call("GET /curation/accounts")
    call("DELETE /curation/accounts/{id}", account["id"])
    token = call("POST /curation/tokens", json={"name": "for a moment"})
    call("GET /curation/tokens")
    call("DELETE /curation/tokens/{id}", token["id"])


def _captures(call: Call, turn: int, id: str) -> None:
    first, second, third = ((f"{turn}-{n}.bvh", dance_bvh("waltz", 10**6 + 3 * turn + n, 60)) for n in range(3))
    call("POST /search", files={"file": first})
    call("POST /search/phrases", files={"file": first}, params={"end": 4})
    draft = call("POST /recordings", files={"file": first})["id"]
    call("POST /curation/imports", files={"files": second})
    call("PUT /curation/recordings/{id}/file", draft, files={"file": third}, params={"version": 1})
    call("GET /curation/recordings/{id}/file", draft)
    call("POST /curation/recordings/{id}/retry", draft)
    call("PUT /curation/recordings/{id}/preview", draft)
    call("DELETE /curation/recordings/{id}/preview", draft)
    song = call("POST /curation/recordings/{id}/attachments", id, files={"file": ("a.mp3", bytes(3_000_000 + turn))})
    call("GET /recordings/{id}/attachments/{attachment_id}", id, song["id"])
    call("GET /curation/attachments/{id}/file", song["id"])
    call("PATCH /curation/attachments/{id}", song["id"], json={"version": 1, "title": "A song"})
    call("DELETE /curation/attachments/{id}", song["id"])


def _markers(call: Call) -> None:
    tracks, pointed = numbered(marked(danced(seconds=20)))
    id = call("POST /recordings", files={"file": ("numbered.c3d", write_c3d(tracks))})["id"]
    call("GET /curation/recordings/{id}/markers", id)
    call("POST /curation/recordings/{id}/markers/trial", id, json={"joints": pointed})
    call("DELETE /curation/recordings/{id}", id)


def _film_search(call: Call) -> None:
    estimate = {"estimate": call("POST /search/film", files={"file": ("film.mp4", film())})["estimate"]}
    call("POST /search/estimate", json=estimate)
    call("POST /search/estimate/phrases", json=estimate)


def show_film(call: Call, work: Callable[[], None]) -> None:
    """The site runs without workers, so `work` does the jobs that a film needs."""
    sent = {"file": ("film.mp4", film())}
    id = call("POST /recordings", files=sent, data={"status": "published", "film_public": "yes"})["id"]
    work()
    for part in ("film.mp4", "film.pose") * 4:
        call("GET /curation/recordings/{id}/film", id)
        call(f"GET /recordings/{{id}}/{part}", id)
    call("DELETE /curation/recordings/{id}", id)


def _editing(call: Call, id: str) -> None:
    version = call("GET /curation/recordings/{id}", id)["version"]
    call("GET /curation/recordings/{id}/suggestions", id)
    call("PATCH /curation/recordings/{id}", id, json={"version": version, "title": "Another title"})
    entry = call("GET /curation/history")["items"][0]
    call("GET /curation/history/{id}/restore", entry["id"])
    call("POST /curation/history/{id}/restore", entry["id"], json={"version": version + 1})
    page = [{"id": row["id"], "version": row["version"]} for row in call("GET /curation/recordings")["items"]]
    call("PATCH /curation/recordings", json={"recordings": page, "values": {"credit": id}})
    call("GET /curation/recordings?q=waltz")
    call("GET /curation/recordings?status=draft")
    passage = {"start": 1, "end": 3, "text": "A turn"}
    note = call("POST /curation/recordings/{id}/annotations", id, json=passage)
    call("PUT /curation/recordings/{id}/annotations/{annotation_id}", id, note["id"], json=passage | {"end": 4})
    call("DELETE /curation/recordings/{id}/annotations/{annotation_id}", id, note["id"])


def _records(call: Call, path: str, turn: int) -> None:
    first, second = (call(f"POST {path}", json={"name": f"Record {turn} {n}"})["id"] for n in range(2))
    call(f"GET {path}")
    call(f"GET {path}/{{id}}", first)
    call(f"PATCH {path}/{{id}}", first, json={"version": 1, "name": f"Record {turn}"})
    call(f"POST {path}/{{id}}/merge", first, json={"duplicate_id": second})
    call(f"DELETE {path}/{{id}}", first)


def _upkeep(call: Call, engine: Engine, kept: Subject) -> None:
    first, second = sorted((kept.recording, kept.other))
    with engine.begin() as connection:
        connection.execute(insert(Duplicate).values(first_id=first, second_id=second, agreement=1, offset=0))
        failed = insert(Job).values(kind="remove_stale_files", subject=first, state="failed", run_after=now())
        job = connection.scalar(failed.returning(Job.id))
    for name in ("overview", "jobs", "model", "duplicates", "metrics", "vocabulary", "catalogue.csv", "catalogue.xlsx"):
        call(f"GET /curation/{name}")
    call("DELETE /curation/duplicates/{first}/{second}", first, second)
    call("POST /curation/jobs/{id}/retry", job)
    call("POST /curation/model")
