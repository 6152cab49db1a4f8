"""Flat pictures of a collection: multidimensional scaling, t-SNE, and the angles of the radial neighbour map."""

from functools import lru_cache

import numpy as np
from scipy import fft, linalg, sparse
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import cdist, squareform

from dance_museum.organize.distances import NEAREST, Distances, Neighbours

LANDMARKS = 400
#: Up to this many points repel one another pair by pair; more do so through a grid.
MOST_EXACT = 500


def scale_to_plane(count: int, distances: Distances, rounds: int = 40) -> np.ndarray:
    """Metric MDS: points (count, 2) whose distances match the given ones as nearly as a plane allows.

    Classical scaling of evenly spaced landmarks gives the start (de Silva and Tenenbaum 2004). Stress majorization
    then moves each point against the landmarks only, so the cost is linear in `count`.
    """
    if count < 2:
        return np.zeros((count, 2))
    landmarks = np.linspace(0, count - 1, min(count, LANDMARKS)).round().astype(int)
    apart = np.asarray(distances(np.arange(count), landmarks), float)
    squares = apart**2 - (apart[landmarks] ** 2).mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, axes = linalg.eigh(-squares[landmarks] / 2, subset_by_index=[len(landmarks) - 2, len(landmarks) - 1])
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    points = (-squares / 2 @ axes / np.sqrt(np.maximum(values, 1e-9 * values.max() + 1e-30)))[:, ::-1]
    for _ in range(rounds):
        anchors = points[landmarks]
        drawn = cdist(points, anchors)
        stretch = np.divide(apart, drawn, out=np.zeros_like(apart), where=drawn > 1e-12)
        points = (stretch.sum(axis=1, keepdims=True) * points - stretch @ anchors) / len(landmarks)
    return points


def embed_neighbours(neighbours: Neighbours, start: np.ndarray, rounds: int = 400) -> np.ndarray:
    """t-SNE (van der Maaten and Hinton 2008) at perplexity 20, from the points `start`, (count, 2).

    Attraction runs along the nearest neighbours only, and repulsion is a convolution on a grid, as in FIt-SNE
    (Linderman et al. 2019) but with linear interpolation. On 10,000 recordings that takes under half of openTSNE's
    time, for as good a map.
    """
    count = len(neighbours)
    if count < 4:
        return start
    affinities = _affinities(neighbours)
    rows, columns = np.repeat(np.arange(count), np.diff(affinities.indptr)), affinities.indices.astype(np.intp)
    pulls = affinities.copy()
    jitter = np.random.default_rng(0).normal(scale=1e-2, size=start.shape)
    points = (1e-2 * (start / (start[:, 0].std() or 1) + jitter)).astype(np.float32)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    for step in range(rounds):
        exaggeration, momentum = (12, 0.5) if step < rounds // 4 else (1, 0.8)
        # Among few points the exaggerated pull draws all into one, so they are kept from shrinking further.
        points -= points.mean(axis=0)
        if exaggeration > 1:
            points *= max(1, 1e-2 / points.std())
        elif step == rounds // 4:
            points += (1e-1 * jitter).astype(np.float32)
        across, up = (axis[rows] - axis[columns] for axis in points.T.copy())
        squares = across**2 + up**2
        repulsion, total, softening = (_repulsion if count <= MOST_EXACT else _grid_repulsion)(points)
        # The grid blurs what is close. Between neighbours the exact repulsion is put back, or they would pile up.
        kernel, blurred = 1 / (1 + squares), 1 / (1 + softening + squares)
        total += float((kernel - blurred).sum())
        pulls.data = exaggeration * affinities.data * kernel - (kernel**2 - blurred**2) / total
        gradient = pulls.sum(axis=1)[:, None] * points - pulls @ points - repulsion / total
        gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        velocity = np.clip(momentum * velocity - count / exaggeration * gains * gradient, -3, 3)
        points = (points + velocity).astype(np.float32)
    return points


def _affinities(neighbours: Neighbours) -> sparse.csr_array:
    """Symmetric Gaussian affinities that sum to 1, each recording's width found by bisection."""
    count = len(neighbours)
    others, squares = neighbours.others[:, :NEAREST], neighbours.distances[:, :NEAREST].astype(float) ** 2
    squares -= squares[:, :1]
    squares /= np.maximum(squares.mean(axis=1, keepdims=True), 1e-30)
    entropy, log_precision = np.log(min(20, max(1.5, (count - 1) / 3))), np.zeros((count, 1))
    for change in 8 * 0.5 ** np.arange(16):
        chances = np.exp(-squares * np.exp(log_precision))
        chances /= chances.sum(axis=1, keepdims=True)
        too_wide = -(chances * np.log(chances + 1e-30)).sum(axis=1, keepdims=True) > entropy
        log_precision += np.where(too_wide, change, -change)
    rows = np.repeat(np.arange(count), others.shape[1])
    directed = sparse.csr_array((chances.ravel().astype(np.float32), (rows, others.ravel())), shape=(count, count))
    return (directed + directed.T) / np.float32(2 * count)


def _repulsion(points: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The force on each point, the sum of the kernel over all pairs, and what was added to each squared distance."""
    kernel = 1 / (1 + cdist(points, points, "sqeuclidean"))
    return (kernel**2).sum(axis=1, keepdims=True) * points - kernel**2 @ points, float(kernel.sum()) - len(points), 0.0


def _grid_repulsion(points: np.ndarray) -> tuple[np.ndarray, float, float]:
    low, span = points.min(axis=0), float(np.ptp(points, axis=0).max())
    # Sizes come from short ladders so that the kernels' transforms are reused from step to step.
    size = 32 * int(np.clip(np.ceil(span / 12), 1, 10))
    cell = 1.1 ** int(np.ceil(np.log(max(span, 1e-3) / (size - 2)) / np.log(1.1)))
    place = (points - low) / cell
    corner = place.astype(int)
    x, y = (place - corner).T
    cells = corner @ [size, 1] + np.array([[0], [1], [size], [size + 1]])
    shares = np.array([(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y])
    density = np.bincount(cells.ravel(), shares.ravel(), size**2).reshape(size, size).astype(np.float32)
    padded = (2 * size, 2 * size)
    fields = fft.irfft2(fft.rfft2(density, padded) * _kernels(size, cell), padded)[:, :size, :size].reshape(3, -1)
    felt = (fields[:, cells] * shares).sum(axis=1)
    softening = 4 * cell**2
    return felt[1:].T, max(float(felt[0].sum()) - len(points) / (1 + softening), 1.0), softening


@lru_cache(maxsize=1)
def _kernels(size: int, cell: float) -> np.ndarray:
    """Transforms of the Student kernel, softened over two cells, and of its two components of force."""
    offsets = fft.fftfreq(2 * size, 1 / (2 * size * cell)).astype(np.float32)
    x, y = np.meshgrid(offsets, offsets, indexing="ij")
    kernel = 1 / (1 + 4 * cell**2 + x**2 + y**2)
    return fft.rfft2(np.array([kernel, x * kernel**2, y * kernel**2]))


def neighbour_angles(apart: np.ndarray) -> np.ndarray:
    """Angles in radians for a recording's neighbours, given the square of distances among them.

    They stand around the circle in the leaf order of average linkage that keeps adjacent ones most alike (Bar-Joseph
    et al. 2001), with wider gaps between the less alike. The first neighbour is at angle 0.
    """
    count = len(apart)
    if count < 3:
        return np.pi * np.arange(count)
    order = leaves_list(linkage(squareform(np.maximum(apart, 0), checks=False), "average", optimal_ordering=True))
    gaps = apart[order, np.roll(order, 1)].astype(float) ** 2
    gaps += gaps.mean() / 2 or 1
    angles = (2 * np.pi * np.cumsum(gaps) / gaps.sum())[np.argsort(order)]
    return (angles - angles[0]) % (2 * np.pi)
