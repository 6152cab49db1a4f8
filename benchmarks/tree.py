"""The categorization tree: time, memory and quartets satisfied, beside SciPy's exact average linkage.

python benchmarks/tree.py            generated signatures, from 200 to 10,000 recordings
python benchmarks/tree.py --museum   how well each method gives a branch to each dance of the configured museum
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from dance_museum.organize.distances import Distances
from dance_museum.organize.maps import embed_neighbours, scale_to_plane
from dance_museum.organize.maxcut import categorize
from dance_museum.organize.quartets import DEFAULT, PAPER, reliable_quartets, satisfied
from dance_museum.organize.tree import Tree

MOTIFS = 1024


def generated(count: int, families: bool) -> Distances:
    """Signatures of 40 dances with 15 steps each, or, the worst case, of recordings with nothing in common."""
    random = np.random.default_rng(count)
    steps = random.integers(600, size=count)
    logs = 1.2 * random.standard_normal((count, MOTIFS), np.float32)
    if families:
        logs += random.standard_normal((40, MOTIFS), np.float32)[steps // 15]
        logs += random.standard_normal((600, MOTIFS), np.float32)[steps]
    roots = np.exp(logs / 2)
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    return lambda rows, columns: 1 - roots[rows] @ roots[columns].T


def exact_linkage(count: int, distances: Distances) -> Tree:
    everyone = np.arange(count)
    merges = linkage(squareform(distances(everyone, everyone), checks=False), "average")
    parents = np.full(2 * count - 1, -1)
    parents[merges[:, :2].astype(int)] = count + everyone[:-1, None]
    return Tree.from_parents(parents, np.concatenate([everyone, np.full(count - 1, -1)]))


def measure(count: int, families: bool) -> str:
    """Times are those of one core, so other work on the machine does not add to them."""
    threadpool_limits(1)
    distances, start = generated(count, families), time.process_time()
    made, built = categorize(count, distances), time.process_time()
    embed_neighbours(made.neighbours, scale_to_plane(count, distances))
    mapped, megabytes = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    shares = [satisfied(tree, made.quartets).mean() for tree in (made.tree, exact_linkage(count, distances))]
    return (
        f"| {count:,}{'' if families else ', no families'} | {built - start:.2f} s | {mapped - built:.2f} s "
        f"| {megabytes} MB | {len(made.quartets):,} | {shares[0]:.2%} | {shares[1]:.2%} |"
    )


def best_branch_f1(tree: Tree, dances: np.ndarray) -> float:
    """For each dance the best F1 of either side of any edge, averaged."""
    scores = []
    for dance in np.unique(dances):
        members = dances == dance
        inside, total = tree.totals((tree.labels >= 0) & members[tree.labels]), members.sum()
        sides = 2 * inside / (tree.sizes + total), 2 * (total - inside) / (len(dances) - tree.sizes + total)
        scores.append(np.max(sides))
    return 100 * float(np.mean(scores))


def score_museum() -> None:
    from dance_museum.server import subjects
    from dance_museum.server.database import open_session
    from dance_museum.server.galleries.collection import WEIGHTS, current_collection

    subjects.load()
    with open_session() as session:
        collection = current_collection(session)
    dance_of = {id: dance.name for id in collection.ids if (dance := collection.shown[id].dance)}
    count, dances = len(dance_of), np.array(list(dance_of.values()))
    print("| Aspect | Tree | Best-branch F1 | Our quartets satisfied | The paper's satisfied |\n|---|---|---|---|---|")
    for aspect in WEIGHTS:
        distances = collection.distances(aspect, list(dance_of))
        ours, papers = (categorize(count, distances, sampling) for sampling in (DEFAULT, PAPER))
        judges = ours.quartets, reliable_quartets(distances, ours.neighbours, PAPER)
        for name, tree in (("ours", ours.tree), ("the paper's", papers.tree), ("average linkage", ours.dendrogram)):
            shares = " | ".join(f"{satisfied(tree, quartets).mean():.2%}" for quartets in judges)
            print(f"| {aspect} | {name} | {best_branch_f1(tree, dances):.1f} | {shares} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--museum"]:
        score_museum()
    else:
        print("| Recordings | Tree | Both maps | Peak memory | Quartets | Satisfied | By average linkage |")
        print("|---|---|---|---|---|---|---|")
        # A process of its own for each size, so that its peak memory is its own.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            for line in pool.map(measure, [200, 1000, 3000, 10_000, 10_000], [True] * 4 + [False]):
                print(line, flush=True)
