"""From trails to the dancers of each shot: joining the trails of one person, and leaving out those who do not dance."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import interpolate, ndimage

from dance_museum.motion import FRAME_RATE
from dance_museum.video.following import Trail
from dance_museum.video.landmarks import HIPS, LEGS, MAIN, SHOULDERS, TWINS, marks
from dance_museum.video.scenery import Scenery
from dance_museum.video.viewing import Person, Shot

#: Seconds. A dancer is seen for at least the first, and a gap between sightings is bridged up to the second.
_SHORTEST, _BRIDGE = 1.0, 0.35
#: Somebody who is lost for up to so many seconds has most likely gone behind another.
_BEHIND = 2.0
#: So many of those who were last seen are remembered.
_REMEMBERED = 24
#: How far the careful model's word counts against the quick one's.
_CAREFUL_SHARE = 0.6
#: Metres by which hands and feet stray from their mean place. A portrait on the wall trembles by less.
_LEAST_MOVEMENT = 0.015
#: Beside the most prominent person, a dancer has at least these shares of their size, time in view and movement.
_SIZE_SHARE, _TIME_SHARE, _MOVEMENT_SHARE = 0.5, 0.3, 0.3
_EXTREMITIES = marks("wrist", "ankle")


@dataclass(frozen=True, eq=False)
class _Candidate:
    rows: np.ndarray
    size: tuple[int, int]

    @cached_property
    def inside(self) -> np.ndarray:
        return np.abs(self.rows["points"] / self.size - 0.5).max(axis=2) <= 0.5

    @cached_property
    def seconds(self) -> float:
        """For which the trunk is in the picture."""
        steps = np.diff(self.rows["time"])
        whole = self.inside[1:, SHOULDERS + HIPS].all(axis=1)
        return float(steps[whole & (steps <= _BRIDGE)].sum())

    @cached_property
    def scale(self) -> float:
        return float(np.median(self.rows["scale"]))

    @cached_property
    def movement(self) -> float:
        points = self.rows["points"]
        reach = (points[:, _EXTREMITIES] - points[:, HIPS].mean(axis=1, keepdims=True)) / self.rows["scale"][
            :, None, None
        ]
        strays = np.linalg.norm(reach - np.median(reach, axis=0), axis=2)
        return float((strays * self.inside[:, _EXTREMITIES]).mean())

    @property
    def prominence(self) -> float:
        return self.seconds * self.scale * self.movement * float(self.inside[:, MAIN].mean()) ** 2


def cast(trails: list[Trail], scenery: Scenery, size: tuple[int, int], most: int) -> Iterator[Shot]:
    """`size` is that of the pictures in which the trails were followed."""
    runs = sorted((_steadied(_amended(trail)) for trail in trails), key=lambda rows: rows["time"][0])
    cuts = [time for time in scenery.cuts() if not _carries_on(runs, time)]
    for _, within in itertools.groupby(runs, lambda rows: np.searchsorted(cuts, rows["time"][0], "right")):
        everybody = [_Candidate(rows, size) for rows in _joined(list(within))]
        if dancers := _dancers(everybody)[:most]:
            start, end = (pick(each.rows["time"][at] for each in dancers) for pick, at in ((min, 0), (max, -1)))
            times = start + np.arange(int((end - start) * FRAME_RATE + 1e-3) + 1) / FRAME_RATE
            others = [each for each in everybody if each.seconds >= _SHORTEST]
            people = tuple(_person(dancer, times, others) for dancer in dancers)
            yield Shot(float(start), people, scenery.drift(times))


def _amended(trail: Trail) -> np.ndarray:
    """The trail's rows, drawn towards the careful model's near the times at which it looked."""
    rows, amendments = trail.rows.copy(), trail.amendments
    if len(amendments) > 1:
        times = rows["time"].clip(*amendments["time"][[0, -1]])
        changes = interpolate.make_interp_spline(amendments["time"], amendments["change"], k=1)(times)
        after = np.searchsorted(amendments["time"], rows["time"]).clip(1, len(amendments) - 1)
        apart = np.abs(amendments["time"][[after - 1, after]] - rows["time"]).min(axis=0)
        changes *= _CAREFUL_SHARE * (2 - apart / 0.1).clip(0, 1)[:, None, None]
        rows["points"] += changes[..., :2]
        rows["world"] += changes[..., 2:]
    return rows


def _steadied(rows: np.ndarray) -> np.ndarray:
    """Undoes brief exchanges of left and right, of the legs or of the whole body, by Viterbi's algorithm."""
    orders = np.tile(np.arange(len(TWINS)), (3, 1))
    orders[1, LEGS], orders[2] = TWINS[LEGS], TWINS
    options = rows["points"][:, orders[:, MAIN]] / np.median(rows["scale"])
    steps = np.linalg.norm(options[1:, :, None] - options[:-1, None], axis=-1).sum(axis=-1)
    # In metres of the joints' travel: what it costs to overrule the model for a second, and to begin or stop.
    overruling, switching = np.array([0, 2.0, 4.0]), 0.3 * (1 - np.eye(3))
    totals, choices = switching[0].copy(), []
    for step, seconds in zip(steps, np.diff(rows["time"]), strict=True):
        costs = step + switching + totals
        choices.append(costs.argmin(axis=1))
        totals = costs.min(axis=1) + overruling * seconds
    states = [int((totals + switching[0]).argmin())]
    for choice in reversed(choices):
        states.append(choice[states[-1]])
    chosen = np.array(states[::-1])
    for name in ("points", "world", "visibility"):
        rows[name] = rows[name][np.arange(len(rows))[:, None], orders[chosen]]
    rows["world"][chosen == 2, :, 2] *= -1
    return rows


def _carries_on(runs: list[np.ndarray], time: float) -> bool:
    """Whether somebody goes on from the same pose and place at that time, as when only the light has changed."""
    before = [rows[-1] for rows in runs if 0 < time - rows["time"][-1] < _BRIDGE]
    after = [rows[0] for rows in runs if rows["time"][0] == time]
    return any(
        np.linalg.norm(last["points"][MAIN] - first["points"][MAIN], axis=1).mean() < 0.06 * last["scale"]
        for last, first in itertools.product(before, after)
    )


def _joined(runs: list[np.ndarray]) -> list[np.ndarray]:
    """Gives each run, in the order of their starts, to the absent person whom it best continues."""
    people: list[list[np.ndarray]] = []
    dress: list[np.ndarray] = []
    for rows in runs:
        colours = np.median(rows["colours"], axis=0)
        recent = list(zip(people[-_REMEMBERED:], dress[-_REMEMBERED:], strict=True))
        costs = [_unlikeness(parts[-1], rows, worn[:-1] / worn[-1] - colours) for parts, worn in recent]
        parts, worn = [rows], len(rows) * np.r_[colours, 1]
        if min(costs, default=np.inf) < 1:
            best = int(np.argmin(costs)) - len(costs)
            parts, worn = people.pop(best) + parts, dress.pop(best) + worn
        people.append(parts)
        dress.append(worn)
    return [np.concatenate(parts) for parts in people]


def _unlikeness(before: np.ndarray, after: np.ndarray, colour_change: np.ndarray) -> float:
    """Under 1 if both could be one person, by their clothes, their size and the way between them."""
    last, first = before[-1], after[0]
    gap = first["time"] - last["time"]
    if gap <= 0:
        return np.inf
    way = np.linalg.norm((first["points"][HIPS] - last["points"][HIPS]).mean(axis=0)) / last["scale"]
    growth = abs(np.log(np.median(after["scale"][:12]) / np.median(before["scale"][-12:])))
    return float(
        np.linalg.norm([np.abs(colour_change).mean() / 0.2, way / (1 + 2.5 * gap), growth / (0.6 + 0.3 * gap)])
    )


def _dancers(everybody: list[_Candidate]) -> list[_Candidate]:
    moving = [each for each in everybody if each.seconds >= _SHORTEST and each.movement >= _LEAST_MOVEMENT]
    ranked = sorted(moving, key=lambda each: -each.prominence)
    return [
        each
        for each in ranked
        if each.scale >= _SIZE_SHARE * ranked[0].scale
        and each.seconds >= _TIME_SHARE * ranked[0].seconds
        and each.movement >= _MOVEMENT_SHARE * ranked[0].movement
    ]


def _person(dancer: _Candidate, times: np.ndarray, everybody: list[_Candidate]) -> Person:
    rows, seen = dancer.rows, _seen(dancer.rows, times, _BRIDGE)
    points, world, visibility, cloth = (_at(rows, name, times) for name in ("points", "world", "visibility", "cloth"))
    covered = np.zeros((len(times), len(MAIN)), bool)
    for other in everybody:
        near = _seen(other.rows, times, _BEHIND) & (other is not dancer)
        if near.any():
            theirs = _at(other.rows, "points", times[near])
            core = theirs[:, [0, *marks("shoulder", "hip", "knee", "ankle")]]
            margin = 0.05 * other.scale
            low, high = core.min(axis=1, keepdims=True) - margin, core.max(axis=1, keepdims=True) + margin
            covered[near] |= ((points[near][:, MAIN] > low) & (points[near][:, MAIN] < high)).all(axis=2)
    overlap = ndimage.uniform_filter1d(covered.mean(axis=1, dtype=np.float32), 5).clip(0, 1)
    points[~seen] = world[~seen] = np.nan
    return Person(
        points / np.array(dancer.size, np.float32), world, visibility * seen[:, None], cloth * seen, overlap * seen
    )


def _seen(rows: np.ndarray, times: np.ndarray, bridge: float) -> np.ndarray:
    own = np.r_[-np.inf, rows["time"], np.inf]
    after = np.searchsorted(own, times)
    nearest = np.minimum(own[after] - times, times - own[after - 1])
    return (own[after] - own[after - 1] <= bridge) | (nearest < 0.6 / FRAME_RATE)


def _at(rows: np.ndarray, name: str, times: np.ndarray) -> np.ndarray:
    """A field at other times, on a cubic that does not overshoot. A few columns at a time bound the memory."""
    own, values = rows["time"], rows[name].reshape(len(rows), -1)
    result = np.empty((len(times), values.shape[1]), np.float32)
    for start in range(0, values.shape[1], 11):
        part = slice(start, start + 11)
        result[:, part] = interpolate.PchipInterpolator(own, values[:, part])(times.clip(own[0], own[-1]))
    return result.reshape(len(times), *rows[name].shape[1:])
