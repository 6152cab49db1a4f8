"""Joining one dance to another without a jump, and measuring what the join did to the feet."""

from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import FRAME_RATE, JOINTS, PARENTS, Body, pair
from dance_museum.similarity.words import headings

HIPS, KNEES, ANKLES, TOES = map(pair, ("hip", "knee", "ankle", "toe"))
#: The ball of a foot counts as planted at the first height, in metres, and as free at the second.
PLANTED, LIFTED = 0.04, 0.08


@dataclass(frozen=True)
class Smoothness:
    """`slide` is the mean speed along the floor of feet that touch it, in m/s. `pop` is the greatest acceleration of
    any point of the body, in m/s²."""

    slide: float
    pop: float


def smoothness(body: Body) -> Smoothness:
    contact = _contact(body)
    speeds = np.linalg.norm(np.diff(body.positions[:, TOES, ::2], axis=0), axis=-1) * FRAME_RATE
    accelerations = np.linalg.norm(np.diff(body.positions, 2, axis=0), axis=-1) * FRAME_RATE**2
    return Smoothness(float((contact * speeds).sum() / max(contact.sum(), 1)), float(accelerations.max()))


def _contact(body: Body) -> np.ndarray:
    """How firmly each foot is down between one frame and the next, (frames - 1, 2), from 0 to 1."""
    heights = body.positions[:, TOES, 1]
    return np.clip((LIFTED - np.maximum(heights[1:], heights[:-1])) / (LIFTED - PLANTED), 0, 1)


def _freedom(first: Body, second: Body) -> np.ndarray:
    """How far each foot could be carried in each step without being seen to slide, (frames - 1, 2)."""
    travel = sum(np.linalg.norm(np.diff(body.positions[:, TOES], axis=0), axis=-1) for body in (first, second))
    lift = 1 - np.maximum(_contact(first), _contact(second))
    return (travel + 0.002) * (lift + 0.1)


def alignment(first: Body, second: Body) -> tuple[float, np.ndarray]:
    """The turn about +Y and then the shift that lay `second` over `first`, which is as long.

    The headings are matched, and then the feet, the one that stays planted counting most.
    """
    turn = float(np.angle(np.exp(1j * (headings(first.positions) - headings(second.positions))).sum()))
    turned = quaternions.rotate(quaternions.about((0, 1, 0), turn), second.positions[:, TOES])
    planted = _freedom(first, second).sum(axis=0) ** -2
    return turn, planted @ (first.positions[:, TOES] - turned).mean(axis=0) / planted.sum() * [1, 0, 1]


def moved(body: Body, turn: float, shift: np.ndarray) -> Body:
    rotation = quaternions.about((0, 1, 0), turn).astype(np.float32)
    root = quaternions.rotate(rotation, body.root) + shift.astype(np.float32)
    return replace(body, root=root, rotations=quaternions.multiply(rotation, body.rotations))


def crossfade(first: Body, second: Body) -> Body:
    """Ease from one aligned body into another, joint by joint, as in Motion Graphs (Kovar et al. 2002)."""
    share = _eased(first.frames)[:, None]
    rotations = _mixed(first.local_rotations(), second.local_rotations(), share)
    for joint in range(1, len(JOINTS)):
        rotations[:, joint] = quaternions.multiply(rotations[:, PARENTS[joint]], rotations[:, joint])
    hands = None
    if first.hands is not None and second.hands is not None:
        hands = first.hands + share[..., None, None] * (second.hands - first.hands)
    return Body(first.root + share * (second.root - first.root), rotations, hands=hands)


def blend(first: Body, second: Body) -> Body:
    """A crossfade in which each foot changes from one dance to the other while it is moving anyway.

    The legs are then bent to reach the feet, so a planted foot stays where it is.
    """
    faded = crossfade(first, second)
    steps = np.cumsum(_freedom(first, second) * np.diff(_eased(first.frames))[:, None], axis=0)
    share = np.vstack([np.zeros(2), steps / steps[-1]]).astype(np.float32)
    rotations = faded.rotations.copy()
    for joints in (ANKLES, TOES):
        rotations[:, joints] = _mixed(first.rotations[:, joints], second.rotations[:, joints], share)
    toes = first.positions[:, TOES] + share[..., None] * (second.positions[:, TOES] - first.positions[:, TOES])
    posed = Body(faded.root, rotations).positions
    wanted = toes - (posed[:, TOES] - posed[:, ANKLES]) - posed[:, HIPS]
    thigh, shin = posed[:, KNEES] - posed[:, HIPS], posed[:, ANKLES] - posed[:, KNEES]
    rotations[:, HIPS], rotations[:, KNEES] = _reaching(rotations[:, HIPS], rotations[:, KNEES], thigh, shin, wanted)
    return replace(faded, rotations=rotations)


def _reaching(
    hips: np.ndarray, knees: np.ndarray, thigh: np.ndarray, shin: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Hip and knee rotations that put the ankles at `wanted` from the hips, or as near as the legs reach."""
    upper, lower, now, reach = (np.linalg.norm(vector, axis=-1) for vector in (thigh, shin, thigh + shin, wanted))
    # A leg that is stretched straight snaps at the knee, so it takes only a part of the slack that it has left.
    slack = np.maximum(upper + lower - now, 1e-6) * 0.8
    reach = np.where(reach > now, now + slack * np.tanh((reach - now) / slack), reach)
    bend_now, bend = (
        np.arccos(np.clip((r**2 - upper**2 - lower**2) / (2 * upper * lower), -1, 1)) for r in (now, reach)
    )
    hinge = np.cross(thigh, shin) + 0.01 * quaternions.rotate(hips, np.array([1, 0, 0]))
    flex = quaternions.about(hinge / np.linalg.norm(hinge, axis=-1, keepdims=True), bend - bend_now)
    leg = thigh + quaternions.rotate(flex, shin)
    halfway = np.linalg.norm(leg, axis=-1) * np.linalg.norm(wanted, axis=-1) + (leg * wanted).sum(axis=-1)
    swing = quaternions.normalized(np.concatenate([np.cross(leg, wanted), halfway[..., None]], axis=-1))
    return quaternions.multiply(swing, hips), quaternions.multiply(swing, quaternions.multiply(flex, knees))


def _eased(frames: int) -> np.ndarray:
    time = np.linspace(0, 1, frames, dtype=np.float32)
    return time * time * (3 - 2 * time)


def _mixed(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    first, second = quaternions.continuous(np.array([first, second]))
    return quaternions.normalized(first + share[..., None] * (second - first))
