"""Giving a lifted dancer a floor and travel, with planted feet that stay where they are."""

import numpy as np
import scipy

from dance_museum.motion import FRAME_RATE, INDEX, Body
from dance_museum.motion.body import pair
from dance_museum.video import bones, posing
from dance_museum.video.bones import LENGTHS, SHINS, THIGHS, directions, smoothed
from dance_museum.video.landmarks import marks
from dance_museum.video.lifting import Lifted
from dance_museum.video.sight import Sight

_ANKLES, _BALLS, _HIPS = pair("ankle"), pair("toe"), pair("hip")
#: How high each point is when it rests on the floor.
_CLEARANCE = np.full(len(INDEX), 0.06)
_CLEARANCE[_ANKLES], _CLEARANCE[_BALLS], _CLEARANCE[pair("toe_tip") + pair("hand_tip")] = 0.08, 0.02, -0.1
#: No leap lasts longer than these frames, and one that is lower than these metres cannot be told from noise.
_LONGEST_FLIGHT, _LOWEST_FLIGHT = 19, 0.04
#: A planted foot is lower than these metres, and moves in the picture by fewer metres a second than this.
_PLANTED_HEIGHT, _PLANTED_SPEED = 0.15, 0.45
#: Feet that part in depth by more metres a second than this are not both planted.
_PARTING_SPEED = 0.4
#: A foot that would have to be held back by more metres than these, across the view or along it, is gliding.
_GLIDE = (0.12, 0.25)
#: How much the camera's word on the dancer's place counts against a planted foot's, across the view and along it.
_ACROSS, _ALONG = 0.1, 0.01
#: Frames of smoothing, which bring the estimate's accelerations down to those of a capture.
_CALM = 1.3


def place(sight: Sight, lifted: Lifted) -> Body:
    """In the camera's level axes, with the floor at y = 0."""
    ends = posing.Extremities.seen(sight, lifted)
    hips = -lifted.views[:, :, 2] * lifted.distance[:, None]
    free = posing.rotations(lifted.bones, ends)
    points = _about_hips(free)
    lowest = (points[..., 1] - _CLEARANCE).min(axis=1)
    trust = sight.trust[:, marks("ankle")]
    height = _flight(hips[:, 1] + lowest) * (trust.min(axis=1) > 0.3) - lowest
    planted = _planted(sight, lifted, points[..., 1] + height[:, None] - _CLEARANCE) & (trust > 0.3)
    path = np.empty((len(sight), 3))
    path[:, 1] = smoothed(height, 0.7)
    for axis, weight in ((0, _ACROSS), (2, _ALONG)):
        path[:, axis] = _travel(hips[:, axis], points[:, _BALLS, axis], planted, weight)

    shifts = np.stack([_hold(points[:, _BALLS[side]] + path, planted[:, side]) for side in range(2)], axis=1)
    soles = np.minimum(*((points[..., 1] - _CLEARANCE)[:, joints] for joints in (_ANKLES, _BALLS))) + path[:, 1:2]
    shifts[..., 1] = -soles * smoothed(planted.astype(float), 1.5)
    poses, drop = _reach(lifted.bones, shifts)
    path[:, 1] -= drop
    poses, path = (bones.calmed(each, _CALM) for each in (poses, path))
    turns = posing.rotations(poses, ends)
    turns[:, _ANKLES + _BALLS] = free[:, _ANKLES + _BALLS]
    return Body((path + _about_hips(turns)[:, 0]).astype(np.float32), turns)


def _about_hips(rotations: np.ndarray) -> np.ndarray:
    points = Body(np.zeros((len(rotations), 3), np.float32), rotations).positions
    return points - points[:, _HIPS].mean(axis=1, keepdims=True)


def _flight(lowest: np.ndarray) -> np.ndarray:
    """How far the body's lowest point rises above its course before and after."""
    rise = lowest - smoothed(scipy.ndimage.grey_opening(lowest, _LONGEST_FLIGHT), 2)
    return rise * (rise / _LOWEST_FLIGHT - 1).clip(0, 1)


def _planted(sight: Sight, lifted: Lifted, heights: np.ndarray) -> np.ndarray:
    """(frames, 2). A foot is planted if its ankle or its toe stays still, as in a turn on the heel or on the ball."""
    rays = np.insert(sight.angles[:, marks("ankle", "toe")], 2, -1, axis=2) @ sight.views.swapaxes(1, 2)
    steps = np.gradient(smoothed(directions(rays), 1), axis=0)
    speeds = np.linalg.norm(steps, axis=2).reshape(-1, 2, 2).min(axis=1) * lifted.distance[:, None] * FRAME_RATE
    still = (np.minimum(heights[:, _ANKLES], heights[:, _BALLS]) < _PLANTED_HEIGHT) & (speeds < _PLANTED_SPEED)
    # A step towards the camera hardly shows in the picture, but parts the feet in depth.
    apart = np.diff((lifted.bones[:, THIGHS] + lifted.bones[:, SHINS])[..., 2])
    parting = np.abs(np.gradient(smoothed(apart, 2), axis=0)) * FRAME_RATE > _PARTING_SPEED
    speeds = smoothed(speeds, 2)
    return scipy.ndimage.median_filter(still & ~(parting & (speeds > speeds[:, ::-1])), (3, 1))


def _travel(seen: np.ndarray, feet: np.ndarray, planted: np.ndarray, weight: float) -> np.ndarray:
    """Along one axis, the path that best keeps planted feet still and stays near where the camera saw the hips."""
    holding = planted[1:] & planted[:-1]
    # With no foot down, the step is the one that was seen.
    free = 0.2 * ~holding.any(axis=1)
    firmness = holding.sum(axis=1) + free
    pull = free * np.diff(seen) - (holding * np.diff(feet, axis=0)).sum(axis=1)
    bands = np.array([np.r_[0, -firmness], weight + np.r_[firmness, 0] + np.r_[0, firmness]])
    return smoothed(scipy.linalg.solveh_banded(bands, weight * seen + np.r_[0, pull] - np.r_[pull, 0]), 1)


def _hold(ball: np.ndarray, planted: np.ndarray) -> np.ndarray:
    """The shifts (frames, 3) that keep a foot at its mean place through each stand, and fade between stands."""
    shifts, held = np.zeros_like(ball), np.zeros(len(ball), bool)
    stands = [stand for (stand,) in scipy.ndimage.find_objects(scipy.ndimage.label(planted)[0])]
    while stands:
        stand = stands.pop()
        wanted = ball[stand].mean(axis=0) - ball[stand]
        if (np.abs(wanted[:, ::2]) < _GLIDE).all():
            shifts[stand], held[stand] = wanted, True
        elif stand.stop - stand.start > FRAME_RATE:
            middle = (stand.start + stand.stop) // 2
            stands += [slice(stand.start, middle - 3), slice(middle + 3, stand.stop)]
    known = np.flatnonzero(held | ~scipy.ndimage.binary_dilation(held, iterations=3))
    return np.column_stack([np.interp(np.arange(len(ball)), known, axis) for axis in shifts[known].T])


def _reach(poses: np.ndarray, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bones with each ankle shifted, and how far the hips must sink for the legs to reach."""
    thigh, shin = LENGTHS[THIGHS[0]], LENGTHS[SHINS[0]]
    before = poses[:, THIGHS] + poses[:, SHINS]
    legs = before + shifts
    wanting = (np.linalg.norm(legs, axis=2) - thigh - shin).clip(0, 0.04) * (legs[..., 1] < -0.5)
    drop = smoothed(scipy.ndimage.maximum_filter1d(wanting.max(axis=1), 5), 1.5)
    legs[..., 1] += drop[:, None]
    reach = np.linalg.norm(legs, axis=2, keepdims=True).clip(0.05, thigh + shin)
    line, old = directions(legs), directions(before)
    knees = smoothed(poses[:, THIGHS] - old * (poses[:, THIGHS] * old).sum(axis=2, keepdims=True), 1)
    outward = directions(knees - line * (knees * line).sum(axis=2, keepdims=True))
    along = (reach**2 + thigh**2 - shin**2) / (2 * reach)
    poses = poses.copy()
    poses[:, THIGHS] = along * line + np.sqrt((thigh**2 - along**2).clip(0)) * outward
    poses[:, SHINS] = reach * line - poses[:, THIGHS]
    return bones.directions(poses) * LENGTHS[:, None], drop
