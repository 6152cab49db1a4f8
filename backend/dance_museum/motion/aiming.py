"""Joints' axes from positions alone, for a skeleton that never turns its joints and for a foot whose roll is noise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion.body import SIDES
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Y, Z, axes_along, cross, dot, length, swing, unit

Axes = dict[str, np.ndarray]


@dataclass(frozen=True)
class Aiming:
    """Poses are from `Skeleton.pose`, with +Y up, and axes are (3, 3, frames)."""

    nodes: Mapping[str, int]
    #: For the head, hands and feet that have one, the first and last node of the bone that points them.
    bones: Mapping[str, tuple[int, int]]
    #: The head's bone as the chest usually sees it, and the slope in radians of each foot's when it is planted.
    head: np.ndarray | None = None
    slopes: tuple[float, ...] = ()

    @classmethod
    def fit(cls, skeleton: Skeleton, nodes: Mapping[str, int], pose: np.ndarray, leg_length: float) -> "Aiming":
        def is_long(start: int, end: int) -> bool:
            return bool(length(pose[end, 3] - pose[start, 3]).mean() > 0.04 * leg_length)

        bones = {}
        for joint in nodes.keys() & {"head", "left_wrist", "right_wrist"}:
            start = nodes[joint]
            tips = [tip for tip in skeleton.children[start] if skeleton.poses.is_placed(tip) and is_long(start, tip)]
            if len(tips) == 1:
                bones[joint] = start, tips[0]
        if "head" in nodes and is_long(neck := nodes.get("neck", nodes["chest"]), nodes["head"]):
            bones.setdefault("head", (neck, nodes["head"]))
        slopes = [0.0, 0.0]
        for number, side in enumerate(SIDES):
            ankle, toe = nodes[f"{side}_ankle"], nodes.get(f"{side}_toe")
            if toe is not None and np.ptp(foot := unit(pose[toe, 3] - pose[ankle, 3]), axis=1).max() > 1e-4:
                bones[f"{side}_ankle"] = ankle, toe
                planted = is_planted(pose[ankle, 3, Y] / leg_length)
                slopes[number] = float(np.clip(np.median(np.arcsin(foot[Y, planted].clip(-1, 1))), -0.8, 0.2))
        aiming = cls(nodes, bones, slopes=tuple(slopes))
        if "head" not in bones:
            return aiming
        usual = np.einsum("ijf,jf->i", aiming._trunk(pose)["chest"], aiming._bone(pose, "head"))
        return replace(aiming, head=unit(usual))

    @property
    def wanted(self) -> list[int]:
        return [node for bone in self.bones.values() for node in bone]

    def body(self, pose: np.ndarray) -> Axes:
        """All but the feet. The bend of an elbow or knee gives the limb's twist, and a straight limb has none."""
        known = self._trunk(pose)
        if self.head is not None:
            usual = np.einsum("i,ijf->jf", self.head, known["chest"])
            known["head"] = _swung(known["chest"], usual, self._bone(pose, "head"))
        for side, sign in zip(SIDES, (1, -1), strict=True):
            arm, leg = (
                [f"{side}_{role}" for role in roles]
                for roles in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"))
            )
            known |= self._limb(pose, arm, known["chest"], X, sign, Y, -sign)
            known |= self._limb(pose, leg, known["pelvis"], Y, -1, X, 1)
            if arm[2] in self.bones:
                known[arm[2]] = _swung(known[arm[1]], sign * known[arm[1]][X], self._bone(pose, arm[2]))
        return known

    def feet(self, pose: np.ndarray, known: Axes) -> Axes:
        """The feet that `known` lacks. Each points at its toe, and is level from side to side below a standing shin."""
        feet = {}
        for side, slope in zip(SIDES, self.slopes, strict=True):
            if (ankle := f"{side}_ankle") in self.bones and ankle not in known:
                shin, toe = known[f"{side}_knee"], self._bone(pose, ankle)
                up = shin[Y].copy()
                up[Y] += 20 * np.clip(up[Y] - 0.5, 0, 1)
                x, y, z = axes_along(Z, toe, X, cross(unit(up), toe) + 0.05 * shin[X])
                cos, sin = np.cos(slope), np.sin(slope)
                feet[ankle] = np.array([x, cos * y + sin * z, cos * z - sin * y])
        return feet

    def _bone(self, pose: np.ndarray, joint: str) -> np.ndarray:
        start, end = self.bones[joint]
        return unit(pose[end, 3] - pose[start, 3])

    def _trunk(self, pose: np.ndarray) -> Axes:
        hips, shoulders = (pose[[self.nodes[f"{side}_{role}"] for side in SIDES], 3] for role in ("hip", "shoulder"))
        up = (shoulders - hips).sum(axis=0)
        return {
            "pelvis": axes_along(X, hips[0] - hips[1], Y, up),
            "chest": axes_along(X, shoulders[0] - shoulders[1], Y, up),
        }

    def _limb(
        self, pose: np.ndarray, joints: list[str], base: np.ndarray, along: int, sign: int, hinge: int, hinge_sign: int
    ) -> Axes:
        """A limb's bones lie along one axis, times `sign`, and bend about another, times `hinge_sign`."""
        top, middle, end = pose[[self.nodes[joint] for joint in joints], 3]
        upper, lower = sign * unit(middle - top), sign * unit(end - middle)
        bend, neutral = hinge_sign * cross(upper, lower), swing(base[hinge], base[along], upper)
        # A slight bend, or one the wrong way, is noise.
        trust = np.clip((length(bend) - 0.15) / 0.35, 0, 1) * np.clip(2 * dot(unit(bend), neutral) + 1.8, 0, 1)
        axes = axes_along(along, upper, hinge, trust * unit(bend) + (1 - trust) * neutral)
        return {joints[0]: axes, joints[1]: axes_along(along, lower, hinge, axes[hinge])}


def is_planted(heights: np.ndarray) -> np.ndarray:
    """The frames in which an ankle, whose heights are in leg lengths, is as low as it usually goes."""
    return heights < np.sort(heights)[len(heights) // 10] + 0.03


def _swung(axes: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.array([swing(axis, start, end) for axis in axes])
