"""From a flat picture of a dancer to their bones in space, with the camera levelled.

Each frame's bones are the likeliest under all that is known of them: the points in the picture, the pose model's own
guess at depth, fixed lengths, balance, a level floor, and what captures have taught. The camera's tilt, the dancer's
proportions and the model's habitual error hold for many frames, and are solved with them by Gauss-Newton steps with
the Schur complement (Triggs et al. 2000, "Bundle adjustment: a modern synthesis", section 6.1).
"""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion import FRAME_RATE, quaternions
from dance_museum.video import bones
from dance_museum.video.bones import COUNT, FROM_JOINTS, KINDS, LENGTHS, TO_JOINTS, directions, smoothed
from dance_museum.video.depth import Depth, Expectation
from dance_museum.video.landmarks import MAIN
from dance_museum.video.sight import Sight

#: A long shot is lifted in pieces of so many frames, which overlap and are blended.
_PIECE, _OVERLAP = 360, 24
#: Each round asks the captures anew, and then takes so many steps.
_ROUNDS, _STEPS = 4, 2

# Standard errors, in metres. Those in arrays are for each of `bones.KINDS`.
_POINT, _LENGTH, _STEADINESS = 0.02, 0.015, 0.08
_BALANCE, _FLOOR, _TRUNK, _HANGING = 0.15, 0.03, 0.25, 0.075
_GUESS = np.array([0.03, 0.08, 0.06, 0.09, 0.1, 0.12, 0.1])[KINDS]
#: The pose model tips the trunk away from the camera, and reaches too far with the upper arms.
_GUESS_GAIN = np.array([0.95, 0.75, 0.95, 1.05, 0.8, 1.1, 1.1])[KINDS]
_GUESS_OFFSET = np.array([0, 0.04, 0, -0.03, 0, 0, 0.03])[KINDS]
#: Metres a second in the picture, below which a foot counts as still.
_STILL = 0.8
#: Frames over which depth is smoothed, and over which errors are alike, so that they count as one.
_SMOOTHING, _ALIKE_FRAMES = 1.5, 12

#: Each joint's share of the body's mass, roughly.
_MASSES = np.repeat([0.17, 0.03, 0.015, 0.18, 0.07, 0.035], 2)
_ANKLES = [10, 11]
_LEGS = bones.THIGHS + bones.SHINS
#: What all frames share: pitch and roll, proportions, and the guess's lean and its habit with each bone. `_SPREADS`
#: says how far each usually lies from zero.
_TILT, _PROPORTIONS, _LEANING, _HABITS = slice(0, 2), slice(2, 9), 9, slice(10, 10 + COUNT)
_SPREADS = np.r_[0.08, 0.06, [0.06] * 7, 0.08, [0.05] * COUNT]
_SHARED = len(_SPREADS)


@dataclass(frozen=True, eq=False)
class Lifted:
    #: (frames, 11, 3), of the standard body's lengths, in level axes.
    bones: np.ndarray
    #: (frames, 3, 3), from each frame's view to those axes.
    views: np.ndarray
    #: (frames,): metres from the camera to the hips.
    distance: np.ndarray
    #: (frames, 12): metres by which each joint misses its point in the picture.
    misses: np.ndarray


def lift(sight: Sight, depth: Depth | None) -> Lifted:
    frames = len(sight)
    pieces = max(1, round(frames / _PIECE))
    sums = [np.zeros((frames, *shape)) for shape in ((COUNT, 3), (3, 3), (), (len(MAIN),), ())]
    for piece in range(pieces):
        part = slice(
            max(0, piece * frames // pieces - _OVERLAP), min(frames, (piece + 1) * frames // pieces + _OVERLAP)
        )
        fit = _Fit(sight.part(part))
        fit.solve(depth)
        inward = np.arange(1, part.stop - part.start + 1)
        weights = np.minimum(inward, inward[::-1])
        for total, values in zip(sums, (fit.bones, fit.views, fit.distance, fit.misses, weights**0), strict=True):
            total[part] += (values.T * weights).T
    poses, views, distance, misses = ((total.T / sums[-1]).T for total in sums[:-1])
    return Lifted(directions(poses) * LENGTHS[:, None], views, distance, misses)


class _Fit:
    def __init__(self, sight: Sight) -> None:
        self._sight, self.distance = sight, sight.distance.copy()
        self._trust = sight.trust[:, MAIN]
        self._bone_trust = np.where(FROM_JOINTS != 0, self._trust[:, None], 1).min(axis=2)
        self._shared = np.zeros(_SHARED)
        guess = directions(FROM_JOINTS @ sight.guess[:, MAIN]) * LENGTHS[:, None]
        self._guess = _GUESS_GAIN * guess[..., 2] + _GUESS_OFFSET
        seen = FROM_JOINTS @ sight.angles[:, MAIN] * self.distance[:, None, None]
        self.bones = np.dstack([seen, self._guess]) @ self.views.swapaxes(1, 2)
        legs = np.isin(np.arange(COUNT), _LEGS)
        self.bones[legs & (self._bone_trust < 0.2)] = (0, -0.4, 0)
        self.misses = np.zeros(self._trust.shape)
        speeds = np.linalg.norm(np.gradient(self._places(), axis=0), axis=2) * FRAME_RATE
        self._both_still = np.exp(-((smoothed(speeds[:, _ANKLES].max(axis=1), 1.5) / _STILL) ** 2))

    @property
    def views(self) -> np.ndarray:
        pitch, roll = self._shared[_TILT]
        level = quaternions.multiply(quaternions.about((1, 0, 0), pitch), quaternions.about((0, 0, 1), roll))
        return quaternions.matrices(level) @ self._sight.views

    def solve(self, depth: Depth | None) -> None:
        expected, steady, recalled = None, None, None
        for round_ in range(_ROUNDS):
            if depth and round_:
                recalled = recalled or depth.recall(self.bones)
                expected = recalled.expect(self.bones, self.views[:, :, 2])
            for step in range(_STEPS):
                self._step(expected, steady, stiff=bool(round_ or step))
            self._rescale()
            steady = smoothed(self.bones, _SMOOTHING)
        lines = self.views[:, None, :, 2]
        self.bones += lines * ((steady - self.bones) * lines).sum(axis=2, keepdims=True)

    def _places(self) -> np.ndarray:
        """Each joint in the camera's picture, in metres."""
        rays = np.insert(self._sight.angles[:, MAIN], 2, -1, axis=2) @ self._sight.views.swapaxes(1, 2)
        return rays * np.median(self.distance)

    def _projected(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The joints' places across the view, those that were seen, and each one's magnification by its nearness."""
        joints = TO_JOINTS * np.exp(self._shared[_PROPORTIONS])[KINDS] @ self.bones @ self.views
        distance = self.distance[:, None, None]
        nearness = distance / np.maximum(distance - joints[..., 2:], distance / 2)
        return joints[..., :2] * nearness, self._sight.angles[:, MAIN] * distance, nearness

    def _rescale(self) -> None:
        weights = (self._trust**2)[..., None]
        fitted, seen = (_centred(each, weights) for each in self._projected()[:2])
        ratio = ((weights * fitted * seen).sum(axis=(1, 2)) + 1e-3) / ((weights * seen**2).sum(axis=(1, 2)) + 1e-3)
        self.distance = smoothed(self.distance * ratio.clip(0.7, 1.4), FRAME_RATE / 4)

    def _step(self, expected: Expectation | None, steady: np.ndarray | None, stiff: bool) -> None:
        frames, pose = len(self.bones), self.bones.reshape(len(self.bones), -1)
        terms = [self._picture(), self._guessed(), self._standing(), *([self._lengths()] if stiff else [])]
        if steady is not None:
            terms.append(self._steadiness(steady))
        misses, own, shared = (np.concatenate(each, axis=1) for each in zip(*terms, strict=True))
        columns = np.dstack([shared, misses])
        damping = 4 * np.eye(3 * COUNT)
        curvature, right = own.swapaxes(1, 2) @ own + damping, own.swapaxes(1, 2) @ columns
        if expected:
            curvature += expected.precision
            right[..., -1:] += expected.precision @ (pose - expected.mean)[..., None]
        solved = np.linalg.solve(curvature, right)
        flat, right = columns.reshape(-1, _SHARED + 1), right.reshape(-1, _SHARED + 1)
        reduced = (flat.T @ flat - right.T @ solved.reshape(-1, _SHARED + 1))[:-1] / _ALIKE_FRAMES
        firmness = _SPREADS**-2
        # Most cameras are nearly level, and a few are far from it.
        firmness[_TILT] /= 1 + 0.3 * firmness[_TILT] * self._shared[_TILT] ** 2
        change = -np.linalg.solve(reduced[:, :-1] + np.diag(firmness), reduced[:, -1] + firmness * self._shared)
        self._shared += change
        self.bones = (pose - solved @ np.r_[change, 1]).reshape(frames, COUNT, 3)

    def _term(
        self, misses: np.ndarray, slopes: np.ndarray, weights: np.ndarray | float, is_seen: bool
    ) -> list[np.ndarray]:
        """Weighted misses (frames, n), and their slopes by the bones (frames, n, 11, 3) and by what is shared.

        To the camera, a change of its tilt is the opposite turn of the dancer.
        """
        weights = np.broadcast_to(weights, misses.shape)
        own = (slopes * weights[..., None, None]).reshape(*misses.shape, -1)
        shared = np.zeros((*misses.shape, _SHARED))
        if is_seen:
            turns = np.cross(self.bones[:, :, None], np.eye(3)[[0, 2]]).swapaxes(2, 3)
            shared[..., _TILT] = own @ turns.reshape(len(own), -1, 2)
        return [misses * weights, own, shared]

    def _picture(self) -> list[np.ndarray]:
        fitted, seen, nearness = self._projected()
        weights = (self._trust * _tolerant(self.misses, 1 / _POINT, 2))[..., None]
        misses = _centred(fitted - seen, weights**2)
        self.misses = np.linalg.norm(misses, axis=2)
        axes = self.views.swapaxes(1, 2)[:, None]
        by_joint = nearness[..., None] * (
            axes[:, :, :2] + (fitted / self.distance[:, None, None])[..., None] * axes[:, :, 2:]
        )
        chains = TO_JOINTS * np.exp(self._shared[_PROPORTIONS])[KINDS]
        slopes = (chains[:, None, :, None] * by_joint[:, :, :, None]).reshape(*self.misses.shape, -1)
        slopes = _centred(slopes, weights**2).reshape(len(misses), -1, COUNT, 3)
        term = self._term(
            misses.reshape(len(misses), -1), slopes, weights.repeat(2, axis=2).reshape(len(misses), -1), True
        )
        by_length = np.einsum("fnbi,fbi->fnb", term[1].reshape(slopes.shape), self.bones)
        term[2][..., _PROPORTIONS] = by_length @ np.eye(7)[KINDS]
        return term

    def _guessed(self) -> list[np.ndarray]:
        viewed = self.bones @ self.views
        misses = viewed[..., 2] - self._guess - self._shared[_HABITS] - self._shared[_LEANING] * viewed[..., 1]
        weights = self._bone_trust * _tolerant(misses, 1 / _GUESS, 2)
        term = self._term(misses, _each_bone(self.views[:, None, :, 2]), weights, True)
        term[2][..., _LEANING] = -weights * viewed[..., 1]
        term[2][..., _HABITS] = -weights[..., None] * np.eye(COUNT)
        return term

    def _lengths(self) -> list[np.ndarray]:
        misses = np.linalg.norm(self.bones, axis=2) - LENGTHS
        return self._term(misses, _each_bone(directions(self.bones)), 1 / _LENGTH, False)

    def _steadiness(self, steady: np.ndarray) -> list[np.ndarray]:
        lines = self.views[:, None, :, 2]
        return self._term(((self.bones - steady) * lines).sum(axis=2), _each_bone(lines), 1 / _STEADINESS, False)

    def _standing(self) -> list[np.ndarray]:
        """The weight is mostly over what touches the floor, feet that are both still are both on it, and legs that
        are not seen hang down."""
        frames, heights = len(self.bones), (TO_JOINTS @ self.bones)[..., 1]
        support = np.exp((heights.min(axis=1, keepdims=True) - heights) / 0.08)
        overhang = (_MASSES - support / support.sum(axis=1, keepdims=True)) @ TO_JOINTS
        step = TO_JOINTS[_ANKLES[0]] - TO_JOINTS[_ANKLES[1]]
        unseen = 1 - self._bone_trust
        rows = [(overhang, axis, _BALANCE, 1.0) for axis in (0, 2)]
        rows += [(step, 1, _FLOOR, self._both_still)]
        rows += [(np.eye(COUNT)[bones.TRUNK], axis, _TRUNK, 1.0) for axis in (0, 2)]
        rows += [(np.eye(COUNT)[bone], axis, _HANGING, unseen[:, bone] ** 4) for bone in _LEGS for axis in (0, 2)]
        slopes, weights = np.zeros((frames, len(rows), COUNT, 3)), np.empty((frames, len(rows)))
        for row, (combination, axis, error, weight) in enumerate(rows):
            slopes[:, row, :, axis], weights[:, row] = combination, weight / error
        misses = np.einsum("fnbi,fbi->fn", slopes, self.bones)
        return self._term(misses, slopes, _tolerant(misses, weights, 4), False)


def _tolerant(misses: np.ndarray, weights: np.ndarray | float, errors: float) -> np.ndarray:
    """Cauchy's weights, which give way to a miss of more than so many standard errors."""
    return weights / np.sqrt(1 + (misses * weights / errors) ** 2)


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return values - (weights * values).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)


def _each_bone(vectors: np.ndarray) -> np.ndarray:
    """Slopes (frames, 11, 11, 3) of misses that each depend on one bone, along its vector."""
    return np.eye(COUNT)[:, :, None] * vectors[:, :, None]
