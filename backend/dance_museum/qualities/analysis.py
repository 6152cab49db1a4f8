"""Every analysis of one dancer at once, kept compactly."""

import io
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import IO, Any

import numpy as np
from scipy import ndimage

from dance_museum.motion.body import FRAME_RATE, INDEX, Body
from dance_museum.motion.vectors import magnitude
from dance_museum.qualities import balance, kinematics, recurrence, segmentation
from dance_museum.qualities.estimates import UNSUPPORTED
from dance_museum.qualities.events import accents
from dance_museum.qualities.kinematics import BODY_MASS, MASS_SHARES, derivative
from dance_museum.qualities.origin import NOBODY, origin_of_movement
from dance_museum.qualities.tempo import Tempo, find_tempo
from dance_museum.similarity.words import comparable, sound_spans

#: Seconds.
SHORTEST = 1.0
#: Frames a second, so that the shortest recording holds enough of them to fit a derivative.
LOWEST_RATE = kinematics.FITTING_DEGREE + 1
#: Metres. A body none of whose points strays further is motionless.
SMALLEST_MOVEMENT = 0.01
#: m/s. While no end of the body is faster, its acceleration is mostly the capture's jitter and has no fluidity.
STILLNESS = 0.15
#: The pairs whose coordination the report measures.
LIMB_PAIRS = {
    "wrists": ("left_wrist", "right_wrist"),
    "feet": ("left_ankle", "right_ankle"),
    "shoulders": ("left_shoulder", "right_shoulder"),
}
#: Recurrence is sought in the speeds of these joints.
RECURRING = {"body": tuple(joint for pair in LIMB_PAIRS.values() for joint in pair), **LIMB_PAIRS}


class NotMeasurableError(ValueError):
    """The message says why, in words for a visitor."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """Series have one row for each frame at `FRAME_RATE`, whatever the `capture_rate` at which they were measured.

    `speed`, `acceleration` and `jerk` are magnitudes in SI units, and `contacts` flags, all (frames, 26). `rise` is the
    barycentre's vertical velocity. `origin` indexes `POINTS`. `turns` counts its signals as `segmentation.PARTS` does.
    `events` holds times in seconds: the accents of each joint of `LIMB_PAIRS`, of each pair together, and "bounce".
    `weak` flags the frames of which the source was unsure. They have no events, turns, contacts or origin, and are
    masked in every masked series. `withheld` names what `as_estimate` has taken out.
    """

    capture_rate: float
    speed: np.ndarray
    acceleration: np.ndarray
    jerk: np.ndarray
    rise: np.ndarray
    fluidity: np.ma.MaskedArray
    balance: np.ma.MaskedArray
    balance_on_feet: np.ma.MaskedArray
    contacts: np.ndarray
    origin: np.ndarray
    turns: segmentation.Turns
    events: dict[str, np.ndarray]
    tempo: Tempo | None
    weak: np.ndarray
    withheld: tuple[str, ...] = ()

    @property
    def frames(self) -> int:
        return len(self.speed)

    @property
    def duration(self) -> float:
        return self.frames / FRAME_RATE

    def since(self, start: float) -> "Analysis":
        """The part from a time on, with its times counted from there. Series are interpolated between their frames."""
        if not start:
            return self
        places = np.arange(start * FRAME_RATE, self.frames - 1 + 1e-6)
        nearest, first = places.round().astype(int), round(start * FRAME_RATE)
        turns = {name: values[self.turns.frame >= first] for name, values in vars(self.turns).items()}
        series: dict[str, Any] = {name: _at(places, getattr(self, name)) for name in _SERIES}
        series |= {name: getattr(self, name)[nearest] for name in (*_SERIES_WITH_GAPS, "contacts", "origin", "weak")}
        return replace(
            self,
            **series,
            turns=segmentation.Turns(**turns | {"frame": turns["frame"] - first}),
            events={name: times[times >= start] - start for name, times in self.events.items()},
        )

    def as_estimate(self) -> "Analysis":
        """Without what an estimate from video does not support."""
        nothing = np.ma.masked_invalid(np.full(self.frames, np.nan))
        emptied: dict[str, dict[str, Any]] = {
            "fluidity": {"fluidity": nothing},
            "balance": {"balance": nothing, "balance_on_feet": nothing, "contacts": np.zeros_like(self.contacts)},
            "origin": {"origin": np.full(self.frames, NOBODY)},
            "coordination": {"events": {name: times[:0] for name, times in self.events.items()}},
        }
        changes = {field: value for name in UNSUPPORTED for field, value in emptied.get(name, {}).items()}
        return replace(self, **changes, withheld=tuple(UNSUPPORTED))

    def require(self, name: str) -> "Analysis":
        """Raises `NotMeasurableError` if the analysis of this name is withheld."""
        if name in self.withheld and (found := UNSUPPORTED.get(name)):
            raise NotMeasurableError(f"{found.label}: withheld for motion estimated from video. {found.reason}")
        return self

    def _sound(self, name: str, series: np.ndarray) -> np.ndarray:
        unknown = self.weak | (name in self.withheld)
        return np.ma.array(series, mask=np.tile(unknown[:, None], len(INDEX))) if unknown.any() else series

    def energy(self) -> np.ndarray:
        """Each point's kinetic energy in joules, (frames, 26), on a body of `BODY_MASS`."""
        return self._sound("energy", kinematics.kinetic_energy(self.speed, BODY_MASS * MASS_SHARES))

    def kinematics(self) -> dict[str, np.ndarray]:
        derivatives = {name: self._sound(name, getattr(self, name)) for name in ("speed", "acceleration", "jerk")}
        return derivatives | {"energy": self.energy()}

    def speeds(self, joints: tuple[str, ...]) -> np.ndarray:
        return self.speed[:, [INDEX[joint] for joint in joints]]

    def states(self, part: str = "body", frames: slice = slice(None)) -> np.ndarray:
        """The states in which recurrence is sought, for one of `RECURRING`."""
        return recurrence.standard_states(self.speeds(RECURRING[part])[frames])

    def quantify_recurrence(self) -> recurrence.Quantification:
        """RQA of the whole body, minute by minute, in the longest stretch that is not weak."""
        states = self.states(frames=longest_sound(self.weak))
        return recurrence.quantify(recurrence.recurrence_plot(each, each) for each in recurrence.sections(states))

    def to_bytes(self) -> bytes:
        """An npz archive that `from_bytes` reads. Series keep three significant digits."""
        largest = np.finfo(np.float16).max
        arrays: dict[str, Any] = {
            name: np.ma.filled(getattr(self, name), np.nan).clip(-largest, largest).astype(np.float16)
            for name in _SERIES + _SERIES_WITH_GAPS
        }
        arrays |= {f"turns.{name}": values.astype(_TURN_TYPES[name]) for name, values in vars(self.turns).items()}
        arrays |= {f"events.{name}": times for name, times in self.events.items()}
        stream = io.BytesIO()
        np.savez(
            stream,
            capture_rate=self.capture_rate,
            contacts=np.packbits(self.contacts, axis=1),
            weak=self.weak,
            withheld=np.array(self.withheld, str),
            origin=self.origin.astype(np.int8),
            tempo=astuple(self.tempo) if self.tempo else (),
            **arrays,
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Analysis":
        with np.load(io.BytesIO(data)) as saved:
            return cls(
                capture_rate=float(saved["capture_rate"]),
                contacts=np.unpackbits(saved["contacts"], axis=1, count=len(INDEX)).astype(bool),
                origin=saved["origin"],
                weak=saved.get("weak", np.zeros(len(saved["origin"]), bool)),
                withheld=tuple(map(str, saved.get("withheld", ()))),
                turns=segmentation.Turns(**{name: saved[f"turns.{name}"] for name in _TURN_TYPES}),
                events={key.removeprefix("events."): saved[key] for key in saved if key.startswith("events.")},
                tempo=_tempo(saved),
                **{name: saved[name].astype(np.float32) for name in _SERIES},
                **{name: np.ma.masked_invalid(saved[name].astype(np.float32)) for name in _SERIES_WITH_GAPS},
            )


def saved_tempo(stream: IO[bytes]) -> Tempo | None:
    """From a seekable stream of `Analysis.to_bytes`, of which little else is read."""
    with np.load(stream) as saved:
        return _tempo(saved)


def _tempo(saved: Mapping[str, np.ndarray]) -> Tempo | None:
    values = saved["tempo"].tolist()
    return Tempo(*values) if values else None


_SERIES = ("speed", "acceleration", "jerk", "rise")
_SERIES_WITH_GAPS = ("fluidity", "balance", "balance_on_feet")
_TURN_TYPES = {"signal": np.int8, "frame": np.int32, "scale_space": np.float32, "persistence": np.float32}


def _at(places: np.ndarray, series: np.ndarray) -> np.ndarray:
    """A series between its frames, by linear interpolation."""
    before = np.minimum(places.astype(int), len(series) - 2)
    share = (places - before).astype(series.dtype).reshape(-1, *[1] * (series.ndim - 1))
    return series[before] * (1 - share) + series[before + 1] * share


def longest_sound(weak: np.ndarray) -> slice:
    """The longest run of frames that are not weak."""
    runs = np.flatnonzero(np.diff(~weak, prepend=False, append=False)).reshape(-1, 2)
    return slice(*runs[np.diff(runs).argmax()].tolist()) if len(runs) else slice(0, 0)


def _weak(body: Body, times: np.ndarray) -> np.ndarray:
    """The same stretches that a signature leaves out."""
    if body.confidence is None:
        return np.zeros(len(times), bool)
    standard, weak = body.resampled(FRAME_RATE), np.ones(len(times), bool)
    for start, end in sound_spans(standard) if comparable(standard) else ():
        weak[round(start * FRAME_RATE) : round(end * FRAME_RATE)] = False
    sound = longest_sound(weak)
    if sound.stop - sound.start < SHORTEST * FRAME_RATE:
        raise NotMeasurableError("Too little of the dancer's body was seen clearly.")
    return weak


def _calmed(series: np.ndarray, weak: np.ndarray) -> np.ndarray:
    """With sound frames in place of the weak ones, which would otherwise set the scale by which peaks are judged."""
    if weak.any():
        series = series.copy()
        series[weak] = series[np.resize(np.flatnonzero(~weak), weak.sum())]
    return series


def _events(speed: np.ndarray, rise: np.ndarray, frame_rate: float) -> dict[str, np.ndarray]:
    signals = {joint: speed[:, INDEX[joint]] for joint in RECURRING["body"]}
    signals |= {name: signals[left] + signals[right] for name, (left, right) in LIMB_PAIRS.items()}
    return {name: accents(signal, frame_rate) for name, signal in (signals | {"bounce": -rise}).items()}


def analyse(body: Body) -> Analysis:
    """Analyses a body at its own frame rate. Raises `NotMeasurableError` if it is too short, sparse, still or weak."""
    rate = body.frame_rate
    if body.duration < SHORTEST:
        raise NotMeasurableError("The recording is too short: qualities need at least a second of movement.")
    if rate < LOWEST_RATE:
        raise NotMeasurableError(f"Qualities need at least {LOWEST_RATE} frames a second, not {rate:g}.")
    positions = body.positions
    if np.ptp(positions, axis=0).max() < SMALLEST_MOVEMENT:
        raise NotMeasurableError("The dancer does not move.")

    times = np.arange(int((body.frames - 1) / rate * FRAME_RATE + 1e-6) + 1) / FRAME_RATE
    places, weak = times * rate, _weak(body, times)
    jerk = _at(places, magnitude(derivative(positions, rate, 3)))
    velocity, acceleration = derivative(positions, rate), derivative(positions, rate, 2)
    speed, rise = magnitude(velocity), balance.barycentre(velocity)[:, 1]
    ends = [INDEX[name] for name in ("pelvis", "head", *LIMB_PAIRS["wrists"], *LIMB_PAIRS["feet"])]
    centres, fluidity = kinematics.fluidity(acceleration[:, ends], rate)
    poses, speeds = _at(places, positions), _at(places, speed)
    still = ndimage.uniform_filter1d(speeds[:, ends].max(axis=1), round(FRAME_RATE)) < STILLNESS
    contacts = balance.floor_contacts(poses, speeds, FRAME_RATE) & ~weak[:, None]
    fluidity_in_motion = np.where(still | weak, np.nan, np.interp(times, centres, fluidity.filled(np.nan)))
    turns = segmentation.find_turns(
        _calmed(_at(places, segmentation.part_accelerations(velocity, rate)), weak), FRAME_RATE
    )
    unsure = np.interp(np.arange(body.frames), places, weak) > 0
    events = _events(_calmed(speed, unsure), _calmed(rise, unsure), rate)
    sound = longest_sound(weak)
    beating = slice(round(places[sound.start]), round(places[sound.stop]) if sound.stop < len(places) else None)
    return Analysis(
        capture_rate=rate,
        speed=speeds,
        acceleration=_at(places, magnitude(acceleration)),
        jerk=jerk,
        rise=_at(places, rise),
        fluidity=np.ma.masked_invalid(fluidity_in_motion),
        balance=balance.balance_on_support(poses, contacts),
        balance_on_feet=balance.balance_on_feet(poses, contacts),
        contacts=contacts,
        origin=np.where(weak, NOBODY, origin_of_movement(speeds)),
        turns=segmentation.Turns(**{name: values[~weak[turns.frame]] for name, values in vars(turns).items()}),
        events={name: at[np.interp(at, times, weak) == 0] for name, at in events.items()},
        tempo=find_tempo(velocity[beating], acceleration[beating], rate),
        weak=weak,
    )
