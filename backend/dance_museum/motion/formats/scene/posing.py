"""From a figure's translations, rotations and scales to a skeleton, whose joints only turn and move.

Each array has a row for every frame, or one row if it is fixed.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.formats.scene.figures import Figure
from dance_museum.motion.formats.scene.graph import ROTATION, SCALE, TRANSLATION, SceneNode
from dance_museum.motion.skeleton import Node, Skeleton
from dance_museum.motion.transforms import check_numbers, skeleton_from_series, turned_axes, unit_quaternions
from dance_museum.motion.vectors import magnitude

_UNTURNED = np.array([[0, 0, 0, 1]], np.float32)
#: Scales that differ by less than this part are the same.
_EVEN = 1e-3
#: In a symmetrical pose nearly every joint has a twin within this part of the figure's size.
_SYMMETRY = 0.015

#: A node's `TRANSLATION`, `ROTATION` or `SCALE`.
Series = Callable[[int, int], np.ndarray]


def pose_figure(scene: Sequence[SceneNode], figure: Figure, series: Series, frames: int) -> Skeleton:
    """Every joint is where the scene puts it, and the skeleton's zero pose is the one in which it was rigged."""
    places, rotations = _without_scale(scene, figure, series)
    number = {index: count for count, index in enumerate(figure.nodes)}
    nodes = [Node(" ".join(scene[index].name.split()), number.get(scene[index].parent, -1)) for index in figure.nodes]
    for rest in _rest_poses(scene, figure):
        above = [_UNTURNED if node.parent < 0 else rest[node.parent] for node in nodes]
        moved = [place @ turned_axes(turn)[..., 0] for place, turn in zip(places, above, strict=True)]
        if _is_symmetrical(nodes, moved):
            places = moved
            rotations = [
                rotation @ quaternions.multiply(quaternions.multiply(before, np.eye(4, dtype=np.float32)), after)
                for rotation, before, after in zip(rotations, above, map(quaternions.inverse, rest), strict=True)
            ]
            break
    check_numbers(*places)
    return skeleton_from_series(nodes, frames, places, rotations)


def _without_scale(
    scene: Sequence[SceneNode], figure: Figure, series: Series
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Places and rotations on the parent, with the root's in the world.

    A node's matrix in the world is the product of the rotations down to it, times a stretch M. With its own rotation
    R and scale S, M = R⁻¹ M' R S and its place is M' t, where M' is its parent's. While scales are even, M is a number.
    """
    stretches = {-1: np.ones((1, 1), np.float32)}
    places, rotations = [], []
    for index in figure.carriers + figure.nodes:
        translation, rotation, scale = (series(index, part) for part in (TRANSLATION, ROTATION, SCALE))
        rotation, scale = _unmirrored(rotation, scale)
        stretch = stretches[scene[index].parent]
        if stretch.ndim == 2:
            places.append(stretch * translation)
        else:
            places.append((stretch @ translation[..., None])[..., 0])
            back = turned_axes(rotation).transpose(2, 0, 1)
            stretch = back @ stretch @ back.swapaxes(1, 2)
        if stretch.ndim == 2 and (np.abs(scale - scale[:, :1]) <= _EVEN * np.abs(scale[:, :1])).all():
            stretches[index] = stretch * (scale[:1, :1] if np.ptp(scale) <= _EVEN * abs(scale[0, 0]) else scale[:, :1])
        else:
            matrix = stretch[..., None] * np.eye(3, dtype=np.float32) if stretch.ndim == 2 else stretch
            stretches[index] = matrix * scale[:, None]
        rotations.append(rotation)
    for _ in figure.carriers:
        place, rotation = places.pop(0), rotations.pop(0)
        places[0] = place + quaternions.rotate(rotation, places[0])
        rotations[0] = quaternions.multiply(rotation, rotations[0])
    return places, rotations


def _unmirrored(rotation: np.ndarray, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same transform with three scales of one sign: turning two signs over is half a turn about the third axis."""
    negative = scale < 0
    if not negative.any():
        return rotation, scale
    mirrors = negative.sum(axis=1, keepdims=True) % 2 == 1
    flipped = negative ^ mirrors
    turned = flipped.any(axis=1, keepdims=True)
    half_turn = np.hstack([turned & ~flipped, ~turned]).astype(np.float32)
    return quaternions.multiply(rotation, half_turn), np.where(flipped, -scale, scale)


def _rest_poses(scene: Sequence[SceneNode], figure: Figure) -> Iterator[list[np.ndarray]]:
    """Each node's rotation in the world: as its mesh was bound, as the scene was saved, and with its angles at zero."""
    members = [scene[index] for index in figure.nodes]

    def posed(bound: bool = False, neutral: bool = False) -> list[np.ndarray]:
        world = {-1: _UNTURNED}
        for index in figure.carriers + figure.nodes:
            node = scene[index]
            if bound and node.bound is not None:
                world[index] = rotation_and_scale(node.bound)[0][None]
            else:
                rotation = node.neutral if neutral and node.neutral is not None else node.rest[ROTATION]
                rotation, _ = _unmirrored(unit_quaternions(rotation[None]), node.rest[SCALE][None])
                world[index] = quaternions.multiply(world[node.parent], rotation)
        return [world[index] for index in figure.nodes]

    if any(node.bound is not None for node in members):
        yield posed(bound=True)
    yield posed()
    if any(node.neutral is not None and node.neutral[:3].any() for node in members):
        yield posed(neutral=True)


def rotation_and_scale(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The quaternion (4,) and the scales (3,) of a matrix (3, 3) without shear."""
    scale = magnitude(matrix.T) * (-1 if np.linalg.det(matrix) < 0 else 1)
    axes = matrix / scale if scale.all() else np.eye(3)
    return quaternions.from_axes(*axes.T).astype(np.float32), scale.astype(np.float32)


def _is_symmetrical(nodes: Sequence[Node], places: Sequence[np.ndarray]) -> bool:
    """Whether the zero pose is its own mirror image, as a T-pose is and a moment of a dance is not."""
    points = np.zeros((len(nodes), 3))
    for index, node in enumerate(nodes[1:], 1):
        is_rigid = magnitude(places[index] - places[index][0]).max() <= 0.05 * magnitude(places[index][0])
        points[index] = points[node.parent] + is_rigid * places[index][0]
    sizes = np.ptp(points, axis=0)
    for axis in np.flatnonzero(sizes > 0.2 * sizes.max()):
        mirrored = points.copy()
        mirrored[:, axis] = points[:, axis].min() + points[:, axis].max() - points[:, axis]
        if (
            np.quantile(magnitude(points[:: len(points) // 200 + 1, None] - mirrored).min(axis=1), 0.9)
            < _SYMMETRY * sizes.max()
        ):
            return True
    return False
