"""Posters for records with no capture: a picture of their own, or else an emblem of their kind."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from dance_museum.figure import plate
from dance_museum.figure.composition import HEIGHT, WIDTH

_CENTRE = (WIDTH // 2, 262)
_RADIUS = 132
#: Emblems are drawn this many times larger, for smooth edges.
_SAMPLES = 3

_Line = Sequence[tuple[float, float]]


def matted(picture: Image.Image) -> bytes:
    """An 800 × 600 JPEG of the whole picture, over a dim blur of itself where its shape leaves room."""
    fitted = ImageOps.contain(picture, (WIDTH, HEIGHT), Image.Resampling.LANCZOS) if _has_body(picture) else picture
    # Drawings are often dark lines on nothing.
    fitted = Image.alpha_composite(Image.new("RGBA", fitted.size, "#f8f4ec"), fitted.convert("RGBA")).convert("RGB")
    blur = ImageOps.fit(fitted, (WIDTH // 8, HEIGHT // 8)).filter(ImageFilter.GaussianBlur(5))
    poster = ImageEnhance.Brightness(blur).enhance(0.3).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)
    poster.paste(fitted, ((WIDTH - fitted.width) // 2, (HEIGHT - fitted.height) // 2))
    return plate.jpeg(poster)


def _has_body(picture: Image.Image) -> bool:
    """Whether it is still a pixel thick when it fits the poster."""
    return min(picture.size) * HEIGHT >= max(picture.size)


def _box(left: float, top: float, right: float, bottom: float) -> _Line:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)]


def _arc(x: float, y: float, radius: float, degrees: float = 182) -> _Line:
    angles = np.radians(np.linspace(-degrees, degrees, 120))
    return list(zip(x + radius * np.cos(angles), y + radius * np.sin(angles), strict=True))


def _film() -> list[_Line]:
    holes = [_box(x, y, x + 10, y + 8) for x in range(-65, 66, 24) for y in (-49, 41)]
    return [_box(-78, -58, 78, 58), _box(-52, -31, 52, 31), *holes]


def _picture() -> list[_Line]:
    return [_box(-76, -58, 76, 58), [(-76, 38), (-30, -8), (4, 26), (30, 4), (76, 44)], _arc(36, -26, 11)]


def _sound() -> list[_Line]:
    return [_arc(-56, 0, 9), *(_arc(-56, 0, radius, 40) for radius in (38, 66, 94, 122))]


def _notation() -> list[_Line]:
    """The three lines of a Labanotation staff, with signs for directions."""
    staff = [[(x, -84), (x, 84)] for x in (-52, 0, 52)]
    forward = [(-9, 70), (-39, 70), (-39, 34), (-24, 34), (-24, 18), (-9, 18), (-9, 70), (-39, 70)]
    return [*staff, forward, [(10, 16), (10, -28), (41, -6), (10, 16), (10, -28)], _box(-39, -70, -9, -32)]


def _card() -> list[_Line]:
    return [_box(-76, -52, 76, 52), *([(-54, y), (end, y)] for y, end in ((-24, 10), (0, 54), (24, 36)))]


_EMBLEMS: dict[str, Callable[[], list[_Line]]] = {
    "video": _film,
    "image": _picture,
    "audio": _sound,
    "notation": _notation,
}


@cache
def placeholder(kind: str, words: str) -> bytes:
    """An 800 × 600 JPEG with the emblem of video, image, audio or notation, or else of a catalogue's card."""
    lines = Image.new("L", (WIDTH * _SAMPLES, HEIGHT * _SAMPLES))
    pen, font = ImageDraw.Draw(lines), ImageFont.load_default(27 * _SAMPLES)
    rings = [([_arc(0, 0, _RADIUS)], 150, 2), ([_arc(0, 0, _RADIUS + 12)], 60, 1)]
    for drawn, light, width in (*rings, (_EMBLEMS.get(kind, _card)(), 235, 3)):
        for line in drawn:
            pen.line((np.add(line, _CENTRE) * _SAMPLES).ravel().tolist(), light, width * _SAMPLES, "curve")
    steps = np.array([font.getlength(letter) + 7 * _SAMPLES for letter in words.upper()])
    for letter, left in zip(words.upper(), np.cumsum(steps) - steps - steps.sum() / 2, strict=True):
        pen.text((_CENTRE[0] * _SAMPLES + left, 468 * _SAMPLES), letter, 200, font, anchor="lm")
    mask = lines.reduce(_SAMPLES)
    glow = np.asarray(mask.reduce(plate.SOFT).filter(ImageFilter.GaussianBlur(2.5)))
    lights = plate.blots(*np.transpose([(*_CENTRE, 460, 320, 17), (*_CENTRE, 170, 170, 24)]))
    return plate.developed(plate.enlarged(3 + lights + 0.6 * glow), mask)
