"""The museum's t-SNE beside openTSNE's and scikit-learn's: the same neighbours, start and 400 rounds, on one core.

pip install openTSNE
python -m benchmarks.maps            10,000 generated signatures
python -m benchmarks.maps --museum   the recordings of the configured museum
"""

import sys
import time

import numpy as np
import openTSNE
from openTSNE.nearest_neighbors import PrecomputedNeighbors
from scipy import sparse, spatial
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from benchmarks.tree import generated
from dance_museum.organize.distances import NEAREST, Distances, Neighbours, find_neighbours
from dance_museum.organize.maps import embed_neighbours, scale_to_plane


def by_opentsne(neighbours: Neighbours, start: np.ndarray) -> np.ndarray:
    nearest = PrecomputedNeighbors(neighbours.others[:, :NEAREST], neighbours.distances[:, :NEAREST].astype(float))
    affinities = openTSNE.affinity.PerplexityBasedNN(knn_index=nearest, perplexity=20)
    method = openTSNE.TSNE(early_exaggeration_iter=100, n_iter=300, random_state=0)
    return method.fit(affinities=affinities, initialization=start)


def by_scikit_learn(neighbours: Neighbours, start: np.ndarray) -> np.ndarray:
    count, others, apart = len(neighbours), neighbours.others[:, :NEAREST], neighbours.distances[:, :NEAREST]
    graph = sparse.csr_matrix((apart.ravel(), others.ravel(), NEAREST * np.arange(count + 1)), (count, count))
    return TSNE(perplexity=20, metric="precomputed", init=start, max_iter=400, random_state=0).fit_transform(graph)


def compare(count: int, distances: Distances) -> None:
    neighbours, plane = find_neighbours(count, distances), scale_to_plane(count, distances)
    print(f"| {count:,} recordings | Time | Ten nearest kept |\n|---|---|---|")
    for name, embed in (("Ours", embed_neighbours), ("openTSNE", by_opentsne), ("scikit-learn", by_scikit_learn)):
        began = time.process_time()
        points = embed(neighbours, 1e-4 * plane / plane[:, 0].std())
        seconds = time.process_time() - began
        drawn = spatial.KDTree(points).query(points, 11)[1][:, 1:]
        kept = (drawn[:, :, None] == neighbours.others[:, None, :10]).any(axis=2).mean()
        print(f"| {name} | {seconds:.1f} s | {kept:.1%} |", flush=True)


def of_museum() -> tuple[int, Distances]:
    from dance_museum.server import subjects
    from dance_museum.server.database import open_session
    from dance_museum.server.galleries.collection import current_collection

    subjects.load()
    with open_session() as session:
        collection = current_collection(session)
    return len(collection.ids), collection.distances("both", collection.ids)


if __name__ == "__main__":
    threadpool_limits(1)
    compare(*(of_museum() if sys.argv[1:] == ["--museum"] else (10_000, generated(10_000, families=True))))
