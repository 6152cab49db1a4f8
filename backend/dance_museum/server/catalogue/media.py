"""The copy of an image, sound or video that visitors get. It holds nothing but the picture and the sound."""

from typing import IO, Literal


def write_clean_copy(original: IO[bytes], kind: Literal["image", "audio", "video"], target: IO[bytes]) -> str:
    """Write the copy and give its media type, which the original's content decides. Both files must be seekable."""
    original.seek(0)
    # Imported here, so that only the worker which makes a copy loads the codecs.
    if kind == "image":
        from dance_museum.server.catalogue.images import write_clean_image

        return write_clean_image(original, target)
    from dance_museum.server.catalogue.remuxing import write_clean_tracks

    return write_clean_tracks(original, kind, target)
