"""A few moments of a take in which a curator can tell the markers apart, and the figure that an answer would give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion.body import PARENTS
from dance_museum.motion.capture import Markers, Take
from dance_museum.motion.corrections import UP_AXES
from dance_museum.motion.markers import solve_markers
from dance_museum.motion.markers.labels import is_computed
from dance_museum.motion.markers.pointing import pointed_markers
from dance_museum.motion.markers.rigidity import Links, quantile, sample
from dance_museum.motion.space import UPRIGHT
from dance_museum.motion.vectors import X, Y, Z, length

_MOMENTS = 6
_MOST_MARKERS = 200
_TRIAL_FRAMES = 3_000


@dataclass(frozen=True)
class Moment:
    frame: int
    #: (3, 4): from the file's space to the picture's, in which +Y is up and the markers fill a ball of radius 1.
    view: np.ndarray

    def place(self, points: np.ndarray) -> np.ndarray:
        return points @ self.view[:, :3].T + self.view[:, 3]


@dataclass(frozen=True)
class Picture:
    #: The markers that are shown, by their indices in the take.
    markers: list[int]
    #: Pairs of them that keep their distance.
    links: list[tuple[int, int]]
    up_axis: str
    #: The clearest first.
    moments: list[Moment]


def picture(markers: Markers, up_axis: str | None = None) -> Picture:
    frames = sample(np.isfinite(markers.positions[:, 0]).any(axis=0))
    tracks = markers.positions[:, :, frames]
    counts = np.isfinite(tracks[:, 0]).sum(axis=1) * [not is_computed(label) for label in markers.labels]
    shown = np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_MARKERS, max(1, np.count_nonzero(counts)))])
    tracks = tracks[shown]
    by_frame = tracks.transpose(1, 2, 0)
    middles = quantile(by_frame)
    reach = quantile(length(by_frame - middles[..., None]), 0.6)
    up_axis = up_axis or _up_axis(by_frame, float(quantile(reach)))
    # Limbs that are spread are the easiest to tell apart, if all their markers are seen.
    clearness = np.nan_to_num(reach * np.isfinite(tracks[:, 0]).mean(axis=0) ** 4)
    best = [run[clearness[run].argmax()] for run in np.array_split(np.arange(len(frames)), min(_MOMENTS, len(frames)))]
    best.sort(key=lambda index: -clearness[index])
    moments = [Moment(int(frames[index]), _view(tracks[:, :, index], UPRIGHT[up_axis])) for index in best]
    links = _links(tracks / (2 * float(np.nan_to_num(quantile(reach))) + 1e-9))
    return Picture(shown.tolist(), [(int(shown[one]), int(shown[other])) for one, other in links], up_axis, moments)


def trial(take: Take, joints: Mapping[str, str], moments: list[Moment], frame_rate: float) -> tuple[np.ndarray, bool]:
    """The bones (moments, bones, 2, 3) that a mapping gives in the picture, and whether it has left for right.

    A long take is judged by some of its frames. Raises `CaptureError`.
    """
    assert take.markers
    step = take.frames // _TRIAL_FRAMES + 1
    wanted = [moment.frame for moment in moments]
    frames = np.union1d(np.arange(0, take.frames, step), wanted)
    thinned = replace(take, markers=replace(take.markers, positions=take.markers.positions[:, :, frames]))
    solved = solve_markers(thinned, joints, frame_rate / step)
    labels = {take.markers.labels[marker] for marker in pointed_markers(take.markers.labels, joints).values()}
    dancer = int(np.argmax([len(labels & set(marked.values())) for marked in solved.marked]))
    pose = solved.skeletons[dancer].pose(np.searchsorted(frames, wanted))
    ends = np.c_[np.arange(1, len(PARENTS)), PARENTS[1:]]
    bones = np.array([moment.place(pose[:, 3, :, index])[ends] for index, moment in enumerate(moments)])
    return bones, any((remark.kind, remark.skeleton) == ("mirrored", dancer) for remark in solved.remarks)


def _up_axis(by_frame: np.ndarray, reach: float) -> str:
    """The axis along which the lowest marker stays near zero, or else along which the markers spread most."""
    heights = np.array([np.tensordot(UPRIGHT[axis][Y], by_frame, 1) for axis in UP_AXES]) / (reach + 1e-9)
    lowest, highest = quantile(heights, 0.05), quantile(heights, 0.95)
    on_floor = np.exp(-np.square(quantile(np.abs(lowest), 0.7) / 0.4))
    return UP_AXES[int(np.nan_to_num(3 * on_floor + quantile(highest - lowest)).argmax())]


def _view(points: np.ndarray, upright: np.ndarray) -> np.ndarray:
    """Seen from the side on which the markers are widest, which is a person's front or back."""
    points = points[np.isfinite(points[:, 0])] @ upright.T
    if len(points) < 2:
        return np.eye(3, 4)
    away = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    points = points[away <= 3.5 * np.quantile(away, 0.6)]
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    flat = points[:, X] - points[:, X].mean() + 1j * (points[:, Z] - points[:, Z].mean())
    angle = np.angle(np.square(flat).sum()) / 2
    turn = np.array([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]])
    return np.c_[turn @ upright, -turn @ middle] / (np.linalg.norm(points - middle, axis=1).max() + 1e-9)


def _links(tracks: np.ndarray) -> list[tuple[int, int]]:
    """Each marker with the few that it stays nearest to. `tracks` is roughly in metres."""
    links = Links.of(tracks)
    pairs = {
        (min(marker, int(other)), max(marker, int(other)))
        for marker in range(len(tracks))
        for other in links.nearest(marker, 3)
        if links.spreads[marker, other] < 0.025 and links.distances[marker, other] < 0.6
    }
    return sorted(pairs)
