"""The second half of a BVH file: one row of numbers for each frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.formats.bvh.hierarchy import Block, Header
from dance_museum.motion.limits import MAX_MAGNITUDE, CaptureError, frame_limit

_BLOCK_BYTES = 1 << 20
_BLANK = re.compile(rb"[\s\0\x1a]*+")
_SPACE = re.compile(rb"\s")
_LINE_END = re.compile(rb"[\r\n]")
_NO_WHOLE_FRAME = "The file is cut short: it ends inside its first frame."


@dataclass(frozen=True)
class Rows:
    #: (frames, channels), with missing values filled in from their neighbours.
    values: np.ndarray
    #: (frames,), true where a value was missing.
    gaps: np.ndarray
    last_row_cut: bool


def parse_rows(data: bytes, header: Header) -> Rows:
    start = _skip_blanks(data, header.end)
    if start == len(data) or not header.channels:
        raise CaptureError("The file holds a skeleton but no frames of motion.")
    widths = [len(line.split()) for line in data[start : start + _BLOCK_BYTES // 8].splitlines()[:50]]
    if header.channels in widths:
        values, cut = _line_by_line(data, start, header)
    else:
        values, cut = _across_lines(data, start, header, widths[0])
    return Rows(values, _fill_gaps(values, header), cut)


def _skip_blanks(data: bytes, position: int) -> int:
    blanks = _BLANK.match(data, position)
    return blanks.end() if blanks else position


def _frame_limit(header: Header) -> tuple[int, CaptureError]:
    # Joints without channels cost as much as those with.
    return frame_limit(max(header.channels, 3 * sum(map(len, header.skeletons))))


def _blocks(data: bytes, start: int, boundary: re.Pattern[bytes]) -> Iterator[bytes]:
    while start < len(data):
        found = boundary.search(data, start + _BLOCK_BYTES, start + 2 * _BLOCK_BYTES)
        end = found.end() if found else start + 2 * _BLOCK_BYTES
        yield data[start:end].replace(b",", b".").rstrip(b"\0\x1a")
        start = end


def _line_by_line(data: bytes, start: int, header: Header) -> tuple[np.ndarray, bool]:
    """Rows that have a line each, so that a damaged row costs one frame and shifts no other."""
    channels = header.channels
    limit, too_long = _frame_limit(header)
    if len(data) - start > 2 * channels * limit and _count_rows(data, start, limit) > limit:
        raise too_long
    # Pages that are never written take no memory.
    values = np.empty((min(limit, (len(data) - start) // channels + 1), channels), np.float32)
    frames, last_line = 0, b""
    for block in _blocks(data, start, _LINE_END):
        lines = [line for line in block.splitlines() if line and not line.isspace()]
        if frames + len(lines) > len(values):
            raise too_long if len(values) == limit else CaptureError("Most rows of the motion are incomplete.")
        if lines:
            values[frames : frames + len(lines)] = _parse_lines(lines, channels)
            frames, last_line = frames + len(lines), lines[-1]
    cut = len(last_line.split()) < channels
    if frames == cut:
        raise CaptureError(_NO_WHOLE_FRAME)
    return values[: frames - cut], cut


def _count_rows(data: bytes, position: int, limit: int) -> int:
    line_end = b"\n" if data.find(b"\n", position, position + _BLOCK_BYTES) >= 0 else b"\r"
    rows = 0
    while rows <= limit and position < len(data):
        rows += 1
        position = _skip_blanks(data, data.find(line_end, position) + 1 or len(data))
    return rows


def _parse_lines(lines: list[bytes], channels: int) -> np.ndarray:
    try:
        values = np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="latin-1")
        if values.shape == (len(lines), channels):
            return values
    except ValueError:
        pass
    values = np.full((len(lines), channels), np.nan, np.float32)
    for row, line in zip(values, lines, strict=True):
        if len(words := line.split()) == channels:
            row[:] = _parse_words(words)
    return values


def _parse_words(words: list[bytes]) -> np.ndarray:
    try:
        return np.array(list(map(float, words)), np.float32)
    except ValueError:
        return np.array([_number_or_nan(word) for word in words], np.float32)


def _number_or_nan(word: bytes) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan


def _across_lines(data: bytes, start: int, header: Header, width: int) -> tuple[np.ndarray, bool]:
    """Rows that are wrapped or run together. Only the declared frame count can vouch that they line up."""
    channels, declared = header.channels, header.declared_frames or 0
    if width < channels and not _LINE_END.search(data[start : start + _BLOCK_BYTES].rstrip()):
        raise CaptureError(_NO_WHOLE_FRAME)
    mismatch = CaptureError(f"The skeleton declares {channels} channels, but the first row has {width} numbers.")
    limit, too_long = _frame_limit(header)
    if declared > limit:
        raise too_long
    values, filled = np.empty(declared * channels, np.float32), 0
    for block in _blocks(data, start, _SPACE):
        words = block.split()
        if filled + len(words) > len(values):
            raise mismatch
        values[filled : filled + len(words)] = _parse_words(words)
        filled += len(words)
    if not filled or filled < len(values):
        raise mismatch
    return values.reshape(declared, channels), False


def _fill_gaps(values: np.ndarray, header: Header) -> np.ndarray:
    """Interpolates, in place, over numbers that are missing and over rows of zeros inside the take."""
    squares = np.einsum("fc,fc->f", values, values)
    blank = squares == 0
    blank &= np.logical_or.accumulate(~blank)
    values[blank] = np.nan
    gaps = blank | ~(squares <= MAX_MAGNITUDE**2)
    if not gaps.any():
        return gaps
    nodes = [node for skeleton in header.skeletons for node in skeleton]
    angles = {column for node in nodes for _, column in node.rotations}
    # Only the rows in and beside a gap take part.
    frames = np.flatnonzero(np.convolve(gaps, np.ones(3))[1:-1])
    for node in nodes:
        _fill_turns(values, frames, node)
    lost = 0
    for column in range(header.channels):
        series = values[frames, column]
        known = np.abs(series) <= MAX_MAGNITUDE
        if not known.any():
            values[frames, column] = 0
            lost += 1
        elif not known.all():
            anchors = np.unwrap(series[known], period=360) if column in angles else series[known]
            values[frames[~known], column] = np.interp(frames[~known], frames[known], anchors)
    if lost > header.channels / 2:
        raise CaptureError("The rows of the motion hold no usable numbers.")
    return gaps


def _fill_turns(values: np.ndarray, frames: np.ndarray, node: Block) -> None:
    """Where all three of a joint's angles are missing, blends the turns that they stand for.

    Two of the angles leap by 180 degrees as the third passes 90, so blending each alone tips a turning dancer over.
    """
    order, columns = [axis for axis, _ in node.rotations], [column for _, column in node.rotations]
    if sorted(order) != [0, 1, 2]:
        return
    angles = values[frames[:, None], columns]
    present = np.abs(angles) <= MAX_MAGNITUDE
    known, missing = present.all(axis=1), ~present.any(axis=1)
    # Between equal angles a joint stays as it is to the last digit, so that a frozen limb is still noticed.
    changes = np.r_[False, (np.diff(angles[known], axis=0) != 0).any(axis=1), False]
    turning = frames[missing & changes[np.cumsum(known)]]
    if len(turning):
        anchors = quaternions.continuous(quaternions.from_euler(order, angles[known]))
        blended = np.column_stack([np.interp(turning, frames[known], component) for component in anchors.T])
        values[turning[:, None], columns] = quaternions.to_euler(order, quaternions.normalized(blended))
