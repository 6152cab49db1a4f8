"""Cutting a dance into movements by scale-space and persistence (WhoLoDancE deliverable 3.5, section 3)."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dance_museum.motion.body import INDEX, POINTS, SIDES
from dance_museum.motion.vectors import magnitude

_LIMBS = {
    "arm_without_hand": ("shoulder", "elbow"),
    "hand": ("wrist", "hand_tip"),
    "leg_without_foot": ("hip", "knee"),
    "foot": ("ankle", "toe", "toe_tip"),
    "arm": ("shoulder", "elbow", "wrist", "hand_tip"),
    "leg": ("hip", "knee", "ankle", "toe", "toe_tip"),
}
_LOWER_BODY = ("pelvis", *(f"{side}_{point}" for side in SIDES for point in _LIMBS["leg"]))

#: Each part of the body with its points.
PARTS: dict[str, tuple[str, ...]] = {
    "whole_body": POINTS,
    "upper_body": tuple(point for point in POINTS if point not in _LOWER_BODY),
    "lower_body": _LOWER_BODY,
    "head": ("head", "head_top"),
    "torso": ("pelvis", "spine", "chest", "neck", "left_collar", "right_collar"),
    **{
        f"{side}_{limb}": tuple(f"{side}_{point}" for point in points)
        for limb, points in _LIMBS.items()
        for side in SIDES
    },
}
#: The report's four levels, coarsest first. The parts of each level cover the body once.
LEVELS: tuple[tuple[str, ...], ...] = (
    ("whole_body",),
    ("upper_body", "lower_body"),
    ("head", "torso", *(f"{side}_{limb}" for limb in ("arm", "leg") for side in SIDES)),
    ("head", "torso", *(f"{side}_{limb}" for limb in list(_LIMBS)[:4] for side in SIDES)),
)
#: Widths of the Gaussians of the scale-space, in seconds.
SCALES = np.geomspace(0.04, 1.5, 14)
#: m/s². A smaller swing of acceleration is the noise of a part at rest.
SMALLEST_SWING = 0.05


@dataclass(frozen=True, eq=False)
class Turns:
    """The critical points of several signals, ordered by signal and frame. Both scores run from 0 to 1."""

    signal: np.ndarray
    frame: np.ndarray
    scale_space: np.ndarray
    persistence: np.ndarray

    def cuts(self, signal: int, threshold: float, alpha: float = 0.5) -> tuple[np.ndarray, np.ndarray]:
        """The frames that cut one signal into segments, and their importance. A lower threshold only adds cuts."""
        importance = alpha * self.scale_space + (1 - alpha) * self.persistence
        chosen = (self.signal == signal) & (importance >= threshold)
        return self.frame[chosen], importance[chosen]


def part_accelerations(velocity: np.ndarray, frame_rate: float) -> np.ndarray:
    """For the barycentre of each of `PARTS`, the derivative of a 0.2 s moving average of its speed.

    `velocity` is (frames, 26, 3) in m/s; the result is (frames, parts) in m/s², negative where the part slows down.
    """
    weights = np.zeros((len(PARTS), len(POINTS)), velocity.dtype)
    for row, points in zip(weights, PARTS.values(), strict=True):
        row[[INDEX[point] for point in points]] = 1 / len(points)
    width = 2 * round(0.1 * frame_rate) + 1
    speed = ndimage.uniform_filter1d(magnitude(weights @ velocity), width, axis=0, mode="nearest")
    return np.gradient(speed, 1 / frame_rate, axis=0)


def persistence_pairs(signal: np.ndarray) -> np.ndarray:
    """The pairs (minimum, maximum) of a signal's sublevel sets, as frames, (pairs, 2).

    Neighbouring extrema cancel, smallest swing first. The lowest minimum has no partner and is left out.
    """
    padded = np.concatenate([[np.inf], signal, [np.inf]])
    steps = np.diff(padded)
    moving = np.flatnonzero(steps)
    rising = steps[moving] > 0
    extrema = moving[:-1][rising[:-1] != rising[1:]] + 1
    values = padded.tolist()
    pairs, stack = [], [0]
    for frame in [*extrema.tolist(), len(padded) - 1]:
        while len(stack) >= 3:
            before, first, second = stack[-3:]
            swing = abs(values[first] - values[second])
            if swing > abs(values[before] - values[first]) or swing > abs(values[second] - values[frame]):
                break
            pairs.append((first, second) if values[first] < values[second] else (second, first))
            del stack[-2:]
        stack.append(frame)
    return np.array(pairs, int).reshape(-1, 2) - 1


def persistence(signal: np.ndarray) -> np.ndarray:
    """For each frame, the swing of the pair that it belongs to, or 0. The lowest minimum gets the whole range."""
    pairs = persistence_pairs(signal)
    swings = np.zeros(len(signal))
    swings[pairs] = np.diff(signal[pairs], axis=1)
    lowest = np.flatnonzero(signal == signal.min())
    swings[lowest[swings[lowest] == 0][0]] = np.ptp(signal)
    return swings


def _maxima(signals: np.ndarray) -> np.ndarray:
    """Maxima of all rows on one axis, on which rows lie so far apart that the nearest maximum is in the same row."""
    inner = signals[:, 1:-1]
    rows, frames = np.nonzero((inner > signals[:, :-2]) & (inner >= signals[:, 2:]))
    return rows * 3 * signals.shape[1] + frames + 1


def scale_space_life(signals: np.ndarray, frame_rate: float) -> np.ndarray:
    """For each frame of (signals, frames), the share of `SCALES` that an extremum there survives, or 0.

    After each smoothing, an extremum continues the nearest one of its kind from the scale before.
    """
    count, frames = signals.shape
    life = np.zeros((2 * count, 3 * frames))
    origins = places = _maxima(np.concatenate([signals, -signals]))
    for sigma in np.sqrt(np.diff(SCALES**2, prepend=0)) * frame_rate:
        signals = ndimage.gaussian_filter1d(signals, sigma, axis=1)
        found = _maxima(np.concatenate([signals, -signals]))
        if not len(places):
            break
        nearest = np.searchsorted((places[1:] + places[:-1]) / 2, found)
        same_row = np.abs(places[nearest] - found) < frames
        survivors, first = np.unique(nearest[same_row], return_index=True)
        origins, places = origins[survivors], found[same_row][first]
        life.reshape(-1)[origins] += 1 / len(SCALES)
    return life[:count, :frames] + life[count:, :frames]


def find_turns(signals: np.ndarray, frame_rate: float) -> Turns:
    """Scores the critical points of accelerations (frames, signals).

    Persistence reaches 1 at the largest twentieth of a signal's swings, lest one glitch make all others look small.
    """
    rows = np.ascontiguousarray(signals.T, float)
    swings = np.stack([persistence(row) for row in rows])
    swings[:, [0, -1]] = 0
    swings[swings < SMALLEST_SWING] = 0
    signal, frame = np.nonzero(swings)
    life = scale_space_life(rows, frame_rate)
    large = np.array([np.percentile(row[row > 0], 95) if row.any() else 1 for row in swings])
    return Turns(signal, frame, life[signal, frame], np.minimum(1, swings[signal, frame] / large[signal]))
