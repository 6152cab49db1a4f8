"""A scene as FBX and glTF hold it: a tree of objects, and clips of keyed curves that move them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

TRANSLATION, ROTATION, SCALE = range(3)
#: A "fixture" is a camera, a light, a marker or the like, which is never a part of a body.
Kind = Literal["bone", "empty", "mesh", "fixture"]


@dataclass(frozen=True, eq=False)
class SceneNode:
    name: str
    #: The index of any other node, or -1.
    parent: int
    kind: Kind
    #: Translation (3,), quaternion (4,) and scale (3,) on its parent, where no curve says otherwise.
    rest: Sequence[np.ndarray]
    #: Its axes in the world, as the columns of (3, 3), when a mesh was bound to it.
    bound: np.ndarray | None = None
    #: Its quaternion on its parent when the angles that an animator sets are all zero.
    neutral: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Curve:
    """`times` is (keys,) in seconds, never falling. `values` is (keys, 3), or (keys, 4) for quaternions."""

    times: np.ndarray
    values: np.ndarray
    stepped: bool = False
    #: For a cubic Hermite spline, the slopes into and out of each key, per second: (keys, 2, 3 or 4).
    slopes: np.ndarray | None = None
    #: (keys,), true where the file had no usable number and the key has been filled in.
    lost: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    #: By node, and by `TRANSLATION`, `ROTATION` or `SCALE`.
    curves: Mapping[tuple[int, int], Curve]
    #: What the file states, if anything: the rate of its timeline, and the seconds of it that the clip plays.
    frame_rate: float = 0.0
    span: tuple[float, float] | None = None
