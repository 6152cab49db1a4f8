"""Keys that are not numbers, as a solver writes where it has lost a joint. Each costs its own moment only."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from dance_museum.motion.formats.scene.graph import Clip, Curve, SceneNode
from dance_museum.motion.formats.scene.sampling import Timeline
from dance_museum.motion.transforms import filled, unusable

#: A frame that takes a smaller part of its value from a lost key lies on the next key, but for rounding.
_SHARE = 0.05


def mended(scene: Sequence[SceneNode], clip: Clip) -> Clip:
    """The clip with lost keys filled in from either side. A curve that has no others stays at rest."""
    return replace(
        clip,
        curves={(node, part): _mended(curve, scene[node].rest[part]) for (node, part), curve in clip.curves.items()},
    )


def _mended(curve: Curve, rest: np.ndarray) -> Curve:
    lost, slopes = unusable(curve.values), curve.slopes
    if slopes is not None:
        lost |= unusable(slopes.reshape(len(slopes), -1))
    if not lost.any():
        return curve
    values = np.tile(rest, (len(lost), 1)) if lost.all() else filled(curve.times, curve.values, lost)
    # A spline's slopes were worked out from the keys that are lost, so the keys are joined by lines.
    return Curve(curve.times, values, curve.stepped, lost=lost)


def lost_frames(curves: Iterable[Curve], clock: Timeline) -> np.ndarray | None:
    """(frames,), true where any of the curves was filled in."""
    gaps, times = np.zeros(clock.frames, bool), clock.start + np.arange(clock.frames) / clock.frame_rate
    for curve in curves:
        if curve.lost is not None:
            gaps |= np.interp(times, curve.times, curve.lost) > _SHARE
    return gaps if gaps.any() else None
