"""The centres of a limb's joints, from how it moves: each keeps its distance from the markers on its two bones."""

from collections.abc import Sequence

import numpy as np

from dance_museum.motion.vectors import length

#: Metres: how much the skin moves, and how much people of one height differ in the length of a bone.
_SKIN, _BUILD = 0.008, 0.02
#: Skin moves with the pose and not at random, so any number of frames counts as this many measurements.
_MEASUREMENTS = 4
_STEPS = 4


def refined(
    joints: np.ndarray,
    axes: np.ndarray,
    clusters: Sequence[np.ndarray],
    bones: Sequence[float],
    doubts: Sequence[float],
    frames: np.ndarray,
) -> np.ndarray:
    """Moves a limb's three joints (3, 3, frames) by fixed offsets in the axes of the parts that meet there.

    `axes` (4, 3, 3, frames) and `clusters` are those of the trunk, the two bones and the hand or foot. `bones` are the
    usual lengths, and `doubts` how many metres each joint may be off. This is Gauss-Newton on a sphere fit with priors,
    so a limb that hardly moves keeps its first estimate and the usual proportions.
    """
    start, carriers = joints[:, :, frames].astype(float), _carriers(axes[..., frames], doubts)
    size = carriers.shape[1]
    offsets = np.zeros(size)
    weight = np.sqrt(_MEASUREMENTS / len(frames)) / _SKIN
    for _ in range(_STEPS):
        now = start + np.einsum("p,jpif->jif", offsets, carriers)
        rows, misses = [np.eye(size)], [offsets]
        for bone, usual in enumerate(bones):
            spans, slopes = _spans(now[bone] - now[bone + 1], carriers[bone] - carriers[bone + 1])
            rows += [slopes.mean(axis=0, keepdims=True) / _BUILD, weight * (slopes - slopes.mean(axis=0))]
            misses += [(spans.mean(keepdims=True) - usual) / _BUILD, weight * (spans - spans.mean())]
        for joint in np.flatnonzero(doubts):
            for cluster in clusters[joint : joint + 2]:
                for track in cluster:
                    spans, slopes = _spans(now[joint] - track[:, frames], carriers[joint])
                    share = weight / np.sqrt(len(cluster))
                    rows.append(share * (slopes - slopes.mean(axis=0)))
                    misses.append(share * (spans - spans.mean()))
        slopes = np.concatenate(rows)
        offsets = offsets - np.linalg.solve(slopes.T @ slopes, slopes.T @ np.concatenate(misses))
    moved = joints.copy()
    for offset, (joint, part) in zip(offsets.reshape(-1, 3), _MOUNTS, strict=True):
        if doubts[joint]:
            moved[joint] += np.tensordot((doubts[joint] * offset).astype(np.float32), axes[part], 1)
    return moved


#: A joint, and a part that its marker may be on.
_MOUNTS = ((0, 0), (1, 1), (1, 2), (2, 2), (2, 3))


def _carriers(axes: np.ndarray, doubts: Sequence[float]) -> np.ndarray:
    """How each joint moves with each unknown, (joints, unknowns, 3, frames)."""
    carriers = np.zeros((3, len(_MOUNTS), *axes.shape[1:]))
    for number, (joint, part) in enumerate(_MOUNTS):
        carriers[joint, number] = doubts[joint] * axes[part]
    return carriers.reshape(3, -1, *axes.shape[2:])


def _spans(vectors: np.ndarray, carriers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spans = length(vectors) + 1e-9
    return spans, np.einsum("if,pif->fp", vectors / spans, carriers)
