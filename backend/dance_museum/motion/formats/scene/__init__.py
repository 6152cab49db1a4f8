"""From an animated scene to takes of skeletons, for every format that stores a scene."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dance_museum.motion.capture import Take
from dance_museum.motion.formats.scene.figures import Figure, find_figures
from dance_museum.motion.formats.scene.graph import ROTATION, SCALE, TRANSLATION, Clip, Curve, Kind, SceneNode
from dance_museum.motion.formats.scene.posing import pose_figure, rotation_and_scale
from dance_museum.motion.formats.scene.sampling import Timeline, sample, timeline, varies
from dance_museum.motion.limits import MAX_DANCERS, Allowance, CaptureError, check_skeletons
from dance_museum.motion.transforms import check_numbers, unit_quaternions

__all__ = [
    "ROTATION",
    "SCALE",
    "TRANSLATION",
    "Clip",
    "Curve",
    "Kind",
    "SceneNode",
    "rotation_and_scale",
    "scene_takes",
]

#: A joint that turns by less than about half a degree, or shifts by this part of its offset, has not moved.
_STIRRING = 0.004
#: What a joint costs in each take, in frames, however short the take is.
_LEAST_FRAMES = 200


class _Plan(NamedTuple):
    clip: Clip
    cast: list[Figure]
    clock: Timeline


@np.errstate(all="ignore")
def scene_takes(scene: Sequence[SceneNode], clips: Sequence[Clip]) -> list[Take]:
    """A take for each clip, with the figures that move in it. If none ever does, the first clip that poses one."""
    if not any(clip.curves for clip in clips):
        raise CaptureError(
            "The file holds a 3D model, but no animation. "
            "Export it again with its animation included, and baked onto the skeleton."
        )
    figures = find_figures(scene, clips)
    if not figures:
        raise CaptureError(
            "The file's animation moves no skeleton, only separate objects such as cameras, props or markers. "
            "Export it again with the movement baked onto the skeleton or, if it is of markers, as C3D."
        )
    _check(scene, clips, frozenset().union(*(figure.members for figure in figures)))
    casts = list(_casts(clips, figures, _moves)) or [next(_casts(clips, figures, lambda _: True))]
    allowance, plans = Allowance(), []
    for clip, cast in casts:
        members = frozenset().union(*(figure.members for figure in cast))
        curves = [curve for (node, part), curve in clip.curves.items() if node in members and part != SCALE]
        clock = timeline(clip, [curve for curve in curves if varies(curve)] or curves)
        allowance.spend(7 * max(clock.frames, _LEAST_FRAMES) * sum(len(figure.members) for figure in cast))
        check_skeletons(sum(len(figure.nodes) for figure in cast), 0, len(cast))
        plans.append(_Plan(clip, cast, clock))
    return [_take(scene, each) for each in ([plans] if _are_partners(plans) else [[plan] for plan in plans])]


def _check(scene: Sequence[SceneNode], clips: Sequence[Clip], members: frozenset[int]) -> None:
    check_numbers(np.concatenate([values for index in members for values in scene[index].rest]))
    for curve in (curve for clip in clips for (node, _), curve in clip.curves.items() if node in members):
        check_numbers(curve.times, curve.values, *([] if curve.slopes is None else [curve.slopes]))
        if (np.diff(curve.times) < 0).any():
            raise CaptureError("The file is damaged: the keys of its animation are out of order.")


def _casts(
    clips: Sequence[Clip], figures: Sequence[Figure], counts: Callable[[Curve], bool]
) -> Iterator[tuple[Clip, list[Figure]]]:
    for clip in clips:
        nodes = {node for (node, part), curve in clip.curves.items() if part != SCALE and counts(curve)}
        if cast := [figure for figure in figures if not nodes.isdisjoint(figure.members)]:
            yield clip, cast


def _are_partners(plans: Sequence[_Plan]) -> bool:
    """Blender writes a clip for each dancer. Clips of different figures on the very same frames are one take."""
    roots = [figure.nodes[0] for plan in plans for figure in plan.cast]
    return len(set(roots)) == len(roots) <= MAX_DANCERS and len({plan.clock for plan in plans}) == 1


def _moves(curve: Curve) -> bool:
    values = curve.values
    change = np.abs(values - values[0]).max(axis=1)
    if values.shape[1] == 4:
        change = np.minimum(change, np.abs(values + values[0]).max(axis=1))
    return bool(change.max() > _STIRRING * np.abs(values[0]).max() + 1e-5)


def _take(scene: Sequence[SceneNode], plans: Sequence[_Plan]) -> Take:
    skeletons = [
        pose_figure(scene, figure, partial(_series, scene, clip, clock), clock.frames)
        for clip, cast, clock in plans
        for figure in cast
    ]
    names = dict.fromkeys(" ".join(plan.clip.name.split()) for plan in plans)
    return Take(skeletons, plans[0].clock.frame_rate, ", ".join(filter(None, names)))


def _series(scene: Sequence[SceneNode], clip: Clip, clock: Timeline, node: int, part: int) -> np.ndarray:
    curve = clip.curves.get((node, part))
    if curve and varies(curve):
        return sample(curve, clock)
    fixed = curve.values[:1] if curve else scene[node].rest[part][None]
    return unit_quaternions(fixed) if part == ROTATION else fixed
