import pytest

from dance_museum.server.catalogue.tables import Measure
from dance_museum.server.database import open_session
from tests.support.museums import both_databases

pytestmark = both_databases


@pytest.fixture
def ids(museum):
    greek = {"dance": "Ζεϊμπέκικο", "country": "Greece", "first_known": "18th century", "gender": "male"}
    found = {
        "zeibekiko": museum.publish(
            title="B", other_names="tr: Zeybek", performer="Dancer Á", formation="solo", **greek
        ),
        "hasapiko": museum.publish(
            title="a", dance="Hasapiko", country="GR", first_known="12th century", formation="group"
        ),
        "modern": museum.publish(
            title="C 100%", dance="Modern", country="E.U.", first_known="1900's", formation="solo"
        ),
        "bare": museum.publish(title="D"),
    }
    museum.upload(title="A draft", dance="Secret dance", country="Greece", performer="Secret dancer")
    museum.work("read")
    return found


def listed(museum, ids, **params):
    names = {id: name for name, id in ids.items()}
    found, page = [], museum.visitor.get("/recordings", params={"limit": 1, **params}).json()
    while True:
        found += [names[item["id"]] for item in page["items"]]
        if not page["next"]:
            return found
        page = museum.site.get(page["next"]).json()


def test_search_filters_and_sorting(museum, ids):
    for words in ("zeibekiko", "ΖΕΪΜΠΕΚΙΚΟ", "zeybek", "dancer a greece"):
        assert listed(museum, ids, q=words) == ["zeibekiko"]
    assert listed(museum, ids, q="%") == listed(museum, ids, q="secret") == []
    assert listed(museum, ids, country=["GR", "E.U."], formation="solo") == ["zeibekiko", "modern"]
    assert listed(museum, ids, period="12") == ["hasapiko"]
    assert listed(museum, ids, sort="title") == ["hasapiko", "zeibekiko", "modern", "bare"]
    assert listed(museum, ids, sort="-first_known") == ["modern", "zeibekiko", "hasapiko", "bare"]

    with open_session() as session, session.begin():
        for name, tempo in (("modern", 90.5), ("bare", 120), ("hasapiko", 60)):
            session.add(Measure(recording_id=ids[name], name="tempo", value=tempo))
    assert listed(museum, ids, sort="measure:tempo") == ["hasapiko", "modern", "bare", "zeibekiko"]
    assert listed(museum, ids, measure="tempo:90:") == ["modern", "bare"]


def test_a_facet_counts_what_each_choice_would_give(museum, ids):
    facets = museum.visitor.get("/facets", params={"country": "GR"}).json()
    assert facets["total"] == 2
    assert [(each["label"], each["count"]) for each in facets["country"]] == [("Greece", 2), ("E.U.", 1)]
    assert [each["label"] for each in facets["period"]] == ["12th century", "18th century"]
    assert [each["label"] for each in facets["performer"]] == ["Dancer Á"]

    museum.edit(ids["hasapiko"], status="withdrawn")
    assert museum.visitor.get("/facets", params={"country": "GR"}).json()["total"] == 1
    assert [dance["name"] for dance in museum.visitor.get("/dances").json()["items"]] == ["Modern", "Ζεϊμπέκικο"]


def test_paging_neither_skips_nor_repeats_under_writes(museum, ids):
    first = museum.visitor.get("/recordings", params={"limit": 2}).json()
    museum.edit(ids["zeibekiko"], status="withdrawn")
    added = museum.publish()
    rest = museum.visitor.get("/recordings", params={"cursor": first["cursor"]}).json()
    assert [item["id"] for item in rest["items"]] == [ids["modern"], ids["bare"], added]
    assert museum.visitor.get("/recordings", params={"cursor": "WzEsMiwzXQ=="}).status_code == 422


def test_personal_details_are_private_until_made_public(museum):
    person = {"performer": "Real name", "pseudonym": "Dancer P", "performer_gender": "F", "height_cm": "171"}
    id = museum.publish(**person, performer_age="33", consent="Signed form 7")
    shown = museum.visitor.get(f"/recordings/{id}").json()
    performer = shown["performer"]["id"]
    assert (shown["performer"]["name"], shown["gender"], shown["performer_age"]) == ("Dancer P", None, None)
    assert museum.visitor.get(f"/performers/{performer}").json()["details"] is None
    for probe in ({"q": "real"}, {"gender": "female"}):
        assert museum.visitor.get("/recordings", params=probe).json()["items"] == []

    museum.edit(performer, "performers", details_public=True)
    assert museum.visitor.get(f"/recordings/{id}").json()["performer_age"] == 33
    reply = museum.visitor.get(f"/performers/{performer}")
    assert reply.json()["details"]["height_cm"] == 171
    assert "Real name" not in reply.text
    assert "Signed form" not in reply.text
