"""A whole body over its footwork: pelvis, spine and head, then legs and arms by two-bone inverse kinematics."""

from dataclasses import dataclass

import numpy as np

from dance_museum.choreography.curves import eased, loop, wave
from dance_museum.choreography.footwork import Footwork
from dance_museum.choreography.notation import Pattern
from dance_museum.choreography.performer import Performer
from dance_museum.motion.body import INDEX, JOINTS, PARENTS, pair
from dance_museum.motion.quaternions import inverse, multiply, normalized, rotate
from dance_museum.motion.vectors import X, Y, Z, magnitude

_SIDES = np.array([1, -1], np.float32)
_MIRROR_POINT = np.array([[1, 1, 1], [-1, 1, 1]], np.float32)
_MIRROR_ROTATION = np.array([[1, 1, 1, 1], [1, -1, -1, 1]], np.float32)
_HEEL_BEHIND_ANKLE = 0.05
_PHRASE_BEATS = 12


@dataclass(frozen=True)
class Pose:
    """A `Body` in the making, on a performer's own `build`."""

    build: np.ndarray
    root: np.ndarray
    rotations: np.ndarray

    def position(self, name: str) -> np.ndarray:
        position, point = self.root, INDEX[name]
        while point:
            position = position + rotate(self.rotations[:, PARENTS[point]], self.build[point])
            point = PARENTS[point]
        return position


def _turn(axis: int, angle: np.ndarray) -> np.ndarray:
    rotation = np.zeros((*angle.shape, 4), np.float32)
    rotation[..., axis], rotation[..., 3] = np.sin(angle / 2), np.cos(angle / 2)
    return rotation


def _orientation(angles: np.ndarray) -> np.ndarray:
    """Yaw to the left, then pitch forwards, then roll to the right, from angles (3, ...)."""
    return multiply(multiply(_turn(Y, angles[0]), _turn(X, angles[1])), _turn(Z, angles[2]))


def _two_bones(target: np.ndarray, upper: np.ndarray, lower: np.ndarray) -> tuple[np.ndarray, ...]:
    """For two bones in line at rest: the shortest turn towards `target`, and each bone's angle off that line."""
    first, second, distance = magnitude(upper), magnitude(lower), magnitude(target)
    rest, direction = upper / first, target / distance[..., None]
    aim = np.concatenate([np.cross(rest, direction), 1 + (direction @ rest)[..., None]], axis=-1)
    reach = np.clip(distance, 0.2 * (first + second), 0.9995 * (first + second))
    along = (first**2 - second**2 + reach**2) / (2 * reach)
    return normalized(aim), np.arccos(along / first), np.arccos((reach - along) / second)


def stand(
    pattern: Pattern,
    performer: Performer,
    feet: Footwork,
    beats: np.ndarray,
    random: np.random.Generator,
) -> Pose:
    """Everything but the arms."""
    build = performer.build
    pose = Pose(build, np.empty((len(beats), 3), np.float32), np.empty((len(beats), len(JOINTS), 4), np.float32))
    energy, glance, nod, drift = loop(random.normal(size=(61, 4)).astype(np.float32), beats / 5).T
    energy = 1 + 0.1 * energy
    hips = np.radians(pattern.hips, dtype=np.float32) * performer.hips * energy * feet.support
    cosine, sine = np.cos(feet.heading), np.sin(feet.heading)
    apart = feet.balls[:, 0] - feet.balls[:, 1]
    stride = apart[:, X] * sine + apart[:, Z] * cosine
    twist = np.radians(wave(pattern.twist, beats)) * performer.hips * energy + 1.1 * hips - 0.3 * stride
    lean = np.radians(wave(pattern.lean, beats) + performer.stoop)
    sway = np.radians(wave(pattern.sway, beats) * energy + 0.8 * drift)
    shoulders = np.radians(wave(pattern.shoulders, beats)) * energy - 0.25 * twist
    gaze = np.radians(wave(pattern.gaze, beats - performer.lag) + 5 * glance)

    pelvis = np.stack([feet.heading + twist, 0.6 * lean, hips + 0.3 * sway])
    chest = np.stack([feet.heading + shoulders, lean, sway - 0.55 * hips])
    head = np.stack([feet.heading + gaze + 0.3 * shoulders, 0.35 * lean + 0.04 * nod, 0.6 * sway + 0.1 * hips])
    spine = np.stack([pelvis, (pelvis + 2 * chest) / 3, chest, (chest + head) / 2, head], axis=-1)
    spine[2, :, 1] -= 0.9 * hips
    pose.rotations[:, : INDEX["head"] + 1] = _orientation(spine)

    # The pelvis goes back as the chest goes forwards, and out over the standing leg, to keep the balance.
    aside, ahead = 0.22 * hips, -0.22 * lean
    rise = wave(pattern.rise, beats)
    level = float(np.mean(pattern.rise.values))
    pose.root[:, X] = feet.weight[:, 0] + aside * cosine + ahead * sine
    pose.root[:, Y] = build[0, Y] + level + (rise - level) * performer.bounce * energy - performer.crouch
    pose.root[:, Z] = feet.weight[:, 1] - aside * sine + ahead * cosine
    swivel = wave(pattern.swivel, beats)[:, None] + wave(pattern.splay, beats)[:, None] * _SIDES
    _set_legs(pose, feet, feet.yaw + np.radians(swivel), pelvis[0])
    return pose


def _set_legs(pose: Pose, feet: Footwork, yaw: np.ndarray, pelvis_yaw: np.ndarray) -> None:
    thigh, shin, foot = (pose.build[INDEX[f"left_{name}"]] for name in ("knee", "ankle", "toe"))
    ankle_height = pose.build[0, Y] + pose.build[INDEX["left_hip"], Y] + thigh[Y] + shin[Y]

    # A foot rolls about its ball while the heel is up, and about its heel while the toes are.
    on_ball = feet.pitch > 0
    pivot_ahead = np.where(on_ball, foot[Z], np.float32(-_HEEL_BEHIND_ANKLE))
    pivot_below = np.where(on_ball, -foot[Y], ankle_height)
    cosine, sine = np.cos(feet.pitch), np.sin(feet.pitch)
    up = ankle_height + pivot_below * (cosine - 1) + pivot_ahead * sine
    ahead = pivot_ahead * (1 - cosine) + pivot_below * sine - foot[Z]
    ankles = feet.balls + np.stack([ahead * np.sin(yaw), up, ahead * np.cos(yaw)], axis=-1)

    # The pelvis sinks as far as it must for a planted foot to stay put; a foot in the air gives way instead.
    legs = ankles - pose.root[:, None] - rotate(pose.rotations[:, :1], pose.build[pair("hip")])
    longest = 0.997 * magnitude(thigh + shin)
    upright = np.sqrt(np.maximum(longest**2 - legs[..., X] ** 2 - legs[..., Z] ** 2, 0.1))
    excess = -legs[..., Y] - upright - 8 * feet.balls[..., Y] ** 2
    softness = 0.008
    sink = softness * np.logaddexp(0, np.logaddexp(*(excess.T / softness)))
    pose.root[:, Y] -= sink
    legs[..., Y] += sink[:, None]

    knees = _turn(Y, 0.75 * yaw + 0.25 * pelvis_yaw[:, None])
    aim, at_hip, at_ankle = _two_bones(rotate(inverse(knees), legs), thigh, shin)
    aim, facing = multiply(knees, aim), _turn(Y, yaw)
    toes = np.where(on_ball, feet.pitch * np.minimum(feet.balls[..., Y] / 0.1, 1), feet.pitch)
    pose.rotations[:, pair("hip")] = multiply(aim, _turn(X, -at_hip))
    pose.rotations[:, pair("knee")] = multiply(aim, _turn(X, at_ankle))
    pose.rotations[:, pair("ankle")] = multiply(facing, _turn(X, feet.pitch))
    pose.rotations[:, pair("toe")] = multiply(facing, _turn(X, toes))


def arm_poses(pattern: Pattern, performer: Performer, beats: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The fields of `Arm` for both arms, (frames, 2, 6)."""
    phrases = np.arange(beats.max(initial=0) // _PHRASE_BEATS + 2)
    chosen = np.eye(len(pattern.arms))[random.integers(len(pattern.arms), size=len(phrases))]
    shares = eased((_PHRASE_BEATS * phrases[:, None] + (0, _PHRASE_BEATS - 3)).ravel(), chosen.repeat(2, axis=0), beats)
    poses = np.zeros((len(beats), 2, 7), np.float32)
    for arms, share in zip(pattern.arms, shares.T, strict=True):
        keys = np.stack([arms.left, arms.right], axis=1).astype(np.float32)
        keys = keys.mean(axis=0) + (keys - keys.mean(axis=0)) * performer.arms
        keys[..., :3] += random.normal(0, 0.008, (2, 3))
        # The reach is blended apart from the direction, so that a hand travels on an arc, not through the shoulder.
        keys = np.concatenate([keys, magnitude(keys[..., :3])[..., None]], axis=-1)
        used = share > 0
        poses[used] += share[used, None, None] * loop(keys, (beats[used] - performer.lag) * len(keys) / arms.beats)
    poses[..., :3] *= (np.minimum(poses[..., 6], 0.522) / magnitude(poses[..., :3]))[..., None]
    # The elbows breathe: an arm held to the last digit is the mark of lost tracking.
    poses[..., 3] += 0.5 * np.sin(np.pi * beats / 4)[:, None]
    return poses[..., :6]


def set_arms(pose: Pose, arms: np.ndarray, wrists: np.ndarray | None = None) -> None:
    """Gives `pose` its `arm_poses`, or takes its wrists to the world positions `wrists` (frames, 2, 3) instead."""
    upper, lower = pose.build[INDEX["left_elbow"]], pose.build[INDEX["left_wrist"]]
    chest = pose.rotations[:, INDEX["chest"], None]

    def set_pair(name: str, as_left_arm: np.ndarray) -> None:
        pose.rotations[:, pair(name)] = multiply(chest, as_left_arm * _MIRROR_ROTATION)

    set_pair("collar", multiply(_turn(Y, -0.3 * arms[..., Z]), _turn(Z, 0.45 * (arms[..., Y] + 0.4) ** 2 - 0.13)))
    if wrists is None:
        targets = arms[..., :3] * ((upper[X] + lower[X]) / 0.53)
    else:
        shoulders = np.stack([pose.position("left_shoulder"), pose.position("right_shoulder")], axis=1)
        targets = rotate(inverse(chest), wrists - shoulders) * _MIRROR_POINT
    elbow, palm, wrist = np.radians(np.moveaxis(arms[..., 3:], -1, 0))
    aim, at_shoulder, at_wrist = _two_bones(targets, upper, lower)
    aim = multiply(aim, _turn(X, -elbow))
    forearm = multiply(multiply(aim, _turn(Y, -at_wrist)), _turn(X, -palm))
    set_pair("shoulder", multiply(aim, _turn(Y, at_shoulder)))
    set_pair("elbow", forearm)
    set_pair("wrist", multiply(forearm, _turn(Z, -wrist)))
