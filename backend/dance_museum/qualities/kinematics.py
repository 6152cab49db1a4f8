"""Speed, acceleration, jerk, kinetic energy and fluidity (WhoLoDancE deliverable 3.5, "Kinematics")."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from dance_museum.motion.body import INDEX, POINTS, SIDES

BODY_MASS = 70.0
#: Seconds of motion that each derivative is fitted to. Fixed in time, so that captures of any rate compare.
FITTING_TIME = 0.2
FITTING_DEGREE = 4

# After Dempster. Each segment's two ends, its share of the body's mass, and how far along it its centre lies.
_SEGMENTS = [
    ("neck", "head_top", 0.081, 0.55),
    ("neck", "spine", 0.355, 0.63),
    ("spine", "pelvis", 0.142, 1.0),
    *(
        (f"{side}_{upper}", f"{side}_{lower}", share, centre)
        for side in SIDES
        for upper, lower, share, centre in (
            ("shoulder", "elbow", 0.028, 0.436),
            ("elbow", "wrist", 0.016, 0.430),
            ("wrist", "hand_tip", 0.006, 0.25),
            ("hip", "knee", 0.100, 0.433),
            ("knee", "ankle", 0.0465, 0.433),
            ("ankle", "toe", 0.0145, 0.5),
        )
    ),
]


def _mass_shares() -> np.ndarray:
    shares = np.zeros(len(POINTS))
    for upper, lower, share, centre in _SEGMENTS:
        shares[INDEX[upper]] += share * (1 - centre)
        shares[INDEX[lower]] += share * centre
    return shares


#: The share of the body's mass that each of `POINTS` stands for. They sum to 1.
MASS_SHARES = _mass_shares()


@cache
def _fitted_derivatives(width: int, order: int) -> np.ndarray:
    """(width, width): row i gives the derivative, at sample i, of the polynomial fitted to `width` samples."""
    steps = np.arange(width) - width // 2
    coefficients = np.linalg.pinv(np.polynomial.polynomial.polyvander(steps, FITTING_DEGREE))
    return np.polynomial.polynomial.polyval(steps, np.polynomial.polynomial.polyder(coefficients, order)).T


def derivative(values: np.ndarray, frame_rate: float, order: int = 1) -> np.ndarray:
    """The `order`-th time derivative of (frames, ...), per second, by a Savitzky–Golay fit.

    It is exact for polynomials up to the fourth degree, ends included, and damps jitter above about 9 Hz.
    """
    half = max(2, round(FITTING_TIME * frame_rate / 2))
    width = 2 * half + 1
    if len(values) < width:
        raise ValueError(f"a derivative at {frame_rate:g} frames a second needs {width} frames, got {len(values)}")
    weights = _fitted_derivatives(width, order) * frame_rate**order
    result = ndimage.correlate1d(values, weights[half], axis=0)
    result[:half] = np.tensordot(weights[:half], values[:width], 1)
    result[-half:] = np.tensordot(weights[-half:], values[-width:], 1)
    return result


def kinetic_energy(speed: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """½ m v² in joules, (frames, joints), from speeds in m/s and one mass per joint in kg."""
    return 0.5 * masses * speed**2


def fluidity(
    acceleration: np.ndarray, frame_rate: float, window: float = 2.0, hop: float = 0.25
) -> tuple[np.ndarray, np.ma.MaskedArray]:
    """The share of the power of acceleration up to 10 Hz that lies below 3 Hz: 1 is flowing, 0 abrupt.

    `acceleration` is (frames, joints, 3) in m/s². Returns the centres of the Hann windows in seconds and one value for
    each, masked where the body hardly accelerates. The report names the spectrum; the two frequencies are ours.
    """
    channels = np.ascontiguousarray(acceleration.reshape(len(acceleration), -1).T)
    width = min(len(acceleration), round(window * frame_rate))
    stride = max(1, round(hop * frame_rate))
    taper = np.hanning(width).astype(channels.dtype)
    power = sum(np.abs(fft.rfft(sliding_window_view(channel, width)[::stride] * taper)) ** 2 for channel in channels)
    frequencies = fft.rfftfreq(width, 1 / frame_rate)
    slow, total = (np.asarray(power)[:, frequencies <= limit].sum(axis=1) for limit in (3, 10))
    mean_square = 2 * total / (width * (taper**2).sum() * acceleration.shape[1])
    times = (np.arange(len(total)) * stride + (width - 1) / 2) / frame_rate
    return times, slow / np.ma.masked_where(mean_square < 0.05**2, total)
