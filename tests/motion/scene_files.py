"""Small writers of FBX, glTF and SMPL files, for scenes whose every joint is known."""

import base64
import io
import json
import struct
import zlib
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from dance_museum.motion import INDEX, JOINTS, OFFSETS, PARENTS, POINTS, quaternions

PARTS = ("translation", "rotation", "scale")
TICKS = 46_186_158_000


@dataclass(eq=False)
class Thing:
    name: str
    parent: "Thing | None" = None
    kind: str = "bone"
    translation: tuple = (0, 0, 0)
    rotation: tuple = (0, 0, 0, 1)
    scale: tuple = (1, 1, 1)
    #: FBX's own properties, such as PreRotation.
    properties: dict = field(default_factory=dict)


def figure(body, parent=None, prefix="", fingers=False):
    """The standard body's joints, and a clip: for each thing and part, its times and values."""
    things, clip, times = [], {}, np.arange(body.frames) / body.frame_rate
    for index, (name, above) in enumerate(zip(POINTS, PARENTS, strict=True)):
        things.append(Thing(prefix + name, things[above] if index else parent, translation=OFFSETS[index]))
        if index < len(JOINTS):
            turn = body.rotations[:, index]
            local = quaternions.multiply(quaternions.inverse(body.rotations[:, above]), turn) if index else turn
            clip[things[-1], "rotation"] = times, quaternions.continuous(local)
    clip[things[0], "translation"] = times, body.root
    for side, sign in (("left", 1), ("right", -1)) if fingers else ():
        for number, digit in enumerate(("thumb", "index", "middle", "ring", "pinky")):
            for joint in range(1, 5):
                above = things[INDEX[f"{side}_wrist"]] if joint == 1 else things[-1]
                place = (
                    (sign * (0.09 if number else 0.03), 0, 0.04 - 0.02 * number) if joint == 1 else (sign * 0.03, 0, 0)
                )
                things.append(Thing(f"{prefix}{side}_{digit}{joint}", above, translation=place))
                if joint < 4:
                    clip[things[-1], "rotation"] = times, quaternions.about((0, 0, -sign), np.sin(times + number) ** 2)
    return things, clip


def world_positions(things, clip, frames):
    """By name, (frames, 3), from a product of matrices. The clip must have a key on every frame."""
    world = {None: np.eye(4)}
    for thing in things:
        place, turn, scale = (
            clip[thing, part][1] if (thing, part) in clip else np.tile(getattr(thing, part), (frames, 1))
            for part in PARTS
        )
        local = np.tile(np.eye(4), (frames, 1, 1))
        local[:, :3, :3], local[:, :3, 3] = Rotation.from_quat(turn).as_matrix() * scale[:, None], place
        world[thing] = world[thing.parent] @ local
    return {thing.name: world[thing][:, :3, 3] for thing in things}


def gltf_parts(things, clips, skin=True):
    """The JSON and the buffer. A curve may name its interpolation after its times and values."""
    number, buffer = {thing: index for index, thing in enumerate(things)}, bytearray()
    document = {"asset": {"version": "2.0"}, "nodes": [], "accessors": [], "bufferViews": [], "animations": []}

    def accessor(values):
        values = np.asarray(values)
        values = values if values.dtype == np.int16 else values.astype("<f4")
        document["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": values.nbytes})
        buffer.extend(values.tobytes())
        kind = {"componentType": 5122, "normalized": True} if values.dtype == np.int16 else {"componentType": 5126}
        shape = {"count": len(values), "type": "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"}
        document["accessors"].append({"bufferView": len(document["accessors"])} | kind | shape)
        return len(document["accessors"]) - 1

    for thing in things:
        node = {"name": thing.name, "children": [number[child] for child in things if child.parent is thing]}
        node |= {part: [float(value) for value in getattr(thing, part)] for part in PARTS}
        document["nodes"].append(node | ({thing.kind: 0} if thing.kind in ("mesh", "camera") else {}))
    if skin:
        document["skins"] = [{"joints": [number[thing] for thing in things if thing.kind == "bone"]}]
    for name, clip in clips.items():
        samplers = [
            {"input": accessor(times), "output": accessor(values), "interpolation": (*way, "LINEAR")[0]}
            for times, values, *way in clip.values()
        ]
        channels = [
            {"sampler": index, "target": {"node": number[thing], "path": part}}
            for index, (thing, part) in enumerate(clip)
        ]
        document["animations"].append({"name": name, "samplers": samplers, "channels": channels})
    return document | {"buffers": [{"byteLength": len(buffer)}]}, bytes(buffer)


def glb(document, buffer):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write_glb(things, clips, skin=True):
    return glb(*gltf_parts(things, clips, skin))


def write_gltf(things, clips, address=None):
    document, buffer = gltf_parts(things, clips)
    document["buffers"][0]["uri"] = (
        address or f"data:application/gltf-buffer;base64,{base64.b64encode(buffer).decode()}"
    )
    return json.dumps(document).encode()


def _meshopt(elements):
    """A valid stream of version 0, in which no group is any shorter."""
    steps = np.diff(elements, axis=0, prepend=elements[:1]).view(np.int8)
    steps = np.pad((steps << 1 ^ steps >> 7).view(np.uint8), ((0, -len(steps) % 16), (0, 0)))
    runs = (run for first in range(0, len(steps), 256) for run in steps[first : first + 256].T)
    body = b"".join(b"\xff" * -(-len(run) // 64) + run.tobytes() for run in runs)
    return b"\xa0" + body + elements[0].tobytes().rjust(32, b"\0")


def meshopt_glb(things, clips):
    document, plain = gltf_parts(things, clips)
    buffer = b""
    for view, accessor in zip(document["bufferViews"], document["accessors"], strict=True):
        count, stride = accessor["count"], view["byteLength"] // accessor["count"]
        elements = np.frombuffer(plain, np.uint8, view["byteLength"], view["byteOffset"]).reshape(count, stride)
        packed = _meshopt(elements)
        where = {"buffer": 0, "byteOffset": len(buffer), "byteLength": len(packed), "mode": "ATTRIBUTES"}
        view |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": where | {"count": count, "byteStride": stride}}}
        buffer += packed
    document["buffers"] = [{"byteLength": len(buffer)}, {"byteLength": len(plain)}]
    return glb(document, buffer)


_FBX_PARTS = {"translation": "Lcl Translation", "rotation": "Lcl Rotation", "scale": "Lcl Scaling"}
_FBX_KINDS = {"bone": "LimbNode", "empty": "Null", "mesh": "Mesh", "camera": "Camera"}
_EULER_ORDERS = ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx")


def write_fbx(things, clips, frame_rate=30, binary=True, spans=None):
    """FBX 7.4. A thing's rotation is the whole of it: any pre- and post-rotation are taken out of its angles."""
    objects, links = [], []

    def add(kind, name, subkind, *children):
        identity = np.int64(1000 + len(objects))
        short = kind.replace("Animation", "Anim")
        objects.append((kind, [identity, f"{name}\0\1{short}" if binary else f"{short}::{name}", subkind], children))
        return identity

    def link(*ends):
        links.append(("C", ["OO" if len(ends) == 2 else "OP", *ends], []))

    models = {None: np.int64(0)}
    for thing in things:
        rest = {_FBX_PARTS[part]: _fbx_values(thing, part, [getattr(thing, part)])[0] for part in PARTS}
        properties = _properties({"RotationActive": 1, "InheritType": 1} | rest | thing.properties)
        models[thing] = add("Model", thing.name, _FBX_KINDS[thing.kind], ("Version", [232], []), properties)
        link(models[thing], models[thing.parent])
        link(add("Geometry" if thing.kind == "mesh" else "NodeAttribute", "", _FBX_KINDS[thing.kind]), models[thing])
    for name, clip in clips.items():
        start, stop = (np.int64(seconds * TICKS) for seconds in (spans or {}).get(name, (0, 0)))
        stack = add("AnimationStack", name, "", _properties({"LocalStart": start, "LocalStop": stop}))
        link(layer := add("AnimationLayer", "Layer", ""), stack)
        for (thing, part), (times, values) in clip.items():
            values = _fbx_values(thing, part, values)
            group = add("AnimationCurveNode", part[0].upper(), "", _properties({}))
            link(group, layer)
            link(group, models[thing], _FBX_PARTS[part])
            for axis, column in zip("XYZ", values.T, strict=True):
                arrays = {
                    "KeyTime": np.rint(np.multiply(times, TICKS)).astype("<i8"),
                    "KeyValueFloat": column.astype("<f4"),
                    "KeyAttrFlags": np.array([4], "<i4"),
                    "KeyAttrDataFloat": np.zeros(4, "<f4"),
                    "KeyAttrRefCount": np.array([len(times)], "<i4"),
                }
                link(
                    add("AnimationCurve", "", "", *((key, [each], []) for key, each in arrays.items())),
                    group,
                    f"d|{axis}",
                )
    records = [
        ("FBXHeaderExtension", [], [("FBXHeaderVersion", [1003], []), ("FBXVersion", [7400], [])]),
        (
            "GlobalSettings",
            [],
            [("Version", [1000], []), _properties({"TimeMode": 14, "CustomFrameRate": frame_rate * 1.0})],
        ),
        (
            "Documents",
            [],
            [("Count", [1], []), ("Document", [np.int64(1), "", "Scene"], [("RootNode", [np.int64(0)], [])])],
        ),
        ("References", [], []),
        ("Definitions", [], [("Version", [100], [])]),
        ("Objects", [], objects),
        ("Connections", [], links),
        ("Takes", [], [("Current", [""], [])]),
    ]
    if not binary:
        return ("; FBX 7.4.0 project file\n" + "".join(map(_as_ascii, records))).encode()
    out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    for record in records:
        _append_binary(out, record)
    return bytes(out + bytes(13 + 160))


def _fbx_values(thing, part, values):
    if part != "rotation":
        return np.asarray(values, float)
    before, after = (
        Rotation.from_euler("xyz", thing.properties.get(name, (0, 0, 0)), degrees=True)
        for name in ("PreRotation", "PostRotation")
    )
    order = ["xyz".index(axis) for axis in reversed(_EULER_ORDERS[thing.properties.get("RotationOrder", 0)])]
    angles = quaternions.to_euler(order, (before.inv() * Rotation.from_quat(values) * after).as_quat())
    return np.unwrap(angles[:, np.argsort(order)], period=360, axis=0)


def _properties(values):
    def line(name, value):
        if np.ndim(value):
            return [name, name if name.startswith("Lcl") else "Vector3D", "", "A", *map(float, value)]
        kind = {int: ("enum", ""), float: ("double", "Number"), np.int64: ("KTime", "Time")}[type(value)]
        return [name, *(("bool", "") if name == "RotationActive" else kind), "", value]

    return "Properties70", [], [("P", line(*pair), []) for pair in values.items()]


def _as_ascii(record):
    def text(value):
        if isinstance(value, np.ndarray):
            numbers = ",".join(map("{:.7g}".format if value.dtype.kind == "f" else str, value.tolist()))
            return f"*{len(value)} {{\na: {numbers}\n}}"
        return f'"{value}"' if isinstance(value, str) else str(value)

    name, values, children = record
    block = " {\n" + "".join(map(_as_ascii, children)) + "}" if children or not values else ""
    return f"{name}: {', '.join(map(text, values))}{block}\n"


def _append_binary(out, record):
    def packed(value):
        if isinstance(value, np.ndarray):
            data = zlib.compress(value.tobytes(), 1)
            code = {"<i8": b"l", "<i4": b"i", "<f4": b"f"}[value.dtype.str]
            return code + struct.pack("<III", len(value), 1, len(data)) + data
        if isinstance(value, str):
            return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
        code, form = {int: (b"I", "<i"), float: (b"D", "<d"), np.int64: (b"L", "<q")}[type(value)]
        return code + struct.pack(form, value)

    name, values, children = record
    start, listed = len(out), b"".join(map(packed, values))
    out += struct.pack("<IIIB", 0, len(values), len(listed), len(name)) + name.encode() + listed
    for child in children:
        _append_binary(out, child)
    out += bytes(13 if children or not values else 0)
    struct.pack_into("<I", out, start, len(out))


#: The standard joint that takes each of SMPL's first 22 turns. Its second spine joint has none.
_SMPL_JOINTS = (
    "pelvis left_hip right_hip spine left_knee right_knee - left_ankle right_ankle chest left_toe right_toe neck "
    "left_collar right_collar head left_shoulder right_shoulder left_elbow right_elbow left_wrist right_wrist"
)


def smpl_arrays(body, turns=52):
    things, clip = figure(body)
    poses = np.zeros((body.frames, turns, 3))
    for number, joint in enumerate(_SMPL_JOINTS.split()):
        if joint in INDEX:
            poses[:, number] = Rotation.from_quat(clip[things[INDEX[joint]], "rotation"][1]).as_rotvec()
    return {"poses": poses.reshape(body.frames, -1), "trans": body.root, "mocap_framerate": body.frame_rate}


def write_npz(arrays, save=np.savez_compressed):
    save(file := io.BytesIO(), **arrays)
    return file.getvalue()
