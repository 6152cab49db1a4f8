import pycountry
import pytest
from sqlalchemy import select

from dance_museum.server.database import open_session
from dance_museum.server.galleries.films import cutting
from dance_museum.server.galleries.places import kilometres, locations
from dance_museum.server.galleries.tables import StoredFilm
from tests.galleries.test_trees import get, of_dance, recordings


def dances(museum):
    return {dance["name"]: dance for dance in get(museum, "/lineage")["dances"]}


@pytest.mark.parametrize(
    ("country", "town", "degrees"),
    [
        pytest.param("FR", (47.1, 2.4), 2, id="Bourges, though France has land overseas"),
        pytest.param("US", (39.0, -95.7), 5, id="Topeka, though the United States has Alaska"),
        pytest.param("RU", (64.3, 100.2), 5, id="Tura, though Russia crosses the date line"),
        pytest.param("FJ", (-18.1, 178.4), 0.6, id="Suva, though Fiji does too"),
        pytest.param("NZ", (-43.5, 172.6), 3, id="Christchurch, though New Zealand does too"),
        pytest.param("NO", (63.4, 10.4), 2, id="Trondheim, though Norway has Svalbard"),
        pytest.param("RE", (-21.1, 55.5), 0.3, id="Cilaos, though the atlas draws Reunion as France"),
    ],
)
def test_a_country_lies_in_its_main_land(country, town, degrees):
    assert locations()[country] == pytest.approx(town, abs=degrees)


def test_every_country_has_a_place_and_a_distance():
    assert set(locations()) == {country.alpha_2 for country in pycountry.countries}
    assert kilometres("AT", "CU") == pytest.approx(8300, rel=0.03)
    assert kilometres("GR", "GR") == 0
    assert kilometres("GR", None) == pytest.approx(float("nan"), nan_ok=True)


def test_links_follow_the_dates_as_curators_change_them(demo):
    link = get(demo, "/lineage")["links"][0]
    first, second = link["source"], link["target"]
    assert recordings(demo)[link["source_recording"]]["dance"]["id"] == first
    demo.edit(first, "dances", first_known="1880's")
    for first_known, expected in [
        ("1920s", ("parent", first)),
        ("16th century", ("parent", second)),
        ("19th century", ("sibling", None)),
        ("", ("undated", None)),
    ]:
        demo.edit(second, "dances", first_known=first_known)
        link = get(demo, "/lineage")["links"][0]
        assert {link["source"], link["target"]} == {first, second}
        assert (link["relation"], link["source"] if link["relation"] == "parent" else None) == expected


def test_pruning_and_borders(demo):
    listed, whole = recordings(demo), get(demo, "/lineage", closest=10)

    def differences(links, value):
        return {value(listed[link["source_recording"]]) != value(listed[link["target_recording"]]) for link in links}

    def country(recording):
        return recording["dance"]["country"]

    assert "not proof" in whole["caveat"]
    assert differences(whole["across_borders"], country) == {True}
    for field, value in (("origin", country), ("formation", lambda recording: recording["formation"])):
        assert differences(whole["links"], value) == {True, False}
        assert differences(get(demo, "/lineage", closest=10, same=field)["links"], value) == {False}
    assert demo.visitor.get("/lineage", params={"same": "hat"}).status_code == 422


@pytest.mark.parametrize("order", ["chronological", "geographical"])
def test_the_film_keeps_its_order_and_loses_a_withdrawn_recording(demo, order):
    first = dances(demo)["Salsa"]
    demo.edit(first["id"], "dances", first_known="1700", country="Cuba", region="Oriente")
    film = get(demo, f"/dances/{first['id']}/film", order=order)
    shown = [scene["recording"]["dance"] for scene in film["scenes"]]
    along = [
        dance["last_year"] if order == "chronological" else kilometres("CU", dance["country_code"]) for dance in shown
    ]
    assert len(film["joins"]) == len(shown) - 1 >= 1
    assert along == sorted(set(along))
    assert film["scenes"][0]["caption"] == "Salsa · Oriente, Cuba · 1700 · synthetic study"
    assert all(join["foot_slide"] <= join["source_foot_slide"] + 0.01 for join in film["joins"])
    assert f'"frames":{round(24 * film["duration"])},'.encode() in demo.site.get(film["motion_url"]).content

    gone = film["scenes"][1]["recording"]["id"]
    demo.edit(gone, status="withdrawn")
    assert demo.site.get(film["motion_url"]).status_code == 409
    assert gone not in demo.visitor.get(f"/dances/{first['id']}/film", params={"order": order}).text


def test_workers_cut_each_film_whose_cast_has_changed_and_keep_no_other(demo, monkeypatch):
    def films():
        return {
            (dance["id"], order): get(demo, f"/dances/{dance['id']}/film", order=order)
            for dance in dances(demo).values()
            for order in ("chronological", "geographical")
        }

    def cuts_kept():
        with open_session() as session:
            return set(session.scalars(select(StoredFilm.cut)))

    make_film = cutting.make_film
    monkeypatch.setattr(cutting, "make_film", None)
    longest = max(films().values(), key=lambda film: len(film["scenes"]))
    demo.edit(longest["scenes"][0]["recording"]["id"], title="Another title")
    demo.work("cast_films", "cut_film")
    assert "Another title" in str(films())

    demo.edit(longest["scenes"][1]["recording"]["id"], status="withdrawn")
    monkeypatch.setattr(cutting, "make_film", make_film)
    demo.work("cast_films", "cut_film")
    monkeypatch.setattr(cutting, "make_film", None)
    assert cuts_kept() == {film["motion_url"].rpartition("=")[2] for film in films().values()}
    assert longest["motion_url"].rpartition("=")[2] not in cuts_kept()


def test_a_film_that_cannot_go_on_says_why(demo):
    salsa = dances(demo)["Salsa"]["id"]
    for first_known, reason in (("", "no known date"), ("2020", "no later dance")):
        demo.edit(salsa, "dances", first_known=first_known)
        film = get(demo, f"/dances/{salsa}/film")
        assert len(film["scenes"]) == 1
        assert reason in film["note"]
    for id in of_dance(demo, "Salsa"):
        demo.edit(id, status="withdrawn")
    assert demo.visitor.get(f"/dances/{salsa}/film").status_code == 404
