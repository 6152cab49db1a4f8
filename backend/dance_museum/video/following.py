"""Finding people, and following each from frame to frame for as long as that is sure."""

import itertools
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from dance_museum.motion import FRAME_RATE
from dance_museum.video.landmarks import HIPS, LEGS, MAIN, SHOULDERS, TWINS, marks
from dance_museum.video.networks import Crop, PoseModel, Sighting

#: The quick model has time for this many people in each frame. With more, fewer frames are watched.
_AT_FULL_RATE = 3
#: Seconds between the careful model's looks at a person who is alone, and between searches for newcomers.
_CAREFUL_EVERY, _SEARCH_EVERY = 0.11, 0.2
#: For so many seconds, somebody who is lost is looked for where they last were.
_PATIENCE = 0.3
_LIMBS = [marks(*pair) for pair in itertools.pairwise(("wrist", "elbow", "shoulder", "hip", "knee", "ankle", "toe"))]
_STARTS, _ENDS = np.array(_LIMBS).reshape(-1, 2, 2).swapaxes(0, 1).reshape(2, -1)

ROW = np.dtype(
    [
        ("time", "f8"),
        ("points", "f4", (33, 2)),
        ("world", "f4", (33, 3)),
        ("visibility", "f4", 33),
        #: Pixels to a metre.
        ("scale", "f4"),
        ("cloth", "f4"),
        ("colours", "f4", 6),
    ]
)
#: What the careful model would add to a row's points and world.
AMENDMENT = np.dtype([("time", "f8"), ("change", "f4", (33, 5))])


@dataclass(eq=False)
class Trail:
    """An unbroken run of sightings of one person."""

    last: Sighting
    time: float
    _rows: bytearray = field(default_factory=bytearray)
    _amendments: bytearray = field(default_factory=bytearray)

    @property
    def rows(self) -> np.ndarray:
        return np.frombuffer(self._rows, ROW)

    @property
    def amendments(self) -> np.ndarray:
        return np.frombuffer(self._amendments, AMENDMENT)

    def add(self, time: float, seen: Sighting, picture: Image.Image) -> None:
        self.last, self.time = seen, time
        row = (time, seen.points, seen.world, seen.visibility, _scale(seen), _cloth(seen), _colours(seen, picture))
        self._rows += np.array(row, ROW).tobytes()

    def amend(self, careful: Sighting) -> None:
        """Where the two models name the legs the other way round, the quick one's names are kept."""
        own, other = (np.hstack([seen.points, seen.world]) for seen in (self.last, careful))
        apart = [np.abs(other[legs, :2] - own[LEGS, :2]).sum() for legs in (LEGS, TWINS[LEGS])]
        if apart[1] < 0.5 * apart[0]:
            other[LEGS] = other[TWINS[LEGS]]
        if _distance(self.last, careful) < 0.2:
            self._amendments += np.array((self.time, other - own), AMENDMENT).tobytes()


class Follower:
    def __init__(self, model: PoseModel, most: int) -> None:
        self._model, self._most = model, most
        self._active: list[Trail] = []
        self._ended: list[Trail] = []
        self._searches = 0
        self._searched = self._careful = -np.inf

    @property
    def rate(self) -> float:
        """The frames a second that there is time for."""
        return FRAME_RATE * _AT_FULL_RATE / max(len(self._active), _AT_FULL_RATE)

    @property
    def people(self) -> list[np.ndarray]:
        return [trail.last.points for trail in self._active]

    @property
    def trails(self) -> list[Trail]:
        return self._ended + self._active

    def start_afresh(self, time: float, picture: Image.Image) -> None:
        """For a frame that may have nothing to do with the last."""
        crops = [trail.last.next_crop for trail in self._active]
        self._ended, self._active = self.trails, []
        wide, close = _regions(*picture.size)
        self._admit(time, picture, [crop for region in wide for crop in self._model.detect(picture, region)] + crops)
        if not self._active:
            self._admit(time, picture, [crop for region in close for crop in self._model.detect(picture, region)])
        self._searched, self._careful = time, -np.inf
        self._look_carefully(time, picture)

    def follow(self, time: float, picture: Image.Image) -> None:
        found = [(trail, self._find(trail, time, picture)) for trail in self._active]
        taken: list[Sighting] = []
        # Where two trails lead to one person, the one that had less far to go keeps them.
        for trail, seen in sorted(((t, s) for t, s in found if s), key=lambda pair: _distance(pair[0].last, pair[1])):
            if not any(_is_same(seen, other) for other in taken):
                trail.add(time, seen, picture)
                taken.append(seen)
        self._ended += [trail for trail in self._active if time - trail.time > _PATIENCE]
        self._active = [trail for trail in self._active if time - trail.time <= _PATIENCE]
        if not taken or len(taken) < len(self._active) or time - self._searched >= _SEARCH_EVERY:
            wide, close = _regions(*picture.size)
            turn, is_close = divmod(self._searches, 2)
            regions = close if is_close else wide
            self._admit(time, picture, self._model.detect(picture, regions[turn % len(regions)]))
            self._searches, self._searched = self._searches + 1, time
        self._look_carefully(time, picture)

    def _find(self, trail: Trail, time: float, picture: Image.Image) -> Sighting | None:
        seen = self._model.look(picture, trail.last.next_crop)
        if seen.presence > 0.5 and _has_moved(seen):
            seen = self._model.look(picture, seen.next_crop)
        reach = 0.35 + 4 * (time - trail.time)
        return seen if seen.presence > 0.5 and _distance(trail.last, seen) < reach else None

    def _admit(self, time: float, picture: Image.Image, crops: list[Crop]) -> None:
        """Begins a trail for each newcomer. When there is no room, a much larger one displaces the smallest."""
        for crop in crops:
            present = [trail.last for trail in self._active if trail.time == time]
            smallest = min(self._active, key=lambda trail: trail.last.next_crop.side, default=None)
            is_full = smallest is not None and len(self._active) >= self._most
            if smallest and crop.side < (1.5 if is_full else 0.35) * smallest.last.next_crop.side:
                continue
            if any(np.hypot(*(_head(crop) - _head(seen.next_crop))) < 0.1 * crop.side for seen in present):
                continue
            seen = self._model.look(picture, crop)
            if seen.presence > 0.5:
                seen = self._model.look(picture, seen.next_crop)
            if seen.presence < 0.9 or any(_is_same(seen, other) for other in present):
                continue
            lost = [trail for trail in self._active if trail.time < time and _distance(trail.last, seen) < 0.4]
            for trail in lost or ([smallest] if smallest and is_full else []):
                self._active.remove(trail)
                self._ended.append(trail)
            self._active.append(Trail(seen, time))
            self._active[-1].add(time, seen, picture)

    def _look_carefully(self, time: float, picture: Image.Image) -> None:
        if len(self._active) == 1 and self._active[0].time == time and time - self._careful >= _CAREFUL_EVERY:
            (trail,), self._careful = self._active, time
            careful = self._model.look_again(picture, trail.last.next_crop)
            if careful.presence > 0.5:
                trail.amend(careful)


def _regions(width: int, height: int) -> tuple[list[Crop], list[Crop]]:
    """The squares in which the detector looks: those for people who fill the picture, and those for distant ones."""

    def squares(side: float) -> list[Crop]:
        across, down = (
            np.linspace(side / 2, length - side / 2, int(np.ceil((length - side) / (0.7 * side))) + 1)
            for length in (max(width, side), max(height, side))
        )
        return [Crop(x, y, side) for y in down.tolist() for x in across.tolist()]

    side = max(min(width, height), max(width, height) / 3)
    return [Crop(width / 2, height / 2, max(width, height)), *squares(side)], squares(0.6 * side)


def _head(crop: Crop) -> np.ndarray:
    return crop.to_picture(np.array([0.5, 0.18]))


def _has_moved(seen: Sighting) -> bool:
    """Whether the person lay so far from the middle of the crop that another look is worth its time."""
    used, wanted = seen.crop, seen.next_crop
    return np.hypot(used.x - wanted.x, used.y - wanted.y) > 0.1 * used.side or not 0.8 < used.side / wanted.side < 1.25


def _scale(seen: Sighting) -> float:
    points, world = (each[MAIN, :2].var(axis=0).sum() for each in (seen.points, seen.world))
    return float(np.sqrt((points + 1) / (world + 1e-4)))


def _distance(first: Sighting, second: Sighting) -> float:
    """The mean metres between two sightings' joints, whichever side they name left."""
    gaps = [np.linalg.norm(first.points[MAIN] - second.points[order], axis=1).mean() for order in (MAIN, TWINS[MAIN])]
    return float(min(gaps) / _scale(first))


def _is_same(first: Sighting, second: Sighting) -> bool:
    trunks = [seen.points[[0, *SHOULDERS, *HIPS]] for seen in (first, second)]
    apart = np.linalg.norm(trunks[0][1:3].mean(axis=0) - trunks[1][1:3].mean(axis=0)) / _scale(first)
    return (
        _distance(first, second) < 0.15
        or max(apart, np.linalg.norm(trunks[0][0] - trunks[1][0]) / _scale(first)) < 0.12
    )


def _cloth(seen: Sighting) -> float:
    """`Person.cloth`: the outline below the hips that is further from every bone than a wide trouser leg would be."""
    cells, scale = len(seen.outline), _scale(seen)
    filled = seen.crop.to_picture((np.argwhere(seen.outline)[:, ::-1] + 0.5) / cells) / scale
    points = seen.points / scale
    filled = filled[(filled - points[HIPS].mean(axis=0)) @ seen.crop.axes[1] > 0.2]
    offsets, bones = filled[:, None] - points[_STARTS], points[_ENDS] - points[_STARTS]
    along = ((offsets * bones).sum(axis=2) / ((bones**2).sum(axis=1) + 1e-9)).clip(0, 1)
    nearest = np.linalg.norm(offsets - along[..., None] * bones, axis=2).min(axis=1)
    return float(np.count_nonzero(nearest > 0.12) * (seen.crop.side / cells / scale) ** 2)


def _colours(seen: Sighting, picture: Image.Image) -> np.ndarray:
    """The median colours of the trunk and of the thighs, from 0 to 1."""
    shoulders, hips, knees = (seen.points[marks(name)] for name in ("shoulder", "hip", "knee"))
    inward = np.array([[0.7, 0.3], [0.3, 0.7]])
    colours = []
    for top, bottom in ((inward @ shoulders, inward @ hips), (hips, knees)):
        places = np.linspace(top, bottom, 6)[1:-1].reshape(-1, 2).clip(0, np.array(picture.size) - 1)
        colours.append(np.median([picture.getpixel((x, y)) for x, y in places.astype(int).tolist()], axis=0))
    return np.concatenate(colours) / 255
