"""A dance as a binary glTF 2.0 file: the standard skeleton, the sculpted figure skinned to it, and one animation."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dance_museum.figure.skin import Skin, fingered_skin, skin
from dance_museum.motion import Body, quaternions
from dance_museum.motion.hands.armature import articulated

_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_VERTICES, _INDICES = 34962, 34963
_IVORY = {"baseColorFactor": [0.86, 0.79, 0.67, 1], "metallicFactor": 0, "roughnessFactor": 0.6}


@dataclass
class _Buffer:
    data: bytearray = field(default_factory=bytearray)
    views: list[dict[str, Any]] = field(default_factory=list)
    accessors: list[dict[str, Any]] = field(default_factory=list)

    def add(self, array: np.ndarray, dtype: str = "float32", target: int | None = None, bounds: bool = False) -> int:
        """Stores an array and returns its accessor's index."""
        array = array.astype(np.dtype(dtype).newbyteorder("<"))
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes}
        accessor = {
            "bufferView": len(self.views),
            "componentType": _COMPONENT_TYPES[dtype],
            "count": len(array),
            "type": _TYPES[array.shape[1:]],
        }
        if target:
            view["target"] = target
        if bounds:
            accessor |= {"min": np.ravel(array.min(axis=0)).tolist(), "max": np.ravel(array.max(axis=0)).tolist()}
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        self.views.append(view)
        self.accessors.append(accessor)
        return len(self.accessors) - 1


def animated_glb(body: Body, title: str, copyright: str) -> bytes:
    """Nodes are named as in the body's armature, in metres with +Y up, and every frame of `body` is a key."""
    if not body.frames:
        raise ValueError("an animation needs at least one frame")
    buffer, figure = _Buffer(), skin() if body.hands is None else fingered_skin()
    armature, rotations = articulated(body)
    skeleton: list[dict[str, Any]] = [
        {"name": name, "translation": offset}
        for name, offset in zip(armature.names, armature.offsets.tolist(), strict=True)
    ]
    for point, parent in enumerate(armature.parents[1:], start=1):
        skeleton[parent].setdefault("children", []).append(point)
    # The tips move no skin, but as joints they give an imported skeleton its last bones. Matrices go by columns.
    joints = figure.inverse_bind()
    tips = joints[armature.parents[armature.joints :]]
    tips[:, :3, 3] -= armature.offsets[armature.joints :]
    inverse_bind = buffer.add(np.concatenate([joints, tips]).transpose(0, 2, 1))
    document = {
        "asset": {"version": "2.0", "generator": "Dance Museum"} | ({"copyright": copyright} if copyright else {}),
        "scene": 0,
        "scenes": [{"name": title, "nodes": [0, len(skeleton)]}],
        "nodes": [*skeleton, {"name": "figure", "mesh": 0, "skin": 0}],
        "skins": [{"skeleton": 0, "joints": list(range(len(skeleton))), "inverseBindMatrices": inverse_bind}],
        "meshes": [{"name": "figure", "primitives": [_figure(figure, buffer)]}],
        "materials": [{"name": "ivory", "pbrMetallicRoughness": _IVORY}],
        "animations": [{"name": title, **_animation(body, rotations, buffer)}],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(head) + len(buffer.data)) + head + buffer.data


def _figure(figure: Skin, buffer: _Buffer) -> dict[str, Any]:
    return {
        "attributes": {
            "POSITION": buffer.add(figure.vertices, target=_VERTICES, bounds=True),
            "NORMAL": buffer.add(figure.normals, target=_VERTICES),
            "JOINTS_0": buffer.add(figure.joints, "uint8", _VERTICES),
            "WEIGHTS_0": buffer.add(figure.weights, target=_VERTICES),
        },
        "indices": buffer.add(figure.triangles.ravel(), "uint16", _INDICES),
        "material": 0,
    }


def _animation(body: Body, rotations: np.ndarray, buffer: _Buffer) -> dict[str, Any]:
    for joint in range(rotations.shape[1]):
        rotations[:, joint] = quaternions.continuous(quaternions.normalized(rotations[:, joint]))
    times = buffer.add(np.arange(body.frames) / body.frame_rate, bounds=True)
    tracks = [
        (0, "translation", body.root),
        *((joint, "rotation", rotations[:, joint]) for joint in range(rotations.shape[1])),
    ]
    return {
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": path}} for index, (node, path, _) in enumerate(tracks)
        ],
    }
