"""Unpacks the ATTRIBUTES streams of EXT_meshopt_compression (version 0) and KHR_meshopt_compression (version 1).

meshoptimizer's Python bindings have no wheels, and would ask every museum for a compiler. Damage raises `ValueError` or
`LookupError`.

Each element is stored as its difference from the last. In blocks of elements, each byte of the differences has a run of
its own, in groups of 16 values with 0, 1, 2, 4 or 8 bits each. A value of all ones stands for a byte after its group.
"""

from collections.abc import Callable

import numpy as np

_GROUP = 16
_HEADERS = {0xA0: 0, 0xA1: 1}
_LEAST_TAIL = (32, 24)
#: The bits that a group's two-bit code stands for: in version 0, and under the first two controls of version 1.
_BITS = {None: (0, 2, 4, 8), 0: (0, 1, 2, 4), 1: (1, 2, 4, 8)}
_ZEROS, _LITERAL = 2, 3
#: For each number of bits, the values in each possible byte, and how many of them are all ones.
_VALUES = {
    bits: (np.arange(256, dtype=np.uint8)[:, None] >> np.array(shifts, np.uint8)) & (2**bits - 1)
    for bits, shifts in {1: list(range(8)), 2: [6, 4, 2, 0], 4: [4, 0], 8: [0]}.items()
}
_ESCAPES = {bits: bytes((_VALUES[bits] == 2**bits - 1).sum(axis=1).tolist()) for bits in (1, 2, 4)} | {8: bytes(256)}


def decode(packed: bytes, count: int, stride: int, filter_name: str) -> bytes:
    """`count` elements of `stride` bytes."""
    if stride % 4 or not 0 < stride <= 256:
        raise ValueError(f"a stride of {stride}")
    version = _HEADERS[packed[0]]
    tail = stride + version * stride // 4
    differences, end = _differences(packed, count, stride, version)
    if len(packed) - end != max(tail, _LEAST_TAIL[version]):
        raise ValueError("a stream of the wrong length")
    elements = np.empty((count + 1, stride), np.uint8)
    elements[0], elements[1:] = np.frombuffer(packed, np.uint8, stride, len(packed) - tail), differences
    for word, mode in enumerate(packed[stride - tail :] if version else bytes(stride // 4)):
        column = elements[:, 4 * word : 4 * word + 4].view(("u1", "<u2", "<u4")[mode & 3])
        steps = column[1:]
        if mode & 3 == 2:
            steps[:] = steps >> (mode >> 4) | steps << (-(mode >> 4) & 31)
            column[:] = np.bitwise_xor.accumulate(column)
        else:
            steps[:] = steps >> 1 ^ -(steps & 1)
            column[:] = column.cumsum(axis=0, dtype=column.dtype)
    return _FILTERS[filter_name](elements[1:]).tobytes()


def _differences(packed: bytes, count: int, stride: int, version: int) -> tuple[np.ndarray, int]:
    """(count, stride), and where they end in the stream."""
    block, groups = min(8192 // stride // _GROUP, 16), -(-count // _GROUP)
    escapes = {bits: packed.translate(table) for bits, table in _ESCAPES.items()}
    # Only a walk through the stream tells where each group starts. Those of equal bits are then unpacked at once.
    starts, widths, at = np.zeros((stride, groups), np.int64), np.zeros((stride, groups), np.uint8), 1
    for first in range(0, groups, block):
        size, controls = min(block, groups - first), packed[at : at + version * stride // 4]
        at += len(controls)
        for byte in range(stride):
            control = controls[byte // 4] >> byte % 4 * 2 & 3 if version else None
            if control == _LITERAL:
                starts[byte, first : first + size] = range(at, at + size * _GROUP, _GROUP)
                widths[byte, first : first + size] = 8
                at += min(size * _GROUP, count - first * _GROUP)
            elif control != _ZEROS:
                codes, choices = int.from_bytes(packed[at : (at := at + (size + 3) // 4)], "little"), _BITS[control]
                run, places = [choices[codes >> shift & 3] for shift in range(0, 2 * size, 2)], []
                for bits in run:
                    places.append(at)
                    if bits:
                        at += 2 * bits + sum(escapes[bits][at : at + 2 * bits])
                starts[byte, first : first + size], widths[byte, first : first + size] = places, run
        if at > len(packed):
            raise ValueError("a stream that is cut short")
    stream, values = np.frombuffer(packed, np.uint8), np.zeros((stride, groups, _GROUP), np.uint8)
    for bits, table in _VALUES.items():
        where = starts[chosen := widths == bits]
        unpacked = table[np.lib.stride_tricks.sliding_window_view(stream, 2 * bits)[where]].reshape(-1, _GROUP)
        if bits < 8:
            escaped = unpacked == 2**bits - 1
            before = escaped.cumsum(axis=1, dtype=np.uint8)[escaped]
            unpacked[escaped] = stream[where.repeat(escaped.sum(axis=1)) + 2 * bits - 1 + before]
        values[chosen] = unpacked
    return values.reshape(stride, -1)[:, :count].T, at


def _quaternions(elements: np.ndarray) -> np.ndarray:
    """The three smallest components, and a word with their scale and the place of the largest."""
    words = elements.view("<i2").reshape(len(elements), 4)
    small = words[:, :3] / ((words[:, 3:] | 3) * np.float32(2**0.5))
    largest = np.sqrt(np.maximum(1 - np.square(small).sum(axis=1, keepdims=True), 0))
    order = (np.arange(4) - words[:, 3:]) & 3
    return np.rint(32767 * np.take_along_axis(np.hstack([largest, small]), order, axis=1)).astype("<i2")


def _exponentials(elements: np.ndarray) -> np.ndarray:
    words = elements.view("<i4")
    return np.ldexp((words << 8 >> 8).astype("<f4"), words >> 24)


_FILTERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "NONE": np.asarray,
    "QUATERNION": _quaternions,
    "EXPONENTIAL": _exponentials,
}
