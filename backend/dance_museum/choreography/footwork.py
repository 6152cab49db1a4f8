"""From written steps to the paths of the feet and of the weight that they carry."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dance_museum.choreography.curves import eased, loop
from dance_museum.choreography.notation import LEFT, RIGHT, Pattern
from dance_museum.choreography.performer import Performer
from dance_museum.motion.body import INDEX, OFFSETS

_SAMPLES_PER_BEAT = 8
_WEIGHT_SHIFT_BEATS = 0.34
_PUSH_OFF_DEGREES_PER_METRE = 70
_BALL_AHEAD = float(OFFSETS[INDEX["left_toe"], 2])


@dataclass(frozen=True)
class Footwork:
    """Metres and radians. Where there is an axis of two, it holds left and right."""

    #: Where the ball of each foot would be with the foot flat, y being its clearance, (frames, 2, 3).
    balls: np.ndarray
    #: Each foot's turn to the left, and the lift of its heel, (frames, 2).
    yaw: np.ndarray
    pitch: np.ndarray
    #: The point (x, z) of the floor under the pelvis, (frames, 2).
    weight: np.ndarray
    heading: np.ndarray
    #: From 1 with the weight on the left foot to -1 on the right.
    support: np.ndarray


def footwork(
    pattern: Pattern, performer: Performer, beats: np.ndarray, random: np.random.Generator, size: float
) -> Footwork:
    """The feet at `beats`, for a body `size` times the standard one. No two cycles are stepped quite alike."""
    cycles = np.arange(-2, beats.max(initial=0) // pattern.beats + 3)
    steps = {
        name: np.tile([vars(step)[name] for step in pattern.steps], len(cycles)) for name in vars(pattern.steps[0])
    }
    count = len(steps["beat"])
    steps["beat"] = steps["beat"] + np.repeat(cycles * pattern.beats, len(pattern.steps))
    circled = np.radians(pattern.circling) * steps["beat"] / pattern.beats
    steps["beat"] += random.uniform(-0.02, 0.02, count)

    # A point of the floor is the complex number z + ix, so that a turn to the left is a product.
    centre = complex(*pattern.centre[::-1])
    written = (steps["z"] + 1j * steps["x"]) * performer.stride + random.normal(0, 0.007, (count, 2)) @ (1, 1j)
    steps["place"] = size * (centre + (written - centre) * np.exp(1j * circled))
    steps["face"] = circled + np.radians(steps["face"])
    turnout = (pattern.turnout + performer.turnout + random.normal(0, 1.5, count)) * (1 - 2 * steps["foot"])
    steps["yaw"] = steps["face"] + np.radians(turnout)
    steps["ball"] = steps["place"] + size * _BALL_AHEAD * np.exp(1j * steps["yaw"])
    since = np.diff(steps["beat"], prepend=steps["beat"][0] - 1)
    steps["flight"] = np.where(steps["flight"] > 0, steps["flight"], 0.85 * np.minimum(since, 1))

    feet = [_foot(_rows(steps, steps["foot"] == foot), pattern.clearance, beats) for foot in (LEFT, RIGHT)]
    balls, yaw, pitch = (np.stack(pair, axis=1) for pair in zip(*feet, strict=True))
    carried = _weight(_rows(steps, steps["weight"] & (steps["height"] == 0)), pattern.commitment, beats)
    return Footwork(balls, yaw, pitch, carried[:, :2], carried[:, 2], carried[:, 3])


def _rows(steps: dict[str, np.ndarray], chosen: np.ndarray) -> dict[str, np.ndarray]:
    return {name: column[chosen] for name, column in steps.items()}


def _foot(steps: dict[str, np.ndarray], clearance: float, beats: np.ndarray) -> tuple[np.ndarray, ...]:
    arrive, in_air = steps["beat"], steps["height"] > 0
    gap = np.diff(arrive, append=arrive[-1] + 1)
    stay = np.where(in_air, 0.01, np.maximum(gap - np.roll(steps["flight"], -1), 0.01))
    leave, flight = arrive + stay, gap - stay
    ball = steps["ball"]
    keys = np.column_stack([ball.imag, steps["height"], ball.real, steps["yaw"]])
    path = eased(np.column_stack([arrive, leave]).ravel(), np.repeat(keys, 2, axis=0), beats)

    distance = np.abs(np.roll(ball, -1) - ball)
    bow = np.roll(steps["around"] * np.exp(1j * steps["face"]), -1)
    arcs = np.zeros((len(arrive), 3, 3))
    arcs[:, 2] = np.column_stack([bow.imag, clearance * np.minimum(0.6 + 1.5 * distance, 1.3), bow.real])
    path[:, :3] += eased(np.column_stack([arrive, leave, leave + 0.45 * flight]).ravel(), arcs.reshape(-1, 3), beats)

    heel = steps["heel"]
    push_off = np.maximum(heel, np.minimum(14 + _PUSH_OFF_DEGREES_PER_METRE * distance, 42))
    settle = np.minimum(0.45 * stay, 0.35)
    times = np.column_stack([arrive, arrive + settle, leave - settle, leave + 0.2 * flight])
    angles = np.column_stack([steps["landing"], heel, heel, push_off])
    angles[in_air] = heel[in_air, None]
    return path[:, :3], path[:, 3], eased(times.ravel(), np.radians(angles.ravel()), beats)


def _weight(steps: dict[str, np.ndarray], commitment: float, beats: np.ndarray) -> np.ndarray:
    """Columns x, z, heading and support: each holds from step to step, and is then smoothed as inertia would."""
    middle = 0.65 * steps["place"] + 0.35 * steps["ball"]
    over = commitment * middle + (1 - commitment) * np.concatenate([middle[:1], middle[:-1]])
    keys = np.column_stack([over.imag, over.real, steps["face"], 1 - 2 * steps["foot"]])
    start = steps["beat"][0]
    grid = np.arange(start, steps["beat"][-1], 1 / _SAMPLES_PER_BEAT)
    held = eased((steps["beat"][:, None] + (-0.12, 0.12)).ravel()[1:], np.repeat(keys, 2, axis=0)[:-1], grid)
    smooth = gaussian_filter1d(held, _WEIGHT_SHIFT_BEATS * _SAMPLES_PER_BEAT, axis=0, mode="nearest")
    return loop(smooth, (beats - start) * _SAMPLES_PER_BEAT)
