"""Noticing a wrong frame rate. Gravity is the one clock in a capture, and it shows in every step.

A body on one foot is an inverted pendulum. With masses m at r from the foot, accelerating at a, the moments about the
foot balance: sum m (r_y a_h - r_h a_y) = g sum m r_h, where h is the level part.
A rate k times too high makes the left side k² times too large. The pace of the feet is a second, rougher clock.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dance_museum.motion.body import INDEX, pair
from dance_museum.motion.resampling import runs
from dance_museum.motion.vectors import Y, dot, length

_SHARES = {"wrist": 0.014, "ankle": 0.03, "hip": 0.13, "shoulder": 0.115, "elbow": 0.024, "knee": 0.08, "toe": 0.007}
#: The points of the standard body that are followed, and roughly the share of the body's mass that moves with each.
WATCHED = [INDEX["pelvis"], INDEX["head"], *(point for name in _SHARES for point in pair(name))]
_MASSES = np.array([0.12, 0.08, *np.repeat(list(_SHARES.values()), 2)], np.float32)
_WRISTS, _ANKLES, _KNEES, _TOES = (
    [WATCHED.index(point) for point in pair(name)] for name in ("wrist", "ankle", "knee", "toe")
)
_GRAVITY = 9.81
_SMOOTHING_SECONDS = 0.035
_JUDGED_SECONDS = 300
_FEWEST_STEPS = 4
#: The cosine between lean and fall below which steps tell nothing.
_COHERENT = 0.7
#: In octaves, how far the two clocks together must be out, and how far gravity's alone.
_WRONG, _WRONG_BY_GRAVITY = 0.6, 0.3


def likely_rate(points: np.ndarray, rate: float) -> float | None:
    """The rate that the steps fit, if the given one is out by about two times or more.

    `points` is (3, `WATCHED`, frames) in metres, with the floor at y = 0.
    """
    spare = max(0, points.shape[-1] - round(_JUDGED_SECONDS * rate)) // 2
    points = points[..., spare : points.shape[-1] - spare]
    if (haste := _haste(points, rate)) is None:
        return None
    both, by_gravity = haste
    if abs(both) < _WRONG or by_gravity * np.sign(both) < _WRONG_BY_GRAVITY:
        return None
    rates = [rate / factor ** np.sign(both) for factor in (2, 4)]
    if both < 0 and rate in (24, 25):
        # Animation programs play whatever they import at their own rate.
        rates += [60, 120]
    misfits = {other: abs(found[0]) for other in rates if (found := _haste(points, other))}
    best = min(misfits, key=misfits.__getitem__, default=None)
    return float(best) if best and misfits[best] < min(abs(both), _WRONG) else None


def _haste(points: np.ndarray, rate: float) -> tuple[float, float] | None:
    """By how many octaves the rate looks too high: to both clocks, and to gravity's. None with too few clear steps."""
    if points.shape[-1] < max(1.5 * rate, 12):
        return None
    places, velocities, accelerations = _smoothed(points, rate)
    moments, leans = _steps(places, velocities, accelerations)
    # A body that is over its foot could stand so at any rate.
    falling = length(leans) > 0.07
    if falling.sum() < _FEWEST_STEPS:
        return None
    moments, leans = moments[:, falling], leans[:, falling]
    # A support, a partner, a poor capture or an animator's hand makes a body that does not fall the way it leans.
    if np.median(dot(moments, leans) / (length(moments) * length(leans) + 1e-9)) < _COHERENT:
        return None
    # Any weight on the other foot slows the fall, so the quicker steps are the truer.
    by_gravity = np.log2(max(np.percentile(dot(moments, leans) / dot(leans, leans), 75), 1e-3) / _GRAVITY) / 2
    pace = length(accelerations[:, _ANKLES]).mean() / (2 * np.pi * length(velocities[:, _ANKLES]).mean() + 1e-9)
    return float(0.6 * (by_gravity + np.log2(pace + 1e-9) - 0.7)), float(by_gravity)


def _smoothed(points: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Places, velocities and accelerations, at 80 frames a second or fewer."""
    stride = max(1, int(rate / 40))
    points = points[..., : points.shape[-1] // stride * stride].reshape(3, len(WATCHED), -1, stride).mean(axis=-1)
    rate /= stride
    reach = round(3 * _SMOOTHING_SECONDS * rate)
    kernel = np.exp(-((np.arange(-reach, reach + 1) / (_SMOOTHING_SECONDS * rate)) ** 2) / 2)
    points = sliding_window_view(points, len(kernel), axis=-1) @ (kernel / kernel.sum())
    before, now, after = points[..., :-2], points[..., 1:-1], points[..., 2:]
    return now, (after - before) * rate / 2, (after + before - 2 * now) * rate**2


def _steps(places: np.ndarray, velocities: np.ndarray, accelerations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each stretch on one foot, the mean of the two sides of the balance without g, each (3, steps) and level."""
    soles = np.minimum(places[Y, _ANKLES] - 0.08, places[Y, _TOES] - 0.02)
    speeds = np.minimum(length(velocities[:, _ANKLES]), length(velocities[:, _TOES]))
    above = soles - soles[::-1]
    free = (above > 0.06) | ((speeds > 3 * speeds[::-1]) & (speeds > 0.4) & (above > -0.02))
    standing = (places[Y, [0, 1, *_WRISTS, *_KNEES]].min(axis=0) > 0.25) & (soles.min(axis=0) < 0.08)
    feet = 0.4 * places[:, _ANKLES] + 0.6 * places[:, _TOES]
    foot = np.where(free[0], feet[:, 1], feet[:, 0])
    foot[Y] = 0
    arms = places - foot[:, None]
    both_sides = np.array([_MASSES @ (arms[Y] * accelerations - arms * accelerations[Y]), _MASSES @ arms])
    both_sides[:, Y] = 0
    steps = [step for side in (0, 1) for step in runs(standing & free[side] & ~free[1 - side], shortest=2)]
    means = np.array([both_sides[..., first:end].mean(axis=-1) for first, end in steps]).reshape(-1, 2, 3)
    return means[:, 0].T, means[:, 1].T


def impossibility(points: np.ndarray, rate: float) -> str | None:
    """Why no dancer could move so at this rate, if none could."""
    if rate < 5:
        return "that is too few to show a dance"
    stride = max(1, round(rate / 10))
    height = _MASSES @ points[Y]
    if len(height) < max(rate, 2 * stride + 10):
        return None
    fall = (2 * height[stride:-stride] - height[2 * stride :] - height[: -2 * stride]) * (rate / stride) ** 2
    step = max(1, round(rate / 30))
    speeds = length(np.diff(points[:, 2:6, ::step])) * rate / step
    # The margins leave room for captures fitted to video, which overshoot.
    if np.mean(fall > 2.2 * _GRAVITY) > 0.03 or speeds.mean() > 4.5:
        return "at that rate the body moves faster than a person can"
    airborne = runs(points[Y].min(axis=0) > 0.25, shortest=1.2 * rate)
    if any(first > 0 and end < len(height) and _is_flight(height[first:end]) for first, end in airborne):
        return "at that rate a jump stays in the air longer than gravity allows"
    return None


def _is_flight(heights: np.ndarray) -> bool:
    """A parabola, unlike a step onto a platform or a lift."""
    times = np.linspace(-1, 1, len(heights))
    curve = np.polyfit(times, heights, 2)
    return bool(curve[0] < -0.1 and np.abs(np.polyval(curve, times) - heights).max() < -0.1 * curve[0])
