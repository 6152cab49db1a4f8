"""From bones to the rotations of the standard body's joints."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion import INDEX, JOINTS, quaternions
from dance_museum.motion.body import SIDES
from dance_museum.motion.vectors import X, Y, Z, across, axes_along, cross, dot, length, swing, unit
from dance_museum.video import bones
from dance_museum.video.landmarks import marks
from dance_museum.video.lifting import Lifted
from dance_museum.video.sight import Sight

#: How much a limb's neutral twist counts against its hinge: as much as a bend of about 20 degrees.
_NEUTRAL = 0.12
#: The share of the thighs' swing that the pelvis takes, and its forward tilt in radians over straight legs.
_PELVIS_FOLLOWS, _PELVIS_AT_REST = 0.45, 0.1
#: The trunk's length below the spine joint, over its length above.
_PELVIS_TO_CHEST = 0.18 / 0.32
#: The line from the ears to the nose falls by about this slope when the head is level.
_NOSE_DROP = 0.15


@dataclass(frozen=True, eq=False)
class Extremities:
    """The directions of what lies beyond the bones, each (3, frames) or (2, 3, frames) for left and right."""

    face: np.ndarray
    ear_line: np.ndarray
    hands: np.ndarray
    feet: np.ndarray

    @classmethod
    def seen(cls, sight: Sight, lifted: Lifted) -> "Extremities":
        """Each is shortened as far as it is doubtful."""
        points = np.dstack([sight.angles * lifted.distance[:, None, None], sight.guess[..., 2]])

        def line(starts: list[int], ends: list[int]) -> np.ndarray:
            vector = bones.directions(points[:, ends].mean(axis=1) - points[:, starts].mean(axis=1))
            trust = sight.trust[:, starts + ends].min(axis=1)
            return bones.smoothed(np.einsum("fij,fj,f->fi", lifted.views, vector, trust), 1.5).T

        ears, wrists, heels, toes = (marks(name) for name in ("ear", "wrist", "heel", "toe"))
        hands = [line([wrists[side]], marks("index", "pinky")[side::2]) for side in range(2)]
        feet = [line([heels[side]], [toes[side]]) for side in range(2)]
        return cls(line(ears, [0]), line(ears[1:], ears[:1]), np.array(hands), np.array(feet))


def rotations(poses: np.ndarray, ends: Extremities) -> np.ndarray:
    """Quaternions (frames, 21, 4) from bones (frames, 11, 3)."""
    lines = bones.directions(poses).transpose(1, 2, 0)
    trunk = lines[bones.TRUNK]
    pelvis = _pelvis(lines)
    # The back bends so that the shoulders still lie along the trunk, and the collars give them their slope.
    aside = across(_PELVIS_TO_CHEST * pelvis[Y], trunk)
    up = trunk * np.sqrt(1 - dot(aside, aside)) - aside
    chest = axes_along(Y, up, X, lines[bones.SHOULDER_LINE])
    collar = axes_along(X, lines[bones.SHOULDER_LINE], Y, up)
    head = axes_along(X, ends.ear_line + 0.5 * chest[X], Z, ends.face + _NOSE_DROP * chest[Y] + 0.5 * chest[Z])
    axes = {"pelvis": pelvis, "spine": axes_along(Y, up, X, pelvis[X] + chest[X]), "chest": chest, "head": head}
    axes["neck"] = axes_along(Y, chest[Y] + head[Y], X, chest[X] + head[X])
    for index, (side, sign) in enumerate(zip(SIDES, (1, -1), strict=True)):
        upper, lower = (sign * lines[pair[index]] for pair in (bones.UPPER_ARMS, bones.FOREARMS))
        hinge = _hinge(-sign * cross(upper, lower), swing(chest[Y], chest[X], upper))
        shoulder, elbow = (axes_along(X, bone, Y, hinge) for bone in (upper, lower))
        wrist = axes_along(X, sign * ends.hands[index] + lower, Y, elbow[Y])

        upper, lower = (-lines[pair[index]] for pair in (bones.THIGHS, bones.SHINS))
        neutral = unit(swing(pelvis[X], pelvis[Y], upper) + cross(lower, ends.feet[index]))
        bend = cross(upper, lower)
        # A knee that seems to bend backwards is an error of depth, and must not turn the leg round.
        hinge = _hinge(bend * (1 + 2 * dot(unit(bend), neutral)).clip(0, 1), neutral)
        hip, knee = (axes_along(Y, bone, X, hinge) for bone in (upper, lower))
        ankle = _foot(knee, ends.feet[index])
        limbs = {"collar": collar, "shoulder": shoulder, "elbow": elbow, "wrist": wrist}
        limbs |= {"hip": hip, "knee": knee, "ankle": ankle, "toe": ankle}
        axes |= {f"{side}_{joint}": each for joint, each in limbs.items()}
    turns = np.empty((len(poses), len(JOINTS), 4), np.float32)
    for joint, each in axes.items():
        turns[:, INDEX[joint]] = quaternions.from_axes(*each)
    return turns


def _pelvis(lines: np.ndarray) -> np.ndarray:
    """No landmark shows how the pelvis tilts, so it follows the thighs for a part of their way."""
    axes = axes_along(X, lines[bones.HIP_LINE], Y, lines[bones.TRUNK])
    thighs = -lines[bones.THIGHS].mean(axis=0)
    tilt = _PELVIS_FOLLOWS * np.arcsin(dot(thighs, axes[Z]).clip(-1, 1)) + _PELVIS_AT_REST
    return axes_along(X, axes[X], Y, np.cos(tilt) * axes[Y] + np.sin(tilt) * axes[Z])


def _hinge(bend: np.ndarray, neutral: np.ndarray) -> np.ndarray:
    return bones.smoothed(unit(bend * length(bend) + _NEUTRAL * neutral).T, 1.5).T


def _foot(shin: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """A foot that is nearly level is made level, since it most likely stands on the floor."""
    forward = unit(seen + 0.4 * shin[Z])
    level = np.zeros_like(forward)
    level[Y] = 1
    flatness = (2.5 - np.abs(forward[Y]) / 0.25).clip(0, 1) * (3 * shin[Y, Y] - 1).clip(0, 1)
    forward = unit(forward + flatness * (across(forward, level) - forward))
    sideways = shin[X] + flatness * (cross(level, forward) - shin[X])
    return axes_along(Z, forward, X, sideways)
