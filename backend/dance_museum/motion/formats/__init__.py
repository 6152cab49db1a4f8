"""Files in and out, a folder for each format. A reader turns bytes into takes, and knows nothing of dancers."""

from dataclasses import replace
from importlib import import_module

from dance_museum.motion.capture import Capture, Take
from dance_museum.motion.formats import bvh
from dance_museum.motion.formats.bvh.writing import write_bvh
from dance_museum.motion.formats.recognition import FORMATS, HEAD_BYTES, Format, recognise
from dance_museum.motion.formats.refusals import refusal
from dance_museum.motion.limits import check_size

__all__ = ["FORMATS", "HEAD_BYTES", "Format", "parse_bvh", "read_capture", "recognise", "write_bvh"]


def read_capture(data: bytes) -> Capture:
    """A file as it was recorded, with any skeletons, human or not. Raises `CaptureError`."""
    _check(data)
    if not (name := recognise(data)):
        raise refusal(data)
    return Capture(name, import_module(f"{__name__}.{name}").read_takes(data))


def parse_bvh(data: bytes, frame_rate: float | None = None) -> Take:
    """A BVH file's one take, at `frame_rate` or else its own. Raises `CaptureError`."""
    _check(data)
    [take] = bvh.read_takes(data)
    return replace(take, frame_rate=take.usable_rate(frame_rate))


def _check(data: bytes) -> None:
    if not isinstance(data, bytes | bytearray):
        raise TypeError(f"expected a file's bytes, as from Path.read_bytes(), got {type(data).__name__}")
    check_size(len(data))
