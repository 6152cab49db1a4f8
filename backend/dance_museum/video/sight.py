"""A dancer's points as a pinhole camera saw them, in metres and with no gaps."""

from dataclasses import dataclass, fields, replace

import numpy as np
import scipy

from dance_museum.motion import FRAME_RATE, quaternions
from dance_museum.video import bones
from dance_museum.video.hiding import Hidden, lasting
from dance_museum.video.landmarks import HIPS, MAIN
from dance_museum.video.viewing import Person, Shot, Viewing

#: A film does not state its lens. This focal length, in longer sides of the picture, is a phone's, or a little longer.
_FOCAL = 1.0
#: A dancer who seems nearer than this many metres was filmed with a longer lens, or has been cropped.
_NEAREST = 3.5
#: The background's speed, in longer sides a second, above which the camera counts as moving.
_MOVING = 0.03
_UPRIGHT = np.array([1, -1, -1], np.float32)
_SAVITZKY_GOLAY = np.array([-3, 12, 17, 12, -3]) / 35


@dataclass(frozen=True, eq=False)
class Sight:
    """Each frame has a view of its own: that of the camera, turned to look straight at the hips."""

    #: (frames, 3, 3), from a view's axes to the camera's.
    views: np.ndarray
    #: (frames, 33, 2): the tangents of each landmark's angles to the right and upward, in the view.
    angles: np.ndarray
    #: (frames, 33, 3): the pose model's own guess, in the view's axes.
    guess: np.ndarray
    #: (frames, 33): how far each landmark can be trusted, from 0 to 1.
    trust: np.ndarray
    #: (frames,): metres to the hips, from the dancer's apparent size.
    distance: np.ndarray

    def __len__(self) -> int:
        return len(self.views)

    def part(self, frames: slice) -> "Sight":
        return replace(self, **{each.name: getattr(self, each.name)[frames] for each in fields(self)})


def camera_moves(shot: Shot) -> np.ndarray:
    """(frames,)."""
    return lasting(np.linalg.norm(bones.smoothed(shot.drift, FRAME_RATE / 4), axis=1) > _MOVING, 21)


def sights(viewing: Viewing, shot: Shot) -> list[Sight]:
    """One for each person, as if the camera had stood still."""
    sides = np.array([viewing.width, -viewing.height]) / max(viewing.width, viewing.height)
    points = [_filled((person.points - 0.5) * sides, person.seen) for person in shot.people]
    guesses = [_filled(person.world * _UPRIGHT, person.seen) for person in shot.people]
    trusts = [_trust(person, Hidden.of(viewing, person)) for person in shot.people]
    sizes = [_apparent_size(*each) for each in zip(points, guesses, trusts, strict=True)]
    focal = max(_FOCAL, _NEAREST * float(np.median(sizes[0])))

    steps = shot.drift * camera_moves(shot)[:, None] / FRAME_RATE
    zoom = np.cumsum(steps[:, 2])
    zoom = np.exp((zoom - np.median(zoom)).clip(-1, 1))
    pan = np.cumsum(steps[:, :2] / (focal * zoom[:, None]), axis=0)
    across, down = (pan - np.median(pan, axis=0)).T
    camera = quaternions.multiply(
        quaternions.about((0, 1, 0), across), quaternions.about((1, 0, 0), down.clip(-0.5, 0.5))
    )

    found = []
    for seen, guess, trust, size in zip(points, guesses, trusts, sizes, strict=True):
        rays = np.dstack([seen, np.broadcast_to(-focal * zoom[:, None], seen.shape[:2])])
        x, y, z = bones.directions(rays[:, HIPS].mean(axis=1)).T
        view = quaternions.multiply(
            quaternions.about((0, 1, 0), np.arctan2(-x, -z)), quaternions.about((1, 0, 0), np.arcsin(y))
        )
        rays = rays @ quaternions.matrices(view)
        angles = rays[..., :2] / np.maximum(-rays[..., 2:], 0.2 * focal * zoom[:, None, None])
        views = quaternions.matrices(quaternions.multiply(camera, view))
        found.append(Sight(views, angles, guess, trust, bones.smoothed(focal * zoom / (size * -z), FRAME_RATE / 4)))
    return found


def _filled(series: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """With straight lines across gaps, the first and last sightings held, and the jitter of single frames removed."""
    known = np.flatnonzero(seen)
    whole = scipy.interpolate.make_interp_spline(known, series[known], k=1)(
        np.arange(len(series)).clip(known[0], known[-1])
    )
    return scipy.ndimage.convolve1d(whole, _SAVITZKY_GOLAY, axis=0, mode="nearest").astype(np.float32)


def _trust(person: Person, hidden: Hidden) -> np.ndarray:
    trust = np.where(hidden.outside, 0.03, 0.4 + 0.6 * person.visibility)
    trust[~person.seen] = 0.5
    return bones.smoothed(trust, 2)


def _apparent_size(points: np.ndarray, guess: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """Longer sides of the picture to a metre, (frames,)."""
    weights = trust[:, MAIN, None] / trust[:, MAIN].sum(axis=1)[:, None, None]
    flat = [each[:, MAIN, :2] for each in (points, guess)]
    seen, metres = (
        (weights * (each - (weights * each).sum(axis=1, keepdims=True)) ** 2).sum(axis=(1, 2)) for each in flat
    )
    return np.sqrt((seen + 1e-8) / (metres + 1e-4))
