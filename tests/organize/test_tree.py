from functools import reduce
from itertools import combinations

import dendropy
import numpy as np
import pytest

from dance_museum.organize.distances import arrivals
from dance_museum.organize.maxcut import categorize
from dance_museum.organize.tree import Tree, branch_names
from tests.organize.made_up import between, branches, families, is_branch, nested, random_tree


def test_newick_names_leaves_and_gives_support():
    tree = nested(((0, 1), (2, (3, 4))))
    tree.support[1] = 0.875
    assert tree.newick() == "((0,1)0.875,(2,(3,4)));"
    assert tree.newick(list("abcde")) == "((a,b)0.875,(c,(d,e)));"
    assert nested(7).newick() == "(7);"
    assert Tree.empty().newick() == ";"


@pytest.mark.parametrize("seed", range(3))
def test_separation_and_ancestors_agree_with_dendropy(seed):
    tree = random_tree(17, seed)
    reference = dendropy.Tree.get(data=tree.newick(), schema="newick", rooting="force-rooted")
    matrix, taxa = (
        reference.phylogenetic_distance_matrix(),
        {int(taxon.label): taxon for taxon in reference.taxon_namespace},
    )
    for first, second in combinations(range(17), 2):
        assert len(tree.path(first, second)) - 1 == matrix.path_edge_count(taxa[first], taxa[second])
        ancestor = tree.common_ancestors(*tree.nodes_of(np.array([first, second])))
        assert tree.sizes[ancestor] == len(matrix.mrca(taxa[first], taxa[second]).leaf_nodes())
    assert len(tree.path(3, 3)) == 1


@pytest.mark.parametrize("kept", [0, 1, 2, 9, 30])
def test_restricting_keeps_the_branches_of_what_is_left(kept):
    tree, labels = random_tree(30, kept), np.random.default_rng(kept).permutation(30)[:kept]
    smaller = tree.restricted(labels)
    assert branches(smaller) == {branch & set(labels.tolist()) for branch in branches(tree)} - {frozenset()}
    assert len(smaller) == max(0, 2 * kept - 1)


def test_a_tree_far_deeper_than_the_recursion_limit():
    tree = nested(reduce(lambda below, leaf: (below, leaf), range(5000)))
    assert tree.newick().count("(") == 4999
    assert len(tree.path(0, 4999)) - 1 == 5000
    assert tree.restricted(np.array([0, 2500, 4999])).newick() == "((0,2500),4999);"
    assert len(tree.with_leaves([(5000, 0, 1e9)]).leaves) == 5001
    assert branch_names(tree, [["Waltz"] * 5000]) == {0: "Waltz"}


def test_a_newcomer_climbs_past_forks_that_are_tighter_than_it_is_near():
    tree = nested(((0, 1), (2, 3)))
    assert tree.with_leaves([(4, 0, 1.0)]).newick() == "(((0,4),1),(2,3));"
    assert tree.with_leaves([(4, 0, 3.0)]).newick() == "(((0,1),4),(2,3));"
    assert tree.with_leaves([(4, 0, 9.0), (5, 4, 1.0)]).newick() == "(((0,1),(2,3)),(4,5));"


@pytest.mark.parametrize("built", [0, 1, 40])
def test_placed_recordings_join_their_families(built):
    points, family = families([20, 20, 20], spread=0.1)
    tree = categorize(built, between(points[:built])).tree
    tree = tree.with_leaves(arrivals(np.arange(60) < built, between(points)))
    assert sorted(tree.leaves) == list(range(60))
    assert all(is_branch(tree, np.flatnonzero(family == each)) for each in range(3))


def test_branches_are_named_once_where_the_name_fits_best():
    tree = nested(((((0, 1), (2, 3)), 4), ((5, 6), (7, 8))))
    dances = ["Salsa"] * 4 + ["Waltz", "Syrtos", "Syrtos", "Tsamikos", None]
    countries = ["Cuba"] * 4 + ["Austria"] + ["Greece"] * 4
    named = {
        name: set(tree.labels[node : tree.ends[node]]) - {-1}
        for node, name in branch_names(tree, [dances, countries]).items()
    }
    assert named == {"Salsa": {0, 1, 2, 3}, "Syrtos": {5, 6}, "Greece": {5, 6, 7, 8}}
