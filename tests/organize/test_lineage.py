import numpy as np
import pytest

from dance_museum.organize.lineage import Resemblance, in_date_order, resemblances
from tests.organize.made_up import between

UNKNOWN = (np.nan, np.nan)
# Two recordings of each of five dances along a line: 0, 1 and 2 are one family, 3 and 4 another.
DANCES = np.repeat(np.arange(5), 2)
DISTANCES = between(np.array([[0], [0.2], [1], [1.2], [2.5], [2.7], [20], [20.2], [21], [21.2]]))


def pairs(**options):
    return [{link.first, link.second} for link in resemblances(DANCES, DISTANCES, **options)]


def test_each_dance_links_to_its_closest_and_names_the_closest_recordings():
    links = resemblances(DANCES, DISTANCES, closest=1)
    assert sorted(sorted((link.first, link.second)) for link in links) == [[0, 1], [1, 2], [3, 4]]
    assert links[-1] == Resemblance(2, 1, pytest.approx(1.4), 4, 3)


def test_pruning_compares_only_recordings_that_are_known_to_match():
    genders = np.array([0, 0, 1, 1, 0, 1, -1, -1, -1, -1])
    assert pairs(same=[genders]) == [{1, 2}, {0, 2}]


def test_pruning_does_not_promote_a_stranger():
    assert pairs(same=[np.array([0, 0, 1, 1, 2, 2, 3, 3, 0, 0])]) == []


def test_pairs_across_borders_need_two_known_countries():
    assert pairs(different=[np.array([0, 0, 0, 0, 1, 1, -1, -1, 2, 2])], closest=1) == [{1, 2}, {0, 2}, {2, 4}]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_one_dance_has_no_links(count):
    assert resemblances(DANCES[:count], DISTANCES) == []


@pytest.mark.parametrize(
    ("first", "second", "relation", "leading"),
    [
        ((1880, 1889), (1890, 1899), "parent", 0),
        ((1970, 1979), (1501, 1600), "parent", 1),
        ((1801, 1900), (1880, 1889), "sibling", 0),
        ((1880, 1889), (1889, 1889), "sibling", 0),
        ((1950, 1950), (1950, 1950), "sibling", 0),
        (UNKNOWN, (1950, 1950), "undated", 0),
        ((1950, 1950), UNKNOWN, "undated", 0),
    ],
)
def test_only_a_period_that_is_over_makes_a_parent(first, second, relation, leading):
    found, link = in_date_order(Resemblance(0, 1, 0.5, 10, 11), np.array([first, second], float))
    assert (found, link.first, link.first_recording) == (relation, leading, 10 + leading)
