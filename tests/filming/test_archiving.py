"""A curator's film, from its upload to its erasure."""

import hashlib
import io

import av
import numpy as np
import pytest
from sqlalchemy import select, update

from dance_museum.choreography import dance_bvh
from dance_museum.server import database, settings, storage
from dance_museum.server.catalogue import footage
from dance_museum.server.catalogue.tables import Recording, Source
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import TooLarge
from dance_museum.server.filming import estimating
from dance_museum.server.filming.tables import DepthLesson
from dance_museum.server.preservation import fixity
from tests.filming.films import SECONDS, film
from tests.support.museums import both_databases, opened

#: All but the training of the similarity model, and what follows from that.
FILM_JOBS = (
    *("read", "watch", "learn_depth", "estimate", "copy_film", "cut_footage", "attach_film", "remove_metadata"),
    *("remove_footage", "remove_unused_file", "remove_stale_files", "sign"),
)

pytestmark = pytest.mark.usefixtures("watcher")


def archive(museum, content=None, **cells):
    id = museum.upload(content or film(), "dance.mov", **{"status": "published", **cells})
    museum.work(*FILM_JOBS)
    return id


def change(museum, id, **values):
    museum.edit(id, **values)
    museum.work(*FILM_JOBS)


def body_of(id):
    with database.open_session() as session:
        return session.get_one(Recording, id).body_hash


def seen_by_visitors(museum, id):
    replies = [museum.visitor.get(f"/recordings/{id}/film{ending}") for ending in ("", ".mp4", ".pose")]
    seen = {reply.status_code == 200 and reply.content != b"null" for reply in replies}
    assert len(seen) == 1
    return seen.pop()


@both_databases
def test_a_film_becomes_an_estimated_recording_and_holds_up_no_upload(museum):
    id = museum.upload(film(), "dance.mov", status="published", downloadable="yes")
    capture = museum.publish()
    assert (museum.record(id)["state"], museum.record(capture)["state"]) == ("pending", "ready")
    assert museum.curator.get(f"/curation/recordings/{id}/film").json()["work"]["state"] == "waiting"
    assert museum.curator.get(f"/curation/recordings/{capture}/film").json() is None

    museum.work(*FILM_JOBS)
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert shown["estimated"]
    assert shown["duration"] == pytest.approx(SECONDS, abs=0.3)
    assert not [each for each in shown["downloads"] if "original" in each["url"]]
    with database.open_session() as session:
        assert session.get_one(Source, hashlib.sha256(film()).hexdigest()).provenance == "estimated"
        assert fixity.check(session) == []


def test_the_film_is_private_until_shown_and_then_only_its_trimmed_seconds_are(museum, watcher):
    id = archive(museum)
    assert not seen_by_visitors(museum, id)
    assert museum.curator.get(f"/recordings/{id}/film.mp4").status_code == 200

    change(museum, id, film_public=True, trim_start=1.1, trim_end=2.5)
    assert seen_by_visitors(museum, id)
    assert watcher.calls == 1
    shown = museum.visitor.get(f"/recordings/{id}/film").json()
    content = museum.site.get(shown["url"]).content
    assert b"Secret" in film()
    assert b"Secret" not in content
    with av.open(io.BytesIO(content)) as copy:
        assert [track.codec_context.name for track in copy.streams] == ["h264", "aac"]
        assert copy.duration / av.time_base <= 1.45
        frames = list(copy.decode(video=0))
    assert (frames[0].width, frames[0].height, frames[0].time) == (480, 360, 0)
    assert -0.25 < shown["offset"] <= 0
    assert len(frames) / 24 - shown["offset"] == pytest.approx(1.4, abs=0.05)

    pose = shown["pose"]
    points = np.frombuffer(museum.site.get(shown["pose_url"]).content, "<i2").reshape(1, pose["frames"], -1, 3)
    assert pose["frames"] / pose["frame_rate"] == pytest.approx(1.4, abs=0.05)
    x, y, _ = points[0, 0, 0] / 10_000
    red, _, blue = frames[0].to_image().getpixel((int(480 * x), int(360 * y)))
    assert red > blue + 30, "the nose lies on the face"
    assert len(storage.keys(footage.key(hashlib.sha256(film()).hexdigest(), "cuts"))) == 3

    museum.edit(id, trim_start=2)
    assert not seen_by_visitors(museum, id)
    change(museum, id, status="withdrawn")
    assert not seen_by_visitors(museum, id)


def test_a_film_is_withheld_for_the_sake_of_anybody_in_it(museum):
    first = archive(museum, film(2), performer="Somebody")
    (second,) = museum.further_dancers(first)
    change(museum, first, film_public=True)
    change(museum, second, status="published")
    assert (seen_by_visitors(museum, first), seen_by_visitors(museum, second)) == (True, False)

    change(museum, second, status="withdrawn")
    assert not seen_by_visitors(museum, first)
    assert "withdrawn" in museum.curator.get(f"/curation/recordings/{first}/film").json()["withheld"]
    change(museum, second, status="published", film_public=True)
    assert seen_by_visitors(museum, second)
    museum.edit(museum.record(first)["performer_id"], "performers", pseudonym="Dancer A")
    assert not seen_by_visitors(museum, second)
    for part_with in (replace, delete):
        part_with(museum, first)
        assert "pseudonym" in museum.curator.get(f"/curation/recordings/{second}/film").json()["withheld"]
        assert not seen_by_visitors(museum, second)


def test_a_dancer_of_one_shot_may_be_in_the_others(museum):
    first = archive(museum, film(2), film_public="yes")
    (second,) = museum.further_dancers(first)
    change(museum, second, status="published")
    with database.open_session() as session, session.begin():
        session.execute(update(Recording).filter_by(id=second).values(take=2, dancer=1))
    assert seen_by_visitors(museum, first)
    museum.edit(second, status="withdrawn")
    assert not seen_by_visitors(museum, first)


def test_a_film_with_no_dancer_is_a_record_with_its_film_attached(museum):
    record = museum.record(id := archive(museum, film(0), film_public="yes"))
    assert (record["state"], [each["public"] for each in record["attachments"]]) == ("none", [False])
    assert "dancer" in record["failure"]
    shown = museum.visitor.get(f"/recordings/{id}").json()
    assert (shown["has_motion"], shown["attachments"]) == (False, [])
    assert not seen_by_visitors(museum, id)
    assert museum.visitor.get(f"/recordings/{id}/qualities").status_code == 404
    museum.curator.delete(f"/curation/attachments/{record['attachments'][0]['id']}").raise_for_status()
    museum.curator.post(f"/curation/recordings/{id}/retry").raise_for_status()
    museum.work("read", "attach_film")
    assert (museum.record(id)["state"], museum.record(id)["attachments"]) == ("none", [])


def test_a_damaged_film_fails_alone(museum):
    broken = museum.upload(film()[:3000], "broken.mp4")
    sound = archive(museum)
    assert (museum.record(broken)["state"], museum.record(sound)["state"]) == ("failed", "ready")
    assert "cannot be decoded" in museum.record(broken)["failure"]


def test_a_film_that_failed_for_want_of_the_pose_model_can_be_tried_again(museum, monkeypatch, tmp_path, watcher):
    with monkeypatch.context() as patch:
        patch.setattr(settings.settings(), "pose_models", tmp_path)
        patch.setattr(watcher, "seen", {})
        id = archive(museum)
    assert "@mediapipe/pose" in museum.record(id)["failure"]
    museum.curator.post(f"/curation/recordings/{id}/retry").raise_for_status()
    museum.work(*FILM_JOBS)
    assert museum.record(id)["state"] == "ready"
    assert museum.curator.get(f"/curation/recordings/{id}/film").json()["work"] is None


def erase(museum, id):
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()


def delete(museum, id):
    museum.edit(id, status="withdrawn")
    museum.curator.delete(f"/curation/recordings/{id}").raise_for_status()


def replace(museum, id):
    sent = {
        "files": {"file": ("new.bvh", dance_bvh("waltz", 1, 3))},
        "params": {"version": museum.record(id)["version"]},
    }
    museum.curator.put(f"/curation/recordings/{id}/file", **sent).raise_for_status()


@pytest.mark.parametrize("part_with", [erase, delete, replace])
def test_nothing_made_from_a_film_outlives_its_last_recording(museum, part_with):
    id = archive(museum, film_public="yes")
    assert storage.keys("derived/footage")
    part_with(museum, id)
    assert not seen_by_visitors(museum, id)
    museum.work(*FILM_JOBS)
    assert storage.keys("derived/footage") == []


def test_a_film_that_is_erased_while_it_is_watched_leaves_nothing(museum, watcher, monkeypatch):
    monkeypatch.setattr(estimating, "_LOOK_SECONDS", 0)
    monkeypatch.setattr(watcher, "seen", {})
    id = museum.upload(film(), "dance.mov")
    watcher.meanwhile = lambda: erase(museum, id)
    museum.work(*FILM_JOBS)
    assert watcher.seen == {}, "the watching was stopped"
    assert storage.keys("derived") + storage.keys("originals") == []


def test_a_rebuild_makes_lost_and_damaged_files_again(museum, watcher):
    id = archive(museum, film_public="yes")
    before, keys = body_of(id), storage.keys("derived/footage")
    for key in keys:
        storage.write(key, b"rot") if key.endswith(".npz") else storage.remove(key)
    with database.open_session() as session, session.begin():
        estimating.jobs.enqueue(session, "rebuild")
    museum.work("rebuild", *FILM_JOBS)
    assert (body_of(id), sorted(storage.keys("derived/footage")), watcher.calls) == (before, sorted(keys), 2)
    assert seen_by_visitors(museum, id)


def teachers(museum, **cells):
    ids = [museum.upload(dance_bvh("twist", seed, 20), **{"status": "published", **cells}) for seed in (1, 2)]
    museum.work(*FILM_JOBS)
    return ids


def test_only_public_captures_teach_depth_whenever_they_come(tmp_path, watcher):
    with opened(data_dir=tmp_path / "captures first") as museum:
        teachers(museum)
        taught = body_of(archive(museum))
    with opened(data_dir=tmp_path / "film first") as museum:
        untaught = body_of(id := archive(museum))
        museum.upload(dance_bvh("twist", 8, 20), status="published", synthetic="yes")
        first, second = teachers(museum, status="draft")
        assert body_of(id) == untaught != taught

        for each in (first, second):
            change(museum, each, status="published")
        assert body_of(id) == taught
        erase(museum, first)
        change(museum, second, status="withdrawn")
        assert body_of(id) == untaught
        with database.open_session() as session:
            assert session.scalars(select(DepthLesson)).all() == []
    assert watcher.calls == 2


def test_a_phones_ten_minutes_are_not_too_large_but_a_capture_of_that_size_is():
    def claiming(content):
        return Incoming("a", 1_300_000_000, lambda: io.BytesIO(content))

    assert claiming(film()).columns()["file_name"] == "a"
    with pytest.raises(TooLarge, match="1,200 MB"):
        claiming(b"HIERARCHY").columns()
