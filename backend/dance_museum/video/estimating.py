"""From a viewing to a capture, which is the cheap stage."""

import io
import json
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from dance_museum.motion import (
    FRAME_RATE,
    JOINTS,
    PARENTS,
    POINTS,
    Body,
    Capture,
    Corrections,
    Node,
    Reading,
    Remark,
    Skeleton,
    Take,
    Tracks,
    find_dancers,
    quaternions,
    skeleton_from_world,
)
from dance_museum.video.depth import Depth
from dance_museum.video.doubts import camera_doubts, doubts
from dance_museum.video.footing import place
from dance_museum.video.lifting import lift
from dance_museum.video.limits import LIMITS, Limits, NoDancer
from dance_museum.video.sight import sights
from dance_museum.video.viewing import Shot, Viewing
from dance_museum.video.watching import watch

#: Raised whenever the same viewing and depth would give another capture.
ESTIMATOR_VERSION = 1

_FORMAT = "video"
_NODES = [Node(name, int(parent), name not in JOINTS) for name, parent in zip(POINTS, PARENTS, strict=True)]
#: For each point, the joint that turns it.
_CARRIERS = np.r_[np.arange(len(JOINTS)), PARENTS[len(JOINTS) :]]


def read_video(
    path: Path | str,
    corrections: Corrections | None = None,
    frame_rate: float | None = FRAME_RATE,
    depth: Depth | None = None,
    models: Path | None = None,
    limits: Limits = LIMITS,
) -> list[Reading]:
    """Every dancer of every shot, as `read_dancers` gives them. Raises `FilmError` or `ModelsMissing`."""
    capture = estimate(watch(path, limits, models), depth)
    takes = (find_dancers(capture, corrections, take) for take in range(1, len(capture.takes) + 1))
    return [dancers.read(number, frame_rate) for dancers in takes for number in range(1, len(dancers) + 1)]


def estimate(viewing: Viewing, depth: Depth | None = None) -> Capture:
    """A take for each shot, and a skeleton for each of its people. Raises `NoDancer`."""
    if not viewing.shots:
        raise NoDancer(
            "No dancer could be followed in the film. "
            "Somebody must be seen moving, from the head to below the hips, for at least a second."
        )
    return Capture(_FORMAT, [_take(viewing, shot, depth) for shot in viewing.shots])


def save_estimate(capture: Capture) -> bytes:
    """What `estimate` gave, as an npz archive that `load_estimate` reads."""
    arrays, takes = {}, []
    for number, take in enumerate(capture.takes):
        takes.append({"name": take.name, "dancers": len(take.skeletons), "remarks": list(map(astuple, take.remarks))})
        for dancer, skeleton in enumerate(take.skeletons):
            arrays[f"{number}.{dancer}"] = np.frombuffer(_body(skeleton).to_bytes(), np.uint8)
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, takes=json.dumps(takes), **arrays)
    return stream.getvalue()


def load_estimate(data: bytes) -> Capture:
    takes = []
    with np.load(io.BytesIO(data)) as saved:
        for number, take in enumerate(json.loads(saved["takes"].item())):
            bodies = [Body.from_bytes(saved[f"{number}.{dancer}"].tobytes()) for dancer in range(take["dancers"])]
            takes.append(_take_of(bodies, take["name"], [Remark(*each) for each in take["remarks"]]))
    return Capture(_FORMAT, takes)


def _take(viewing: Viewing, shot: Shot, depth: Depth | None) -> Take:
    bodies, remarks = [], camera_doubts(shot)
    if viewing.damaged:
        message = "The film's file is damaged or cut short, so frames may be missing or garbled."
        remarks.append(Remark("damaged", message, 0, shot.frames))
    for number, sight in enumerate(sights(viewing, shot)):
        lifted = lift(sight, depth)
        doubted, confidence = doubts(viewing, shot, number, lifted)
        bodies.append(replace(place(sight, lifted), confidence=confidence))
        remarks += doubted
    minutes, seconds = divmod(int(shot.start), 60)
    return _take_of(bodies, f"from {minutes}:{seconds:02}" if len(viewing.shots) > 1 else "", remarks)


def _take_of(bodies: list[Body], name: str, remarks: list[Remark]) -> Take:
    return Take([_skeleton(body) for body in bodies], FRAME_RATE, name, remarks=remarks, up_axis="+Y")


def _skeleton(body: Body) -> Skeleton:
    assert body.confidence is not None
    tracks = Tracks(confidence=body.confidence[:, _CARRIERS])
    return skeleton_from_world(_NODES, body.positions, body.rotations[:, _CARRIERS], tracks)


def _body(skeleton: Skeleton) -> Body:
    assert skeleton.tracks.confidence is not None
    pose = skeleton.pose(slice(None))[: len(JOINTS)]
    rotations = quaternions.from_axes(*pose[:, :3].transpose(1, 2, 3, 0))
    return Body(pose[0, 3].T, rotations, confidence=skeleton.tracks.confidence[:, : len(JOINTS)])
