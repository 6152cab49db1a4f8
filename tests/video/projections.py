"""Viewings made by projecting a known dance, with no film and no pose model."""

import numpy as np

from dance_museum.motion import INDEX, quaternions
from dance_museum.video import LANDMARKS, Person, Shot, Viewing
from dance_museum.video.landmarks import HIPS, MAIN

#: The joint that carries each landmark which is no joint itself, and its place on the left one.
_CARRIED = {
    "ear": ("head", (0.075, 0.07, 0)),
    "heel": ("ankle", (0, -0.06, -0.04)),
    "toe": ("ankle", (0, -0.06, 0.18)),
    **dict.fromkeys(("pinky", "index", "thumb"), ("wrist", (0.09, 0, 0))),
}


def landmarks(body):
    """(frames, 33, 3)."""
    places = []
    for number, name in enumerate(LANDMARKS):
        side, _, part = name.partition("_")
        joint, place = (part, (0, 0, 0)) if number in MAIN else _CARRIED.get(part, ("head", (0, 0.055, 0.1)))
        index = INDEX[joint if joint == "head" else f"{side}_{joint}"]
        offset = np.array(place) * (-1 if side == "right" else 1, 1, 1)
        places.append(body.positions[:, index] + quaternions.rotate(body.rotations[:, index], offset))
    return np.stack(places, axis=1)


def projected(body, camera, depth_error=0.0):
    """A person whose points are exact. The guess at their depth strays by about `depth_error` metres."""
    seen = camera.project(landmarks(body))
    hips = seen[:, HIPS].mean(axis=1, keepdims=True)
    metres = camera.span / camera.size[1] * seen[..., 2:] / camera.distance
    space = np.dstack([(seen[..., :2] - hips[..., :2]) * metres, seen[..., 2] - hips[..., 2]])
    strays = np.random.default_rng(0).normal(0, depth_error, (body.frames // 12 + 2, len(LANDMARKS)))
    space[..., 2] += np.array([np.interp(np.arange(body.frames) / 12, range(len(strays)), s) for s in strays.T]).T
    nothing = np.zeros(body.frames, np.float32)
    points, world = (each.astype(np.float32) for each in (seen[..., :2] / camera.size, space))
    return Person(points, world, np.ones(points.shape[:2], np.float32), nothing, nothing.copy())


def viewing_of(camera, *people):
    frames = len(people[0].points)
    return Viewing(*camera.size, frames / 24, "h264", False, (Shot(0.0, people, np.zeros((frames, 3), np.float32)),))


def limb_error(first, second):
    """Mean centimetres between two bodies' limb joints, from the pelvis, after the best turn about the vertical."""
    joints = [INDEX[LANDMARKS[mark]] for mark in MAIN]
    frames = min(first.frames, second.frames)
    own, other = (body.positions[:frames, joints] - body.root[:frames, None] for body in (first, second))
    flat, wanted = (each[..., 0] + 1j * each[..., 2] for each in (own, other))
    flat = flat * np.exp(1j * np.angle(np.vdot(flat, wanted)))
    return 100 * float(np.hypot(np.abs(flat - wanted), own[..., 1] - other[..., 1]).mean())
