import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dance_museum.organize.arrangement import Arrangement, arrange
from tests.organize.made_up import between, families, is_branch

POINTS, FAMILY = families([15, 15, 15], spread=0.1)


def among(rows):
    return [f"id{row}" for row in rows], between(POINTS[list(rows)])


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_an_arrangement_survives_storage(count):
    built = arrange(*among(range(count)))
    stored = Arrangement.from_bytes(built.to_bytes())
    assert stored.ids == built.ids
    assert (stored.tree.newick(), stored.dendrogram.newick()) == (built.tree.newick(), built.dendrogram.newick())
    assert np.array_equal(stored.tsne, built.tsne)


@pytest.mark.parametrize("built", [0, 30])
def test_updating_drops_some_and_places_others_with_their_families(built):
    rows = list(range(44, 9, -1))
    updated = arrange(*among(range(built))).updated(*among(rows))
    assert updated.placed.tolist() == [row >= built for row in rows]
    for tree in (updated.tree, updated.dendrogram):
        assert sorted(tree.leaves) == list(range(35))
        assert all(is_branch(tree, np.flatnonzero(FAMILY[rows] == each)) for each in range(3))
    for flat in (updated.mds, updated.tsne):
        assert (FAMILY[rows][np.argsort(cdist(flat, flat))[:, 1]] == FAMILY[rows]).all()


def test_updating_to_nothing():
    assert arrange(*among(range(5))).updated(*among([])).tree.newick() == ";"
