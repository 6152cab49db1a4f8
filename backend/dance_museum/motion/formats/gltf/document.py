"""A glTF file's JSON, and the arrays that its accessors name. Nothing outside the file is ever opened.

What does not follow the specification raises one of `MALFORMED`.
"""

import binascii
import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from dance_museum.motion.formats.gltf import meshopt
from dance_museum.motion.formats.recognition import as_text
from dance_museum.motion.limits import Allowance, CaptureError

MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RuntimeError, struct.error)
#: Values, lists and objects in the JSON, each of which takes far more room in memory than in the file.
MAX_JSON_ITEMS = 5_000_000

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")


def whole(number: Any) -> int:
    """A count, an offset or an index. Python would take a negative one from the end."""
    if number != int(number) or number < 0:
        raise ValueError(number)
    return int(number)


def item(items: Sequence[Any], index: Any) -> Any:
    return items[whole(index)]


class Document:
    def __init__(self, data: bytes) -> None:
        text, self._binary = _chunks(data) if data.startswith(b"glTF") else (as_text(data), None)
        if sum(map(text.count, (b",", b"[", b"{"))) > MAX_JSON_ITEMS:
            raise CaptureError(
                f"The glTF file describes more than the limit of {MAX_JSON_ITEMS:,} items. Export the dancers alone."
            )
        self.json: dict[str, Any] = json.loads(text.rstrip(b"\0").decode(errors="replace"))
        if str(self.json["asset"].get("version")).startswith("1"):
            raise _first_version()
        self._allowance = Allowance()
        self._buffers: dict[int, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}

    def read(self, index: int, width: int) -> np.ndarray:
        """An accessor's elements, (count, width), as the real numbers that they stand for."""
        accessor = item(self.json["accessors"], index)
        count, kind = whole(accessor["count"]), np.dtype(_COMPONENTS[accessor["componentType"]])
        if _WIDTHS[accessor["type"]] != width:
            raise ValueError(accessor["type"])
        self._allowance.spend(count * width)
        if "bufferView" in accessor:
            values = self._elements(accessor, count, width, kind).astype(np.float32)
        else:
            values = np.zeros((count, width), np.float32)
        if sparse := accessor.get("sparse"):
            changed, indices = min(whole(sparse["count"]), count), sparse["indices"]
            rows = self._elements(indices, changed, 1, np.dtype(_COMPONENTS[indices["componentType"]]))
            values[rows[:, 0]] = self._elements(sparse["values"], changed, width, kind)
        if accessor.get("normalized") and kind.kind != "f":
            values = np.maximum(values / np.iinfo(kind).max, -1)
        return values

    def _elements(self, user: dict[str, Any], count: int, width: int, kind: np.dtype) -> np.ndarray:
        view = item(self.json["bufferViews"], user["bufferView"])
        data = self._view(user["bufferView"], view)
        stride, offset = whole(view.get("byteStride") or width * kind.itemsize), whole(user.get("byteOffset", 0))
        if offset + (count - 1) * stride + width * kind.itemsize > len(data):
            raise ValueError("an accessor is longer than its view")
        return np.ndarray((count, width), kind, data, offset, (stride, kind.itemsize))

    def _view(self, index: int, view: dict[str, Any]) -> memoryview:
        extensions = view.get("extensions", {})
        packed = next((extensions[name] for name in _MESHOPT if name in extensions), None)
        if packed and index not in self._unpacked:
            count, stride, stream = whole(packed["count"]), whole(packed["byteStride"]), self._slice(packed)
            self._allowance.spend(count * stride + len(stream))
            self._unpacked[index] = memoryview(
                meshopt.decode(bytes(stream), count, stride, packed.get("filter", "NONE"))
            )
        return self._unpacked[index] if packed else self._slice(view)

    def _slice(self, view: dict[str, Any]) -> memoryview:
        index, start = whole(view["buffer"]), whole(view.get("byteOffset", 0))
        if index not in self._buffers:
            self._buffers[index] = self._buffer(self.json["buffers"][index].get("uri"))
        return self._buffers[index][start : start + whole(view["byteLength"])]

    def _buffer(self, address: str | None) -> memoryview:
        if address is None:
            if self._binary is None:
                raise ValueError("no binary chunk")
            return self._binary
        if not address.startswith("data:"):
            raise CaptureError(
                f"This glTF file keeps its animation in another file, {address[:80]!r}. "
                "Export it as one file: choose “glTF Binary (.glb)”."
            )
        return memoryview(binascii.a2b_base64(address.partition(",")[2]))


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    version, length, text_length = struct.unpack_from("<4xIII", data)
    if version == 1:
        raise _first_version()
    if length > len(data):
        raise CaptureError(
            f"The glTF file is cut short: it should have {length:,} bytes and has {len(data):,}. "
            "Copy it again from its source."
        )
    end = 20 + text_length
    return data[20:end], memoryview(data)[end + 8 :] if data[end + 4 : end + 8] == b"BIN\0" else None


def _first_version() -> CaptureError:
    return CaptureError("This is glTF 1.0, which the museum does not read. Convert it to glTF 2.0.")
