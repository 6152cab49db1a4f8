"""A Laban profile: ten traits that a teacher would name, each a mean of some of the 114 style measurements."""

from dataclasses import dataclass

import scipy  # Its large submodules load on first use, which is in a worker and never in the site.

from dance_museum.motion.body import FRAME_RATE, Body
from dance_museum.similarity.laban import NAMES, Component, style_words
from dance_museum.similarity.words import sound_words


@dataclass(frozen=True)
class Trait:
    """`low` and `high` name the two ends; `measurements` share one unit."""

    component: Component
    name: str
    low: str
    high: str
    unit: str
    measurements: tuple[str, ...]


def _both(measurement: str) -> tuple[str, str]:
    return f"left_{measurement}", f"right_{measurement}"


TRAITS = {
    "level": Trait("body", "Level", "Low", "High", "m", ("hip_height_mean",)),
    "stance": Trait("body", "Stance", "Narrow", "Wide", "m", ("gait_size_mean",)),
    "reach": Trait("body", "Arms", "Folded", "Extended", "m", _both("hand_shoulder_distance_mean")),
    "focus": Trait("effort", "Space", "Direct", "Indirect", "rad", ("head_orientation_mean",)),
    "weight": Trait("effort", "Weight", "Light", "Strong", "1/s", ("deceleration_peaks_mean",)),
    "time": Trait(
        "effort", "Time", "Sustained", "Sudden", "m/s²", _both("hand_acceleration_max") + _both("foot_acceleration_max")
    ),
    "flow": Trait("effort", "Flow", "Free", "Bound", "m/s³", ("jerk_std",)),
    "size": Trait("shape", "Size", "Gathered", "Spread", "m³", ("extremities_volume_mean",)),
    "shaping": Trait("shape", "Change of shape", "Held", "Changing", "m³", ("extremities_volume_std",)),
    "travel": Trait("space", "Travel", "On the spot", "Travelling", "m", ("distance_total",)),
}


def traits(body: Body) -> dict[str, float]:
    """Each of `TRAITS`, averaged over the sound words of a body, less the highest and lowest twentieth."""
    standard = body.resampled(FRAME_RATE)
    words = style_words(standard)[sound_words(standard)]
    means = dict(zip(NAMES, scipy.stats.trim_mean(words, 0.05).tolist(), strict=True))
    return {
        key: sum(means[name] for name in trait.measurements) / len(trait.measurements) for key, trait in TRAITS.items()
    }
