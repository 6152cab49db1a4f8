"""A program for `motion.isolation` that reads an FBX file with ufbx, and gives its nodes and baked curves.

It imports neither numpy nor the museum, which would take longer than most files do.
"""

import gc
from array import array
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

import ufbx

_KINDS = {
    ufbx.ElementType.BONE: "bone",
    ufbx.ElementType.EMPTY: "empty",
    ufbx.ElementType.UNKNOWN: "empty",
    ufbx.ElementType.MESH: "mesh",
}
#: The bindings hand out references to a scene's elements that they have not counted, so none may ever be dropped.
_held: list[object] = []


def main(data: bytes) -> Iterator[object]:
    """The counts of nodes and takes, the nodes, and then each take. Raises `ValueError` with ufbx's reason."""
    gc.disable()
    try:
        scene = _hold(
            ufbx.load_memory(
                bytes(data),
                file_format=ufbx.FileFormat.FBX,
                ignore_geometry=True,
                ignore_embedded=True,
                inherit_mode_handling=ufbx.InheritModeHandling.HELPER_NODES,
                pivot_handling=ufbx.PivotHandling.ADJUST_TO_ROTATION_PIVOT,
                scale_helper_name="scale",
            )
        )
        nodes, stacks = _hold(scene.nodes), _hold(scene.anim_stacks)
        yield len(nodes), len(stacks)
        bound = {
            bone.typed_id: tuple(map(tuple, cluster.bind_to_world[:3]))
            for cluster in _hold(list(_hold(scene.skin_clusters)))
            if (bone := _hold(cluster.bone_node))
        }
        yield [_node(node, bound) for node in _hold(list(nodes))]
        frame_rate = _hold(scene.settings).frames_per_second
        for stack in _hold(list(stacks)):
            yield stack.name, frame_rate, (stack.time_begin, stack.time_end), _curves(scene, stack, frame_rate)
    except ufbx.OutOfMemoryError:
        raise MemoryError from None
    except ufbx.UfbxError as error:
        raise ValueError(type(error).__name__) from None


def _hold(wrapper: Any) -> Any:
    _held.append(wrapper)
    return wrapper


def _node(node: ufbx.Node, bound: dict[int, Any]) -> tuple[object, ...]:
    parent = _hold(node.parent)
    kind = "fixture" if node.is_scale_helper else _KINDS.get(node.attrib_type, "fixture")
    rest = [tuple(part) for part in node.local_transform]
    index, properties = node.typed_id, _hold(node.props)
    found = [_hold(properties.find_prop(name)) for name in ("PreRotation", "PostRotation")]
    turns = [each.value_vec4[:3] if each else (0, 0, 0) for each in found]
    return (
        node.name,
        parent.typed_id if parent else -1,
        "bone" if index in bound else kind,
        rest,
        bound.get(index),
        turns,
    )


def _curves(scene: ufbx.Scene, stack: ufbx.AnimStack, frame_rate: float) -> dict[tuple[int, int], tuple[array, array]]:
    """Layers, pivots, pre- and post-rotations and Euler orders are baked into keys that interpolate linearly."""
    baked = ufbx.bake_anim(
        scene,
        _hold(stack.anim),
        resample_rate=frame_rate if 10 <= frame_rate <= 240 else 30,
        step_handling=ufbx.BakeStepHandling.IDENTICAL_TIME,
    )
    curves = {}
    for node in _hold(list(_hold(_hold(baked).nodes))):
        for part, listed in enumerate(_hold((node.translation_keys, node.rotation_keys, node.scale_keys))):
            if keys := list(listed):
                values = list(chain.from_iterable(map(attrgetter("value"), keys)))
                curves[node.typed_id, part] = array("d", map(attrgetter("time"), keys)), array("f", values)
    return curves
