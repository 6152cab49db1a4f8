"""The poster of an attached picture or film, made in a worker from the copy that visitors get."""

import shutil
import tempfile
from pathlib import Path
from typing import IO

from PIL import Image

from dance_museum.figure.composition import HEIGHT, WIDTH
from dance_museum.figure.placeholders import matted
from dance_museum.motion import isolation

#: For the whole of decoding a film's frame, in a process of its own.
_SECONDS, _MEMORY = 20, 1_500_000_000
_PROGRAM = Path(__file__).with_name("still_program.py")


def still(copy: IO[bytes], medium: str) -> bytes | None:
    """A poster of a clean copy, or None where none can be made."""
    copy.seek(0)
    if medium == "image":
        with Image.open(copy) as picture:
            picture.thumbnail((2 * WIDTH, 2 * HEIGHT))
            return matted(picture)
    if medium != "video":
        return None
    with tempfile.NamedTemporaryFile() as film:
        shutil.copyfileobj(copy, film)
        film.flush()
        try:
            frame = isolation.run(_PROGRAM, film.name, WIDTH, seconds=_SECONDS, memory=_MEMORY)
        except isolation.Crashed:
            return None
    return matted(Image.frombytes("RGB", *frame)) if frame else None
