"""The motion encoder as it is used once trained: three convolutions in NumPy, so that only training needs torch."""

from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.words import POSE_CHANNELS, SHAPE_CHANNELS, mirror_poses, windows

#: Kernel and stride of each convolution. Together they see one word's 16 frames, and advance by a word's 4.
LAYERS = ((4, 2), (3, 2), (3, 1))
INPUT_CHANNELS = POSE_CHANNELS + SHAPE_CHANNELS


@dataclass(frozen=True, eq=False)
class PoseScale:
    """The mean and spread of each pose channel in a collection, and the spread of its change from frame to frame."""

    centre: np.ndarray
    spread: np.ndarray
    change: np.ndarray

    @classmethod
    def of(cls, recordings: list[np.ndarray]) -> "PoseScale":
        def symmetric_spread(squares: np.ndarray) -> np.ndarray:
            spread = np.sqrt((squares + abs(mirror_poses(squares))) / 2) + 0.01 * np.sqrt(squares.mean()) + 1e-4
            # Halfway to a common scale: a hand's wide range counts for more than a hip's, but does not drown it.
            spread[:SHAPE_CHANNELS] = np.sqrt(spread[:SHAPE_CHANNELS] * spread[:SHAPE_CHANNELS].mean())
            return spread.astype(np.float32)

        mean = np.mean([poses.mean(axis=0) for poses in recordings], axis=0)
        centre = (mean + mirror_poses(mean)) / 2
        spread = symmetric_spread(np.mean([np.square(poses - centre).mean(axis=0) for poses in recordings], axis=0))
        changes = np.mean([np.square(np.diff(poses, axis=0)).mean(axis=0) for poses in recordings], axis=0)
        return cls(centre, spread, (symmetric_spread(changes) / spread)[:SHAPE_CHANNELS])

    def __call__(self, poses: np.ndarray) -> np.ndarray:
        return (poses - self.centre) / self.spread


@dataclass(frozen=True, eq=False)
class Encoder:
    scale: PoseScale
    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]

    def __call__(self, poses: np.ndarray) -> np.ndarray:
        """The last layer for each word of (frames, 52) poses, (words, width): the mean of it and its mirror image."""
        standard = self.scale(poses)
        return (self._convolve(standard) + self._convolve(mirror_poses(standard))) / 2

    def _convolve(self, standard: np.ndarray) -> np.ndarray:
        changes = np.diff(standard[:, :SHAPE_CHANNELS], axis=0) / self.scale.change
        layer = np.hstack([standard, np.vstack([changes[:1], changes])])
        for (kernel, stride), weight, bias in zip(LAYERS, self.weights, self.biases, strict=True):
            patches = np.ascontiguousarray(windows(layer, kernel, stride))
            layer = np.maximum(patches.reshape(len(patches), -1) @ weight + bias, 0)
        return layer
