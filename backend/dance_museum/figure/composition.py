"""Which poses of a dance go on its poster, from which side they are seen, and where they stand."""

from dataclasses import dataclass

import numpy as np
import scipy  # Its large submodules load on first use, which is in a worker and never in the site.
from scipy.ndimage import uniform_filter1d

from dance_museum.motion import INDEX, Body, quaternions

WIDTH, HEIGHT = 800, 600
EXTREMITIES = [INDEX[name] for name in ("left_hand_tip", "right_hand_tip", "left_toe_tip", "right_toe_tip")]

_PHRASE_SECONDS = 3.0
_EXPOSURES, _EXPOSURES_ON_THE_FLOOR = 5, 3
_ROOM = (WIDTH - 72, HEIGHT - 140)
_MOST_PIXELS_PER_METRE = 250
#: Metres: how far the skin reaches past the skeleton, and the least distance from one exposure to the next.
_FLESH = 0.06
_CLOSEST = 0.48
_DOWN = np.array([1, -1, 1], np.float32)
_ELEVATION = np.radians(9)
#: How far the dancer may be turned from the viewer, towards the right, where the phrase is heading.
_TURNS = np.radians([15, 35, 55, 75])


@dataclass(frozen=True)
class Composition:
    phrase: Body
    #: The frames of `phrase` that are exposed, and which of these is brightest and in front.
    frames: np.ndarray
    leading: int
    #: Turns the world to the viewer's axes: x to the right, y up, z nearer.
    view: np.ndarray
    #: Pixels to the metre.
    scale: float
    #: For each frame, where the world's origin falls in the picture.
    origins: np.ndarray
    #: The row on which the dancer stands.
    floor: float

    def project(self, points: np.ndarray, frames: np.ndarray | slice) -> np.ndarray:
        """World points (frames, 3, n) as pixels to the right, pixels down, and nearness."""
        return (self.view * np.float32(self.scale) * _DOWN[:, None]) @ points + self.origins[frames, :, None]


def compose(body: Body) -> Composition:
    """The dancer's own travel is taken out and an even one put in, so that dances on the spot spread out too."""
    if not body.frames:
        raise ValueError("a poster needs at least one frame")
    phrase = _liveliest_phrase(body)
    centres = uniform_filter1d(phrase.positions.mean(axis=1), _frames(phrase, 0.4), axis=0) * (1, 0, 1)
    centred = phrase.positions - centres[:, None]
    view = _view(centred)
    seen = (centred @ view.T)[..., :2]
    breadth, height = np.median(np.ptp(seen, axis=1), axis=0)
    count = _EXPOSURES if height > max(breadth, 1.15) else _EXPOSURES_ON_THE_FLOOR
    facing = quaternions.rotate(phrase.rotations[:, INDEX["chest"]], np.array([0, 0, 1])) @ view[2]
    frames, leading = _telling_poses(seen, facing, min(phrase.frames, count))

    top, bottom = seen[..., 1].max() + _FLESH, min(seen[..., 1].min(), 0)
    lefts, rights = seen[frames, :, 0].min(axis=1) - _FLESH, seen[frames, :, 0].max(axis=1) + _FLESH
    places = np.arange(len(frames))
    narrowest = np.ptp(np.add([lefts, rights], places * max(_CLOSEST, 0.42 * breadth)))
    scale = float(min(_MOST_PIXELS_PER_METRE, _ROOM[0] / narrowest, _ROOM[1] / (top - bottom)))
    earlier, later = np.triu_indices(len(frames), 1)
    slots = places * np.min((_ROOM[0] / scale - rights[later] + lefts[earlier]) / (later - earlier), initial=1)
    slots -= ((lefts + slots).min() + (rights + slots).max()) / 2

    floor = float(0.49 * HEIGHT + scale * (top + bottom) / 2)
    origins = -scale * centres @ view.T * _DOWN + (WIDTH / 2, floor, 0)
    travel = scipy.interpolate.PchipInterpolator([-1, *frames, phrase.frames], np.pad(slots, 1, "edge"))
    origins[:, 0] += scale * travel(np.arange(phrase.frames))
    return Composition(phrase, frames, leading, view, scale, origins.astype(np.float32), floor)


def _frames(body: Body, seconds: float) -> int:
    return min(body.frames, max(1, round(seconds * body.frame_rate)))


def _liveliest_phrase(body: Body) -> Body:
    """The few seconds in which the limbs range furthest about the pelvis."""
    length = _frames(body, _PHRASE_SECONDS)
    limbs = (body.positions[:, [*EXTREMITIES, INDEX["head_top"]]] - body.root[:, None]).reshape(body.frames, -1)
    spread = uniform_filter1d(limbs**2, length, axis=0) - uniform_filter1d(limbs, length, axis=0) ** 2
    start = int(spread.sum(axis=1)[length // 2 :][: body.frames - length + 1].argmax())
    return body.clip(start / body.frame_rate, (start + length) / body.frame_rate)


def _view(centred: np.ndarray) -> np.ndarray:
    """From the front or the side, whichever foreshortens the limbs and their movement least."""
    hips = (centred[:, INDEX["left_hip"]] - centred[:, INDEX["right_hip"]]).mean(axis=0)
    turns = quaternions.about((0, 1, 0), np.arctan2(hips[2], hips[0]) + _TURNS)
    rotations = quaternions.multiply(quaternions.about((1, 0, 0), _ELEVATION), turns)
    views = quaternions.matrices(rotations).astype(np.float32)
    across = centred @ views[:, 0].T
    return views[(across.var(axis=(0, 1)) + across.var(axis=0).mean(axis=0)).argmax()]


def _telling_poses(seen: np.ndarray, facing: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """From each of `count` equal stretches, a frame with an open outline, unlike those already taken and if possible
    not from behind; and the best of them near the middle."""
    openness = np.linalg.norm(seen[:, EXTREMITIES] - seen.mean(axis=1, keepdims=True), axis=-1).mean(axis=1)
    openness += np.linalg.norm(seen - seen.mean(axis=0), axis=-1).mean(axis=1)
    openness += 0.15 * np.minimum(facing, 0.3)
    unlike = np.full(len(seen), 0.3)
    frames = []
    for stretch in np.array_split(np.arange(len(seen)), count):
        middle = stretch[len(stretch) // 6 : len(stretch) - len(stretch) // 6]
        frames.append(middle[(openness + 1.5 * unlike)[middle].argmax()])
        unlike = np.minimum(unlike, np.linalg.norm(seen - seen[frames[-1]], axis=-1).mean(axis=1))
    off_centre = np.linspace(-1, 1, count)
    return np.array(frames), int((openness[frames] - 0.06 * off_centre**2 - 0.3 * off_centre**4).argmax())
