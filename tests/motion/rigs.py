"""A generated dance, exported the ways that capture and animation systems do. Built on SciPy, not on the reader."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from dance_museum.choreography import dance_bvh
from dance_museum.motion import INDEX, JOINTS, OFFSETS, PARENTS, POINTS, Body, read_dancers

SIDES = (("left", 1), ("right", -1))
LIMB_JOINTS = [f"{s}_{j}" for s, _ in SIDES for j in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")]


@cache
def dance(pattern="charleston"):
    return read_dancers(dance_bvh(pattern, seed=1, seconds=4), frame_rate=None)[0].body


@dataclass(frozen=True)
class Joint:
    parent: str | None
    #: Where it is in the T-pose, and the standard joint that it turns with.
    place: tuple
    follows: str
    is_end: bool = False


def plain():
    rest = OFFSETS.astype(float)
    for point in range(1, len(POINTS)):
        rest[point] += rest[PARENTS[point]]
    rig = {}
    for point, name in enumerate(POINTS):
        parent = POINTS[PARENTS[point]] if point else None
        rig[name] = Joint(parent, tuple(rest[point]), name if name in JOINTS else parent, name not in JOINTS)
    return rig


def insert(rig, name, above, share):
    """A joint part of the way along the bone that ends at `above`."""
    parent = rig[rig[above].parent]
    place = (1 - share) * np.array(parent.place) + share * np.array(rig[above].place)
    rig[name] = Joint(rig[above].parent, tuple(place), parent.follows)
    rig[above] = replace(rig[above], parent=name)


def hang(rig, name, parent, step, bones):
    """A chain of equal bones that ends in an End Site."""
    for bone in range(bones + 1):
        place = tuple(np.add(rig[parent].place, step))
        rig[f"{name}{bone}"] = Joint(parent, place, rig[parent].follows, bone == bones)
        parent = f"{name}{bone}"


def remove(rig, *names):
    for name in names:
        gone = rig.pop(name)
        rig.update({key: replace(joint, parent=gone.parent) for key, joint in rig.items() if joint.parent == name})


def export(rig=None, body=None, *, order="ZXY", scale=100, turn=None, shift=(0, 0, 0), rename=str, own_axes=False):
    """BVH text. With `own_axes` every joint has arbitrary axes, so that the zero pose is a tangle."""
    rig, body, turn = rig or plain(), body or dance(), turn or Rotation.identity()
    random, lines, columns = np.random.default_rng(1), ["HIERARCHY"], []

    def write(name, above_axes, above_turns):
        joint = rig[name]
        axes = Rotation.random(rng=random) if own_axes else Rotation.identity()
        turns = turn * Rotation.from_quat(body.rotations[:, INDEX[joint.follows]]) * axes
        offset = np.subtract(joint.place, rig[joint.parent].place if joint.parent else joint.place)
        lines.append("End Site" if joint.is_end else f"{'JOINT' if joint.parent else 'ROOT'} {rename(name)}")
        lines.extend(["{", "OFFSET {:.7g} {:.7g} {:.7g}".format(*above_axes.inv().apply(offset) * scale)])
        if not joint.parent:
            columns.append((turn.apply(body.root.astype(float)) + shift) * scale)
        if not joint.is_end:
            channels = "3" if joint.parent else "6 Xposition Yposition Zposition"
            lines.append(f"CHANNELS {channels} " + " ".join(f"{axis}rotation" for axis in order))
            columns.append((above_turns.inv() * turns).as_euler(order, degrees=True, suppress_warnings=True))
        for child in [key for key, other in rig.items() if other.parent == name]:
            write(child, axes, turns)
        lines.append("}")

    write(next(name for name, joint in rig.items() if not joint.parent), Rotation.identity(), Rotation.identity())
    lines += ["MOTION", f"Frames: {body.frames}", f"Frame Time: {1 / body.frame_rate:.8f}"]
    return "\n".join(lines + [" ".join(f"{value:.7g}" for value in row) for row in np.hstack(columns)]).encode() + b"\n"


def other_side(name):
    return re.sub("left|right", lambda side: {"left": "right", "right": "left"}[side[0]], name)


def faceless(seed=0, rename=str):
    """BVH text of a figure with no front: it has no feet, and sways with straight legs and outspread arms."""
    rig = plain()
    remove(rig, *[name for name in rig if "toe" in name])
    sway = Rotation.from_euler("z", 0.05 * np.sin(np.arange(90) / (9 + seed))[:, None]).as_quat()
    rotations = np.repeat(sway[:, None], len(JOINTS), axis=1)
    rotations[:, [INDEX[joint] for joint in LIMB_JOINTS]] = sway[::-1, None]
    return export(rig, Body(np.tile([0, 0.96, 0], (90, 1)), rotations, 30), rename=rename)


def export_positions(body):
    """BVH text whose joints move and never turn, as some pose estimators write."""
    header = export(body=body).split(b"MOTION")[0]
    order = [INDEX[name.decode()] for name in re.findall(rb"(?:ROOT|JOINT) (\w+)", header)]
    bones = 100 * (body.positions[:, order] - body.positions[:, PARENTS[order]])
    bones[:, 0] = 100 * body.root
    data = re.sub(rb"CHANNELS.*", b"CHANNELS 3 Xposition Yposition Zposition", header)
    data += b"MOTION Frame Time: %f\n" % (1 / body.frame_rate)
    return data + "\n".join(" ".join(map(str, frame.flat)) for frame in bones).encode()


def edit_rows(data, change):
    """The file after `change` has altered its (frames, channels) numbers in place."""
    end = data.index(b"\n", data.index(b"Frame Time")) + 1
    values = np.loadtxt(data[end:].splitlines())
    change(values)
    return data[:end] + "\n".join(" ".join(f"{value:.7g}" for value in row) for row in values).encode()


def distance(first, second):
    """The furthest that any point of one body ever is from the other's, in metres."""
    assert first.frames == second.frames
    return np.linalg.norm(first.positions - second.positions, axis=-1).max()
