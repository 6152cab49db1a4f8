"""What watching a film leaves: its shots, and each dancer's points through them."""

import io
from dataclasses import dataclass, fields

import numpy as np

from dance_museum.motion import FRAME_RATE
from dance_museum.video.landmarks import HIPS, MAIN


@dataclass(frozen=True, eq=False)
class Person:
    """One dancer in each frame of a shot. `points` and `world` are NaN, and the rest 0, where they are not seen."""

    #: (frames, 33, 2): across and down the upright picture, from 0 to 1 within it.
    points: np.ndarray
    #: (frames, 33, 3): the pose model's own guess, in metres from the hips, rightward, downward and away.
    world: np.ndarray
    #: (frames, 33), from 0 to 1.
    visibility: np.ndarray
    #: (frames,): the square metres of the dancer's outline that lie beside and between the legs, as a skirt does.
    cloth: np.ndarray
    #: (frames,): the share of the dancer's joints that another person covers or stands behind.
    overlap: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        return ~np.isnan(self.points[:, 0, 0])


@dataclass(frozen=True, eq=False)
class Shot:
    """The part of a film between two cuts in which somebody dances. Frame i is at `start + i / FRAME_RATE`."""

    start: float
    #: The most prominent first.
    people: tuple[Person, ...]
    #: (frames, 3): how fast the background slides across and down, in longer sides of the picture a second, and grows.
    drift: np.ndarray

    @property
    def frames(self) -> int:
        return len(self.drift)

    @property
    def end(self) -> float:
        return self.start + self.frames / FRAME_RATE

    @property
    def clearest_time(self) -> float:
        """The moment at which the dancers are best seen, and furthest apart."""
        clearness = sum(person.visibility[:, MAIN].mean(axis=1) * (1 - person.overlap) for person in self.people)
        places = np.sort([person.points[:, HIPS, 0].mean(axis=1) for person in self.people], axis=0)
        room = np.nan_to_num(np.diff(places, axis=0)).min(axis=0, initial=1)
        return self.start + int(np.argmax(clearness + room)) / FRAME_RATE


@dataclass(frozen=True, eq=False)
class Viewing:
    #: Of the upright picture, in square pixels.
    width: int
    height: int
    #: The seconds that were watched.
    duration: float
    codec: str
    #: Whether frames were lost to damage in the file.
    damaged: bool
    shots: tuple[Shot, ...]

    @property
    def frame_rate(self) -> float:
        """Of the points, whatever the film's own."""
        return FRAME_RATE

    def to_bytes(self) -> bytes:
        """An npz archive that `from_bytes` reads."""
        arrays = {name: getattr(self, name) for name in _FACTS}
        arrays["starts"] = [shot.start for shot in self.shots]
        arrays["people"] = [len(shot.people) for shot in self.shots]
        for number, shot in enumerate(self.shots):
            arrays[f"{number}.drift"] = shot.drift
            for place, person in enumerate(shot.people):
                arrays |= {f"{number}.{place}.{each.name}": getattr(person, each.name) for each in fields(Person)}
        stream = io.BytesIO()
        np.savez(stream, **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Viewing":
        with np.load(io.BytesIO(data)) as saved:

            def person(key: str) -> Person:
                return Person(*(saved[f"{key}.{each.name}"] for each in fields(Person)))

            shots = tuple(
                Shot(float(start), tuple(person(f"{number}.{n}") for n in range(people)), saved[f"{number}.drift"])
                for number, (start, people) in enumerate(zip(saved["starts"], saved["people"], strict=True))
            )
            return cls(**{name: saved[name].item() for name in _FACTS}, shots=shots)


_FACTS = ("width", "height", "duration", "codec", "damaged")
