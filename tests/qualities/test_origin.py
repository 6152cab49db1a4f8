from itertools import permutations

import numpy as np
import pytest

from dance_museum.motion.body import INDEX, POINTS
from dance_museum.qualities import origin


def test_the_skeleton_is_a_tree_of_twenty():
    assert origin.BONES.shape == (20, 20)
    assert origin.BONES.sum() == 2 * 19


def test_a_bridge_weighs_a_fifth_of_a_bone():
    bones = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool)
    assert origin.edge_weights(np.array([0, 0.95, 0.95]), bones)[0] == pytest.approx([0, 1, 0.2])


@pytest.mark.parametrize("groups", [2, 3, 4])
def test_spectral_clustering_finds_planted_groups(groups):
    truth = np.random.default_rng(groups).permutation(20) % groups
    same = truth[:, None] == truth
    labels = origin.spectral_clusters(np.where(same, 1, 0.01)[None])[0]
    assert ((labels[:, None] == labels) == same).all()


def test_shapley_values_agree_with_brute_force():
    random = np.random.default_rng(1)
    features, labels = random.random(6), np.array([0, 0, 1, 2, 1, 2])
    edges = [(0, 1), (1, 2), (1, 3), (3, 4), (2, 4), (3, 5)]
    bones = np.zeros((6, 6), bool)
    bones[tuple(zip(*edges, strict=True))] = True

    def worth(members):
        cut = [(a, b) for a, b in edges if a in members and b in members and labels[a] != labels[b]]
        return sum(abs(features[a] - features[b]) for a, b in cut)

    expected = np.zeros(6)
    for order in permutations(range(6)):
        for place, vertex in enumerate(order):
            expected[vertex] += (worth(order[: place + 1]) - worth(order[:place])) / 720
    assert origin.shapley_values(features, labels, bones | bones.T) == pytest.approx(expected)


def test_a_leader_must_last_five_frames():
    assert origin.keep_lasting(np.array([3] * 5 + [7] * 4 + [3])).tolist() == [3] * 5 + [origin.NOBODY] * 5


def test_a_moving_arm_springs_from_its_resting_shoulder():
    speed = np.zeros((20, len(POINTS)))
    speed[:10, [INDEX["left_elbow"], INDEX["left_wrist"], INDEX["left_hand_tip"]]] = [1, 1.2, 1.3]
    assert origin.origin_of_movement(speed).tolist() == [INDEX["left_shoulder"]] * 10 + [origin.NOBODY] * 10
