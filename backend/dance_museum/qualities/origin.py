"""The joint from which a movement springs, by a game on the skeleton's graph (WhoLoDancE deliverable 3.5)."""

import numpy as np

from dance_museum.motion.body import INDEX, PARENTS, POINTS, SIDES

#: The report's twenty joints. Parents come first, so that a tie goes to the joint nearer the trunk.
VERTICES = (
    "pelvis",
    "spine",
    "neck",
    "head",
    *(
        f"{side}_{joint}"
        for joint in ("shoulder", "hip", "elbow", "knee", "wrist", "ankle", "hand_tip", "toe")
        for side in SIDES
    ),
)
MOST_CLUSTERS = 4
BRIDGE_WEIGHT = 1 / 5
#: The report's "small positive constant", in m/s: speeds closer than this count as alike.
SPEED_RESOLUTION = 0.05
NOBODY = -1


def _bones() -> np.ndarray:
    bones = np.zeros((len(VERTICES),) * 2, bool)
    for child, name in enumerate(VERTICES[1:], 1):
        ancestor = PARENTS[INDEX[name]]
        while POINTS[ancestor] not in VERTICES:
            ancestor = PARENTS[ancestor]
        bones[child, VERTICES.index(POINTS[ancestor])] = True
    return bones | bones.T


#: The physical edges, as a symmetric matrix over `VERTICES`.
BONES = _bones()


def _differences(features: np.ndarray) -> np.ndarray:
    return np.abs(features[..., :, None] - features[..., None, :])


def edge_weights(features: np.ndarray, bones: np.ndarray) -> np.ndarray:
    """Similarities (frames, vertices, vertices) of features (frames, vertices): 1 / (ε + |Δ|), a fifth on bridges."""
    strength = np.where(bones, 1, BRIDGE_WEIGHT) * (1 - np.eye(len(bones)))
    return strength / (SPEED_RESOLUTION + _differences(features))


def spectral_clusters(weights: np.ndarray) -> np.ndarray:
    """Labels (frames, vertices) for each frame's graph, after Ng, Jordan and Weiss (2002).

    The largest gap between eigenvalues chooses two to four clusters. k-means starts from the first vertex and those
    most unlike it, so the result is repeatable.
    """
    scale = 1 / np.sqrt(weights.sum(axis=2))
    values, vectors = np.linalg.eigh(weights * scale[:, :, None] * scale[:, None, :])
    gaps = -np.diff(values[:, ::-1][:, 1 : MOST_CLUSTERS + 1], axis=1)
    in_use = np.arange(MOST_CLUSTERS) < gaps.argmax(axis=1)[:, None] + 2
    points = vectors[:, :, ::-1][:, :, :MOST_CLUSTERS] * in_use[:, None]
    points /= np.linalg.norm(points, axis=2, keepdims=True)

    frames = np.arange(len(points))
    centres = points[:, :1]
    for _ in range(1, MOST_CLUSTERS):
        farthest = (centres @ points.mT).max(axis=1).argmin(axis=1)
        centres = np.concatenate([centres, points[frames, farthest, None]], axis=1)
    for _ in range(4):
        closeness = points @ centres.mT - np.where(in_use, (centres**2).sum(axis=2) / 2, np.inf)[:, None]
        labels = closeness.argmax(axis=2)
        members = (labels[:, None] == np.arange(MOST_CLUSTERS)[:, None]).astype(points.dtype)
        centres = members @ points / np.maximum(members.sum(axis=2, keepdims=True), 1)
    return labels


def shapley_values(features: np.ndarray, labels: np.ndarray, bones: np.ndarray) -> np.ndarray:
    """Each vertex's Shapley value, (frames, vertices), in the features' unit.

    A coalition is worth the |Δ| of its bones that join two clusters. Each such bone is shared equally by its two ends,
    so the value is half the weighted degree.
    """
    between_clusters = bones & (labels[..., :, None] != labels[..., None, :])
    return (_differences(features) * between_clusters).sum(axis=-1) / 2


def keep_lasting(leaders: np.ndarray, frames: int = 5) -> np.ndarray:
    """Replaces by `NOBODY` each leader that holds for fewer than `frames` frames in a row."""
    run = np.cumsum(np.diff(leaders, prepend=leaders[:1]) != 0)
    return np.where(np.bincount(run)[run] >= frames, leaders, NOBODY)


def origin_of_movement(speed: np.ndarray) -> np.ndarray:
    """For speeds (frames, 26) in m/s, each frame's leading joint as an index into `POINTS`, or `NOBODY`.

    Beyond the report, nobody leads while no bone's ends differ in speed by more than `SPEED_RESOLUTION`.
    """
    points = np.array([INDEX[name] for name in VERTICES])
    leaders = []
    for features in np.array_split(speed[:, points].astype(float), len(speed) // 512 + 1):
        values = shapley_values(features, spectral_clusters(edge_weights(features, BONES)), BONES)
        leaders.append(np.where(values.max(axis=1) > SPEED_RESOLUTION / 2, points[values.argmax(axis=1)], NOBODY))
    return keep_lasting(np.concatenate(leaders))
