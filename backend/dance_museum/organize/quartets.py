"""Reliable quartets (Aristidou, Shamir and Chrysanthou 2019, section 5.1), and how well a tree keeps them.

A quartet is a row (a, b, c, d) of recordings, read ab|cd: a and b belong together, apart from c and d.
"""

from dataclasses import dataclass, replace

import numpy as np

from dance_museum.organize.distances import NEAREST, Distances, Neighbours, pair_distances
from dance_museum.organize.tree import Tree


@dataclass(frozen=True)
class Sampling:
    """A quartet is reliable when its shortest cross distance exceeds `ratio` times its longer pair.

    The paper tries a recording with three of its 20 nearest. `far_share` of the tries are instead two near pairs
    from anywhere in the collection.
    """

    ratio: float
    far_share: float


DEFAULT = Sampling(ratio=1.0, far_share=0.6)
PAPER = Sampling(ratio=1.4, far_share=0.0)

LOCAL_NEIGHBOURS = 20
#: Sets of four that are tried for each recording, and at least in all.
TRIES, FEWEST_TRIES = 150, 40_000
#: The chance that the k-th nearest is drawn falls as 1 / k for a partner, and as k to this power for the far pair.
FAR_DECAY = 0.4


def reliable_quartets(distances: Distances, neighbours: Neighbours, sampling: Sampling = DEFAULT) -> np.ndarray:
    """A seeded sample of the reliable quartets, (quartets, 4), each once.

    The paper sorts the six distances, drops the three longest, and asks that the longest left be a bridge between two
    pairs and `ratio` times longer than both. That is the same test as the one here.
    """
    count = len(neighbours)
    if count < 4:
        return np.empty((0, 4), np.int32)
    fours = _candidates(neighbours, sampling)
    six = pair_distances(fours[:, [0, 2, 0, 1, 0, 1]], fours[:, [1, 3, 2, 3, 3, 2]], count, distances)
    longer, shorter = np.maximum(six[:, ::2], six[:, 1::2]), np.minimum(six[:, ::2], six[:, 1::2])
    bridges = np.minimum(np.roll(shorter, 1, axis=1), np.roll(shorter, 2, axis=1))
    # The margin keeps rounding from making a quartet out of equal distances.
    rows, pairing = np.nonzero(bridges > sampling.ratio * longer + 1e-6 * six.max(initial=0))
    return np.take_along_axis(fours[rows], np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]])[pairing], axis=1)


def _candidates(neighbours: Neighbours, sampling: Sampling) -> np.ndarray:
    """Sets of four different recordings, each once."""
    count, others = len(neighbours), neighbours.others
    random = np.random.default_rng(0)
    tries = max(TRIES, FEWEST_TRIES // count)
    far_tries = round(sampling.far_share * tries)
    first = np.repeat(np.arange(count, dtype=np.int32), far_tries)
    chances = 1 / neighbours.ranks[:NEAREST]
    partners = random.choice(len(chances), size=(2, len(first)), p=chances / chances.sum())
    chances = np.diff(neighbours.ranks, prepend=0) / neighbours.ranks**FAR_DECAY
    third = others[first, random.choice(len(chances), size=len(first), p=chances / chances.sum())]
    far = np.column_stack([first, others[first, partners[0]], third, others[third, partners[1]]])
    first = np.repeat(np.arange(count, dtype=np.int32), tries - far_tries)
    ranks = random.integers(min(LOCAL_NEIGHBOURS, count - 1), size=(len(first), 3))
    fours = np.sort(np.vstack([far, np.column_stack([first, others[first[:, None], ranks]])]), axis=1)
    fours = fours[(np.diff(fours, axis=1) > 0).all(axis=1)]
    wide = fours.astype(np.int64)
    keys = wide[:, ::2] * count + wide[:, 1::2]
    order = np.lexsort(keys.T)
    return fours[order[np.diff(keys[order], axis=0, prepend=-1).any(axis=1)]]


@dataclass(frozen=True)
class _Shapes:
    """What a tree makes of each quartet: its leaves' nodes from left to right, and the forks between them."""

    nodes: np.ndarray
    forks: np.ndarray
    wanted: np.ndarray
    found: np.ndarray


def _shapes(tree: Tree, quartets: np.ndarray) -> _Shapes:
    """`wanted` and `found` give the place, 1 to 3, of the leftmost leaf's partner in the quartet and in the tree."""
    a, b, c, d = tree.nodes_of(np.arange(len(tree.leaves))).astype(np.int32)[quartets.T]
    a, b, c, d = np.minimum(a, b), np.maximum(a, b), np.minimum(c, d), np.maximum(c, d)
    partner = np.where(a < c, b, d)
    inner = np.maximum(a, c), np.minimum(b, d)
    nodes = np.array([np.minimum(a, c), np.minimum(*inner), np.maximum(*inner), np.maximum(b, d)])
    forks = tree.common_ancestors(nodes[:-1], nodes[1:])
    # Neighbouring forks lie on one line to the root, where the later in preorder is the deeper.
    found = np.where(forks[1] > np.maximum(forks[0], forks[2]), 3, 1)
    return _Shapes(nodes, forks, (partner > nodes[:3]).sum(axis=0), found)


def satisfied(tree: Tree, quartets: np.ndarray) -> np.ndarray:
    """Which quartets a tree over the leaves 0 to n - 1 agrees with."""
    shapes = _shapes(tree, quartets)
    return shapes.wanted == shapes.found


def _middles(tree: Tree, shapes: _Shapes) -> tuple[np.ndarray, np.ndarray]:
    """The ends of each quartet's middle path: the nodes where the tree's two pairs part."""
    left, middle, right = shapes.forks[0], shapes.forks[1], shapes.forks[2]
    nested = shapes.found == 3
    return (
        np.where(nested, np.maximum(left, right), np.maximum(left, middle)),
        np.where(nested, middle, np.maximum(right, middle)),
    )


def with_support(tree: Tree, quartets: np.ndarray) -> Tree:
    """Give each edge the share that agree with it of the quartets that it divides two against two."""
    shapes = _shapes(tree, quartets)
    first, second = _middles(tree, shapes)
    top = tree.common_ancestors(first, second)

    def crossing(chosen: np.ndarray) -> np.ndarray:
        ups, downs, tops = (np.bincount(nodes[chosen], minlength=len(tree)) for nodes in (first, second, top))
        return tree.totals(ups + downs - 2 * tops)

    agree = shapes.wanted == shapes.found
    agreeing, divided = crossing(agree), crossing(agree) + crossing(~agree)
    return replace(tree, support=np.divide(agreeing, divided, out=np.full(len(tree), np.nan), where=divided > 0))


def improved(tree: Tree, quartets: np.ndarray, rounds: int = 12) -> Tree:
    """Swap branches across single edges (nearest-neighbour interchange) while that satisfies more quartets.

    A swap changes only the quartets whose middle path is that one edge, so swaps that share no node are made together.
    """
    for _ in range(rounds if len(quartets) else 0):
        shapes = _shapes(tree, quartets)
        first, second = _middles(tree, shapes)
        lower, upper = np.maximum(first, second), np.minimum(first, second)
        rows = np.flatnonzero((tree.parents[lower] == upper) & (upper > 0))
        lower, upper, nodes = lower[rows], upper[rows], shapes.nodes[:, rows]
        # Around the edge lie the lower node's two children (0, 1), its sibling (2) and the rest of the tree (3).
        quarters = np.where(
            (nodes > lower) & (nodes < tree.ends[lower]),
            nodes >= tree.ends[lower + 1],
            np.where((nodes > upper) & (nodes < tree.ends[upper]), 2, 3),
        )
        wish = quarters[0] ^ quarters[shapes.wanted[rows], np.arange(len(rows))]
        votes = np.bincount(4 * lower + wish, minlength=4 * len(tree)).reshape(-1, 4)
        gains = votes[:, 2:].max(axis=1) - votes[:, 1]
        if gains.max() <= 0:
            break
        parents, touched = tree.parents.copy(), set[int]()
        for node in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)].tolist():
            above = int(tree.parents[node])
            if touched.isdisjoint((node, above)):
                touched |= {node, above}
                sibling = tree.ends[node] if node == above + 1 else above + 1
                leaving = tree.ends[node + 1] if votes[node, 2] >= votes[node, 3] else node + 1
                parents[sibling], parents[leaving] = node, above
        tree = Tree.from_parents(parents, tree.labels)
    return tree
