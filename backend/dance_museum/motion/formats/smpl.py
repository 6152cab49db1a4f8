"""SMPL, SMPL-H and SMPL-X poses in an npz, as AMASS gives them.

The file holds a turn for each joint, but the joints' places belong to a licensed model of the body. So the turns go on
a body of the museum's own, which stands as those models do: in metres, +Y up, facing +Z, with its arms out.
"""

import io
import math
import zipfile
import zlib
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from dance_museum.motion import quaternions
from dance_museum.motion.capture import Take
from dance_museum.motion.limits import Allowance, CaptureError, frame_limit
from dance_museum.motion.skeleton import Node
from dance_museum.motion.transforms import filled, skeleton_from_series, unusable
from dance_museum.motion.vectors import magnitude

#: Name, parent, place on the parent, and the number of its turn in a pose. A side's joints are those of the left,
#: and the right's turn comes next.
_Joint = tuple[str, str, tuple[float, float, float], int | None]
_TRUNK: list[_Joint] = [
    ("pelvis", "", (0, 0, 0), 0),
    ("spine1", "pelvis", (0, 0.12, -0.03), 3),
    ("spine2", "spine1", (0, 0.14, 0), 6),
    ("spine3", "spine2", (0, 0.06, 0.02), 9),
    ("neck", "spine3", (0, 0.20, -0.03), 12),
    ("head", "neck", (0, 0.10, 0.03), 15),
    ("head_top", "head", (0, 0.17, 0), None),
]
_SIDE: list[_Joint] = [
    ("hip", "pelvis", (0.07, -0.09, 0), 1),
    ("knee", "hip", (0.04, -0.39, 0), 4),
    ("ankle", "knee", (-0.02, -0.41, -0.04), 7),
    ("toe", "ankle", (0.03, -0.06, 0.12), 10),
    ("toe_tip", "toe", (0, 0, 0.06), None),
    ("collar", "spine3", (0.07, 0.11, -0.02), 13),
    ("shoulder", "collar", (0.11, 0.04, -0.01), 16),
    ("elbow", "shoulder", (0.26, -0.01, -0.03), 18),
    ("wrist", "elbow", (0.25, 0.01, 0), 20),
]
#: SMPL-X stands with its upper arms lower.
_ELBOW_OF_X = (0.25, -0.07, -0.04)
#: In the order of their turns, three each: the place of a digit's base on the wrist, and one of its bones.
_DIGITS = {
    "index": ((0.095, -0.005, 0.025), (0.027, 0, 0)),
    "middle": ((0.1, 0, 0), (0.029, 0, -0.004)),
    "pinky": ((0.08, -0.01, -0.045), (0.016, 0, -0.012)),
    "ring": ((0.09, -0.005, -0.025), (0.026, 0, -0.007)),
    "thumb": ((0.035, -0.015, 0.025), (0.022, -0.004, 0.018)),
}
#: The pelvis lies about this far from the point that `trans` moves, whichever way the body is turned.
_PELVIS, _PELVIS_OF_X = (0, -0.23, 0.03), (0, -0.35, 0.01)
_BODY_TURNS, _HAND_TURNS = 22, 15
#: By the number of turns in a pose: the body alone, SMPL, SMPL-H and SMPL-X.
_SIZES, _SIZE_OF_X = (22, 24, 52, 55), 55

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, TypeError, RuntimeError, SyntaxError, TokenError)


@np.errstate(all="ignore")
def read_takes(data: bytes) -> list[Take]:
    try:
        arrays = _Arrays(zipfile.ZipFile(io.BytesIO(data)))
        turns = _turns(arrays)
        travel = arrays.first("trans", "transl", "smpl_trans", "root_translation")
        travel = np.zeros((len(turns), 3), np.float32) if travel is None else travel.reshape(len(turns), 3)
        # AIST++ keeps the travel in the units of its cameras.
        if (scaling := arrays.first("smpl_scaling")) is not None:
            travel /= scaling.item()
        rate = arrays.first("mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "fps")
        frame_rate = 0.0 if rate is None else round(rate.item(), 4)
    except CaptureError:
        raise
    except (*_DAMAGE, OverflowError) as error:
        raise CaptureError("The npz file is damaged or cut short. Copy it again from its source.") from error
    gaps = _fill_gaps(turns, travel)
    is_x = turns.shape[1] == _SIZE_OF_X
    joints = _TRUNK + [joint for right in (False, True) for joint in _side(turns, right, is_x)]
    numbers = {name: number for number, (name, *_) in enumerate(joints)}
    nodes = [Node(name, numbers.get(parent, -1), turn is None) for name, parent, _, turn in joints]
    places = [np.array([place], np.float32) for _, _, place, _ in joints]
    places[0] = travel + np.array(_PELVIS_OF_X if is_x else _PELVIS, np.float32)
    rotations = [_quaternions(np.zeros((1, 3), np.float32) if turn is None else turns[:, turn]) for *_, turn in joints]
    return [Take([skeleton_from_series(nodes, len(turns), places, rotations)], frame_rate, gaps=gaps)]


def _fill_gaps(turns: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """Blends, in place, over values that are missing and over poses of zeros inside the take. Gives those frames."""
    times, blank = np.arange(len(turns)), ~turns.any(axis=(1, 2))
    blank &= np.logical_or.accumulate(~blank)
    gaps = unusable(travel) | (blank & ~travel.any(axis=1))
    lost = [unusable(turn) | blank for turn in turns.swapaxes(0, 1)]
    if gaps.all() or sum(missing.all() for missing in lost[:_BODY_TURNS]) > _BODY_TURNS / 2:
        raise CaptureError("The motion holds values that are not usable numbers.")
    travel[:] = filled(times, travel, gaps)
    for number, (turn, missing) in enumerate(zip(turns.swapaxes(0, 1), lost, strict=True)):
        if missing.all():
            turn[:] = 0
        elif missing.any():
            turn[missing] = _turns_of(filled(times, _quaternions(turn), missing)[missing])
        # A face or a hand that was never captured is no gap in the dance.
        if number < _BODY_TURNS or not missing.all():
            gaps |= missing
    return gaps


def _side(turns: np.ndarray, right: bool, is_x: bool) -> list[_Joint]:
    joints = [
        (name, parent, _ELBOW_OF_X if is_x and name == "elbow" else place, turn and turn + right)
        for name, parent, place, turn in _SIDE
    ]
    first = turns.shape[1] - (2 - right) * _HAND_TURNS
    # Where no fingers were captured, AMASS repeats one relaxed hand, which is not the dancer's.
    if first >= _BODY_TURNS and np.ptp(turns[:, first : first + _HAND_TURNS], axis=0).max() > 1e-3:
        for number, (digit, (base, bone)) in enumerate(_DIGITS.items()):
            joints.append((f"{digit}1", "wrist", base, first + 3 * number))
            joints += [
                (f"{digit}{n + 1}", f"{digit}{n}", bone, first + 3 * number + n if n < 3 else None) for n in (1, 2, 3)
            ]
    else:
        joints.append(("hand_tip", "wrist", (0.17, 0, 0), None))
    side, own = "right" if right else "left", {name for name, *_ in joints}
    return [
        (f"{side}_{name}", f"{side}_{parent}" if parent in own else parent, (-x if right else x, y, z), turn)
        for name, parent, (x, y, z), turn in joints
    ]


def _quaternions(turns: np.ndarray) -> np.ndarray:
    """From vectors along the axis of each turn, as long as its angle."""
    angles = magnitude(turns)
    return quaternions.about(turns / np.maximum(angles, 1e-12)[:, None], angles)


def _turns_of(rotations: np.ndarray) -> np.ndarray:
    sines = magnitude(rotations[:, :3])
    return rotations[:, :3] * (2 * np.arctan2(sines, rotations[:, 3]) / np.maximum(sines, 1e-12))[:, None]


class _Arrays:
    """An npz's arrays of numbers. Any other is never unpacked, so a pickle cannot run."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._allowance = archive, Allowance()
        self.names = {name.removesuffix(".npy"): name for name in archive.namelist()}

    def first(self, *names: str) -> np.ndarray | None:
        name = next((name for name in names if name in self.names), None)
        if name is None:
            return None
        if self._archive.getinfo(self.names[name]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("numpy packs in no other way")
        with self._archive.open(self.names[name]) as member:
            header = io.BytesIO(member.read(20_000))
            read_header = npy.read_array_header_1_0 if npy.read_magic(header) == (1, 0) else npy.read_array_header_2_0
            shape, by_columns, kind = read_header(header)
            if kind.kind not in "fiu":
                raise CaptureError(
                    f"The npz file's {name!r} is not an array of numbers. If it is a pickle, the museum never opens "
                    "those, because they can run programs. Save it as plain numbers with numpy.savez."
                )
            count = math.prod(map(abs, shape))
            self._allowance.spend(count)
            member.seek(header.tell())
            values = np.frombuffer(member.read(count * kind.itemsize), kind, count)
        return values.reshape(shape, order="F" if by_columns else "C").astype(np.float32)


def _turns(arrays: _Arrays) -> np.ndarray:
    """(frames, joints, 3), from `poses` or from its parts."""
    whole = arrays.first("poses", "smpl_poses", "fullpose", "pose")
    parts = [whole] if whole is not None else _parts(arrays)
    frames = len(parts[0]) if parts[0].ndim > 1 else 1
    if not frames:
        raise CaptureError("The file holds a skeleton but no frames of motion.")
    if frames > (limit := frame_limit(1))[0]:
        raise limit[1]
    turns = np.hstack([part.reshape(frames, -1) for part in parts])
    if turns.shape[1] / 3 not in _SIZES:
        raise CaptureError(
            f"The npz file's poses have {turns.shape[1]:,} numbers a frame. Those of SMPL, SMPL-H and SMPL-X have 72, "
            "156 and 165: three for each joint, as an axis and angle."
        )
    return turns.reshape(frames, -1, 3)


def _parts(arrays: _Arrays) -> list[np.ndarray]:
    root, body = arrays.first("root_orient", "global_orient"), arrays.first("pose_body", "body_pose")
    if root is None or body is None:
        raise CaptureError(
            "The npz file holds a body's shape, but no motion. Choose a file with poses, such as AMASS's *_poses.npz."
            if arrays.names.keys() & {"v_template", "betas"}
            else "The npz file holds no SMPL motion: it has no array called 'poses'."
        )
    hands = [arrays.first(name) for name in ("pose_hand", "left_hand_pose", "right_hand_pose")]
    fingers = [hand for hand in hands if hand is not None]
    # Hands may instead be given as weights of the model's own shapes, which cannot be read without it.
    if sum(hand.size for hand in fingers) != 2 * _HAND_TURNS * root.size or body.size != (_BODY_TURNS - 1) * root.size:
        return [root, body]
    has_face = arrays.names.keys() & {"pose_jaw", "jaw_pose", "expression"}
    return [root, body, *[np.zeros_like(root)] * (3 if has_face else 0), *fingers]
