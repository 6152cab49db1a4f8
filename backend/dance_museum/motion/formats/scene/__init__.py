"""From an animated scene to takes of skeletons, for every format that stores a scene."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dance_museum.motion.capture import Take
from dance_museum.motion.formats.scene.figures import Figure, find_figures
from dance_museum.motion.formats.scene.graph import ROTATION, SCALE, TRANSLATION, Clip, Curve, Kind, SceneNode
from dance_museum.motion.formats.scene.posing import pose_figure, rotation_and_scale
from dance_museum.motion.formats.scene.sampling import Timeline, sample, timeline, varies
from dance_museum.motion.limits import Allowance, CaptureError, check_skeletons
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


def scene_takes(scene: Sequence[SceneNode], clips: Sequence[Clip]) -> list[Take]:
    """A take for each clip, with the figures that move in it. If none ever does, the first clip that poses one."""
    if not any(clip.curves for clip in clips):
        raise CaptureError(
            "The file holds a 3D model, but no animation. "
            "Export it again with its animation included, and baked onto the skeleton."
        )
    given = (values for node in scene for values in (*node.rest, node.bound, node.neutral) if values is not None)
    check_numbers(np.concatenate(list(given), axis=None))
    for curve in (curve for clip in clips for curve in clip.curves.values()):
        check_numbers(curve.times, curve.values, *([] if curve.slopes is None else [curve.slopes]))
        if (np.diff(curve.times) < 0).any():
            raise CaptureError("The file is damaged: the keys of its animation are out of order.")
    figures = find_figures(scene, clips)
    if not figures:
        raise CaptureError(
            "The file's animation moves no skeleton, only separate objects such as cameras, props or markers. "
            "Export it again with the movement baked onto the skeleton or, if it is of markers, as C3D."
        )
    casts = [(clip, [each for each in figures if any(map(_moves, _curves(clip, each)))]) for clip in clips]
    if not any(cast for _, cast in casts):
        posed = ((clip, [each for each in figures if _curves(clip, each)]) for clip in clips)
        casts = [next((clip, cast) for clip, cast in posed if cast)]

    allowance, planned = Allowance(), []
    for clip, cast in casts:
        if cast:
            check_skeletons(sum(len(figure.nodes) for figure in cast), 0, len(cast))
            curves = [curve for figure in cast for curve in _curves(clip, figure)]
            clock = timeline(clip, [curve for curve in curves if varies(curve)] or curves)
            allowance.spend(
                7 * max(clock.frames, _LEAST_FRAMES) * sum(len(each.carriers + each.nodes) for each in cast)
            )
            planned.append((clip, cast, clock))
    return [_take(scene, *plan) for plan in planned]


def _curves(clip: Clip, figure: Figure) -> list[Curve]:
    keys = ((node, part) for node in figure.carriers + figure.nodes for part in (TRANSLATION, ROTATION))
    return [clip.curves[key] for key in keys if key in clip.curves]


def _moves(curve: Curve) -> bool:
    values = curve.values
    change = np.abs(values - values[0]).max(axis=1)
    if values.shape[1] == 4:
        change = np.minimum(change, np.abs(values + values[0]).max(axis=1))
    return bool(change.max() > _STIRRING * np.abs(values[0]).max() + 1e-5)


def _take(scene: Sequence[SceneNode], clip: Clip, cast: Sequence[Figure], clock: Timeline) -> Take:
    series = partial(_series, scene, clip, clock)
    with np.errstate(over="ignore", invalid="ignore"):
        skeletons = [pose_figure(scene, figure, series, clock.frames) for figure in cast]
    return Take(skeletons, clock.frame_rate, " ".join(clip.name.split()))


def _series(scene: Sequence[SceneNode], clip: Clip, clock: Timeline, node: int, part: int) -> np.ndarray:
    curve = clip.curves.get((node, part))
    if curve and varies(curve):
        return sample(curve, clock)
    fixed = curve.values[:1] if curve else scene[node].rest[part][None]
    return unit_quaternions(fixed) if part == ROTATION else fixed
