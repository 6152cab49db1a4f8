import numpy as np
import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.motion import POINTS, read_dancers
from dance_museum.server import storage
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.database import open_session
from dance_museum.server.exchange import downloads
from dance_museum.server.web import dependencies
from tests.figure.test_gltf import play

DOWNLOADS = ("original.bvh", "standard.bvh", "figure.glb")


def stored_body(id):
    with open_session() as session:
        return load_body(id, session.get(Recording, id).body_hash)


class TestFiles:
    def test_the_original_comes_back_whole_or_in_ranges(self, archive):
        url, sent = f"/recordings/{archive.ids.study}/original.bvh", dance_bvh("waltz", 3, 3)
        assert archive.visitor.get(url).content == sent
        part = archive.visitor.get(url, headers={"Range": "bytes=100-4099"})
        assert (part.status_code, part.content, part.headers.get("Content-Encoding")) == (206, sent[100:4100], None)

    def test_the_standard_bvh_reads_back_as_the_same_poses(self, archive):
        reply = archive.visitor.get(f"/recordings/{archive.ids.full}/standard.bvh")
        read, stored = read_dancers(reply.content)[0].body.positions, stored_body(archive.ids.full).positions
        np.testing.assert_allclose(read - read[:, :1], stored - stored[:, :1], atol=0.01)

    def test_the_glb_is_valid_plays_to_the_same_positions_and_carries_its_terms(self, archive, tmp_path):
        glb, frames = archive.visitor.get(f"/recordings/{archive.ids.full}/figure.glb").content, np.array([0, 31, 60])
        played = play(tmp_path, glb, frames / 24)
        assert played["issues"]["messages"] == []
        nodes = [[pose["nodes"][name] for name in POINTS] for pose in played["poses"]]
        np.testing.assert_allclose(nodes, stored_body(archive.ids.full).positions[frames], atol=1e-4)
        assert played["copyright"].startswith("CC BY-SA 4.0\nRecorded by")
        assert b"Box (synthetic study)" in archive.visitor.get(f"/recordings/{archive.ids.study}/figure.glb").content

    @pytest.mark.parametrize("part", DOWNLOADS)
    def test_rights_and_names(self, archive, part):
        replies = {kind: archive.visitor.get(f"/recordings/{id}/{part}") for kind, id in vars(archive.ids).items()}
        statuses = {kind: reply.status_code for kind, reply in replies.items()}
        masked = 403 if part == "original.bvh" else 200
        assert statuses == {"full": masked, "study": 200, "bare": 403, "withdrawn": 410, "draft": 404}
        assert replies["study"].headers["Content-Disposition"].endswith(f"''{archive.ids.study}-synthetic-{part}")
        assert archive.curator.get(f"/recordings/{archive.ids.bare}/{part}").status_code == 200


def offered(museum, id):
    """Whether a visitor gets the original. The record lists exactly the downloads that work."""
    listed = {entry["url"].rpartition("/")[2] for entry in museum.visitor.get(f"/recordings/{id}").json()["downloads"]}
    assert listed == {part for part in DOWNLOADS if museum.visitor.get(f"/recordings/{id}/{part}").status_code == 200}
    assert "standard.bvh" in listed
    return "original.bvh" in listed


def couple():
    (first, first_rows), (second, second_rows) = (dance_bvh("salsa", seed, 2).split(b"MOTION\n") for seed in (1, 2))
    lines = zip(first_rows.splitlines()[2:], second_rows.splitlines()[2:], strict=True)
    rows = [*first_rows.splitlines()[:2], *map(b" ".join, lines)]
    return first + second.removeprefix(b"HIERARCHY\n") + b"MOTION\n" + b"\n".join(rows)


def test_a_file_of_two_dancers_needs_the_rights_of_both(museum):
    first, second = museum.publish_couple(couple(), downloadable="yes")
    assert offered(museum, first)
    museum.edit(second, downloadable=False)
    assert not offered(museum, first)
    museum.edit(second, downloadable=True, status="draft")
    assert not offered(museum, first)
    museum.curator.delete(f"/curation/recordings/{second}").raise_for_status()
    assert not offered(museum, first)
    assert museum.curator.get(f"/recordings/{first}/original.bvh").content == couple()


def test_a_replaced_file_is_withheld_until_it_is_known_who_is_in_it(museum):
    id = museum.publish(downloadable="yes")
    version = {"version": museum.record(id)["version"]}
    museum.curator.put(f"/curation/recordings/{id}/file", params=version, files={"file": couple()}).raise_for_status()
    assert not offered(museum, id)


def test_joint_names_do_not_give_away_the_name_behind_a_pseudonym(museum):
    labelled = dance_bvh("twist", 1, 2).replace(b"JOINT ", b"JOINT RealName:")
    id = museum.publish(labelled, performer="Réal Name", downloadable="yes")
    assert offered(museum, id)
    museum.edit(museum.record(id)["performer_id"], "performers", pseudonym="Swift")
    assert not offered(museum, id)
    assert b"RealName" not in museum.visitor.get(f"/recordings/{id}/standard.bvh").content


def test_only_long_recordings_count_against_the_rate(museum, monkeypatch):
    url = f"/recordings/{museum.publish(downloadable='yes')}/standard.bvh"
    monkeypatch.setattr(dependencies, "COSTLY_RATE", "1/minute")
    assert [museum.visitor.get(url).status_code for _ in range(2)] == [200, 200]
    monkeypatch.setattr(downloads, "BRIEF_SECONDS", 1)
    first, second = museum.visitor.get(url), museum.visitor.get(url)
    assert (first.status_code, second.status_code, "Retry-After" in second.headers) == (200, 429, True)


def test_a_lost_original_is_refused_before_its_reply_begins(museum):
    id = museum.publish(downloadable="yes")
    storage.remove("originals")
    reply = museum.visitor.get(f"/recordings/{id}/original.bvh")
    assert (reply.status_code, "missing" in reply.json()["detail"]) == (503, True)
