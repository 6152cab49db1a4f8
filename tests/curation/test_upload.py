import hashlib

import pytest

from dance_museum import storage
from dance_museum.choreography import dance_bvh
from tests.support.museums import both_databases

WALTZ = dance_bvh("waltz", 1, 4)
HAND = b"""HIERARCHY
ROOT hand { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
MOTION
Frames: 1
Frame Time: 0.04
0
"""


@both_databases
def test_an_upload_is_a_private_draft_until_it_is_published(museum):
    id = museum.upload(WALTZ, title="Box step", dance="Waltz", country="austria", performer="Dancer A")
    assert museum.record(id)["state"] == "pending"
    museum.work("read")
    record = museum.record(id)
    assert (record["state"], record["status"], record["duration"]) == ("ready", "draft", pytest.approx(4, abs=0.1))
    assert storage.read(storage.original_key(hashlib.sha256(WALTZ).hexdigest())) == WALTZ
    assert museum.visitor.get("/recordings").json()["items"] == []
    assert museum.visitor.get(f"/recordings/{id}").json() == museum.visitor.get("/recordings/unknown").json()

    museum.edit(id, status="published")
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert (shown["title"], shown["dance"]["country"], shown["dance"]["country_code"]) == ("Box step", "Austria", "AT")
    assert museum.site.get(shown["poster_url"]).content.startswith(b"\xff\xd8")

    museum.edit(id, status="withdrawn")
    assert museum.visitor.get(f"/recordings/{id}").status_code == 410
    assert museum.site.get(shown["motion_url"]).status_code == 410
    assert museum.visitor.get("/dances").json()["items"] == []


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\x89PNG\r\n", "not a BVH"), (WALTZ[:900], "cut short"), (HAND, "human")]
)
def test_a_bad_file_fails_with_its_cause_and_leaves_no_job(museum, content, cause):
    id = museum.upload(content)
    museum.work()
    record = museum.record(id)
    assert record["state"] == "failed"
    assert cause in record["failure"]
    assert museum.visitor.get("/health").json()["pending_jobs"] == 0
    assert museum.curator.delete(f"/curation/recordings/{id}").status_code == 204
