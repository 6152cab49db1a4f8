"""What of a dancer the picture does not show, although the pose model gives points for it all the same."""

from dataclasses import dataclass

import numpy as np
import scipy

from dance_museum.motion import FRAME_RATE
from dance_museum.video.landmarks import HIPS, LEGS, MAIN, marks
from dance_museum.video.viewing import Person, Viewing

#: Square metres of `Person.cloth`. Baggy trousers give less than half of it.
_SKIRT = 0.02
#: With fewer metres of the picture below the hips, it cannot hold the feet of somebody who stands.
_LEG_ROOM = 0.55
_ANKLES = marks("ankle")


@dataclass(frozen=True, eq=False)
class Hidden:
    #: (frames, 33).
    outside: np.ndarray
    #: (frames,): wide clothing covers the legs; and the feet are not clearly seen either.
    skirt: np.ndarray
    feet_covered: np.ndarray

    @classmethod
    def of(cls, viewing: Viewing, person: Person) -> "Hidden":
        outside = np.abs(person.points - 0.5).max(axis=2) > 0.51
        # Clothes do not change from one second to the next.
        skirt = person.seen & (_while_seen(person, person.cloth, 4) > _SKIRT)
        clearness = _while_seen(person, person.visibility[:, _ANKLES].mean(axis=1), 2)
        room = (1 - person.points[:, HIPS, 1].mean(axis=1)) * viewing.height / pixels_to_a_metre(viewing, person)
        # The model would rather find legs in the folds of a skirt than none at all.
        outside[:, LEGS] |= lasting((room < _LEG_ROOM) & (skirt | (clearness < 0.5)))[:, None]
        return cls(outside, skirt, skirt & (clearness < 0.7))


def pixels_to_a_metre(viewing: Viewing, person: Person) -> np.ndarray:
    """(frames,), NaN where the person is unseen."""
    points = person.points[:, MAIN] * (viewing.width, viewing.height)
    return np.sqrt((points.var(axis=1).sum(axis=1) + 1) / (person.world[:, MAIN, :2].var(axis=1).sum(axis=1) + 1e-4))


def lasting(flags: np.ndarray, shortest: int = 7) -> np.ndarray:
    """With pauses of under half a second closed, and then runs of fewer frames than an odd `shortest` dropped."""
    closed = scipy.ndimage.grey_closing(flags, 11)
    return scipy.ndimage.binary_opening(closed, np.ones(shortest, bool))


def _while_seen(person: Person, values: np.ndarray, seconds: float) -> np.ndarray:
    total, weight = (
        scipy.ndimage.gaussian_filter1d(each * 1.0, seconds * FRAME_RATE, mode="constant")
        for each in (values * person.seen, person.seen)
    )
    return total / (weight + 1e-9)
