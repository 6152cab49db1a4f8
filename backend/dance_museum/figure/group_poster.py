"""A performance's poster: its dancers at one moment, as they stood, with the paths that brought them there."""

import io
import math
from collections.abc import Sequence

import numpy as np
import scipy  # Its large submodules load on first use, which is in a worker and never in the site.
from PIL import Image, ImageChops, ImageFilter, ImageOps

from dance_museum.figure import plate
from dance_museum.figure.composition import EXTREMITIES, HEIGHT, WIDTH
from dance_museum.figure.formation import common_unit, placed
from dance_museum.figure.rendering import draw, mesh, skinned
from dance_museum.motion import INDEX, Body, quaternions

#: How much of the dance before the moment leaves a trail.
TRAIL_SECONDS = 4.0
#: The most dancers that `panels` shows.
MOST_PANELS = 6

_ROOM = (WIDTH - 110, HEIGHT - 130)
_MOST_PIXELS_PER_METRE = 250
#: Up to this many dancers, their hands leave trails too.
_FEW = 4
_DOWN = np.array([1, -1, 1], np.float32)
_GUTTER = 28
_WALL = (74, 58, 43)


def group_poster(phrases: Sequence[Body]) -> bytes:
    """An 800 × 600 JPEG of dancers who share a space. Each phrase ends at the moment that is shown."""
    unit = common_unit([phrase.placement for phrase in phrases])
    points = [placed(phrase.positions, phrase.placement, unit) for phrase in phrases]
    poses = np.array([each[-1] for each in points])
    view = _view(poses)
    seen = np.concatenate([poses, poses * (1, 0, 1)]).reshape(-1, 3) @ view.T * _DOWN
    scale = float(min(_MOST_PIXELS_PER_METRE, *(_ROOM / (np.ptp(seen[:, :2], axis=0) + 0.1))))
    origin = (WIDTH / 2, 0.49 * HEIGHT, 0) - scale * (seen.min(axis=0) + seen.max(axis=0)) / 2

    def project(world: np.ndarray) -> np.ndarray:
        return (scale * world @ view.T * _DOWN + origin).astype(np.float32)

    paths = _trails([project(each[:, :1] * (1, 0, 1)) for each in points])
    picture = _ground(project(poses * (1, 0, 1)), np.maximum(poses[..., 1], 0), scale, float(view[2, 1]), paths)
    if len(phrases) <= _FEW:
        hands = [project(each[-len(each) // 3 :, EXTREMITIES[:2]]) for each in points]
        paths = ImageChops.lighter(paths.point(lambda light: light // 2), _trails(hands))
    nearness = poses[:, 0] @ view[2]
    strengths = 1 - 0.3 * (nearness.max() - nearness) / max(np.ptp(nearness), 2)
    for dancer in np.argsort(nearness):
        phrase, figure = phrases[dancer], mesh(plate.FINE if scale > 130 else plate.COARSE)
        vertices, normals = (each[0].T for each in skinned(figure, phrase, np.array([phrase.frames - 1])))
        normals = quaternions.rotate(quaternions.about((0, 1, 0), phrase.placement.heading), normals)
        brightness = (plate.marble(view @ normals.T) * strengths[dancer]).astype(np.float32)
        sprite = draw(project(placed(vertices, phrase.placement, unit)).T, brightness, figure.corners, samples=3)
        plate.expose(picture, sprite, opacity=1)
        paths.paste(0, sprite.corner, sprite.coverage)
    return plate.developed(picture, paths)


def panels(posters: Sequence[bytes]) -> bytes:
    """For dancers who share no space: their own posters, each in a frame, so that none seems to stand by another."""
    count = min(len(posters), MOST_PANELS)
    columns = 2 if count <= 4 else 3
    width = (WIDTH - _GUTTER) // columns - _GUTTER
    height, rows = (HEIGHT - _GUTTER) // 2 - _GUTTER if count > 2 else width, math.ceil(count / columns)
    picture = Image.new("RGB", (WIDTH, HEIGHT), _WALL)
    for row, chosen in enumerate(np.array_split(np.arange(count), rows)):
        left = (WIDTH + _GUTTER - len(chosen) * (width + _GUTTER)) // 2
        top = (HEIGHT + _GUTTER - rows * (height + _GUTTER)) // 2
        for column, index in enumerate(chosen):
            panel = ImageOps.fit(Image.open(io.BytesIO(posters[index])), (width, height), Image.Resampling.LANCZOS)
            picture.paste(panel, (left + column * (width + _GUTTER), top + row * (height + _GUTTER)))
    return plate.jpeg(picture)


def _view(poses: np.ndarray) -> np.ndarray:
    """From the side that hides fewest and shows most faces, and from higher up the deeper the formation is."""
    floor = poses[:, 0] * (1, 0, 1)
    depth = 2 * np.linalg.svd(floor - floor.mean(axis=0), compute_uv=False)[1] * np.sqrt(2 / len(floor))
    elevation = np.radians(np.interp(depth, (0.5, 6), (11, 33)))
    turns = quaternions.about((0, 1, 0), np.radians(np.arange(0, 360, 7.5)))
    views = quaternions.matrices(quaternions.multiply(quaternions.about((1, 0, 0), elevation), turns))
    leftward = poses[:, INDEX["left_shoulder"]] - poses[:, INDEX["right_shoulder"]]
    leftward /= np.linalg.norm(leftward, axis=1, keepdims=True)

    def worth(view: np.ndarray) -> float:
        x, y = view[:2] @ floor.T
        hidden = np.exp(-(((x - x[:, None]) / 0.45) ** 2) - ((y - y[:, None]) / 1.2) ** 2).sum(axis=1) - 1
        return 0.25 * np.minimum(leftward @ view[0], 0.7).mean() - hidden.mean()

    return max(views, key=worth).astype(np.float32)


def _trails(lines: Sequence[np.ndarray]) -> Image.Image:
    """A mask of paths, each (frames, points, 3) in pixels, that brighten towards their ends."""
    along, mask = np.linspace(0, 1, 2500), Image.new("L", (WIDTH, HEIGHT))
    for line in lines:
        if len(line) > 1:
            x, y, _ = scipy.interpolate.CubicSpline(np.linspace(0, 1, len(line)), line)(along).T
            margin = np.minimum(np.minimum(x, WIDTH - x), np.minimum(y, HEIGHT - y))
            mask = ImageChops.lighter(mask, plate.strokes(x, y, along * np.clip(margin / 36 - 0.2, 0, 1)))
    return mask


def _ground(feet: np.ndarray, heights: np.ndarray, scale: float, slant: float, paths: Image.Image) -> Image.Image:
    """A pool of light under the formation, and a shadow under each joint. `feet` is where those fall, in pixels."""
    x, y, _ = feet.reshape(-1, 3).T
    floor = (y.min() + y.max()) / 2
    lights = [(WIDTH / 2, HEIGHT / 2, 460, 300, 17), (WIDTH / 2, floor, 390, 56 + 0.55 * np.ptp(y), 48)]
    radii = np.maximum(scale * (0.07 + 0.22 * heights.ravel()), plate.SOFT)
    shadow = plate.blots(x, y + 2, radii, radii * max(slant, 0.25), 0.55 * np.exp(-heights.ravel() / 0.12) + 0.03)
    glow = np.asarray(paths.reduce(plate.SOFT).filter(ImageFilter.GaussianBlur(1.8)))
    return plate.enlarged((3 + plate.blots(*np.transpose(lights))) * np.exp(-shadow) + 0.5 * glow)
