"""One person's markers: which are landmarks, whether those make a body, and which part the others ride on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import INDEX, SIDES
from dance_museum.motion.markers.rigidity import quantile, spread
from dance_museum.motion.vectors import X, Y, Z, cross, dot, length, unit

Places = Mapping[str, list[int]]

#: The places that can stand for each joint of a limb, the best first.
STANDING_FOR = {
    "shoulder": ("shoulder", "shoulder_centre", "shoulder_front", "shoulder_back"),
    "elbow": ("elbow", "elbow_centre", "elbow_inner"),
    "wrist": ("wrist", "wrist_centre", "wrist_inner"),
    "hip": ("waist_front", "hip", "hip_centre"),
    "knee": ("knee", "knee_centre", "knee_inner"),
    "ankle": ("ankle", "ankle_centre", "ankle_inner"),
}
HEAD = ("crown", "brow", "occiput", *(f"{side}_{p}" for side in SIDES for p in ("forehead", "hindhead", "temple")))
#: Between the markers that stand for two joints of one side: the least and the most metres, on the standard body.
_SPANS = {
    "thigh": ("hip", "knee", 0.24, 0.68),
    "shin": ("knee", "ankle", 0.27, 0.6),
    "upper arm": ("shoulder", "elbow", 0.11, 0.46),
    "forearm": ("elbow", "wrist", 0.15, 0.48),
    "trunk": ("hip", "shoulder", 0.28, 0.72),
}
#: The least and the most width, and by how much it may vary. Raised arms bring the shoulders' markers together.
_WIDTHS = {"hip": (0.05, 0.52, 0.06), "shoulder": (0.18, 0.58, 0.15)}
#: The joint by which each further landmark lies, and the most metres from that joint's marker.
_BESIDE = {
    place: (joint, reach)
    for joint, reach, places in (
        *((joint, 0.22, places) for joint, places in STANDING_FOR.items()),
        ("hip", 0.42, ("waist_back", "sacrum")),
        ("wrist", 0.25, ("hand",)),
        ("ankle", 0.3, ("heel", "toe", "toe_inner", "toe_outer")),
    )
    for place in places
}
#: From the ankle's marker over the knee's and the hip's to the shoulder's.
_STATURE = 1.38


def joint_markers(places: Places) -> dict[str, int]:
    """The marker that stands for each joint of the limbs, and for the head and the toes, where there is one."""
    choices = {f"{s}_{joint}": [f"{s}_{p}" for p in options] for s in SIDES for joint, options in STANDING_FOR.items()}
    choices |= {"head": list(HEAD)} | {f"{side}_toe": [f"{side}_toe"] for side in SIDES}
    found = {joint: [places[place][0] for place in options if place in places] for joint, options in choices.items()}
    return {joint: markers[0] for joint, markers in found.items() if markers}


def exchanged(groups: Places) -> dict[str, list[int]]:
    """Places or parts, with left for right."""
    other = dict(zip(SIDES, SIDES[::-1], strict=True))
    return {"_".join(other.get(word, word) for word in name.split("_")): found for name, found in groups.items()}


def size(joints: Mapping[str, np.ndarray]) -> float:
    """The file's units in one metre of the standard body, from the markers' tracks (3, frames) by joint."""
    chain = [_SPANS[part][:2] for part in ("shin", "thigh", "trunk")]
    spans = [quantile(length(joints[f"{side}_{a}"] - joints[f"{side}_{b}"]), 0.75) for side in SIDES for a, b in chain]
    return float(np.sum(spans)) / (2 * _STATURE)


def misfit(joints: Mapping[str, np.ndarray], give: float, confirmed: bool) -> str | None:
    """Why the tracks of the joints cannot be one person's, if they cannot. A bone's length may vary by `give`.

    A body that a curator has `confirmed` may be lopsided.
    """
    for part, (top, end, least, most) in _SPANS.items():
        spans = np.array([length(joints[f"{side}_{top}"] - joints[f"{side}_{end}"]) for side in SIDES])
        usual = quantile(spans)
        for side, span, stray in zip(SIDES, usual, spread(spans), strict=True):
            if not least < span < most:
                return f"the {side} {part} would be far too {'short' if span <= least else 'long'} for the body"
            if stray > (0.16 if part == "trunk" else give):
                return f"the {side} {part} would keep changing its length"
        if not confirmed and np.ptp(usual) > 0.04 + 1.5 * give:
            return f"one {part} would be far longer than the other"
    across = {joint: joints[f"left_{joint}"] - joints[f"right_{joint}"] for joint in STANDING_FOR}
    for joint, (least, most, play) in _WIDTHS.items():
        width = length(across[joint])
        if not least < quantile(width) < most or spread(width) > play:
            return f"the {joint}s would not keep a person's width"
    for joint, above in (("shoulder", "hip"), ("knee", "hip"), ("elbow", "shoulder")):
        if quantile(dot(unit(across[joint]), unit(across[above]))) < -0.4:
            return f"the left {joint} would be on the side of the right {above}"
    # Ankles cross further than in fifth position only when the dancer sits.
    extended = quantile(length(joints["left_hip"] - joints["left_ankle"])) > 0.7
    if extended and quantile(dot(across["ankle"], unit(across["hip"]))) < -0.17:
        return "the shins would cross each other throughout"
    if "head" in joints:
        hips, shoulders = ((joints[f"left_{joint}"] + joints[f"right_{joint}"]) / 2 for joint in ("hip", "shoulder"))
        neck = joints["head"] - shoulders
        if not (quantile(dot(neck, unit(shoulders - hips)), 0.8) > 0 and quantile(length(neck)) < 0.5):
            return "the head would not sit on the shoulders"
    return None


def misturned(axes: np.ndarray) -> str | None:
    """Why the axes (points, 3, 3, frames) that were solved cannot be a person's, if they cannot."""
    for side in SIDES:
        pelvis, shin, foot = (axes[INDEX[joint]] for joint in ("pelvis", f"{side}_knee", f"{side}_ankle"))
        if quantile(dot(cross(shin[Y], foot[Z]), pelvis[X])) < -0.5:
            return f"the {side} foot would point backwards"
    return None


def without_strays(places: Places, tracks: np.ndarray) -> dict[str, list[int]]:
    """The places, less any marker that is nowhere near where its label puts it."""
    standing, kept = joint_markers(places), {}
    for place, markers in places.items():
        side, _, rest = place.partition("_") if place.startswith(SIDES) else ("left", "", place)
        joint, reach = ("head", 0.3) if place in HEAD else (f"{side}_{_BESIDE[rest][0]}", _BESIDE[rest][1])
        kept[place] = [m for m in markers if quantile(length(tracks[m] - tracks[standing[joint]]), 0.7) < reach]
    return {place: markers for place, markers in kept.items() if markers}


def find_parts(tracks: np.ndarray, joints: Mapping[str, np.ndarray]) -> dict[str, list[int]]:
    """The markers on each part, such as "left_thigh": those that stay near it and keep their distance from its ends.

    `tracks` is (markers, 3, frames), for a sample of frames. A marker on the floor or on someone else is on no part.
    """
    hips, shoulders = ([joints[f"{side}_{joint}"] for side in SIDES] for joint in ("hip", "shoulder"))
    waist, neck = np.mean(hips, axis=0), np.mean(shoulders, axis=0)
    # Each part has a line, a thickness, and the points from which its markers keep their distance.
    parts: dict[str, tuple[np.ndarray, np.ndarray, float, list[np.ndarray]]] = {
        "pelvis": (hips[0], hips[1], 0.17, hips),
        "chest": (0.55 * neck + 0.45 * waist, neck, 0.15, shoulders),
    }
    if "head" in joints:
        parts["head"] = (joints["head"], 0.7 * joints["head"] + 0.3 * neck, 0.14, [joints["head"]])
    for side in SIDES:
        shoulder, elbow, wrist, hip, knee, ankle = (joints[f"{side}_{joint}"] for joint in STANDING_FOR)
        parts |= {
            f"{side}_upper_arm": (0.85 * shoulder + 0.15 * elbow, elbow, 0.08, [elbow]),
            f"{side}_forearm": (elbow, wrist, 0.08, [elbow, wrist]),
            f"{side}_thigh": (0.7 * hip + 0.3 * knee, knee, 0.11, [knee]),
            f"{side}_shin": (knee, ankle, 0.1, [knee, ankle]),
        }
        for part, end, above in (("hand", wrist, elbow), ("foot", ankle, knee)):
            beyond = end + 0.06 * unit(end - above)
            parts[f"{side}_{part}"] = (beyond, beyond, 0.1 if part == "hand" else 0.14, [end])
    points = tracks.swapaxes(0, 1)
    costs = []
    for start, end, thickness, anchors in parts.values():
        offsets, line = points - start[:, None], (end - start)[:, None]
        away = quantile(length(offsets - line * (dot(offsets, line) / (dot(line, line) + 1e-9)).clip(0, 1)), 0.8)
        stray = np.max([spread(length(points - anchor[:, None])) for anchor in anchors], axis=0)
        costs.append(np.where((away < 2 * thickness) & (stray < 0.04), away / thickness + stray / 0.012, np.inf))
    best = np.where(np.isfinite(costs).any(axis=0), np.argmin(costs, axis=0), -1)
    return {part: np.flatnonzero(best == number).tolist() for number, part in enumerate(parts)}


@dataclass(frozen=True)
class Suit:
    """`tracks` is (markers, 3, frames), whole, in metres of the standard body."""

    tracks: np.ndarray
    #: (markers, frames), true where a track is a guess.
    guessed: np.ndarray
    places: Places
    parts: Mapping[str, list[int]]
    #: A sample of the frames in which the markers were seen best.
    frames: np.ndarray
    #: The landmarks are only the markers nearest to the joints, as a curator saw them.
    pointed: bool

    def has(self, *places: str) -> bool:
        return all(place in self.places for place in places)

    def markers(self, *places: str) -> list[int]:
        return [marker for place in places for marker in self.places.get(place, ())]

    def at(self, *places: str) -> np.ndarray:
        """The middle of the markers at any of the places, (3, frames)."""
        markers = self.markers(*places)
        return self.tracks[markers[0]] if len(markers) == 1 else self.tracks[markers].mean(axis=0)

    def joint(self, joint: str) -> np.ndarray:
        return self.tracks[joint_markers(self.places)[joint]]

    def cluster(self, part: str, *places: str) -> np.ndarray:
        """The tracks of a part's markers, with those at some more places."""
        return self.tracks[sorted({*self.parts.get(part, ()), *self.markers(*places)})]

    def is_mirrored(self) -> bool:
        """Whether knees, toes, hands and the front of the waist point backwards, given which side is called left."""
        left, right = ({j: self.joint(f"{side}_{j}")[:, self.frames] for j in STANDING_FOR} for side in SIDES)
        leftward = unit(left["hip"] - right["hip"])
        up = unit(left["shoulder"] + right["shoulder"] - left["hip"] - right["hip"])
        forward, signs = cross(leftward, up), []
        for side, limb in zip(SIDES, (left, right), strict=True):
            thigh, shin = unit(limb["knee"] - limb["hip"]), unit(limb["ankle"] - limb["knee"])
            # A marker on the front of the waist makes a straight knee look bent backwards.
            signs.append(2 * np.maximum(length(cross(thigh, shin)) - 0.3, 0) * dot(unit(cross(thigh, shin)), leftward))
            if len(foot := self.cluster(f"{side}_foot")):
                toes = foot[:, :, self.frames].mean(axis=0) - limb["ankle"]
                signs.append(6 * dot(cross(toes, shin), leftward).clip(-0.06, 0.06))
            signs.append(0.5 * dot(unit(limb["wrist"] - limb["elbow"]), forward))
        if backs := [place for place in ("left_waist_back", "right_waist_back", "sacrum") if self.has(place)]:
            ahead = (left["hip"] + right["hip"]) / 2 - self.at(*backs)[:, self.frames]
            signs.append(3 * dot(forward, unit(ahead)))
        return bool(np.mean(signs, axis=1).sum() < -0.2)
