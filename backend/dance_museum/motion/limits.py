"""What readers refuse, and the one error that they raise."""

#: Ten minutes at 480 fps, with fingers and six channels on every joint, is 288,000 frames, 104 million values and 1 GB.
MAX_BYTES = 1_200_000_000
MAX_FRAMES = 500_000
MAX_VALUES = 120_000_000
MAX_SECONDS = 2 * 3600
MAX_FRAME_RATE = 2_000
MAX_HEADER_BYTES = 2_000_000
#: Over all skeletons of a file, ends included.
MAX_JOINTS = 2_000
MAX_DEPTH = 64
MAX_DANCERS = 32
MAX_TAKES = 500
#: In a scene (FBX or glTF), with its meshes, cameras and props.
MAX_SCENE_NODES = 50_000
#: A number larger than this is a recorder's mark for "no value", or damage.
MAX_MAGNITUDE = 1e8


class CaptureError(ValueError):
    """A capture, or a correction to it, cannot be used. The message names the cause in a curator's words."""


class Allowance:
    """Counts the numbers that a file unpacks to, before any room is made for them."""

    def __init__(self) -> None:
        self._left: float = MAX_VALUES

    def spend(self, numbers: float) -> None:
        self._left -= numbers
        if not self._left >= 0:
            raise CaptureError(
                f"The file's motion unpacks to more than the limit of {MAX_VALUES:,} numbers. "
                "Export fewer or shorter takes in each file."
            )


def check_frame_rate(frame_rate: float | None) -> None:
    if frame_rate is not None and not 0 < frame_rate <= MAX_FRAME_RATE:
        raise CaptureError(f"The frame rate must be above 0 and at most {MAX_FRAME_RATE:,}, not {frame_rate:g}.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise CaptureError(f"The file is larger than the limit of {MAX_BYTES // 10**6:,} MB.")


def check_scene(nodes: int, takes: int) -> None:
    if nodes > MAX_SCENE_NODES:
        raise CaptureError(
            f"The scene has more objects than the limit of {MAX_SCENE_NODES:,}. Export the dancers alone."
        )
    if takes > MAX_TAKES:
        raise CaptureError(f"The file has more takes than the limit of {MAX_TAKES}. Export them in several files.")


def check_skeletons(nodes: int, depth: int, skeletons: int) -> None:
    if nodes > MAX_JOINTS:
        raise CaptureError(f"The file has more joints than the limit of {MAX_JOINTS:,}.")
    if depth > MAX_DEPTH:
        raise CaptureError(f"The skeleton is nested deeper than the limit of {MAX_DEPTH} joints.")
    if skeletons > MAX_DANCERS:
        raise CaptureError(f"The file has more skeletons than the limit of {MAX_DANCERS}.")


def frame_limit(numbers: float) -> tuple[int, CaptureError]:
    """The most frames of so many numbers each that a capture may have, and the error for one that has more."""
    if numbers * MAX_FRAMES <= MAX_VALUES:
        return MAX_FRAMES, CaptureError(f"The capture has more frames than the limit of {MAX_FRAMES:,}.")
    message = f"The capture has so many joints and frames that it passes the limit of {MAX_VALUES:,} numbers."
    return int(MAX_VALUES / numbers), CaptureError(message)
