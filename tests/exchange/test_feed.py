from tests.support.museums import both_databases


def changes(museum, **arguments):
    page = museum.visitor.get("/changes", params={"limit": 2, **arguments}).raise_for_status().json()
    found = page["items"]
    while page["next"]:
        page = museum.visitor.get(page["next"]).json()
        found += page["items"]
    return found


@both_databases
def test_a_mirror_hears_of_each_public_change_once(museum):
    ids = [museum.publish(dance=dance) for dance in ("Polka", "Waltz", "Salsa", "Twist")]
    draft = museum.upload()
    museum.work("read")
    seen = changes(museum)
    assert [change["id"] for change in seen] == ids
    assert museum.visitor.get(seen[0]["url"]).json()["dance"]["name"] == "Polka"

    museum.edit(draft, title="Still a draft")
    assert changes(museum, after=seen[-1]["revision"]) == []
    museum.edit(seen[0]["recording"]["dance"]["id"], "dances", name="Polka mazurka")
    museum.edit(ids[1], status="withdrawn")
    museum.curator.post(f"/curation/recordings/{ids[2]}/erase").raise_for_status()

    news = changes(museum, after=seen[-1]["revision"])
    assert [(change["id"], change["withdrawn"]) for change in news] == [(ids[0], False), (ids[1], True), (ids[2], True)]
    assert [change["recording"] and change["recording"]["dance"]["name"] for change in news] == [
        "Polka mazurka",
        None,
        None,
    ]
    assert changes(museum, since=news[1]["changed_at"]) == news[1:]
    assert len(changes(museum, since="0001-01-01T00:00:00+14:00")) == 4
    assert changes(museum, since="9999-12-31T23:59:59-12:00") == []


def test_a_mirror_hears_that_a_record_no_longer_shows_its_partner(museum):
    stays, withdrawn, moved, erased = (museum.publish(performance="Ball") for _ in range(4))
    elsewhere = museum.record(museum.upload())["performance_id"]

    def heard(change):
        revision = changes(museum)[-1]["revision"]
        change()
        return stays in [each["id"] for each in changes(museum, after=revision)]

    assert heard(lambda: museum.edit(withdrawn, status="withdrawn"))
    assert not heard(lambda: museum.edit(withdrawn, title="Unseen"))
    assert heard(lambda: museum.edit(moved, performance_id=elsewhere))
    assert heard(lambda: museum.curator.post(f"/curation/recordings/{erased}/erase"))
