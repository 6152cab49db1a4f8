"""What a BVH skeleton's columns mean: turns by Euler angles in any order, and places."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dance_museum.motion.formats.bvh.hierarchy import Block


class Channels:
    """The `Poses` of one ROOT. `values` is the whole file's (frames, channels)."""

    def __init__(self, nodes: Sequence[Block], values: np.ndarray) -> None:
        self.nodes, self.values = nodes, values
        columns = self._columns(range(len(nodes)))
        #: Posing reads no other skeleton's columns, or a group would cost the square of its size.
        self.own = slice(min(columns, default=0), max(columns, default=0) + 1)
        self.offsets = _fixed_offsets(nodes, values)

    def local(self, frames: np.ndarray, nodes: Sequence[int]) -> Iterator[tuple[np.ndarray | None, np.ndarray]]:
        channels = np.ascontiguousarray(self.values[frames, self.own].T)
        turns = self._turns(channels, nodes)
        for index in nodes:
            place = self.offsets[index]
            if positions := self.nodes[index].positions:
                place = np.repeat(place[:, None], len(frames), axis=1)
                for axis, column in positions:
                    place[axis] += channels[column - self.own.start]
            yield turns.get(index), place

    def is_placed(self, node: int) -> bool:
        return bool(self.nodes[node].positions)

    def changes(self, nodes: Sequence[int]) -> np.ndarray:
        values = self.values[:, self._columns(nodes)]
        return np.count_nonzero(values[1:] != values[:-1], axis=1) > 0

    def _columns(self, nodes: Sequence[int]) -> list[int]:
        return [column for index in nodes for _, column in self.nodes[index].rotations + self.nodes[index].positions]

    def _turns(self, channels: np.ndarray, nodes: Sequence[int]) -> dict[int, np.ndarray]:
        """The images of the three axes, (3, 3, frames), for each node that turns."""
        by_order = defaultdict(list)
        for index in nodes:
            if rotations := self.nodes[index].rotations:
                by_order[tuple(axis for axis, _ in rotations)].append(index)
        turns: dict[int, np.ndarray] = {}
        for order, members in by_order.items():
            columns = np.array([[column for _, column in self.nodes[index].rotations] for index in members])
            angles = channels[columns.T - self.own.start]
            angles *= np.float32(np.pi / 180)
            matrices = _euler_matrices(order, np.cos(angles), np.sin(angles))
            turns.update(zip(members, matrices.transpose(2, 0, 1, 3), strict=True))
        return turns


def _fixed_offsets(nodes: Sequence[Block], values: np.ndarray) -> np.ndarray:
    """What position channels are added to: nothing, unless replacing OFFSET would collapse the bones."""
    offsets = np.array([node.offset for node in nodes], np.float32)
    # The first frame may be a calibration pose.
    sample = values[min(1, len(values) - 1) :: max(1, len(values) // 16)]
    collapses = {}
    for index, node in enumerate(nodes[1:], 1):
        if node.positions and (stated := sum(node.offset[axis] ** 2 for axis, _ in node.positions)):
            measured = np.square(sample[:, [column for _, column in node.positions]]).sum() / len(sample)
            collapses[index] = measured < 0.1 * stated
    all_add = sum(collapses.values()) > len(collapses) / 2
    for index, node in enumerate(nodes):
        if not (index in collapses and (all_add or collapses[index])):
            for axis, _ in node.positions:
                offsets[index, axis] = 0
    return offsets


def _euler_matrices(order: tuple[int, ...], cos: np.ndarray, sin: np.ndarray) -> np.ndarray:
    """Axis images (3, 3, ...) of intrinsic turns about the axes in `order`, from their angles' cosines and sines."""
    axes = np.empty((3, 3, *cos.shape[1:]), np.float32)
    if sorted(order) == [0, 1, 2]:
        # Written out, the usual case takes a third of the work of three turns in a row.
        i, j, k = order
        (c1, c2, c3), (s1, s2, s3) = cos, sin if (j - i) % 3 == 1 else -sin
        c1c3, s1s3, c1s3, s1c3 = c1 * c3, s1 * s3, c1 * s3, s1 * c3
        axes[i, i], axes[i, j], axes[i, k] = c2 * c3, c1s3 + s1c3 * s2, s1s3 - c1c3 * s2
        axes[j, i], axes[j, j], axes[j, k] = -c2 * s3, c1c3 - s1s3 * s2, s1c3 + c1s3 * s2
        axes[k, i], axes[k, j], axes[k, k] = s2, -s1 * c2, c1 * c2
        return axes
    axes[:] = np.eye(3)[..., None, None]
    for axis, c, s in zip(order, cos, sin, strict=True):
        j, k = (axis + 1) % 3, (axis + 2) % 3
        axes[j], axes[k] = c * axes[j] + s * axes[k], c * axes[k] - s * axes[j]
    return axes
