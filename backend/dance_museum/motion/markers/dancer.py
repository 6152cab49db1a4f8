"""One person's skeleton from their markers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from dance_museum.motion.body import INDEX, SIDES
from dance_museum.motion.capture import Markers, Remark
from dance_museum.motion.markers import anatomy, fingers, report
from dance_museum.motion.markers.mending import Mended, mend
from dance_museum.motion.markers.pointing import inferred_places, missed_heel
from dance_museum.motion.markers.poses import as_skeleton
from dance_museum.motion.markers.rigidity import quantile, sample
from dance_museum.motion.markers.suit import (
    STANDING_FOR,
    Places,
    Suit,
    exchanged,
    find_parts,
    joint_markers,
    misfit,
    misturned,
    size,
    without_strays,
)
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.tracks import Tracks

_MOST_ON_A_PART = 8
#: Metres by which a bone may seem to stretch: between markers that are only near its ends, and between its joints.
_MARKERS_GIVE, _JOINTS_GIVE = 0.14, 0.035
#: The share of frames in which a marker that can be done without may be a guess, and one that cannot.
_OPTIONAL_GUESSES, _NEEDED_GUESSES = 0.2, 0.5
_MIRRORED = (
    "The markers given as left are on the body's right. The dance is shown as it was recorded; "
    "if the capture is a mirror image, set mirror."
)


class MisfitError(ValueError):
    """The markers do not make a person. The message is a clause that says why."""


@dataclass(frozen=True)
class Dancer:
    skeleton: Skeleton
    #: The label of the marker that stands for each joint.
    marked: dict[str, str]
    remarks: list[Remark]
    #: The markers that are on this person.
    worn: list[int]


def solve_dancer(
    markers: Markers, places: Places, spare: list[int], pointed: bool, confirmed: bool, frame_rate: float, number: int
) -> Dancer:
    """`places` has a marker for each joint of the limbs, and any of the `spare` markers may be on the same person.

    They are `confirmed` if a curator has given all of those. Raises `MisfitError`.
    """
    labelled, places = places, fingers.without_fingers(places)
    standing = joint_markers(places)
    seen = np.isfinite(markers.positions[list(standing.values()), 0])
    present = seen.mean(axis=0) > 0.5
    frames = sample(present)
    sampled = markers.positions[:, :, frames]
    scale = size({joint: sampled[marker] for joint, marker in standing.items()})
    if not scale > 1e-6:
        raise MisfitError("the markers of the trunk and legs are not seen apart from each other")
    sampled /= scale
    joints = {joint: sampled[marker] for joint, marker in standing.items()}
    if cause := misfit(joints, _MARKERS_GIVE, confirmed):
        raise MisfitError(cause)
    places = without_strays(places, sampled)
    for side, (joint, beside) in product(SIDES, (("ankle", ("heel", "toe")), ("wrist", ("hand", "wrist_inner")))):
        if all(f"{side}_{place}" in labelled.keys() - places.keys() for place in beside):
            raise MisfitError(f"the {side} {joint} would be far from the markers around it")
    landmarks = {marker for found in places.values() for marker in found}
    unnamed = set(spare).difference(*labelled.values())
    parts = _parts(sampled, joints, sorted(landmarks | unnamed), landmarks)
    if pointed:
        for side in SIDES:
            if (heel := missed_heel(sampled, places, parts[f"{side}_foot"], side)) is not None:
                raise MisfitError(
                    f"the {side} ankle would be at the front of its foot. Choose {markers.labels[heel]}, on the heel"
                )
        places = inferred_places(sampled, places, parts)
    worn = sorted({marker for group in (places, parts) for found in group.values() for marker in found})
    mended = mend(markers.positions[worn] / np.float32(scale), frames, frame_rate)
    suit = _suit(mended, _renumbered(places, worn), _renumbered(parts, worn), present, pointed)

    if mirrored := suit.is_mirrored():
        suit = replace(suit, places=exchanged(suit.places), parts=exchanged(suit.parts))
    points, axes = anatomy.solve(suit)
    joints = {joint: points[INDEX[joint]][:, suit.frames] for joint in standing}
    if cause := misfit(joints, _JOINTS_GIVE, confirmed) or misturned(axes[..., suit.frames]):
        raise MisfitError(cause)
    hands = fingers.hands(markers.positions, exchanged(labelled) if mirrored else labelled, scale, points, axes)
    guessed = report.guessed_joints(mended, suit.places, frame_rate)
    tracks = Tracks(hands, report.confidence(guessed))
    skeleton = as_skeleton(points * np.float32(scale), axes, tracks)
    labels = [markers.labels[marker] for marker in worn]
    remarks = report.remarks(mended, guessed, labels, frame_rate, number)
    if mirrored:
        remarks.append(Remark("mirrored", _MIRRORED, 0, skeleton.frames, number))
    return Dancer(skeleton, {joint: markers.labels[marker] for joint, marker in standing.items()}, remarks, worn)


def _parts(
    sampled: np.ndarray, joints: Mapping[str, np.ndarray], candidates: list[int], landmarks: set[int]
) -> dict[str, list[int]]:
    """Each part's landmarks, and the best seen of its other markers."""
    shares = np.isfinite(sampled[:, 0]).mean(axis=1)
    candidates = [marker for marker in candidates if marker in landmarks or shares[marker] > 0.3]
    candidates.sort(key=lambda marker: (marker not in landmarks, -shares[marker]))
    parts = find_parts(sampled[candidates], joints)
    return {part: [candidates[index] for index in found[:_MOST_ON_A_PART]] for part, found in parts.items()}


def _renumbered(groups: Places, worn: list[int]) -> dict[str, list[int]]:
    return {name: [worn.index(marker) for marker in found] for name, found in groups.items()}


def _suit(mended: Mended, places: Places, parts: Places, present: np.ndarray, pointed: bool) -> Suit:
    """Without the markers that are too often a guess."""
    guesses = mended.guessed[:, present].mean(axis=1) if present.any() else np.ones(len(mended.tracks))
    needed = {
        marker: joint for joint, marker in joint_markers(places).items() if joint.partition("_")[2] in STANDING_FOR
    }
    for marker, joint in needed.items():
        if guesses[marker] > _NEEDED_GUESSES:
            raise MisfitError(f"the marker at the {joint.replace('_', ' ')} is missing in most frames")
    whole = present & ~mended.guessed[list(needed)].any(axis=0)
    guesses = mended.guessed[:, whole].mean(axis=1) if whole.any() else guesses
    places, parts = (
        {name: [m for m in found if m in needed or guesses[m] <= _OPTIONAL_GUESSES] for name, found in group.items()}
        for group in (places, parts)
    )
    faults = mended.guessed.sum(axis=0)
    frames = sample(present & (faults <= quantile(faults[present], 0.7)))
    return Suit(
        mended.tracks,
        mended.guessed,
        {place: found for place, found in places.items() if found},
        parts,
        frames,
        pointed,
    )
