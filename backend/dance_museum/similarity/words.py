"""Words: the short, overlapping windows that a dance is read in, and the pose channels that motion words hold."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dance_museum.motion.body import FRAME_RATE, INDEX, SIDES, TWINS, Body, pair

WORD_FRAMES = 16
WORD_STRIDE = 4
WORD_SECONDS = WORD_FRAMES / FRAME_RATE
STRIDE_SECONDS = WORD_STRIDE / FRAME_RATE

_POINTS = [INDEX["neck"], INDEX["head"]] + [
    INDEX[f"{side}_{joint}"]
    for side in SIDES
    for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
]
#: The first channels of a pose hold the points; pelvis height follows, then the three rates.
POINT_CHANNELS = 3 * len(_POINTS)
SHAPE_CHANNELS = POINT_CHANNELS + 1
POSE_CHANNELS = SHAPE_CHANNELS + 3

_TWIN_CHANNELS = [3 * _POINTS.index(TWINS[point]) + axis for point in _POINTS for axis in range(3)]
_MIRROR_ORDER = np.array([*_TWIN_CHANNELS, *range(POINT_CHANNELS, POSE_CHANNELS)])
_MIRROR_SIGNS = np.array([-1, 1, 1] * len(_POINTS) + [1, -1, 1, -1], np.float32)

# A frame is weak if the mean confidence in any one of these parts is below `_SURE`.
_PARTS = [
    [INDEX[name] for name in ("pelvis", "spine", "chest", "neck")],
    pair("elbow") + pair("wrist"),
    pair("knee"),
    pair("ankle"),
]
_SURE = 0.5
# A dance is compared if this share of its words is sound, or ten seconds of them.
_LEAST_SOUND_SHARE, _ENOUGH_SOUND_WORDS = 0.2, 60

#: Something of each stretch of one dance, such as its poses.
Stretches = list[np.ndarray]


class IncomparableError(ValueError):
    """A dance that cannot be compared. The message says why, in a visitor's words."""


class TooWeakError(IncomparableError):
    """A dance whose source is unsure of it nearly throughout."""

    def __init__(self) -> None:
        super().__init__("The motion is too uncertain to compare: the whole dancer is seldom clearly seen.")


class TooShortError(IncomparableError):
    """A dance that does not fill one word."""

    def __init__(self) -> None:
        super().__init__(f"The motion is too short to compare: it must last at least {WORD_SECONDS:.2f} seconds.")


def word_count(frames: int) -> int:
    return max(0, (frames - WORD_FRAMES) // WORD_STRIDE + 1)


def word_span(first: int, last: int) -> tuple[float, float]:
    """The start of one word and the end of another, in seconds."""
    return first * STRIDE_SECONDS, last * STRIDE_SECONDS + WORD_SECONDS


def windows(series: np.ndarray, length: int = WORD_FRAMES, stride: int = WORD_STRIDE) -> np.ndarray:
    """A view of (frames, ...) as (windows, length, ...)."""
    return np.moveaxis(sliding_window_view(series, length, axis=0)[::stride], -1, 1)


def is_estimate(body: Body) -> bool:
    """Only a source that guesses at the joints says how sure it is of them."""
    return body.confidence is not None


def sound_words(body: Body) -> np.ndarray:
    """Whether each word is clear of weak stretches, (words,). A doubt that is over within a stride is no stretch."""
    if body.confidence is None or body.frames < WORD_FRAMES:
        return np.ones(word_count(body.frames), bool)
    weak = np.any([body.confidence[:, part].mean(axis=1) < _SURE for part in _PARTS], axis=0)
    lasting = np.convolve(windows(weak, WORD_STRIDE, 1).all(axis=1), np.ones(WORD_STRIDE))
    return windows(lasting).max(axis=1) == 0


def comparable(body: Body) -> bool:
    sound = sound_words(body)
    return bool(sound.any() and sound.sum() >= min(_LEAST_SOUND_SHARE * len(sound), _ENOUGH_SOUND_WORDS))


def sound_spans(body: Body) -> list[tuple[float, float]]:
    """The start and end of each run of sound words, in seconds. Raises `IncomparableError` unless `comparable`."""
    if not comparable(body):
        raise TooShortError if body.frames < WORD_FRAMES else TooWeakError
    sound = sound_words(body)
    if sound.all():
        return [(0, body.duration)]
    runs = np.flatnonzero(np.diff(sound, prepend=False, append=False)).reshape(-1, 2)
    return [word_span(first, end - 1) for first, end in runs.tolist()]


def sound_stretches(body: Body) -> list[Body]:
    """The dance without its weak stretches. Together they have its sound words. Raises `IncomparableError`."""
    return [body if span == (0, body.duration) else body.clip(*span) for span in sound_spans(body)]


def steady_positions(body: Body) -> np.ndarray:
    """World positions, (frames, 26, 3), under a 1-2-1 filter: capture jitter tells of the rig, not of the dance."""
    if body.frame_rate != FRAME_RATE:
        raise ValueError(f"words are read at {FRAME_RATE:g} frames a second, not {body.frame_rate:g}")
    if body.frames < WORD_FRAMES:
        raise TooShortError
    positions = body.positions.copy()
    positions[1:-1] = (positions[:-2] + 2 * positions[1:-1] + positions[2:]) / 4
    return positions


def headings(positions: np.ndarray) -> np.ndarray:
    """The way the dancer faces, from the hip and shoulder lines: (frames,) unwrapped radians about +Y, 0 along +Z."""
    across = 2 * (positions[:, INDEX["left_hip"]] - positions[:, INDEX["right_hip"]])
    across += (positions[:, INDEX["left_shoulder"]] - positions[:, INDEX["right_shoulder"]]) / 2
    return np.unwrap(np.arctan2(-across[:, 2], across[:, 0]))


def seen_from(heading: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """World vectors (n, ..., 3) as (left, up, forward) of a dancer with `heading`, (n,)."""
    turn = np.zeros((len(heading), 3, 3), np.float32)
    turn[:, 0, 0] = turn[:, 2, 2] = np.cos(heading)
    turn[:, 0, 2] = np.sin(heading)
    turn[:, 2, 0] = -turn[:, 0, 2]
    turn[:, 1, 1] = 1
    return (vectors.reshape(len(heading), -1, 3) @ turn).reshape(vectors.shape)


def poses(body: Body) -> np.ndarray:
    """What the motion encoder sees, (frames, 52), the same wherever the dancer stands and faces.

    Sixteen points relative to the pelvis in the heading frame (m), pelvis height (m), its speed to the left and
    forward (m/s), and turn rate (rad/s). The paper uses joint angles, which differ from skeleton to skeleton.
    """
    positions = steady_positions(body)
    pelvis, heading = positions[:, 0], headings(positions)
    points = seen_from(heading, positions[:, _POINTS] - pelvis[:, None]).reshape(body.frames, -1)
    travel = seen_from(heading, np.gradient(pelvis, axis=0))[:, ::2] * FRAME_RATE
    return np.column_stack([points, pelvis[:, 1], travel, np.gradient(heading) * FRAME_RATE]).astype(np.float32)


def mirror_poses(channels: np.ndarray) -> np.ndarray:
    """The poses, (..., 52), of the mirror image."""
    return np.take(channels, _MIRROR_ORDER, axis=-1) * _MIRROR_SIGNS
