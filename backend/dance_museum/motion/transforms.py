"""Skeletons from plain arrays, for a format that stores quaternions, matrices or positions alone.

Rotations are quaternions (frames, nodes, 4) in x, y, z, w order, or matrices (frames, nodes, 3, 3) that turn column
vectors and do not scale them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.limits import MAX_MAGNITUDE, CaptureError
from dance_museum.motion.skeleton import Node, Skeleton, name_uniquely
from dance_museum.motion.tracks import Tracks
from dance_museum.motion.vectors import magnitude

#: A smaller change, in radians or in lengths of the bone, is the rounding of a change of coordinates.
_ROUNDING = 2e-5


def skeleton_from_local(
    nodes: Sequence[Node], places: np.ndarray, rotations: np.ndarray, tracks: Tracks | None = None
) -> Skeleton:
    """From each node's place, (frames, nodes, 3), and rotation as its parent sees them."""
    _check(nodes, places, rotations)
    return _skeleton(nodes, places, _as_quaternions(rotations), tracks)


def skeleton_from_world(
    nodes: Sequence[Node], positions: np.ndarray, rotations: np.ndarray | None = None, tracks: Tracks | None = None
) -> Skeleton:
    """From each node's position in the world, (frames, nodes, 3), and its rotation there if that is known."""
    _check(nodes, positions, rotations)
    parents = [node.parent for node in nodes[1:]]
    places = positions.astype(np.float32)
    places[:, 1:] = positions[:, 1:] - positions[:, parents]
    if rotations is not None:
        rotations = _as_quaternions(rotations)
        back = quaternions.inverse(rotations[:, parents])
        places[:, 1:] = quaternions.rotate(back, places[:, 1:])
        rotations[:, 1:] = quaternions.multiply(back, rotations[:, 1:])
    return _skeleton(nodes, places, rotations, tracks)


def _check(nodes: Sequence[Node], places: np.ndarray, rotations: np.ndarray | None) -> None:
    if not nodes or nodes[0].parent != -1 or not all(0 <= node.parent <= last for last, node in enumerate(nodes[1:])):
        raise ValueError("expected one root, and every other node after its parent")
    size = (len(places), len(nodes))
    if places.shape != (*size, 3):
        raise ValueError(f"expected positions (frames, {len(nodes)}, 3), got {places.shape}")
    if rotations is not None and rotations.shape not in ((*size, 4), (*size, 3, 3)):
        raise ValueError(f"expected rotations {(*size, 4)} or {(*size, 3, 3)}, got {rotations.shape}")
    if not len(places):
        raise CaptureError("The file holds a skeleton but no frames of motion.")
    check_numbers(*(values for values in (places, rotations) if values is not None))


def _as_quaternions(rotations: np.ndarray) -> np.ndarray:
    if rotations.ndim == 4:
        rotations = quaternions.from_axes(*rotations.transpose(3, 2, 0, 1))
    return unit_quaternions(rotations.astype(np.float32))


def _skeleton(
    nodes: Sequence[Node], places: np.ndarray, rotations: np.ndarray | None, tracks: Tracks | None
) -> Skeleton:
    by_node = np.ascontiguousarray(places.swapaxes(0, 1), np.float32)
    turns = None if rotations is None else list(np.ascontiguousarray(rotations.swapaxes(0, 1)))
    return skeleton_from_series(nodes, len(places), list(by_node), turns, tracks)


def skeleton_from_series(
    nodes: Sequence[Node],
    frames: int,
    places: Sequence[np.ndarray],
    rotations: Sequence[np.ndarray] | None,
    tracks: Tracks | None = None,
) -> Skeleton:
    """From each node's own places, (frames, 3), and unit quaternions, (frames, 4). What is fixed may have one row."""
    nodes, tracks = [replace(node) for node in nodes], tracks or Tracks()
    name_uniquely(nodes)
    tracks.check(frames, len(nodes))
    return Skeleton(nodes, _Transforms(frames, places, rotations), np.arange(frames), tracks)


def check_numbers(*arrays: np.ndarray) -> None:
    if not all((np.abs(values) <= MAX_MAGNITUDE).all() for values in arrays):
        raise CaptureError("The motion holds values that are not usable numbers.")


def unusable(values: np.ndarray) -> np.ndarray:
    """For each of the places (keys, 3) or quaternions (keys, 4), whether it is none."""
    squares = np.einsum("fk,fk->f", values, values)
    return ~(squares <= MAX_MAGNITUDE**2) | ((squares == 0) & (values.shape[1] == 4))


def filled(times: np.ndarray, values: np.ndarray, lost: np.ndarray) -> np.ndarray:
    """Places or quaternions with the `lost` ones blended from either side, the shortest way. Not all may be lost."""
    if not lost.any():
        return values
    is_rotation, values = values.shape[1] == 4, values.copy()
    known = quaternions.continuous(quaternions.normalized(values[~lost])) if is_rotation else values[~lost]
    blended = np.column_stack([np.interp(times[lost], times[~lost], column) for column in known.T])
    values[lost] = quaternions.normalized(blended) if is_rotation else blended
    return values


def unit_quaternions(rotations: np.ndarray) -> np.ndarray:
    if not magnitude(rotations).all():
        raise CaptureError("The motion holds rotations that are all zeros.")
    return quaternions.normalized(rotations)


def turned_axes(rotation: np.ndarray) -> np.ndarray:
    """The images of the three axes, (3, 3, frames), under quaternions (frames, 4)."""
    x, y, z, w = np.ascontiguousarray(rotation.T) * np.float32(2**0.5)
    xx, yy, zz, xy, xz, yz, xw, yw, zw = x * x, y * y, z * z, x * y, x * z, y * z, x * w, y * w, z * w
    return np.array([[1 - yy - zz, xy + zw, xz - yw], [xy - zw, 1 - xx - zz, yz + xw], [xz + yw, yz - xw, 1 - xx - yy]])


@dataclass(frozen=True, eq=False)
class _Transforms:
    """`Poses` from places and quaternions, as each node's parent sees them."""

    frames: int
    places: Sequence[np.ndarray]
    rotations: Sequence[np.ndarray] | None

    def local(self, frames: np.ndarray, nodes: Sequence[int]) -> Iterator[tuple[np.ndarray | None, np.ndarray]]:
        for node in nodes:
            axes = None if self.rotations is None else turned_axes(self.rotations[node].take(frames, 0, mode="clip"))
            place = self.places[node]
            yield axes, place[0] if len(place) == 1 else place.take(frames, 0).T

    def is_placed(self, node: int) -> bool:
        return self.rotations is None or bool((self.places[node] != self.places[node][0]).any())

    def changes(self, nodes: Sequence[int]) -> np.ndarray:
        changed = np.zeros(self.frames - 1, bool)
        size = max((magnitude(self.places[node]).max() for node in nodes), default=0)
        for node in nodes:
            if len(places := self.places[node]) > 1:
                changed |= magnitude(np.diff(places, axis=0)) > _ROUNDING * size
            if self.rotations is not None and len(turns := self.rotations[node]) > 1:
                changed |= magnitude(np.diff(quaternions.continuous(turns), axis=0)) > _ROUNDING / 2
        return changed
