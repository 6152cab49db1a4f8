"""The standard body's skeleton as the figure and the downloads have it: plain, or with fifteen joints in each hand."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import INDEX, JOINTS, OFFSETS, PARENTS, POINTS, SIDES, Body, nearest
from dance_museum.motion.hands.standard import DIGITS, RELAXED, REST, SIDED, by_digit, to_directions

#: Seconds over which a hand goes slack beside a stretch in which it was not seen.
_EASING = 0.25


@dataclass(frozen=True, eq=False)
class Armature:
    """Points, parents first, with their places from their parents at rest. The first `joints` of them rotate."""

    names: tuple[str, ...]
    parents: np.ndarray
    offsets: np.ndarray
    joints: int

    def posed(self, local: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """World rotations (..., joints, 4) and positions (..., points, 3), with the pelvis where it is at rest."""
        rotations = local.copy()
        positions = np.tile(self.offsets, (*local.shape[:-2], 1, 1))
        for point, parent in enumerate(self.parents[1:], 1):
            turn = rotations[..., parent, :]
            positions[..., point, :] = positions[..., parent, :] + quaternions.rotate(turn, self.offsets[point])
            if point < self.joints:
                rotations[..., point, :] = quaternions.multiply(turn, local[..., point, :])
        return rotations, positions


def _fingered() -> Armature:
    joints, tips = [], []
    for side, hand in zip(SIDES, by_digit(REST * SIDED), strict=True):
        for digit, points in zip(DIGITS, hand, strict=True):
            chain = [f"{side}_wrist", *(f"{side}_{digit}_{part}" for part in (1, 2, 3, "tip"))]
            *bones, tip = zip(chain[1:], chain, np.diff(points, axis=0, prepend=0), strict=False)
            joints += bones
            tips.append(tip)
    plain = [(name, POINTS[PARENTS[point]], OFFSETS[point]) for name, point in INDEX.items()]
    names, parents, offsets = zip(*plain[: len(JOINTS)], *joints, *plain[len(JOINTS) :], *tips, strict=True)
    return Armature(
        names, np.array([-1, *map(names.index, parents[1:])]), np.array(offsets, np.float32), len(JOINTS) + len(joints)
    )


PLAIN = Armature(POINTS, PARENTS, OFFSETS, len(JOINTS))
#: The body's joints, the left and then the right hand's from the thumb to the little finger, and all the tips.
FINGERED = _fingered()


def bends(hands: np.ndarray) -> np.ndarray:
    """For both hands' points (..., 2, 21, 3), each finger joint's rotation relative to its parent, (..., 30, 4).

    Points do not tell a bone's twist, so each joint makes the smallest turn that aims its bone.
    """
    aims, rest = to_directions(hands), to_directions(REST * SIDED)
    turns = np.empty((*aims.shape[:-1], 4), np.float32)
    for bone in range(3):
        start, end = rest[..., bone, :], aims[..., bone, :]
        turn = np.concatenate([np.cross(start, end), 1 + 1e-6 + (start * end).sum(axis=-1, keepdims=True)], axis=-1)
        turns[..., bone, :] = turn = quaternions.normalized(turn)
        aims = quaternions.rotate(quaternions.inverse(turn)[..., None, :], aims)
    return turns.reshape(*hands.shape[:-3], 30, 4)


def presence(hands: np.ndarray, frame_rate: float) -> np.ndarray:
    """(frames, 2): 1 where a hand was seen, and falling to 0 within `_EASING` of that."""
    shares, frames = np.zeros(hands.shape[:2], np.float32), np.arange(len(hands))
    for share, seen in zip(shares.T, ~np.isnan(hands[:, :, 0, 0].T), strict=True):
        if seen.any():
            share[:] = 1 - np.abs(nearest(seen) - frames) / (_EASING * frame_rate)
    return shares.clip(0, 1)


def finger_rotations(body: Body) -> np.ndarray:
    """`bends` for each frame of a body that has hands. A hand that was not seen is relaxed."""
    assert body.hands is not None
    relaxed, shares = RELAXED * SIDED, presence(body.hands, body.frame_rate)[..., None, None]
    sources = np.stack([nearest(seen) for seen in ~np.isnan(body.hands[:, :, 0, 0].T)], axis=1)
    rotations = np.empty((body.frames, 30, 4), np.float32)
    for start in range(0, body.frames, 2048):
        part = slice(start, start + 2048)
        hands = np.nan_to_num(body.hands[sources[part], [0, 1]].astype(np.float32))
        rotations[part] = bends(relaxed + shares[part] * (hands - relaxed))
    return rotations


def articulated(body: Body) -> tuple[Armature, np.ndarray]:
    """The armature that a body needs, and its joints' rotations relative to their parents, (frames, joints, 4)."""
    if body.hands is None:
        return PLAIN, body.local_rotations()
    return FINGERED, np.concatenate([body.local_rotations(), finger_rotations(body)], axis=1)
