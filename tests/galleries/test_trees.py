import dendropy
import numpy as np
import pytest
from sqlalchemy import delete

from dance_museum.choreography import dance_bvh
from dance_museum.server import database, jobs, settings
from dance_museum.server.galleries.tables import StoredArrangement
from tests.support.museums import both_databases

TREES = ("tree", "motion tree", "style tree")
VIEWS = ["/tree", "/tree?method=dendrogram", "/tree?aspect=style", "/tree.nwk", "/map", "/map?method=tsne", "/lineage"]


def get(museum, path, **query):
    return museum.visitor.get(path, params=query or None).raise_for_status().json()


def recordings(museum):
    return {item["id"]: item for item in get(museum, "/recordings", limit=500)["items"]}


def of_dance(museum, name):
    return [id for id, item in recordings(museum).items() if item["dance"]["name"] == name]


def newick(museum, **query):
    return dendropy.Tree.get(data=museum.visitor.get("/tree.nwk", params=query).text, schema="newick")


def members(tree):
    """The ids under each node of the JSON tree."""
    parents, ids = tree["parents"], list(tree["recordings"]["ids"])
    under = [set() for _ in parents]
    for node in reversed(range(len(parents))):
        under[node] = under[node] or {ids.pop()}
        under[max(parents[node], 0)] |= under[node]
    return under


@pytest.mark.parametrize("aspect", ["both", "motion", "style"])
def test_newick_and_json_are_one_tree_of_every_recording(demo, aspect):
    tree, read = get(demo, "/tree", aspect=aspect), newick(demo, aspect=aspect)
    assert sorted(tree["recordings"]["ids"]) == sorted(recordings(demo))
    assert [{leaf.taxon.label for leaf in node.leaf_iter()} for node in read.preorder_node_iter()] == members(tree)
    assert not any(tree["recordings"]["placed"])
    assert 0.9 < np.mean([support for support in tree["support"] if support is not None]) <= 1


def test_leaves_carry_what_a_page_colours_by_and_branches_are_named(demo):
    tree, listed = get(demo, "/tree"), recordings(demo)
    leaves = tree["recordings"]
    for field in ("dance", "performer"):
        shown = [leaves[field]["choices"][code]["label"] for code in leaves[field]["codes"]]
        assert shown == [listed[id][field]["name"] for id in leaves["ids"]]
    assert any(choice["other_names"] for choice in leaves["dance"]["choices"])
    assert all(leaves["synthetic"])
    named = {name: members(tree)[int(node)] for node, name in tree["names"].items()}
    assert named["Charleston"] == set(of_dance(demo, "Charleston"))


def test_newick_marks_the_synthetic_leaves(demo):
    danced = of_dance(demo, "Salsa")[0]
    demo.edit(danced, synthetic=False)
    marks = {leaf.taxon.label: leaf.annotations.get_value("synthetic") for leaf in newick(demo).leaf_node_iter()}
    assert marks == dict.fromkeys(recordings(demo), True) | {danced: None}


def test_separation_counts_the_edges_of_the_served_tree(demo):
    read = newick(demo)
    read.is_rooted = True
    first, *others = read.taxon_namespace
    for other in others[::7]:
        found = get(demo, "/tree/separation", a=first.label, b=other.label)
        assert found["degrees"] == read.phylogenetic_distance_matrix().path_edge_count(first, other)
        assert found["shared_branch_size"] == len(read.mrca(taxa=[first, other]).leaf_nodes())
    assert demo.visitor.get("/tree/separation", params={"a": first.label, "b": "nothing"}).status_code == 404


@pytest.mark.parametrize("method", ["mds", "tsne"])
def test_maps_put_a_dance_together(demo, method):
    flat = get(demo, "/map", method=method)
    points, dances = np.column_stack([flat["x"], flat["y"]]), np.array(flat["recordings"]["dance"]["codes"])
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    assert np.abs(points).max() == 1
    assert apart[dances[:, None] == dances].mean() < apart.mean() / 3


def test_withdrawn_recordings_leave_every_view_before_any_rebuild(demo):
    hidden, kept = of_dance(demo, "Charleston"), of_dance(demo, "Salsa")[0]
    views = [*VIEWS, f"/recordings/{kept}/neighbours"]
    assert all(any(id in demo.visitor.get(view).text for id in hidden) for view in views)
    for id in hidden:
        demo.edit(id, status="withdrawn")
    for view in views:
        text = demo.visitor.get(view).raise_for_status().text
        assert not any(word in text for word in [*hidden, "Charleston"]), view
    assert get(demo, "/tree")["recordings"]["left_out"] == 0
    assert demo.visitor.get("/tree/separation", params={"a": kept, "b": hidden[0]}).status_code == 410


def test_an_upload_is_placed_at_once_and_built_in_behind(demo):
    family = set(of_dance(demo, "Charleston"))
    draft, new = demo.upload(dance_bvh("salsa", 8, 4)), demo.publish(dance_bvh("charleston", 9, 12))
    demo.work("sign")
    for placed in ([new], []):
        tree = get(demo, "/tree")
        leaves = tree["recordings"]
        assert [id for id, flag in zip(leaves["ids"], leaves["placed"], strict=True) if flag] == placed
        assert family | {new} in members(tree)
        assert draft not in leaves["ids"]
        demo.work("train", *TREES)


def test_a_rebuild_gives_the_same_tree_and_without_a_build_there_is_still_one(demo):
    before = demo.visitor.get("/tree.nwk").text
    with database.open_session() as session, session.begin():
        session.execute(delete(StoredArrangement))
        jobs.enqueue(session, "tree")
    assert get(demo, "/tree")["recordings"]["placed"] == [True] * len(recordings(demo))
    demo.work("tree")
    assert demo.visitor.get("/tree.nwk").text == before


@both_databases
def test_from_an_empty_museum_up(museum):
    assert all(museum.visitor.get(view).status_code == 200 for view in VIEWS)
    assert get(museum, "/tree")["parents"] == []
    short, ids = museum.publish(dance_bvh("waltz", 0, 0.4)), []
    for count in (1, 2):
        ids.append(museum.publish())
        museum.work("sign", "train", "sign_collection", "remove_old_models", *TREES)
        assert all(museum.visitor.get(view).status_code == 200 for view in VIEWS)
        assert sorted(taxon.label for taxon in newick(museum).taxon_namespace) == sorted(ids)
        assert get(museum, "/tree")["recordings"]["left_out"] == 1
        assert len(get(museum, f"/recordings/{ids[0]}/neighbours")["items"]) == count - 1
    assert get(museum, f"/recordings/{short}/neighbours")["state"] == "too_short"
    assert museum.visitor.get("/tree/separation", params={"a": ids[0], "b": short}).status_code == 404


def test_the_neighbour_map_gives_the_visitors_ranking_at_any_weight(demo):
    listed = recordings(demo)
    centre = of_dance(demo, "Salsa")[0]
    dots = get(demo, f"/recordings/{centre}/neighbours", limit=8)["items"]
    for weight in (0, 0.5, 1):
        radii = {dot["id"]: (1 - weight) * dot["motion_distance"] + weight * dot["style_distance"] for dot in dots}
        similar = get(demo, f"/recordings/{centre}/similar", limit=8, style_weight=weight)["items"]
        assert [radii[item["id"]] for item in similar] == pytest.approx(
            [item["distance"] for item in similar], abs=1e-5
        )
    everyone = get(demo, f"/recordings/{centre}/neighbours")["items"]
    own = {id for id, item in listed.items() if item["performer"] == listed[centre]["performer"]} - {centre}
    assert {dot["id"] for dot in everyone if dot["same_performer"]} == own
    around = [dot["dance"]["id"] for dot in sorted(everyone, key=lambda dot: dot["angle"])]
    assert (np.array(around) != np.roll(around, 1)).sum() <= len(set(around)) + 3


def test_a_process_that_saw_each_newcomer_arrive_serves_what_a_restarted_one_does(demo):
    newcomers = [demo.upload(dance_bvh("salsa", seed, 1.5)) for seed in range(100, 110)]
    demo.work("read", "sign")
    first_views = [demo.visitor.get(view).text for view in VIEWS]
    for id in newcomers:
        demo.edit(id, status="published")
        views = [demo.visitor.get(view).raise_for_status().text for view in VIEWS]
    assert sum(get(demo, "/tree")["recordings"]["placed"]) == len(newcomers)
    database.engine().dispose()
    settings.reload()
    assert [demo.visitor.get(view).text for view in VIEWS] == views != first_views
