"""Motifs, the k-means centres of a collection's words, and signatures, a recording's tf-idf weights over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist, pdist
from threadpoolctl import threadpool_limits

from dance_museum.similarity.projection import nearest_columns

#: Stands for the motif of a word in a weak stretch.
NO_MOTIF = -1
_CLUSTERED_WORDS = 40_000
_ROUNDS = 12
_SOFTNESS = 0.1


def _closeness(words: np.ndarray, motifs: np.ndarray) -> np.ndarray:
    """Minus half the squared distance, but for a constant in each row."""
    scores = words @ motifs.T
    scores -= np.square(motifs).sum(axis=1) / 2
    return scores


def _k_means(words: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    # Imported here, so that a site, which only uses a model, stays small.
    from sklearn.cluster import KMeans

    words = words[random.permutation(len(words))[:_CLUSTERED_WORDS]]
    distinct = np.unique(words[: 4 * count], axis=0, return_index=True)[1]
    start = words[np.sort(distinct)[:count]]
    # Threads would add up the centres in no fixed order, and a seed would not give the same model twice.
    with threadpool_limits(1, "openmp"):
        return KMeans(len(start), init=start, n_init=1, max_iter=_ROUNDS).fit(words).cluster_centers_


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`motifs` is (motifs, dimensions), and `rarity` each one's inverse document frequency."""

    motifs: np.ndarray
    rarity: np.ndarray
    shared_by: int

    @classmethod
    def of(cls, recordings: list[np.ndarray], most: int, shared_by: int, random: np.random.Generator) -> "Vocabulary":
        """From each recording's embedded words."""
        words = np.concatenate(recordings)
        motifs = _k_means(words, min(most, round(2 * np.sqrt(len(words)))), random)
        unweighted = cls(motifs, np.ones(len(motifs), np.float32), shared_by)
        users = np.sum([unweighted.signature(own) > 0 for own in recordings], axis=0)
        # Smoothed, so that a motif used by every recording, as in a museum of one, still has weight.
        return cls(motifs, (np.log((1 + len(recordings)) / (1 + users)) + 1).astype(np.float32), shared_by)

    def __len__(self) -> int:
        return len(self.motifs)

    @cached_property
    def ground(self) -> np.ndarray:
        """The distance between each two motifs: what moving weight between them costs."""
        return cdist(self.motifs, self.motifs)

    @cached_property
    def variant_distance(self) -> float:
        """Two motifs this near are variants of one: they are among the nearest twentieth of all pairs."""
        return float(np.quantile(pdist(self.motifs), 0.05)) if len(self) > 1 else 0.0

    @cached_property
    def order(self) -> list[int]:
        """The motifs in a line, with like ones side by side."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        return leaves_list(linkage(self.motifs, "ward")).tolist() if len(self) > 1 else [0]

    def nearest(self, words: np.ndarray) -> np.ndarray:
        """Each word's motif."""
        return _closeness(words, self.motifs).argmax(axis=1).astype(np.int16)

    def signature(self, words: np.ndarray) -> np.ndarray:
        """The tf-idf weight of each motif in these words, (motifs,), summing to 1."""
        motifs, closeness = nearest_columns(_closeness(words, self.motifs), self.shared_by)
        shares = np.exp((closeness - closeness.max(axis=1, keepdims=True)) / _SOFTNESS)
        shares /= shares.sum(axis=1, keepdims=True)
        weights = np.bincount(motifs.ravel(), shares.ravel(), len(self)) * self.rarity
        return (weights / weights.sum()).astype(np.float32)
