"""A BVH file as it was recorded: its skeletons, and where their joints are in each frame."""

import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dance_museum.motion.body import FRAME_RATE
from dance_museum.motion.hierarchy import Node, parse_header
from dance_museum.motion.limits import (
    MAX_BYTES,
    MAX_FRAME_RATE,
    MAX_SECONDS,
    MAX_VALUES,
    CaptureError,
    check_frame_rate,
)
from dance_museum.motion.rows import parse_rows

_CHUNK_FRAMES = 2048
_UNTURNED = np.eye(3, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Skeleton:
    """One ROOT. `nodes` are its joints and End Sites, parents first; `values` is the file's (frames, channels)."""

    nodes: list[Node]
    values: np.ndarray

    @property
    def frames(self) -> int:
        return len(self.values)

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes if not node.is_end)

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
        end = top
        while self.children[end]:
            end = self.children[end][-1]
        return list(range(top + 1, end + 1))

    def fork(self, first: int, second: int) -> int:
        """The deepest node that two nodes share on their way from the root."""
        return max(set(self.lineages[first]) & set(self.lineages[second]))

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
        channels = np.ascontiguousarray(self.values[frames].T)
        needed = range(len(self.nodes)) if wanted is None else sorted({i for n in wanted for i in self.lineages[n]})
        world = np.empty((len(self.nodes), 4, 3, channels.shape[1]), np.float32)
        turns = self._local_rotations(channels, needed)
        for index in needed:
            node, transform = self.nodes[index], world[index]
            parent = world[node.parent] if index else (np.eye(4, 3, dtype=np.float32) @ turn.T)[..., None]
            if index in turns:
                np.einsum("ikf,kjf->ijf", turns[index], parent[:3], out=transform[:3])
            else:
                transform[:3] = parent[:3]
            if node.positions:
                shift = np.repeat(self._fixed_offsets[index, :, None], channels.shape[1], axis=1)
                for axis, column in node.positions:
                    shift[axis] += channels[column]
                np.einsum("kf,kjf->jf", shift, parent[:3], out=transform[3])
            else:
                transform[3] = np.einsum("k,kjf->jf", self._fixed_offsets[index], parent[:3])
            transform[3] += parent[3]
        return world

    def _local_rotations(self, channels: np.ndarray, needed: Sequence[int]) -> dict[int, np.ndarray]:
        """The images of the three axes, (3, 3, frames), for each node that turns."""
        by_order = defaultdict(list)
        for index in needed:
            if rotations := self.nodes[index].rotations:
                by_order[tuple(axis for axis, _ in rotations)].append(index)
        turns: dict[int, np.ndarray] = {}
        for order, members in by_order.items():
            angles = channels[np.array([[column for _, column in self.nodes[i].rotations] for i in members]).T]
            angles *= np.float32(np.pi / 180)
            matrices = _euler_matrices(order, np.cos(angles), np.sin(angles))
            turns.update(zip(members, matrices.transpose(2, 0, 1, 3), strict=True))
        return turns

    @cached_property
    def _fixed_offsets(self) -> np.ndarray:
        """What position channels are added to: nothing, unless replacing OFFSET would collapse the bones."""
        offsets = np.array([node.offset for node in self.nodes], np.float32)
        sample = self.values[:: max(1, self.frames // 16)]
        collapses = {}
        for index, node in enumerate(self.nodes[1:], 1):
            if node.positions and (stated := sum(node.offset[axis] ** 2 for axis, _ in node.positions)):
                measured = np.square(sample[:, [column for _, column in node.positions]]).sum() / len(sample)
                collapses[index] = measured < 0.1 * stated
        all_add = sum(collapses.values()) > len(collapses) / 2
        for index, node in enumerate(self.nodes):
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


@dataclass(frozen=True, eq=False)
class Capture:
    format: str
    skeletons: list[Skeleton]
    #: The rate in use, and the file's own (0 where it states none).
    frame_rate: float
    stated_frame_rate: float
    declared_frames: int | None
    #: (frames,), true where values were missing and have been filled in.
    gaps: np.ndarray
    last_row_cut: bool

    @property
    def frames(self) -> int:
        return len(self.gaps)

    def timed(self, frame_rate: float | None = None) -> "Capture":
        """The capture at a corrected rate, or else at its own. Raises `CaptureError` if it cannot be read at it."""
        check_frame_rate(frame_rate)
        frame_rate = frame_rate or self.frame_rate
        if not frame_rate:
            raise CaptureError("The file states no usable Frame Time. Unless it is cut short, set its frame rate.")
        if frame_rate > MAX_FRAME_RATE:
            raise CaptureError(
                f"The file states {frame_rate:.4g} frames a second, above the limit of {MAX_FRAME_RATE:,}. "
                "If that is wrong, set its frame rate."
            )
        if self.frames > MAX_SECONDS * frame_rate:
            raise CaptureError(
                f"The capture lasts longer than the limit of {MAX_SECONDS // 3600} hours at {frame_rate:.3g} frames "
                "a second (if that rate is wrong, set the frame rate)."
            )
        # Frames that resampling adds cost as much as those in the file.
        if 3 * sum(len(each.nodes) for each in self.skeletons) * self.frames * FRAME_RATE / frame_rate > MAX_VALUES:
            raise CaptureError(
                f"The capture has so many joints and frames that it passes the limit of {MAX_VALUES:,} numbers."
            )
        return replace(self, frame_rate=frame_rate)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise CaptureError(f"The file is larger than the limit of {MAX_BYTES // 10**6:,} MB.")


def read_capture(data: bytes) -> Capture:
    """A file as it was recorded, with any skeletons, human or not. Raises `CaptureError`."""
    if not isinstance(data, bytes | bytearray):
        raise TypeError(f"expected a file's bytes, as from Path.read_bytes(), got {type(data).__name__}")
    check_size(len(data))
    data = _as_utf8(data)
    header = parse_header(data)
    stated = _rate(header.frame_time)
    with np.errstate(over="ignore"):
        rows = parse_rows(data, header)
    skeletons = [Skeleton(nodes, rows.values) for nodes in header.skeletons]
    return Capture("bvh", skeletons, stated, stated, header.declared_frames, rows.gaps, rows.last_row_cut)


def parse_bvh(data: bytes, frame_rate: float | None = None) -> Capture:
    """`read_capture`, with a rate that can be used. `frame_rate` overrides the file's."""
    return read_capture(data).timed(frame_rate)


def joint_names(head: bytes) -> list[tuple[str, ...]]:
    """Each skeleton's joints, from the first `MAX_HEADER_BYTES` of a file. Raises `CaptureError`."""
    return [tuple(node.name for node in nodes if not node.is_end) for nodes in parse_header(_as_utf8(head)).skeletons]


def _as_utf8(data: bytes) -> bytes:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16", errors="replace").encode() if is_utf16 else data


def _rate(frame_time: float | None) -> float:
    """Frames a second. A Frame Time of 0.008333 is a rounded 1/120."""
    if not frame_time or frame_time < 1e-12:
        return 0.0
    rate = 1 / frame_time
    return float(round(rate)) if abs(rate - round(rate)) < 2e-4 * rate else rate
