"""The uploaded file as a record of its own."""

from unittest.mock import Mock

from sqlalchemy import select

from dance_museum.choreography import dance_bvh
from dance_museum.server import jobs
from dance_museum.server.catalogue import bodies
from dance_museum.server.catalogue.tables import Performance, Recording, Source
from dance_museum.server.curation import editing, reading
from dance_museum.server.database import open_session
from tests.support.importing import exported, group
from tests.support.museums import both_databases
from tests.support.servers import run

WALTZ = dance_bvh("waltz", 1, 2)


def sources():
    columns = (Source.format, Source.provenance, Source.dancers, Source.takes, Source.replaced, Source.erased)
    with open_session() as session:
        return {sha256: tuple(rest) for sha256, *rest in session.execute(select(Source.sha256, *columns))}


@both_databases
def test_a_source_knows_what_it_holds_and_what_became_of_it(museum):
    id = museum.publish(group(WALTZ, 2))
    first, (partner,) = museum.record(id)["sha256"], museum.further_dancers(id)
    museum.edit(partner, synthetic=True)
    assert (sources(), museum.record(id)["synthetic"]) == ({first: ("bvh", "synthetic", 2, 1, False, False)}, True)
    address = f"/curation/recordings/{id}/file?version={museum.record(id)['version']}"
    second = museum.curator.put(address, files={"file": ("b.bvh", group(WALTZ, 3))}).json()["sha256"]
    museum.work("read")
    assert sources() == {
        first: ("bvh", "synthetic", 2, 1, True, False),
        second: ("bvh", "synthetic", 3, 1, False, False),
    }
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    assert [(facts[0], facts[-1]) for facts in sources().values()] == [(None, True)] * 2


def test_a_groups_file_is_parsed_as_often_for_eight_as_for_two(museum, monkeypatch):
    monkeypatch.setattr(bodies, "read_capture", parse := Mock(wraps=bodies.read_capture))
    counts = []
    for dancers in (2, 8):
        id = museum.upload(group(WALTZ, dancers))
        museum.work("read", "measure")
        counts.append(parse.call_count)
        parse.reset_mock()
        for each in (id, *museum.further_dancers(id)):
            assert museum.curator.get(f"/recordings/{each}/qualities").json()["state"] == "measured"
    assert counts[0] == counts[1] > 0


def test_one_dancers_bad_correction_fails_that_dancer_alone(museum):
    first, second = museum.publish_couple(group(WALTZ, 2))
    museum.edit(first, trim_start=99)
    museum.edit(second, trim_start=1)
    museum.work("read")
    assert [museum.record(id)["state"] for id in (first, second)] == ["failed", "ready"]


def test_import_returns_only_when_every_dancer_has_been_read(museum, tmp_path):
    (tmp_path / "group.bvh").write_bytes(group(WALTZ, 6))
    assert run("import", tmp_path / "group.bvh", data_dir=tmp_path / "museum").returncode == 0
    assert museum.curator.get("/curation/overview").json()["state"] == {"ready": 6}


def test_a_new_reader_reads_again_while_the_recording_stays_on_show(museum, monkeypatch):
    id = museum.publish(downloadable="yes")
    museum.work()
    before = museum.visitor.get(f"/recordings/{id}").json()
    read = bodies.SourceReader.read

    def differently(*arguments):
        found = read(*arguments)
        return type(found)(**vars(found) | {"body": found.body.clip(0, 2)})

    monkeypatch.setattr(bodies.SourceReader, "read", differently)
    for version, duration in ((reading.READER_VERSION, before["duration"]), (reading.READER_VERSION + 1, 2)):
        monkeypatch.setattr(reading, "READER_VERSION", version)
        with open_session() as session, session.begin():
            jobs.emit(session, jobs.Event.START)
        museum.work("find_old_readings")
        assert museum.visitor.get(f"/recordings/{id}").json() == before
        museum.work()
        assert museum.visitor.get(f"/recordings/{id}").json()["duration"] == duration
    assert museum.visitor.get(f"/recordings/{id}/similar").json()["state"] == "ready"


@both_databases
def test_a_recording_may_have_no_source(museum):
    with open_session() as session, session.begin():
        performance = editing.create(session, Performance, {}, "test")
        id = editing.create(session, Recording, {"title": "Told of", "performance_id": performance.id}, "test").id
    museum.edit(id, trim_start=1, synthetic=True)
    museum.work()
    assert (museum.record(id)["state"], exported(museum)[0]["file"]) == ("none", "")
    assert museum.curator.get(f"/curation/recordings/{id}/file").status_code == 404
    museum.curator.put(f"/curation/recordings/{id}/file?version=2", files={"file": ("a.bvh", WALTZ)}).raise_for_status()
    museum.work("read")
    assert museum.record(id)["state"] == "ready"
    museum.curator.post(f"/curation/recordings/{id}/erase").raise_for_status()
    assert exported(museum) == []
