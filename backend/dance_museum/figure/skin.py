"""The figure as `sculpture` made it. Posters, GLB files and the site's player all read the one copy, figure.bin."""

import gzip
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from dance_museum.figure.stream import pack, unpack
from dance_museum.motion import JOINTS, quaternions
from dance_museum.motion.hands.armature import FINGERED, bends
from dance_museum.motion.hands.standard import RELAXED, SIDED
from dance_museum.motion.vectors import magnitude

FILE = Path(__file__).with_name("figure.bin")

#: The columns that frontend/src/player/theatre/figure.ts expects: how many of each, and their whole steps in a unit.
_COLUMNS = {"vertices": (3, 4000), "normals": (3, 100), "openness": (1, 50), "joints": (4, 1), "weights": (4, 100)}
_FINGERS = slice(len(JOINTS), FINGERED.joints)


@dataclass(frozen=True, eq=False)
class Skin:
    """A skinned mesh in metres.

    `vertices` and `normals` are (n, 3) and `triangles` (m, 3), anticlockwise. Each vertex follows four `joints` (n, 4)
    by `weights` (n, 4) that sum to 1, and sees the share `openness` (n, 1) of the room. The skin stands as it was
    modelled, with its joints at `positions` (joints, 3) and turned by `rotations` (joints, 4).
    """

    vertices: np.ndarray
    normals: np.ndarray
    openness: np.ndarray
    joints: np.ndarray
    weights: np.ndarray
    triangles: np.ndarray
    positions: np.ndarray
    rotations: np.ndarray

    def inverse_bind(self) -> np.ndarray:
        """(joints, 4, 4), which take column vectors into each joint's own space."""
        undo = quaternions.inverse(self.rotations)
        matrices = np.tile(np.eye(4, dtype=np.float32), (len(undo), 1, 1))
        matrices[:, :3, :3] = quaternions.matrices(undo)
        matrices[:, :3, 3] = -quaternions.rotate(undo, self.positions)
        return matrices

    def to_bytes(self) -> bytes:
        # A blurred shadow is as well cast by a tenth of the triangles: those left when near vertices become one.
        _, first, cell = np.unique(np.floor(self.vertices / 0.04), axis=0, return_index=True, return_inverse=True)
        rough = first[cell][self.triangles]
        rough = np.unique(rough[(rough != np.roll(rough, 1, axis=1)).all(axis=1)], axis=0)
        header = {
            "vertices": len(self.vertices),
            "triangles": len(self.triangles),
            "shadowTriangles": len(rough),
            "positions": self.positions.astype(float).round(5).ravel().tolist(),
            "rotations": self.rotations.astype(float).round(5).ravel().tolist(),
            "fingers": {
                "parents": FINGERED.parents[_FINGERS].tolist(),
                "offsets": FINGERED.offsets[_FINGERS].astype(float).round(5).tolist(),
                "relaxed": bends(RELAXED * SIDED).astype(float).round(4).tolist(),
            },
        }
        columns = np.hstack([getattr(self, name) * steps for name, (_, steps) in _COLUMNS.items()])
        return gzip.compress(pack(json.dumps(header).encode(), columns.T, self.triangles.T, rough.T), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Skin":
        text, changes = unpack(gzip.decompress(data))
        header = json.loads(text)

        def take(count: int, columns: int) -> np.ndarray:
            nonlocal changes
            table, changes = np.split(changes, [count * columns])
            return np.ascontiguousarray(table.reshape(columns, count).cumsum(axis=1).T)

        vertices, normals, openness, joints, weights = (
            take(header["vertices"], columns).astype(np.float32) / steps for columns, steps in _COLUMNS.values()
        )
        return cls(
            vertices,
            normals / magnitude(normals)[:, None],
            openness,
            joints.astype(np.uint8),
            weights / weights.sum(axis=1, keepdims=True),
            take(header["triangles"], 3),
            np.reshape(header["positions"], (-1, 3)),
            quaternions.normalized(np.reshape(header["rotations"], (-1, 4))),
        )


def strongest(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A skin's `joints` and `weights`, from how much each vertex belongs to every joint, (n, joints)."""
    joints = np.argsort(-shares, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(shares, joints, axis=1)
    weights[weights < 0.01] = 0
    joints[weights == 0] = 0
    return joints.astype(np.uint8), weights / weights.sum(axis=1, keepdims=True)


@cache
def fingered_skin() -> Skin:
    """The figure on the joints of `FINGERED`."""
    return Skin.from_bytes(FILE.read_bytes())


@cache
def skin() -> Skin:
    """The figure on the 21 joints of the standard body, with its hands set in their relaxed shape."""
    figure, body = fingered_skin(), slice(len(JOINTS))
    local = quaternions.multiply(quaternions.inverse(figure.rotations[FINGERED.parents[body]]), figure.rotations[body])
    local[0] = figure.rotations[0]
    rotations, positions = FINGERED.posed(np.concatenate([local, bends(RELAXED * SIDED)]))
    moves = np.concatenate([quaternions.matrices(rotations), positions[: FINGERED.joints, :, None]], axis=-1)
    blended = np.einsum("vj,vjab->vab", figure.weights, (moves @ figure.inverse_bind())[figure.joints].astype("f4"))
    normals = np.einsum("vab,vb->va", blended[..., :3], figure.normals)

    owners = np.arange(FINGERED.joints)
    for joint in owners[_FINGERS]:
        owners[joint] = owners[FINGERED.parents[joint]]
    shares = np.zeros((len(normals), len(JOINTS)), np.float32)
    np.add.at(shares, (np.arange(len(shares))[:, None], owners[figure.joints]), figure.weights)
    joints, weights = strongest(shares)
    return replace(
        figure,
        vertices=np.einsum("vab,vb->va", blended[..., :3], figure.vertices) + blended[..., 3],
        normals=normals / magnitude(normals)[:, None],
        joints=joints,
        weights=weights,
        positions=figure.positions[body],
        rotations=figure.rotations[body],
    )
