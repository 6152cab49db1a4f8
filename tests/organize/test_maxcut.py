from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.spatial.distance import cdist

from dance_museum.organize.distances import LARGEST_SQUARE, find_neighbours
from dance_museum.organize.linkage import dendrogram
from dance_museum.organize.maxcut import categorize, quartets_max_cut
from dance_museum.organize.quartets import DEFAULT, PAPER, satisfied
from tests.organize.made_up import between, branches, families, is_branch, random_tree


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5])
@pytest.mark.parametrize("sampling", [DEFAULT, PAPER])
def test_the_smallest_collections(count, sampling):
    points = np.random.default_rng(count).normal(size=(count, 3))
    assert sorted(categorize(count, between(points), sampling).tree.leaves) == list(range(count))


@pytest.mark.parametrize("count", [4, 300, LARGEST_SQUARE + 300])
def test_identical_recordings_make_a_shallow_tree(count):
    tree = categorize(count, lambda rows, columns: np.zeros((len(rows), len(columns)))).tree
    assert sorted(tree.leaves) == list(range(count))
    assert tree.depths.max() <= 3 * np.log2(count)


def test_copies_of_two_recordings_make_two_branches():
    family = np.arange(400) % 2
    assert is_branch(categorize(400, between(family[:, None])).tree, np.flatnonzero(family))


@pytest.mark.parametrize("seed", range(3))
def test_max_cut_recovers_a_tree_from_its_quartets_against_a_wrong_guide(seed):
    truth, fours = random_tree(12, seed), np.array(list(combinations(range(12), 4)))
    quartets = np.vstack([fours, fours[:, [0, 2, 1, 3]], fours[:, [0, 3, 1, 2]]])
    quartets = quartets[satisfied(truth, quartets)]
    assert satisfied(quartets_max_cut(quartets, random_tree(12, 50 + seed)), quartets).all()


@pytest.mark.parametrize("sizes", [[8, 12, 20], [2, 3, 5, 150], [4, 8, 12, 200, 300]])
def test_uneven_families_each_get_a_well_supported_branch(sizes):
    points, family = families(sizes)
    tree = categorize(len(points), between(points)).tree
    assert all(is_branch(tree, np.flatnonzero(family == each)) for each in range(len(sizes)))
    assert tree.support[1] > 0.95


@pytest.mark.parametrize("sampling", [DEFAULT, PAPER])
def test_blurred_families_satisfy_more_quartets_than_average_linkage(sampling):
    points, _ = families([50] * 4, spread=1.0, dimensions=5)
    made = categorize(200, between(points), sampling)
    assert satisfied(made.tree, made.quartets).sum() > satisfied(made.dendrogram, made.quartets).sum()


def test_the_same_input_gives_the_same_tree():
    points, _ = families([60] * 6, spread=0.8)
    assert len({categorize(360, between(points)).tree.newick() for _ in range(2)}) == 1


def test_a_large_collection_is_read_in_blocks():
    points, family = families([3000, 30, 10])
    largest = []

    def distances(rows, columns):
        largest.append(len(rows) * len(columns))
        return cdist(points[rows], points[columns])

    made = categorize(len(points), distances)
    assert max(largest) < len(points) ** 2
    for tree in (made.tree, made.dendrogram):
        assert all(is_branch(tree, np.flatnonzero(family == each)) for each in range(3))


def test_the_dendrogram_equals_scipys_average_linkage():
    points, _ = families([30, 30, 20], spread=0.7)
    tree, merges = dendrogram(between(points), find_neighbours(80, between(points))), linkage(points, "average")
    assert branches(tree) == {frozenset(node.pre_order()) for node in to_tree(merges, rd=True)[1]}
    assert np.sort(tree.heights[tree.labels < 0]) == pytest.approx(merges[:, 2], rel=1e-5)


def test_the_default_tree_also_keeps_more_of_the_papers_quartets_than_average_linkage():
    points, _ = families([50] * 4, spread=1.0, dimensions=5)
    made, papers = (categorize(200, between(points), sampling) for sampling in (DEFAULT, PAPER))
    assert satisfied(made.tree, papers.quartets).sum() > satisfied(made.dendrogram, papers.quartets).sum()
