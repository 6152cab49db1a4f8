"""Which side of a figure is its left, and so which is its front.

The joints' places are never in doubt. But two legs and two arms make a person who faces either way, and a file's names
do not settle it: a depth camera calls the right side left. So the movement is asked, and then the rig's other files.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.limbs import Build
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import cross, dot, length, unit

#: More than any movement gives: the evidence for a skeleton that we have named ourselves, which tells nothing of a rig.
CERTAIN = 4.0
#: The evidence that outweighs a rig or a curator's mapping, and that which outweighs the file's names.
_SURE, _NAMES = 1.0, 0.35
#: Evidence below this is none.
_FAINT = 0.25
#: The share of their evidence on which a rig's files must agree.
_AGREEMENT = 0.8


@dataclass(frozen=True)
class Sides:
    """What is known of a figure's sides. The leading leg is the one called left or, with no names, the file's first."""

    #: From about -3 to 3: positive where the movement shows the leading leg to be the body's left.
    evidence: float
    #: Whose names tell left from right: "file", "curator", or "" for nobody's.
    named_by: str
    #: The same for all skeletons with the same joints and leading leg, whatever their build.
    skeleton: str
    #: What the rig's files show together, from `rig_shows`.
    rig: int = 0
    turned: bool = False

    @property
    def _expected(self) -> int:
        return 1 if self.named_by == "curator" else self.rig

    @property
    def exchanged(self) -> bool:
        """Whether the leading leg is taken as the body's right."""
        prior = _SURE * self._expected or _NAMES * bool(self.named_by)
        return (self.evidence + prior < 0) != self.turned

    @property
    def doubtful(self) -> bool:
        if self.turned:
            return False
        if self._expected:
            return -_SURE - _FAINT < self.evidence * self._expected < -_FAINT
        return (-_NAMES - 2 * _FAINT if self.named_by else -_FAINT) < self.evidence < _FAINT

    @property
    def vote(self) -> float:
        """From -1 to 1. It does not follow the rig, unless a curator has looked at the result and turned it round."""
        if self.turned:
            return -1.0 if self.exchanged else 1.0
        if self.evidence == CERTAIN or replace(self, rig=0).doubtful:
            return 0.0
        return max(-1.0, min(1.0, self.evidence / _SURE))


def rig_shows(files: Iterable[Sides]) -> int:
    """1 if a rig's files show their leading leg to be the left, -1 if the right, 0 if they show little or disagree."""
    votes = [sides.vote for sides in files]
    lead, total = sum(votes), sum(map(abs, votes))
    return int(np.sign(lead)) if abs(lead) >= max(1, (2 * _AGREEMENT - 1) * total) else 0


def find_sides(
    skeleton: Skeleton, positions: np.ndarray, build: Build, chosen: Mapping[str, int]
) -> tuple[np.ndarray, np.ndarray, Sides]:
    """The nodes of the legs and of the arms, each (2, 3) with the leading leg's side first, and what is known of them.

    `positions` is (3, nodes, frames), and `chosen` the curator's mapping.
    """
    legs, arms = (np.array(sorted(limb.joints for limb in pair.limbs)) for pair in (build.legs, build.arms))
    given = {node: names.side(joint) for joint, node in chosen.items()}

    def by_curator(pair: np.ndarray) -> int:
        return _called_left([[given.get(node, 0) for node in limb] for limb in pair])

    def by_file(pair: np.ndarray) -> int:
        return _called_left([[names.side(skeleton.nodes[node].name) for node in limb] for limb in pair])

    hips, shoulders = (unit(positions[:, pair[0, 0]] - positions[:, pair[1, 0]]) for pair in (legs, arms))
    by_legs = _leftness_of_legs(skeleton, positions, legs, hips, build.legs.length)
    up = unit((positions[:, arms[:, 0]] - positions[:, legs[:, 0]]).sum(axis=1))
    by_arms = _leftness_of_arms(positions, arms, shoulders, up)
    in_line = dot(hips, shoulders).mean()
    called = (by_curator(legs) or by_file(legs)) * (by_curator(arms) or by_file(arms))
    if (called or 2 * in_line + by_legs * by_arms) < 0:
        arms, by_arms, in_line = arms[::-1], -by_arms, -in_line
    stated, written = by_curator(legs) or by_curator(arms), by_file(legs) or by_file(arms)
    evidence = by_legs + by_arms
    if (stated or written) < 0:
        legs, arms, evidence = legs[::-1], arms[::-1], -evidence
    # Arms and legs that disagree are a twisted trunk, not a mirror image.
    if in_line < 0:
        evidence = max(evidence, 0)
    named_by = "curator" if stated and stated != written else "file" if written else ""
    return legs, arms, Sides(round(evidence, 3), named_by, _key(skeleton, int(legs[0, 0])))


def _called_left(sides: list[list[int]]) -> int:
    """1 where the first of two limbs is called left, -1 where the second is."""
    return int(np.sign(sum(sides[0]) - sum(sides[1])))


def _key(skeleton: Skeleton, leading_hip: int) -> str:
    joints = [(node.name.rpartition(":")[2], node.parent) for node in skeleton.nodes]
    return hashlib.sha256(repr((joints, leading_hip)).encode()).hexdigest()[:16]


def _steady(forward: np.ndarray, whole: np.ndarray, gain: float) -> float:
    """From -1 to 1: the mean of a forward part, discounted as far as the whole goes sideways or back and forth."""
    share = abs(forward.mean()) / (whole.mean() + 1e-9)
    return float(np.clip(gain * forward.mean(), -1, 1) * min(1, share / 0.6))


def _leftness_of_legs(
    skeleton: Skeleton, positions: np.ndarray, legs: np.ndarray, leftward: np.ndarray, leg_length: float
) -> float:
    """Up to 2 if the first leg is the left, down to -2 if not: knees bend backwards and toes point forwards.

    Turned-out legs tell little, since a small error in depth then decides which way they point.
    """
    bends, feet = [], []
    for hip, knee, ankle in legs:
        thigh, shin = unit(positions[:, knee] - positions[:, hip]), unit(positions[:, ankle] - positions[:, knee])
        bends.append(cross(thigh, shin))
        if foot := skeleton.below(ankle):
            feet.append(cross((positions[:, foot].mean(axis=1) - positions[:, ankle]) / leg_length, shin))
    cues = [(np.stack(hinges, axis=1), gain) for hinges, gain in ((bends, 3), (feet, 10)) if hinges]
    return sum(_steady(dot(hinges, leftward[:, None]), length(hinges), gain) for hinges, gain in cues)


def _leftness_of_arms(positions: np.ndarray, arms: np.ndarray, leftward: np.ndarray, up: np.ndarray) -> float:
    """Up to 1.4 either way: hands are mostly in front of the elbows, and a raised hand cannot go far behind."""
    shoulders, elbows, wrists = (positions[:, joints] for joints in arms.T)
    forward = unit(cross(leftward, up))[:, None]
    hands = (wrists - shoulders) / (length(elbows - shoulders) + length(wrists - elbows) + 1e-20)
    ahead, raised = dot(hands, forward), np.clip((dot(hands, up[:, None]) + 0.8) / 0.3, 0, 1)
    far = np.sign(ahead) * np.clip((abs(ahead) - 0.25) / 0.25, 0, 1) * raised
    forearms = dot(unit(wrists - elbows), forward)
    return float(0.6 * np.clip(2.5 * forearms.mean(), -1, 1) + 0.8 * np.clip(3 * far.mean(), -1, 1))
