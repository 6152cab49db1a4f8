"""The centres of a limb's joints, from how it moves: each keeps its distance from the markers on its two bones."""

from collections.abc import Sequence

import numpy as np

from dance_museum.motion.vectors import length

#: Each joint of a limb with each part that meets there, of the trunk, the two bones and the hand or foot.
MOUNTS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3))
#: Metres: how much the skin moves, and how much people of one height differ in the length of a bone.
_SKIN, _BUILD = 0.008, 0.02
#: Skin moves with the pose and not at random, so any number of frames counts as this many measurements.
_MEASUREMENTS = 4
_STEPS = 5


def refined(
    joints: np.ndarray,
    axes: np.ndarray,
    clusters: Sequence[np.ndarray],
    bones: Sequence[float],
    doubts: np.ndarray,
    frames: np.ndarray,
) -> np.ndarray:
    """Moves a limb's three joints (3, 3, frames) by fixed offsets in the axes of the parts that meet there.

    `axes` (4, 3, 3, frames) and `clusters` are the four parts'. `bones` are the usual lengths, and `doubts`
    (`MOUNTS`, 3) how many metres each offset may be. This is Gauss-Newton on a sphere fit with priors, so a limb that
    hardly moves keeps its first estimate and the usual proportions.
    """
    start = joints[:, :, frames].astype(float)
    carriers: np.ndarray = np.zeros((3, len(MOUNTS), 3, 3, len(frames)))
    for number, (joint, part) in enumerate(MOUNTS):
        carriers[joint, number] = doubts[number, :, None, None] * axes[part][:, :, frames]
    carriers = carriers.reshape(3, doubts.size, 3, -1)
    witnesses = [
        (joint, clusters[part][:, :, frames]) for joint, part in MOUNTS if len(clusters[part]) and carriers[joint].any()
    ]
    offsets = np.zeros(doubts.size)
    weight = np.sqrt(_MEASUREMENTS / len(frames)) / _SKIN
    for step in range(_STEPS):
        now = start + np.einsum("p,jpif->jif", offsets, carriers)
        rows, misses = [np.eye(doubts.size)], [offsets]
        for bone, usual in enumerate(bones):
            spans, slopes = _spans(now[None, bone] - now[bone + 1], carriers[bone] - carriers[bone + 1])
            rows += [slopes.mean(axis=1) / _BUILD, weight * _varying(slopes)[0]]
            misses += [(spans.mean(axis=1) - usual) / _BUILD, weight * _varying(spans)[0]]
        for joint, cluster in witnesses if step else ():
            spans, slopes = map(_varying, _spans(now[joint] - cluster, carriers[joint]))
            # A marker that keeps no distance is on another part after all.
            shares = weight / np.sqrt(len(cluster)) / (1 + np.square(spans.std(axis=1) / (2 * _SKIN)))
            rows.append((shares[:, None, None] * slopes).reshape(-1, doubts.size))
            misses.append((shares[:, None] * spans).ravel())
        slopes = np.concatenate(rows)
        offsets = offsets - np.linalg.solve(slopes.T @ slopes, slopes.T @ np.concatenate(misses))
    moved = joints.copy()
    for offset, (joint, part) in zip(doubts * offsets.reshape(-1, 3), MOUNTS, strict=True):
        if offset.any():
            moved[joint] += np.tensordot(offset.astype(np.float32), axes[part], 1)
    return moved


def _spans(vectors: np.ndarray, carriers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lengths (vectors, frames), and how they change with each offset, (vectors, frames, offsets)."""
    spans = length(vectors.swapaxes(0, 1)) + 1e-9
    return spans, np.einsum("mif,pif->mfp", vectors / spans[:, None], carriers)


def _varying(values: np.ndarray) -> np.ndarray:
    return values - values.mean(axis=1, keepdims=True)
