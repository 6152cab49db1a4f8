"""The dancer's figure: one smooth skin over the standard body.

The forms of `anatomy` are blended as a signed distance field, whose surface is meshed with surface nets (Gibson 1998).
That takes too long for a request, so the result is kept as `skin.FILE`. To write it again:

    python -m dance_museum.figure.sculpture
"""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.interpolate import PchipInterpolator
from scipy.special import expit

from dance_museum.figure.anatomy import FORMS, STANCE, Form
from dance_museum.figure.skin import FILE, Skin
from dance_museum.motion import quaternions
from dance_museum.motion.body import INDEX, JOINTS, OFFSETS, TWINS, Body

_FLIP = np.array([-1, 1, 1], np.float32)
#: Metres from a form beyond which it affects nothing.
_REACH = 0.06
_INFLUENCES = 4


def sculpt() -> Skin:
    vertices, triangles = _surface_net()
    edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).T
    touching = sparse.csr_array((np.ones(edges.shape[1], np.float32), tuple(edges)))
    average = sparse.diags_array(1 / touching.sum(axis=1)) @ touching
    for _ in range(3):
        vertices = (vertices + average @ vertices) / 2
        vertices -= _distance(vertices)[:, None] * _normals(vertices)

    normals = average @ (average @ _normals(vertices))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)

    shares = _shares(vertices)
    for _ in range(12):
        shares = average @ shares
    joints = np.argsort(-shares, axis=1, kind="stable")[:, :_INFLUENCES]
    weights = np.take_along_axis(shares, joints, axis=1)
    weights[weights < 0.01] = 0
    joints[weights == 0] = 0

    weights /= weights.sum(axis=1, keepdims=True)

    # How much of the room a vertex sees is judged by how freely one can step away from it.
    openness = np.clip(_distance(vertices + 0.025 * normals) / 0.025, 0, 1)[:, None]
    positions, rotations = _stance().positions[0, : len(JOINTS)], _stance().rotations[0]
    return Skin(vertices, normals, openness, joints.astype(np.uint8), weights, triangles, positions, rotations)


@cache
def _stance(lowered: bool = True) -> Body:
    degrees = [STANCE.get(name.partition("_")[2], 0) * (-1 if name.startswith("right") else 1) for name in JOINTS]
    rotations = quaternions.about((0, 0, 1), np.radians(degrees) * lowered)
    return Body(OFFSETS[:1], rotations[None].astype(np.float32))


def _at_rest(form: Form, points: np.ndarray) -> np.ndarray:
    """Points near a form in the stance, moved with it to the body at rest."""
    joint = INDEX[form.joints[0]]
    turn = quaternions.rotate(_stance().rotations[0, joint], np.eye(3, dtype=np.float32))
    return (points - _stance().positions[0, joint]) @ turn.T + _stance(lowered=False).positions[0, joint]


def _sides(form: Form, points: np.ndarray) -> list[np.ndarray]:
    """The points as the form sees them, and as its twin does."""
    return [_at_rest(form, seen) for seen in ((points, points * _FLIP) if form.sections[0][0] else (points,))]


def _axis(form: Form) -> int:
    return int(np.ptp(np.array(form.sections)[:, :3], axis=0).argmax())


def _form_distance(form: Form, points: np.ndarray) -> np.ndarray:
    sections = np.array(form.sections, np.float32)
    centres, radii = np.hsplit(sections, 2)
    near = np.all((points > (centres - radii).min(0) - _REACH) & (points < (centres + radii).max(0) + _REACH), axis=1)
    if len(sections) > 1:
        sections = sections[sections[:, _axis(form)].argsort()]
        stations = sections[:, _axis(form)]
        sections = PchipInterpolator(stations, sections)(points[near, _axis(form)].clip(stations[0], stations[-1]))
    centres, radii = np.hsplit(sections, 2)
    scaled = (points[near] - centres) / radii
    level = np.linalg.norm(scaled, axis=1)
    distance = np.full(len(points), 2 * _REACH, np.float32)
    distance[near] = (level - 1) * (level + 1e-9) / (np.linalg.norm(scaled / radii, axis=1) + 1e-7)
    return distance


def _shares(vertices: np.ndarray) -> np.ndarray:
    """How much each vertex belongs to each joint, (n, 21): to the nearest forms, and along them to their joints."""
    shares = np.zeros((len(vertices), len(JOINTS)), np.float32)
    for form in FORMS:
        axis, chain = _axis(form), np.array([INDEX[joint] for joint in form.joints])
        direction = np.sign(form.sections[-1][axis] - form.sections[0][axis])
        softness = 0.2 * min(section[3] for section in form.sections)
        for points, joints in zip(_sides(form, vertices), (chain, TWINS[chain]), strict=False):
            beyond = direction * (points[:, [axis]] - _stance(lowered=False).positions[0, chain[1:], axis])
            along = -np.diff(expit(beyond / softness), prepend=1, append=0)
            shares[:, joints] += np.exp(-_form_distance(form, points) / 0.008)[:, None] * along
    return shares / shares.sum(axis=1, keepdims=True)


def _melt(first: np.ndarray, second: np.ndarray, blend: float) -> np.ndarray:
    return np.minimum(first, second) - np.maximum(blend - np.abs(first - second), 0) ** 2 / (4 * blend)


def _distance(points: np.ndarray) -> np.ndarray:
    """Roughly how far each of (n, 3) points is outside the skin, up to `_REACH`."""
    skin = np.full(len(points), 2 * _REACH, np.float32)
    for form in FORMS:
        left, *right = (_form_distance(form, seen) for seen in _sides(form, points))
        skin = _melt(skin, _melt(left, right[0], 0.01) if right else left, form.blend)
    return skin


def _normals(points: np.ndarray) -> np.ndarray:
    corners = np.array([(1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1)], np.float32)
    slope = _distance((points[:, None] + 0.002 * corners).reshape(-1, 3)).reshape(-1, 4) @ corners
    return slope / np.linalg.norm(slope, axis=1, keepdims=True)


def _planes(*stretches: tuple[float, float, float]) -> np.ndarray:
    return np.concatenate([np.arange(*stretch, dtype=np.float32) for stretch in stretches])


def _surface_net() -> tuple[np.ndarray, np.ndarray]:
    """One vertex in each cell that the skin passes through, and two triangles round each edge that it cuts."""
    # The grid is finest at the face, hands and feet.
    half = _planes((0.0045, 0.045, 0.009), (0.056, 0.5, 0.017), (0.511, 0.74, 0.0105))
    heights = _planes((-0.02, 0.1, 0.011), (0.105, 0.88, 0.027), (0.88, 1.08, 0.0125), (1.085, 1.5, 0.018))
    heights = np.concatenate([heights, _planes((1.51, 1.74, 0.0105))])
    depths = _planes((-0.14, 0.22, 0.0135))
    grid = np.stack(np.meshgrid(np.concatenate([-half[::-1], half]), heights, depths, indexing="ij"), axis=-1)
    left = _distance(grid[len(half) :].reshape(-1, 3)).reshape(len(half), len(heights), len(depths))
    field = np.concatenate([left[::-1], left])

    quads, crossings = [], []
    for axis in range(3):
        step, across, up = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        cut = np.argwhere(np.diff(field < 0, axis=axis))
        here, there = tuple(cut.T), tuple((cut + step).T)
        share = field[here] / (field[here] - field[there])
        crossings.append(grid[here] + share[:, None] * (grid[there] - grid[here]))
        around = cut[:, None] - np.array([across + up, up, 0 * up, across])
        cells = np.ravel_multi_index(tuple(np.moveaxis(around, -1, 0)), field.shape)
        quads.append(np.where(field[here][:, None] < 0, cells, cells[:, ::-1]))

    cells, corners = np.unique(np.concatenate(quads), return_inverse=True)
    vertices = np.zeros((len(cells), 3), np.float32)
    np.add.at(vertices, corners, np.concatenate(crossings)[:, None])
    vertices /= np.bincount(corners.ravel())[:, None]
    return vertices, np.concatenate([corners[:, [0, 1, 2]], corners[:, [0, 2, 3]]]).astype(np.uint32)


if __name__ == "__main__":
    FILE.write_bytes(sculpt().to_bytes())
