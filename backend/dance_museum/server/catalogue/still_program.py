"""Chooses a frame of a film. It runs as a program of its own, so that a decoder's crash or hang costs one poster."""

from contextlib import suppress

import av
from PIL import Image, ImageStat

#: Where to look, as shares of the film's length. Films open with black and with titles.
_PLACES = (0.35, 0.5, 0.2, 0.7, 0)
#: A frame whose brightness, out of 255, has a smaller standard deviation shows next to nothing.
_BLANK = 12
#: From a key frame, at most this many are decoded on the way to a place.
_MOST_FRAMES = 60


def main(path: str, longest_side: int) -> tuple[tuple[int, int], bytes] | None:
    """The size and RGB bytes of a frame, upright and with square pixels."""
    for place in _PLACES:
        with suppress(av.FFmpegError, IndexError, ValueError):
            picture = _frame(path, place, longest_side)
            if picture and ImageStat.Stat(picture.convert("L")).stddev[0] > _BLANK:
                return picture.size, picture.tobytes()
    return None


def _frame(path: str, place: float, longest_side: int) -> Image.Image | None:
    with av.open(path) as film:
        track, wanted, frame = film.streams.video[0], (film.start_time or 0) + place * (film.duration or 0), None
        track.thread_count = 1
        if place:
            film.seek(round(wanted))
        for count, frame in enumerate(film.decode(track)):
            if count >= _MOST_FRAMES or (frame.time or 0) * av.time_base >= wanted:
                break
        if frame is None:
            return None
        width = frame.width * float(track.sample_aspect_ratio or 1)
        scale = longest_side / max(width, frame.height)
        picture = frame.to_image(width=max(2, round(width * scale)), height=max(2, round(frame.height * scale)))
        return picture.rotate(frame.rotation, expand=True)
