"""Finding the digits below a wrist, by their branching and their lengths. A name can only point out the thumb."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from dance_museum.motion import names
from dance_museum.motion.hands.standard import BASES, LENGTHS, PALM_LENGTH
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import Z, across, dot, length, unit

#: Metres on the standard body: nodes that are nearer are one place, and the least and most that a digit reaches.
_TOGETHER, _SHORTEST, _LONGEST = 0.004, 0.05, 0.32
#: A knuckle lies about halfway from the wrist to the tip, and the base of a metacarpal within a third of the way.
_KNUCKLE_SHARE = 0.4
#: The cosine of the angle past which a tip was not placed along its finger, but by an exporter's habit.
_ASTRAY = 0.6
#: And of that at which a last joint was exported the wrong way round.
_DOUBLED_BACK = -0.6
#: How much more a thumb's base counts than its knuckle, which tells its side only where the base lies in the wrist.
_BASE_WEIGHT = 4


@dataclass(frozen=True)
class Digit:
    #: From the knuckle outwards: two to four.
    nodes: tuple[int, ...]
    #: Where the skeleton ends at a joint, the direction of the bone beyond it, in that joint's axes.
    onward: np.ndarray | None

    def points(self, pose: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """(4, 3, frames). Bones that the skeleton lacks go straight on, in proportion to `lengths`."""
        points = list(pose[list(self.nodes), 3])
        bone = points[-1] - points[-2]
        size = length(bone) / lengths[len(points) - 2]
        onward = unit(bone if self.onward is None else np.einsum("i,ijf->jf", self.onward, pose[self.nodes[-1], :3]))
        while len(points) < 4:
            points.append(points[-1] + onward * size * lengths[len(points) - 1])
        return np.array(points)


@dataclass(frozen=True)
class Digits:
    wrist: int
    thumb: Digit
    #: From the thumb's side: one to four.
    fingers: tuple[Digit, ...]
    #: For each of the standard hand's four fingers, which of `fingers` it follows.
    leaders: tuple[int, ...]

    @property
    def nodes(self) -> list[int]:
        return [node for digit in (self.thumb, *self.fingers) for node in digit.nodes]

    def points(self, pose: np.ndarray) -> np.ndarray:
        """The hand's 21 points in the world, (21, 3, frames), from `Skeleton.pose`."""
        digits = (self.thumb, *(self.fingers[leader] for leader in self.leaders))
        return np.concatenate([pose[[self.wrist], 3], *map(Digit.points, digits, [pose] * 5, LENGTHS)])


def find_digits(skeleton: Skeleton, wrist: int, pose: np.ndarray, scale: float) -> Digits | None:
    """None unless there are a thumb and a finger of at least two bones.

    `pose` is a sample of `Skeleton.pose`, and `scale` the skeleton's units in one metre of the standard body.
    """

    def apart(first: int, second: int) -> float:
        return float(np.median(length(pose[first, 3] - pose[second, 3]))) / scale

    def reach(chain: list[int]) -> float:
        return apart(wrist, chain[0]) + sum(apart(*bone) for bone in pairwise(chain))

    spans = {node: apart(skeleton.nodes[node].parent, node) for node in skeleton.below(wrist)}
    chains = [chain for chain in _chains(skeleton, wrist, spans) if _SHORTEST < reach(chain) < _LONGEST][:5]
    if len(chains) < 2:
        return None
    named = [chain for chain in chains if any(names.role(skeleton.nodes[node].name) == "thumb" for node in chain)]
    thumb = named[0] if len(named) == 1 else min(chains, key=reach)
    fingers = []
    for chain in chains:
        if chain is not thumb:
            beyond = [reach(chain[: place + 1]) > _KNUCKLE_SHARE * reach(chain) for place in range(len(chain))]
            fingers.append(chain[beyond.index(True) :])
    fingers = [chain for chain in fingers if sum(not skeleton.nodes[node].is_end for node in chain) > 1]
    if not fingers:
        return None
    # A thumb may hang from a joint that lies all but in the wrist.
    if len(thumb) > 4 and apart(wrist, thumb[0]) < 0.12 * reach(thumb):
        thumb = thumb[1:]

    edges = max(combinations(fingers, 2), key=lambda two: apart(two[0][0], two[1][0]), default=fingers)
    index = _on_thumbs_side(pose[:, 3], wrist, thumb, edges[0][0], edges[-1][0])
    fingers.sort(key=lambda chain: apart(chain[0], index))
    leaders: tuple[int, ...] = (0, 1, 2, 3)
    if len(fingers) < 4:
        places = np.array([apart(chain[0], index) for chain in fingers]) * PALM_LENGTH / apart(wrist, index)
        leaders = tuple(np.abs(BASES[1, Z] - BASES[1:, Z, None] - places).argmin(axis=1).tolist())
    first, *others = (_digit(skeleton, chain[:4], pose) for chain in (thumb, *fingers))
    return Digits(wrist, first, tuple(others), leaders)


def _on_thumbs_side(places: np.ndarray, wrist: int, thumb: list[int], first: int, last: int) -> int:
    """Which of two knuckles it is. A thumb may be folded right across the palm, but its base stays on its own side."""
    one, other, base, knuckle = places[[first, last, *thumb[:2]]] - places[wrist]
    aside = across(one - other, unit(one + other))
    return first if dot(_BASE_WEIGHT * base + knuckle, aside).mean() >= 0 else last


def _chains(skeleton: Skeleton, wrist: int, spans: dict[int, float]) -> list[list[int]]:
    """The unbranched runs of two or more places below the wrist, those with the most places first.

    A prop or a helper bone is a run of one. Of joints in one place, the last stands for all: it holds all their turns.
    """

    def places(path: list[int]) -> list[int]:
        kept: list[int] = []
        for node in path:
            if spans[node] > _TOGETHER:
                kept.append(node)
            elif kept and not skeleton.nodes[node].is_end:
                kept[-1] = node
        return kept

    depth = len(skeleton.lineages[wrist])
    paths = [list(skeleton.lineages[node][depth:]) for node in spans if not skeleton.children[node]]
    paths.sort(key=lambda path: (len(places(path)), sum(spans[node] for node in path)), reverse=True)
    chosen: list[list[int]] = []
    taken: set[int] = set()
    for path in paths:
        own = places([node for node in path if node not in taken])
        if sum(not skeleton.nodes[node].is_end for node in own) > 1:
            chosen.append(path)
            taken.update(path)
    shared = {node for first, second in combinations(chosen, 2) for node in {*first} & {*second}}
    runs = [places([node for node in path if node not in shared]) for path in chosen]
    return [run for run in runs if len(run) > 1]


def _digit(skeleton: Skeleton, nodes: list[int], pose: np.ndarray) -> Digit:
    def own_direction(joint: int, end: int) -> np.ndarray:
        return unit(np.einsum("ijf,jf->i", pose[joint, :3], pose[end, 3] - pose[joint, 3]))

    if len(nodes) == 4:
        before, last = (unit(pose[end, 3] - pose[joint, 3]) for joint, end in pairwise(nodes[1:]))
        if np.median(dot(before, last)) < _DOUBLED_BACK:
            return Digit(tuple(nodes[:3]), None)
    # In a skeleton of positions alone, every node keeps the root's axes.
    turns = not (np.array_equal(pose[nodes[-1], :3], pose[0, :3]) and skeleton.poses.is_placed(nodes[1]))
    has_tip = turns and len(nodes) > 2 and skeleton.nodes[nodes[-1]].is_end
    if has_tip and dot(own_direction(*nodes[-3:-1]), own_direction(*nodes[-2:])) < _ASTRAY:
        nodes = nodes[:-1]
    # Along a digit, each bone lies in its joint's axes as the one before it does.
    goes_on = turns and len(nodes) < 4 and not skeleton.nodes[nodes[-1]].is_end
    return Digit(tuple(nodes), own_direction(*nodes[-2:]) if goes_on else None)
