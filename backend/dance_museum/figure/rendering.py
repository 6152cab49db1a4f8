"""Draws the sculpted figure without a graphics card: skinning, lighting and a scanline rasterizer on whole arrays."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from dance_museum.figure.sculpture import sculpt
from dance_museum.motion import JOINTS, Body, quaternions

_SUPERSAMPLING = 2
_KEY_LIGHT = np.array([0.5, 0.62, 0.6], np.float32)
_RIM_LIGHT = np.array([-0.85, 0.3, -0.43], np.float32)
_SHADE_BITS = 18


@dataclass(frozen=True)
class Sprite:
    """A drawn figure: its brightness, how much of each pixel it covers, and its top left corner in the picture."""

    shade: Image.Image
    cover: Image.Image
    corner: tuple[int, int]


def skinned(body: Body, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The figure's vertices and normals in the world at `frames`, each (frames, 3, vertices)."""
    joints = np.empty((len(frames), len(JOINTS), 3, 4), np.float32)
    joints[..., :3] = quaternions.rotate(body.rotations[frames, :, None], np.eye(3)).swapaxes(-1, -2)
    joints[..., 3] = body.positions[frames, : len(JOINTS)]
    matrices = (joints @ sculpt().inverse_bind.astype(np.float32)).swapaxes(1, 2).reshape(3 * len(frames), -1)
    vertices, normals = ((matrices @ weighted).reshape(len(frames), 3, -1) for weighted in _weighted())
    return vertices, normals


@cache
def _weighted() -> list[np.ndarray]:
    """Vertices and normals times each joint's weight, (joints * 4, vertices), which makes skinning one product."""
    figure = sculpt()
    weights = np.zeros((len(JOINTS), len(figure.vertices)), np.float32)
    np.add.at(weights, (figure.joints, np.arange(len(figure.vertices))[:, None]), figure.weights)
    return [
        (weights[:, None] * np.insert(vectors, 3, last, axis=1).T).reshape(4 * len(JOINTS), -1).astype(np.float32)
        for vectors, last in ((figure.vertices, 1), (figure.normals, 0))
    ]


def lit(normals: np.ndarray) -> np.ndarray:
    """Brightness from 0 to 1 for normals (3, vertices) with x to the right, y up and z towards the viewer."""
    normals = normals / np.maximum(np.sqrt((normals**2).sum(axis=0)), 1e-6)
    key = np.maximum(_KEY_LIGHT @ normals + 0.35, 0) / 1.35
    rim = np.maximum(_RIM_LIGHT @ normals, 0) ** 2
    return np.minimum(0.27 + 0.73 * key + 0.6 * rim, 1)


def draw(vertices: np.ndarray, brightness: np.ndarray, triangles: np.ndarray) -> Sprite:
    """Gouraud-shades the triangles that face the viewer.

    `vertices` is (3, vertices): pixels to the right, pixels down, and nearness in any unit. A triangle is given one
    depth throughout, which is exact enough for a fine mesh.
    """
    corner = np.floor(vertices[:2].min(axis=1)) - 1
    width, height = (np.ceil(vertices[:2].max(axis=1)) + 1 - corner).astype(int) * _SUPERSAMPLING
    across, down = (vertices[:2] - corner[:, None]) * _SUPERSAMPLING - 0.5
    nearness = 1 + (vertices[2] - vertices[2].min()) * (1300 / (np.ptp(vertices[2]) + 1e-6))

    corners = np.ascontiguousarray(triangles.T, np.intp)
    x, y = across[corners], down[corners]
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    front = np.flatnonzero(area < -1e-3)
    corners, x, y, area = corners.take(front, axis=1), x.take(front, axis=1), y.take(front, axis=1), area[front]
    shade = (4 + 247 * brightness[corners]) * 2 ** (_SHADE_BITS - 8)
    per_column = ((shade[1] - shade[0]) * (y[2] - y[0]) - (shade[2] - shade[0]) * (y[1] - y[0])) / area
    per_row = ((shade[2] - shade[0]) * (x[1] - x[0]) - (shade[1] - shade[0]) * (x[2] - x[0])) / area
    depth = nearness[corners].sum(axis=0).astype(np.int32) << _SHADE_BITS

    top = np.ceil(y.min(axis=0))
    triangle, row = _runs(np.ceil(y.max(axis=0)) - top)
    row = row.astype(np.float32) + top[triangle]
    left, right = _spans(x, y, triangle, row)
    first = shade[0][triangle] + (left - x[0][triangle]) * per_column[triangle]
    first += (row - y[0][triangle]) * per_row[triangle]

    # Depth in the high bits and shade in the low ones: the greatest value that falls on a pixel is the nearest.
    span, column = _runs(right - left)
    value = (depth[triangle] + first.astype(np.int32))[span] + per_column.astype(np.int32)[triangle][span] * column
    pixel = (row.astype(np.intp) * width + left.astype(np.intp))[span] + column
    nearest = np.zeros(height * width, np.int32)
    np.maximum.at(nearest, pixel, value)
    shades = (nearest >> (_SHADE_BITS - 8)).astype(np.uint8).reshape(height, width)
    cover = (shades > 0).view(np.uint8) * np.uint8(255)
    reduced = Image.merge("La", [Image.fromarray(band).reduce(_SUPERSAMPLING) for band in (shades, cover)])
    shade_band, cover_band = reduced.convert("LA").split()
    return Sprite(shade_band, cover_band, (int(corner[0]), int(corner[1])))


def _runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each element's run, and its place in it."""
    lengths = np.maximum(lengths, 0).astype(np.int32)
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run), dtype=np.int32) - (np.cumsum(lengths, dtype=np.int32) - lengths)[run]


def _spans(x: np.ndarray, y: np.ndarray, triangle: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first column of each row inside its triangle, and the first past it."""
    left, right = np.zeros_like(row), np.full_like(row, np.inf)
    for start, end in ((0, 1), (1, 2), (2, 0)):
        # Measured from its upper end, an edge falls on the same columns for both triangles that share it.
        falls = y[end] > y[start]
        top_x, top_y = np.where(falls, x[start], x[end]), np.minimum(y[start], y[end])
        level = y[end] == y[start]
        slope = (x[end] - x[start]) / np.where(level, 1, y[end] - y[start])
        crossing = top_x[triangle] + (row - top_y[triangle]) * slope[triangle]
        far = np.float32(1e9)
        np.maximum(left, crossing - (far * ~falls)[triangle], out=left)
        np.minimum(right, crossing + (far * (falls | level))[triangle], out=right)
    return np.ceil(left), np.ceil(right)
