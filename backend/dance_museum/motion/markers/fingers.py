"""Hands, from a marker on every joint of every digit. With fewer, the fingers' bends would be invented."""

import numpy as np

from dance_museum.motion.body import HAND_POINTS, INDEX, SIDES
from dance_museum.motion.markers.labels import FINGER_PLACES
from dance_museum.motion.markers.rigidity import quantile
from dance_museum.motion.markers.suit import Places
from dance_museum.motion.vectors import Y, length

#: Metres: from the wrist's centre up to the skin that the markers are on, the longest that a finger's bone seems, and
#: how much it may seem to stretch before a marker is taken to be another finger's.
_SKIN, _LONGEST, _GIVE = 0.012, 0.09, 0.02


def without_fingers(places: Places) -> dict[str, list[int]]:
    """Two knuckles stay, as markers of the hand."""
    kept = {place: found for place, found in places.items() if place.partition("_")[2] not in FINGER_PLACES}
    for side in SIDES:
        if knuckles := [marker for digit in ("index", "little") for marker in places.get(f"{side}_{digit}_1", ())]:
            kept.setdefault(f"{side}_hand", knuckles)
    return kept


def hands(
    positions: np.ndarray, places: Places, scale: float, points: np.ndarray, axes: np.ndarray
) -> np.ndarray | None:
    """As `Tracks.hands`. `positions` are all markers of the file, and `points` and `axes` the body that was solved."""
    marked = [side for side in SIDES if all(f"{side}_{place}" in places for place in FINGER_PLACES)]
    if not marked:
        return None
    found = np.full((2, HAND_POINTS, 3, positions.shape[-1]), np.nan, np.float32)
    for side in marked:
        hand, wrist = found[SIDES.index(side)], INDEX[f"{side}_wrist"]
        hand[0] = points[wrist] + _SKIN * axes[wrist, Y]
        hand[2:] = [positions[places[f"{side}_{place}"]].mean(axis=0) / scale for place in FINGER_PLACES]
        hand[1] = 0.55 * hand[0] + 0.45 * hand[2]
        bones = length(np.diff(hand[1:].reshape(5, 4, 3, -1), axis=1).transpose(2, 0, 1, 3))
        usual = quantile(bones)[..., None]
        hand[..., ~((np.abs(bones - usual) < _GIVE) & (usual < _LONGEST)).all(axis=(0, 1))] = np.nan
    return found.transpose(3, 0, 1, 2) * np.float32(scale)
