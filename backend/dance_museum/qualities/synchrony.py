"""Coordination within one dancer; synchrony and entrainment between two (WhoLoDancE deliverable 3.5)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from dance_museum.motion.body import FRAME_RATE
from dance_museum.qualities import recurrence
from dance_museum.qualities.analysis import LIMB_PAIRS, Analysis, NotMeasurableError
from dance_museum.qualities.events import (
    COINCIDENCE_WINDOW,
    Synchronization,
    coincidence,
    event_synchronization,
    multi_event_synchronization,
)
from dance_museum.qualities.tempo import pooled_spectrum

#: The classes of event by which two dancers are compared. Left and right are merged, since partners often mirror.
CLASSES = (*LIMB_PAIRS, "bounce")
#: Seconds that two dancers must share, and seconds around each moment of a measure that is followed over time.
SHORTEST = 4.0
WINDOW = 6.0
#: Seconds by which one dancer may follow the other.
LONGEST_LAG = 1.0


@dataclass(frozen=True)
class Entrainment:
    """`periods` are each dancer's own in seconds. At the period they share most, `locking` (0 to 1) says how steady
    the difference of their phases is, and `phase` is its mean in degrees, positive when the first is ahead."""

    periods: list[float]
    shared_period: float
    locking: float
    phase: float


@dataclass(frozen=True, eq=False)
class Synchrony:
    """`index` runs from 0 (no more together than chance) to 1. `over_time` is the same for each second.

    `classes` is the multi-event-class matrix over `CLASSES`, the first dancer's in rows. `lag` is in seconds, positive
    when the first leads, and None if the two never recur in each other.
    """

    duration: float
    index: float
    over_time: np.ma.MaskedArray
    classes: np.ma.MaskedArray
    events: dict[str, Synchronization | None]
    entrainment: Entrainment | None
    cross_recurrence: recurrence.Quantification
    lag: float | None
    lag_profile: np.ndarray


def _between(events: np.ndarray, start: float, end: float) -> np.ndarray:
    return events[np.searchsorted(events, start) : np.searchsorted(events, end)]


def _each_second(duration: float, measure: Callable[[float, float], float | None]) -> np.ma.MaskedArray:
    width = min(WINDOW, duration)
    starts = np.clip(np.arange(int(duration) + 1) - width / 2, 0, duration - width)
    return np.ma.masked_invalid(np.array([measure(start, start + width) for start in starts.tolist()], float))


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def coordination(analysis: Analysis, start: float = 0, end: float = np.inf) -> dict[str, Synchronization | None]:
    """For each of `LIMB_PAIRS`, the event synchronization of left with right. A positive lead is the left's."""
    return {
        name: event_synchronization(*(_between(analysis.events[joint], start, end) for joint in pair))
        for name, pair in LIMB_PAIRS.items()
    }


def mean_coordination(analysis: Analysis, start: float = 0, end: float = np.inf) -> float | None:
    return _mean([pair.index for pair in coordination(analysis, start, end).values() if pair])


def coordination_over_time(analysis: Analysis) -> np.ma.MaskedArray:
    """`mean_coordination` around each whole second."""
    return _each_second(analysis.duration, lambda start, end: mean_coordination(analysis, start, end))


def sides_together(analysis: Analysis) -> np.ma.MaskedArray:
    """The multi-event-class matrix of the left side (rows) and the right, with `LIMB_PAIRS` as the classes."""
    sides = zip(*LIMB_PAIRS.values(), strict=True)
    return multi_event_synchronization([[analysis.events[joint] for joint in side] for side in sides])


def entrainment(first: np.ndarray, second: np.ndarray, frame_rate: float) -> Entrainment | None:
    """The alignment of period (0.25 to 2.5 s) and phase of two equally long signals; None if one is all but flat.

    Phases come from the analytic signal in a band a fifth as wide as the shared frequency.
    """
    first, second = (np.clip(signal, *np.percentile(signal, [2, 98])) for signal in (first, second))
    if min(first.std(), second.std()) < 1e-3:
        return None
    spectra = [pooled_spectrum(signal[:, None], frame_rate) for signal in (first, second)]
    frequencies = spectra[0][0]
    band = (frequencies >= 0.4) & (frequencies <= 4)
    one, other = (ndimage.gaussian_filter1d(power, 2)[band] for _, power in spectra)
    own_first, own_second, shared = (frequencies[band][power.argmax()] for power in (one, other, one * other))
    length = fft.next_fast_len(len(first) + round(4 * frame_rate))
    passed = np.exp(-0.5 * ((fft.fftfreq(length, 1 / frame_rate) - shared) / (shared / 5)) ** 2)
    ahead, behind = (fft.ifft(fft.fft(signal - signal.mean(), length) * passed) for signal in (first, second))
    turn = np.exp(1j * np.angle(ahead * behind.conj())[: len(first)]).mean()
    periods = [float(1 / own_first), float(1 / own_second)]
    return Entrainment(periods, float(1 / shared), float(abs(turn)), float(np.angle(turn, deg=True)))


def _above_chance(first: np.ndarray, second: np.ndarray, duration: float) -> float | None:
    """`coincidence`, rescaled so that unrelated series score 0 however dense their events are."""
    score = coincidence(first, second)
    chance = min(0.9, COINCIDENCE_WINDOW * np.sqrt(len(first) * len(second)) / duration)
    return None if score is None else float((score - chance) / (1 - chance))


def pair_states(analysis: Analysis, frames: slice) -> np.ndarray:
    """States for cross-recurrence, in which it does not matter which side moves."""
    sums = np.column_stack([analysis.speeds(pair)[frames].sum(axis=1) for pair in LIMB_PAIRS.values()])
    return recurrence.standard_states(sums)


def synchrony(first: Analysis, second: Analysis) -> Synchrony:
    """Compares two dancers from their first frames on, for as long as both dance. Raises `NotMeasurableError`."""
    frames = min(dancer.require("synchrony").frames for dancer in (first, second))
    duration = frames / FRAME_RATE
    if duration < SHORTEST:
        raise NotMeasurableError(f"Synchrony needs at least {SHORTEST:g} seconds of both dancers.")
    series = [[_between(dancer.events[name], 0, duration) for name in CLASSES] for dancer in (first, second)]
    # An accent can have no twin where the other dancer was not seen.
    weak = first.weak[:frames] | second.weak[:frames]
    series = [[times[~weak[(times * FRAME_RATE).astype(int).clip(0, frames - 1)]] for times in own] for own in series]
    pairs = list(zip(*series, strict=True))

    def index(start: float, end: float) -> float | None:
        score = _mean([_above_chance(_between(x, start, end), _between(y, start, end), end - start) for x, y in pairs])
        return score and max(0.0, score)

    overall = index(0, duration)
    if overall is None:
        raise NotMeasurableError("The two dancers have no accents of the same kind to compare.")
    states = [pair_states(dancer, slice(frames)) for dancer in (first, second)]
    most = round(LONGEST_LAG * FRAME_RATE)
    profile = recurrence.lag_profile(states[0], states[1], range(-most, most + 1))
    # A regular step recurs a whole beat later as well: of peaks that are all but equal, the nearest is meant.
    lags = np.arange(-most, most + 1) / FRAME_RATE
    plots = map(recurrence.recurrence_plot, *map(recurrence.sections, states))
    return Synchrony(
        duration=duration,
        index=overall,
        over_time=_each_second(duration, index),
        classes=multi_event_synchronization(series),
        events={name: event_synchronization(*pair) for name, pair in zip(CLASSES, pairs, strict=True)},
        entrainment=entrainment(first.rise[:frames], second.rise[:frames], FRAME_RATE),
        cross_recurrence=recurrence.quantify(plots, cross=True),
        lag=float(lags[np.argmax(profile * (1 - 0.1 * np.abs(lags)))]) if profile.any() else None,
        lag_profile=profile,
    )
