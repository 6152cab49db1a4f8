"""Which of a file's joints is which joint of the standard body."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.body import INDEX, JOINTS, PARENTS, POINTS, SIDES, TWINS
from dance_museum.motion.corrections import Corrections
from dance_museum.motion.limbs import ARM, LEG, LIMB_JOINTS, Build, Pair, find_limbs, mapped_limbs, named_limbs
from dance_museum.motion.limits import CaptureError
from dance_museum.motion.sides import CERTAIN, Sides, find_sides
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import across, dot, length, unit

#: Oddness (see `Build`) that stylised human figures stay below.
_ODD = 7


@dataclass(frozen=True)
class JointMap:
    #: The node for each standard joint that the skeleton has, with left and right as the body's shape shows them.
    nodes: dict[str, int]
    #: Thigh plus shin, in the file's units.
    leg_length: float
    looks_human: bool
    sides: Sides

    @property
    def mirrored(self) -> bool:
        """The joints called left are on the body's right."""
        return bool(self.sides.named_by) and self.sides.exchanged

    def names(self, skeleton: Skeleton) -> dict[str, str]:
        """Standard names to the file's, with left and right as the file or the curator calls them."""
        nodes = _swap_sides(self.nodes) if self.mirrored else self.nodes
        found = {joint: skeleton.nodes[nodes[joint]] for joint in JOINTS if joint in nodes}
        return {joint: node.name for joint, node in found.items() if not node.is_end}


def map_joints(
    skeleton: Skeleton, positions: np.ndarray, untrimmed: np.ndarray, corrections: Corrections, rig: int, solved: bool
) -> JointMap | None:
    """None if the skeleton has no human figure. Raises `CaptureError` if the curator's mapping cannot hold.

    `positions` is (3, nodes, frames), for a sample of the kept frames. The front is told from one of the `untrimmed`
    take, so that a trim never turns a dancer round. `rig` is from `sides.rig_shows`. A skeleton that we have `solved`
    ourselves, from markers or a film, bears the standard names, and they are right.
    """
    index = {node.name: number for number, node in enumerate(skeleton.nodes) if not node.is_end}
    given = {joint: joint for joint in JOINTS} if solved else corrections.joints
    chosen = {joint: index[name] for joint, name in given.items() if name in index}
    pinned = {node: joint.rpartition("_")[2] for joint, node in chosen.items() if joint in LIMB_JOINTS}
    complete = len(pinned) == len(LIMB_JOINTS)
    build = mapped_limbs(skeleton, positions, chosen) if complete else find_limbs(skeleton, positions, pinned)
    if not complete and (build is None or build.oddness > _ODD):
        named = named_limbs(skeleton, positions, chosen)
        build = named if named and named.oddness < _ODD else build
    if build is None or (build.oddness > 4 * _ODD and not pinned):
        return None
    legs, arms, sides = find_sides(skeleton, untrimmed, build, chosen)
    sides = replace(sides, evidence=CERTAIN if solved else sides.evidence, rig=rig, turned=corrections.turn_round)
    nodes = {
        f"{side}_{role}": int(node)
        for kind, pair in ((LEG, legs), (ARM, arms))
        for side, limb in zip(SIDES, pair[::-1] if sides.exchanged else pair, strict=True)
        for role, node in zip(kind, limb, strict=True)
    }
    mirrored = bool(sides.named_by) and sides.exchanged
    chosen = _swap_sides(chosen) if mirrored else chosen
    nodes |= _trunk(skeleton, positions, nodes, build)
    for side in SIDES:
        nodes |= _collar_and_toe(skeleton, positions, nodes, side, build)
    for joint, node in chosen.items():
        if not complete and not _can_be(skeleton, nodes, joint, node):
            name = skeleton.nodes[node].name
            label = POINTS[TWINS[INDEX[joint]]] if mirrored else joint
            raise CaptureError(f"The joint mapping gives {name!r} as {label}, but it cannot be that in this skeleton.")
    nodes |= chosen
    # Four fingers of a hand can pass for limbs, but they start from one place and there is no head between them.
    if "head" not in nodes and build.arms.fork == build.legs.fork and build.oddness > _ODD / 2 and not pinned:
        return None
    looks_human = build.oddness < _ODD and not _on_all_fours(positions, nodes, build)
    return JointMap(nodes, build.legs.length, looks_human, sides)


def _on_all_fours(positions: np.ndarray, nodes: dict[str, int], build: Build) -> bool:
    """All four limbs are of a length and stand at right angles to the trunk throughout, as a dog's do."""
    trunk = unit(build.arms.middle - build.legs.middle)
    legs = unit(positions[:, nodes["left_ankle"]] + positions[:, nodes["right_ankle"]] - 2 * build.legs.middle)
    arms = unit(positions[:, nodes["left_wrist"]] + positions[:, nodes["right_wrist"]] - 2 * build.arms.middle)
    standing = (dot(legs, trunk) > -0.6) & (dot(legs, arms) > 0.5)
    return bool(standing.mean() > 0.8 and build.arms.length > 0.72 * build.legs.length)


def _can_be(skeleton: Skeleton, nodes: dict[str, int], joint: str, node: int) -> bool:
    side, _, role = joint.rpartition("_")
    if role in LEG + ARM:
        return nodes[joint] == node
    if role == "toe":
        return nodes[POINTS[PARENTS[INDEX[joint]]]] in skeleton.lineages[node][:-1]
    if role == "collar":
        return node in skeleton.lineages[nodes[f"{side}_shoulder"]][:-1]
    return not any(nodes[f"{s}_{top}"] in skeleton.lineages[node] for s in SIDES for top in ("hip", "shoulder"))


def _swap_sides(nodes: Mapping[str, int]) -> dict[str, int]:
    return {POINTS[TWINS[INDEX[joint]]]: node for joint, node in nodes.items()}


def _bearer(skeleton: Skeleton, positions: np.ndarray, pair: Pair, build: Build) -> int:
    """The node that a pair of limbs moves with: their fork, unless that is a root which stays on the floor."""
    reach = length(positions - pair.middle[:, None]) / build.legs.length
    if reach[pair.fork].mean() < 0.8:
        return pair.fork
    tops = {limb.joints[0] for limbs in (build.legs, build.arms) for limb in limbs.limbs}
    free = [
        index
        for index, node in enumerate(skeleton.nodes)
        if not node.is_end and not names.side(node.name) and tops.isdisjoint(skeleton.lineages[index])
    ]
    return min(free, key=lambda node: reach[node].mean() + 10 * reach[node].std(), default=pair.fork)


def _trunk(skeleton: Skeleton, positions: np.ndarray, limbs: dict[str, int], build: Build) -> dict[str, int]:
    """Pelvis, spine, chest, neck and head. Heights are along the trunk, in leg lengths above the shoulders."""
    lineages = skeleton.lineages
    trunk = build.arms.middle - build.legs.middle
    up = unit(trunk)[:, None]
    places = (positions - build.arms.middle[:, None]) / build.legs.length
    heights = dot(places, up).mean(axis=1)
    asides = length(across(places, up)).mean(axis=1)
    hip_height = -length(trunk).mean() / build.legs.length

    def role(node: int) -> str | None:
        return None if skeleton.nodes[node].is_end else names.role(skeleton.nodes[node].name)

    def nearest(candidates: list[int], height: float, named: str | None = None) -> int:
        hinted = [node for node in candidates if named and role(node) == named]
        # Of several joints in one place, the last is the one that has all of their turns.
        return min(hinted or candidates, key=lambda node: (round(abs(heights[node] - height), 3), -node))

    pelvis, chest = (_bearer(skeleton, positions, pair, build) for pair in (build.legs, build.arms))
    # Some systems hang the collars from the neck, which must not turn the chest with it.
    if role(chest) == "neck" and chest and heights[skeleton.nodes[chest].parent] > 0.6 * hip_height:
        chest = skeleton.nodes[chest].parent
    found = {"pelvis": pelvis, "chest": chest}
    if back := [node for node in lineages[chest][:-1] if node not in lineages[pelvis]]:
        found["spine"] = nearest(back, 0.65 * hip_height)

    depth = len(lineages[build.arms.fork])
    arms = {node for side in SIDES for node in lineages[limbs[f"{side}_shoulder"]][depth : depth + 1]}
    taken = arms | {limbs[f"{side}_hip"] for side in SIDES}
    upper = [
        node
        for node in skeleton.below(back[-1] if back else chest)
        if heights[node] > -0.05 and asides[node] < 0.3 and taken.isdisjoint(lineages[node])
    ]
    upper = [node for node in upper if node not in lineages[chest]]
    if not upper:
        return found
    crown = max([node for node in upper if role(node) == "head"] or upper, key=lambda n: heights[n] - asides[n])
    column = [node for node in lineages[crown] if node not in lineages[chest] and not skeleton.nodes[node].is_end]
    # Eyes and jaw hang from the head, so the head is no higher than the first fork.
    forks = [node for node in column if len(skeleton.children[node]) > 1 and heights[node] > 0.1]
    if forks and not any(role(node) == "head" for node in column):
        column = column[: column.index(forks[0]) + 1]
    if column:
        found["head"] = nearest(column, max(0.2, heights[column[0]] + 0.1), "head")
        if neck := column[: column.index(found["head"])]:
            found["neck"] = nearest(neck, 0.07, "neck")
    return found


def _collar_and_toe(
    skeleton: Skeleton, positions: np.ndarray, nodes: dict[str, int], side: str, build: Build
) -> dict[str, int]:
    found = {}
    shoulder, ankle = nodes[f"{side}_shoulder"], nodes[f"{side}_ankle"]
    if collars := skeleton.lineages[shoulder][len(skeleton.lineages[build.arms.fork]) : -1]:
        found[f"{side}_collar"] = collars[-1]
    foot = skeleton.below(ankle)
    reach = (length(positions[:, foot] - positions[:, [ankle]]).mean(axis=1) / build.legs.length).tolist()

    def unlikeness(candidate: tuple[int, float]) -> float:
        node = skeleton.nodes[candidate[0]]
        return abs(candidate[1] - 0.17) + (0.1 if node.is_end else -0.1 if names.role(node.name) == "toe" else 0)

    if candidates := [(node, distance) for node, distance in zip(foot, reach, strict=True) if 0.07 < distance < 0.45]:
        found[f"{side}_toe"] = min(candidates, key=unlikeness)[0]
    return found
