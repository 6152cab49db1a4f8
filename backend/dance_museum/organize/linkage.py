"""Average linkage: the paper's dendrogram, and the tree that Quartets MaxCut has to beat."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from dance_museum.organize.distances import LARGEST_SQUARE, Distances, Neighbours, row_blocks
from dance_museum.organize.tree import Tree


def dendrogram(distances: Distances, neighbours: Neighbours) -> Tree:
    """Average linkage (UPGMA), with each fork's height the mean distance between its sides.

    Exact up to `LARGEST_SQUARE` recordings. A larger collection is first gathered into that many small groups of near
    neighbours; linkage is then exact within each group and between the groups.
    """
    count = len(neighbours)
    if count == 0:
        return Tree.empty()
    groups = _small_groups(neighbours)
    sizes = np.bincount(groups)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    membership = sparse.csr_array((np.ones(count, np.float32), (groups, np.arange(count))))
    parents, heights = [-1] * count, [0.0] * count

    def join(first: int, second: int, height: float) -> int:
        parents[first] = parents[second] = len(parents)
        parents.append(-1)
        heights.append(max(height, heights[first], heights[second]))
        return len(parents) - 1

    sums, tops = np.zeros((len(sizes), len(sizes))), [int(group[0]) for group in members]
    within: dict[int, np.ndarray] = {}
    for rows, block in row_blocks(np.arange(count), count, distances):
        sums += membership[:, rows] @ (membership @ block.T).T
        within |= {row: apart[members[groups[row]]] for row, apart in zip(rows.tolist(), block, strict=True)}
    for group in np.flatnonzero(sizes > 1):
        nodes = members[group].tolist()
        square = np.array([within[row] for row in nodes])
        for first, second, height, _ in linkage(squareform(np.maximum(square, 0), checks=False), "average"):
            nodes.append(join(nodes[int(first)], nodes[int(second)], height))
        tops[group] = nodes[-1]
    for first, second, height in _weighted_merges((sums + sums.T) / 2 / np.outer(sizes, sizes), sizes.astype(float)):
        tops[first] = join(tops[first], tops[second], height)
    labels = np.concatenate([np.arange(count), np.full(count - 1, -1)])
    return Tree.from_parents(np.array(parents), labels, np.array(heights))


def _weighted_merges(means: np.ndarray, sizes: np.ndarray) -> list[tuple[int, int, float]]:
    """Merge groups by the nearest-neighbour chain; a merged group keeps the first's place.

    SciPy's linkage cannot start from groups of unequal size.
    """
    np.fill_diagonal(means, np.inf)
    merges: list[tuple[int, int, float]] = []
    chain: list[int] = []
    while len(merges) < len(sizes) - 1:
        chain = chain or [int(np.where(sizes > 0, sizes, np.inf).argmin())]
        nearest = int(means[chain[-1]].argmin())
        if len(chain) < 2 or means[chain[-1], nearest] < means[chain[-1], chain[-2]]:
            # Among equally near groups the smallest is taken, so that identical recordings make a balanced tree.
            chain.append(int(np.where(means[chain[-1]] == means[chain[-1], nearest], sizes, np.inf).argmin()))
            continue
        first, second = chain.pop(), chain.pop()
        merges.append((first, second, float(means[first, second])))
        merged = (sizes[first] * means[first] + sizes[second] * means[second]) / (sizes[first] + sizes[second])
        means[first] = means[:, first] = merged
        means[second] = means[:, second] = np.inf
        sizes[first], sizes[second] = sizes[first] + sizes[second], 0
    return merges


def _small_groups(neighbours: Neighbours) -> np.ndarray:
    """Each recording's group, of at most `LARGEST_SQUARE`: the nearest pairs join first, while the groups are small."""
    count = len(neighbours)
    groups, members = list(range(count)), {row: [row] for row in range(count)}
    largest = 3 * count // LARGEST_SQUARE

    def unite(first: int, second: int) -> None:
        if first != second and len(members[first]) + len(members[second]) <= largest:
            for row in members[second]:
                groups[row] = first
            members[first] += members.pop(second)

    if count > LARGEST_SQUARE:
        rows, columns = np.unravel_index(np.argsort(neighbours.distances, None, "stable"), neighbours.others.shape)
        for row, other in zip(rows, neighbours.others[rows, columns], strict=True):
            if len(members) <= LARGEST_SQUARE:
                break
            unite(groups[row], groups[other])
        # Identical recordings all list the same few neighbours, whose groups fill up; the rest join in file order.
        for row in range(1, count):
            if len(members) > LARGEST_SQUARE:
                unite(groups[row - 1], groups[row])
    return np.unique(groups, return_inverse=True)[1]
