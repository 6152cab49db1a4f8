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

from dance_museum.figure.anatomy import FORMS, SPREAD_HAND, STANCE, Form
from dance_museum.figure.skin import FILE, Skin, strongest
from dance_museum.motion import quaternions
from dance_museum.motion.body import JOINTS, OFFSETS, Body
from dance_museum.motion.hands.armature import FINGERED, bends
from dance_museum.motion.hands.standard import SIDED

_FLIP = np.array([-1, 1, 1], np.float32)
#: Metres from a form beyond which it affects nothing.
_REACH = 0.06
#: Metres from the midline, in the stance, at which the forearm begins to be meshed more finely and the hand begins.
_FOREARM, _HAND = 0.45, 0.57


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
    pace = np.where(_in_hand(vertices), 0.2, 1)
    for _ in range(12):
        shares += pace * (average @ shares - shares)

    # How much of the room a vertex sees is judged by how freely one can step away from it.
    step = np.where(_in_hand(vertices), 0.006, 0.025)
    openness = np.clip(_distance(vertices + step * normals)[:, None] / step, 0, 1)
    rotations, positions = _stance()
    return Skin(vertices, normals, openness, *strongest(shares), triangles, positions[: FINGERED.joints], rotations)


def _in_hand(vertices: np.ndarray) -> np.ndarray:
    return np.abs(vertices[:, :1]) > _HAND


@cache
def _stance() -> tuple[np.ndarray, np.ndarray]:
    """The world rotations and positions of `FINGERED` as it is modelled."""
    degrees = [STANCE.get(name.partition("_")[2], 0) * (-1 if name.startswith("right") else 1) for name in JOINTS]
    rotations = quaternions.about((0, 0, 1), np.radians(degrees))
    local = Body(OFFSETS[:1], rotations[None].astype(np.float32)).local_rotations()[0]
    return FINGERED.posed(np.concatenate([local, bends(SPREAD_HAND * SIDED)]))


@cache
def _rest() -> np.ndarray:
    return FINGERED.posed(np.tile(np.array([0, 0, 0, 1], np.float32), (FINGERED.joints, 1)))[1]


def _at_rest(form: Form, points: np.ndarray) -> np.ndarray:
    """Points near a form in the stance, moved with it to the body at rest."""
    joint, (rotations, positions) = FINGERED.names.index(form.joints[0]), _stance()
    turn = quaternions.rotate(rotations[joint], np.eye(3, dtype=np.float32))
    return (points - positions[joint]) @ turn.T + _rest()[joint]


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
    """How much each vertex belongs to each joint, (n, 51): to the nearest forms, and along them to their joints."""
    shares = np.zeros((len(vertices), FINGERED.joints), np.float32)
    falloff = np.where(_in_hand(vertices), 0.003, 0.008)
    for form in FORMS:
        axis = _axis(form)
        chain, twins = (
            [FINGERED.names.index(joint.replace("left", side)) for joint in form.joints] for side in ("left", "right")
        )
        direction = np.sign(form.sections[-1][axis] - form.sections[0][axis])
        softness = 0.2 * min(section[3] for section in form.sections)
        for points, joints in zip(_sides(form, vertices), (chain, twins), strict=False):
            beyond = direction * (points[:, [axis]] - _rest()[chain[1:], axis])
            along = -np.diff(expit(beyond / softness), prepend=1, append=0)
            shares[:, joints] += np.exp(-_form_distance(form, points)[:, None] / falloff) * along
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


def _grid() -> np.ndarray:
    """The corners of the cells on the figure's left, (x, y, z, 3). They are finest at the face, hands and feet."""
    half = _planes((0.0045, 0.045, 0.009), (0.056, 0.5, 0.017), (0.511, 0.575, 0.0105), (0.581, 0.72, 0.0058))
    heights = _planes((-0.02, 0.1, 0.011), (0.105, 0.88, 0.027), (0.88, 1.08, 0.0125), (1.085, 1.5, 0.018))
    heights = np.concatenate([heights, _planes((1.51, 1.74, 0.0105))])
    depths = _planes((-0.2075, 0.3, 0.0135))
    x, y, z = np.meshgrid(half, heights, depths, indexing="ij")
    # Only the arm reaches so far out, so there the whole grid can close in on it.
    close = np.clip((x - _FOREARM) / (_HAND + 0.02 - _FOREARM), 0, 1)
    rows = np.arange(len(heights), dtype=np.float32)[:, None] - int(np.searchsorted(heights, 1.08))
    return np.stack([x, y + close * (1.08 + 0.0058 * rows - y), z * (1 - 0.62 * close)], axis=-1)


def _surface_net() -> tuple[np.ndarray, np.ndarray]:
    """One vertex in each cell that the skin passes through, and two triangles round each edge that it cuts."""
    half = _grid()
    left = _distance(half.reshape(-1, 3)).reshape(half.shape[:3])
    grid, field = np.concatenate([half[::-1] * _FLIP, half]), np.concatenate([left[::-1], left])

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
