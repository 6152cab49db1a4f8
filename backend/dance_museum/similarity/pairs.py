"""Which moments the encoder is taught to find alike. No label or metadata takes part."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import FRAME_RATE
from dance_museum.similarity.warping import best_paths
from dance_museum.similarity.words import SHAPE_CHANNELS, WORD_FRAMES, Stretches

_FAR = 10 * FRAME_RATE
_ADJACENT = 8
_KIN_SHARE = 0.4
_WARPED_SHARE = 0.5
_WARP_SEARCH_FRAMES = 20_000
_WARP_ANCHORS = 2_000


@dataclass(frozen=True)
class Moments:
    """Indices of recordings, and a frame of each."""

    recordings: np.ndarray
    frames: np.ndarray


class Timeline:
    """Pairs are drawn as if a dance's stretches ran on from one another. This finds the stretch of each moment."""

    def __init__(self, dances: list[Stretches]) -> None:
        lengths = np.array([len(poses) for dance in dances for poses in dance])
        self.starts = np.cumsum(lengths) - lengths
        self.firsts = self.starts[np.cumsum([0, *map(len, dances)])[:-1]]

    def locate(self, moments: Moments) -> Moments:
        """The same moments, by their places among all the stretches."""
        firsts = self.firsts[moments.recordings]
        stretches = np.searchsorted(self.starts, firsts + moments.frames, side="right") - 1
        return Moments(stretches, moments.frames - (self.starts[stretches] - firsts))


def _anchors(lengths: np.ndarray, count: int, random: np.random.Generator) -> Moments:
    # A long recording is drawn more often, but far from in proportion, so that it cannot crowd out the short ones.
    odds = lengths**0.3
    recordings = random.choice(len(lengths), count, p=odds / odds.sum())
    return Moments(recordings, random.random(count) * lengths[recordings])


def _within(reach: float, anchors: Moments, lengths: np.ndarray, random: np.random.Generator) -> np.ndarray:
    earliest = np.maximum(anchors.frames - reach, 0)
    return random.uniform(earliest, np.minimum(anchors.frames + reach, lengths[anchors.recordings]))


class DistantPairs:
    """Moments up to ten seconds apart, or anywhere in two kindred recordings. `kin` is (recordings, few) indices."""

    def __init__(self, dances: list[Stretches], kin: np.ndarray) -> None:
        self.lengths, self.timeline = np.array([sum(map(len, dance)) for dance in dances]), Timeline(dances)
        self.kin = kin

    def draw(self, count: int, random: np.random.Generator) -> tuple[Moments, Moments]:
        anchors = _anchors(self.lengths, count, random)
        recordings, frames = anchors.recordings.copy(), _within(_FAR, anchors, self.lengths, random)
        if self.kin.size:
            some = int(_KIN_SHARE * count)
            recordings[:some] = self.kin[recordings[:some], random.integers(self.kin.shape[1], size=some)]
            frames[:some] = random.random(some) * self.lengths[recordings[:some]]
        return anchors, Moments(recordings, frames)


class AdjacentOrWarpedPairs:
    """The paper's positives: a word's neighbour in time, or its best match under dynamic time warping."""

    def __init__(self, dances: list[Stretches], random: np.random.Generator) -> None:
        recordings = [np.vstack(dance) for dance in dances]
        self.lengths, self.timeline = np.array([len(poses) for poses in recordings]), Timeline(dances)
        count = min(_WARP_ANCHORS, self.lengths.sum() // WORD_FRAMES)
        self.anchors = _anchors(self.lengths, count, random)
        self.matches = self._warped_matches(recordings, random)

    def _warped_matches(self, recordings: list[np.ndarray], random: np.random.Generator) -> Moments:
        order = random.permutation(len(recordings))
        owner = np.repeat(order, self.lengths[order])[:_WARP_SEARCH_FRAMES]
        searched = [recordings[index][:, :SHAPE_CHANNELS] for index in dict.fromkeys(owner)]
        frame = np.concatenate([np.arange(len(poses)) for poses in searched])[: len(owner)]
        reference = np.concatenate(searched)[: len(owner)]
        sizes = np.square(reference).sum(axis=1)
        found = []
        for recording, middle in zip(self.anchors.recordings, self.anchors.frames, strict=True):
            first = int(np.clip(middle - WORD_FRAMES / 2, 0, self.lengths[recording] - WORD_FRAMES))
            word = recordings[recording][first : first + WORD_FRAMES, :SHAPE_CHANNELS]
            costs, starts = best_paths(sizes - 2 * word @ reference.T)
            costs[(owner[starts] != owner) | ((owner == recording) & (abs(frame - middle) < 2 * WORD_FRAMES))] = np.inf
            end = costs.argmin()
            found.append((starts[end] + end) // 2)
        return Moments(owner[found], frame[found])

    def draw(self, count: int, random: np.random.Generator) -> tuple[Moments, Moments]:
        anchors = _anchors(self.lengths, count, random)
        positives = Moments(anchors.recordings.copy(), _within(_ADJACENT, anchors, self.lengths, random))
        chosen = random.integers(len(self.anchors.frames), size=int(_WARPED_SHARE * count))
        for batch, source in ((anchors, self.anchors), (positives, self.matches)):
            batch.recordings[: len(chosen)] = source.recordings[chosen]
            batch.frames[: len(chosen)] = source.frames[chosen]
        return anchors, positives
