"""Noticing a wrong frame rate."""

import re

import numpy as np
import pytest

from dance_museum.motion import INDEX, JOINTS, Body, Corrections, read_dancers, timing
from tests.motion.rigs import SIDES


def stepping(rate, step=0.5, width=0.3):
    """Points of a body that sways from foot to foot as a linear inverted pendulum, whose path is a cosh."""
    points = np.repeat(
        Body(np.array([[0, 0.96, 0]]), np.tile([0.0, 0, 0, 1], (1, len(JOINTS), 1))).positions, 8 * rate, 0
    )
    number, time = np.divmod(np.arange(8 * rate) / rate, step)
    bearing, pace = (-1) ** number, np.sqrt(9.81 / 1.05)
    sway = bearing * width * (1 - np.cosh(pace * (time - step / 2)) / np.cosh(pace * step / 2))
    for side, sign in SIDES:
        foot = [INDEX[f"{side}_ankle"], INDEX[f"{side}_toe"]]
        points[:, foot, 0] = (sign * width - sway)[:, None]
        points[:, foot, 1] += (0.15 * (bearing != sign) * np.sin(np.pi * time / step) ** 2)[:, None]
        points[:, foot, 2] -= 0.08
    points[..., 0] += sway[:, None]
    return points[:, timing.WATCHED].T


@pytest.mark.parametrize(
    ("true", "stated", "likely"),
    [(60, 60, None), (60, 50, None), (60, 120, 60), (60, 30, 60), (30, 120, 30), (60, 24, 60)],
)
def test_a_pendulum_tells_its_rate(true, stated, likely):
    assert timing.likely_rate(stepping(true), stated) == likely


@pytest.mark.parametrize("step", [0.25, 1.5])
def test_quick_or_slow_steps_that_obey_gravity_are_left_alone(step):
    assert timing.likely_rate(stepping(120, step=step), 120) is None


def test_the_salsa_states_twice_its_rate_and_is_read_as_stated(real_captures):
    data = (real_captures("cmu") / "salsa-10a.bvh").read_bytes()
    [stated], [corrected] = read_dancers(data), read_dancers(data, Corrections(frame_rate=60))
    assert [re.findall(r"\d+", finding.message) for finding in stated.findings] == [["120", "60"]]
    assert corrected.findings == []
    assert corrected.body.duration == pytest.approx(2 * stated.body.duration, abs=0.1)
