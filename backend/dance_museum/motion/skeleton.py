"""One figure as it was recorded: a tree of named nodes, and where they are in each frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from dance_museum.motion.tracks import Tracks

_CHUNK_FRAMES = 2048
_UNTURNED = np.eye(3, dtype=np.float32)


@dataclass
class Node:
    name: str
    #: The index of an earlier node; -1 for the first, which is the root.
    parent: int
    #: The tip of a last bone. It has a place, but is not a joint.
    is_end: bool = False


class Poses(Protocol):
    """A skeleton's motion in whatever form its format stores it, worked out only for the frames that are asked for."""

    def local(self, frames: np.ndarray, nodes: Sequence[int]) -> Iterator[tuple[np.ndarray | None, np.ndarray]]:
        """Each node's turn and place, as its parent sees them.

        A turn is the images of the three axes, (3, 3, frames), or None. A place is (3, frames), or (3,) if it is fixed.
        """

    def is_placed(self, node: int) -> bool:
        """Whether the node's place is recorded frame by frame."""

    def changes(self, nodes: Sequence[int]) -> np.ndarray:
        """For each stored frame but the first, whether any of the nodes has moved on its parent since the last."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    """`nodes` come parents first. `shown` is the frame of `poses`, and of `tracks`, that each of its frames shows."""

    nodes: Sequence[Node]
    poses: Poses
    shown: np.ndarray
    tracks: Tracks = field(default_factory=Tracks)

    @property
    def frames(self) -> int:
        return len(self.shown)

    @property
    def joint_names(self) -> tuple[str, ...]:
        return names_of_joints(self.nodes)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes[1:], 1):
            children[node.parent].append(index)
        return children

    @cached_property
    def lineages(self) -> list[tuple[int, ...]]:
        """For each node, the path from the root down to it."""
        lineages: list[tuple[int, ...]] = [(0,)]
        for index, node in enumerate(self.nodes[1:], 1):
            lineages.append((*lineages[node.parent], index))
        return lineages

    def below(self, top: int) -> list[int]:
        """All descendants of a node, parents first."""
        return [node for child in self.children[top] for node in (child, *self.below(child))]

    def fork(self, first: int, second: int) -> int:
        """The deepest node that two nodes share on their way from the root."""
        return max(set(self.lineages[first]) & set(self.lineages[second]))

    def showing(self, frames: np.ndarray) -> "Skeleton":
        """The skeleton in some of its frames, which may repeat. No motion is copied."""
        return replace(self, shown=self.shown[frames])

    def still(self, nodes: Sequence[int]) -> np.ndarray:
        """For each frame but the first, whether all of the nodes are as in the frame before, on their parents."""
        return np.diff(np.r_[0, np.cumsum(self.poses.changes(nodes))][self.shown]) == 0

    def chunks(self) -> Iterator[slice]:
        """Runs of frames that are short enough to pose within the processor's cache."""
        step = min(_CHUNK_FRAMES, 100 * _CHUNK_FRAMES // len(self.nodes))
        return (slice(start, start + step) for start in range(0, self.frames, step))

    def world_positions(self) -> np.ndarray:
        """Where every node is, (frames, nodes, 3), in the file's units and axes."""
        positions = np.empty((len(self.nodes), 3, self.frames), np.float32)
        for frames in self.chunks():
            positions[:, :, frames] = self.pose(frames)[:, 3]
        return positions.transpose(2, 0, 1)

    def pose(
        self, frames: slice | np.ndarray, wanted: Sequence[int] | None = None, turn: np.ndarray = _UNTURNED
    ) -> np.ndarray:
        """World transforms (nodes, 4, 3, frames): the images of a node's X, Y and Z axes, then its position.

        With `wanted`, only those nodes and their ancestors are filled in. `turn` is a matrix that rotates the world.
        """
        stored = self.shown[frames]
        needed = range(len(self.nodes)) if wanted is None else sorted({i for n in wanted for i in self.lineages[n]})
        world = np.empty((len(self.nodes), 4, 3, len(stored)), np.float32)
        for index, (axes, place) in zip(needed, self.poses.local(stored, needed), strict=True):
            transform = world[index]
            parent = world[self.nodes[index].parent] if index else (np.eye(4, 3, dtype=np.float32) @ turn.T)[..., None]
            if axes is None:
                transform[:3] = parent[:3]
            else:
                np.einsum("ikf,kjf->ijf", axes, parent[:3], out=transform[:3])
            transform[3] = np.einsum("kf,kjf->jf" if place.ndim == 2 else "k,kjf->jf", place, parent[:3])
            transform[3] += parent[3]
        return world


def names_of_joints(nodes: Sequence[Node]) -> tuple[str, ...]:
    return tuple(node.name for node in nodes if not node.is_end)


def name_uniquely(nodes: Sequence[Node]) -> None:
    """A curator maps joints by name, so no two may share one. An end is named after its joint."""
    taken: set[str] = set()
    for index, node in enumerate(nodes):
        if node.is_end:
            node.name = f"{nodes[node.parent].name} end"
            continue
        while not node.name or node.name in taken:
            node.name = f"{node.name or 'joint'} ({index})"
        taken.add(node.name)
