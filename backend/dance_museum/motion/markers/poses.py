"""A solved figure as a skeleton. It stays in axes, since a round trip through quaternions costs as much as solving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import JOINTS, PARENTS, POINTS
from dance_museum.motion.skeleton import Node, Skeleton
from dance_museum.motion.tracks import Tracks

_NODES = [Node(point, int(parent), point not in JOINTS) for point, parent in zip(POINTS, PARENTS, strict=True)]


def as_skeleton(points: np.ndarray, axes: np.ndarray, tracks: Tracks) -> Skeleton:
    """From the places (points, 3, frames) and the axes (points, 3, 3, frames) of `POINTS` in the world."""
    return Skeleton(_NODES, _Solved(points, axes), np.arange(points.shape[-1]), tracks)


@dataclass(frozen=True, eq=False)
class _Solved:
    points: np.ndarray
    axes: np.ndarray

    def local(self, frames: np.ndarray, nodes: Sequence[int]) -> Iterator[tuple[np.ndarray | None, np.ndarray]]:
        points, axes = self.points.take(frames, axis=-1), self.axes.take(frames, axis=-1)
        for node in nodes:
            if not node:
                yield axes[0], points[0]
                continue
            parent = PARENTS[node]
            turn = None if _NODES[node].is_end else np.einsum("ijf,kjf->ikf", axes[node], axes[parent])
            yield turn, np.einsum("jf,kjf->kf", points[node] - points[parent], axes[parent])

    def is_placed(self, node: int) -> bool:
        return True

    def changes(self, nodes: Sequence[int]) -> np.ndarray:
        return np.diff(self.points[list(nodes)] - self.points[PARENTS[nodes[0]]]).any(axis=(0, 1))
