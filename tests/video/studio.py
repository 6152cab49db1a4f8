"""Films of the museum's own figure, dressed so that the pose model takes it for a person."""

from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from dance_museum.figure.rendering import draw, mesh, skinned
from dance_museum.figure.skin import skin
from dance_museum.motion import JOINTS, Body, quaternions, space

SHIRTS = [(170, 40, 40), (40, 90, 170), (35, 35, 38), (60, 140, 80), (200, 170, 60)]
_GRAIN = 0.014


@dataclass(frozen=True)
class Camera:
    """Looks at `target` from `distance` metres. Degrees: `yaw` round the dancer, `pitch` above them, and `roll`."""

    size: tuple[int, int] = (480, 360)
    yaw: float = 0
    pitch: float = 5
    roll: float = 0
    distance: float = 4.5
    #: Metres that the picture's height spans at the target.
    span: float = 2.8
    target: tuple[float, float, float] = (0, 1, 0)

    def project(self, points):
        """From (..., 3) in the world to pixels across and down, and metres away."""
        turn = quaternions.from_euler((1, 0, 2), np.array([self.yaw, -self.pitch, self.roll]))
        x, y, z = np.moveaxis((points - self.target) @ quaternions.matrices(turn), -1, 0)
        away = np.maximum(self.distance - z, 0.1)
        scale = self.size[1] / self.span * self.distance / away
        return np.stack([self.size[0] / 2 + x * scale, self.size[1] / 2 - y * scale, away], axis=-1)


def _clothes(shirt):
    """A colour for each vertex, by where it lies on the figure as that was modelled."""
    figure = skin()
    modelled = figure.vertices
    x, y, z = modelled.T
    colours = np.tile(np.array([214, 160, 128.0]), (len(x), 1))
    colours[(y < 1.46) & (np.abs(x) < 0.36)] = shirt
    colours[(y < 0.98) & (np.abs(x) < 0.36)] = (50, 58, 84)
    colours[y < 0.09] = (30, 28, 28)
    colours[(y > 1.53) & (y - 0.9 * z > 1.6)] = (40, 28, 20)
    colours[(np.hypot(np.abs(x) - 0.032, y - 1.615) < 0.014) & (z > 0.04)] = (30, 24, 24)
    colours[(np.hypot(x / 2.4, y - 1.548) < 0.009) & (z > 0.04)] = (150, 70, 70)
    return modelled, colours


class Dancer:
    def __init__(self, body: Body, shirt=SHIRTS[0], place=(0, 0, 0)):
        self.body, self.place, self._mesh = body, np.array(place, np.float32), mesh(_GRAIN)
        modelled, colours = _clothes(shirt)
        merged = self._mesh.vertices.reshape(len(JOINTS), 4, -1).sum(axis=0)[:3].T
        self._colours = colours[KDTree(modelled).query(merged)[1]].T / 255

    def paint(self, picture, camera, time):
        frame = min(round(time * self.body.frame_rate), self.body.frames - 1)
        (vertices,), (normals,) = skinned(self._mesh, self.body, np.array([frame]))
        seen = (camera.project(vertices.T + self.place) * (1, 1, -1)).T.astype(np.float32)
        if np.ptp(seen[:2], axis=1).max() > 4 * max(camera.size):
            return
        yaw = np.radians(camera.yaw + 25)
        light = 0.55 + 0.45 * (np.array([0.8 * np.sin(yaw), 0.6, 0.8 * np.cos(yaw)]) @ normals).clip(-0.3, 1)
        bands = [draw(seen, (light * band).astype(np.float32), self._mesh.corners, 1) for band in self._colours]
        picture.paste(Image.merge("RGB", [band.light for band in bands]), bands[0].corner, bands[0].coverage)


def room(camera, wall=(205, 200, 190)):
    """A floor of boards, and posts round it, by which a moving camera can be told."""
    picture = Image.new("RGB", camera.size, (150, 125, 100))
    pen = ImageDraw.Draw(picture)
    turns, up = np.linspace(0, 2 * np.pi, 41), np.array([0, 1, 0])
    ring = np.stack([7 * np.sin(turns), 0 * turns, 7 * np.cos(turns)], axis=-1)
    for number, ends in enumerate(np.stack([ring[:-1], ring[1:]], axis=1)):
        for corners, shade in (
            ([*ends, (0, 0, 0)], (150 + 9 * (number % 2), 125, 100)),
            ([*ends, *(ends[::-1] + 20 * up)], wall),
            ([*ends, *(ends[::-1] + (1 + number * 7 % 5 / 2) * up)], [part - 14 * (number * 3 % 4) for part in wall]),
        ):
            seen = camera.project(np.array(corners, float))
            if seen[:, 2].min() > 1:
                pen.polygon(seen[:, :2].ravel().tolist(), tuple(shade))
    return picture


def scene(dancers, seconds, camera=None, rate=12, wall=(205, 200, 190)):
    """The pictures of one shot. `camera` may be a function of the time."""
    for time in np.arange(round(seconds * rate)) / rate:
        now = camera(time) if callable(camera) else camera or Camera()
        picture = room(now, wall)
        for dancer in sorted(dancers, key=lambda each: -now.project(each.body.root[0] + each.place)[2]):
            dancer.paint(picture, now, time)
        yield picture


def write_film(path, pictures, rate=12, codec="libx264", rotation=0, times=None):
    """With `rotation`, the frames are stored on their side, as a phone does. `times` makes the rate variable."""
    options = {
        "libx264": {"preset": "veryfast", "crf": "20"},
        "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    }.get(codec, {"deadline": "realtime", "cpu-used": "8", "b": "1M"})
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, options=options)
        encoder = stream.codec_context
        encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 6000), 1
        if rotation:
            stream.set_display_rotation(rotation)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_image(picture.rotate(-rotation, expand=True))
            if not number:
                encoder.width, encoder.height = frame.width, frame.height
            frame.time_base = encoder.time_base
            frame.pts = round(6000 * (number / rate if times is None else times[number]))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def random_trial(body, seed, seconds=3):
    """A stretch of a dance that starts over the origin, and a camera and a frame rate such as people film it with."""
    random = np.random.default_rng(seed)
    start = round(random.uniform(0, max(body.duration - seconds, 0)) * body.frame_rate) / body.frame_rate
    part = space.centred(body.clip(start, start + seconds))
    low, high = part.root.min(axis=0), part.root.max(axis=0)
    travel = float(np.hypot(*(high - low)[::2]))
    camera = Camera(
        yaw=random.normal(0, 25) if random.random() < 0.8 else random.uniform(-180, 180),
        pitch=random.uniform(-5, 18),
        roll=random.normal(0, 3),
        distance=random.uniform(3, 7) + travel / 2,
        span=random.uniform(2.5, 3.6) + travel / 2,
        target=((low[0] + high[0]) / 2 + random.normal(0, 0.25), 1, (low[2] + high[2]) / 2),
    )
    return start, part, camera, int(random.choice([12, 24]))
