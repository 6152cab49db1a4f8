"""Style words: the 114 Laban Movement Analysis measurements of Aristidou, Shamir and Chrysanthou (2019), Table 1."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dance_museum.motion.body import FRAME_RATE, INDEX, JOINTS, POINTS, SIDES, Body
from dance_museum.motion.vectors import magnitude
from dance_museum.similarity.words import headings, seen_from, steady_positions, windows

Component = Literal["body", "effort", "shape", "space"]


@dataclass(frozen=True)
class Measurement:
    """One column of a style word. `number` is the i of the table's feature fⁱ."""

    component: Component
    number: int
    feature: str
    statistic: str
    unit: str

    @property
    def name(self) -> str:
        return f"{self.feature}_{self.statistic}"


_ALL = ("max", "min", "std", "mean")
_SPEED = ("max", "std", "mean")
_SURGE = ("max", "std")

_TABLE: list[tuple[Component, int, str, tuple[str, ...], str]] = [
    ("body", 1, "{side}_foot_hip_distance", _ALL, "m"),
    ("body", 2, "{side}_hand_shoulder_distance", _ALL, "m"),
    ("body", 3, "hands_distance", _ALL, "m"),
    ("body", 4, "{side}_hand_head_distance", _ALL, "m"),
    ("body", 5, "hip_height", _ALL, "m"),
    ("body", 6, "hip_height_minus_leg_reach", _ALL, "m"),
    ("body", 7, "centroid_height", _ALL, "m"),
    ("body", 8, "centroid_pelvis_distance", _ALL, "m"),
    ("body", 9, "gait_size", _ALL, "m"),
    ("effort", 10, "head_orientation", _ALL, "rad"),
    ("effort", 11, "deceleration_peaks", ("mean",), "1/s"),
    ("effort", 12, "pelvis_speed", _SPEED, "m/s"),
    ("effort", 13, "{side}_hand_speed", _SPEED, "m/s"),
    ("effort", 14, "{side}_foot_speed", _SPEED, "m/s"),
    ("effort", 15, "pelvis_acceleration", _SURGE, "m/s²"),
    ("effort", 16, "{side}_hand_acceleration", _SURGE, "m/s²"),
    ("effort", 17, "{side}_foot_acceleration", _SURGE, "m/s²"),
    ("effort", 18, "jerk", _SURGE, "m/s³"),
    ("shape", 19, "extremities_volume", _ALL, "m³"),
    ("shape", 20, "upper_body_volume", _ALL, "m³"),
    ("shape", 21, "lower_body_volume", _ALL, "m³"),
    ("shape", 22, "left_side_volume", _ALL, "m³"),
    ("shape", 23, "right_side_volume", _ALL, "m³"),
    ("shape", 24, "torso_height", _ALL, "m"),
    ("shape", 25, "hands_high", ("mean",), "share"),
    ("shape", 25, "hands_middle", ("mean",), "share"),
    ("shape", 25, "hands_low", ("mean",), "share"),
    ("space", 26, "distance", ("total",), "m"),
    ("space", 27, "area", ("total",), "m²"),
    ("space", 28, "swept_volume", ("total",), "m³"),
    ("space", 29, "volume", _ALL, "m³"),
]

#: The columns of a style word, φ1 to φ114.
MEASUREMENTS = tuple(
    Measurement(component, number, feature, statistic, unit)
    for component, number, pattern, statistics, unit in _TABLE
    for feature in dict.fromkeys(pattern.format(side=side) for side in SIDES)
    for statistic in statistics
)
NAMES = tuple(measurement.name for measurement in MEASUREMENTS)
#: `words[:, MIRROR_ORDER]` are the style words of the mirror image.
MIRROR_ORDER = np.array(
    [NAMES.index(name.replace("left", "right") if "left" in name else name.replace("right", "left")) for name in NAMES]
)

_LEGS = [INDEX[name] for name in POINTS if name.endswith(("pelvis", "hip", "knee", "ankle", "toe", "toe_tip"))]
_VOLUMES = {
    "extremities_volume": [INDEX[name] for name in POINTS if name.endswith(("head", "wrist", "ankle"))],
    "upper_body_volume": [point for point in range(len(POINTS)) if point == 0 or point not in _LEGS],
    "lower_body_volume": _LEGS,
    "left_side_volume": [INDEX[name] for name in POINTS if not name.startswith("right")],
    "right_side_volume": [INDEX[name] for name in POINTS if not name.startswith("left")],
    "volume": list(range(len(POINTS))),
}
# Slower than this (m/s), the way the body faces stands in for a path too short to have a direction.
_STANDING_SPEED = 0.2
# Braking more gently than this (m/s²) is sway, not a sudden stop.
_BRAKING = 1.0


def style_words(body: Body) -> np.ndarray:
    """The `MEASUREMENTS` of each word, (words, 114), in their own units. Raises `TooShortError` below one word.

    Volumes are boxes aligned with the dancer's heading. The table names both f28 and f29 "total volume": here f28
    bounds the body over the whole word, and f29 frame by frame. f27 is the floor box around the pelvis's path.
    """
    positions = steady_positions(body)
    heading = headings(positions)
    series = _distances(positions) | _efforts(body, positions, heading) | _shapes(positions, heading)
    words = windows(np.column_stack(list(series.values())).astype(np.float32))
    mean = words.mean(axis=1)
    spread = np.sqrt(np.square(words - mean[:, None]).mean(axis=1))
    statistics = {"max": words.max(axis=1), "min": words.min(axis=1), "std": spread, "mean": mean}
    columns = {
        f"{feature}_{statistic}": values[:, column]
        for statistic, values in statistics.items()
        for column, feature in enumerate(series)
    } | _totals(positions, heading)
    return np.column_stack([columns[name] for name in NAMES])


def _rate(series: np.ndarray) -> np.ndarray:
    return np.gradient(series, 1 / FRAME_RATE, axis=0)


def _distances(positions: np.ndarray) -> dict[str, np.ndarray]:
    def between(first: str, second: str) -> np.ndarray:
        return magnitude(positions[:, INDEX[first]] - positions[:, INDEX[second]])

    pelvis, centroid = positions[:, 0], np.einsum("fpi->fi", positions[:, : len(JOINTS)]) / len(JOINTS)
    series = {
        "hands_distance": between("left_wrist", "right_wrist"),
        "hip_height": pelvis[:, 1],
        "centroid_height": centroid[:, 1],
        "centroid_pelvis_distance": magnitude(centroid - pelvis),
        "gait_size": between("left_ankle", "right_ankle"),
        "torso_height": between("head", "pelvis"),
    }
    for side in SIDES:
        series[f"{side}_foot_hip_distance"] = between(f"{side}_ankle", f"{side}_hip")
        series[f"{side}_hand_shoulder_distance"] = between(f"{side}_wrist", f"{side}_shoulder")
        series[f"{side}_hand_head_distance"] = between(f"{side}_wrist", "head")
    reach = (series["left_foot_hip_distance"] + series["right_foot_hip_distance"]) / 2
    return series | {"hip_height_minus_leg_reach": pelvis[:, 1] - reach}


def _efforts(body: Body, positions: np.ndarray, heading: np.ndarray) -> dict[str, np.ndarray]:
    parts = {"pelvis": 0}
    for side in SIDES:
        parts |= {f"{side}_hand": INDEX[f"{side}_wrist"], f"{side}_foot": INDEX[f"{side}_ankle"]}
    velocity = _rate(positions[:, list(parts.values())])
    acceleration = _rate(velocity)
    speed, surge = magnitude(velocity), magnitude(acceleration)
    series = {f"{part}_speed": speed[:, column] for column, part in enumerate(parts)}
    series |= {f"{part}_acceleration": surge[:, column] for column, part in enumerate(parts)}

    braking = -_rate(speed[:, 0])
    peaks = (braking[1:-1] > np.maximum(braking[:-2], _BRAKING)) & (braking[1:-1] >= braking[2:])
    x, y, z, w = body.rotations[:, INDEX["head"]].T
    gaze = np.column_stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    path = seen_from(heading, velocity[:, 0]) * [1, 0, 1] + [0, 0, _STANDING_SPEED]
    gaze = seen_from(heading, gaze)
    return series | {
        "head_orientation": np.arctan2(magnitude(np.cross(gaze, path)), (gaze * path).sum(axis=1)),
        "deceleration_peaks": np.pad(peaks, 1) * FRAME_RATE,
        "jerk": magnitude(_rate(acceleration[:, 0])),
    }


def _shapes(positions: np.ndarray, heading: np.ndarray) -> dict[str, np.ndarray]:
    by_point = np.ascontiguousarray(seen_from(heading, positions - positions[:, :1]).transpose(1, 2, 0))
    series = {name: np.ptp(by_point[points], axis=0).prod(axis=0) for name, points in _VOLUMES.items()}
    height = by_point[:, 1]
    hands = height[[INDEX["left_wrist"], INDEX["right_wrist"]]]
    high = hands > height[INDEX["head"]]
    low = ~high & (hands < height[INDEX["spine"]])
    levels = {"hands_high": high, "hands_middle": ~high & ~low, "hands_low": low}
    return series | {name: level.mean(axis=0) for name, level in levels.items()}


def _totals(positions: np.ndarray, heading: np.ndarray) -> dict[str, np.ndarray]:
    word_heading = windows(heading).mean(axis=1)
    swept = seen_from(word_heading, windows(positions))
    path = swept[:, :, 0, ::2]
    by_axis = np.ascontiguousarray(swept.reshape(len(swept), -1, 3).transpose(0, 2, 1))
    return {
        "distance_total": magnitude(np.diff(path, axis=1)).sum(axis=1),
        "area_total": np.ptp(path, axis=1).prod(axis=1),
        "swept_volume_total": np.ptp(by_axis, axis=2).prod(axis=1),
    }
