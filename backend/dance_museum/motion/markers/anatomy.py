"""From the markers on the skin to the joints under it, and to the axes of each part.

Axes are (3, 3, frames): the X (left), Y (up) and Z (forward) axes that the standard joint has at rest. Lengths are
metres of the standard body, so every offset scales with the dancer.
"""

import numpy as np

from dance_museum.motion.body import INDEX, OFFSETS, PARENTS, POINTS, SIDES
from dance_museum.motion.markers.centres import refined
from dance_museum.motion.markers.rigidity import between, carried, quantile, turned
from dance_museum.motion.markers.suit import HEAD, STANDING_FOR, Suit
from dance_museum.motion.vectors import X, Y, Z, across, axes_along, cross, dot, length, swing, unit

#: From the marker on the outside of a joint to its centre.
_DEPTHS = {"elbow": 0.04, "wrist": 0.0, "knee": 0.055, "ankle": 0.04}
_BELOW_ACROMION, _BELOW_WAIST = 0.05, 0.085
#: Hips this close together are the joints' centres, as markerless systems give them, and not markers on the skin.
_NARROWEST_HIPS = 0.24
#: How far a limb's joints may be from their first estimates, on each of `centres.MOUNTS`.
_DOUBTS = {"arm": (0, 0, 0, 0, 0, 0), "leg": (0.025, 0, 0, 0, 0, 0)}
_POINTED_DOUBTS = {"arm": (0.015, 0.015, 0.02, 0.02, 0.015, 0.015), "leg": (0.03, 0, 0.02, 0.02, 0.02, 0.02)}
_FAR_FROM_JOINT = 0.05
_SHOULDER_WIDTH = 2 * float(OFFSETS[INDEX["left_collar"], X] + OFFSETS[INDEX["left_shoulder"], X])
_WAIST = ("left_waist_front", "right_waist_front", "left_waist_back", "right_waist_back", "sacrum")


def solve(suit: Suit) -> tuple[np.ndarray, np.ndarray]:
    """The places (points, 3, frames) and the axes (points, 3, 3, frames) of the standard body's `POINTS`."""
    figure = _Figure(suit)
    figure.trunk()
    for side, sign in zip(SIDES, (1, -1), strict=True):
        figure.arm(side, sign)
        figure.leg(side, sign)
    figure.spine()
    for index, point in enumerate(POINTS):
        parent = POINTS[PARENTS[index]]
        if point not in figure.at:
            figure.at[point] = figure.at[parent] + _offset(figure.axes[parent], OFFSETS[index])
        if point not in figure.axes:
            figure.axes[point] = figure.axes[parent]
    points, axes = (np.array([found[point] for point in POINTS], np.float32) for found in (figure.at, figure.axes))
    return points, axes


def _offset(axes: np.ndarray, offset: np.ndarray | tuple[float, float, float]) -> np.ndarray:
    return np.tensordot(np.asarray(offset, np.float32), axes, 1)


def _pitched(axes: np.ndarray, angle: float) -> np.ndarray:
    """With the forward axis raised."""
    cos, sin = np.cos(angle), np.sin(angle)
    return turned(axes, np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]]))


def _halfway(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return axes_along(Y, first[Y] + second[Y], X, first[X] + second[X])


class _Figure:
    def __init__(self, suit: Suit) -> None:
        self.suit, self.frames = suit, suit.frames
        self.at: dict[str, np.ndarray] = {}
        self.axes: dict[str, np.ndarray] = {}
        hips = self.usual(length(suit.joint("left_hip") - suit.joint("right_hip")))
        self.on_skin = hips > _NARROWEST_HIPS or bool(suit.markers(*_WAIST)) or len(suit.tracks) > 30

    def usual(self, values: np.ndarray) -> float:
        return float(quantile(values[self.frames]))

    def leftward(self, *places: str) -> np.ndarray | None:
        pairs = [(f"left_{p}", f"right_{p}") for p in places if self.suit.has(f"left_{p}", f"right_{p}")]
        return np.sum([self.suit.at(left) - self.suit.at(right) for left, right in pairs], axis=0) if pairs else None

    def levelled(self, axes: np.ndarray, up: np.ndarray, most: float) -> np.ndarray:
        """Tipped, by up to `most` degrees, to be in line with `up` as a rule: a belt or a headband is seldom level."""
        pitch = self.usual(np.arctan2(-dot(up, axes[Z]), dot(up, axes[Y])))
        return _pitched(axes, np.clip(pitch, -np.radians(most), np.radians(most)))

    def trunk(self) -> None:
        suit = self.suit
        hips = [suit.joint(f"{side}_hip") for side in SIDES]
        shoulders = [self._shoulder(side) for side in SIDES]
        neck = (shoulders[0][0] + shoulders[1][0]) / 2
        backs = _WAIST[2:4] if suit.has(*_WAIST[2:4]) else _WAIST[4:]
        leftward = self.leftward("waist_front", "waist_back")
        if leftward is not None and suit.has(*_WAIST[:2], *backs):
            front, back = suit.at(*_WAIST[:2]), suit.at(*backs)
            waist = (front + back) / 2
            pelvis = axes_along(X, leftward, Z, front - back)
            pelvis = self.levelled(pelvis, neck - waist, 15)
            middle = waist + 0.15 * (front - back) - _BELOW_WAIST * pelvis[Y]
        else:
            pelvis, waist, middle = self._pelvis_without_landmarks(hips, neck)
        self.axes["pelvis"] = pelvis
        chest = axes_along(Y, neck - middle, X, shoulders[0][0] - shoulders[1][0])
        self.axes["chest"] = chest = carried(chest, suit.cluster("chest"), self.frames)
        # A marker on top of the shoulder is often stuck nearer to the neck than the joint is.
        spare = np.clip(_SHOULDER_WIDTH - self.usual(length(shoulders[0][0] - shoulders[1][0])), 0, 0.1) / 2
        for side, sign, hip, (shoulder, depth) in zip(SIDES, (1, -1), hips, shoulders, strict=True):
            self.at[f"{side}_shoulder"] = shoulder + _offset(chest, (sign * spare * bool(depth), -depth, 0))
            if suit.has(f"{side}_hip_centre") or not self.on_skin:
                self.at[f"{side}_hip"] = suit.at(f"{side}_hip_centre") if suit.has(f"{side}_hip_centre") else hip
            else:
                self.at[f"{side}_hip"] = middle + OFFSETS[INDEX[f"{side}_hip"], X] * pelvis[X]

    def _shoulder(self, side: str) -> tuple[np.ndarray, float]:
        """A point, and how far below it the joint is."""
        top, centre, front, back = (f"{side}_{place}" for place in STANDING_FOR["shoulder"])
        if self.suit.has(centre):
            return self.suit.at(centre), 0
        if self.suit.has(front, back) and not self.suit.has(top):
            return self.suit.at(front, back), _BELOW_ACROMION / 2
        return self.suit.joint(top), _BELOW_ACROMION * self.on_skin

    def _pelvis_without_landmarks(self, hips: list[np.ndarray], neck: np.ndarray) -> tuple[np.ndarray, ...]:
        """Its axes, the middle of the waist, and the middle of the hips' centres."""
        cluster, waist = self.suit.cluster("pelvis"), (hips[0] + hips[1]) / 2
        axes = carried(axes_along(X, hips[0] - hips[1], Y, neck - waist), cluster, self.frames)
        depths = [0, *(self.usual(dot(track - waist, axes[Z])) for track in cluster)]
        if np.ptp(depths) > 0.1:
            waist = waist + (min(depths) + 0.5 * np.ptp(depths)) * axes[Z]
            axes = carried(axes_along(X, hips[0] - hips[1], Y, neck - waist), cluster, self.frames)
            waist = waist + 0.1 * np.ptp(depths) * axes[Z]
        knees = [self.suit.joint(f"{side}_knee") for side in SIDES]
        thigh = np.mean([self.usual(length(hip - knee)) for hip, knee in zip(hips, knees, strict=True)])
        drop = np.clip(thigh + OFFSETS[INDEX["left_knee"], Y], 0, _BELOW_WAIST) if self.on_skin else 0
        return axes, waist.astype(np.float32), (waist - drop * axes[Y]).astype(np.float32)

    def spine(self) -> None:
        """The joints between the hips and the head, which no marker is near, placed as on the standard body."""
        at, axes = self.at, self.axes
        hips, shoulders = ((at[f"left_{joint}"] + at[f"right_{joint}"]) / 2 for joint in ("hip", "shoulder"))
        at["pelvis"] = hips - OFFSETS[INDEX["left_hip"], Y] * axes["pelvis"][Y]
        at["chest"] = shoulders - OFFSETS[INDEX["left_collar"], Y] * axes["chest"][Y]
        if len(cluster := self.suit.cluster("chest")) >= 3:
            # The ribs stay where they are when both shoulders are raised.
            middle = cluster.mean(axis=0)
            offset = [self.usual(dot(at["chest"] - middle, axis)) for axis in axes["chest"]]
            at["chest"] = middle + _offset(axes["chest"], np.array(offset))
        at["spine"] = 0.57 * at["pelvis"] + 0.43 * at["chest"]
        axes["spine"] = _halfway(axes["pelvis"], axes["chest"])
        axes["head"] = self._bridged(self._head(), axes["chest"], "head", *HEAD)
        axes["neck"] = _halfway(axes["chest"], axes["head"])
        for side, sign in zip(SIDES, (1, -1), strict=True):
            collar = f"{side}_collar"
            at[collar] = at["chest"] + _offset(axes["chest"], OFFSETS[INDEX[collar]])
            axes[collar] = axes_along(X, sign * (at[f"{side}_shoulder"] - at[collar]), Y, axes["chest"][Y])

    def _head(self) -> np.ndarray:
        suit, chest = self.suit, self.axes["chest"]
        leftward = self.leftward("forehead", "hindhead", "temple")
        corners = ("left_forehead", "right_forehead", "left_hindhead", "right_hindhead")
        if leftward is not None and suit.has(*corners):
            return self.levelled(
                axes_along(X, leftward, Z, suit.at(*corners[:2]) - suit.at(*corners[2:])), chest[Y], 15
            )
        if leftward is not None:
            chest = axes_along(X, leftward, Y, chest[Y])
        elif suit.has("brow", "occiput"):
            chest = axes_along(Y, chest[Y], Z, suit.at("brow") - suit.at("occiput"))
        return carried(chest, suit.cluster("head", *HEAD), self.frames)

    def arm(self, side: str, sign: int) -> None:
        chest = self.axes["chest"]
        joints = [f"{side}_{joint}" for joint in ("shoulder", "elbow", "wrist")]
        neutral = swing(chest[Y], sign * chest[X], unit(self.suit.joint(joints[1]) - self.at[joints[0]]))
        self._limb("arm", side, sign, joints, 0.02 * neutral)

    def leg(self, side: str, sign: int) -> None:
        suit, pelvis = self.suit, self.axes["pelvis"]
        joints = [f"{side}_{joint}" for joint in ("hip", "knee", "ankle")]
        knee, ankle = suit.joint(joints[1]), suit.joint(joints[2])
        guess = 0.03 * swing(pelvis[X], -pelvis[Y], unit(knee - self.at[joints[0]]))
        if (toe := self._toe(side)) is not None and suit.has(f"{side}_heel"):
            guess += 0.1 * cross(unit(knee - ankle), unit(toe - suit.at(f"{side}_heel")))
        elif toe is not None:
            guess += 0.05 * cross(unit(knee - ankle), unit(toe - ankle))
        self._limb("leg", side, sign, joints, guess)

    def _limb(self, kind: str, side: str, sign: int, joints: list[str], guess: np.ndarray) -> None:
        """`guess` is the hinge's axis as far as a straight limb shows it, and as long as it is sure."""
        suit, is_arm = self.suit, kind == "arm"
        along, pointing, about, outward = (X, sign, Y, 1) if is_arm else (Y, -1, X, sign)
        parts = ("upper_arm", "forearm", "hand") if is_arm else ("thigh", "shin", "foot")
        clusters = [suit.cluster("chest" if is_arm else "pelvis"), *(suit.cluster(f"{side}_{part}") for part in parts)]
        if suit.has(joints[1], f"{joints[1]}_inner") and not suit.pointed:
            guess = guess + 0.3 * outward * unit(suit.at(joints[1]) - suit.at(f"{joints[1]}_inner"))

        def orient(points: np.ndarray) -> None:
            upper, lower = unit(points[1] - points[0]), unit(points[2] - points[1])
            hinge = self._hinge(upper, (-sign if is_arm else 1) * cross(upper, lower), guess, clusters[1] - points[0])
            self.axes[joints[0]] = axes_along(along, pointing * upper, about, hinge)
            self.axes[joints[1]] = axes_along(along, pointing * lower, about, self.axes[joints[0]][about])

        found = [self._centre(joint) for joint in joints[1:]]
        points = np.array([self.at[joints[0]], *(point for point, _ in found)])
        if any(depth for _, depth in found):
            orient(points)
            for index, (_, depth) in enumerate(found):
                points[index + 1] -= depth * outward * self.axes[joints[index]][about]
        end = self._hand if is_arm else self._foot
        orient(points)
        self.axes[joints[2]] = end(side, sign, points[2])
        doubts = (_POINTED_DOUBTS if suit.pointed else _DOUBTS)[kind]
        if any(doubts) and self.on_skin and not suit.has(f"{joints[0]}_centre"):
            points = self._refined(points, joints, clusters, np.outer(doubts, np.ones(3)), about)
            orient(points)
            self.axes[joints[2]] = end(side, sign, points[2]) if suit.pointed else self.axes[joints[2]]
        self.at |= dict(zip(joints, points, strict=True))
        places = (joints[2], f"{joints[2]}_inner")
        self.axes[joints[2]] = self._bridged(self.axes[joints[2]], self.axes[joints[1]], f"{side}_{parts[2]}", *places)

    def _bridged(self, axes: np.ndarray, parent: np.ndarray, part: str, *places: str) -> np.ndarray:
        """While its markers are guesses, a head, hand or foot turns evenly on its parent."""
        guessed = self.suit.guessed[[*self.suit.parts.get(part, ()), *self.suit.markers(*places)]].any(axis=0)
        if guessed.all() or not guessed.any():
            return axes
        gaps, known = np.flatnonzero(guessed), np.flatnonzero(~guessed)
        local = between(gaps, known, np.einsum("ijf,kjf->ikf", axes[:2], parent).reshape(6, -1)[:, known])
        leftward, up = np.einsum("ikf,kjf->ijf", local.reshape(2, 3, -1), parent[:, :, gaps])
        axes = axes.copy()
        axes[:, :, gaps] = axes_along(X, leftward, Y, up)
        return axes

    def _refined(
        self, points: np.ndarray, joints: list[str], clusters: list[np.ndarray], doubts: np.ndarray, hinge: int
    ) -> np.ndarray:
        is_arm = hinge == Y
        axes = np.array([self.axes[joint] for joint in ("chest" if is_arm else "pelvis", *joints)])
        bones = [float(length(OFFSETS[INDEX[joint]])) for joint in joints[1:]]
        if self.suit.pointed:
            # A bone that is far too short shows that a marker is on it, well away from the joint, and one that is too
            # long that the marker is on the next. No movement shows how far along a hinge its centre is.
            upper, lower = (self.usual(length(points[i] - points[i + 1])) - bones[i] for i in range(2))
            lower += np.clip(upper, -max(lower, 0), max(-lower, 0))
            further = np.maximum([0, 0, -upper, upper, -lower / 2, lower / 2], 0)
            doubts += np.outer(further, np.where(np.arange(3) == hinge, 0.3, 1))
            if upper < -_FAR_FROM_JOINT:
                rigid = self.suit.cluster(
                    f"{joints[0].partition('_')[0]}_{'upper_arm' if is_arm else 'thigh'}", joints[1]
                )
                axes[1] = carried(axes[1], np.r_[rigid, points[:1]] if len(rigid) < 3 else rigid, self.frames)
        # The shoulder rides on the collar bone, and so keeps no distance from the chest.
        return refined(
            points, axes, [clusters[0][:0] if is_arm else clusters[0], *clusters[1:]], bones, doubts, self.frames
        )

    def _centre(self, joint: str) -> tuple[np.ndarray, float]:
        """A point, and how far inwards from it along the hinge the joint is."""
        suit, depth = self.suit, _DEPTHS[joint.partition("_")[2]] * self.on_skin
        if suit.has(f"{joint}_centre"):
            return suit.at(f"{joint}_centre"), 0
        heel, toe = joint.replace("ankle", "heel"), joint.replace("ankle", "toe")
        if heel != joint and suit.has(heel, toe) and suit.markers(heel) == suit.markers(joint):
            return 0.72 * suit.at(heel) + 0.28 * suit.at(toe), 0
        if suit.has(joint, f"{joint}_inner"):
            return (suit.at(joint) + suit.at(f"{joint}_inner")) / 2, 0
        return (suit.at(joint), depth) if suit.has(joint) else (suit.at(f"{joint}_inner"), -depth)

    def _hinge(self, bone: np.ndarray, bend: np.ndarray, guess: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """A bent limb shows its hinge. That teaches where the bone's markers sit, which show it when straight."""
        hinge = across(bend * dot(bend, bend) + guess, bone)
        axis, known = bone[:, self.frames], hinge[:, self.frames]
        radial = across(offsets[:, :, self.frames].swapaxes(0, 1), axis[:, None])
        scale = length(known).mean() * (np.square(length(radial).mean(axis=1)).sum() + 0.02**2)
        ahead, aside = (
            dot(each, known[:, None]).mean(axis=1) / scale for each in (radial, cross(axis[:, None], radial))
        )
        shown = across(np.tensordot(ahead, offsets, 1), bone) + cross(bone, np.tensordot(aside, offsets, 1))
        return hinge + 0.2 * shown

    def _hand(self, side: str, sign: int, wrist: np.ndarray) -> np.ndarray:
        suit, forearm = self.suit, self.axes[f"{side}_elbow"]
        outer, inner, hand = f"{side}_wrist", f"{side}_wrist_inner", f"{side}_hand"
        if not suit.has(outer, inner):
            if suit.has(hand) and self.usual(length(suit.at(hand) - wrist)) > 0.06:
                forearm = axes_along(X, sign * (suit.at(hand) - wrist), Z, forearm[Z])
            return carried(forearm, suit.cluster(hand), self.frames)
        thumbward = suit.at(inner) - suit.at(outer)
        # Labs differ on which marker is the inner one, but a thumb turns no further than a half circle. Palms that
        # face down or back are far more usual than palms that face up.
        if self.usual(dot(unit(thumbward), forearm[Z] - 0.5 * forearm[Y])) < (0 if suit.pointed else -0.4):
            thumbward = -thumbward
        axes = axes_along(X, forearm[X], Z, thumbward)
        if not suit.has(hand):
            return axes
        knuckles = suit.at(hand) - 0.015 * axes[Y] - wrist
        # A single marker may be on any knuckle, so the hand is taken to bend to neither side as a rule.
        knuckles -= self.usual(dot(knuckles, axes[Z])) * axes[Z]
        return axes_along(X, sign * knuckles, Z, thumbward)

    def _toe(self, side: str) -> np.ndarray | None:
        toe, inner, outer = f"{side}_toe", f"{side}_toe_inner", f"{side}_toe_outer"
        if self.suit.has(inner, outer):
            return self.suit.at(toe, inner, outer)
        return next((self.suit.at(place) for place in (toe, inner, outer) if self.suit.has(place)), None)

    def _foot(self, side: str, sign: int, ankle: np.ndarray) -> np.ndarray:
        suit, shin, toe = self.suit, self.axes[f"{side}_knee"], self._toe(side)
        if toe is None:
            return shin
        if suit.has(f"{side}_heel"):
            axes = axes_along(Z, toe - suit.at(f"{side}_heel"), X, shin[X])
        else:
            axes = _pitched(axes_along(Z, toe - ankle, X, shin[X]), 0.3)
        places = (f"{side}_{place}" for place in ("heel", "toe", "toe_inner", "toe_outer", "ankle"))
        axes = carried(axes, suit.cluster(f"{side}_foot", *places), self.frames)
        return self._flattened(axes, ankle, shin[Y])

    def _flattened(self, foot: np.ndarray, ankle: np.ndarray, shin: np.ndarray) -> np.ndarray:
        """Markers sit at any height on a shoe, but a foot that stands at its lowest under an upright shin is flat."""
        shin = shin[:, self.frames]
        axis = int(np.abs(shin.mean(axis=1)).argmax())
        up = np.eye(3)[axis] * np.sign(shin[axis].mean())
        heights = up @ ankle[:, self.frames]
        standing = self.frames[(heights < quantile(heights, 0.1) + 0.015) & (up @ shin > 0.9)]
        if not len(standing):
            return foot
        sole = unit(quantile(np.einsum("j,ijf->if", up, foot[:, :, standing])))
        # Steeper than this is a dancer on her toes.
        return turned(foot, axes_along(Y, sole, Z, np.eye(3)[Z])) if sole[Y] > np.cos(np.radians(28)) else foot
