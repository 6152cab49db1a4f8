"""A recording's poster, in the manner of Marey's chronophotographs.

One phrase is exposed again and again as it crosses the plate from left to right. The plate has one channel, and is
toned at the end.
"""

import io
from functools import cache

import numpy as np
import scipy  # Its large submodules load on first use, which is in a worker and never in the site.
from PIL import Image, ImageChops, ImageFilter

from dance_museum.figure.composition import EXTREMITIES, HEIGHT, WIDTH, Composition, compose
from dance_museum.figure.rendering import Sprite, draw, mesh, skinned
from dance_museum.motion import Body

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
#: Metres between the vertices of the leading figure, and of the fainter ones.
_FINE, _COARSE = 0.014, 0.024
#: Soft things are drawn this many times smaller, and then enlarged.
_SOFT = 4


def poster(body: Body) -> bytes:
    """An 800 × 600 JPEG of the liveliest phrase of `body`."""
    composition = compose(body)
    remoteness = np.abs(np.arange(len(composition.frames)) - composition.leading)
    strengths = np.where(remoteness, 0.92 * 0.8**remoteness, 1)
    trails = _trails(composition)
    plate = _ground(composition, strengths, trails)
    for pose in np.argsort(-remoteness)[:-1]:
        _expose(plate, _figure(composition, pose, strengths[pose]), opacity=0.62)
    leading = _figure(composition, composition.leading, 1)
    _expose(plate, leading, opacity=1)
    trails.paste(0, leading.corner, leading.coverage)

    plate.putpalette(_palette())
    picture = plate.convert("RGB")
    if box := trails.getbbox():
        picture.paste(_AMBER, box, trails.crop(box))
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=76, optimize=True)
    return stream.getvalue()


def _figure(composition: Composition, pose: int, strength: float) -> Sprite:
    """The leading figure is lit as marble is, and the others as glass, brightest at their edges."""
    is_leading = pose == composition.leading
    figure, frame = mesh(_FINE if is_leading else _COARSE), composition.frames[[pose]]
    vertices, normals = skinned(figure, composition.phrase, frame)
    normals = composition.view @ normals[0]
    key = np.maximum(_KEY_LIGHT @ normals + 0.35, 0) / 1.35
    if is_leading:
        brightness = 0.3 + 0.7 * key + 0.8 * np.maximum(_RIM_LIGHT @ normals, 0) ** 2
    else:
        brightness = 0.15 + 0.62 * key**2 + 0.8 * np.minimum(1 - np.abs(normals[2]), 0.68) ** 2
    brightness = np.minimum(brightness, 1) * float(strength)
    return draw(composition.project(vertices, frame)[0], brightness, figure.corners, samples=3 if is_leading else 2)


def _expose(plate: Image.Image, sprite: Sprite, opacity: float) -> None:
    left, top = sprite.corner
    patch = plate.crop((left, top, left + sprite.light.width, top + sprite.light.height))
    patch.paste(0, mask=sprite.coverage.point((np.arange(256) * opacity).astype(int).tolist()))
    plate.paste(ImageChops.add(patch, sprite.light), sprite.corner)


@cache
def _palette() -> bytes:
    channels = [np.interp(np.arange(256), list(_TONES), channel) for channel in zip(*_TONES.values(), strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8).tobytes()


def _ground(composition: Composition, strengths: np.ndarray, trails: Image.Image) -> Image.Image:
    """A glow behind the leading figure and the trails, a pool of light, and a shadow under each joint."""
    across, down = (_SOFT * (np.arange(size // _SOFT, dtype=np.float32) + 0.5) for size in (WIDTH, HEIGHT))

    def blots(x: np.ndarray, y: np.ndarray, wide: np.ndarray, high: np.ndarray, depth: np.ndarray) -> np.ndarray:
        rows = np.exp(-np.minimum(((down[:, None] - y) / high) ** 2, 30))
        return rows * depth @ np.exp(-np.minimum(((across[:, None] - x) / wide) ** 2, 30)).T

    joints = composition.phrase.positions[composition.frames].swapaxes(1, 2)
    x, y, _ = composition.project(joints, composition.frames)[composition.leading].mean(axis=1)
    lights = [(WIDTH / 2, y, 460, 300, 15), (x, y, 170, 210, 22), (WIDTH / 2, composition.floor, 390, 56, 46)]
    heights = np.maximum(joints[:, 1], 0)
    x, y, _ = composition.project(joints * np.array([[1], [0], [1]]), composition.frames).swapaxes(0, 1)
    radii = composition.scale * (0.07 + 0.22 * heights)
    darkness = strengths[:, None] * (0.55 * np.exp(-heights / 0.12) + 0.03)
    shadow = blots(*np.reshape([x, y + 3, radii, radii / 4, darkness], (5, -1)))
    glow = np.asarray(trails.reduce(_SOFT).filter(ImageFilter.GaussianBlur(1.8)))
    ground = (3 + blots(*np.transpose(lights))) * np.exp(-shadow) + 0.7 * glow
    return Image.fromarray(ground.clip(0, 255).round().astype(np.uint8)).resize(trails.size, Image.Resampling.BILINEAR)


def _trails(composition: Composition) -> Image.Image:
    """The paths of hands and feet as a mask. They fade away from the leading figure, at the edges and on the floor."""
    phrase = composition.phrase
    if phrase.frames == 1:
        return Image.new("L", (WIDTH, HEIGHT))
    tips = phrase.positions[:, EXTREMITIES].swapaxes(1, 2)
    keys = np.concatenate([composition.project(tips, slice(None))[:, :2], tips[:, 1:2]], axis=1)
    along = np.linspace(0, 1, 4000)
    x, y, heights = scipy.interpolate.CubicSpline(np.linspace(0, 1, phrase.frames), keys)(along).swapaxes(0, 1)
    strength = np.minimum(1, 7 * np.minimum(along, 1 - along))[:, None] * np.clip(heights / 0.07 - 0.15, 0.2, 1)
    # The longer the lines, the less of them is bright, or a fast dance would be lost in a tangle.
    reach = 1100 / (np.hypot(np.diff(x, axis=0), np.diff(y, axis=0)).sum() / len(EXTREMITIES) + 1100)
    since = along - composition.frames[composition.leading] / (phrase.frames - 1)
    strength *= 0.15 + 0.85 * np.exp(-((since[:, None] / (0.75 * reach)) ** 2))
    return _strokes(x, y, strength * np.clip(np.minimum(x, WIDTH - x) / 36 - 0.2, 0, 1))


def _strokes(x: np.ndarray, y: np.ndarray, strength: np.ndarray) -> Image.Image:
    """Smooth lines through points that lie less than a pixel apart: a pixel is lit by its distance to the nearest."""
    x, y = np.clip(x.ravel(), 2, WIDTH - 3), np.clip(y.ravel(), 2, HEIGHT - 3)
    near = np.arange(-1, 2)[:, None]
    columns, rows = np.rint(x).astype(int) + near, np.rint(y).astype(int) + near
    squares = ((rows - y) ** 2).astype(np.float32)[:, None] + ((columns - x) ** 2).astype(np.float32)
    light = np.clip(1.5 - np.sqrt(squares), 0, 1) * (245 * strength.ravel()).astype(np.float32)
    mask = np.zeros(HEIGHT * WIDTH, np.uint8)
    np.maximum.at(mask, (rows[:, None] * WIDTH + columns).ravel(), light.astype(np.uint8).ravel())
    return Image.fromarray(mask.reshape(HEIGHT, WIDTH))
