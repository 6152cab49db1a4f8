"""Telling whether two recordings hold the same take, perhaps on other skeletons, trimmed or mirrored."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from dance_museum.motion.body import FRAME_RATE
from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.words import POINT_CHANNELS, mirror_poses

# Two takes of one choreography by one dancer stay below this agreement, unless the step is very regular.
_SAME_TAKE = 0.84
# A regular step agrees as well one repetition later. The same take leaves at most this share of that disagreement.
_RIVAL_SHARE = 0.55
_LEAST_OVERLAP = 0.6


@dataclass(frozen=True)
class Alignment:
    """The first recording begins `offset` seconds into the second.

    `agreement` is a mean cosine, at most 1, and `rival` that of the next best way to align the two.
    """

    agreement: float
    offset: float
    rival: float

    @property
    def same_take(self) -> bool:
        return self.agreement >= _SAME_TAKE and 1 - self.agreement <= _RIVAL_SHARE * (1 - self.rival) + 1e-5


def _directions(poses: np.ndarray) -> np.ndarray:
    """The direction of each frame's velocity and acceleration.

    These leave out the constant differences of posture that skeletons bring. Quiet frames count as much as lively
    ones, because it is in the small movements that two takes differ.
    """
    velocity = np.diff(poses[:, :POINT_CHANNELS], axis=0)
    return np.hstack([unit_rows(velocity[1:]), unit_rows(np.diff(velocity, axis=0))])


def align(first: np.ndarray, second: np.ndarray) -> Alignment:
    """The shift at which two recordings' (frames, 52) poses agree best, over most of the shorter one."""
    ours, theirs, mirrored = _directions(first), _directions(second), _directions(mirror_poses(second))
    size = fft.next_fast_len(len(ours) + len(theirs), real=True)
    spectrum = fft.rfft(ours, size, axis=0).conj()
    products = [fft.irfft((spectrum * fft.rfft(each, size, axis=0)).sum(axis=1), size) for each in (theirs, mirrored)]

    overlap = int(_LEAST_OVERLAP * min(len(ours), len(theirs)))
    shifts = np.arange(overlap - len(ours), len(theirs) - overlap + 1)
    energy = _energy(ours, -shifts, len(theirs)) * _energy(theirs, shifts, len(ours))
    # A few frames that agree amid stillness prove nothing.
    agreements = np.maximum(*products)[shifts] / np.maximum(np.sqrt(energy), overlap)
    best = agreements.argmax()
    peaks = 1 + np.flatnonzero((agreements[1:-1] >= agreements[:-2]) & (agreements[1:-1] >= agreements[2:]))
    rival = agreements[peaks[peaks != best]].max(initial=0)
    return Alignment(min(1.0, float(agreements[best])), float(shifts[best] / FRAME_RATE), float(rival))


def _energy(directions: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(np.square(directions).sum(axis=1), dtype=float)])
    return running.take(starts + length, mode="clip") - running.take(starts, mode="clip")
