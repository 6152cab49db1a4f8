"""The tempo of a dance from its movement alone."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from dance_museum.motion.body import INDEX, TWINS
from dance_museum.motion.vectors import magnitude

SLOWEST, FASTEST = 55.0, 220.0
#: Seconds. Less than this holds too few beats to tell a pulse from chance.
SHORTEST = 4.0
#: A lower clarity is no beat: most free modern dance stays under it, and most dance to music passes it.
FAINTEST = 0.8

_LEFT = [0, INDEX["head"], *(INDEX[f"left_{name}"] for name in ("shoulder", "elbow", "wrist", "knee", "ankle", "toe"))]
_POINTS = np.union1d(_LEFT, TWINS[_LEFT])
# Velocities that vary by less than this, in m/s, hold only noise.
_STEADY = 0.02
_WINDOW = 12.0
_RESOLUTION = 1 / 64
# Multiples of the beat's frequency at which a dance has power, and numbers of beats after which it repeats; weighted.
_HARMONICS = {1 / 4: 0.3, 1 / 2: 0.7, 1: 1.0, 3 / 2: 0.4, 2: 1.0, 3: 0.4, 4: 0.4}
_PHRASES = {2.0: 0.5, 4.0: 1.0, 8.0: 1.0}


@dataclass(frozen=True)
class Tempo:
    """`clarity` is the weight of evidence for the beat: under 1 is doubtful, and a drilled step reaches 5."""

    bpm: float
    clarity: float


def pooled_spectrum(signals: np.ndarray, frame_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies in Hz and the power of (frames, signals) at each, summing to 1, over 12 s Tukey windows.

    Each signal weighs by its amplitude rather than its power, so that a large gesture does not drown a small bounce.
    """
    width = min(len(signals), round(_WINDOW * frame_rate))
    length = fft.next_fast_len(round(frame_rate / _RESOLUTION), real=True)
    from_the_ends = np.minimum(np.linspace(0, 1, width), np.linspace(1, 0, width))
    taper = np.sin(np.pi / 2 * np.minimum(1, from_the_ends / 0.15), dtype=np.float32) ** 2
    views = sliding_window_view(signals.astype(np.float32), width, axis=0)
    total = np.full(length // 2 + 1, 1e-12)
    for start in np.linspace(0, len(views) - 1, 1 + round(2 * (len(views) - 1) / width)).astype(int):
        window = views[start]
        power = np.abs(fft.rfft((window - window.mean(axis=1, keepdims=True)) * taper, length)) ** 2
        total += (power / np.sqrt(power.sum(axis=1, keepdims=True) + 1e-9)).sum(axis=0)
    return fft.rfftfreq(length, 1 / frame_rate), total / total.sum()


def _spectral_peaks(kinds: list[np.ndarray], frame_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies, and how far the pooled spectrum at each stands above its surroundings."""
    spectra = [pooled_spectrum(signals, frame_rate) for signals in kinds]
    frequencies, amplitude = spectra[0][0], np.sqrt(sum(power for _, power in spectra))
    surroundings = ndimage.gaussian_filter1d(amplitude, 0.3 / frequencies[1])
    # The floor keeps the ripples of an all but empty band from counting as peaks.
    return frequencies, (amplitude - surroundings) / (surroundings + 0.1 * surroundings.max())


def _self_similarity(signals: np.ndarray, frame_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Lags in seconds, and the mean autocorrelation of the signals at each. It fades where little overlaps."""
    frames = len(signals)
    standard = (signals - signals.mean(axis=0)) / (signals.std(axis=0) + 1e-3)
    length = fft.next_fast_len(2 * frames, real=True)
    products = fft.irfft((np.abs(fft.rfft(standard, length, axis=0)) ** 2).mean(axis=1), length)[:frames]
    lags = np.arange(frames)
    return lags / frame_rate, products / np.maximum(frames - lags, 0.4 * frames)


def _comb(places: np.ndarray, teeth: dict[float, float], axis: np.ndarray, curve: np.ndarray) -> np.ndarray:
    return np.interp(np.outer(places, list(teeth)), axis, curve, right=0) @ list(teeth.values())


def find_tempo(velocity: np.ndarray, acceleration: np.ndarray, frame_rate: float) -> Tempo | None:
    """The beat of velocities and accelerations (frames, 26, 3), or None where there is none.

    Two kinds of evidence in the joints' rise and fall, speed and acceleration are added: spectral peaks at the beat,
    its bars and its subdivisions, and a phrase that returns after some beats, on either side of the body. Movement
    cannot tell a beat from its half or double, so the one nearer 110 a minute, where people tap along, is preferred.
    """
    duration = len(velocity) / frame_rate
    if duration < SHORTEST or velocity.std(axis=0).max() < _STEADY:
        return None
    stride = max(1, int(frame_rate // 24))
    velocity, acceleration, rate = velocity[::stride], acceleration[::stride], frame_rate / stride
    # Square roots keep one leap, or one glitch of the capture, from outweighing many small steps.
    kinds = [np.sign(x) * np.sqrt(np.abs(x)) for x in (velocity[..., 1], magnitude(velocity), magnitude(acceleration))]
    either_side = np.hstack([kind[:, _LEFT] + kind[:, TWINS[_LEFT]] for kind in kinds])
    bpm = np.geomspace(SLOWEST, FASTEST, 1000)
    pulse = _comb(bpm / 60, _HARMONICS, *_spectral_peaks([kind[:, _POINTS] for kind in kinds], rate))
    phrase = _comb(60 / bpm, _PHRASES, *_self_similarity(either_side, rate))
    best = np.argmax((pulse + phrase) * np.exp(-0.5 * np.log2(bpm / 110) ** 2))
    # Chance peaks flatten as windows are averaged, so the same peak means more in a longer dance.
    clarity = float((pulse + phrase)[best] * np.sqrt(np.clip(duration / _WINDOW, 1, 4)))
    return Tempo(float(bpm[best]), clarity) if clarity >= FAINTEST else None
