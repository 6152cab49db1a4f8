"""Made-up collections whose families are known."""

import numpy as np
from scipy.spatial.distance import cdist

from dance_museum.organize.distances import from_matrix
from dance_museum.organize.tree import Tree


def families(sizes, spread=0.25, seed=0, dimensions=8):
    """Points in shuffled order, with each one's family."""
    random = np.random.default_rng(seed)
    family = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = random.normal(size=(len(sizes), dimensions))
    return centres[family] + spread * random.normal(size=(len(family), dimensions)), family


def between(points):
    return from_matrix(cdist(points, points))


def nested(shape):
    """A tree from nested pairs, such as ((0, 1), 2). A fork's height is its number of leaves."""
    parents, labels, waiting = [], [], [(shape, -1)]
    while waiting:
        part, parent = waiting.pop()
        parents.append(parent)
        labels.append(-1 if isinstance(part, tuple) else part)
        if isinstance(part, tuple):
            waiting += [(child, len(parents) - 1) for child in reversed(part)]
    tree = Tree.from_parents(np.array(parents), np.array(labels))
    return Tree(tree.parents, tree.labels, np.where(tree.labels < 0, tree.sizes, 0.0), tree.support)


def random_tree(count, seed):
    random, parts = np.random.default_rng(seed), list(range(count))
    while len(parts) > 1:
        parts.append((parts.pop(random.integers(len(parts))), parts.pop(random.integers(len(parts)))))
    return nested(parts[0])


def branches(tree):
    return {frozenset(tree.labels[node:end].tolist()) - {-1} for node, end in enumerate(tree.ends)}


def is_branch(tree, members):
    """Whether one edge parts these leaves from the rest."""
    members = frozenset(np.asarray(members).tolist())
    return not branches(tree).isdisjoint({members, frozenset(tree.leaves.tolist()) - members})
