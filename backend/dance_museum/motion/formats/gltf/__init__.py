"""glTF 2.0 as JSON or as GLB, and VRM animations, which are GLB with named bones."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from dance_museum.motion.capture import Take
from dance_museum.motion.formats.gltf.document import MALFORMED, Document, item, whole
from dance_museum.motion.formats.scene import ROTATION, Clip, Curve, Kind, SceneNode, rotation_and_scale, scene_takes
from dance_museum.motion.limits import CaptureError, check_scene

MAX_CHANNELS = 200_000

_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_PARTS = list(_AT_REST)
_POINTER = re.compile(r"/nodes/(\d+)/(\w+)")

#: The sampler for each node and part of its transform.
_Samplers = dict[tuple[int, int], dict[str, Any]]


def read_takes(data: bytes) -> list[Take]:
    try:
        with np.errstate(all="ignore"):
            scene, clips = _read(Document(data))
    except CaptureError:
        raise
    except MALFORMED as error:
        raise CaptureError(
            "The glTF file is damaged or cut short. Copy it again from its source, or export it again."
        ) from error
    return scene_takes(scene, clips)


def _read(document: Document) -> tuple[list[SceneNode], list[Clip]]:
    nodes, animations, skins = (document.json.get(key, []) for key in ("nodes", "animations", "skins"))
    check_scene(len(nodes), len(animations))
    if sum(len(animation["channels"]) for animation in animations) > MAX_CHANNELS:
        raise CaptureError(
            f"The file has more channels than the limit of {MAX_CHANNELS:,}. Export fewer takes in each."
        )
    samplers = [dict(_samplers(animation, len(nodes))) for animation in animations]
    if not any(samplers):
        return [], []
    clips = [
        Clip(_text(animation.get("name")), dict(_curves(document, each)))
        for animation, each in zip(animations, samplers, strict=True)
    ]
    parents = [-1] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.get("children", []):
            parents[whole(child)] = index
    bound, humanoid = _bound_joints(document, skins), _humanoid_bones(document.json.get("extensions", {}))
    scene = []
    for index, node in enumerate(nodes):
        kind: Kind = "bone" if index in bound or index in humanoid else _kind(node)
        name = _text(humanoid.get(index, node.get("name")))
        scene.append(SceneNode(name, parents[index], kind, _rest(node), bound.get(index)))
    return scene, clips


def _samplers(animation: dict[str, Any], nodes: int) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    for channel in animation["channels"]:
        target = channel["target"]
        node, path = target.get("node"), target["path"]
        pointer = target.get("extensions", {}).get("KHR_animation_pointer", {}).get("pointer", "")
        if found := _POINTER.fullmatch(pointer):
            node, path = int(found[1]), found[2]
        if node is not None and path in _PARTS:
            yield (item(range(nodes), node), _PARTS.index(path)), item(animation["samplers"], channel["sampler"])


def _curves(document: Document, samplers: _Samplers) -> Iterator[tuple[tuple[int, int], Curve]]:
    for (node, part), sampler in samplers.items():
        times, width = document.read(sampler["input"], 1)[:, 0], 4 if part == ROTATION else 3
        values, interpolation = document.read(sampler["output"], width), sampler.get("interpolation")
        if not len(times):
            continue
        if interpolation == "CUBICSPLINE":
            values = values.reshape(len(times), 3, width)
            yield (node, part), Curve(times, values[:, 1], slopes=values[:, ::2])
        else:
            yield (node, part), Curve(times, values.reshape(len(times), width), stepped=interpolation == "STEP")


def _bound_joints(document: Document, skins: list[dict[str, Any]]) -> dict[int, np.ndarray | None]:
    bound: dict[int, np.ndarray | None] = {}
    for skin in skins:
        # Each skin's matrices are in the space of its own mesh, so those of two skins cannot be mixed.
        is_first = bound.keys().isdisjoint(skin["joints"])
        for joint in skin["joints"]:
            bound.setdefault(joint, None)
        if is_first and "inverseBindMatrices" in skin:
            # Stored by columns, so these are the inverses transposed: the same axes, but for their lengths.
            matrices = document.read(skin["inverseBindMatrices"], 16).reshape(-1, 4, 4)[:, :3, :3]
            bound.update(zip(skin["joints"], matrices, strict=False))
    return bound


def _humanoid_bones(extensions: dict[str, Any]) -> dict[int, str]:
    """VRM's name for each node that is a bone of the body."""
    for name in ("VRMC_vrm_animation", "VRMC_vrm", "VRM"):
        if bones := extensions.get(name, {}).get("humanoid", {}).get("humanBones"):
            pairs = bones.items() if isinstance(bones, dict) else ((bone["bone"], bone) for bone in bones)
            return {bone["node"]: role for role, bone in pairs if bone and "node" in bone}
    return {}


def _kind(node: dict[str, Any]) -> Kind:
    if "camera" in node or "KHR_lights_punctual" in node.get("extensions", {}):
        return "fixture"
    return "mesh" if "mesh" in node else "empty"


def _rest(node: dict[str, Any]) -> list[np.ndarray]:
    if "matrix" in node:
        matrix = np.array(node["matrix"], np.float32).reshape(4, 4).T
        return [matrix[:3, 3], *rotation_and_scale(matrix[:3, :3])]
    return [np.array(node.get(part, usual), np.float32).reshape(len(usual)) for part, usual in _AT_REST.items()]


def _text(name: object) -> str:
    """JSON can spell half of a surrogate pair, which no database will store."""
    return name.encode(errors="replace").decode() if isinstance(name, str) else ""
