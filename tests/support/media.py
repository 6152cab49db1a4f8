"""Tiny real images, sound and video, with a marker text and a place in their metadata."""

import io
from fractions import Fraction

import av
import numpy as np
from PIL import ExifTags, Image

PLACE = "+35.1856+033.3823/"


def picture(shift=0, size=(64, 48)):
    """Smooth colours that differ in each corner."""
    x, y = np.meshgrid(np.linspace(0, 255, size[0]), np.linspace(0, 255, size[1]))
    return Image.fromarray(np.dstack([np.roll(x, shift, 1), y, 255 - y]).astype(np.uint8))


def exif(marker, orientation=1):
    tags = Image.Exif()
    tags[ExifTags.Base.Artist], tags[ExifTags.Base.Orientation] = marker, orientation
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (35.0, 11.0, 8.0)}
    return tags


def saved(image, format, **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def jpeg(marker):
    return saved(picture(), "JPEG", exif=exif(marker), comment=marker, xmp=f"<x>{marker}</x>".encode(), quality=90)


def mp3(marker):
    return recorded(marker, "mp3", audio="libmp3lame")


def wav(marker):
    return recorded(marker, "wav", audio="pcm_s16le")


def mp4(marker):
    return recorded(marker, "mp4", video="libx264", audio="aac")


def recorded(marker, format, video=None, audio=None, *, starts=(0, 0), options=None, coding=None, prepare=None):
    """One second. `starts` are the picture's and the sound's, and `prepare` may add to the open container."""
    stream = io.BytesIO()
    with av.open(stream, "w", format, container_options=options) as container:
        container.metadata.update(title=marker, artist=marker, location=PLACE, creation_time="2019-05-04T03:02:01Z")
        frames = []
        if video:
            track = container.add_stream(video, 25, coding, width=64, height=48, pix_fmt="yuv420p")
            for number in range(25):
                frame = av.VideoFrame.from_image(picture(number))
                frame.pts, frame.time_base = round(starts[0] * 25) + number, Fraction(1, 25)
                frames.append((track, frame))
        if audio:
            track = container.add_stream(audio, 48000, {"strict": "experimental"}, layout="stereo")
            rising = np.sin(np.linspace(0, 60, 48000) ** 2) * 9000
            frame = av.AudioFrame.from_ndarray(rising.astype(np.int16).repeat(2)[None], "s16", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = 48000, round(starts[1] * 48000), Fraction(1, 48000)
            frames.append((track, frame))
        for track in container.streams:
            track.metadata.update(title=marker, handler_name=marker)
        if prepare:
            prepare(container)
        for track, frame in [*frames, *((track, None) for track in dict(frames))]:
            container.mux(track.encode(frame))
    return stream.getvalue()
