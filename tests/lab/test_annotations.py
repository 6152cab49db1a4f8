import pytest
from sqlalchemy import event

from dance_museum.choreography import dance, dance_bvh
from dance_museum.motion import Body, write_bvh
from dance_museum.server.database import engine
from tests.support.museums import both_databases


def annotate(client, id, **form):
    return client.post(f"/curation/recordings/{id}/annotations", json={"start": 1, "end": 2, **form})


def listed(client, id):
    return client.get(f"/recordings/{id}/annotations").json()["items"]


@both_databases
def test_curators_write_and_everybody_reads(museum):
    id = museum.publish()
    assert annotate(museum.visitor, id, text="A turn").status_code == 401
    written = annotate(museum.curator, id, text="=1+1", quality=" Fluid ", value=0).json()
    assert (written["quality"], written["value"], written["annotator"]) == ("fluid", 0, "head curator")
    assert listed(museum.visitor, id) == [written | {"annotator": None}]
    download = museum.visitor.get(f"/recordings/{id}/annotations.csv").text
    assert ",'=1+1,fluid,0," in download
    assert "head curator" not in download
    museum.work("measure", "learn")
    assert [item["quality"] for item in museum.visitor.get("/learned-qualities").json()["items"]] == ["fluid"]


def test_only_its_author_or_an_administrator_changes_an_annotation(museum):
    id, author, other = museum.publish(), museum.signed_in("author"), museum.signed_in("other")
    path = f"/curation/recordings/{id}/annotations/{annotate(author, id, text='A tunr').json()['id']}"
    mended = {"start": 0, "end": 1, "text": "A turn"}
    assert (other.put(path, json=mended).status_code, other.delete(path).status_code) == (403, 403)
    assert author.put(path, json=mended).json()["text"] == "A turn"
    assert museum.curator.delete(path).status_code == 204
    assert listed(author, id) == []


def test_a_bad_annotation_names_its_fault(museum):
    id = museum.publish()
    for form, fault in [
        ({}, "Write a text"),
        ({"quality": "fluid"}, "needs both"),
        ({"quality": "fluid", "value": 11}, "value"),
        ({"text": "a", "end": 0.5}, "must end after"),
        ({"text": "a", "end": 60}, "within the recording"),
        ({"text": "a\0"}, "text"),
    ]:
        assert fault in annotate(museum.curator, id, **form).json()["detail"]


@both_databases
def test_an_annotation_stays_on_its_movement_through_corrections(museum):
    id = museum.publish(dance_bvh("waltz", 0, 6))
    annotate(museum.curator, id, text="Cut away", quality="secret", value=1, start=0, end=0.5)
    annotate(museum.curator, id, text="Kept", start=3, end=4)
    museum.edit(id, frame_rate=15, trim_start=2)
    museum.work("read", "measure")
    assert museum.visitor.get("/learned-qualities").json()["items"] == []
    [kept] = listed(museum.visitor, id)
    assert (kept["start"], kept["end"]) == pytest.approx((4, 6), abs=0.01)
    assert len(listed(museum.curator, id)) == 2


def test_a_quality_is_offered_only_once_it_is_learned_and_while_its_sources_are_public(museum):
    def report(quality):
        items = museum.visitor.get("/learned-qualities").json()["items"]
        return next((item for item in items if item["quality"] == quality), None)

    def predictions(id):
        found = museum.visitor.get(f"/recordings/{id}/predictions").json()
        return {each["quality"]: sum(each["predicted"]) / len(each["predicted"]) for each in found}

    def polka(performer, rate):
        body = dance("polka", performer, 7)
        return museum.publish(write_bvh(Body(body.root, body.rotations, rate)), performer=f"Dancer {performer}")

    rated = {polka(performer, rate): value for performer in range(3) for rate, value in ((16, 1), (24, 5), (34, 9))}
    quick, draft = polka(5, 34), museum.upload()
    museum.work("read", "measure")
    annotate(museum.curator, draft, quality="secret", value=3)
    annotate(museum.curator, quick, quality="weighty", value=3)
    for id, value in rated.items():
        for start in (0, 1.5, 3):
            annotate(museum.curator, id, start=start, end=start + 1.5, quality="hurried", value=value)
            annotate(museum.curator, id, start=start, end=start + 1.5, quality="arbitrary", value=round(start * 3))
    assert report("hurried")["learning"]
    museum.work("learn")

    assert report("secret") is None
    assert "19 more ratings" in report("weighty")["diagnosis"]["amount"]["message"]
    assert (len(report("arbitrary")["trials"]), report("arbitrary")["offered"]) == (10, False)
    assert report("hurried")["trials"][0]["error"] < report("hurried")["baseline_error"] / 2
    assert predictions(quick) == {"hurried": pytest.approx(9, abs=2)}

    museum.edit(next(iter(rated)), status="withdrawn")
    assert predictions(quick) == {}
    museum.work("learn")
    assert list(predictions(quick)) == ["hurried"]


def test_reports_take_no_query_for_each_quality(museum):
    id, statements, counts = museum.publish(), [], []
    museum.work("measure")
    event.listen(engine(), "before_cursor_execute", lambda *call: statements.append(call[2]))
    for quality in ("light", "sharp", "bound"):
        annotate(museum.curator, id, quality=quality, value=3)
        statements.clear()
        museum.visitor.get("/learned-qualities").raise_for_status()
        counts.append(len(statements))
    assert counts[0] == counts[-1] > 0
