"""Partners, attachments, annotations and synchrony follow one time line, whatever is corrected."""

import pytest

from dance_museum.choreography import dance_bvh
from tests.support import media
from tests.support.importing import exported, send, two_dancers

COUPLE = two_dancers(dance_bvh("salsa", 1, 14))


@pytest.fixture
def couple(museum):
    return museum.publish_couple(COUPLE, identifier="take")


def correct(museum, id, **values):
    museum.edit(id, **values)
    museum.work("read", "measure")


def shown(museum, id):
    return museum.visitor.get(f"/recordings/{id}").json()


def test_media_keep_time_with_each_dancer_through_trims(museum, couple):
    def offsets():
        return [shown(museum, id)["attachments"][0]["offset"] for id in couple]

    museum.attach(couple[0], "song.mp3", media.mp3("x"), kind="audio", offset=2)
    museum.edit(couple[0], trim_start=5)
    assert offsets() == [2, 2]
    museum.work("read")
    assert offsets() == [7, 2]
    correct(museum, couple[1], trim_start=1)
    assert (offsets(), [each["start"] for each in shown(museum, couple[0])["partners"]]) == ([7, 3], [1])
    correct(museum, couple[0], trim_start=99)
    assert (museum.record(couple[0])["state"], offsets()) == ("failed", [7, 3])
    assert museum.record(couple[0])["attachments"][0]["offset"] == 2


@pytest.mark.parametrize("trim", [0.3, 1.02, 5])
def test_trimming_one_dancer_makes_no_leader(museum, couple, trim):
    correct(museum, couple[0], trim_start=trim)
    for a, b in (couple, couple[::-1]):
        found = museum.visitor.get("/synchrony", params={"a": a, "b": b}).json()
        assert (found["leader"], found["lag"], found["index"] > 0.9) == (None, 0, True)
        assert sorted([found["a_start"], found["b_start"]]) == [0, pytest.approx(trim, abs=0.02)]
    plot = museum.visitor.get(f"/recordings/{couple[1]}/recurrence", params={"against": couple[0]}).json()
    assert plot["start"] == pytest.approx(trim, abs=0.02)


def test_files_that_began_at_different_moments_are_brought_into_step(museum):
    whole = dance_bvh("salsa", 1, 14).decode()
    head, rate, rows = whole.partition("Frame Time")
    first, *frames = rows.splitlines()
    late = head + rate + "\n".join([first, *frames[round(0.5 / float(first.strip(": "))) :]])
    a, b = (museum.publish(bvh.encode(), performance="Ball") for bvh in (whole, late))
    museum.work("measure")
    assert museum.visitor.get("/synchrony", params={"a": a, "b": b}).json()["leader"] == "b"
    museum.edit(b, starts_at=0.5)
    assert museum.visitor.get("/synchrony", params={"a": a, "b": b}).json()["leader"] is None


def test_partners_who_are_never_on_stage_together_are_not_compared(museum, couple):
    correct(museum, couple[0], trim_end=6)
    correct(museum, couple[1], trim_start=8)
    found = museum.visitor.get("/synchrony", params={"a": couple[0], "b": couple[1]}).json()
    assert (found["index"], "seconds of both" in found["reason"]) == (None, True)


@pytest.mark.parametrize("way", ["form", "sheet", "many"])
def test_a_corrected_frame_rate_reaches_every_dancer_of_the_file(museum, couple, way):
    other_use, before = museum.publish(COUPLE, identifier="again", performance="Another"), shown(museum, couple[0])
    rate = museum.record(couple[0])["reading"]["frame_rate"] / 2
    if way == "sheet":
        sheet = f"id,frame_rate\n{couple[1]},{rate}\n"
        dry, done = (send(museum, sheet, {}, dry_run=dry)["rows"] for dry in (True, False))
        assert (dry, len(done[0]["changes"])) == (done, 2)
    elif way == "many":
        seen = [{"id": id, "version": museum.record(id)["version"]} for id in couple]
        edit = {"recordings": seen, "values": {"frame_rate": rate}}
        museum.curator.patch("/curation/recordings", json=edit).raise_for_status()
    else:
        museum.edit(couple[1], frame_rate=rate)
    museum.work("read")
    durations = [shown(museum, id)["duration"] / before["duration"] for id in (*couple, other_use)]
    assert durations == pytest.approx([2, 2, 1], abs=0.02)


def test_two_rows_cannot_give_one_file_two_rates(museum):
    for dry_run in (True, False):
        sheet = "file,dancer,frame_rate\na.bvh,1,60\na.bvh,2,120\n"
        assert "differs from row 2" in send(museum, sheet, {"a.bvh": COUPLE}, dry_run=dry_run)["rows"][1]["message"]
    send(museum, "file,dancer\na.bvh,2\n", {"a.bvh": COUPLE})
    assert [row["frame_rate"] for row in exported(museum)] == ["60", "60"]


def test_editing_the_words_of_a_partly_trimmed_annotation_keeps_its_passage(museum, couple):
    address = f"/curation/recordings/{couple[0]}/annotations"
    note = {"start": 2, "end": 8, "text": "A turn"}
    assert len({museum.curator.post(address, json=note).json()["id"] for _ in range(2)}) == 1

    def listed():
        (only,) = museum.curator.get(address.removeprefix("/curation")).json()["items"]
        return only

    for trims, passage in (({"trim_start": 4, "trim_end": 7}, [0, 3]), ({"trim_start": 9, "trim_end": None}, [0, 0])):
        correct(museum, couple[0], **trims)
        sent = {name: listed()[name] for name in ("start", "end")}
        assert list(sent.values()) == pytest.approx(passage, abs=0.05)
        museum.curator.put(f"{address}/{listed()['id']}", json=sent | {"text": "A slow turn"}).raise_for_status()
    correct(museum, couple[0], trim_start=None)
    assert [listed()[name] for name in note] == [2, 8, "A slow turn"]
