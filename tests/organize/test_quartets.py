from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dance_museum.organize.distances import find_neighbours
from dance_museum.organize.quartets import PAPER, improved, reliable_quartets, satisfied, with_support
from tests.organize.made_up import between, branches, families, nested, random_tree


def pairing(quartet):
    return frozenset({frozenset(quartet[:2]), frozenset(quartet[2:])})


def as_the_paper_words_it(apart, four, ratio):
    first, second, third = sorted(combinations(four, 2), key=lambda edge: apart[edge])[:3]
    is_bridge = len({*first, *second}) == 4
    if is_bridge and apart[third] > ratio * apart[second]:
        return pairing(first + second)
    return None


def every_quartet(count):
    fours = np.array(list(combinations(range(count), 4)))
    return np.vstack([fours, fours[:, [2, 0, 1, 3]], fours[:, [3, 0, 2, 1]]])


def test_reliable_quartets_are_those_of_the_paper():
    points, _ = families([3, 3, 2], spread=0.5)
    expected = {as_the_paper_words_it(cdist(points, points), four, 1.4) for four in combinations(range(8), 4)} - {None}
    found = reliable_quartets(between(points), find_neighbours(8, between(points)), PAPER)
    assert 5 < len(found) == len(expected) < 70
    assert {pairing(quartet) for quartet in found.tolist()} == expected


@pytest.mark.parametrize("seed", range(3))
def test_satisfaction_and_support_equal_a_count_over_every_edge(seed):
    tree, quartets = random_tree(9, seed), every_quartet(9)[seed::4]
    agreed = np.zeros(len(quartets), bool)
    support = with_support(tree, quartets).support
    for node, end in enumerate(tree.ends):
        inside = np.isin(quartets, tree.labels[node:end])
        divided = inside.sum(axis=1) == 2
        agreeing = divided & (inside[:, 0] == inside[:, 1])
        agreed |= agreeing
        assert support[node] == pytest.approx(agreeing.sum() / (divided.sum() or np.nan), nan_ok=True)
    assert (satisfied(tree, quartets) == agreed).all()


def test_swaps_repair_a_misplaced_leaf():
    right, wrong = nested(((((0, 1), 2), 3), (4, 5))), nested(((((0, 2), 1), 3), (4, 5)))
    quartets = every_quartet(6)[satisfied(right, every_quartet(6))]
    assert branches(improved(wrong, quartets)) == branches(right)


@pytest.mark.parametrize("seed", range(5))
def test_every_round_of_swaps_satisfies_more(seed):
    quartets = every_quartet(14)[satisfied(random_tree(14, 100 + seed), every_quartet(14))]
    counts = [satisfied(improved(random_tree(14, seed), quartets, rounds), quartets).sum() for rounds in range(3)]
    assert counts[0] < counts[1] < counts[2]
