"""A dance as it might have been estimated from one camera, so that training can learn to correct such errors.

The errors are of the kinds that any estimate from video has, at a strength drawn anew each time. On average they are
as large as those of rendered films, about 9 cm.
"""

import numpy as np
import scipy

from dance_museum.motion import quaternions
from dance_museum.motion.body import FRAME_RATE, INDEX, JOINTS, OFFSETS, PARENTS, Body, pair
from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.words import headings

_COUNT = len(JOINTS)
#: The direction of each joint's bone at rest: towards its last child, which for pelvis and chest is to the side.
_BONES = unit_rows(np.array([OFFSETS[np.flatnonzero(joint == PARENTS)[-1]] for joint in range(_COUNT)]))
_BONES[[INDEX["pelvis"], INDEX["chest"]]] = (1, 0, 0)
_TRUNK = [INDEX[name] for name in ("pelvis", "spine", "chest", "neck", "head")] + pair("collar")
#: Joints whose turn against their parents a film hardly shows, parents first.
_FAINT = [INDEX[name] for name in ("neck", "head")] + pair("collar") + pair("wrist") + pair("ankle")
_BACK = _TRUNK[:3]
_TOES = pair("toe")

# Spreads in radians, of a limb's error towards the camera: one that lasts, one that wanders, and one of single frames.
_HABIT, _WANDER, _JITTER = 0.15, 0.22, 0.07
# The shares of these that the trunk has, and that lie across the picture.
_OF_TRUNK, _ACROSS = 0.6, 0.35
_WANDER_FRAMES = 4
#: At most, the share of the movement in depth that is lost, and the frames over which all movement is blurred.
_FLATTENING, _BLUR = 0.6, 1.2
#: Metres by which the dancer seems to drift towards the camera and away, and to bob.
_DRIFT, _BOB = 0.08, 0.01
#: Radians between the camera and the way that the dancer mostly faces.
_ASIDE = 0.6


def as_if_filmed(body: Body, random: np.random.Generator) -> Body:
    """The same frames, with errors above all in depth, blurred, with little twist at the ends, and with poor travel."""
    angle = np.angle(np.exp(1j * headings(body.positions)).sum()) + random.normal(0, _ASIDE)
    depth, strength = np.array([np.sin(angle), 0, np.cos(angle)], np.float32), random.uniform(0.3, 1.3)
    rotations = _stiffened(body, np.sqrt(random.random(_COUNT, np.float32)))

    def noise(frames: float, *shape: int) -> np.ndarray:
        white = random.standard_normal((body.frames, *shape), np.float32)
        return _blurred(white, frames) * np.float32(strength * np.sqrt(2 * np.sqrt(np.pi) * frames))

    habit = strength * _HABIT * random.standard_normal((_COUNT, 3), np.float32)
    turns = habit + _WANDER * noise(_WANDER_FRAMES, _COUNT, 3) + _JITTER * noise(0.3, _COUNT, 3)
    turns[:, _TRUNK] = _OF_TRUNK * (turns[:, _TRUNK] / 2 + turns[:, :1])
    turns -= (1 - _ACROSS) * (turns @ depth)[..., None] * depth
    bones = quaternions.rotate(rotations, _BONES)
    lost = random.uniform(0, _FLATTENING) * ((bones.mean(axis=0) - bones) @ depth)
    turns += lost[..., None] * np.cross(bones, depth)
    blur = random.uniform(0.1, _BLUR)
    rotations = quaternions.normalized(_blurred(_turned(rotations, turns), blur))

    root = _blurred(body.root, blur)
    away = root @ depth
    seeming = _blurred(away, random.uniform(1, FRAME_RATE / 2)) + _DRIFT * noise(FRAME_RATE / 2)
    root += (seeming - away)[:, None] * depth
    sunk = body.positions[..., 1].min(axis=1) * random.random() - Body(root, rotations).positions[..., 1].min(axis=1)
    root[:, 1] += _blurred(sunk, 1.5) + _BOB * noise(_WANDER_FRAMES)
    return Body(root, rotations)


def _blurred(series: np.ndarray, frames: float) -> np.ndarray:
    return scipy.ndimage.gaussian_filter1d(series, frames, axis=0)


def _turned(rotations: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """By small rotation vectors."""
    return quaternions.multiply(np.concatenate([turns / 2, np.ones_like(turns[..., :1])], axis=-1), rotations)


def _stiffened(body: Body, shares: np.ndarray) -> np.ndarray:
    """With the back a share of the way to straight, each faint joint to its parent, and the toes all the way."""
    rotations = quaternions.continuous(body.rotations)
    trunk = unit_rows(body.positions[:, INDEX["neck"]] - body.root)[:, None]
    bends = np.cross(quaternions.rotate(rotations[:, _BACK], np.array([0, 1, 0], np.float32)), trunk)
    rotations[:, _BACK] = quaternions.normalized(_turned(rotations[:, _BACK], shares[0] * bends))
    for joint in _FAINT:
        own, parent = rotations[:, joint], rotations[:, PARENTS[joint]]
        own += shares[joint] * (parent * np.sign(own[0] @ parent[0]) - own)
    rotations[:, _TOES] = rotations[:, PARENTS[_TOES]]
    return quaternions.normalized(rotations)
