"""A dance with known hand shapes, on skeletons that are built in different ways."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from dance_museum.choreography import dance
from dance_museum.motion import Capture, Corrections, Node, Take, find_dancers, skeleton_from_world
from dance_museum.motion.body import pair
from dance_museum.motion.hands.armature import FINGERED, articulated
from dance_museum.motion.hands.standard import SIDED, from_angles

SPREADS = [40, 6, 0, -4, -9]
FLAT = np.array([(12.0, 0, 0), *[(0, 0, 0)] * 4])
LOOSE = np.array([(20.0, 5, 5), *[(20, 24, 20)] * 4])
FIST = np.array([(35.0, 20, 20), *[(75, 95, 50)] * 4])
POINTING = np.array([FIST[0], FLAT[1], *FIST[2:]])
BENT_BACK = np.array([FLAT[0], *[(-45, -15, -10)] * 4])


def with_bends(left, right=None):
    """Two seconds of a waltz. Each hand's bends are degrees, (5, 3) or (48, 5, 3)."""
    body = _waltz()
    sides = [np.broadcast_to(bends, (body.frames, 5, 3)) for bends in (left, left if right is None else right)]
    return replace(body, hands=from_angles(SPREADS, np.stack(sides, axis=1)) * SIDED)


@cache
def _waltz():
    return dance("waltz", 1, 3).clip(0, 2)


def between(start, end):
    return np.linspace(start, end, 48)


def signing():
    return with_bends(between(FLAT, POINTING), between(FIST, BENT_BACK))


def hands_in_world(body):
    """(frames, 2, 21, 3), from the wrists' rotations and the hands' own points, without any finger joint."""
    turns = Rotation.from_quat(body.rotations[:, pair("wrist")]).as_matrix()
    return np.einsum("fsij,fspj->fspi", turns, body.hands.astype(float)) + body.positions[:, pair("wrist"), None]


def points_named(places):
    """The same, from each node's name to its place."""
    parts = [f"{digit}_{part}" for digit in ("thumb", "index", "middle", "ring", "little") for part in (1, 2, 3, "tip")]
    return np.array([[places[f"{side}_{part}"] for part in ("wrist", *parts)] for side in ("left", "right")])


class Rig:
    """For each node's name, its parent's, its positions and its rotations in the world."""

    def __init__(self, body):
        rotations, positions = FINGERED.posed(articulated(body)[1])
        positions += body.root[:, None] - positions[:, :1]
        self.nodes = {}
        for point, (name, parent) in enumerate(zip(FINGERED.names, FINGERED.parents, strict=True)):
            turn = Rotation.from_quat(rotations[:, point if point < FINGERED.joints else parent])
            self.nodes[name] = [FINGERED.names[parent] if point else None, positions[:, point], turn]
        self.without("hand_tip")

    def without(self, *words):
        self.nodes = {name: node for name, node in self.nodes.items() if not any(word in name for word in words)}
        return self

    def without_fingertips(self):
        return self.without(*(f"{digit}_tip" for digit in ("thumb", "index", "middle", "ring", "little")))

    def with_joint_before(self, ending, share):
        for name in [name for name in self.nodes if name.endswith(ending)]:
            parent, position, _ = self.nodes[name]
            _, start, turn = self.nodes[parent]
            self.nodes[f"{name} base"] = [parent, start + share * (position - start), turn]
            self.nodes[name][0] = f"{name} base"
        return self

    def with_metacarpals(self):
        for finger in ("index", "middle", "ring", "little"):
            self.with_joint_before(f"{finger}_1", 0.4)
        return self

    def with_helpers(self):
        """A prop in each hand, and a bone beside each knuckle that only shapes the skin."""
        for name in [name for name in self.nodes if name.endswith(("wrist", "_1"))]:
            _, position, turn = self.nodes[name]
            self.nodes[f"{name} extra"] = [
                name,
                position + turn.apply([0, -0.06 if "wrist" in name else 0.01, 0]),
                turn,
            ]
        return self

    def with_large_hands(self):
        for name, node in self.nodes.items():
            if name not in FINGERED.names[:21] and "toe" not in name and "head" not in name:
                wrist = self.nodes[f"{name.partition('_')[0]}_wrist"][1]
                node[1] = wrist + 1.35 * (node[1] - wrist)
        return self

    def with_axes_along_bones(self):
        """As game engines have them: each finger joint's Y axis points at the next."""
        for name, node in self.nodes.items():
            if name in FINGERED.names[21 : FINGERED.joints]:
                bone = FINGERED.offsets[FINGERED.names.index(f"{name[:-1]}2")]
                node[2] = node[2] * Rotation.align_vectors(bone, [0, 1, 0])[0]
        return self

    def skeleton(self, turning=True, tracks=None):
        """In centimetres, with the fingers in no order and under names that say nothing."""
        random, order = np.random.default_rng(0), ["pelvis"]
        for parent in order:
            order += random.permutation([name for name, node in self.nodes.items() if node[0] == parent]).tolist()
        nodes = [
            Node(
                name if name in FINGERED.names[:21] else f"bone {index}",
                order.index(self.nodes[name][0]) if index else -1,
                name.endswith(("tip", "top")),
            )
            for index, name in enumerate(order)
        ]
        positions = np.stack([100 * self.nodes[name][1] for name in order], axis=1)
        rotations = np.stack([self.nodes[name][2].as_quat() for name in order], axis=1)
        return skeleton_from_world(nodes, positions, rotations if turning else None, tracks)


def read(skeleton, rate=24, **corrections):
    return find_dancers(Capture("arrays", [Take([skeleton], 24)]), Corrections(**corrections)).read(1, rate)
