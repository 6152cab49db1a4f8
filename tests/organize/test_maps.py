import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from dance_museum.organize.distances import find_neighbours
from dance_museum.organize.maps import LANDMARKS, MOST_EXACT, embed_neighbours, neighbour_angles, scale_to_plane
from tests.organize.made_up import between, families


def both_maps(points):
    plane = scale_to_plane(len(points), between(points))
    return plane, embed_neighbours(find_neighbours(len(points), between(points)), plane)


@pytest.mark.parametrize("count", [2, 3, 50, LANDMARKS + 100])
def test_scaling_recovers_a_flat_collection(count):
    points = np.random.default_rng(0).normal(size=(count, 2))
    assert pdist(scale_to_plane(count, between(points))) == pytest.approx(pdist(points), abs=1e-5)


def test_majorization_lowers_the_stress_of_classical_scaling():
    points, _ = families([100] * 6)
    before, after = (np.abs(pdist(scale_to_plane(600, between(points), n)) - pdist(points)).mean() for n in (0, 40))
    assert after < 0.8 * before


@pytest.mark.parametrize("each", [4, MOST_EXACT // 5])
def test_t_sne_keeps_families_apart_and_does_not_pile_them_up(each):
    points, family = families([each] * 10, spread=0.3)
    apart = cdist(*[both_maps(points)[1]] * 2) + np.diag(np.full(len(points), np.inf))
    assert (family[apart.argmin(axis=1)] == family).mean() > 0.97
    assert np.median(apart.min(axis=1)) > 0.05


@pytest.mark.parametrize("count", [0, 1, 2, 4, 30])
def test_identical_recordings_have_places(count):
    for flat in both_maps(np.zeros((count, 3))):
        assert flat.shape == (count, 2)
        assert np.isfinite(flat).all()
    assert len(set(neighbour_angles(np.zeros((count, count))))) == count


def test_each_family_takes_one_arc_of_the_neighbour_map():
    points, family = families([5, 10, 20, 8])
    angles = neighbour_angles(cdist(points, points))
    around = family[np.argsort(angles)]
    assert (around != np.roll(around, 1)).sum() == 4
    assert 0 == angles[0] <= angles.max() < 2 * np.pi


@pytest.mark.parametrize("count", [5, 12, 32])
def test_t_sne_of_a_few_unrelated_recordings_does_not_collapse(count):
    points = np.random.default_rng(count).normal(size=(count, 200))
    assert pdist(both_maps(points)[1]).min() > 0.05
