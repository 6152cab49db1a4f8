import csv

import numpy as np
import pytest

from dance_museum.server.exchange import research


def table(museum, **arguments):
    reply = museum.visitor.get("/distances.csv", params=arguments).raise_for_status()
    return {row.pop("id"): row for row in csv.DictReader(reply.text.splitlines())}


def test_distances_and_signatures_agree_with_what_visitors_see(demo):
    rows = table(demo, style_weight=0.25)
    id = demo.visitor.get("/recordings?formation=solo").json()["items"][0]["id"]
    assert rows[id].pop("synthetic") == "true"
    assert list(rows[id]) == list(rows)
    similar = demo.visitor.get(f"/recordings/{id}/similar?limit=500&style_weight=0.25").json()["items"]
    expected = {id: 0} | {other["id"]: other["distance"] for other in similar}
    # The couple is one neighbour, and two columns.
    assert len(expected) == len(rows) - 1
    assert {other: float(rows[id][other]) for other in expected} == pytest.approx(expected, abs=1e-5)
    assert list(table(demo, row=id, mark_estimates=True)[id].items())[1] == ("estimated", "false")

    one, two = (demo.visitor.get(f"/recordings/{each}/signatures").json() for each in (id, similar[3]["id"]))
    apart = [1 - np.dot(one[aspect]["fingerprint"], two[aspect]["fingerprint"]) for aspect in ("motion", "style")]
    assert np.dot(apart, [0.75, 0.25]) == pytest.approx(similar[3]["distance"], abs=1e-5)
    assert sum(one["motion"]["signature"]) == pytest.approx(1)
    assert 0 <= min(one["style"]["motifs"]) <= max(one["style"]["motifs"]) < len(one["style"]["signature"])


def test_rights_filters_and_the_limit(demo, monkeypatch):
    first, second, third, *_ = everything = list(table(demo))
    demo.edit(first, status="withdrawn")
    demo.edit(second, downloadable=False)
    assert list(table(demo)) == everything[1:]
    assert demo.visitor.get("/distances.csv", params={"row": first}).status_code == 404
    assert [demo.visitor.get(f"/recordings/{id}/signatures").status_code for id in (first, second)] == [410, 403]
    assert demo.visitor.get(f"/recordings/{second}/qualities.csv").status_code == 403
    assert table(demo, synthetic=False) == {}

    monkeypatch.setitem(research.MAX_DISTANCES, "cosine", 2 * len(everything))
    assert "name up to 2 recordings" in demo.visitor.get("/distances.csv").json()["detail"]
    assert list(table(demo, row=[third, second])) == [third, second]


def test_a_museum_without_a_model_has_an_empty_table(museum):
    id = museum.publish(downloadable="yes")
    assert table(museum) == {}
    assert museum.visitor.get(f"/recordings/{id}/signatures").status_code == 409
