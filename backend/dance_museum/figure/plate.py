"""What all posters are made of. The plate has one channel, and is toned at the end."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageChops

from dance_museum.figure.composition import HEIGHT, WIDTH
from dance_museum.figure.rendering import Sprite

_TONES = {
    0: (13, 10, 8),
    14: (23, 19, 15),
    52: (60, 46, 34),
    115: (136, 104, 72),
    175: (198, 170, 132),
    220: (234, 219, 194),
    255: (255, 250, 238),
}
_AMBER = (255, 186, 112)
_KEY_LIGHT = np.array([0.56, 0.6, 0.57], np.float32)
_RIM_LIGHT = np.array([-0.87, 0.3, -0.39], np.float32)
#: Metres between the vertices of a large, bright figure, and of a small or faint one.
FINE, COARSE = 0.014, 0.024
#: Soft things are drawn this many times smaller, and then enlarged.
SOFT = 4


def marble(normals: np.ndarray) -> np.ndarray:
    """Brightness for unit normals (3, n) in the viewer's axes."""
    return np.minimum(0.3 + 0.7 * _key(normals) + 0.8 * np.maximum(_RIM_LIGHT @ normals, 0) ** 2, 1)


def glass(normals: np.ndarray) -> np.ndarray:
    """As `marble`, but brightest at the edges."""
    return np.minimum(0.15 + 0.62 * _key(normals) ** 2 + 0.8 * np.minimum(1 - np.abs(normals[2]), 0.68) ** 2, 1)


def _key(normals: np.ndarray) -> np.ndarray:
    return np.maximum(_KEY_LIGHT @ normals + 0.35, 0) / 1.35


def blots(x: np.ndarray, y: np.ndarray, wide: np.ndarray, high: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """The sum of Gaussian spots, given in pixels, `SOFT` times smaller than the plate."""
    across, down = (SOFT * (np.arange(size // SOFT, dtype=np.float32) + 0.5) for size in (WIDTH, HEIGHT))
    rows = np.exp(-np.minimum(((down[:, None] - y) / high) ** 2, 30))
    return rows * depth @ np.exp(-np.minimum(((across[:, None] - x) / wide) ** 2, 30)).T


def enlarged(soft: np.ndarray) -> Image.Image:
    """A plate from the small picture of its ground."""
    small = Image.fromarray(soft.clip(0, 255).round().astype(np.uint8))
    return small.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR)


def strokes(x: np.ndarray, y: np.ndarray, strength: np.ndarray) -> Image.Image:
    """Smooth lines through points that lie less than a pixel apart: a pixel is lit by its distance to the nearest."""
    x, y = np.clip(x.ravel(), 2, WIDTH - 3), np.clip(y.ravel(), 2, HEIGHT - 3)
    near = np.arange(-1, 2)[:, None]
    columns, rows = np.rint(x).astype(int) + near, np.rint(y).astype(int) + near
    squares = ((rows - y) ** 2).astype(np.float32)[:, None] + ((columns - x) ** 2).astype(np.float32)
    light = np.clip(1.5 - np.sqrt(squares), 0, 1) * (245 * strength.ravel()).astype(np.float32)
    mask = np.zeros(HEIGHT * WIDTH, np.uint8)
    np.maximum.at(mask, (rows[:, None] * WIDTH + columns).ravel(), light.astype(np.uint8).ravel())
    return Image.fromarray(mask.reshape(HEIGHT, WIDTH))


def expose(plate: Image.Image, sprite: Sprite, opacity: float) -> None:
    left, top = sprite.corner
    patch = plate.crop((left, top, left + sprite.light.width, top + sprite.light.height))
    patch.paste(0, mask=sprite.coverage.point((np.arange(256) * opacity).astype(int).tolist()))
    plate.paste(ImageChops.add(patch, sprite.light), sprite.corner)


def developed(plate: Image.Image, trails: Image.Image) -> bytes:
    """The plate in its tones, with amber where the mask `trails` is lit, as a JPEG."""
    plate.putpalette(_palette())
    picture = plate.convert("RGB")
    if box := trails.getbbox():
        picture.paste(_AMBER, box, trails.crop(box))
    return jpeg(picture)


def jpeg(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=76, optimize=True)
    return stream.getvalue()


@cache
def _palette() -> bytes:
    channels = [np.interp(np.arange(256), list(_TONES), channel) for channel in zip(*_TONES.values(), strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8).tobytes()
