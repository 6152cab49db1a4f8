"""How each standard joint's axes lie within the file's joint that carries it.

The zero pose tells exactly, if it is a standing body. So each joint is first estimated from the movement itself (the
hinge of a knee, the sole of a planted foot, the side of a thumb), and the zero pose's answer is taken where the two
agree. Axes are (3, 3): the X (left), Y (up) and Z (forward) axes of the standard joint at rest, one to a row.
"""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.aiming import is_planted
from dance_museum.motion.body import SIDES
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Y, Z, across, axes_along, cross, dot, length, swing, unit

#: How much a limb's neutral twist counts against its hinge: as much as a constant bend of 10 degrees.
_NEUTRAL_WEIGHT = 0.03


@dataclass(frozen=True)
class Mount:
    node: int
    axes: np.ndarray

    def in_world(self, pose: np.ndarray) -> np.ndarray:
        """(3, 3, frames), from `Skeleton.pose`."""
        return (self.axes @ pose[self.node, :3].reshape(3, -1)).reshape(3, 3, -1)


def calibrate(skeleton: Skeleton, joint_map: JointMap, pose: np.ndarray) -> dict[str, Mount]:
    """A mount for each standard joint that the skeleton can turn. `pose` is a sample of frames with +Y up."""
    fitting = _Fitting(skeleton, joint_map, pose)
    fitting.trunk()
    for side, sign in zip(SIDES, (1, -1), strict=True):
        fitting.arm(side, sign)
        fitting.hand(side, sign)
        fitting.leg(side)
        fitting.foot(side)
    return fitting.mounts


def _angle(first: np.ndarray, second: np.ndarray) -> float:
    """Degrees of the turn between two sets of axes."""
    return float(np.degrees(np.arccos(min(1, max(-1, (np.vdot(first, second) - 1) / 2)))))


def _agreed(estimate: np.ndarray, candidate: np.ndarray | None, degrees: float) -> np.ndarray:
    return candidate if candidate is not None and _angle(estimate, candidate) < degrees else estimate


def _squared(axes: np.ndarray, degrees: float) -> np.ndarray:
    """The nearest coordinate axes, if near: riggers build along them."""
    nearest = np.where(np.abs(axes) > 0.75, np.sign(axes), 0)
    return _agreed(axes, nearest if np.count_nonzero(nearest) == 3 else None, degrees)


def _swung(axes: np.ndarray | None, axis: int, direction: np.ndarray) -> np.ndarray | None:
    if axes is None or dot(axes[axis], unit(direction)) < -0.7:
        return None
    return swing(axes.T, axes[axis][:, None], unit(direction)[:, None]).T


class _Fitting:
    def __init__(self, skeleton: Skeleton, joint_map: JointMap, pose: np.ndarray) -> None:
        self.skeleton, self.nodes, self.pose = skeleton, joint_map.nodes, pose
        self.leg_length = joint_map.leg_length
        self.mounts: dict[str, Mount] = {}
        parents = [max(node.parent, 0) for node in skeleton.nodes]
        self.offsets = np.einsum("nijf,njf->ni", pose[parents, :3], pose[:, 3] - pose[parents, 3]) / pose.shape[-1]
        self.zero = self._standing_zero_pose()

    def at(self, joint: str) -> np.ndarray:
        return self.pose[self.nodes[joint], 3]

    def local(self, node: int, vectors: np.ndarray) -> np.ndarray:
        """The mean of world vectors (3, frames), as a node sees them."""
        return np.einsum("ijf,jf->i", self.pose[node, :3], vectors) / vectors.shape[-1]

    def world(self, joint: str) -> np.ndarray:
        return self.mounts[joint].in_world(self.pose)

    def following(self, node: int, leader: str) -> np.ndarray:
        """Axes with which a node is, on average, in line with another joint."""
        axes = self.world(leader)
        return axes_along(Y, self.local(node, axes[Y]), X, self.local(node, axes[X]))

    def carrier(self, joint: str) -> int:
        """The joint's node or, where several lie in one place, the last of them that leads on."""
        node = self.nodes[joint]
        while True:
            children = [c for c in self.skeleton.children[node] if not self.skeleton.nodes[c].is_end]
            together = [c for c in children if length(self.offsets[c]) < 1e-3 * self.leg_length]
            if not together or len(together) < len(children):
                return node
            node = max(together, key=lambda child: len(self.skeleton.below(child)))

    def segment(self, start: str, end: str) -> int:
        """The node that turns a limb's bone. A roll bone at the end of a segment holds the whole of its twist."""
        above = self.skeleton.lineages[self.nodes[end]][:-1]
        return above[-1] if self.nodes[start] in above else self.nodes[start]

    def rest(self, joint: str) -> np.ndarray:
        return self.offsets[list(self.skeleton.lineages[self.nodes[joint]])].sum(axis=0)

    def _standing_zero_pose(self) -> np.ndarray | None:
        hips, shoulders, ankles = (
            np.array([self.rest(f"{side}_{role}") for side in SIDES]) for role in ("hip", "shoulder", "ankle")
        )
        up, leftward = unit((shoulders - ankles).sum(axis=0)), unit(hips[0] - hips[1])
        lines = [*(hips - ankles), (shoulders - hips).sum(axis=0)]
        if min(dot(unit(line), up) for line in lines) < 0.8 or abs(dot(up, leftward)) > 0.3:
            return None
        return _squared(axes_along(Y, up, X, leftward), 15)

    def trunk(self) -> None:
        hips, shoulders = (unit(self.at(f"left_{role}") - self.at(f"right_{role}")) for role in ("hip", "shoulder"))
        up = unit(np.sum([self.at(f"{side}_shoulder") - self.at(f"{side}_hip") for side in SIDES], axis=0))
        for joint, leftward in (("pelvis", hips), ("spine", hips + shoulders), ("chest", shoulders)):
            if joint in self.nodes:
                node = self.nodes[joint]
                estimate = axes_along(X, self.local(node, leftward), Y, self.local(node, up))
                self.mounts[joint] = Mount(node, _agreed(_squared(estimate, 35), self.zero, 75))
        for joint in ("neck", "head"):
            if joint in self.nodes:
                node = self.carrier(joint)
                self.mounts[joint] = Mount(node, _agreed(_squared(self.following(node, "chest"), 35), self.zero, 80))
        for joint in ("left_collar", "right_collar"):
            if joint in self.nodes:
                node = self.nodes[joint]
                self.mounts[joint] = Mount(node, _agreed(self.following(node, "chest"), self.zero, 45))

    def arm(self, side: str, sign: int) -> None:
        self._limb([f"{side}_{role}" for role in ("shoulder", "elbow", "wrist")], "chest", X, sign, Y, -sign)

    def leg(self, side: str) -> None:
        self._limb([f"{side}_{role}" for role in ("hip", "knee", "ankle")], "pelvis", Y, -1, X, 1)

    def _limb(self, joints: list[str], base: str, along: int, sign: int, hinge_axis: int, hinge_sign: int) -> None:
        """A limb's bones lie along one axis, times `sign`, and bend about another, times `hinge_sign`."""
        top, middle, end = joints
        upper, lower = sign * unit(self.at(middle) - self.at(top)), sign * unit(self.at(end) - self.at(middle))
        bend = hinge_sign * cross(upper, lower)
        base_axes = self.world(base)
        hinge = bend * length(bend) + _NEUTRAL_WEIGHT * swing(base_axes[hinge_axis], base_axes[along], upper)

        node = self.segment(top, middle)
        estimate = axes_along(along, self.local(node, upper), hinge_axis, self.local(node, hinge))
        self.mounts[top] = Mount(node, _agreed(estimate, _swung(self.zero, along, estimate[along]), 40))

        node = self.segment(middle, end)
        hinge = self.world(top)[hinge_axis]
        estimate = axes_along(along, self.local(node, lower), hinge_axis, self.local(node, hinge))
        self.mounts[middle] = Mount(node, _agreed(estimate, _swung(self.mounts[top].axes, along, estimate[along]), 80))

    def hand(self, side: str, sign: int) -> None:
        wrist, forearm = f"{side}_wrist", self.mounts[f"{side}_elbow"].axes
        node = self.carrier(wrist)
        estimate, tolerance = self.following(node, f"{side}_elbow"), 110
        knuckles, thumb = self._digits(self.nodes[wrist], node, sign * estimate[X])
        direction = forearm[X] if knuckles is None else sign * knuckles
        if knuckles is not None:
            estimate = axes_along(X, direction, Z, estimate[Z] if thumb is None else thumb)
            tolerance = 110 if thumb is None else 75
        candidates = [_swung(axes, X, direction) for axes in (self.zero, forearm)]
        agreeing = (axes for axes in candidates if axes is not None and _angle(estimate, axes) < tolerance)
        self.mounts[wrist] = Mount(node, next(agreeing, estimate))

    def _digits(self, wrist: int, carrier: int, outward: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
        """Directions to the knuckles and to the thumb, as the hand sees them, where the skeleton has such joints."""
        nodes, below = self.skeleton.nodes, self.skeleton.below(wrist)
        places = np.einsum("ijf,njf->ni", self.pose[carrier, :3], self.pose[below, 3] - self.pose[wrist, 3])
        reaches = np.linalg.norm(places, axis=1) / (self.pose.shape[-1] * self.leg_length)
        digits: dict[int, np.ndarray] = {}
        for node, place, reach in zip(below, places, reaches, strict=True):
            far_enough = 0.045 < reach < 0.25 and digits.keys().isdisjoint(self.skeleton.lineages[node])
            if far_enough and dot(unit(place), outward) > 0 and (nodes[node].parent != wrist or not nodes[node].is_end):
                digits[node] = unit(place)
        thumbs = [node for node in digits if names.role(nodes[node].name) == "thumb"]
        if not thumbs and len(digits) > 1:
            palm = outward if len(digits) == 2 else np.sum(list(digits.values()), axis=0)
            thumbs = [min(digits, key=lambda node: dot(digits[node], palm))]
        fingers = [direction for node, direction in digits.items() if node not in thumbs]
        return np.sum(fingers, axis=0) if fingers else None, digits[thumbs[0]] if thumbs else None

    def foot(self, side: str) -> None:
        ankle, toe = f"{side}_ankle", f"{side}_toe"
        node, shin = self.carrier(ankle), self.world(f"{side}_knee")
        planted = is_planted(self.at(ankle)[Y] / self.leg_length) & (shin[Y, Y] > 0.7)
        up = 0.01 * shin[Y]
        up[Y] += planted
        up, forward = unit(self.local(node, up)), self.local(node, shin[Z])
        bone = (self.at(toe) - self.at(ankle)) / self.leg_length if toe in self.nodes else np.zeros_like(shin[Z])
        to_toe = self.local(node, bone)
        is_heel = max(dot(unit(bone), axes[Z]).mean() for axes in (shin, self.world("pelvis"))) < -0.5
        if length(across(to_toe, up)) > 0.05 and not is_heel:
            # No ankle turns a foot square to its knee. A sensor that does so gives a toe's place, but no roll.
            aside = across(unit(bone), shin[Y])
            if np.mean((length(aside) > 0.5) & (dot(unit(aside), shin[Z]) < 0.2)) > 0.15:
                return
            forward = to_toe
        estimate = axes = axes_along(Y, up, Z, forward)
        if self.zero is not None:
            # Where the zero pose's legs are spread, its feet are either flat or tilted with them.
            spread = _swung(self.zero, Y, across(self.rest(f"{side}_hip") - self.rest(ankle), self.zero[Z]))
            is_spread = spread is not None and _angle(spread, self.zero) > 8
            is_tilted = is_spread and spread is not None and dot(spread[Y] - self.zero[Y], up) > 0
            _, rise, reach = self.zero @ to_toe
            looks_flat = reach > 0.06 and -1.2 * reach < rise < 0.1 * reach
            axes = _agreed(estimate, spread if is_tilted else self.zero, 70 if looks_flat else 25)
        self.mounts[ankle] = Mount(node, axes)
        if toe in self.nodes and not self.skeleton.nodes[self.nodes[toe]].is_end:
            following = self.following(self.nodes[toe], ankle)
            self.mounts[toe] = Mount(self.nodes[toe], _agreed(following, None if axes is estimate else axes, 50))
