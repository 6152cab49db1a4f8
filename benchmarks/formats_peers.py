"""The usual ways to read FBX and C3D in Python. Prints the least seconds that one takes, without its imports.

    python benchmarks/formats_peers.py ufbx|bpy|c3d FILE

Each stops at the positions of joints or markers in every frame. It is a program of its own, because Blender needs its
own environment, and ufbx crashes when its objects are freed.
"""

import gc
import importlib
import os
import sys
import time
from pathlib import Path

import numpy as np

HELD = []


def held(wrapper):
    HELD.append(wrapper)
    return wrapper


def with_ufbx(ufbx, path: Path) -> np.ndarray:
    scene = held(ufbx.load_memory(path.read_bytes(), ignore_geometry=True, ignore_embedded=True))
    stack, rate = held(held(scene.anim_stacks)[-1]), held(scene.settings).frames_per_second
    animation, nodes = held(stack.anim), held(list(held(scene.nodes)))
    # This is faster than evaluating the whole scene for each frame.
    local = np.array(
        [
            [sum(ufbx.evaluate_transform(animation, node, stack.time_begin + frame / rate), ()) for node in nodes]
            for frame in range(round((stack.time_end - stack.time_begin) * rate) + 1)
        ]
    )
    world = np.tile(np.eye(4), (len(nodes), len(local), 1, 1))
    for index, node in enumerate(nodes):
        place, turn, scale = np.split(local[:, index], [3, 7], axis=1)
        axis, w = np.cross(np.eye(3), turn[:, None, :3]), turn[:, 3, None, None]
        world[index, :, :3, :3] = (np.eye(3) + 2 * w * axis + 2 * axis @ axis) * scale[:, None]
        world[index, :, :3, 3] = place
        if parent := held(node.parent):
            world[index] = world[parent.typed_id] @ world[index]
    return world[..., :3, 3].swapaxes(0, 1)


def with_bpy(bpy, path: Path) -> np.ndarray:
    bpy.ops.import_scene.fbx(filepath=str(path))
    armature = next(each for each in bpy.context.selected_objects if each.type == "ARMATURE")
    first, last = map(round, armature.animation_data.action.frame_range)
    frames = []
    for frame in range(first, last + 1):
        bpy.context.scene.frame_set(frame)
        frames.append([(armature.matrix_world @ bone.head)[:] for bone in armature.pose.bones])
    bpy.data.objects.remove(armature)
    return np.array(frames)


def with_c3d(c3d, path: Path) -> np.ndarray:
    with path.open("rb") as stream:
        return np.array([points[:, :3] for _, points, _ in c3d.Reader(stream).read_frames()])


if __name__ == "__main__":
    name, file = sys.argv[1:]
    library, times = importlib.import_module(name), []
    gc.disable()
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        positions = globals()[f"with_{name}"](library, Path(file))
        times.append(time.perf_counter() - start)
    print(len(positions), min(times), flush=True)
    os._exit(0)
