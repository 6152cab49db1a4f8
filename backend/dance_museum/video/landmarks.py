"""The 33 points that the pose model finds on a person (Bazarevsky et al. 2020, BlazePose)."""

import numpy as np


def _both(*names: str) -> list[str]:
    return [f"{side}_{name}" for name in names for side in ("left", "right")]


LANDMARKS = (
    "nose",
    *(f"{side}_eye{part}" for side in ("left", "right") for part in ("_inner", "", "_outer")),
    *_both("ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb"),
    *_both("hip", "knee", "ankle", "heel", "toe"),
)


def marks(*names: str) -> list[int]:
    """The indices of the left and the right landmark of each name."""
    return [LANDMARKS.index(name) for name in _both(*names)]


#: For each landmark, the index of its twin on the other side.
TWINS = np.array([0, 4, 5, 6, 1, 2, 3, *(index + 1 if index % 2 else index - 1 for index in range(7, 33))])
SHOULDERS, HIPS = marks("shoulder"), marks("hip")
ARMS = marks("elbow", "wrist", "pinky", "index", "thumb")
LEGS = marks("knee", "ankle", "heel", "toe")
#: The twelve joints of trunk and limbs.
MAIN = marks("shoulder", "elbow", "wrist", "hip", "knee", "ankle")

_SIDE = ("index", "wrist", "elbow", "shoulder", "hip", "knee", "ankle", "heel", "toe", "ankle")
#: The pairs of landmarks that a drawing joins.
BONES = (
    *((marks(name)[0], marks(name)[1]) for name in ("shoulder", "hip")),
    *((0, ear) for ear in marks("ear")),
    *zip(marks(*_SIDE[:-1]), marks(*_SIDE[1:]), strict=True),
)
