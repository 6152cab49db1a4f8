"""How far the body's weight is from the middle of what carries it (WhoLoDancE deliverable 3.5, "Balance")."""

import numpy as np
from scipy import ndimage

from dance_museum.motion.body import INDEX, POINTS, SIDES
from dance_museum.motion.vectors import magnitude
from dance_museum.qualities.kinematics import MASS_SHARES

#: The parts that can bear weight. For each of their points, its height in metres when it lies on the floor.
SUPPORTS: dict[str, dict[str, float]] = {
    **{
        f"{side}_{part}": {f"{side}_{point}": height for point, height in points.items()}
        for part, points in {
            "foot": {"ankle": 0.08, "toe": 0.02, "toe_tip": 0.02},
            "hand": {"wrist": 0.05, "hand_tip": 0.02},
            "knee": {"knee": 0.06},
            "elbow": {"elbow": 0.05},
            "shoulder": {"shoulder": 0.07},
        }.items()
        for side in SIDES
    },
    "seat": {"pelvis": 0.13, "left_hip": 0.09, "right_hip": 0.09},
    "back": {"spine": 0.11, "chest": 0.11},
    "head": {"head": 0.09, "head_top": 0.04},
}
#: Metres above its resting height at which a point still touches: the error of a capture fitted to another body.
TOLERANCE = 0.04
#: Seconds, and metres. Higher than this for longer than that, a dancer is lifted or carried.
LONGEST_FLIGHT = 0.8
HIGHEST_FLOOR = 0.15
#: m/s.
SWINGING = 0.6

_FLOOR_PLANE = [0, 2]


def barycentre(positions: np.ndarray) -> np.ndarray:
    """The centre of mass, (frames, 3), of positions (frames, 26, 3)."""
    return MASS_SHARES.astype(positions.dtype) @ positions


def floor_contacts(positions: np.ndarray, speed: np.ndarray, frame_rate: float) -> np.ndarray:
    """Which of the 26 points touch the floor, (frames, 26), given their speeds in m/s.

    The report looks at height alone. Here a foot that swings low past a planted one bears no weight.
    A body that hovers a little for longer than any leap lasts is standing: its capture's floor is uneven.
    """
    resting = np.full(len(POINTS), -np.inf)
    for points in SUPPORTS.values():
        for point, height in points.items():
            resting[INDEX[point]] = height
    clearance = positions[..., 1] - resting
    floor = ndimage.grey_opening(clearance.min(axis=1), size=round(LONGEST_FLIGHT * frame_rate))
    low = clearance <= np.clip(floor, 0, HIGHEST_FLOOR)[:, None] + TOLERANCE
    planted = low & (speed < SWINGING)
    return np.where(planted.any(axis=1, keepdims=True), planted, low)


def equilibrium(left_foot: np.ndarray, right_foot: np.ndarray, centre_of_mass: np.ndarray) -> np.ndarray:
    """The report's F₁: the distance on the floor from the barycentre to the middle of the feet. Inputs are (..., 3)."""
    return magnitude(((left_foot + right_foot) / 2 - centre_of_mass)[..., _FLOOR_PLANE])


def _place(positions: np.ndarray, support: str) -> np.ndarray:
    return positions[:, [INDEX[point] for point in SUPPORTS[support]]].mean(axis=1)


def _touches(contacts: np.ndarray, support: str) -> np.ndarray:
    return np.logical_or.reduce([contacts[:, INDEX[point]] for point in SUPPORTS[support]])


def balance_on_feet(positions: np.ndarray, contacts: np.ndarray) -> np.ma.MaskedArray:
    """F₁ in metres for each frame, masked unless both feet are on the floor."""
    distance = equilibrium(_place(positions, "left_foot"), _place(positions, "right_foot"), barycentre(positions))
    return np.ma.masked_where(~(_touches(contacts, "left_foot") & _touches(contacts, "right_foot")), distance)


def balance_on_support(positions: np.ndarray, contacts: np.ndarray) -> np.ma.MaskedArray:
    """F₁ extended to whichever parts touch the floor, in metres for each frame, masked in the air.

    The middle of the support is the mean place of those parts. On two feet that is the centre of the report's
    rectangle; unlike a rectangle around three parts or more, it does not depend on how the room's axes were laid.
    """
    touching = np.stack([_touches(contacts, support) for support in SUPPORTS], axis=1)
    places = np.stack([_place(positions, support) for support in SUPPORTS], axis=1)
    count = touching.sum(axis=1)
    middle = (places * touching[..., None]).sum(axis=1) / np.maximum(count, 1)[:, None]
    return np.ma.masked_where(count == 0, magnitude((middle - barycentre(positions))[:, _FLOOR_PLANE]))
