"""Kinship: where a recording lies in the web of its collection's nearest neighbours.

Two steps of one dance may share no motif, yet both appear in the same longer pieces. Diffusion over the graph of
nearest neighbours (Zhou et al. 2003) finds such ties. It is computed once, among the recordings that the model is
trained on, and any other recording takes its place from the nearest of those.
"""

from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.projection import nearest_columns, unit_rows

_DIMENSIONS = 48
_PERSISTENCE = 0.98


def _neighbour_count(recordings: int) -> int:
    """More than the repeats that one step is likely to have, so that the graph reaches beyond them."""
    return int(np.clip(recordings // 10, 3, 15))


@dataclass(frozen=True, eq=False)
class Kinship:
    """`landmarks` are the training recordings as unit vectors, and `places` their diffusion coordinates."""

    landmarks: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, landmarks: np.ndarray) -> "Kinship":
        likeness = landmarks @ landmarks.T
        np.fill_diagonal(likeness, 0)
        columns, weights = nearest_columns(likeness, _neighbour_count(len(landmarks)))
        graph = np.zeros_like(likeness)
        np.put_along_axis(graph, columns, weights.clip(0), axis=1)
        graph = graph + graph.T + 1e-6
        root_degree = np.sqrt(graph.sum(axis=1))
        values, vectors = np.linalg.eigh(graph / root_degree / root_degree[:, None])
        # The last vector is the same for every recording, but for its degree.
        return cls(landmarks, unit_rows((vectors / (1 - _PERSISTENCE * values))[:, -_DIMENSIONS - 1 : -1]))

    def __call__(self, recordings: np.ndarray) -> np.ndarray:
        """The places of (recordings, dimensions) unit vectors, as unit vectors."""
        columns, likeness = nearest_columns(recordings @ self.landmarks.T, _neighbour_count(len(self.landmarks)))
        return unit_rows(np.einsum("rn,rnd->rd", likeness.clip(0) ** 3, self.places[columns]))
