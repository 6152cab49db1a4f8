"""What sets one synthetic performer apart from another."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import OFFSETS, POINTS


@dataclass(frozen=True)
class Performer:
    """`build` replaces the standard body's offsets. Tempo to arms are factors near 1, and the rest add to a pattern."""

    build: np.ndarray
    tempo: float
    stride: float
    bounce: float
    hips: float
    arms: float
    #: Metres.
    crouch: float
    #: Degrees.
    stoop: float
    turnout: float
    #: Beats by which the arms trail the feet.
    lag: float

    @classmethod
    def from_seed(cls, seed: int) -> "Performer":
        uniform = np.random.default_rng(seed).uniform
        stature, legs, arms, breadth = uniform((0.91, 0.96, 0.97, 0.92), (1.09, 1.04, 1.03, 1.08))
        build = OFFSETS * np.float32(stature)
        for point, name in enumerate(POINTS):
            if name.endswith(("knee", "ankle")):
                build[0, 1] += build[point, 1] * (1 - legs) / 2
                build[point] *= legs
            elif name.endswith(("elbow", "wrist")):
                build[point] *= arms
            elif name.endswith("shoulder"):
                build[point] *= breadth
        return cls(
            build,
            tempo=uniform(0.9, 1.1),
            stride=uniform(0.85, 1.12),
            bounce=uniform(0.75, 1.25),
            hips=uniform(0.75, 1.3),
            arms=uniform(0.75, 1.1),
            crouch=uniform(-0.004, 0.012),
            stoop=uniform(-2, 3),
            turnout=uniform(-3, 5),
            lag=uniform(0, 0.15),
        )
