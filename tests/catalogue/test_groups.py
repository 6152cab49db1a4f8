"""The public dancers of one performance are one exhibit."""

import io
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from dance_museum.choreography import dance_bvh
from dance_museum.figure.formation import Track, share_a_space, telling_moment
from dance_museum.figure.group_poster import group_poster
from dance_museum.motion import read_dancers
from dance_museum.motion.body import Placement
from dance_museum.server import storage
from dance_museum.server.catalogue import groups
from tests.catalogue.rings import publish_ring, ring
from tests.support.museums import both_databases


def exhibits(museum, **params):
    items, url = [], "/recordings"
    params = {"grouped": True, "limit": 1, **params}
    while url:
        page = museum.visitor.get(url, params=params).raise_for_status().json()
        items, url, params = items + page["items"], page["next"], None
    return items


def figures(poster):
    """How many tall, bright things stand apart in a picture."""
    # Trails are as bright, but thin.
    bright = ndimage.binary_opening(np.asarray(Image.open(io.BytesIO(poster)).convert("L")) > 95, np.ones((3, 3)))
    labels, _ = ndimage.label(ndimage.binary_dilation(bright, iterations=4))
    return sum(rows.stop - rows.start > 90 for rows, _ in ndimage.find_objects(labels))


@both_databases
def test_a_performance_is_listed_and_counted_once(museum):
    first, second, third = publish_ring(museum, 3)
    solo = museum.publish(title="Solo", dance="Syrtos", performer="Dancer 2")
    museum.upload(title="Ring, a draft", performance="Private key", performer="Unseen")
    museum.work("read")
    performer = museum.record(second)["performer_id"]

    assert len(exhibits(museum, grouped=False)) == museum.visitor.get("/facets").json()["total"] == 4
    for sort in ("added", "-added", "title", "-duration", "first_known", "measure:tempo"):
        assert sorted(each["id"] for each in exhibits(museum, sort=sort)) == sorted([first, solo])
    group = exhibits(museum)[0]["group"]
    assert (group["title"], group["dancers"]) == ("Ring", 3)
    assert [each["id"] for each in exhibits(museum, performer=performer)] == [second, solo]
    assert [each["id"] for each in exhibits(museum, q="ring 3")] == [third]

    facets = museum.visitor.get("/facets", params={"grouped": True}).json()
    assert [facets["total"], facets["dance"][0]["count"], facets["holds"][0]["count"]] == [2, 2, 2]
    assert [each["count"] for each in facets["performer"]] == [2, 1, 1]
    [dance] = museum.visitor.get("/dances").json()["items"]
    assert (dance["recordings"], dance["exhibits"]) == (4, 2)

    whole = museum.visitor.get(f"/performances/{group['id']}").json()
    assert ([each["id"] for each in whole["recordings"]], whole["shared_space"]) == ([first, second, third], True)
    assert museum.site.get(f"/performances/{group['id']}").url.path == f"/recordings/{first}"

    museum.edit(first, trim_end=2)
    museum.work("read")
    assert [each["id"] for each in exhibits(museum)] == [second, solo]


def test_pages_pass_over_a_large_group(museum):
    ids = [museum.publish(), publish_ring(museum, 6, seconds=1)[0], museum.publish()]
    assert [each["id"] for each in exhibits(museum)] == ids
    assert [each["id"] for each in exhibits(museum, sort="-added")] == ids[::-1]


def test_the_poster_follows_every_change_at_once_and_none_outlives_its_dancers(museum):
    first, second, third = publish_ring(museum, 3)
    solo = museum.publish()
    address = f"/performances/{museum.record(first)['performance_id']}/poster"
    seen, urls = [], set()

    def look():
        """What a visitor with the last poster in their cache gets, before the next is drawn and after."""
        for _ in range(2):
            cached = {"If-None-Match": seen[-1].headers["ETag"]} if seen else {}
            seen.append(museum.visitor.get(address, headers=cached))
            assert seen[-1].status_code == 200
            museum.work("draw_groups")
        assert seen[-2].content == museum.visitor.get(f"/recordings/{first}/poster").content
        assert museum.visitor.get(address, headers={"If-None-Match": seen[-1].headers["ETag"]}).status_code == 304
        assert len(storage.keys(groups.POSTERS)) == 1
        urls.add(exhibits(museum)[0]["group"]["poster_url"])
        return figures(seen[-1].content)

    assert look() == 3
    museum.edit(third, status="withdrawn")
    assert look() == 2
    museum.edit(second, trim_start=2)
    museum.work("read")
    assert (look(), len(urls)) == (2, 3)

    museum.edit(second, performance_id=museum.record(solo)["performance_id"])
    assert [each["group"] and each["group"]["dancers"] for each in exhibits(museum)] == [None, 2]
    assert museum.visitor.get(address).content == seen[0].content
    for id in (first, second):
        museum.edit(id, status="withdrawn")
    museum.work("draw_groups")
    assert (museum.visitor.get(address).status_code, storage.keys(groups.POSTERS)) == (404, [])


def test_soloists_joined_in_a_performance_get_no_formation(museum):
    ids = [museum.publish(dance_bvh("waltz", seed, 3), performance="Evening") for seed in (1, 2)]
    museum.work("draw_groups")
    record = museum.visitor.get(f"/recordings/{ids[0]}").json()
    assert (record["shared_space"], record["group"]["dancers"]) == (False, 2)
    poster = np.asarray(Image.open(io.BytesIO(museum.site.get(record["group"]["poster_url"]).content)).convert("L"))
    # The wall, from top to bottom, parts the two panels.
    assert poster[:, 400].min() > 50 > poster[130, 370]


def walker(x, seconds=10, pace=0.1, **changes):
    root = np.outer(np.arange(24 * seconds) / 24, (0, 0, pace)) + np.array((0, 0.96, 0))
    return replace(Track(root, Placement(x=100 * x, scale=100), take=x, span=(0, seconds)), **changes)


@pytest.mark.parametrize(
    ("tracks", "shared"),
    [
        ([walker(0), walker(0.5)], True),
        ([walker(0), walker(0.5, seconds=6, start=4, span=(4, 10))], True),
        ([walker(0), walker(0.5, seconds=3, span=(0, 10))], True),
        ([walker(0), walker(4, seconds=7)], True),
        ([walker(0), walker(0.5, seconds=7, take=0)], True),
        ([walker(0), walker(0.5, seconds=7)], False),
        ([walker(0), walker(0.01, pace=-0.5)], False),
        ([walker(0), walker(0.01, take=0)], False),
        ([walker(0), walker(2, placement=Placement(x=200, scale=39.4))], False),
        ([walker(0, axes="one film"), walker(2, axes="another")], False),
    ],
)
def test_a_space_is_shared_only_where_the_files_bear_it_out(tracks, shared):
    assert share_a_space(tracks) == share_a_space(tracks[::-1]) == shared


def test_real_couples_share_a_space_and_strangers_hardly_ever(real_captures):
    tracks = {}
    for path in sorted(real_captures("cmu").glob("*.bvh")):
        body = read_dancers(path.read_bytes())[0].body
        tracks[path.stem] = Track(body.root, body.placement, take=path, span=(0, body.duration))
    sharing = {(one, other) for one, other in combinations(tracks, 2) if share_a_space([tracks[one], tracks[other]])}
    couples = {(name, f"{name[:-1]}b") for name in tracks if name.startswith("salsa") and name.endswith("a")}
    assert len(couples & sharing) == 6
    assert len(sharing - couples) <= 2


def test_the_moment_of_a_poster_has_everybody_on_stage():
    assert 8.5 <= telling_moment([walker(0), walker(1), walker(2, seconds=1, start=8.5)]) < 9.5


@pytest.mark.parametrize("dancers", [2, 5])
def test_a_poster_hides_no_dancer_behind_another(dancers):
    assert figures(group_poster(ring(dancers, seconds=1, radius=3))) == dancers


@pytest.mark.parametrize(
    ("titles", "common"),
    [
        (["Salsa, take 1, partner A", "Salsa, take 1, partner B"], "Salsa, take 1"),
        (["Feast", "Feast (dancer 2)", "Feast (dancer 10)"], "Feast"),
        (["Ring 1", "Ring 10", "Ring 18"], "Ring"),
        (["Waltz for two: the leader", "Waltz for two: the follower"], "Waltz for two"),
        (["Feast, 1969", "Feast, 1969"], "Feast, 1969"),
        (["Maria Ioannou", "Maria Pavlou"], "Sousta"),
        (["Dancer 1", "Dancer 2"], "Sousta"),
        (["", ""], "Sousta"),
    ],
)
def test_a_group_is_called_by_what_its_titles_share(titles, common):
    assert groups.common_title([SimpleNamespace(title=title, dance="Sousta") for title in titles]) == common
