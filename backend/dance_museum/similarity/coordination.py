"""Coordination: which parts of the body move together, and which lead, whatever the tempo."""

import numpy as np

from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.words import POSE_CHANNELS, Stretches, mirror_poses

_UPPER = np.triu_indices(2 * POSE_CHANNELS)


def limb_covariance(stretches: Stretches) -> np.ndarray:
    """A unit vector, (5460,), from the standardised poses of a dance's stretches, each (frames, 52).

    It is the fourth root of the covariance of the channels and their rates of change, with the mirror image counted
    in. The rates are scaled to the channels' own spread, which takes the tempo out; the root lets small movements
    count beside large ones.
    """
    mean = np.vstack(stretches).mean(axis=0)
    centred = [standard - mean for standard in stretches]
    deviations, rates = np.vstack(centred), np.vstack([np.gradient(each, axis=0) for each in centred])
    rates *= deviations.std() / max(rates.std(), 1e-9)
    frames = np.block([[deviations, rates], [mirror_poses(deviations), mirror_poses(rates)]])
    values, vectors = np.linalg.eigh(frames.T @ frames)
    return unit_rows(((vectors * values.clip(0) ** 0.25) @ vectors.T)[_UPPER])
