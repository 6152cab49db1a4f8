"""A recording's poster, in the manner of Marey's chronophotographs: one phrase, exposed again and again as it crosses
the plate from left to right."""

import io
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.interpolate import CubicSpline
from scipy.ndimage import uniform_filter1d

from dance_museum.figure.rendering import Sprite, draw, lit, skinned
from dance_museum.figure.sculpture import sculpt
from dance_museum.motion import INDEX, Body, quaternions

WIDTH, HEIGHT = 800, 600

_PHRASE_SECONDS = 3.0
_MOST_EXPOSURES = 7
_MARGIN = 44
_TALLEST = 430
_MOST_PIXELS_PER_METRE = 240
_ELEVATION = np.radians(9)
_THREE_QUARTER_VIEW = np.radians(30)
_EXTREMITIES = [INDEX[name] for name in ("left_hand_tip", "right_hand_tip", "left_toe_tip", "right_toe_tip")]
#: The picture is made in one channel, and then toned from the ground through bronze to ivory.
_TONES = {
    0: (13, 10, 8),
    14: (23, 19, 15),
    52: (58, 46, 36),
    120: (138, 106, 74),
    195: (216, 193, 160),
    255: (255, 248, 234),
}
_AMBER = (240, 168, 104)


@dataclass(frozen=True)
class _Layout:
    frames: np.ndarray
    #: Which of `frames` is printed brightest and in front.
    leading: int
    #: Turns the world to the viewer's axes: x to the right, y up, z nearer.
    view: np.ndarray
    #: Takes a turned point to pixels right, pixels down and nearness: `point * scale + shifts[frame]`.
    scale: np.ndarray
    shifts: np.ndarray
    floor: int


def poster(body: Body) -> bytes:
    """An 800 × 600 JPEG of the liveliest phrase of `body`."""
    phrase = _liveliest_phrase(body)
    layout = _lay_out(phrase)
    vertices, normals = (layout.view @ vectors for vectors in skinned(phrase, layout.frames))
    vertices = vertices * layout.scale[:, None] + layout.shifts[layout.frames, :, None]

    plate = _ground(layout.floor // 10 * 10).copy()
    points = phrase.positions @ layout.view.T * layout.scale + layout.shifts[:, None]
    remoteness = np.abs(np.arange(len(layout.frames)) - layout.leading)
    sprites = [draw(vertices[pose], lit(normals[pose]), sculpt().triangles) for pose in range(len(layout.frames))]
    strengths = np.where(remoteness, 0.28 + 0.44 * 0.68**remoteness, 1)
    _cast_shadows(plate, phrase, layout, points, strengths)
    for pose in np.argsort(-remoteness, kind="stable")[:-1]:
        _expose(plate, sprites[pose], strengths[pose])
    plate.putpalette(_palette())
    picture = plate.convert("RGB")
    if phrase.frames > 1:
        picture.paste(_AMBER, mask=_trails(points[:, _EXTREMITIES, :2]))
    leading = sprites[layout.leading]
    leading.shade.putpalette(_palette())
    picture.paste(leading.shade.convert("RGB"), leading.corner, leading.cover)

    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=84, optimize=True)
    return stream.getvalue()


def _liveliest_phrase(body: Body) -> Body:
    """The few seconds in which the limbs range furthest about the pelvis."""
    length = min(body.frames, max(1, round(_PHRASE_SECONDS * body.frame_rate)))
    limbs = (body.positions[:, [*_EXTREMITIES, INDEX["head_top"]]] - body.root[:, None]).reshape(body.frames, -1)
    spread = uniform_filter1d(limbs**2, length, axis=0) - uniform_filter1d(limbs, length, axis=0) ** 2
    start = int(spread.sum(axis=1)[length // 2 :][: body.frames - length + 1].argmax())
    return body.clip(start / body.frame_rate, (start + length) / body.frame_rate)


def _view(phrase: Body) -> np.ndarray:
    hips = (phrase.positions[:, INDEX["left_hip"]] - phrase.positions[:, INDEX["right_hip"]]).mean(axis=0)
    turn = quaternions.about((0, 1, 0), np.arctan2(hips[2], hips[0]) + _THREE_QUARTER_VIEW)
    rotation = quaternions.multiply(quaternions.about((1, 0, 0), _ELEVATION), turn)
    return quaternions.rotate(rotation, np.eye(3)).T.astype(np.float32)


def _lay_out(phrase: Body) -> _Layout:
    """The dancer's own travel is taken out and an even one put in, so that dances on the spot spread out too."""
    view = _view(phrase)
    centres = uniform_filter1d(phrase.positions.mean(axis=1), max(1, round(phrase.frame_rate / 3)), axis=0) * (1, 0, 1)
    seen = (phrase.positions - centres[:, None]) @ view.T
    breadth = float(np.median(np.ptp(seen[..., 0], axis=1)))
    count = min(phrase.frames, _MOST_EXPOSURES if breadth < 0.9 else _MOST_EXPOSURES - 2)
    frames, leading = _telling_poses(seen[..., :2], count)

    flesh = 0.07
    top, bottom = seen[..., 1].max() + flesh, min(seen[..., 1].min(), 0)
    lefts, rights = seen[frames, :, 0].min(axis=1) - flesh, seen[frames, :, 0].max(axis=1) + flesh
    places = np.arange(count)
    room = WIDTH - 2 * _MARGIN
    narrowest = np.ptp(np.add([lefts, rights], places * max(0.36, 0.42 * breadth)))
    scale = min(_MOST_PIXELS_PER_METRE, _TALLEST / (top - bottom), room / narrowest)
    earlier, later = np.triu_indices(count, 1)
    spacing = np.min((room / scale - rights[later] + lefts[earlier]) / (later - earlier), initial=1)
    slots = places * spacing
    slots -= ((lefts + slots).min() + (rights + slots).max()) / 2

    floor = round(0.49 * HEIGHT + scale * (top + bottom) / 2)
    scales = np.array([scale, -scale, 1], np.float32)
    shifts = -centres @ view.T * scales + (WIDTH / 2, floor, 0)
    travel = np.interp(np.arange(phrase.frames), frames, slots)
    shifts[:, 0] += scale * uniform_filter1d(travel, 5, mode="nearest")
    return _Layout(frames, leading, view, scales, shifts.astype(np.float32), floor)


def _telling_poses(seen: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """From each of `count` equal stretches, a frame with an open outline unlike those already taken."""
    openness = np.linalg.norm(seen[:, _EXTREMITIES] - seen.mean(axis=1, keepdims=True), axis=-1).mean(axis=1)
    openness += 0.5 * np.linalg.norm(seen - seen.mean(axis=0), axis=-1).mean(axis=1)
    unlike = np.full(len(seen), 0.3)
    frames = []
    for stretch in np.array_split(np.arange(len(seen)), count):
        middle = stretch[len(stretch) // 5 : len(stretch) - len(stretch) // 5]
        frames.append(middle[(openness + unlike)[middle].argmax()])
        unlike = np.minimum(unlike, np.linalg.norm(seen - seen[frames[-1]], axis=-1).mean(axis=1))
    return np.array(frames), int((openness[frames] - 0.05 * np.abs(np.arange(count) - count // 2)).argmax())


@cache
def _palette() -> bytes:
    channels = [np.interp(np.arange(256), list(_TONES), channel) for channel in zip(*_TONES.values(), strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8).tobytes()


@cache
def _ground(floor: int) -> Image.Image:
    """A glow on the back wall and a pool of light on the floor, which lies at row `floor`."""
    down, across = np.ogrid[:HEIGHT, -WIDTH // 2 : WIDTH // 2]
    wall = np.exp(-((across / 430) ** 2) - ((down - floor + 170) / 280) ** 2)
    pool = np.exp(-((across / 390) ** 2) - ((down - floor) / 52) ** 2)
    return Image.fromarray((3 + 21 * wall + 42 * pool).round().astype(np.uint8))


def _cast_shadows(plate: Image.Image, phrase: Body, layout: _Layout, points: np.ndarray, strengths: np.ndarray) -> None:
    """A blot on the floor under every point that is near it."""
    shrink = 4
    shadows = Image.new("L", (WIDTH // shrink, HEIGHT // shrink))
    pen = ImageDraw.Draw(shadows)
    heights = phrase.positions[layout.frames, :, 1]
    darkness = 230 * np.sqrt(strengths[:, None]) * np.exp(-heights / 0.6)
    across, down, _ = np.moveaxis(points[layout.frames], -1, 0)
    down = down - heights * layout.scale[1] * layout.view[1, 1] + 3
    radius = layout.scale[0] * (0.09 + 0.14 * heights)
    boxes = np.stack([across - radius, down - radius / 4, across + radius, down + radius / 4], axis=-1) / shrink
    for point in np.argsort(darkness, axis=None):
        pen.ellipse(boxes.reshape(-1, 4)[point].tolist(), int(min(darkness.flat[point], 255)))
    plate.paste(4, mask=shadows.filter(ImageFilter.GaussianBlur(1.3)).resize(plate.size, Image.Resampling.BILINEAR))


def _expose(plate: Image.Image, sprite: Sprite, strength: float) -> None:
    """Prints a fainter figure, through which those behind it still show."""
    levels = np.arange(256)
    shade = sprite.shade.point((levels * strength**0.6).astype(int).tolist())
    plate.paste(shade, sprite.corner, sprite.cover.point((levels * strength**0.5).astype(int).tolist()))


def _trails(paths: np.ndarray) -> Image.Image:
    """The glowing lines through `paths`, (frames, lines, 2) in pixels, as a mask. They fade in and out at the ends."""
    pieces, steps, enlarge = 40, 8, 2
    curves = enlarge * CubicSpline(np.linspace(0, 1, len(paths)), paths)(np.linspace(0, 1, pieces * steps + 1))
    lines = Image.new("L", (enlarge * WIDTH, enlarge * HEIGHT))
    pen = ImageDraw.Draw(lines)
    for piece in range(pieces):
        strength = min(1, (piece + 0.5) / 7, (pieces - piece - 0.5) / 4)
        for line in curves[piece * steps : (piece + 1) * steps + 1].swapaxes(0, 1):
            pen.line(line.ravel().tolist(), round(235 * strength), width=3)
    lines = lines.reduce(enlarge)
    glow = lines.reduce(4).filter(ImageFilter.GaussianBlur(1.6)).resize(lines.size, Image.Resampling.BILINEAR)
    glow.paste(255, mask=lines)
    return glow
