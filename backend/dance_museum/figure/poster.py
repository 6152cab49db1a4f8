"""A recording's poster, in the manner of Marey's chronophotographs.

One phrase is exposed again and again as it crosses the plate from left to right.
"""

import numpy as np
import scipy  # Its large submodules load on first use, which is in a worker and never in the site.
from PIL import Image, ImageFilter

from dance_museum.figure.composition import EXTREMITIES, HEIGHT, WIDTH, Composition, compose
from dance_museum.figure.plate import COARSE, FINE, SOFT, blots, developed, enlarged, expose, glass, marble, strokes
from dance_museum.figure.rendering import Sprite, draw, mesh, skinned
from dance_museum.motion import Body


def poster(body: Body) -> bytes:
    """An 800 × 600 JPEG of the liveliest phrase of `body`."""
    composition = compose(body)
    remoteness = np.abs(np.arange(len(composition.frames)) - composition.leading)
    strengths = np.where(remoteness, 0.92 * 0.8**remoteness, 1)
    trails = _trails(composition)
    plate = _ground(composition, strengths, trails)
    for pose in np.argsort(-remoteness)[:-1]:
        expose(plate, _figure(composition, pose, strengths[pose]), opacity=0.62)
    leading = _figure(composition, composition.leading, 1)
    expose(plate, leading, opacity=1)
    trails.paste(0, leading.corner, leading.coverage)
    return developed(plate, trails)


def _figure(composition: Composition, pose: int, strength: float) -> Sprite:
    """The leading figure is lit as marble is, and the others as glass, brightest at their edges."""
    is_leading = pose == composition.leading
    figure, frame = mesh(FINE if is_leading else COARSE), composition.frames[[pose]]
    vertices, normals = skinned(figure, composition.phrase, frame)
    brightness = (marble if is_leading else glass)(composition.view @ normals[0]) * float(strength)
    return draw(composition.project(vertices, frame)[0], brightness, figure.corners, samples=3 if is_leading else 2)


def _ground(composition: Composition, strengths: np.ndarray, trails: Image.Image) -> Image.Image:
    """A glow behind the leading figure and the trails, a pool of light, and a shadow under each joint."""
    joints = composition.phrase.positions[composition.frames].swapaxes(1, 2)
    x, y, _ = composition.project(joints, composition.frames)[composition.leading].mean(axis=1)
    lights = [(WIDTH / 2, y, 460, 300, 15), (x, y, 170, 210, 22), (WIDTH / 2, composition.floor, 390, 56, 46)]
    heights = np.maximum(joints[:, 1], 0)
    x, y, _ = composition.project(joints * np.array([[1], [0], [1]]), composition.frames).swapaxes(0, 1)
    radii = composition.scale * (0.07 + 0.22 * heights)
    darkness = strengths[:, None] * (0.55 * np.exp(-heights / 0.12) + 0.03)
    shadow = blots(*np.reshape([x, y + 3, radii, radii / 4, darkness], (5, -1)))
    glow = np.asarray(trails.reduce(SOFT).filter(ImageFilter.GaussianBlur(1.8)))
    return enlarged((3 + blots(*np.transpose(lights))) * np.exp(-shadow) + 0.7 * glow)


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
    return strokes(x, y, strength * np.clip(np.minimum(x, WIDTH - x) / 36 - 0.2, 0, 1))
