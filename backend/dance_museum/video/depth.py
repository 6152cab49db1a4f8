"""What a museum's captures teach about depth: how bodies lie in space when they look as this one does.

A moment is a pose together with those just before and after it. The captured moments that look most like a dancer's
give a normal distribution for the dancer's bones.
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
_MIDDLE = len(_WEIGHTS) // 2
#: Poses are kept in runs of this many, so that thinning a large collection leaves its moments whole.
_RUN = 12
_MOST_POSES, _MOST_OF_A_BODY, _FEWEST_POSES = 100_000, 720, 120
_SHORTLIST, _NEIGHBOURS = 80, 40
#: How much a miss along the line of sight counts against one across it.
_DEPTH_WEIGHT = 0.08
#: Every bone is doubted by these metres, and by this share of the neighbours' squared distance.
_SLACK, _SLACK_SHARE = 0.012, 0.3
#: Kinship is a half where the nearest moment's bones lie these metres from the dancer's, and soon falls to nothing.
_UNLIKE = 0.05
#: With no kinship and with all: the power of the squared distance by which a neighbour's weight falls, and how much the
#: neighbours count. So captures of another kind of dance give only a faint and broad expectation.
_SHARPNESS, _SAY = (1.5, 9.5), (0.1, 0.9)
_BATCH = 24


@dataclass(frozen=True, eq=False)
class Expectation:
    """A normal distribution for each frame's bones."""

    #: (frames, 33).
    mean: np.ndarray
    #: (frames, 33, 33), the inverse of the covariance.
    precision: np.ndarray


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
        known, asked = self._moments, _around(poses)[::2]
        count, lists = min(_SHORTLIST, 2 * len(known.flat)), []
        for batch in np.array_split(asked, len(asked) // _BATCH + 1):
            own = _Moments.of(np.stack([batch, bones.mirrored(batch)], axis=1).reshape(-1, *batch.shape[1:]))
            lists.append(np.argpartition(own.likeness(known).reshape(len(batch), -1), -count)[:, -count:].copy())
        is_mirrored, numbers = np.divmod(
            np.concatenate(lists).repeat(2, axis=0)[: len(poses), :, None], len(known.flat)
        )
        which = np.where(is_mirrored, bones.TWINS, np.arange(bones.COUNT))
        signs = np.where(is_mirrored, bones.MIRROR_SIGNS, 1).astype(np.float32)[..., None]
        flat, height = known.flat[numbers, which], known.height[numbers, which]
        return Recollection(_Moments(signs * np.where(is_mirrored[..., None], -flat.conj(), flat), signs * height))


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
        return (np.abs(self.flat) ** 2 + self.height**2).sum(axis=(1, 2))

    def likeness(self, others: "_Moments") -> np.ndarray:
        """(moments, others): a constant for each row, less half the squared distance after the best turn."""
        likeness = np.abs(np.tensordot(self.flat.conj(), others.flat, ((1, 2), (1, 2))))
        likeness += np.tensordot(self.height, others.height, ((1, 2), (1, 2)))
        likeness -= others.sizes / 2
        return likeness


@dataclass(frozen=True, eq=False)
class Recollection:
    #: A shortlist for each frame.
    _listed: _Moments

    def expect(self, poses: np.ndarray, sight_lines: np.ndarray) -> Expectation:
        """From the listed moments that look most like `poses` along `sight_lines`, (frames, 3), turned as they are."""
        own, listed = _Moments.of(_around(poses)), self._listed
        turns = np.einsum("fkbp,fbp->fk", listed.flat.conj(), own.flat)
        flat = listed.flat * (turns / (np.abs(turns) + 1e-9))[..., None, None]
        back = (sight_lines[:, 0] - 1j * sight_lines[:, 2]).astype(np.complex64)
        misses = (flat - own.flat[:, None]) * back[:, None, None, None]
        squares = _DEPTH_WEIGHT * misses.real**2 + misses.imag**2 + (listed.height - own.height[:, None]) ** 2
        costs = squares.mean(axis=(2, 3)) + 1e-5

        best = np.arange(len(costs))[:, None], np.argsort(costs)[:, :_NEIGHBOURS]
        costs, flat, height = costs[best], flat[best][..., _MIDDLE], listed.height[best][..., _MIDDLE]
        found = np.stack([flat.real, height, flat.imag], axis=-1).reshape(*costs.shape, -1)
        kinship = 1 / (1 + (bones.smoothed(costs[:, :1, None], FRAME_RATE) / _UNLIKE**2) ** 3)
        weights = (costs[:, :1] / costs).astype(float)[..., None] ** np.interp(kinship, (0, 1), _SHARPNESS)
        weights /= weights.sum(axis=1, keepdims=True)
        mean, cost = (weights * found).sum(axis=1), (weights[..., 0] * costs).sum(axis=1)
        spread, slack = found - mean[:, None], _SLACK**2 + _SLACK_SHARE * cost
        covariance = (weights * spread).swapaxes(1, 2) @ spread + slack[:, None, None] * np.eye(mean.shape[1])
        return Expectation(mean, np.interp(kinship, (0, 1), _SAY) * np.linalg.inv(covariance))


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
    offsets = _STEP * (np.arange(len(_WEIGHTS)) - _MIDDLE)
    return poses[(np.arange(len(poses))[:, None] + offsets).clip(0, len(poses) - 1)]
