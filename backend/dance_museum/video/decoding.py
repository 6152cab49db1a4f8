"""A film's frames, upright and with their times. This runs FFmpeg, so call it only in an isolated process."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from dance_museum.video.limits import LIMITS, FilmError, Limits, media_type

_CODECS = {"h264": "H.264", "hevc": "HEVC", "vp8": "VP8", "vp9": "VP9", "av1": "AV1"}
_CODECS |= {"mpeg4": "MPEG-4", "prores": "ProRes", "mjpeg": "Motion JPEG"}
_MAX_FRAME_RATE = 240
_DAMAGED = "The film cannot be decoded: the file is damaged or cut short."
#: By the signs of the display matrix's upper left corner (ISO 14496-12, 6.2.2).
_TURNS = {
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
}


@dataclass(frozen=True)
class Frame:
    #: Seconds on the film's own clock, which is a browser's `currentTime`.
    time: float
    _decoded: av.VideoFrame
    _pixel_aspect: float
    _reformatter: VideoReformatter

    @property
    def size(self) -> tuple[int, int]:
        """Width and height as the frame is shown."""
        width, height = self._unturned_size
        return (height, width) if self._signs[0] == 0 else (width, height)

    def picture(self, longest_side: int) -> Image.Image:
        """Upright and with square pixels, shrunk if need be."""
        scale = min(1, longest_side / max(self._unturned_size))
        width, height = (max(1, round(side * scale)) for side in self._unturned_size)
        rgb = self._reformatter.reformat(self._decoded, width, height, "rgb24", interpolation="AREA", threads=1)
        picture = Image.fromarray(rgb.to_ndarray())
        return picture.transpose(_TURNS[self._signs]) if self._signs in _TURNS else picture

    @property
    def _unturned_size(self) -> tuple[int, int]:
        return max(1, round(self._decoded.width * self._pixel_aspect)), self._decoded.height

    @property
    def _signs(self) -> tuple[int, ...]:
        matrix = self._decoded.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return (1, 0, 0, 1)
        corner = np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]].astype(float)
        return tuple(np.round(corner / max(np.abs(corner).max(), 1)).astype(int).tolist())


class Film:
    def __init__(self, container: av.container.InputContainer, size: int, limits: Limits) -> None:
        streams = [each for each in container.streams.video if not each.disposition & each.disposition.attached_pic]
        if not streams:
            raise FilmError("The file holds no moving picture.")
        self.container, self._stream, self._limits = container, streams[0], limits
        decoder = self._stream.codec_context
        self.codec = decoder.codec.canonical_name if decoder else ""
        if self.codec not in _CODECS:
            raise FilmError(f"The film's coding is not one that the museum reads: {', '.join(_CODECS.values())}.")
        limits.check_pixels(decoder.width, decoder.height)
        #: As the file states it. A browser's recording states none.
        self.duration = container.duration / av.time_base if container.duration else None
        limits.check_seconds(self.duration or 0)
        #: Whether `frames` met damage, and went on past it or ended there.
        self.damaged = False
        #: Of the file's bytes, by `frames`.
        self.share_read, self._size = 0.0, size
        decoder.thread_count = 1
        decoder.options = {"max_pixels": str(_padded(limits))}

    def frames(self) -> Iterator[Frame]:
        """In the order of their times. What the header said of length and size is checked again."""
        aspect = float(self._stream.sample_aspect_ratio or 1)
        aspect = aspect if 1 / 4 <= aspect <= 4 else 1
        reformatter, first, last = VideoReformatter(), math.inf, -math.inf
        for count, decoded in enumerate(self._decode()):
            self._limits.check_pixels(decoded.width, decoded.height)
            if count > _MAX_FRAME_RATE * (max(last - first, 0) + 5):
                raise FilmError(f"The film has more than the limit of {_MAX_FRAME_RATE} frames a second.")
            if decoded.time is not None and decoded.time > last and decoded.time >= 0:
                first, last = min(first, decoded.time), decoded.time
                self._limits.check_seconds(last - first)
                yield Frame(last, decoded, aspect, reformatter)
        if last < 0:
            raise FilmError(_DAMAGED)

    def _decode(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self.container.demux(self._stream):
                self.damaged |= packet.is_corrupt
                self.share_read = max(self.share_read, (packet.pos or 0) / self._size)
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True


@contextmanager
def open_film(path: Path, limits: Limits = LIMITS) -> Iterator[Film]:
    """Raises `FilmError`.

    FFmpeg is handed the open file and told its format, so it never guesses at a playlist, and it may use no protocol.
    """
    size = path.stat().st_size
    limits.check_bytes(size)
    with path.open("rb") as stream:
        kind = media_type(stream.read(12))
        if kind is None:
            raise FilmError("The file is not an MP4, MOV or WebM film.")
        stream.seek(0)
        try:
            with av.open(
                stream,
                "r",
                format="matroska" if kind == "video/webm" else "mov",
                container_options={"protocol_whitelist": "none"},
                options={"max_pixels": str(_padded(limits)), "threads": "1"},
                io_open=_refuse_to_open,
            ) as container:
                yield Film(container, size, limits)
        except av.FFmpegError as error:
            raise FilmError(_DAMAGED) from error


def _padded(limits: Limits) -> int:
    """A decoder counts the pixels of whole blocks."""
    return int(1.2 * limits.max_pixels) + 2**16


def _refuse_to_open(*_: object) -> NoReturn:
    raise FilmError("The film refers to another file, which the museum does not open.")
