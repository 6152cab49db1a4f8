"""Finding two legs and two arms in a skeleton, by its branching, its proportions and how it bends.

Every run of two long, rigid bones is a possible limb. Limbs that mirror each other are paired, and the two pairs that
together look most like a person win. Costs are squared deviations in units of their usual spread; a name can tip a
close call and no more.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.body import SIDES
from dance_museum.motion.limits import CaptureError
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import length

LEG = ("hip", "knee", "ankle")
ARM = ("shoulder", "elbow", "wrist")
LIMB_JOINTS = tuple(f"{side}_{role}" for side in SIDES for role in LEG + ARM)

#: Usual value and spread (of the logarithm) of upper over lower bone, and of other lengths over the leg's.
_BONE_RATIO = {LEG: (1.02, 0.14), ARM: (1.15, 0.2)}
_ARM, _TORSO, _HIP_WIDTH, _SHOULDER_WIDTH = (0.63, 0.14), (0.6, 0.2), (0.23, 0.35), (0.42, 0.25)
_EQUAL = (1, 0.08)

_MAX_BONES_IN_SEGMENT = 5
_MAX_LIMBS = 150
_MAX_PAIRS = 40
_MAX_NAMESAKES = 6
_PINNED = -100.0
#: Oddness enough for the names to be asked or, failing them, the curator.
_OUT_OF_STEP = 7.0


@dataclass(frozen=True)
class Limb:
    joints: tuple[int, int, int]
    upper: float
    lower: float
    costs: Mapping[tuple[str, ...], float]

    @property
    def length(self) -> float:
        return self.upper + self.lower


@dataclass(frozen=True)
class Pair:
    limbs: tuple[Limb, Limb]
    fork: int
    cost: float
    lopsidedness: float
    width: float
    #: Midway between the two first joints, (3, frames).
    middle: np.ndarray

    @property
    def length(self) -> float:
        return (self.limbs[0].length + self.limbs[1].length) / 2


@dataclass(frozen=True)
class Build:
    legs: Pair
    arms: Pair
    #: How far the proportions are from a person's: near 0 for most people.
    oddness: float


def mapped_limbs(skeleton: Skeleton, positions: np.ndarray, nodes: Mapping[str, int]) -> Build:
    """The limbs of a mapping that has all of `LIMB_JOINTS`, whatever their lengths and however the nodes are nested."""

    def limb(side: str, kind: tuple[str, str, str]) -> Limb:
        top, middle, end = (nodes[f"{side}_{role}"] for role in kind)
        upper, lower = np.median(length(positions[:, [top, middle]] - positions[:, [middle, end]]), axis=1).tolist()
        return Limb((top, middle, end), upper, lower, {})

    legs, arms = (_pair(skeleton, positions, limb("left", kind), limb("right", kind), 0, 0) for kind in (LEG, ARM))
    if not legs.length > 0:
        raise CaptureError("The joint mapping gives legs of no length: their joints lie in one place.")
    return Build(legs, arms, _proportions(legs, arms) + _deviation(arms.length / legs.length, _ARM))


def named_limbs(skeleton: Skeleton, positions: np.ndarray, chosen: Mapping[str, int]) -> Build | None:
    """The limbs by their names, where those fit rigid bones. An animator's rig may hang its feet from the root."""
    named: dict[str, list[int]] = {joint: [] for joint in LIMB_JOINTS}
    for index, node in enumerate(skeleton.nodes):
        if not node.is_end and (sign := names.side(node.name)):
            named.get(f"{SIDES[sign < 0]}_{names.role(node.name)}", []).append(index)
    named |= {joint: [node] for joint, node in chosen.items()}
    nodes: dict[str, int] = {}
    for side, kind in product(SIDES, (LEG, ARM)):
        joints, costs = [f"{side}_{role}" for role in kind], {}
        for top, middle, end in product(*(named[joint][:_MAX_NAMESAKES] for joint in joints)):
            upper, lower = spans = length(positions[:, [top, middle]] - positions[:, [middle, end]])
            if (spans.std(axis=1) < 0.15 * spans.mean(axis=1)).all():
                ratio = _deviation(upper.mean() / lower.mean(), _BONE_RATIO[kind])
                costs[top, middle, end] = ratio - 4 * math.log(spans.mean())
        if not costs:
            return None
        nodes |= zip(joints, min(costs, key=costs.__getitem__), strict=True)
    return mapped_limbs(skeleton, positions, nodes) if len(set(nodes.values())) == len(nodes) else None


def find_limbs(skeleton: Skeleton, positions: np.ndarray, pinned: Mapping[int, str]) -> Build | None:
    """`positions` is (3, nodes, frames). `pinned` gives the roles ("knee", ...) that a curator has assigned."""
    parents = [max(node.parent, 0) for node in skeleton.nodes]
    spans = length(positions - positions[:, parents])
    bones = np.median(spans, axis=1)
    # A joint that travels away from its parent, as hips do from a fixed root, does not end a bone.
    bones[spans.std(axis=1) > 0.5 * bones] = 0
    # Bones that are estimated anew in each frame are not equal on the two sides either.
    stretches = bool(np.median(spans.std(axis=1) - 0.01 * bones) > 0)
    limbs = _candidates(skeleton, positions, bones.tolist(), pinned)
    legs, arms = (_pairs(skeleton, positions, limbs, kind) for kind in (LEG, ARM))
    longest = max((pair.length for pair in legs), default=0)
    best, lowest = None, math.inf
    for leg in legs:
        for arm in arms:
            # Fingers can look like limbs, but not beside limbs ten times their size.
            cost = leg.cost + arm.cost + 4 * math.log(longest / leg.length) + _deviation(arm.length / leg.length, _ARM)
            if cost - 2 >= lowest or not _are_apart(skeleton, leg, arm):
                continue
            proportions = _proportions(leg, arm)
            cost += proportions - (2 if arm.fork != leg.fork and leg.fork in skeleton.lineages[arm.fork] else 0)
            if cost < lowest:
                oddness = proportions + _deviation(arm.length / leg.length, _ARM)
                oddness += 0 if stretches else leg.lopsidedness + arm.lopsidedness
                oddness += 0 if pinned else _OUT_OF_STEP * sum(_is_out_of_step(skeleton, pair) for pair in (leg, arm))
                best, lowest = Build(leg, arm, oddness), cost
    return best


def _is_out_of_step(skeleton: Skeleton, pair: Pair) -> bool:
    """Whether a limb begins nearer to the trunk than its twin, as when a collar makes up for a short upper arm."""
    one, other = ([len(skeleton.lineages[joint]) for joint in limb.joints] for limb in pair.limbs)
    return one[0] != other[0] and one[-1] == other[-1]


def _proportions(legs: Pair, arms: Pair) -> float:
    return (
        _deviation(float(length(arms.middle - legs.middle).mean()) / legs.length, _TORSO)
        + _deviation(legs.width / legs.length, _HIP_WIDTH)
        + _deviation(arms.width / legs.length, _SHOULDER_WIDTH)
    )


def _deviation(value: float, usual: tuple[float, float]) -> float:
    """Quadratic near the usual value and linear far from it, so that one odd proportion does not decide."""
    distance = abs(math.log(max(value, 1e-9) / usual[0])) / usual[1]
    return distance**2 / 2 if distance < 2 else 2 * distance - 2


def _candidates(skeleton: Skeleton, positions: np.ndarray, bones: list[float], pinned: Mapping[int, str]) -> list[Limb]:
    nodes = skeleton.nodes
    size = float(np.median(length(np.ptp(positions[:, 1:] if len(nodes) > 1 else positions, axis=1))))
    size = min(size, sum(sorted(bones)[-6:]))
    # Of several joints in one place, the first stands for all, unless the curator chose another.
    distinct = [bone > 0.002 * size or index in pinned for index, bone in enumerate(bones)]
    segments: dict[int, list[tuple[int, float, float]]] = {}
    for end, lineage in enumerate(skeleton.lineages):
        segments[end], path, passed = [], bones[end], 0
        for start in reversed(lineage[1:-1]) if distinct[end] else ():
            if distinct[start]:
                if path > 0.04 * size:
                    straight = float(length(positions[:, end] - positions[:, start]).mean()) if passed else path
                    if straight > 0.8 * path:
                        segments[end].append((start, straight, 0.5 * passed + 40 * (1 - straight / path)))
                passed += 1
            path += bones[start]
            if passed == _MAX_BONES_IN_SEGMENT:
                break

    def hint(node: int, role: str) -> float:
        if node in pinned:
            return _PINNED if pinned[node] == role else -_PINNED
        named = None if nodes[node].is_end else names.role(nodes[node].name)
        if nodes[node].is_end or named == "helper":
            return 1.0
        has_digits = role == "wrist" and len(skeleton.children[node]) > 1
        return -1.5 * (named == role) - has_digits

    limbs = []
    for end, lowers in segments.items():
        for middle, lower, lower_cost in lowers:
            for start, upper, upper_cost in segments[middle]:
                if 0.4 < upper / lower < 3:
                    joints = (start, middle, end)
                    costs: dict[tuple[str, ...], float] = {
                        kind: lower_cost + upper_cost + _deviation(upper / lower, usual) + sum(map(hint, joints, kind))
                        for kind, usual in _BONE_RATIO.items()
                    }
                    limbs.append(Limb(joints, upper, lower, costs))
    return sorted(limbs, key=lambda limb: min(limb.costs.values()) - 4 * math.log(limb.length))[:_MAX_LIMBS]


def _pairs(skeleton: Skeleton, positions: np.ndarray, limbs: list[Limb], kind: tuple[str, ...]) -> list[Pair]:
    lineages = skeleton.lineages
    found = []
    for first, second in combinations(limbs, 2):
        if not 2 / 3 < first.length / second.length < 1.5:
            continue
        one, other = first.joints, second.joints
        if one[0] in lineages[other[2]] or other[0] in lineages[one[2]]:
            continue
        lopsided = _deviation(first.upper / second.upper, _EQUAL) + _deviation(first.lower / second.lower, _EQUAL)
        lopsided += 2 * sum(len(lineages[a]) != len(lineages[b]) for a, b in zip(one, other, strict=True))
        cost = first.costs[kind] + second.costs[kind] + lopsided
        found.append((cost - 4 * math.log(first.length), cost, lopsided, first, second))
    best = sorted(found, key=lambda entry: entry[0])[:_MAX_PAIRS]
    return [_pair(skeleton, positions, first, second, cost, lopsided) for _, cost, lopsided, first, second in best]


def _pair(skeleton: Skeleton, positions: np.ndarray, first: Limb, second: Limb, cost: float, lopsided: float) -> Pair:
    a, b = positions[:, first.joints[0]], positions[:, second.joints[0]]
    fork = skeleton.fork(first.joints[0], second.joints[0])
    return Pair((first, second), fork, cost, lopsided, float(length(a - b).mean()), (a + b) / 2)


def _are_apart(skeleton: Skeleton, legs: Pair, arms: Pair) -> bool:
    lineages = skeleton.lineages
    return not any(
        leg.joints[0] in lineages[arm.joints[2]] or arm.joints[0] in lineages[leg.joints[2]]
        for leg in legs.limbs
        for arm in arms.limbs
    )
