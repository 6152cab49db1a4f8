"""What a museum's captures teach about depth: how bodies lie in space when they look as this one does."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dance_museum.motion import FRAME_RATE, Body
from dance_museum.video import bones

#: A moment is a pose with the poses so many frames before and after it.
STEP = 4
_MOST_POSES, _MOST_OF_A_BODY, _FEWEST_POSES = 60_000, 720, 120
#: Poses are kept in runs of this many, so that thinning a large collection leaves its moments whole.
_RUN = 12
_SHORTLIST, _NEIGHBOURS = 200, 40
_DEPTH_WEIGHT = 0.15
_AROUND = 0.7
_SHARPNESS = 3.0
_SLACK, _SLACK_SHARE = 0.015, 1.0
_CHAIN = 0.5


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

    #: Bones (runs, 12, 11, 3), `STEP` frames apart within a run.
    runs: np.ndarray

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self.runs)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Depth":
        return cls(np.load(io.BytesIO(data)))

    @cached_property
    def _moments(self) -> np.ndarray:
        """(moments, 3, 11, 3)."""
        moments = np.stack([self.runs[:, :-2], self.runs[:, 1:-1], self.runs[:, 2:]], axis=2)
        return moments.reshape(-1, 3, bones.COUNT, 3)

    @cached_property
    def _features(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        features = _features(self._moments)
        return _flat(features), np.ascontiguousarray(features[..., 1]), (features**2).sum(axis=(1, 2))

    def shortlist(self, poses: np.ndarray) -> np.ndarray:
        """For each of some frames' moments, the most alike that were captured, after any turn about the vertical.

        Those of the mirror image are numbered after the others.
        """
        flat, heights, sizes = self._features
        moments = _moments(poses)[::2]
        count = min(_SHORTLIST, 2 * len(flat))
        lists = []
        for batch in np.array_split(moments, len(moments) // 32 + 1):
            asked = _features(np.stack([batch, bones.mirrored(batch)], axis=1)).reshape(2 * len(batch), -1, 3)
            likeness = np.abs(_flat(asked).conj() @ flat.T)
            likeness += np.ascontiguousarray(asked[..., 1]) @ heights.T - sizes / 2
            lists.append(np.argpartition(likeness.reshape(len(batch), -1), -count)[:, -count:].copy())
        return np.concatenate(lists).repeat(2, axis=0)[: len(poses)]

    def expect(self, poses: np.ndarray, shortlist: np.ndarray, sight_lines: np.ndarray) -> Expectation:
        """From the shortlisted moments that look most alike along `sight_lines`, (frames, 3)."""
        parts = [
            self._expect(*(each[start : start + 64] for each in (_moments(poses), shortlist, sight_lines)))
            for start in range(0, len(poses), 64)
        ]
        return Expectation(*(np.concatenate(each) for each in zip(*parts, strict=True)))

    def _expect(self, asked: np.ndarray, listed: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_mirrored, numbers = np.divmod(listed, len(self._moments))
        found = self._moments[numbers].astype(np.float32)
        found[is_mirrored == 1] = bones.mirrored(found[is_mirrored == 1])
        own, theirs = _features(asked), _features(found)
        turns = _flat(theirs).conj() @ _flat(own)[..., None]
        turns /= np.abs(turns) + 1e-9
        misses = _turned(theirs, turns) - own[:, None]
        along = np.einsum("fkni,fi->fkn", misses, lines.astype(np.float32))
        costs = np.einsum("fkni,fkni->fk", misses, misses) - (1 - _DEPTH_WEIGHT) * (along**2).sum(axis=2)
        costs = costs / own.shape[1] + 1e-5
        frames, best = np.arange(len(costs))[:, None], np.argsort(costs)[:, :_NEIGHBOURS]
        costs, poses = costs[frames, best], _turned(found[frames, best, 1], turns[frames, best])
        weights = (costs[:, :1] / costs) ** _SHARPNESS
        weights /= weights.sum(axis=1, keepdims=True)
        poses = poses.reshape(*best.shape, -1).astype(float)
        mean = (weights[..., None] * poses).sum(axis=1)
        spread = poses - mean[:, None]
        # The less alike the neighbours are, the less they say.
        slack = _SLACK**2 + _SLACK_SHARE * (weights * costs).sum(axis=1)
        covariance = (weights[..., None] * spread).swapaxes(1, 2) @ spread + slack[:, None, None] * np.eye(
            mean.shape[1]
        )
        return mean, np.linalg.inv(covariance)


def learn_depth(bodies: Iterable[Body]) -> Depth | None:
    """From captured bodies, never from estimates. None if they hold less than about 20 seconds of movement."""
    runs, random = [], np.random.default_rng(0)
    for body in bodies:
        body = body.resampled(FRAME_RATE)
        # Neighbouring runs share their ends, so that every pose is the middle of a moment.
        starts = np.arange(0, body.frames - (_RUN - 1) * STEP, (_RUN - 2) * STEP)
        starts = random.permutation(starts)[: _MOST_OF_A_BODY // _RUN]
        poses = bones.of_body(body.at((starts[:, None] + STEP * np.arange(_RUN)).ravel()))
        runs.append(poses.reshape(len(starts), _RUN, bones.COUNT, 3).astype(np.float16))
    if sum(map(len, runs)) * _RUN < _FEWEST_POSES:
        return None
    return Depth(random.permutation(np.concatenate(runs))[: _MOST_POSES // _RUN])


def _moments(poses: np.ndarray) -> np.ndarray:
    return poses[(np.arange(len(poses))[:, None] + [-STEP, 0, STEP]).clip(0, len(poses) - 1)]


def _features(moments: np.ndarray) -> np.ndarray:
    """From (..., 3, 11, 3) to (..., 33, 3), in which the middle pose counts most."""
    weights = np.array([_AROUND, 1, _AROUND], np.float32)[:, None, None]
    return (moments.astype(np.float32) * weights).reshape(*moments.shape[:-3], -1, 3)


def _flat(vectors: np.ndarray) -> np.ndarray:
    """The level part as a complex number, which a turn about the vertical multiplies."""
    return vectors[..., 0] + 1j * vectors[..., 2]


def _turned(vectors: np.ndarray, turns: np.ndarray) -> np.ndarray:
    flat = _flat(vectors) * turns
    return np.stack([flat.real, vectors[..., 1], flat.imag], axis=-1)
