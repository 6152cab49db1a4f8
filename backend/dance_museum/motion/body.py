"""The standard body: one 1.72 m skeleton that every capture is retargeted to.

Units are metres. +Y is up and the floor is y = 0. At rest the body stands in a T-pose, palms down, facing +Z, with its
left side towards +X.
"""

import io
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.limits import check_frame_rate
from dance_museum.motion.resampling import resample

FRAME_RATE = 24.0
SIDES = ("left", "right")
#: The wrist, then four points from base to tip of each digit, from the thumb to the little finger.
HAND_POINTS = 21

_Bone = tuple[str, str | None, tuple[float, float, float]]


def _both_sides(*bones: tuple[str, str, tuple[float, float, float]]) -> list[_Bone]:
    return [
        (f"{side}_{name}", parent if parent in ("pelvis", "chest") else f"{side}_{parent}", (sign * x, y, z))
        for side, sign in (("left", 1), ("right", -1))
        for name, parent, (x, y, z) in bones
    ]


_JOINTS: list[_Bone] = [
    ("pelvis", None, (0, 0.96, 0)),
    ("spine", "pelvis", (0, 0.12, 0)),
    ("chest", "spine", (0, 0.16, 0)),
    ("neck", "chest", (0, 0.21, 0)),
    ("head", "neck", (0, 0.09, 0)),
    *_both_sides(
        ("collar", "chest", (0.03, 0.16, 0)),
        ("shoulder", "collar", (0.145, 0, 0)),
        ("elbow", "shoulder", (0.28, 0, 0)),
        ("wrist", "elbow", (0.25, 0, 0)),
    ),
    *_both_sides(
        ("hip", "pelvis", (0.09, -0.06, 0)),
        ("knee", "hip", (0, -0.42, 0)),
        ("ankle", "knee", (0, -0.40, 0)),
        ("toe", "ankle", (0, -0.06, 0.13)),
    ),
]
_TIPS: list[_Bone] = [
    ("head_top", "head", (0, 0.18, 0)),
    *_both_sides(("hand_tip", "wrist", (0.17, 0, 0)), ("toe_tip", "toe", (0, 0, 0.06))),
]

#: The 21 joints that rotate, parents first. A toe is the ball of the foot.
JOINTS = tuple(name for name, _, _ in _JOINTS)
#: The joints, then the five tips of head, hands and feet.
POINTS = JOINTS + tuple(name for name, _, _ in _TIPS)
INDEX = {name: index for index, name in enumerate(POINTS)}
#: For each point, its parent's index; -1 for the pelvis.
PARENTS = np.array([INDEX[parent] if parent else -1 for _, parent, _ in _JOINTS + _TIPS])
#: For each point, its place relative to its parent at rest; the pelvis's is relative to the floor.
OFFSETS = np.array([offset for _, _, offset in _JOINTS + _TIPS], np.float32)

_OTHER_SIDE = {"left": "right", "right": "left"}
#: For each point, the index of its twin on the other side (its own on the midline).
TWINS = np.array([INDEX["_".join(_OTHER_SIDE.get(part, part) for part in name.split("_"))] for name in POINTS])


def pair(name: str) -> list[int]:
    """The indices of the left and the right point of a name without its side, such as "knee"."""
    return [INDEX[f"{side}_{name}"] for side in SIDES]


@dataclass(frozen=True)
class Placement:
    """Where a body stood in its capture, so that the dancers of one performance can share their space again.

    A point p of the body lies at `scale * turn(p, heading) + (x, 0, z)`, in the capture's units with +Y made up.
    `heading` is in radians about +Y.
    """

    x: float = 0.0
    z: float = 0.0
    heading: float = 0.0
    scale: float = 1.0


@dataclass(frozen=True, eq=False)
class Body:
    """A dance on the standard body.

    `root` is the pelvis's position, (frames, 3). `rotations` turns each joint from rest to its orientation in the
    world (not relative to its parent), as quaternions (frames, 21, 4) in x, y, z, w order.

    `hands` is (frames, 2, `HAND_POINTS`, 3), left then right: the standard hand's points in its wrist's own axes, NaN
    where a hand was not seen. It is kept in half precision, which is good to 0.1 mm. `confidence` is how sure the
    source was of each joint, (frames, 21) from 0 to 1. Either is None if the source did not record it.
    """

    root: np.ndarray
    rotations: np.ndarray
    frame_rate: float = FRAME_RATE
    placement: Placement = field(default_factory=Placement)
    hands: np.ndarray | None = None
    confidence: np.ndarray | None = None

    def __post_init__(self) -> None:
        frames = len(self.root)
        if self.root.shape != (frames, 3) or self.rotations.shape != (frames, len(JOINTS), 4):
            raise ValueError(
                f"expected root (frames, 3) and rotations (frames, {len(JOINTS)}, 4), "
                f"got {self.root.shape} and {self.rotations.shape}"
            )
        check_tracks(self.hands, self.confidence, frames, len(JOINTS))

    @property
    def frames(self) -> int:
        return len(self.root)

    @property
    def duration(self) -> float:
        return self.frames / self.frame_rate

    @cached_property
    def positions(self) -> np.ndarray:
        """World positions of `POINTS`, (frames, 26, 3)."""
        positions = np.empty((self.frames, len(POINTS), 3), np.float32)
        positions[:, 0] = self.root
        positions[:, 1:] = quaternions.rotate(self.rotations[:, PARENTS[1:]], OFFSETS[1:])
        for point in range(1, len(POINTS)):
            positions[:, point] += positions[:, PARENTS[point]]
        return positions

    def local_rotations(self) -> np.ndarray:
        """Each joint's rotation relative to its parent, (frames, 21, 4)."""
        local = self.rotations.copy()
        for joint in range(1, len(JOINTS)):
            parent = quaternions.inverse(self.rotations[:, PARENTS[joint]])
            local[:, joint] = quaternions.multiply(parent, self.rotations[:, joint])
        return local

    def clip(self, start: float, end: float) -> "Body":
        """A copy of the part between two times, in seconds. It has no frames if the dance has none there."""
        frames = slice(*(round(min(max(time * self.frame_rate, 0), self.frames)) for time in (start, end)))
        return self.at(np.arange(frames.start, frames.stop))

    def at(self, frames: np.ndarray) -> "Body":
        """A copy of the frames with the given indices."""
        return replace(
            self,
            root=self.root[frames],
            rotations=self.rotations[frames],
            hands=None if self.hands is None else self.hands[frames],
            confidence=None if self.confidence is None else self.confidence[frames],
        )

    def resampled(self, frame_rate: float) -> "Body":
        """The same dance at another rate, filtered first where frames are dropped."""
        check_frame_rate(frame_rate)
        if frame_rate == self.frame_rate or not self.frames:
            return replace(self, frame_rate=frame_rate)
        step = self.frame_rate / frame_rate
        rotations = quaternions.normalized(resample(quaternions.continuous(self.rotations), step))
        return replace(
            self,
            root=resample(self.root, step),
            rotations=rotations,
            frame_rate=frame_rate,
            hands=None if self.hands is None else resample_hands(self.hands, step),
            confidence=None if self.confidence is None else resample(self.confidence, step).clip(0, 1),
        )

    def mirrored(self) -> "Body":
        """The same dance with left and right exchanged."""
        return replace(
            self,
            root=self.root * np.array([-1, 1, 1], np.float32),
            rotations=self.rotations[:, TWINS[: len(JOINTS)]] * np.array([1, -1, -1, 1], np.float32),
            placement=replace(self.placement, x=-self.placement.x, heading=-self.placement.heading),
            hands=None if self.hands is None else self.hands[:, ::-1] * np.array([-1, 1, 1], self.hands.dtype),
            confidence=None if self.confidence is None else self.confidence[:, TWINS[: len(JOINTS)]],
        )

    def to_bytes(self) -> bytes:
        """An npz archive that `from_bytes` reads."""
        stream = io.BytesIO()
        tracks = {"hands": self.hands, "confidence": self.confidence}
        recorded: dict[str, Any] = {name: each.astype(np.float16) for name, each in tracks.items() if each is not None}
        np.savez(
            stream,
            root=self.root.astype(np.float32),
            rotations=self.rotations.astype(np.float32),
            frame_rate=self.frame_rate,
            placement=astuple(self.placement),
            **recorded,
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Body":
        with np.load(io.BytesIO(data)) as saved:
            placement = Placement(*saved["placement"].tolist())
            hands = saved.get("hands")
            confidence = saved["confidence"].astype(np.float32) if "confidence" in saved else None
            return cls(saved["root"], saved["rotations"], float(saved["frame_rate"]), placement, hands, confidence)


def joined(pieces: Sequence[Body]) -> Body:
    """Bodies at the standard rate, one after another. Hands are unseen in the pieces that have none."""
    body = Body(np.vstack([piece.root for piece in pieces]), np.vstack([piece.rotations for piece in pieces]))
    if all(piece.hands is None for piece in pieces):
        return body
    unseen = np.full((1, 2, HAND_POINTS, 3), np.nan, np.float16)
    hands = [unseen.repeat(piece.frames, axis=0) if piece.hands is None else piece.hands for piece in pieces]
    return replace(body, hands=np.vstack(hands))


def check_tracks(hands: np.ndarray | None, confidence: np.ndarray | None, frames: int, joints: int) -> None:
    shapes = ("hands", hands, (frames, 2, HAND_POINTS, 3)), ("confidence", confidence, (frames, joints))
    for name, track, shape in shapes:
        if track is not None and track.shape != shape:
            raise ValueError(f"expected {name} {shape}, got {track.shape}")


def resample_hands(hands: np.ndarray, step: float) -> np.ndarray:
    """As `resample`, in half precision. A stretch in which a hand was not seen keeps its length."""
    sides = []
    for hand in hands.swapaxes(0, 1):
        seen = ~np.isnan(hand).any(axis=(1, 2))
        result = resample(hand[nearest(seen)].astype(np.float32), step).astype(np.float16)
        result[~seen[np.rint(np.arange(len(result)) * step).astype(int)]] = np.nan
        sides.append(result)
    return np.stack(sides, axis=1)


def nearest(seen: np.ndarray) -> np.ndarray:
    """For each frame, the nearest one that is true in `seen`; itself if there is none."""
    frames, known = np.arange(len(seen)), np.flatnonzero(seen)
    return known[np.interp(frames, known, np.arange(len(known))).round().astype(int)] if len(known) else frames
