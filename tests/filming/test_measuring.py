"""What the lab says of a recording that was estimated from video."""

from dance_museum.choreography import dance_bvh
from dance_museum.qualities.estimates import UNSUPPORTED
from dance_museum.server.lab.measures import SCALES
from tests.filming.test_archiving import archive
from tests.lab.test_qualities import get, measured, sheet


def test_unsupported_measures_are_withheld_everywhere_with_their_reasons(museum, watcher):
    capture, id = measured(museum, dance_bvh("twist", 1, 6)), archive(museum, downloadable="yes")
    museum.work("measure")
    assert get(museum, f"/recordings/{capture}/qualities")["withheld"] == {}
    lab = get(museum, f"/recordings/{id}/qualities")
    assert lab["withheld"].keys() == UNSUPPORTED.keys()
    shown = {each["name"] for each in lab["standings"]}
    assert shown == {scale.name for scale in SCALES} - UNSUPPORTED.keys()
    assert all(value > 0 for value in lab["qualities"]["energy"])
    assert {value for name in ("fluidity", "balance", "origin") for value in lab["qualities"][name]} == {None}
    head = get(museum, f"/recordings/{id}/kinematics?joint=head")
    assert (None in head["speed"], set(head["jerk"])) == (False, {None})

    for name, found in (("energy", {id, capture}), ("fluidity", {capture})):
        assert {each["id"] for each in get(museum, f"/recordings?measure={name}:0:1000")["items"]} == found
    for path in (
        *(f"{id}/{part}" for part in ("segments", "recurrence.png", "predictions", "qualities.csv?table=events")),
        f"{capture}/recurrence?against={id}",
    ):
        reply = museum.visitor.get(f"/recordings/{path}")
        assert (reply.status_code, "estimated from video" in reply.json()["detail"]) == (422, True), path
    assert "estimated from video" in get(museum, f"/synchrony?a={capture}&b={id}")["reason"]

    summary = museum.visitor.get(f"/recordings/{id}/qualities.csv?table=summary")
    assert "estimated" in summary.headers["Content-Disposition"]
    assert {row["name"].partition(".")[0] for row in sheet(summary)} == {"measures", "withheld"}
    assert {row["fluidity"] for row in sheet(museum.visitor.get(f"/recordings/{id}/qualities.csv"))} == {""}

    for each, quality in ((id, "airy"), (capture, "light")):
        rating = {"start": 0, "end": 2, "quality": quality, "value": 7}
        museum.curator.post(f"/curation/recordings/{each}/annotations", json=rating).raise_for_status()
    assert [each["quality"] for each in get(museum, "/learned-qualities")["items"]] == ["light"]
