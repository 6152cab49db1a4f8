"""What a file is, by its first bytes and never by its name."""

import codecs
import re
from dataclasses import dataclass

#: How much of a file `recognise` looks at.
HEAD_BYTES = 65_536


@dataclass(frozen=True)
class Format:
    label: str
    #: In lower case, with the dot. The usual one comes first.
    endings: tuple[str, ...]
    media_type: str


FORMATS = {
    "bvh": Format("BVH", (".bvh",), "text/plain"),
    "fbx": Format("FBX", (".fbx",), "application/octet-stream"),
    "gltf": Format("glTF", (".glb", ".gltf", ".vrma"), "model/gltf-binary"),
    "smpl": Format("SMPL", (".npz",), "application/zip"),
    "c3d": Format("C3D", (".c3d",), "application/octet-stream"),
}

_GLTF_KEYS = rb"asset|accessors|animations|bufferViews|buffers|extensionsUsed|extensionsRequired|nodes|scenes"
_OPENINGS = {
    "fbx": re.compile(rb"Kaydara FBX Binary|\s*+; FBX \d|(?:\s*+;[^\n]*+)*+\s*+FBXHeaderExtension:"),
    "gltf": re.compile(rb'glTF[\x01\x02]\0\0\0|\s*+\{.*?"(?:%b)"\s*+:\s*+[\[{]' % _GLTF_KEYS, re.DOTALL),
}
#: Some exporters write a few lines before HIERARCHY, and some leave it out. Other files merely use the word.
_BVH = re.compile(
    rb"\s*+HIERARCHY|(?>.{0,4096}?HIERARCHY(?:\s++|(?:#|//)[^\r\n]*+|HIERARCHY)*+)??\s{0,80}ROOT[^{}]{0,500}+\{",
    re.IGNORECASE | re.DOTALL,
)


def recognise(head: bytes) -> str | None:
    """The name in `FORMATS` of a file that begins with `head`: its first `HEAD_BYTES`, or all of a shorter one."""
    head = as_text(head[:HEAD_BYTES])
    if name := next((name for name, opening in _OPENINGS.items() if opening.match(head)), None):
        return name
    if head.startswith(b"PK\3\4"):
        return "smpl" if head[30 : 30 + int.from_bytes(head[26:28], "little")].endswith(b".npy") else None
    if _is_c3d(head):
        return "c3d"
    return "bvh" if _BVH.match(head) else None


def as_text(data: bytes) -> bytes:
    """UTF-8 without its mark, where a mark says that the file is text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _is_c3d(head: bytes) -> bool:
    """The header gives the block of the parameters and a key. Their fourth byte is the processor's number."""
    if len(head) < 512 or head[1] != 0x50 or not head[0] or b"\0" not in head[:24]:
        return False
    processor = head[512 * (head[0] - 1) + 3 :][:1]
    return processor in (b"T", b"U", b"V") or (head[0] < 32 and head[:512].count(0) > 256)
