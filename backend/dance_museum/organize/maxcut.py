"""The categorization tree, by Quartets MaxCut (Snir and Rao 2010).

A quartet ab|cd makes ab and cd bad edges, which a cut should spare, and the other four good ones. Each branch is cut
where the ratio of good to bad is highest. The rest of the tree stays behind as one artificial leaf at the root of the
branch, so a quartet cut three to one lives on as the triple ab|c.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from dance_museum.organize.distances import Distances, Neighbours, find_neighbours, remembered
from dance_museum.organize.linkage import dendrogram
from dance_museum.organize.quartets import (
    DEFAULT,
    PAPER,
    Sampling,
    improved,
    reliable_quartets,
    satisfied,
    with_support,
)
from dance_museum.organize.tree import Tree

#: A larger branch is first cut between this many of its linkage clusters, and only then leaf by leaf.
COARSEST = 300
#: A collection without families sheds one leaf a cut. Once the cuts above a branch have read this many quartets,
#: the branch is left to linkage, which keeps the time from growing with the square of the collection.
MOST_READ = 25_000_000

Graph: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True)
class Categorization:
    """The tree over recordings 0 to n - 1, with what it was made from."""

    tree: Tree
    dendrogram: Tree
    neighbours: Neighbours
    quartets: np.ndarray


def categorize(count: int, distances: Distances, sampling: Sampling = DEFAULT) -> Categorization:
    """Build the tree, the same for the same input.

    It satisfies no fewer quartets than average linkage does, of its own sampling and of the paper's alike.
    """
    distances = remembered(count, distances)
    neighbours = find_neighbours(count, distances)
    linked = dendrogram(distances, neighbours)
    samples = {each: reliable_quartets(distances, neighbours, each) for each in {sampling, PAPER}}
    quartets, firm = samples[sampling], samples[PAPER]
    # The paper's quartets are the firmest but can be few, and are repeated so that the many do not outvote them.
    weighed = np.vstack([quartets, *[firm] * min(10, len(quartets) // (2 * len(firm) + 1))])

    def attempts() -> Iterator[Tree]:
        yield improved(quartets_max_cut(weighed, linked), weighed)
        yield improved(linked, weighed)

    def keeps_up(tree: Tree) -> bool:
        return all(satisfied(tree, each).sum() >= satisfied(linked, each).sum() for each in samples.values())

    if len(quartets) == 0:
        return Categorization(linked, linked, neighbours, quartets)
    tree = next(filter(keeps_up, attempts()), linked)
    return Categorization(with_support(_with_gaps(tree, neighbours), quartets), linked, neighbours, quartets)


def quartets_max_cut(quartets: np.ndarray, guide: Tree) -> Tree:
    """Cut the guide's leaves, 0 to n - 1, again and again. The guide decides wherever the quartets are silent."""
    nodes = np.flatnonzero(guide.labels >= 0)
    parents: list[int] = []
    labels: list[int] = []
    # A branch is its leaves' nodes in the guide, and its quartets by position among them, -1 standing for the rest.
    waiting = [(-1, 0, nodes, np.argsort(guide.leaves).astype(np.int32)[quartets.T])]
    while waiting:
        parent, read, leaves, fours = waiting.pop()
        parents.append(parent)
        labels.append(guide.labels[leaves[0]] if len(leaves) == 1 else -1)
        if len(leaves) == 2:
            parents += [len(parents) - 1] * 2
            labels += guide.labels[leaves].tolist()
        elif len(leaves) > 2:
            forks = guide.common_ancestors(leaves[:-1], leaves[1:])
            side = np.arange(len(leaves)) > forks.argmin()
            read += fours.shape[1]
            if read > MOST_READ:
                fours = fours[:, :0]
            if fours.size:
                side = _best_cut(*_graphs(fours, len(leaves)), side, guide.heights[forks])
            for half in (side, ~side) if side[-1] else (~side, side):
                waiting.append((len(parents) - 1, read, leaves[half], _within(fours, half)))
    return Tree.from_parents(np.array(parents), np.array(labels))


def _within(fours: np.ndarray, half: np.ndarray) -> np.ndarray:
    """The quartets (4, quartets) with three or more leaves in `half`, renumbered, and any outsider put last."""
    places = np.append(np.where(half, np.cumsum(half) - 1, -1), -1).astype(np.int32)[fours]
    a, b, c, d = places.compress((places < 0).sum(axis=0, dtype=np.int8) <= 1, axis=1)
    a, b, c, d = np.maximum(a, b), np.minimum(a, b), np.maximum(c, d), np.minimum(c, d)
    return np.where(b < 0, (c, d, a, b), (a, b, c, d))


def _graphs(fours: np.ndarray, size: int) -> tuple[Graph, Graph]:
    """The weights of good and of bad edges between leaves, as symmetric matrices."""
    fours = np.where(fours < 0, size, fours)

    def graph(starts: list[int], ends: list[int]) -> Graph:
        rows, columns, each = fours[starts].ravel(), fours[ends].ravel(), np.ones(len(starts) * fours.shape[1])
        edges: Graph
        if size <= COARSEST:
            edges = np.bincount(rows * (size + 1) + columns, each, (size + 1) ** 2).reshape(size + 1, -1)[:-1, :-1]
        else:
            edges = sparse.csr_array((each, (rows, columns)), shape=(size + 1, size + 1))[:-1, :-1]
        return edges + edges.T

    return graph([0, 0, 1, 1], [2, 3, 2, 3]), graph([0, 2], [1, 3])


def _best_cut(good: Graph, bad: Graph, linkage_cut: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The better of the linkage cut and the spectral cut, after each has been improved leaf by leaf."""
    size = len(linkage_cut)
    # A faint bad edge between all leaves keeps the ratio finite.
    faint = 0.01 * bad.sum() / size**2
    if size <= COARSEST:
        spectral = _spectral_cut(good, bad + faint)
    else:
        breaks = np.zeros(size, int)
        breaks[1 + np.argsort(-gaps, kind="stable")[: COARSEST - 1]] = 1
        clusters = np.cumsum(breaks)
        gather, sizes = sparse.csr_array((np.ones(size), (clusters, np.arange(size)))), np.bincount(clusters)
        coarse_good, coarse_bad = ((gather @ graph @ gather.T).toarray() for graph in (good, bad))
        spectral = _spectral_cut(coarse_good, coarse_bad + faint * np.outer(sizes, sizes))[clusters]
    starts = [linkage_cut] if (spectral ^ linkage_cut).sum() in (0, size) else [linkage_cut, spectral]
    return max((_climb(good, bad, faint, start) for start in starts), key=lambda found: found[0])[1]


def _spectral_cut(good: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """Relax the ratio to a generalized eigenproblem of the two Laplacians, and take the best cut along its answer."""
    size = len(good)
    laplacians = [np.diag(graph.sum(axis=1)) - graph for graph in (good, bad)]
    # Both Laplacians ignore a constant vector; adding a constant to the second makes it definite and changes no other.
    _, vector = linalg.eigh(
        laplacians[0], laplacians[1] + bad.mean(), subset_by_index=[size - 1, size - 1], check_finite=False
    )
    order = np.argsort(vector[:, 0], kind="stable")
    cut_good, cut_bad = (matrix[order][:, order].cumsum(axis=0).cumsum(axis=1).diagonal()[:-1] for matrix in laplacians)
    return np.argsort(order) > (cut_good / cut_bad).argmax()


def _climb(good: Graph, bad: Graph, faint: float, side: np.ndarray) -> tuple[float, np.ndarray]:
    """Move leaves across while the ratio rises: all that would gain at once, or failing that the best alone."""
    whole_good, whole_bad = good.sum(), bad.sum() + faint * len(side) ** 2

    def weigh(side: np.ndarray) -> tuple[float, np.ndarray]:
        signs = 2.0 * side - 1
        if abs(signs.sum()) == len(side):
            return 0.0, signs
        good_pull, bad_pull = signs * (good @ signs), signs * (bad @ signs + faint * signs.sum())
        ratio = (whole_good - good_pull.sum()) / (whole_bad - bad_pull.sum())
        return ratio, good_pull - ratio * (bad_pull - faint)

    ratio, gains = weigh(side)
    for _ in range(50):
        if gains.max() <= 0:
            break
        for moving in (gains > 0, np.arange(len(side)) == gains.argmax()):
            new_ratio, new_gains = weigh(side ^ moving)
            if new_ratio > ratio * (1 + 1e-9):
                side, ratio, gains = side ^ moving, new_ratio, new_gains
                break
        else:
            break
    return ratio, side


def _with_gaps(tree: Tree, neighbours: Neighbours) -> Tree:
    """Set each fork's height to the shortest known distance across it."""
    nodes = tree.nodes_of(np.arange(len(neighbours)))
    heights = np.where(tree.labels < 0, neighbours.distances.max(), np.float32(0))
    np.minimum.at(heights, tree.common_ancestors(nodes[:, None], nodes[neighbours.others]), neighbours.distances)
    return replace(tree, heights=heights)
