"""Markers without useful labels: the curator points out one at each of a few joints, and the rest is inferred."""

from collections.abc import Mapping, Sequence

import numpy as np

from dance_museum.motion.body import SIDES
from dance_museum.motion.limits import CaptureError
from dance_museum.motion.markers.labels import without_subject
from dance_museum.motion.markers.rigidity import quantile, spread
from dance_museum.motion.markers.suit import STANDING_FOR, Places
from dance_museum.motion.vectors import across, dot, length, unit

#: The standard joints at which a marker must be pointed out. One at each toe may be.
ASKED = ("head", *(f"{side}_{joint}" for side in SIDES for joint in STANDING_FOR))
_USED = (*ASKED, *(f"{side}_toe" for side in SIDES))
#: A marker that is more metres than this from the toes is on the heel.
_LONGEST_FROM_ANKLE = 0.18
#: The sine of a bend of the knee that no placing of markers could feign.
_CLEARLY_BENT = 0.55


class UnnamedMarkers(CaptureError):
    """The markers' labels do not say where they are, or say it wrongly. Pointing some out can put that right."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} Point out the markers on the picture in the workshop, once for the capture rig."


def pointed_markers(labels: Sequence[str], given: Mapping[str, str]) -> dict[str, int]:
    """The marker for each joint of a mapping. A rig's mapping holds whichever subject's name the labels start with."""
    exact = {label: index for index, label in enumerate(labels)}
    bare = {without_subject(label): index for index, label in reversed(list(enumerate(labels)))}
    found: dict[str, int] = {}
    for joint, label in given.items():
        if joint in _USED:
            marker = exact.get(label, bare.get(without_subject(label)))
            if marker is None:
                raise UnnamedMarkers(f"The joint mapping gives {label!r} as {joint}, but the file has no such marker.")
            if marker in found.values():
                raise UnnamedMarkers(f"The joint mapping gives the marker {label!r} for two joints.")
            found[joint] = marker
    return found


def as_places(joints: Mapping[str, int]) -> dict[str, list[int]]:
    return {"crown" if joint == "head" else joint: [marker] for joint, marker in joints.items()}


def missed_heel(tracks: np.ndarray, places: Places, foot: list[int], side: str) -> int | None:
    """The marker on the heel, if the one that was pointed out as the ankle is at the other end of the foot.

    A knee bends one way only, so it shows which end is the back, whichever side has been called left.
    """
    hip, knee, ankle = (tracks[places[f"{side}_{joint}"][0]] for joint in ("hip", "knee", "ankle"))
    if not foot or not (reach := quantile(length((tracks[foot] - ankle).swapaxes(0, 1)))).max() > 0.1:
        return None
    far = foot[int(reach.argmax())]
    forward = across(unit(knee - hip), unit((ankle + tracks[far]) / 2 - knee))
    bent = length(forward) > _CLEARLY_BENT
    return far if bent.sum() > 2 and quantile(dot(unit(tracks[far] - ankle), unit(forward))[bent]) < -0.5 else None


def inferred_places(tracks: np.ndarray, places: Places, parts: Mapping[str, list[int]]) -> dict[str, list[int]]:
    """The pointed-out places, with the markers that face them across a joint and those of the hands and feet.

    `tracks` is (markers, 3, frames), for a sample of frames.
    """
    found = dict(places)
    for side in SIDES:
        for above, joint, near in (
            ("shoulder", "elbow", ("upper_arm", "forearm")),
            ("elbow", "wrist", ("forearm", "hand")),
            ("hip", "knee", ("thigh", "shin")),
        ):
            [top], [marker] = places[f"{side}_{above}"], places[f"{side}_{joint}"]
            others = [other for part in near for other in parts[f"{side}_{part}"] if other != marker]
            offsets = (tracks[others] - tracks[marker]).swapaxes(0, 1)
            along = quantile(np.abs(dot(unit(offsets), unit(tracks[marker] - tracks[top])[:, None])), 0.7)
            apart = length(offsets)
            facing = (along < 0.45) & (quantile(apart) > 0.04) & (quantile(apart) < 0.15) & (spread(apart) < 0.006)
            if facing.any():
                found[f"{side}_{joint}_inner"] = [others[int(np.where(facing, along, np.inf).argmin())]]
        taken = {marker for markers in found.values() for marker in markers}
        if hand := [marker for marker in parts[f"{side}_hand"] if marker not in taken]:
            found[f"{side}_hand"] = hand
        [ankle], foot = places[f"{side}_ankle"], [m for m in parts[f"{side}_foot"] if m not in taken]
        if foot and f"{side}_toe" not in found:
            reach = quantile(length((tracks[foot] - tracks[ankle]).swapaxes(0, 1)))
            if reach.max() > 0.1:
                if reach.max() > _LONGEST_FROM_ANKLE:
                    found[f"{side}_heel"] = [ankle]
                found[f"{side}_toe"] = [
                    marker for marker, far in zip(foot, reach, strict=True) if far > 0.85 * reach.max()
                ]
    return found
