import gc
import io
import json
import random

import pytest
import s3fs

from dance_museum.server import storage
from tests.support.museums import opened
from tests.support.servers import S3


@pytest.fixture(scope="module")
def store():
    with S3() as server:
        yield server


@pytest.fixture
def on_s3(store, tmp_path):
    with store.reachable(), opened(data_dir=tmp_path, storage_url=f"s3://museum/{tmp_path.name}") as museum:
        yield museum


class Breaking(io.BytesIO):
    def read(self, size=-1):
        if content := super().read(size):
            return content
        raise OSError("The sender has gone.")


@pytest.mark.parametrize("place", ["museum", "on_s3"])
@pytest.mark.parametrize("size", [100, 20_000_000])
def test_a_write_that_fails_midway_changes_nothing(request, place, size):
    request.getfixturevalue(place)
    storage.write("originals/old", b"whole")
    for key in ("originals/old", "originals/new"):
        with pytest.raises(OSError, match="has gone"):
            storage.write(key, Breaking(bytes(size)))
    gc.collect()
    assert {key: storage.read(key) for key in storage.keys("originals")} == {"originals/old": b"whole"}


def test_a_range_fetches_only_its_own_bytes(on_s3, monkeypatch):
    id, content, fetched = on_s3.publish(), random.Random(0).randbytes(20_000_000), []
    added = on_s3.curator.post(f"/curation/recordings/{id}/attachments", files={"file": ("notes.bin", content)})
    (attachment,) = on_s3.record(id)["attachments"]
    assert added.is_success
    call = s3fs.S3FileSystem._call_s3

    async def counted(system, method, *arguments, **named):
        reply = await call(system, method, *arguments, **named)
        fetched.append(reply["ContentLength"] if method == "get_object" else 0)
        return reply

    monkeypatch.setattr(s3fs.S3FileSystem, "_call_s3", counted)
    for start, end in ((0, 2), (7_000_000, 9_000_001), (0, len(content))):
        fetched.clear()
        address = f"/recordings/{id}/attachments/{attachment['id']}?preview=true"
        assert on_s3.curator.get(address, headers={"Range": f"bytes={start}-{end - 1}"}).content == content[start:end]
        assert sum(fetched) == end - start


def test_a_removal_that_the_store_refuses_fails_its_job_until_it_is_allowed(on_s3, store):
    id = on_s3.publish()
    stored = storage.keys("")
    denial = {"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObject", "Resource": "arn:aws:s3:::museum/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [denial]})
    store.files.call_s3("put_bucket_policy", Bucket="museum", Policy=policy)
    try:
        on_s3.curator.delete(f"/curation/recordings/{id}").raise_for_status()
        on_s3.work()
    finally:
        store.files.call_s3("delete_bucket_policy", Bucket="museum")
    failed = on_s3.curator.get("/curation/jobs").json()["items"]
    assert storage.keys("") == stored
    assert len(failed) == 2
    for job in failed:
        assert job["message"].startswith("Gave up after 3 attempts: PermissionError")
        on_s3.curator.post(f"/curation/jobs/{job['id']}/retry").raise_for_status()
    on_s3.work()
    assert storage.keys("originals") + storage.keys("derived") == []
