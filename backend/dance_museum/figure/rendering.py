"""Draws the sculpted figure without a graphics card: skinning and a scanline rasterizer on whole arrays."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image
from scipy import sparse

from dance_museum.figure.skin import skin
from dance_museum.motion import JOINTS, Body, quaternions

_SHADE_BITS = 18
_DARKEST, _BRIGHTEST = 2 << _SHADE_BITS - 8, 254 << _SHADE_BITS - 8


@dataclass(frozen=True)
class Sprite:
    """A drawn figure: its light on black, how much of each pixel it covers, and its top left corner in the picture."""

    light: Image.Image
    coverage: Image.Image
    corner: tuple[int, int]


@dataclass(frozen=True)
class Mesh:
    """Vertices and normals are multiplied by each joint's weight, (joints * 4, n), so that skinning is one product."""

    vertices: np.ndarray
    normals: np.ndarray
    #: (3, triangles).
    corners: np.ndarray


@cache
def mesh(grain: float) -> Mesh:
    """The figure with those vertices merged that share a cube of `grain` metres and face alike (after Rossignac and
    Borrel 1993)."""
    figure = skin()
    weights = np.zeros((len(figure.vertices), len(JOINTS)), np.float32)
    np.add.at(weights, (np.arange(len(weights))[:, None], figure.joints), figure.weights)
    cells = np.hstack([np.floor(figure.vertices / grain), figure.normals > 0]).astype(int)
    _, merged, sizes = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    mean = sparse.csr_array((1 / sizes[merged], (merged, np.arange(len(merged)))))

    def weighted(vectors: np.ndarray, last: int) -> np.ndarray:
        products = weights[:, :, None] * np.insert(vectors, 3, last, axis=1)[:, None]
        return np.ascontiguousarray((mean @ products.reshape(len(weights), -1)).T, np.float32)

    triangles = merged[figure.triangles]
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return Mesh(weighted(figure.vertices, 1), weighted(figure.normals, 0), triangles[whole].T.copy())


def skinned(figure: Mesh, body: Body, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The figure's vertices and unit normals in the world at `frames`, each (frames, 3, vertices)."""
    joints = np.empty((len(frames), len(JOINTS), 3, 4), np.float32)
    joints[..., :3] = quaternions.matrices(body.rotations[frames])
    joints[..., 3] = body.positions[frames, : len(JOINTS)]
    matrices = (joints @ skin().inverse_bind()).swapaxes(1, 2).reshape(3 * len(frames), -1)
    vertices, normals = ((matrices @ part).reshape(len(frames), 3, -1) for part in (figure.vertices, figure.normals))
    return vertices, normals / (np.sqrt((normals**2).sum(axis=1, keepdims=True)) + 1e-6)


def draw(vertices: np.ndarray, brightness: np.ndarray, corners: np.ndarray, samples: int) -> Sprite:
    """Gouraud-shades the triangles that face the viewer, at `samples` × `samples` points to a pixel.

    `vertices` is (3, vertices): pixels to the right, pixels down, and nearness in any unit. `brightness` runs from 0
    to 1. A triangle is given one depth throughout, which is exact enough for a fine mesh.
    """
    corner = np.floor(vertices[:2].min(axis=1)) - 1
    width, height = (np.ceil(vertices[:2].max(axis=1)) + 1 - corner).astype(int) * samples
    across, down = (vertices[:2] - corner[:, None]) * samples - 0.5
    nearness = 1 + (vertices[2] - vertices[2].min()) * (1300 / (np.ptp(vertices[2]) + 1e-6))

    x, y = across.take(corners), down.take(corners)
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    front = np.flatnonzero(area < -1e-3)
    corners, x, y, area = corners.take(front, axis=1), x.take(front, axis=1), y.take(front, axis=1), area[front]
    shade = _DARKEST + (_BRIGHTEST - _DARKEST) * brightness.take(corners)
    per_column = ((shade[1] - shade[0]) * (y[2] - y[0]) - (shade[2] - shade[0]) * (y[1] - y[0])) / area
    per_row = ((shade[2] - shade[0]) * (x[1] - x[0]) - (shade[1] - shade[0]) * (x[2] - x[0])) / area
    depth = nearness.take(corners).sum(axis=0).astype(np.int32) << _SHADE_BITS

    top = np.ceil(y.min(axis=0))
    triangle, row = _runs(np.ceil(y.max(axis=0)) - top)
    row = row.astype(np.float32) + top.take(triangle)
    left, right = _spans(x, y, triangle, row)
    per_column = per_column.take(triangle)
    first = shade[0].take(triangle) + (left - x[0].take(triangle)) * per_column
    first += (row - y[0].take(triangle)) * per_row.take(triangle)
    # Across a sliver the shade changes so fast that rounding could carry it out of range.
    first, per_column = first.clip(_DARKEST, _BRIGHTEST), per_column.clip(-_BRIGHTEST, _BRIGHTEST)

    # Depth in the high bits and shade in the low ones: the greatest value that falls on a pixel is the nearest.
    span, column = _runs(right - left)
    value = per_column.astype(np.int32).take(span)
    value *= column
    value += (depth.take(triangle) + first.astype(np.int32)).take(span)
    pixel = (row.astype(np.intp) * width + left.astype(np.intp)).take(span)
    pixel += column
    nearest = np.zeros(height * width, np.int32)
    np.maximum.at(nearest, pixel, value)
    nearest >>= _SHADE_BITS - 8
    shades = nearest.astype(np.uint8).reshape(height, width)
    cover = (shades > 0).view(np.uint8) * np.uint8(255)
    light, coverage = (Image.fromarray(band).reduce(samples) for band in (shades, cover))
    return Sprite(light, coverage, (int(corner[0]), int(corner[1])))


def _runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each element's run, and its place in it."""
    lengths = np.maximum(lengths, 0).astype(np.int32)
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run), dtype=np.int32) - (np.cumsum(lengths, dtype=np.int32) - lengths).take(run)


def _spans(x: np.ndarray, y: np.ndarray, triangle: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first column of each row inside its triangle, and the first past it."""
    left, right = np.zeros_like(row), np.full_like(row, np.inf)
    for start, end in ((0, 1), (1, 2), (2, 0)):
        # Measured from its upper end, an edge falls on the same columns for both triangles that share it.
        falls = y[end] > y[start]
        top_x, top_y = np.where(falls, x[start], x[end]), np.minimum(y[start], y[end])
        level = y[end] == y[start]
        slope = (x[end] - x[start]) / np.where(level, 1, y[end] - y[start])
        crossing = top_x.take(triangle) + (row - top_y.take(triangle)) * slope.take(triangle)
        far = np.float32(1e9)
        np.maximum(left, crossing - (far * ~falls).take(triangle), out=left)
        np.minimum(right, crossing + (far * (falls | level)).take(triangle), out=right)
    return np.ceil(left), np.ceil(right)
