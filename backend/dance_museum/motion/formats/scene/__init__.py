"""From an animated scene to takes of skeletons, for every format that stores a scene."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dance_museum.motion.capture import Take
from dance_museum.motion.formats.scene.figures import Figure, find_figures
from dance_museum.motion.formats.scene.gaps import lost_frames, mended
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
#: Partners' clips each last at least this part of the time that they span together.
_TOGETHER = 0.9


class _Plan(NamedTuple):
    clip: Clip
    cast: list[Figure]
    clock: Timeline


@np.errstate(all="ignore")
def scene_takes(scene: Sequence[SceneNode], clips: Sequence[Clip]) -> list[Take]:
    """A take for each clip in which joints move, with the figures that move in it.

    Failing that, those clips that carry a stiff figure about, or else the first that poses one.
    """
    if not any(clip.curves for clip in clips):
        raise CaptureError(
            "The file holds a 3D model, but no animation. "
            "Export it again with its animation included, and baked onto the skeleton."
        )
    clips = [mended(scene, clip) for clip in clips]
    figures = find_figures(scene, clips)
    if not figures:
        raise CaptureError(
            "The file's animation moves no skeleton, only separate objects such as cameras, props or markers. "
            "Export it again with the movement baked onto the skeleton or, if it is of markers, as C3D."
        )
    _check(scene, clips, frozenset().union(*(figure.members for figure in figures)))
    moving = list(_casts(clips, figures, _moves))
    casts = [each for each in moving if _bends(*each)] or moving or [next(_casts(clips, figures, lambda _: True))]
    allowance, plans = Allowance(), []
    for clip, cast in casts:
        members = frozenset().union(*(figure.members for figure in cast))
        curves = [curve for (node, part), curve in clip.curves.items() if node in members and part != SCALE]
        clock = timeline(clip, [curve for curve in curves if varies(curve)] or curves)
        allowance.spend(7 * max(clock.frames, _LEAST_FRAMES) * sum(len(figure.members) for figure in cast))
        check_skeletons(sum(len(figure.nodes) for figure in cast), 0, len(cast))
        plans.append(_Plan(clip, cast, clock))
    if shared := _shared_clock(plans):
        return [_take(scene, plans, shared)]
    return [_take(scene, [plan], plan.clock) for plan in plans]


def _check(scene: Sequence[SceneNode], clips: Sequence[Clip], members: frozenset[int]) -> None:
    check_numbers(np.concatenate([values for index in members for values in scene[index].rest]))
    curves = [curve for clip in clips for (node, _), curve in clip.curves.items() if node in members]
    if 2 * sum(curve.lost is not None and curve.lost.all() for curve in curves) > len(curves):
        raise CaptureError("The motion holds values that are not usable numbers.")
    for curve in curves:
        check_numbers(curve.times)
        if (np.diff(curve.times) < 0).any():
            raise CaptureError("The file is damaged: the keys of its animation are out of order.")


def _casts(
    clips: Sequence[Clip], figures: Sequence[Figure], counts: Callable[[Curve], bool]
) -> Iterator[tuple[Clip, list[Figure]]]:
    for clip in clips:
        nodes = {node for (node, part), curve in clip.curves.items() if part != SCALE and counts(curve)}
        if cast := [figure for figure in figures if not nodes.isdisjoint(figure.members)]:
            yield clip, cast


def _bends(clip: Clip, cast: Sequence[Figure]) -> bool:
    """Blender tries each action on each armature, and so that of a camera or a prop carries a stiff figure about."""
    joints = {node for figure in cast for node in figure.nodes[1:]}
    return any(node in joints and part != SCALE and _moves(curve) for (node, part), curve in clip.curves.items())


def _shared_clock(plans: Sequence[_Plan]) -> Timeline | None:
    """Blender writes a clip for each dancer. Clips of different figures on nearly the same frames are one take."""
    roots, clocks = [figure.nodes[0] for plan in plans for figure in plan.cast], [plan.clock for plan in plans]
    start, rate = min(clock.start for clock in clocks), clocks[0].frame_rate
    frames = max(round((clock.start - start) * rate) + clock.frames for clock in clocks)
    together = all(abs(clock.frame_rate / rate - 1) < 1e-4 and clock.frames >= _TOGETHER * frames for clock in clocks)
    return Timeline(start, rate, frames) if together and len(set(roots)) == len(roots) <= MAX_DANCERS else None


def _moves(curve: Curve) -> bool:
    values = curve.values
    change = np.abs(values - values[0]).max(axis=1)
    if values.shape[1] == 4:
        change = np.minimum(change, np.abs(values + values[0]).max(axis=1))
    return bool(change.max() > _STIRRING * np.abs(values[0]).max() + 1e-5)


def _take(scene: Sequence[SceneNode], plans: Sequence[_Plan], clock: Timeline) -> Take:
    skeletons = [
        pose_figure(scene, figure, partial(_series, scene, clip, clock), clock.frames)
        for clip, cast, _ in plans
        for figure in cast
    ]
    names = dict.fromkeys(" ".join(plan.clip.name.split()) for plan in plans)
    members = frozenset().union(*(figure.members for plan in plans for figure in plan.cast))
    curves = (curve for plan in plans for (node, _), curve in plan.clip.curves.items() if node in members)
    return Take(skeletons, clock.frame_rate, ", ".join(filter(None, names)), lost_frames(curves, clock))


def _series(scene: Sequence[SceneNode], clip: Clip, clock: Timeline, node: int, part: int) -> np.ndarray:
    curve = clip.curves.get((node, part))
    if curve and varies(curve):
        return sample(curve, clock)
    fixed = curve.values[:1] if curve else scene[node].rest[part][None]
    return unit_quaternions(fixed) if part == ROTATION else fixed
