"""Putting a capture's poses on the standard body, in metres with +Y up and the floor at y = 0.

Limb bones take the directions of the dancer's, so elbows and knees keep their angles exactly. Since the two bodies
differ in build, the feet would then miss their marks: the pelvis is shifted, and each leg swung from the hip, until a
foot near the floor is where the dancer's was.
"""

from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion.aiming import Aiming
from dance_museum.motion.body import INDEX, JOINTS, OFFSETS, PARENTS, POINTS, SIDES, pair
from dance_museum.motion.calibration import Mount, calibrate
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Y, Z, axes_along, length, swing, unit

_HIPS, _KNEES, _ANKLES, _TOES = pair("hip"), pair("knee"), pair("ankle"), pair("toe")
_SHOULDERS, _ELBOWS, _WRISTS = pair("shoulder"), pair("elbow"), pair("wrist")
_UPPER_TRUNK = [INDEX["spine"], INDEX["chest"], *pair("collar")]
_LEG_LENGTH = float(-OFFSETS[_KNEES[0], Y] - OFFSETS[_ANKLES[0], Y])
_FOOT = OFFSETS[_TOES[0]]
#: The ball of a flat foot is this high. Other joints that lie on the floor are about `_FLESH` above it.
_BALL_HEIGHT = float(OFFSETS[[0, _HIPS[0], _KNEES[0], _ANKLES[0], _TOES[0]], Y].sum())
_FLESH = 0.06
#: A foot is held to its mark fully below the first height, and not at all above the second.
_NEAR_FLOOR, _OFF_FLOOR = 0.05, 0.3
#: For each point, 1 for every point on its way from the pelvis.
_CHAINS = np.eye(len(POINTS), dtype=np.float32)
for _point in range(1, len(POINTS)):
    _CHAINS[_point] += _CHAINS[PARENTS[_point]]


@dataclass(frozen=True)
class Retargeting:
    """All that stays the same from frame to frame."""

    nodes: dict[str, int]
    #: Empty for a file that only moves its joints and never turns them, as some pose estimators write.
    mounts: dict[str, Mount]
    #: For the joints that have no mount.
    aiming: Aiming
    #: The file's units in one metre of the standard body.
    scale: float
    #: From each of the dancer's ankles to the ball of the foot, in the foot's axes, (2, 3).
    feet: np.ndarray
    floor: float = 0.0
    #: The file has no travel, so the body is stood on the floor in every frame.
    in_place: bool = False

    @classmethod
    def fit(cls, skeleton: Skeleton, joint_map: JointMap, pose: np.ndarray) -> "Retargeting":
        """From a sample of frames of `Skeleton.pose`, with +Y up."""
        nodes = joint_map.nodes
        by_positions = skeleton.poses.is_placed(nodes["left_knee"]) and pose.shape[-1] > 1
        never_turns = by_positions and not np.ptp(pose[list(nodes.values()), :3], axis=-1).any()
        mounts = {} if never_turns else calibrate(skeleton, joint_map, pose)
        scale = joint_map.leg_length / _LEG_LENGTH
        feet = np.array([_FOOT, _FOOT])
        fitted = cls(nodes, mounts, Aiming.fit(skeleton, nodes, pose, joint_map.leg_length), scale, feet)
        foot_axes = fitted._orient(pose)[_ANKLES]
        for foot, axes, side in zip(feet, foot_axes, SIDES, strict=True):
            if f"{side}_toe" in nodes:
                bone = (pose[nodes[f"{side}_toe"], 3] - pose[nodes[f"{side}_ankle"], 3]) / scale
                measured = np.einsum("ijf,jf->i", axes, bone) / pose.shape[-1]
                if measured[Z] > 0.05:
                    foot[:] = measured
        _, soles = fitted._marks(pose, foot_axes)
        others = pose[[node for joint, node in nodes.items() if not joint.endswith(("toe", "ankle", "pelvis"))], 3, Y]
        lowest = np.sort(np.minimum(soles.min(axis=0), others.min(axis=0) / scale - _FLESH))
        grounded = lowest[lowest <= lowest[len(lowest) // 20] + 0.06]
        travel = np.ptp(pose[nodes["pelvis"], 3], axis=-1).max() / scale
        return replace(fitted, floor=float(grounded[len(grounded) // 2]), in_place=bool(travel < 1e-5))

    @property
    def wanted(self) -> list[int]:
        """The nodes that `apply` reads."""
        return [*self.nodes.values(), *(mount.node for mount in self.mounts.values()), *self.aiming.wanted]

    def apply(self, pose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The joints' axes (21, 3, 3, frames) and the points (26, 3, frames) of the standard body."""
        axes = self._orient(pose)
        hips = self._at(pose, _HIPS).mean(axis=0)
        hips[Y] -= self.floor
        _lean(axes, self._at(pose, _SHOULDERS).mean(axis=0) - self._at(pose, _HIPS).mean(axis=0))
        points = _points(axes)
        points += hips - points[_HIPS].mean(axis=0)
        balls, soles = self._marks(pose, axes[_ANKLES])
        root = _plant(axes, points, balls, soles - self.floor)
        points = _points(axes) + root
        for joints, along, signs in ((_TOES, Z, (1, 1)), (_WRISTS, X, (1, -1))):
            for joint, sign in zip(joints, signs, strict=True):
                _keep_tip_up(axes, points, joint, along, sign)
        lowest = points[:, Y].min(axis=0)
        points[:, Y] -= lowest - _BALL_HEIGHT if self.in_place else np.minimum(lowest, 0)
        return axes, points

    def _at(self, pose: np.ndarray, joints: list[int]) -> np.ndarray:
        return pose[[self.nodes[JOINTS[joint]] for joint in joints], 3] / self.scale

    def _marks(self, pose: np.ndarray, foot_axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The balls of the dancer's feet (2, 3, frames), and the heights of the soles (2, frames)."""
        ankles = self._at(pose, _ANKLES)
        balls = ankles + np.einsum("si,sijf->sjf", self.feet, foot_axes)
        return balls, np.minimum(balls[:, Y], ankles[:, Y] + self.feet[:, Y, None]) - _BALL_HEIGHT

    def _orient(self, pose: np.ndarray) -> np.ndarray:
        axes = np.empty((len(JOINTS), 3, 3, pose.shape[-1]), np.float32)
        known = {joint: mount.in_world(pose) for joint, mount in self.mounts.items()} or self.aiming.body(pose)
        known |= self.aiming.feet(pose, known)
        for index, joint in enumerate(JOINTS):
            axes[index] = known.get(joint, axes[PARENTS[index]])
        for joint, below, above in (("spine", "pelvis", "chest"), ("neck", "chest", "head")):
            if joint not in known:
                between = axes[INDEX[below]] + axes[INDEX[above]]
                axes[INDEX[joint]] = axes_along(Y, between[Y], X, between[X])
        arms = self._at(pose, _ELBOWS + _WRISTS) - self._at(pose, _SHOULDERS + _ELBOWS)
        arms[1::2] *= -1
        legs = self._at(pose, _HIPS + _KNEES) - self._at(pose, _KNEES + _ANKLES)
        for joints, along, bones, hinge in ((_SHOULDERS + _ELBOWS, X, arms, Y), (_HIPS + _KNEES, Y, legs, X)):
            aimed = axes_along(along, bones.swapaxes(0, 1), hinge, axes[joints, hinge].swapaxes(0, 1))
            axes[joints] = aimed.transpose(2, 0, 1, 3)
        return axes


def _points(axes: np.ndarray) -> np.ndarray:
    """(26, 3, frames), with the pelvis at the origin."""
    bones = OFFSETS[1:, None] @ axes[PARENTS[1:]].reshape(len(POINTS) - 1, 3, -1)
    return (_CHAINS[:, 1:] @ bones[:, 0]).reshape(len(POINTS), 3, -1)


def _swing_joints(axes: np.ndarray, joints: list[int], start: np.ndarray, end: np.ndarray) -> None:
    vectors = axes[joints].transpose(2, 0, 1, 3)
    axes[joints] = swing(vectors, unit(start)[:, None, None], unit(end)[:, None, None]).transpose(1, 2, 0, 3)


def _lean(axes: np.ndarray, trunk: np.ndarray) -> None:
    """Tips the upper body until hips and shoulders line up as the dancer's do, however many spine joints that took."""
    points = _points(axes)
    hips, shoulders, pivot = points[_HIPS].mean(axis=0), points[_SHOULDERS].mean(axis=0), points[INDEX["spine"]]
    _swing_joints(axes, _UPPER_TRUNK, shoulders - pivot, hips + unit(trunk) * length(shoulders - hips) - pivot)


def _plant(axes: np.ndarray, points: np.ndarray, balls: np.ndarray, soles: np.ndarray) -> np.ndarray:
    """Swings the legs towards the dancer's footprints, and returns the pelvis's position that puts the feet on them."""
    misses = balls - points[_TOES]
    misses[:, Y] = soles - (np.minimum(points[_TOES, Y], points[_ANKLES, Y] + _FOOT[Y]) - _BALL_HEIGHT)
    holds = np.clip((_OFF_FLOOR - soles) / (_OFF_FLOOR - _NEAR_FLOOR), 0, 1)[:, None] ** 2
    total = np.maximum(holds.sum(axis=0), 1)
    shift = (holds * misses).sum(axis=0) / total
    left_over = np.zeros_like(shift)
    for hip, knee, ankle, miss, hold in zip(_HIPS, _KNEES, _ANKLES, misses, holds, strict=True):
        leg = points[ankle] - points[hip]
        wanted = leg + hold * (miss - shift)
        _swing_joints(axes, [hip, knee], leg, wanted)
        left_over += hold * (wanted - unit(wanted) * length(leg))
    return points[0] + shift + left_over / total


def _keep_tip_up(axes: np.ndarray, points: np.ndarray, joint: int, along: int, sign: int) -> None:
    """Bends toes or a hand that would go through the floor, as the floor would."""
    tip = int(np.flatnonzero(joint == PARENTS)[0])
    if points[tip, Y].min() >= 0:
        return
    reach, start = float(length(OFFSETS[tip])), sign * axes[joint, along]
    rise = np.maximum(start[Y], -np.clip(points[joint, Y] / reach, 0, 1))
    # A tip that points straight down gives way towards the back of the hand or foot.
    end = start + axes[joint, Y] * (rise - start[Y]) * start[Y] ** 2
    end[Y] = 0
    end = unit(end) * np.sqrt(np.maximum(1 - rise**2, 0))
    end[Y] = rise
    _swing_joints(axes, [joint], start, end)
    points[tip] = points[joint] + reach * end
