"""What some sources record beside the skeleton: the hands' points, and how sure they are of each node."""

from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import check_tracks


@dataclass(frozen=True, eq=False)
class Tracks:
    """`hands` is (frames, 2, `HAND_POINTS`, 3) in the skeleton's units and axes, left then right, and NaN where a hand
    was not seen. `confidence` is (frames, nodes), from 0 to 1.

    Fingers that are joints of the skeleton need no track.
    """

    hands: np.ndarray | None = None
    confidence: np.ndarray | None = None

    def check(self, frames: int, nodes: int) -> None:
        check_tracks(self.hands, self.confidence, frames, nodes)
        if self.confidence is not None and not ((self.confidence >= 0) & (self.confidence <= 1)).all():
            raise ValueError("expected confidence from 0 to 1")
