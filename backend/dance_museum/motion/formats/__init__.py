"""Files in and out, a folder for each format. A reader turns bytes into takes, and knows nothing of dancers."""

from dataclasses import replace

from dance_museum.motion.capture import Capture, Take
from dance_museum.motion.formats import bvh
from dance_museum.motion.formats.bvh.writing import write_bvh
from dance_museum.motion.limits import check_size

__all__ = ["joint_names", "parse_bvh", "read_capture", "write_bvh"]


def read_capture(data: bytes) -> Capture:
    """A file as it was recorded, with any skeletons, human or not. Raises `CaptureError`."""
    if not isinstance(data, bytes | bytearray):
        raise TypeError(f"expected a file's bytes, as from Path.read_bytes(), got {type(data).__name__}")
    check_size(len(data))
    return Capture("bvh", [bvh.read_take(data)])


def joint_names(head: bytes) -> list[tuple[str, ...]]:
    """Each skeleton's joints, from the first `MAX_HEADER_BYTES` of a file. Raises `CaptureError`."""
    return bvh.read_joint_names(head)


def parse_bvh(data: bytes, frame_rate: float | None = None) -> Take:
    """A BVH file's one take, at `frame_rate` or else its own. Raises `CaptureError`."""
    [take] = read_capture(data).takes
    return replace(take, frame_rate=take.usable_rate(frame_rate))
