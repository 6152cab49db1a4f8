"""What the reader refuses, and the one error that it raises."""

#: Ten minutes at 480 fps, with fingers and six channels on every joint, is 288,000 frames, 104 million values and 1 GB.
MAX_BYTES = 1_200_000_000
MAX_FRAMES = 500_000
MAX_VALUES = 120_000_000
MAX_SECONDS = 2 * 3600
MAX_FRAME_RATE = 2_000
MAX_HEADER_BYTES = 2_000_000
#: Over all skeletons of a file, End Sites included.
MAX_JOINTS = 2_000
MAX_DEPTH = 64
MAX_DANCERS = 32
#: A number larger than this is a recorder's mark for "no value", or damage.
MAX_MAGNITUDE = 1e8


class CaptureError(ValueError):
    """A capture, or a correction to it, cannot be used. The message names the cause in a curator's words."""


def check_frame_rate(frame_rate: float | None) -> None:
    if frame_rate is not None and not 0 < frame_rate <= MAX_FRAME_RATE:
        raise CaptureError(f"The frame rate must be above 0 and at most {MAX_FRAME_RATE:,}, not {frame_rate:g}.")
