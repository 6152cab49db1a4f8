"""The parameter section: a chain of groups and of the named arrays in them, such as POINT:LABELS."""

from dataclasses import dataclass
from itertools import count
from math import prod

import numpy as np

from dance_museum.motion.formats.c3d import numbers

_TEXT, _BYTE, _WORD, _FLOAT = -1, 1, 2, 4


@dataclass(frozen=True)
class _Array:
    kind: int
    dimensions: bytes
    data: bytes


class Parameters:
    """As much as can be read: writers leave the chain broken or empty, and the header alone describes the points."""

    def __init__(self, section: bytes, processor: int) -> None:
        self._processor = processor
        groups: dict[int, str] = {}
        arrays: dict[tuple[int, str], _Array] = {}
        at = 4
        while at + 2 <= len(section) and section[at]:
            letters, group = (int.from_bytes(section[i : i + 1], signed=True) for i in (at, at + 1))
            link = at + 2 + abs(letters)
            if link + 2 > len(section):
                break
            name = section[at + 2 : link].decode("latin-1").upper()
            if group < 0:
                groups[-group] = name
            elif array := _array(section, link + 2):
                arrays[group, name] = array
            step = int(numbers.words(section[link : link + 2], processor)[0])
            if not step:
                break
            at = link + step
        self._arrays = {f"{groups.get(group)}:{name}": array for (group, name), array in arrays.items()}

    def number(self, name: str) -> float | None:
        """A count or a measure. Two words are one count of 32 bits, as TRIAL:ACTUAL_END_FIELD is."""
        array = self._arrays.get(name)
        if array is None or not array.data or array.kind not in (_WORD, _FLOAT):
            return None
        if array.kind == _WORD:
            return sum(int(word) << 16 * n for n, word in enumerate(numbers.words(array.data[:4], self._processor)))
        value = numbers.floats(array.data, self._processor)[0]
        return float(value) if np.isfinite(value) else None

    def texts(self, name: str) -> list[str]:
        """An array holds at most 255, so LABELS runs on in LABELS2, LABELS3 and so on."""
        texts: list[str] = []
        for part in count(1):
            array = self._arrays.get(f"{name}{part if part > 1 else ''}")
            if array is None or array.kind != _TEXT or not array.data:
                break
            width = array.dimensions[0] if array.dimensions else 1
            texts += [_decoded(array.data[start : start + width]) for start in range(0, len(array.data), width)]
        return texts


def _array(section: bytes, at: int) -> _Array | None:
    if at + 2 > len(section):
        return None
    kind, start = int.from_bytes(section[at : at + 1], signed=True), at + 2 + section[at + 1]
    dimensions = section[at + 2 : start]
    size = abs(kind) * prod(dimensions)
    # The link to the next entry has 16 bits, so no array is larger.
    if kind not in (_TEXT, _BYTE, _WORD, _FLOAT) or size > 0xFFFF or start + size > len(section):
        return None
    return _Array(kind, dimensions, section[start : start + size])


def _decoded(raw: bytes) -> str:
    raw = raw.partition(b"\0")[0]
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = raw.decode("latin-1")
    return "".join(filter(str.isprintable, text)).strip()
