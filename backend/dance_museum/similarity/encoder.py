"""The networks as they are used once trained: in NumPy, so that only training needs torch."""

from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.words import SHAPE_CHANNELS, Stretches, mirror_poses, windows


@dataclass(frozen=True, eq=False)
class PoseScale:
    """The mean and spread of each pose channel in a collection, and the spread of its change from frame to frame."""

    centre: np.ndarray
    spread: np.ndarray
    change: np.ndarray

    @classmethod
    def of(cls, dances: list[Stretches]) -> "PoseScale":
        def symmetric_spread(squares: np.ndarray) -> np.ndarray:
            spread = np.sqrt((squares + abs(mirror_poses(squares))) / 2) + 0.01 * np.sqrt(squares.mean()) + 1e-4
            # Halfway to a common scale: a hand's wide range counts for more than a hip's, but does not drown it.
            spread[:SHAPE_CHANNELS] = np.sqrt(spread[:SHAPE_CHANNELS] * spread[:SHAPE_CHANNELS].mean())
            return spread.astype(np.float32)

        recordings = [np.vstack(dance) for dance in dances]
        mean = np.mean([poses.mean(axis=0) for poses in recordings], axis=0)
        centre = (mean + mirror_poses(mean)) / 2
        spread = symmetric_spread(np.mean([np.square(poses - centre).mean(axis=0) for poses in recordings], axis=0))
        steps = (np.vstack([np.diff(poses, axis=0) for poses in dance]) for dance in dances)
        changes = np.mean([np.square(own).mean(axis=0) for own in steps], axis=0)
        return cls(centre, spread, (symmetric_spread(changes) / spread)[:SHAPE_CHANNELS])

    def __call__(self, poses: np.ndarray) -> np.ndarray:
        return (poses - self.centre) / self.spread


@dataclass(frozen=True, eq=False)
class Layer:
    """A convolution over time and a ReLU. `weight` is (kernel × inputs, outputs)."""

    kernel: int
    stride: int
    weight: np.ndarray
    bias: np.ndarray


def forward(layers: tuple[Layer, ...], series: np.ndarray) -> np.ndarray:
    for layer in layers:
        patches = np.ascontiguousarray(windows(series, layer.kernel, layer.stride))
        series = np.maximum(patches.reshape(len(patches), -1) @ layer.weight + layer.bias, 0)
    return series


@dataclass(frozen=True, eq=False)
class Encoder:
    scale: PoseScale
    layers: tuple[Layer, ...]

    def __call__(self, poses: np.ndarray) -> np.ndarray:
        """The last layer for each word of (frames, 52) poses, (words, width): the mean of it and its mirror image."""
        standard = self.scale(poses)
        return (self._convolve(standard) + self._convolve(mirror_poses(standard))) / 2

    def _convolve(self, standard: np.ndarray) -> np.ndarray:
        changes = np.diff(standard[:, :SHAPE_CHANNELS], axis=0) / self.scale.change
        return forward(self.layers, np.hstack([standard, np.vstack([changes[:1], changes])]))
