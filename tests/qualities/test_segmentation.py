import gudhi
import numpy as np
import pytest

from dance_museum.motion.body import INDEX, POINTS
from dance_museum.qualities.segmentation import (
    LEVELS,
    PARTS,
    find_turns,
    part_accelerations,
    persistence,
    persistence_pairs,
    scale_space_life,
)

TIME = np.arange(480) / 24


def bump(centre, width):
    return np.exp(-0.5 * ((TIME - centre) / width) ** 2)


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_covers_the_body_once(level):
    assert sorted(point for part in level for point in PARTS[part]) == sorted(POINTS)


def test_persistence_of_a_known_landscape():
    assert persistence(np.array([0.0, 5, 3, 4, 1, 9])).tolist() == [9, 4, 1, 1, 4, 0]


@pytest.mark.parametrize("decimals", [0, 8], ids=["with ties", "without"])
@pytest.mark.parametrize("seed", range(5))
def test_persistence_agrees_with_gudhi(seed, decimals):
    signal = np.cumsum(np.random.default_rng(seed).normal(size=300)).round(decimals)
    diagram = gudhi.CubicalComplex(top_dimensional_cells=signal).persistence()
    expected = sorted(pair for _, pair in diagram if np.isfinite(pair[1]))
    assert sorted(map(tuple, signal[persistence_pairs(signal)])) == expected


def test_a_ripple_dies_early_in_scale_space_and_a_wave_lives_on():
    wave = bump(10, 2) + 0.5 * bump(7, 0.05)
    life = scale_space_life(np.stack([wave, -wave, 0 * wave]), 24)
    assert life[0, 240] == pytest.approx(1)
    assert 0 < life[0, 168] < 0.6
    assert (life[0] == life[1]).all()
    assert not life[2].any()


def test_alpha_chooses_between_lasting_and_large():
    turns = find_turns((bump(8, 2) + 6 * bump(5, 0.04))[:, None], 24)
    assert turns.cuts(0, 0.95, alpha=1)[0].tolist() == [192]
    assert turns.cuts(0, 0.95, alpha=0)[0].tolist() == [120]


def test_a_gesture_is_cut_where_it_starts_and_stops_and_only_in_the_part_that_moves():
    velocity = np.zeros((len(TIME), len(POINTS), 3))
    velocity[:, [INDEX["left_wrist"], INDEX["left_hand_tip"]], 0] = bump(10, 1)[:, None]
    turns = find_turns(part_accelerations(velocity, 24), 24)
    names = list(PARTS)
    assert turns.cuts(names.index("left_hand"), 0.5)[0] / 24 == pytest.approx([9, 11], abs=0.05)
    assert not len(turns.cuts(names.index("right_hand"), 0)[0])
