"""Which of a file's joints is which joint of the standard body."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.body import INDEX, JOINTS, PARENTS, POINTS, SIDES, TWINS
from dance_museum.motion.limbs import ARM, LEG, Build, find_limbs
from dance_museum.motion.limits import CaptureError
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import across, cross, dot, length, unit

#: Evidence of the sides (see `_assign_sides`) below which names decide, and below which unnamed sides are a guess.
_SURE_OF_SIDES, _GUESSING_SIDES = 0.5, 0.15
#: Oddness (see `Build`) that stylised human figures stay below.
_ODD = 7


@dataclass(frozen=True)
class JointMap:
    #: The node for each standard joint that the skeleton has, with left and right as the body's shape shows them.
    nodes: dict[str, int]
    #: Thigh plus shin, in the file's units.
    leg_length: float
    looks_human: bool
    #: The joints called left are on the body's right.
    mirrored: bool
    sides_guessed: bool

    def names(self, skeleton: Skeleton) -> dict[str, str]:
        """Standard names to the file's, with left and right as the file or the curator calls them."""
        nodes = _swap_sides(self.nodes) if self.mirrored else self.nodes
        found = {joint: skeleton.nodes[nodes[joint]] for joint in JOINTS if joint in nodes}
        return {joint: node.name for joint, node in found.items() if not node.is_end}


def map_joints(skeleton: Skeleton, positions: np.ndarray, given: Mapping[str, str]) -> JointMap | None:
    """None if the skeleton has no human figure. Raises `CaptureError` if `given`, the curator's mapping, cannot hold.

    `positions` is (3, nodes, frames), for a sample of frames.
    """
    index = {node.name: number for number, node in enumerate(skeleton.nodes) if not node.is_end}
    chosen = {joint: index[name] for joint, name in given.items() if name in index}
    pinned = {node: role for joint, node in chosen.items() if (role := joint.rpartition("_")[2]) in LEG + ARM}
    build = find_limbs(skeleton, positions, pinned)
    if build is None or (build.oddness > 4 * _ODD and not pinned):
        return None
    nodes, mirrored, guessed = _assign_sides(skeleton, positions, build, chosen)
    chosen = _swap_sides(chosen) if mirrored else chosen
    nodes |= _trunk(skeleton, positions, nodes, build)
    for side in SIDES:
        nodes |= _collar_and_toe(skeleton, positions, nodes, side, build)
    for joint, node in chosen.items():
        if not _can_be(skeleton, nodes, joint, node):
            name = skeleton.nodes[node].name
            label = POINTS[TWINS[INDEX[joint]]] if mirrored else joint
            raise CaptureError(f"The joint mapping gives {name!r} as {label}, but it cannot be that in this skeleton.")
    nodes |= chosen
    # Four fingers of a hand can pass for limbs, but they start from one place and there is no head between them.
    if "head" not in nodes and build.arms.fork == build.legs.fork and build.oddness > _ODD / 2 and not pinned:
        return None
    looks_human = build.oddness < _ODD and not _on_all_fours(positions, nodes, build)
    return JointMap(nodes, build.legs.length, looks_human, mirrored, guessed)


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


def _assign_sides(
    skeleton: Skeleton, positions: np.ndarray, build: Build, chosen: Mapping[str, int]
) -> tuple[dict[str, int], bool, bool]:
    legs, arms = (np.array([limb.joints for limb in pair.limbs]) for pair in (build.legs, build.arms))
    given = {node: names.side(joint) for joint, node in chosen.items()}

    def called_left(pair: np.ndarray) -> int:
        """Positive where the pair's first limb is called left, by the curator or else by the file."""
        for side_of in (lambda node: given.get(node, 0), lambda node: names.side(skeleton.nodes[node].name)):
            if votes := sum(map(side_of, pair[0])) - sum(map(side_of, pair[1])):
                return int(np.sign(votes))
        return 0

    hips, shoulders = (unit(positions[:, pair[0, 0]] - positions[:, pair[1, 0]]) for pair in (legs, arms))
    up = unit(build.arms.middle - build.legs.middle)
    by_legs = _leftness_of_legs(skeleton, positions, legs, hips, build.legs.length)
    by_arms = _leftness_of_arms(positions, arms, cross(shoulders, up))
    alike = called_left(legs) * called_left(arms) or np.sign(2 * dot(hips, shoulders).mean() + by_legs * by_arms)
    if alike < 0:
        arms, by_arms = arms[::-1], -by_arms
    shape = by_legs + 0.5 * by_arms
    pinned_legs = any(node in given for node in legs.flat)
    named = (called_left(legs) or called_left(arms)) if pinned_legs else (called_left(arms) or called_left(legs))
    # Arms and legs that disagree are a twisted trunk, not a mirror image.
    mirrored = named * shape < -_SURE_OF_SIDES and dot(hips, shoulders).mean() * alike > 0
    if (shape if mirrored or not named else named) < 0:
        legs, arms = legs[::-1], arms[::-1]
    nodes = {
        f"{side}_{role}": int(node)
        for kind, pair in ((LEG, legs), (ARM, arms))
        for side, limb in zip(SIDES, pair, strict=True)
        for role, node in zip(kind, limb, strict=True)
    }
    return nodes, bool(mirrored), not named and abs(shape) < _GUESSING_SIDES


def _leftness_of_legs(
    skeleton: Skeleton, positions: np.ndarray, legs: np.ndarray, leftward: np.ndarray, leg_length: float
) -> float:
    """Up to 2 if the first leg is the left, down to -2 if not: knees bend backwards and toes point forwards."""
    evidence = 0.0
    for hip, knee, ankle in legs:
        thigh, shin = unit(positions[:, knee] - positions[:, hip]), unit(positions[:, ankle] - positions[:, knee])
        evidence += np.clip(3 * dot(cross(thigh, shin), leftward).mean(), -1, 1) / 2
        if foot := skeleton.below(ankle):
            toes = (positions[:, foot].mean(axis=1) - positions[:, ankle]) / leg_length
            evidence += np.clip(10 * dot(cross(toes, shin), leftward).mean(), -1, 1) / 2
    return float(evidence)


def _leftness_of_arms(positions: np.ndarray, arms: np.ndarray, forward: np.ndarray) -> float:
    """From -1 to 1: hands spend their time in front of the elbows."""
    forearms = unit(positions[:, arms[:, 2]] - positions[:, arms[:, 1]])
    return float(np.clip(2 * dot(forearms, forward[:, None]).mean(), -1, 1))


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

    pelvis, chest = build.legs.fork, build.arms.fork
    # Some systems hang the collars from the neck, which must not turn the chest with it.
    if role(chest) == "neck" and chest and heights[skeleton.nodes[chest].parent] > 0.6 * hip_height:
        chest = skeleton.nodes[chest].parent
    found = {"pelvis": pelvis, "chest": chest}
    if back := [node for node in lineages[chest][:-1] if node not in lineages[pelvis]]:
        found["spine"] = nearest(back, 0.65 * hip_height)

    arms = {lineages[limbs[f"{side}_shoulder"]][len(lineages[build.arms.fork])] for side in SIDES}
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
