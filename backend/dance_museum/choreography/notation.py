"""How a basic step is written down. Lengths are metres on the standard body, angles degrees and times beats."""

from dataclasses import dataclass, replace
from typing import NamedTuple

LEFT, RIGHT = 0, 1


@dataclass(frozen=True)
class Step:
    """A foot arrives at (`x` to the left, `z` ahead) on `beat`; with a `height`, it only passes there in the air."""

    beat: float
    foot: int
    x: float
    z: float
    weight: bool = True
    height: float = 0
    #: How far the heel is raised on landing and once settled. Below zero, the toes are raised instead.
    landing: float = 14
    heel: float = 0
    #: How far foot and body turn to the left.
    face: float = 0
    #: How far ahead the foot curves on its way, to clear the standing leg.
    around: float = 0
    #: The foot's time in the air, where that is not simply most of the time since the step before.
    flight: float = 0

    def mirrored(self, later: float) -> "Step":
        return replace(self, beat=self.beat + later, foot=1 - self.foot, x=-self.x, face=-self.face)


class Arm(NamedTuple):
    """The wrist's place from the shoulder, in the chest's frame, and the set of elbow and hand."""

    out: float
    up: float
    ahead: float
    #: Turns the elbow under the arm; below zero, out and over.
    elbow: float = 0
    #: Turns the palm up.
    palm: float = 0
    #: Bends the hand towards the palm.
    wrist: float = 10


class Wave(NamedTuple):
    """A smooth loop through `values`, evenly spread over `beats`."""

    beats: float
    values: tuple[float, ...]


class Arms(NamedTuple):
    """Each arm's loop of poses, evenly spread over `beats`."""

    beats: float
    left: tuple[Arm, ...]
    right: tuple[Arm, ...]


STILL = Wave(1, (0,))


@dataclass(frozen=True)
class Pattern:
    """One cycle of a dance."""

    tempo: float
    beats: float
    steps: tuple[Step, ...]
    #: The performer changes between these from phrase to phrase.
    arms: tuple[Arms, ...]
    #: The pelvis's height above where it is with straight legs and flat feet.
    rise: Wave
    #: Each cycle, the whole pattern moves `circling` to the left about a point `centre` (x, z).
    circling: float = 0
    centre: tuple[float, float] = (0, 0)
    #: How far the pelvis goes over the foot that takes the weight, from 0.5 (stays between the feet) to 1.
    commitment: float = 0.8
    clearance: float = 0.035
    turnout: float = 10
    #: How far the hip over the standing leg rises and swings back.
    hips: float = 3
    #: Turns of the pelvis, and of the feet on their balls (to the left, and toes outwards).
    twist: Wave = STILL
    swivel: Wave = STILL
    splay: Wave = STILL
    #: The chest's tilt forwards and to the right, and its turn to the left; the head's turn to the left.
    lean: Wave = STILL
    sway: Wave = STILL
    shoulders: Wave = STILL
    gaze: Wave = STILL


def both_ways(later: float, *steps: Step) -> tuple[Step, ...]:
    """The steps, and `later` the same on the other foot."""
    return steps + tuple(step.mirrored(later) for step in steps)


def together(beats: float, *poses: Arm) -> Arms:
    return Arms(beats, poses, poses)


def in_turn(beats: float, *poses: Arm) -> Arms:
    """The right arm does what the left did half a loop before."""
    half = len(poses) // 2
    return Arms(beats, poses, poses[half:] + poses[:half])
