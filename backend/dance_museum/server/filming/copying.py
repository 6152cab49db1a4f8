"""A film's playable copy: H.264 and AAC, upright, with nothing but the picture and the sound, and easy to cut."""

import heapq
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av

from dance_museum.video.decoding import Film, Frame, open_film

RATE = 24
#: A cut can begin at every such frame. No frame depends on a later one, so it can end anywhere.
KEY_EVERY = 6
LONGEST_SIDE = 960
_SOUND_RATE = 48_000
_MP4 = {"movflags": "+faststart", "fflags": "+bitexact"}
_H264 = {
    "preset": "superfast",
    "crf": "27",
    "threads": "1",
    "x264-params": f"keyint={KEY_EVERY}:min-keyint={KEY_EVERY}:scenecut=0:bframes=0",
}


def write_copy(original: Path, target: Path) -> Iterator[float]:
    """Yields each second as it is done. It decodes a stranger's file, so run it in an isolated process."""
    with (
        open_film(original) as seen,
        open_film(original) as heard,
        av.open(target, "w", "mp4", container_options=_MP4) as copy,
    ):
        picture = copy.add_stream("libx264", RATE, _H264, pix_fmt="yuv420p")
        tracks: list[Iterator[tuple[Any, Any]]] = [((picture, frame) for frame in _pictures(seen, picture))]
        if audible := [each for each in heard.container.streams.audio if each.codec_context]:
            sound = copy.add_stream("aac", _SOUND_RATE, layout="stereo")
            tracks.append((sound, frame) for frame in _sounds(heard, audible[0]))
        for track, frame in heapq.merge(*tracks, key=lambda pair: pair[1].time):
            copy.mux(track.encode(frame))
            if track is picture and frame.pts % RATE == 0:
                yield frame.time
        for track in copy.streams:
            copy.mux(track.encode(None))  # type: ignore[attr-defined]


def _evenly(frames: Iterator[Frame]) -> Iterator[Frame]:
    """The frame that is on show in the middle of each of the copy's."""
    shown, count = next(frames), 0
    for following in frames:
        while (count + 0.5) / RATE < following.time:
            yield shown
            count += 1
        shown = following
    yield shown


def _pictures(film: Film, track: Any) -> Iterator[av.VideoFrame]:
    for count, frame in enumerate(_evenly(film.frames())):
        picture = frame.picture(LONGEST_SIDE)
        if not count:
            track.width, track.height = (max(2, side - side % 2) for side in picture.size)
        copied = av.VideoFrame.from_image(picture).reformat(track.width, track.height, "yuv420p")
        copied.pts, copied.time_base = count, Fraction(1, RATE)
        yield copied


def _sounds(film: Film, track: Any) -> Iterator[av.AudioFrame]:
    """Up to any damage: the picture is worth having without the rest."""
    resampler, position = av.AudioResampler("fltp", "stereo", _SOUND_RATE), None
    with suppress(av.FFmpegError, ValueError):
        for decoded in film.container.decode(track):
            if position is None:
                position = max(0, round((decoded.time or 0) * _SOUND_RATE))
            for frame in resampler.resample(decoded):
                frame.pts, frame.time_base = position, Fraction(1, _SOUND_RATE)
                position += frame.samples
                yield frame


def write_cut(copy: Path, start: float, end: float, target: Path) -> float | None:
    """Copy the frames and the sound that lie wholly between two seconds. Gives the second of the first, if any does."""
    first = math.ceil(start * RATE / KEY_EVERY - 1e-6) * KEY_EVERY / RATE
    if first + 1 / RATE > end:
        return None
    with av.open(copy, "r", "mp4") as whole, av.open(target, "w", "mp4", container_options=_MP4) as cut:
        tracks = {track.index: cut.add_stream_from_template(track) for track in whole.streams}
        whole.seek(int(first * av.time_base))
        for packet in whole.demux():
            if packet.pts is None or packet.dts is None or packet.time_base is None:
                continue
            begins, lasts = (float(ticks * packet.time_base) for ticks in (packet.pts, packet.duration or 0))
            if begins > end + 2:
                break
            if begins > first - 1e-6 and begins + lasts < end + 1e-6:
                shift = round(first / packet.time_base)
                packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                packet.stream = tracks[packet.stream_index]
                cut.mux(packet)
    return first
