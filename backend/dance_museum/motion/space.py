"""Which way is up in a capture, and where the dancer starts."""

from dataclasses import replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import SIDES, Body, Placement
from dance_museum.motion.corrections import UP_AXES
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Z, unit

#: For each up axis, the rotation that makes it +Y. Its middle row is the axis itself.
UPRIGHT = {
    axis: np.array(rows, np.float32)
    for axis, rows in {
        "+Y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        "+Z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        "+X": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
        "-Y": [[-1, 0, 0], [0, -1, 0], [0, 0, 1]],
        "-Z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
        "-X": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
    }.items()
}
_DIRECTIONS = np.array([UPRIGHT[axis][1] for axis in UP_AXES])
_HABIT = np.array([{"+Y": 0.35, "+Z": 0.25}.get(axis, 0) for axis in UP_AXES])


def up_evidence(skeleton: Skeleton, joint_map: JointMap, positions: np.ndarray) -> np.ndarray:
    """A score for each of `UP_AXES`, from a sample of positions (3, nodes, frames).

    Shoulders are mostly above the feet, but not a breaker's or a floor dancer's. A floor is the better sign: along the
    true axis the body's lowest point keeps one height while the rest moves, and that height is usually zero.
    """
    nodes = joint_map.nodes
    ends = [node for joint, node in nodes.items() if joint.endswith(("head", "wrist"))]
    tips = [tip for end in ends for tip in skeleton.children[end]]
    points = positions[:, [*nodes.values(), *tips]] / joint_map.leg_length
    line = np.sum(
        [positions[:, nodes[f"{side}_shoulder"]] - positions[:, nodes[f"{side}_ankle"]] for side in SIDES], axis=0
    )
    standing = _DIRECTIONS @ unit(line).mean(axis=1)
    heights = np.einsum("ak,knf->anf", _DIRECTIONS, points)
    lowest = np.sort(heights.min(axis=1), axis=1)
    low, middle, high = lowest[:, [lowest.shape[1] * tenths // 10 for tenths in (1, 4, 7)]].T
    steady = np.exp(-(high - low) / 0.1)
    # A body that is merely centred on the origin has parts on both sides of it.
    at_zero = np.exp(-(((middle - 0.07) / 0.1) ** 4)) * (heights.mean(axis=(1, 2)) > 0.1)
    return 1.2 * np.maximum(standing, -0.1) + 0.8 * steady + 1.2 * at_zero * np.sqrt(steady) + _HABIT


def centred(body: Body) -> Body:
    """The body starting over the origin and facing +Z, with the placement that puts it back."""
    scale = body.placement.scale
    x, _, z = body.root[0].tolist()
    # The line of the hips and shoulders gives a heading even to a body that lies or hangs, unless on its side.
    leftward, _, forward = quaternions.rotate(body.rotations[0, [0, 2], None], np.eye(3)).sum(axis=0)
    on_its_side = np.hypot(leftward[X], leftward[Z]) < 0.5
    heading = float(np.arctan2(forward[X], forward[Z]) if on_its_side else np.arctan2(-leftward[Z], leftward[X]))
    back = quaternions.about((0, 1, 0), -heading)
    turn_vectors = quaternions.rotate(back, np.eye(3)).astype(np.float32)
    turn_rotations = quaternions.multiply(back, np.eye(4)).astype(np.float32)
    return replace(
        body,
        root=(body.root - np.array([x, 0, z], np.float32)) @ turn_vectors,
        rotations=(body.rotations.reshape(-1, 4) @ turn_rotations).reshape(body.rotations.shape),
        placement=Placement(x * scale, z * scale, heading, scale),
    )
