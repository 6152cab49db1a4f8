"""Rooted binary trees as flat arrays, so that depth is no limit and a tree of 10,000 leaves is cheap to query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in preorder: node 0 is the root, and the branch under `node` is the run `node : ends[node]`.

    Every array has one entry a node. `parents` is -1 at the root. `labels` names the leaves and is -1 at forks.
    `heights` is the distance between a fork's two sides, 0 at leaves. `support` is the share of the reliable
    quartets divided by the edge above a node that agree with it, NaN where it divides none.
    """

    parents: np.ndarray
    labels: np.ndarray
    heights: np.ndarray
    support: np.ndarray

    @classmethod
    def from_parents(
        cls,
        parents: np.ndarray,
        labels: np.ndarray,
        heights: np.ndarray | None = None,
        support: np.ndarray | None = None,
    ) -> "Tree":
        """Put nodes of any order into preorder. Children keep their order."""
        children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
        for node, parent in enumerate(parents.tolist()):
            children[parent].append(node)
        visited, waiting = [], children[-1]
        while waiting:
            visited.append(waiting.pop())
            waiting += reversed(children[visited[-1]])
        order = np.array(visited, int)
        places = np.full(len(parents) + 1, -1)
        places[order] = np.arange(len(order))
        return cls(
            places[parents[order]],
            labels[order],
            np.zeros(len(order)) if heights is None else heights[order],
            np.full(len(order), np.nan) if support is None else support[order],
        )

    @classmethod
    def empty(cls) -> "Tree":
        return cls.from_parents(np.empty(0, int), np.empty(0, int))

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def leaves(self) -> np.ndarray:
        """The leaves' labels, from left to right."""
        return self.labels[self.labels >= 0]

    @cached_property
    def ends(self) -> np.ndarray:
        ends, parents = list(range(1, len(self) + 1)), self.parents.tolist()
        for node in range(len(self) - 1, 0, -1):
            ends[parents[node]] = max(ends[parents[node]], ends[node])
        return np.array(ends, int)

    @cached_property
    def depths(self) -> np.ndarray:
        return np.arange(len(self)) - np.cumsum(np.bincount(self.ends, minlength=len(self) + 1))[:-1]

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of leaves under each node."""
        return (self.ends - np.arange(len(self)) + 1) // 2

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum over its branch of one value a node."""
        running = np.concatenate([[0], np.cumsum(values)])
        return running[self.ends] - running[:-1]

    @cached_property
    def _by_label(self) -> np.ndarray:
        return np.argsort(self.labels)

    def nodes_of(self, labels: np.ndarray) -> np.ndarray:
        """The leaf node of each label, all of which must be in the tree."""
        return self._by_label[np.searchsorted(self.labels[self._by_label], labels)]

    @cached_property
    def _lowest_parents(self) -> np.ndarray:
        """Row k holds the smallest parent number among the 2^k nodes from each node on."""
        rows = [self.parents.astype(np.int32)]
        for level in range(len(self).bit_length() - 1):
            rows.append(np.minimum(rows[-1], np.roll(rows[-1], -(1 << level))))
        return np.array(rows)

    def common_ancestors(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """In preorder, the lowest common ancestor of u < v is the earliest parent of the nodes in (u, v]."""
        low, high = np.minimum(first, second), np.maximum(first, second)
        level = np.frexp(np.maximum(high - low, 1).astype(np.float32))[1] - 1
        table, row = self._lowest_parents.ravel(), level * len(self)
        found = np.minimum(table[row + np.minimum(low + 1, high)], table[row + high + 1 - (1 << level)])
        return np.where(low == high, low, found)

    def path(self, first: int, second: int) -> list[int]:
        """The nodes from one leaf's label to another's. Their degrees of separation are its edges, one fewer."""
        up, down = ([int(node)] for node in self.nodes_of(np.array([first, second])))
        while up[-1] != down[-1]:
            later = up if up[-1] > down[-1] else down
            later.append(int(self.parents[later[-1]]))
        return up + down[-2::-1]

    def renamed(self, names: np.ndarray) -> "Tree":
        """The same tree with each label i replaced by `names[i]`."""
        return Tree(self.parents, np.where(self.labels >= 0, names[self.labels], -1), self.heights, self.support)

    def restricted(self, labels: np.ndarray) -> "Tree":
        """Only these leaves, without the forks that no longer divide anything."""
        counts = self.totals(np.isin(self.labels, labels))
        living = np.bincount(self.parents[1:], counts[1:] > 0, len(self))
        kept = np.where(self.labels >= 0, counts > 0, living == 2)
        # The extra last entry stands above the root, where a parent of -1 leads.
        nearest = np.append(np.where(kept, np.arange(len(self)), self.parents), -1)
        for _ in range(len(self).bit_length()):
            nearest = nearest[nearest]
        places = np.append(np.cumsum(kept) - 1, -1)
        parents = places[nearest[self.parents[kept]]]
        return Tree(parents, self.labels[kept], self.heights[kept], np.where(parents < 0, np.nan, self.support[kept]))

    def with_leaves(self, arrivals: Iterable[tuple[int, int, float]]) -> "Tree":
        """Add each (label, nearest leaf's label, distance to it) in turn; the first into an empty tree has no nearest.

        A newcomer starts beside its nearest leaf and climbs past every fork whose sides are closer together than it
        is to that leaf, so that a dance unlike any other does not break up a family.
        """
        parents, labels, heights = self.parents.tolist(), self.labels.tolist(), self.heights.tolist()
        nodes = {label: node for node, label in enumerate(labels)}
        # A new fork takes the turn of the branch that it hangs over, so the picture does not flip.
        turns = list(range(len(parents)))
        for label, nearest, distance in arrivals:
            fork = -1
            if parents:
                beside, fork = nodes[nearest], len(parents)
                while parents[beside] >= 0 and heights[parents[beside]] < distance:
                    beside = parents[beside]
                parents.append(parents[beside])
                labels.append(-1)
                heights.append(distance)
                turns.append(turns[beside])
                parents[beside] = fork
            nodes[label] = len(parents)
            turns.append(len(parents))
            parents.append(fork)
            labels.append(label)
            heights.append(0.0)
        order = np.argsort(np.array(turns, int), kind="stable")
        places = np.append(np.argsort(order), -1)
        support = np.concatenate([self.support, np.full(len(parents) - len(self), np.nan)])
        return Tree.from_parents(
            places[np.array(parents, int)[order]],
            np.array(labels, int)[order],
            np.array(heights)[order],
            support[order],
        )

    def newick(self, names: Sequence[str] | None = None) -> str:
        """Leaves by label, or as `names[label]`, and forks by their support. Names are not quoted."""
        parts: list[str] = []
        closing: list[tuple[int, str]] = []
        for node, (label, end, support) in enumerate(
            zip(self.labels.tolist(), self.ends.tolist(), self.support.tolist(), strict=True)
        ):
            if parts and parts[-1] != "(":
                parts.append(",")
            if label < 0:
                closing.append((end, f"){support:.3g}" if support >= 0 else ")"))
            parts.append("(" if label < 0 else names[label] if names else str(label))
            while closing and closing[-1][0] == node + 1:
                parts.append(closing.pop()[1])
        # A lone leaf is bracketed too: many readers take a bare name for no tree.
        return f"({parts[0]});" if len(self) == 1 else "".join(parts) + ";"


def branch_names(tree: Tree, fields: Sequence[Sequence[str | None]], share: float = 0.75) -> dict[int, str]:
    """Name forks by what their members have in common.

    Each field gives one value or None a leaf, from left to right; the most telling field comes first. A branch takes
    the first value that at least `share` of its leaves have and that no branch above it has taken. The branch chosen
    for a value is the one that fits it best, rather than the first to reach the share with strangers still in it.
    """
    names: dict[int, str] = {}
    parents, sizes = tree.parents.tolist(), tree.sizes.tolist()
    for values in fields:
        commonest, counts = _commonest(tree, values)
        fit = [2 * count - size for count, size in zip(counts, sizes, strict=True)]
        best_below = fit.copy()
        for node in range(len(tree) - 1, 0, -1):
            if commonest[node] == commonest[parents[node]]:
                best_below[parents[node]] = max(best_below[parents[node]], best_below[node])
        taken: list[str | None] = [None] * (len(tree) + 1)
        for node, value in enumerate(commonest):
            taken[node] = taken[parents[node]]
            fits = sizes[node] > 1 and counts[node] >= share * sizes[node] and fit[node] == best_below[node]
            if value and fits and value != taken[node]:
                taken[node] = value
                names.setdefault(node, value)
    return names


def _commonest(tree: Tree, values: Sequence[str | None]) -> tuple[list[str | None], list[int]]:
    """Each branch's commonest value and its count. Smaller tallies are merged into larger: n log n in all."""
    tallies: dict[int, dict[str | None, int]] = {}
    commonest: list[str | None] = [None] * len(tree)
    counts, ends, remaining = [0] * len(tree), tree.ends.tolist(), list(values)
    for node in range(len(tree) - 1, -1, -1):
        if ends[node] == node + 1:
            commonest[node], counts[node] = remaining.pop(), 1
            tallies[node] = {commonest[node]: 1}
            continue
        small, large = node + 1, ends[node + 1]
        if len(tallies[small]) > len(tallies[large]):
            small, large = large, small
        tally = tallies[node] = tallies.pop(large)
        commonest[node], counts[node] = commonest[large], counts[large]
        for value, count in tallies.pop(small).items():
            tally[value] = tally.get(value, 0) + count
            if tally[value] > counts[node]:
                commonest[node], counts[node] = value, tally[value]
    return commonest, counts
