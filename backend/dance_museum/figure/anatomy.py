"""The figure's shape, as the lumps of clay that `sculpture` blends into one skin.

Places are in metres on the standard body at rest. A form off the midline is given for the left, and has a twin.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from dance_museum.motion.hands.standard import DIGITS, REST, by_digit, from_angles


@dataclass(frozen=True)
class Form:
    """An ellipsoid swept smoothly through `sections`, each a centre (x, y, z) and three radii.

    It moves with each of `joints` from where that joint begins. It melts into the forms before it over about `blend`
    metres.
    """

    joints: tuple[str, ...]
    blend: float
    sections: Sequence[tuple[float, float, float, float, float, float]]


#: The figure is modelled with arms lowered and legs apart, midway through their range, so that the skin stretches
#: least when it dances. Degrees about +Z, for the left side.
STANCE = {"shoulder": -42, "elbow": -42, "wrist": -42, "hip": 7, "knee": 7, "ankle": 7, "toe": 7}
#: The hand is modelled with its fingers apart, so that each gets a skin of its own.
SPREAD_HAND = from_angles([54, 18, 3, -13, -33], [(12, 0, 0), *[(0, 0, 0)] * 4])

_TRUNK = [
    (0, 0.900, -0.004, 0.112, 0.075, 0.082),
    (0, 0.970, -0.004, 0.136, 0.06, 0.090),
    (0, 1.090, 0.010, 0.117, 0.06, 0.080),
    (0, 1.200, 0.012, 0.130, 0.06, 0.093),
    (0, 1.285, 0.008, 0.148, 0.09, 0.106),
    (0, 1.325, 0.004, 0.150, 0.115, 0.104),
]
_BUTTOCK = [(0.056, 0.905, -0.036, 0.072, 0.092, 0.072)]
_NECK = [
    (0, 1.42, -0.018, 0.056, 0.04, 0.054),
    (0, 1.49, -0.010, 0.046, 0.04, 0.047),
    (0, 1.56, -0.002, 0.046, 0.04, 0.050),
]
_SHOULDER = [(0.02, 1.422, -0.020, 0.04, 0.058, 0.046), (0.155, 1.386, -0.004, 0.045, 0.048, 0.052)]
_HEAD = [
    (0, 1.535, 0.044, 0.041, 0.036, 0.047),
    (0, 1.580, 0.022, 0.063, 0.05, 0.075),
    (0, 1.642, 0.005, 0.074, 0.080, 0.094),
]
_NOSE = [(0, 1.585, 0.101, 0.011, 0.011, 0.016), (0, 1.630, 0.091, 0.008, 0.014, 0.009)]
_ARM = [
    (0.184, 1.390, 0, 0.042, 0.045, 0.050),
    (0.235, 1.399, 0, 0.04, 0.048, 0.050),
    (0.330, 1.398, 0, 0.04, 0.041, 0.045),
    (0.450, 1.400, -0.002, 0.04, 0.034, 0.035),
    (0.520, 1.400, 0, 0.04, 0.036, 0.039),
    (0.690, 1.400, 0, 0.02, 0.019, 0.025),
    (0.730, 1.398, 0, 0.02, 0.017, 0.031),
    (0.762, 1.398, 0, 0.02, 0.014, 0.037),
    (0.781, 1.398, 0.002, 0.016, 0.0115, 0.037),
]
_WEB = [(0.754, 1.395, 0.029, 0.020, 0.008, 0.012)]
_WRIST = (0.705, 1.4, 0)
#: Each digit's radius at its three joints and its tip.
_GIRTHS = {
    "thumb": (0.0155, 0.0112, 0.0098, 0.0082),
    "index": (0.0104, 0.0089, 0.0077, 0.0067),
    "middle": (0.0104, 0.0090, 0.0078, 0.0068),
    "ring": (0.0098, 0.0085, 0.0074, 0.0065),
    "little": (0.0094, 0.0077, 0.0068, 0.0061),
}
_LEG = [
    (0.080, 0.90, 0.000, 0.066, 0.10, 0.076),
    (0.088, 0.79, 0.006, 0.077, 0.06, 0.084),
    (0.090, 0.66, 0.010, 0.068, 0.06, 0.074),
    (0.090, 0.50, 0.008, 0.048, 0.06, 0.051),
    (0.090, 0.44, 0.000, 0.046, 0.06, 0.049),
    (0.091, 0.345, -0.012, 0.052, 0.06, 0.057),
    (0.090, 0.20, -0.006, 0.034, 0.06, 0.038),
    (0.090, 0.11, -0.004, 0.026, 0.04, 0.032),
    (0.090, 0.06, -0.006, 0.027, 0.03, 0.036),
]
_FOOT = [
    (0.090, 0.031, -0.018, 0.028, 0.031, 0.036),
    (0.090, 0.041, 0.035, 0.032, 0.040, 0.03),
    (0.091, 0.021, 0.125, 0.043, 0.021, 0.03),
    (0.086, 0.014, 0.160, 0.035, 0.014, 0.036),
]


def _digit(name: str) -> Form:
    points, girths = by_digit(REST)[DIGITS.index(name)] + _WRIST, _GIRTHS[name]
    last = points[3] - points[2]
    points[3] -= last * girths[3] / (last @ last) ** 0.5
    # The thumb lies aslant of the axis that it is swept along, which would make it thinner than its sections.
    blend, widening = (0.012, 1.15) if name == "thumb" else (0.005, 1)
    sections = [(x, y, z, girth, girth, girth * widening) for (x, y, z), girth in zip(points, girths, strict=True)]
    return Form(tuple(f"left_{name}_{part}" for part in (1, 2, 3)), blend, sections)


FORMS = [
    Form(("pelvis", "spine", "chest"), 0.03, _TRUNK),
    Form(("pelvis",), 0.025, _BUTTOCK),
    Form(("chest", "neck"), 0.02, _NECK),
    Form(("left_collar",), 0.025, _SHOULDER),
    Form(("head",), 0.012, _HEAD),
    Form(("head",), 0.012, _NOSE),
    Form(("left_shoulder", "left_elbow", "left_wrist"), 0.016, _ARM),
    Form(("left_wrist",), 0.008, _WEB),
    *map(_digit, DIGITS),
    Form(("left_hip", "left_knee", "left_ankle"), 0.02, _LEG),
    Form(("left_ankle", "left_toe"), 0.02, _FOOT),
]
