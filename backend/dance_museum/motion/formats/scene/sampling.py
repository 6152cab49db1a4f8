"""From curves with keys at their own times to frames on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.formats.scene.graph import Clip, Curve
from dance_museum.motion.limits import MAX_FRAME_RATE, MAX_FRAMES, MAX_SECONDS, CaptureError, frame_limit
from dance_museum.motion.transforms import unit_quaternions

#: Keys that are further apart than this rate were set by hand, and are not frames.
_SLOWEST_RATE = 9.5
_USUAL_RATE, _FASTEST_GUESS = 30, 240
_CURVES_FOR_RATE, _KEYS_FOR_RATE = 50, 2000
#: A key this near to a frame, in frames, is on it. glTF keeps its times in single precision.
_ON_FRAME = 0.03
#: A smaller change, relative to the values, is rounding.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Timeline:
    start: float
    frame_rate: float
    frames: int


def varies(curve: Curve) -> bool:
    values = curve.values
    if curve.slopes is not None and len(values) > 1 and curve.slopes.any():
        return True
    return bool(np.abs(values - values[0]).max() > _ROUNDING * np.abs(values[0]).max())


def timeline(clip: Clip, curves: Sequence[Curve]) -> Timeline:
    """The frames that span `curves`, within the part of them that the clip plays."""
    start, end = min(float(curve.times[0]) for curve in curves), max(float(curve.times[-1]) for curve in curves)
    if clip.span and max(start, clip.span[0]) < min(end, clip.span[1]):
        start, end = max(start, clip.span[0]), min(end, clip.span[1])
    if end - start > MAX_SECONDS:
        raise CaptureError(
            f"The animation lasts longer than the limit of {MAX_SECONDS // 3600} hours. "
            "If the dance is shorter, delete the keys that lie far before or after it."
        )
    frame_rate = _frame_rate(curves, clip.frame_rate)
    frames = round((end - start) * frame_rate) + 1
    if frames > MAX_FRAMES:
        raise frame_limit(1)[1]
    return Timeline(start, frame_rate, frames)


def _frame_rate(curves: Sequence[Curve], stated: float) -> float:
    """The rate on whose frames the keys lie, though many may have been left out. Failing that, the stated one."""
    densest = sorted((curve.times for curve in curves), key=len)[-_CURVES_FOR_RATE:]
    gaps = np.concatenate([np.diff(times[:_KEYS_FOR_RATE].astype(float)) for times in densest])
    gaps = gaps[gaps > 0.5 / MAX_FRAME_RATE]
    for short in np.quantile(gaps, [0.25, 0.02], method="lower") if len(gaps) else ():
        steps = gaps / gaps[np.abs(gaps - short) < 0.25 * short].mean()
        on_frames = (np.abs(steps - np.rint(steps)) < 0.1) & (steps > 0.5)
        if on_frames.mean() > 0.9:
            rate = float(np.rint(steps[on_frames]).sum() / gaps[on_frames].sum())
            if _SLOWEST_RATE < rate <= MAX_FRAME_RATE:
                return float(round(rate)) if abs(rate - round(rate)) < 2e-4 * rate else rate
    density = round(len(gaps) / gaps.sum()) if len(gaps) else 0
    return float(max(stated if _SLOWEST_RATE < stated <= MAX_FRAME_RATE else _USUAL_RATE, min(density, _FASTEST_GUESS)))


def sample(curve: Curve, clock: Timeline) -> np.ndarray:
    """(frames, 3 or 4), by the formulas of glTF 2.0, appendix C. The first and the last key hold beyond them."""
    keys = (curve.times.astype(float) - clock.start) * clock.frame_rate
    keys = np.where(np.abs(keys - np.rint(keys)) < _ON_FRAME, np.rint(keys), keys)
    frames, values = np.arange(clock.frames), curve.values
    is_rotation = values.shape[1] == 4
    if is_rotation and curve.slopes is None:
        values = unit_quaternions(values)
    if curve.slopes is None and np.array_equal(keys, frames):
        return values
    before = (np.searchsorted(keys, frames, "right") - 1).clip(0)
    after = np.minimum(before + 1, len(keys) - 1)
    first, second = values.take(before, 0), values.take(after, 0)
    if curve.stepped:
        return first
    gap = keys[after] - keys[before]
    part = ((frames - keys[before]) / np.maximum(gap, 1e-9)).clip(0, 1).astype(np.float32)[:, None]
    if curve.slopes is not None:
        seconds = (gap / clock.frame_rate).astype(np.float32)[:, None]
        bulge = (1 - part) * curve.slopes[before, 1] - part * curve.slopes[after, 0]
        values = first + part**2 * (3 - 2 * part) * (second - first) + seconds * part * (1 - part) * bulge
        return unit_quaternions(values) if is_rotation else values
    return _slerp(first, second, part) if is_rotation else first + part * (second - first)


def _slerp(first: np.ndarray, second: np.ndarray, part: np.ndarray) -> np.ndarray:
    cosine = np.einsum("fk,fk->f", first, second)[:, None]
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-4)
    return quaternions.normalized(
        np.sin((1 - part) * angle) * first + np.copysign(np.sin(part * angle), cosine) * second
    )
