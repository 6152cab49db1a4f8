"""A performance counts once."""

import dendropy
import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server.discovery.jobs import SIGNING
from tests.discovery.test_search import get, items, named
from tests.support.importing import two_dancers

TREES = ("tree", "motion tree", "style tree")


@pytest.fixture
def ring(demo):
    """The three Charleston studies, moved into one performance after everything was built."""
    first, *others = named(demo, "charleston")
    for other in others:
        demo.edit(other["id"], performance_id=first["performance_id"])
    return [each["id"] for each in (first, *others)]


def lists(demo, id):
    """The ids in every list of what is like a recording."""
    paths = ["similar?limit=500", "similar?limit=500&ranking=emd", "neighbours?limit=100", "phrases?end=4&limit=50"]
    found = [demo.visitor.get(f"/recordings/{id}/{path}").json()["items"] for path in paths]
    return [[each.get("recording", each)["id"] for each in listed] for listed in found]


def test_partners_are_not_neighbours_and_a_group_comes_once_by_its_nearest_dancer(demo, ring):
    assert not set(ring) & {id for listed in lists(demo, ring[1]) for id in listed}
    stranger = named(demo, "twist")[0]["id"]
    compared = {id: get(demo.visitor, "/comparison", a=stranger, b=id) for id in ring}
    for listed, measure in zip(lists(demo, stranger), ("distance", "emd", "distance", None), strict=True):
        [member] = set(ring) & set(listed)
        if measure:
            apart = {id: each["motion"][measure] + each["style"][measure] for id, each in compared.items()}
            assert apart[member] == pytest.approx(min(apart.values()), abs=1e-5)

    capture = {"file": dance_bvh("charleston", 99, 4)}
    for path in ("/search", "/search/phrases"):
        found = [each.get("recording", each)["id"] for each in demo.visitor.post(path, files=capture).json()["items"]]
        assert [id for id in found if id in ring] == found[:1]

    demo.edit(found[0], status="withdrawn")
    assert len((set(ring) - {found[0]}) & set(lists(demo, stranger)[0])) == 1


def test_a_group_is_one_leaf_or_one_twig_before_and_after_a_rebuild(demo, ring):
    everyone = get(demo.visitor, "/tree")["recordings"]["ids"]
    for _ in range(2):
        for path in ("/tree", "/map"):
            leaves = get(demo.visitor, path, leaves="performances")["recordings"]
            [leader] = set(ring) & set(leaves["ids"])
            assert {id for id in leaves["partners"] if leaves["partners"][id] == leader} == set(ring) - {leader}
            assert sorted([*leaves["ids"], *leaves["partners"]]) == sorted(everyone)
            assert sorted(get(demo.visitor, path)["recordings"]["ids"]) == sorted(everyone)
            assert leaves["left_out"] == 0
        read = dendropy.Tree.get(data=demo.visitor.get("/tree.nwk").text, schema="newick", rooting="force-rooted")
        assert len(read.mrca(taxon_labels=ring).leaf_nodes()) == len(ring)
        assert get(demo.visitor, "/tree/separation", a=ring[0], b=ring[1], leaves="performances")["degrees"] == 0
        demo.work("train", *TREES)

    demo.edit(leader, status="withdrawn")
    text = demo.visitor.get("/tree?leaves=performances").text
    assert [id in text for id in ring] == [id != leader for id in ring]


def test_a_group_weighs_as_one_in_motifs_and_lineage(demo):
    dancers = named(demo, "charleston")
    [before] = items(demo.visitor, "/motifs", dance=dancers[0]["dance"]["id"], limit=1)
    assert (before["recordings"], before["dance_count"]) == (3, 1)
    for other in dancers[1:]:
        demo.edit(other["id"], performance_id=dancers[0]["performance_id"])
    after = get(demo.visitor, f"/motifs/motion/{before['number']}")
    assert after["recordings"] == len(after["examples"]) == 1
    assert after["share"] == pytest.approx(before["share"] / 3, rel=0.1)
    [dance] = [each for each in get(demo.visitor, "/lineage")["dances"] if each["name"] == "Charleston"]
    assert (dance["recordings"], dance["performances"]) == (3, 1)
    assert get(demo.curator, "/curation/model")["current"]["changes"] == 3


def test_dancers_of_one_take_are_no_duplicates_and_each_can_be_searched_for(demo):
    unison = two_dancers(dance_bvh("salsa", 61, 5))
    demo.publish_couple(unison)
    demo.work(*SIGNING, "find_duplicates")
    assert items(demo.curator, "/curation/duplicates") == []

    capture = demo.visitor.post("/search?dancer=2", files={"file": unison}).json()["capture"]
    assert capture.items() >= {"takes": 1, "take": 1, "dancers": 2, "dancer": 2}.items()
    for choice, cause in (("dancer=3", "no dancer 3"), ("take=2", "no take 2")):
        assert cause in demo.visitor.post(f"/search?{choice}", files={"file": unison}).json()["detail"]
