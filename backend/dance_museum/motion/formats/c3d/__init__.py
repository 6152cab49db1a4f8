"""C3D: markers in space, frame by frame, among analog samples that the museum has no use for.

The `c3d` and `ezc3d` packages each refuse real files whose parameters disagree with their header or are absent, so the
few parameters that matter are read here. The format is described in the C3D user guide at c3d.org.
"""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion.capture import Markers, Take
from dance_museum.motion.formats.c3d import numbers
from dance_museum.motion.formats.c3d.parameters import Parameters
from dance_museum.motion.limits import MAX_MAGNITUDE, CaptureError, frame_limit

#: Over all people in a file, without the angles and forces that are stored as points.
MAX_MARKERS = 2_000

_BLOCK = 512
_MOST_PARAMETER_BLOCKS = 255
_MOST_IN_A_WORD = 0xFFFF
#: The parameters that list points which are no places.
_NOT_PLACES = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
_CHUNK_VALUES = 200_000
_EXPORT_AGAIN = "Export it again from the program that recorded it."


@dataclass(frozen=True)
class _Layout:
    processor: int
    points: int
    #: Analog samples after each frame's points.
    analog: int
    #: Negative where the points are floats; otherwise the length of one step of their integers.
    scale: float
    start: int
    frames: int
    frame_rate: float
    #: The label of each point that is a place, by its index.
    labels: dict[int, str]


def read_takes(data: bytes) -> list[Take]:
    """The file's one take, with markers and no skeletons. Raises `CaptureError`."""
    layout = _layout(data)
    row = 4 * layout.points + layout.analog
    row_bytes = row * (4 if layout.scale < 0 else 2)
    block = memoryview(data)[layout.start :]
    held = len(block) // row_bytes
    frames = min(layout.frames, held)
    # Some writers have no other way to count past 65,535 frames than to go on writing them.
    if held > frames and held > _MOST_IN_A_WORD >= layout.frames and len(block) - frames * row_bytes > _BLOCK:
        padding = _BLOCK - len(bytes(block[-_BLOCK:]).rstrip(b"\0"))
        frames = min(held, -((padding - len(block)) // row_bytes))
    if frames < 1:
        raise CaptureError(f"The C3D file has a header but no frames of motion. It may be cut short. {_EXPORT_AGAIN}")
    limit, too_long = frame_limit(3 * len(layout.labels))
    if frames > limit:
        raise too_long
    positions = np.empty((len(layout.labels), 3, frames), np.float32)
    step = _CHUNK_VALUES // row + 1
    for first in range(0, frames, step):
        end = min(first + step, frames)
        positions[:, :, first:end] = _positions(block[first * row_bytes : end * row_bytes], end - first, layout)
    if np.isnan(positions[:, 0]).all():
        raise CaptureError(f"No marker of the C3D file is seen in any frame. {_EXPORT_AGAIN}")
    # Writers disagree by one frame on whether the first is numbered 0 or 1.
    cut_short = f"it states {layout.frames:,} frames and holds {frames:,}" if frames < layout.frames - 1 else None
    return [Take([], layout.frame_rate, cut_short=cut_short, markers=Markers(tuple(layout.labels.values()), positions))]


def _processor(head: bytes) -> int | None:
    """Some writers leave it out, all of them on Intel's."""
    if len(head) < _BLOCK or head[0] < 2 or (at := (head[0] - 1) * _BLOCK + 3) >= len(head):
        return None
    return head[at] if head[at] in numbers.PROCESSORS else None if head[at] else numbers.INTEL


def _layout(data: bytes) -> _Layout:
    processor = _processor(data)
    if processor is None:
        raise CaptureError(f"The C3D file's header is damaged or cut short. {_EXPORT_AGAIN}")
    _, points, analog, first, last, _, _, _, first_block = numbers.words(data[:18], processor).tolist()
    scale, frame_rate = np.nan_to_num(numbers.floats(data[12:16] + data[20:24], processor), posinf=0, neginf=0).tolist()
    section = (data[0] - 1) * _BLOCK
    blocks = first_block - data[0] if first_block > data[0] else _MOST_PARAMETER_BLOCKS
    parameters = Parameters(
        bytes(data[section : section + min(blocks, 4 * _MOST_PARAMETER_BLOCKS) * _BLOCK]), processor
    )
    if not points:
        raise CaptureError(
            "The C3D file holds no markers, only analog data or rotations. Export it again with its 3D points, "
            "or export the solved skeleton as FBX or BVH."
        )
    first_block = first_block or int(parameters.number("POINT:DATA_START") or 0)
    scale = scale or parameters.number("POINT:SCALE") or 0
    if first_block < 2 or not scale:
        raise CaptureError(
            f"The C3D file's header is damaged: it does not say how its points are kept. {_EXPORT_AGAIN}"
        )
    labels = _labels(parameters, points)
    if not labels:
        raise CaptureError("The C3D file holds only angles and forces. Export it again with its markers.")
    if len(labels) > MAX_MARKERS:
        raise CaptureError(
            f"The C3D file has {len(labels):,} markers, above the limit of {MAX_MARKERS:,}. "
            "Export it again without its unlabelled markers."
        )
    frame_rate = max(frame_rate, 0) or max(parameters.number("POINT:RATE") or 0, 0)
    frames = _stated_frames(parameters, first, last)
    return _Layout(processor, points, analog, scale, (first_block - 1) * _BLOCK, frames, frame_rate, labels)


def _stated_frames(parameters: Parameters, first: int, last: int) -> int:
    """The header counts in 16 bits. Each maker has a parameter of its own for a take that runs past them."""
    start, end = (parameters.number(f"TRIAL:ACTUAL_{which}_FIELD") or 0 for which in ("START", "END"))
    if end > _MOST_IN_A_WORD:
        return int(end - start) + 1
    counts = [int(parameters.number(f"POINT:{name}") or 0) for name in ("LONG_FRAMES", "FRAMES")]
    return (
        max(counts)
        if max(counts) > _MOST_IN_A_WORD or last in (0, _MOST_IN_A_WORD) or last < first
        else last - first + 1
    )


def _labels(parameters: Parameters, points: int) -> dict[int, str]:
    """A point without a label is called by its number, and one that repeats a label has its number added."""
    given = parameters.texts("POINT:LABELS")[:points]
    given += [""] * (points - len(given))
    # Labels may be cut shorter than the names in these lists.
    width = max(map(len, given))
    others = {name[:width] for kind in _NOT_PLACES for name in parameters.texts(f"POINT:{kind}")} - {""}
    labels: dict[str, int] = {}
    for index, label in enumerate(given):
        if label not in others:
            label = label or str(index + 1)
            while label in labels:
                label = f"{label} ({index + 1})"
            labels[label] = index
    return {index: label for label, index in labels.items()}


def _positions(block: memoryview, frames: int, layout: _Layout) -> np.ndarray:
    """(markers, 3, frames). A negative residual marks a marker that was not seen, and so do three zeros."""
    as_floats = layout.scale < 0
    values = numbers.floats(block, layout.processor) if as_floats else numbers.words(block, layout.processor, True)
    points = values.reshape(frames, -1)[:, : 4 * layout.points].reshape(frames, -1, 4).transpose(1, 2, 0)
    with np.errstate(invalid="ignore", over="ignore"):
        points = np.ascontiguousarray(points[list(layout.labels)], np.float32)
        positions = points[:, :3] * np.float32(1 if as_floats else layout.scale)
        size = np.abs(positions).max(axis=1)
        seen = ~(points[:, 3] < 0) & (size > 0) & (size <= MAX_MAGNITUDE)
    return np.where(seen[:, None], positions, np.float32("nan"))
