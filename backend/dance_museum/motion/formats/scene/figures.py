"""Which of a scene's objects make up its figures, by the shape of its tree. They need not be people."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dance_museum.motion.formats.scene.graph import SCALE, TRANSLATION, Clip, SceneNode
from dance_museum.motion.limits import MAX_DEPTH, CaptureError, check_skeletons

_IK_HELPER = re.compile(r"(?i:(^|[\W_])(ik|pole)([\W_\d]|$))|[a-z]IK(?![a-z])|ＩＫ")
#: A body has four branches of at least this part of its longest. An arm's fingers and a leg's toes are shorter.
_LIMB = 0.3
_FEWEST_JOINTS = 3
#: A bone may stretch by this part of its length. A body that shifts by this part of its size travels.
_STRETCH, _SWAY = 0.5, 0.005


@dataclass(frozen=True)
class Figure:
    """Indices into the scene, parents first."""

    #: The objects that carry it, from the top of the scene down to its root's parent.
    carriers: list[int]
    nodes: list[int]

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.carriers + self.nodes)


def find_figures(nodes: Sequence[SceneNode], clips: Sequence[Clip]) -> list[Figure]:
    """Those that a clip has keys for. Trees without four limbs are left out, unless there are no others."""
    tree = _Tree(nodes, clips)
    roots = [root for top in tree.tops for root in tree.split(top)]
    figures = [Figure(tree.above(root), tree.below(root)) for root in roots if tree.sizes[root] >= _FEWEST_JOINTS]
    figures = [figure for figure in figures if not tree.keyed.isdisjoint(figure.members)]
    bodies = [figure for figure in figures if any(map(tree.has_limbs, figure.nodes))]
    return bodies or sorted(figures, key=lambda figure: len(figure.nodes))[-1:]


class _Tree:
    def __init__(self, nodes: Sequence[SceneNode], clips: Sequence[Clip]) -> None:
        self.nodes = nodes
        self.keyed = {node for clip in clips for node, part in clip.curves if part != SCALE}
        self.bones = [float(np.linalg.norm(node.rest[TRANSLATION])) for node in nodes]
        #: How far each node strays on its parent.
        self.travel = [0.0] * len(nodes)
        for clip in clips:
            for (node, part), curve in clip.curves.items():
                if part == TRANSLATION:
                    self.bones[node] = float(np.linalg.norm(curve.values[0]))
                    self.travel[node] = max(self.travel[node], float(np.abs(curve.values - curve.values[0]).max()))
        self.children: list[list[int]] = [[] for _ in nodes]
        self.sizes = [1] * len(nodes)
        self.holds_bones = [node.kind == "bone" for node in nodes]
        #: For each node, the lengths of the four longest runs of bones below it that share none.
        self.branches = [[0.0] for _ in nodes]
        self.tops: list[int] = []
        for index in reversed(self._parents_first()):
            if self.children[index] or self._may_be_joint(index):
                self._attach(index)
        for siblings in (self.tops, *self.children):
            siblings.reverse()

    def _parents_first(self) -> list[int]:
        children: list[list[int]] = [[] for _ in range(len(self.nodes) + 1)]
        for index, node in enumerate(self.nodes):
            children[node.parent].append(index)
        order: list[int] = []
        level, depth = children[-1], 0
        while level:
            check_skeletons(0, (depth := depth + 1) - MAX_DEPTH, 0)
            order += level
            level = [child for index in level for child in children[index]]
        if len(order) < len(self.nodes):
            raise CaptureError("The file is damaged: some of its objects are their own ancestors.")
        return order

    def _may_be_joint(self, leaf: int) -> bool:
        node = self.nodes[leaf]
        if node.kind == "mesh":
            # A puppet is made of meshes that move. One that hangs from a bone is a prop.
            return leaf in self.keyed and (node.parent < 0 or self.nodes[node.parent].kind != "bone")
        return node.kind != "fixture" and not _IK_HELPER.search(node.name)

    def _attach(self, index: int) -> None:
        parent = self.nodes[index].parent
        (self.tops if parent < 0 else self.children[parent]).append(index)
        if parent >= 0:
            self.sizes[parent] += self.sizes[index]
            self.holds_bones[parent] |= self.holds_bones[index]
            longest, *others = self.branches[index]
            is_bone = self.travel[index] < _STRETCH * self.bones[index] and not self._is_carrier(parent)
            self.branches[parent] = heapq.nlargest(
                4, [*self.branches[parent], longest + is_bone * self.bones[index], *others]
            )

    def _is_carrier(self, index: int) -> bool:
        """An armature or a group, as against a joint."""
        return self.nodes[index].kind != "bone" and self.holds_bones[index]

    def has_limbs(self, index: int) -> bool:
        branches = self.branches[index]
        return len(branches) == 4 and branches[3] > _LIMB * branches[0]

    def split(self, top: int) -> list[int]:
        """The roots of the figures at or below a node."""
        bodies = [child for child in self.children[top] if self._holds_body(child)]
        if not bodies or self._is_pelvis(top, bodies):
            return [top]
        roots = [root for child in bodies for root in self.split(child)]
        # The halves of one body, with long hair and a skirt for limbs, never travel apart.
        are_several = len(roots) > 1 and (len(bodies) == 1 or any(map(self._travels, bodies)))
        return roots if are_several or self._is_carrier(top) else [top]

    def _holds_body(self, index: int) -> bool:
        """A figure may stand far from the origin of the group that it is in, which is then no limb of it."""
        children = self.children[index]
        return self.has_limbs(index) or (index not in self.keyed and any(map(self._holds_body, children)))

    def _is_pelvis(self, index: int, bodies: list[int]) -> bool:
        """Whether two legs hang beside what looks like a whole body."""
        leg = _LIMB * min(self.branches[body][0] for body in bodies)
        others = set(self.children[index]).difference(bodies)
        return sum(self.sizes[other] >= _FEWEST_JOINTS and self.branches[other][0] > leg for other in others) > 1

    def _travels(self, index: int) -> bool:
        below = (child for child in self.children[index] if self.has_limbs(child))
        return self.travel[index] > _SWAY * self.branches[index][0] or any(map(self._travels, below))

    def above(self, index: int) -> list[int]:
        parent = self.nodes[index].parent
        return [] if parent < 0 else [*self.above(parent), parent]

    def below(self, index: int) -> list[int]:
        return [index, *(node for child in self.children[index] for node in self.below(child))]
