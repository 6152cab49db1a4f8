"""What a museum's captures teach about depth: how bodies lie in space when they look as this one does.

A moment is a pose together with those just before and after it. The captured moments that look most like a dancer's
give a normal distribution for the dancer's bones. This is done for the whole body, which finds a step that the museum
holds, and for its upper and lower halves apart, which finds the like of one that it does not.
"""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dance_museum.motion import FRAME_RATE, Body
from dance_museum.video import bones

#: Frames between the poses of a moment, and how much each of them counts.
_STEP = 4
_WEIGHTS = np.array([0.7, 1, 0.7], np.float32)
#: Poses are kept in runs of this many, so that thinning a large collection leaves its moments whole.
_RUN = 12
_MOST_POSES, _MOST_OF_A_BODY, _FEWEST_POSES = 100_000, 720, 120
_SHORTLIST, _NEIGHBOURS = 100, 30
#: How much a miss along the line of sight counts against one across it.
_DEPTH_WEIGHT = 0.3
#: A neighbour's weight falls with this power of its squared distance.
_SHARPNESS = 3.0
#: Every bone is doubted by these metres, and by this share of the neighbours' squared distance.
_SLACK, _SLACK_SHARE = 0.015, 1.0
_POWER = 1.0
_TORSO = [bones.HIP_LINE, bones.TRUNK, bones.SHOULDER_LINE]
_PARTS = [list(range(bones.COUNT)), _TORSO + bones.UPPER_ARMS + bones.FOREARMS, _TORSO + bones.THIGHS + bones.SHINS]
_SHARES = np.array([1.0, 0.5, 0.5])
_BATCH = 24


@dataclass(frozen=True, eq=False)
class Expectation:
    """A normal distribution for each frame's bones, in the form in which several can be added."""

    #: (frames, 33, 33), the inverse of the covariance.
    precision: np.ndarray
    #: (frames, 33), the precision times the mean.
    pull: np.ndarray


@dataclass(frozen=True, eq=False)
class Depth:
    """Sample poses of the captures, so it is as private as they are."""

    #: Bones (runs, 12, 11, 3), a sixth of a second apart within a run.
    runs: np.ndarray

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self.runs)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Depth":
        return cls(np.load(io.BytesIO(data)))

    @cached_property
    def _moments(self) -> "_Moments":
        windows = np.lib.stride_tricks.sliding_window_view(self.runs, len(_WEIGHTS), axis=1)
        return _Moments.of(windows.transpose(0, 1, 4, 2, 3).reshape(-1, len(_WEIGHTS), bones.COUNT, 3))

    def recall(self, poses: np.ndarray) -> "Recollection":
        """The moments that are roughly like those of bones (frames, 11, 3), after any turn about the vertical."""
        known, asked = self._moments, _around(poses)[::_EVERY]
        count, lists = min(_SHORTLIST, 2 * len(known.flat)), []
        for start in range(0, len(asked), _BATCH):
            batch = asked[start : start + _BATCH]
            own = _Moments.of(np.stack([batch, bones.mirrored(batch)], axis=1).reshape(-1, *batch.shape[1:]))
            likeness = [own.likeness(known, part).reshape(len(batch), -1) for part in _PARTS]
            lists.append([np.argpartition(each, -count)[:, -count:].copy() for each in likeness])
        return Recollection(known, np.concatenate(lists, axis=1))


_EVERY = 2


@dataclass(frozen=True, eq=False)
class _Moments:
    """Each is (moments, 11, poses): the bones' level part as a complex number, which a turn multiplies, and height."""

    flat: np.ndarray
    height: np.ndarray

    @classmethod
    def of(cls, moments: np.ndarray) -> "_Moments":
        x, y, z = (moments[..., axis].swapaxes(1, 2) * _WEIGHTS for axis in range(3))
        return cls(np.ascontiguousarray(x + 1j * z, np.complex64), np.ascontiguousarray(y, np.float32))

    @cached_property
    def sizes(self) -> np.ndarray:
        return (np.abs(self.flat) ** 2 + self.height**2).sum(axis=2)

    def likeness(self, others: "_Moments", part: list[int]) -> np.ndarray:
        """(moments, others): a constant for each row, less half the squared distance in those bones."""
        mask = np.isin(np.arange(bones.COUNT), part).astype(np.float32)
        flat, height = ((each * mask[:, None]).reshape(len(each), -1) for each in (self.flat, self.height))
        likeness = np.abs(flat.conj() @ others.flat.reshape(len(others.flat), -1).T)
        likeness += height @ others.height.reshape(len(others.flat), -1).T
        likeness -= others.sizes @ mask / 2
        return likeness


@dataclass(frozen=True, eq=False)
class Recollection:
    _known: _Moments
    #: (parts, every other frame, moments). Mirror images are numbered after all the others.
    _shortlists: np.ndarray

    def expect(self, poses: np.ndarray, sight_lines: np.ndarray) -> Expectation:
        """From the moments that look most like `poses` along `sight_lines`, (frames, 3)."""
        frames, size = len(poses), 3 * bones.COUNT
        expected = Expectation(np.zeros((frames, size, size)), np.zeros((frames, size)))
        asked, lines = _Moments.of(_around(poses)), (sight_lines[:, 0] + 1j * sight_lines[:, 2]).astype(np.complex64)
        for part, share, shortlist in zip(_PARTS, _SHARES, self._shortlists, strict=True):
            if not share:
                continue
            places = (3 * np.array(part)[:, None] + np.arange(3)).ravel()
            for batch in np.array_split(np.arange(frames), frames // 64 + 1):
                own = _Moments(asked.flat[batch][:, part], asked.height[batch][:, part])
                mean, covariance = _neighbourhood(own, self._listed(shortlist[batch // _EVERY], part), lines[batch])
                precision = share * np.linalg.inv(covariance)
                expected.precision[np.ix_(batch, places, places)] += precision
                expected.pull[np.ix_(batch, places)] += (precision @ mean[..., None])[..., 0]
        return expected

    def _listed(self, listed: np.ndarray, part: list[int]) -> _Moments:
        is_mirrored, numbers = np.divmod(listed[..., None], len(self._known.flat))
        which = np.where(is_mirrored, bones.TWINS[part], part)
        signs = np.where(is_mirrored, bones.MIRROR_SIGNS[part], 1).astype(np.float32)[..., None]
        flat, height = self._known.flat[numbers, which], self._known.height[numbers, which]
        return _Moments(signs * np.where(is_mirrored[..., None], -flat.conj(), flat), signs * height)


def learn_depth(bodies: Iterable[Body]) -> Depth | None:
    """From captured bodies, never from estimates. None if they hold less than about 20 seconds of movement."""
    runs, random = [], np.random.default_rng(0)
    for captured in bodies:
        body = Body(captured.root, captured.rotations, captured.frame_rate).resampled(FRAME_RATE)
        # Runs overlap, so that nearly every pose is the middle of a moment.
        last, stride = body.frames - 1 - (_RUN - 1) * _STEP, (_RUN - len(_WEIGHTS) + 1) * _STEP
        if last >= 0:
            starts = random.permutation(np.linspace(0, last, round(last / stride) + 1).astype(int))
            frames = starts[: _MOST_OF_A_BODY // _RUN, None] + _STEP * np.arange(_RUN)
            runs.append(bones.of_body(body.at(frames.ravel())).reshape(*frames.shape, -1, 3).astype(np.float16))
    if sum(map(len, runs)) * _RUN < _FEWEST_POSES:
        return None
    return Depth(random.permutation(np.concatenate(runs))[: _MOST_POSES // _RUN])


def _around(poses: np.ndarray) -> np.ndarray:
    offsets = _STEP * (np.arange(len(_WEIGHTS)) - len(_WEIGHTS) // 2)
    return poses[(np.arange(len(poses))[:, None] + offsets).clip(0, len(poses) - 1)]


def _neighbourhood(own: _Moments, listed: _Moments, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of the middle poses of each frame's nearest listed moments, turned as the dancer is."""
    turns = np.einsum("fkbp,fbp->fk", listed.flat.conj(), own.flat)
    flat = listed.flat * (turns / (np.abs(turns) + 1e-9))[..., None, None]
    misses = (flat - own.flat[:, None]) * lines.conj()[:, None, None, None]
    squares = _DEPTH_WEIGHT * misses.real**2 + misses.imag**2 + (listed.height - own.height[:, None]) ** 2
    costs = squares.mean(axis=(2, 3)) + 1e-5
    frames, best = np.arange(len(costs))[:, None], np.argsort(costs)[:, :_NEIGHBOURS]
    costs, flat, height = (each[frames, best] for each in (costs, flat, listed.height))
    poses = np.stack([flat.real, height, flat.imag], axis=-1)[:, :, :, len(_WEIGHTS) // 2].reshape(*best.shape, -1)
    weights = (costs[:, :1] / costs).astype(float) ** _SHARPNESS
    weights /= weights.sum(axis=1, keepdims=True)
    mean = (weights[..., None] * poses).sum(axis=1)
    spread = poses - mean[:, None]
    slack = _SLACK**2 + _SLACK_SHARE * 0.004 * ((weights * costs).sum(axis=1) / 0.004) ** _POWER
    return mean, (weights[..., None] * spread).swapaxes(1, 2) @ spread + slack[:, None, None] * np.eye(mean.shape[1])
