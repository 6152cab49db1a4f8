import csv
import io

import numpy as np
import pytest
from PIL import Image

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import Body, write_bvh
from dance_museum.server import storage
from dance_museum.server.lab import jobs, store, views
from dance_museum.server.web import dependencies
from tests.support.museums import both_databases

TABLES = ["frames", "kinematics", "cuts", "events", "summary", "predictions"]
ANALYSES = ["kinematics?joint=head", "segments", "recurrence", "recurrence.png", "predictions", "qualities.csv"]


def measured(museum, bvh, **cells):
    id = museum.publish(bvh, **cells)
    museum.work("measure")
    return id


def get(museum, path):
    return museum.visitor.get(path).raise_for_status().json()


def sheet(reply):
    return list(csv.DictReader(io.StringIO(reply.raise_for_status().content.decode("utf-8-sig"))))


def test_an_upload_is_measured_at_its_own_rate(museum):
    id = museum.publish(write_bvh(dance("samba", 1, 8, frame_rate=60)))
    assert get(museum, f"/recordings/{id}/qualities")["state"] == "pending"
    assert museum.visitor.get(f"/recordings/{id}/tempo").status_code == 409
    museum.work("measure")

    found = get(museum, f"/recordings/{id}/qualities")["qualities"]
    assert found["capture_rate"] == pytest.approx(60, rel=1e-3)
    assert {len(found[name]) for name in ("energy", "fluidity", "balance", "contacts", "origin")} == {192}
    touching = {
        point for bit, point in enumerate(found["points"]) if any(mask >> bit & 1 for mask in found["contacts"])
    }
    assert touching
    assert all("toe" in point or "ankle" in point for point in touching)
    wrist, pelvis = (get(museum, f"/recordings/{id}/kinematics?joint={joint}") for joint in ("left_wrist", "pelvis"))
    assert max(wrist["speed"]) > max(pelvis["speed"]) > 0


def test_a_corrected_frame_rate_changes_the_tempo(museum):
    id = measured(museum, dance_bvh("samba", 1, 10))
    before = get(museum, f"/recordings/{id}/tempo")["bpm"]
    museum.edit(id, frame_rate=33)
    museum.work("read", "measure")
    assert get(museum, f"/recordings/{id}/tempo")["bpm"] == pytest.approx(1.1 * before, rel=0.01)


def test_segments_have_four_levels_and_nest(museum):
    segments = f"/recordings/{measured(museum, dance_bvh('charleston', 1, 8))}/segments"
    assert [len(get(museum, f"{segments}?level={level}")) for level in (1, 2, 3, 4)] == [1, 2, 6, 10]
    fine, coarse = (set(get(museum, f"{segments}?threshold={threshold}")[0]["times"]) for threshold in (0.1, 0.6))
    assert set() < coarse < fine


def test_the_recurrence_picture_is_the_plot_that_was_measured(museum):
    id = measured(museum, dance_bvh("waltz", 1, 8))
    picture = Image.open(io.BytesIO(museum.visitor.get(f"/recordings/{id}/recurrence.png?start=2").content))
    recurs = np.array(picture.convert("RGBA"))[..., 3] > 0
    assert recurs[::-1].diagonal().all()
    rate = get(museum, f"/recordings/{id}/recurrence?start=2")["measures"]["recurrence_rate"]
    assert recurs.mean() == pytest.approx(rate)


def test_synchrony_names_the_leader(museum):
    body = dance("cha-cha", 0, 10)
    a, b = measured(museum, write_bvh(body.clip(0.125, 10))), measured(museum, write_bvh(body))
    assert get(museum, f"/synchrony?a={a}&b={a}")["index"] == pytest.approx(1)
    assert [get(museum, f"/synchrony?a={x}&b={y}")["leader"] for x, y in ((a, b), (b, a), (a, a))] == ["a", "b", None]
    assert {"name": "lag", "value": "0.125"} in sheet(museum.curator.get(f"/synchrony.csv?a={a}&b={b}"))


def test_every_table_downloads_if_the_rights_allow(museum):
    id = measured(museum, dance_bvh("polka", 1, 6))
    for path in (f"/recordings/{id}/qualities.csv", f"/synchrony.csv?a={id}&b={id}"):
        assert museum.visitor.get(path).status_code == 403
    museum.edit(id, downloadable=True, synthetic=True)
    name = museum.visitor.get(f"/recordings/{id}/qualities.csv").headers["Content-Disposition"]
    assert name.endswith(f"{id}-synthetic-frames.csv")
    tables = {table: sheet(museum.visitor.get(f"/recordings/{id}/qualities.csv?table={table}")) for table in TABLES}
    assert [bool(rows) for rows in tables.values()] == [True] * 5 + [False]
    speeds = get(museum, f"/recordings/{id}/kinematics?joint=left_knee")["speed"]
    assert [float(row["left_knee_speed"]) for row in tables["kinematics"]] == speeds
    assert "nan" not in {cell for rows in tables.values() for row in rows for cell in row.values()}


@pytest.mark.parametrize("frames", [[0] * 100, range(6)], ids=["motionless", "very short"])
def test_what_cannot_be_measured_says_so(museum, frames):
    body = dance("waltz", 0, 2)
    id = measured(museum, write_bvh(Body(body.root[list(frames)], body.rotations[list(frames)])))
    assert get(museum, f"/recordings/{id}/qualities")["state"] == "not_measurable"
    for path, value in ((f"/recordings/{id}/tempo", "bpm"), (f"/synchrony?a={id}&b={id}", "index")):
        assert get(museum, path)[value] is None
        assert get(museum, path)["reason"].startswith("Not measurable.")
    for path in ANALYSES:
        assert museum.curator.get(f"/recordings/{id}/{path}").json()["detail"].startswith("Not measurable.")


def test_bad_arguments_are_refused(museum):
    id = measured(museum, dance_bvh("waltz", 1, 3))
    paths = ["kinematics?joint=tail", "segments?level=5", "segments?alpha=nan", "recurrence?start=99"]
    assert {museum.visitor.get(f"/recordings/{id}/{path}").status_code for path in paths} == {422}


def test_a_draft_leaves_no_trace(museum):
    public = measured(museum, dance_bvh("waltz", 1, 5))
    before = get(museum, "/measures"), get(museum, f"/recordings/{public}/qualities")
    drafts = [museum.upload(dance_bvh("twist", seed, 5)) for seed in range(4)]
    museum.work("read", "measure")
    assert (get(museum, "/measures"), get(museum, f"/recordings/{public}/qualities")) == before

    own = [*ANALYSES, "qualities", "tempo", "annotations", "annotations.csv"]
    for path in (
        *(f"/recordings/{{}}/{path}" for path in own),
        f"/recordings/{public}/recurrence.png?against={{}}",
        f"/synchrony?a={public}&b={{}}",
        f"/synchrony.csv?a={{}}&b={public}",
    ):
        hidden, unknown = (museum.visitor.get(path.format(id)) for id in (drafts[0], "unknown"))
        assert (hidden.status_code, hidden.text) == (404, unknown.text)
        assert museum.curator.get(path.format(drafts[0])).status_code == 200


@both_databases
def test_qualities_rank_sort_and_filter_the_collection(museum):
    body = dance("polka", 0, 6)
    ids = [museum.publish(write_bvh(Body(body.root, body.rotations, rate))) for rate in (20, 22, 24, 26, 28)]
    assert get(museum, "/measures")["items"] == []
    museum.work("measure")
    standings = [get(museum, f"/recordings/{id}/qualities")["standings"] for id in ids]
    for name in ("energy", "time"):
        assert [next(s["rank"] for s in each if s["name"] == name) for each in standings] == [0, 0.25, 0.5, 0.75, 1]

    assert [item["id"] for item in get(museum, "/recordings?sort=-measure:energy")["items"]] == ids[::-1]
    calm = next(scale["thirds"][0] for scale in get(museum, "/measures")["items"] if scale["name"] == "energy")
    assert {item["id"] for item in get(museum, f"/recordings?measure=energy::{calm}")["items"]} == set(ids[:2])


def test_ranks_follow_a_new_measuring_of_the_same_body(museum, monkeypatch):
    ids = [measured(museum, dance_bvh("polka", seed, 2)) for seed in range(5)]
    get(museum, "/measures")
    monkeypatch.setattr(jobs, "summarize", lambda _: {"energy": 1e6})
    museum.curator.post(f"/curation/recordings/{ids[0]}/retry").raise_for_status()
    museum.work("read", "measure")
    assert get(museum, f"/recordings/{ids[0]}/qualities")["standings"][0]["rank"] == 1


def test_qualities_are_served_as_stored_and_a_lost_analysis_is_named(museum, monkeypatch):
    id = measured(museum, dance_bvh("polka", 1, 4))
    frames = sheet(museum.curator.get(f"/recordings/{id}/qualities.csv"))
    monkeypatch.delattr(views, "coordination")
    fluidity = get(museum, f"/recordings/{id}/qualities")["qualities"]["fluidity"]
    assert fluidity == [float(row["fluidity"]) for row in frames]
    storage.remove(storage.derived_key(id))
    for path in ("qualities", "tempo", "segments"):
        reply = museum.visitor.get(f"/recordings/{id}/{path}")
        assert (reply.status_code, "rebuilt" in reply.json()["detail"]) == (503, True)


def test_reading_is_limited_only_for_long_recordings_and_a_request_counts_once(museum, monkeypatch):
    def statuses(*paths):
        return [museum.curator.get(f"/recordings/{id}/{path}").status_code for path in paths]

    id = measured(museum, dance_bvh("polka", 1, 4))
    monkeypatch.setattr(store, "BRIEF_RATE", "1/minute")
    assert statuses("segments", "segments", "qualities", "tempo") == [200, 429, 200, 200]
    monkeypatch.setattr(store, "BRIEF_SECONDS", 1)
    monkeypatch.setattr(dependencies, "COSTLY_RATE", "1/minute")
    assert statuses("qualities.csv", "qualities", "tempo") == [200, 429, 429]
