"""What some sources record beside the body: the hands, and how sure they are of each joint."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import HAND_POINTS as HAND_POINTS
from dance_museum.motion.body import JOINTS, PARENTS, TWINS, Placement, check_tracks
from dance_museum.motion.resampling import resample


@dataclass(frozen=True, eq=False)
class Tracks:
    """`hands` is (frames, 2, `HAND_POINTS`, 3), left then right, and NaN where a hand was not seen. `confidence` is
    (frames, joints), from 0 to 1.

    A skeleton's are in its own units and axes, with a confidence for each node. A reading's are in its body's, with
    each hand's points measured from its wrist, and a confidence for each of `JOINTS`.
    """

    hands: np.ndarray | None = None
    confidence: np.ndarray | None = None

    def check(self, frames: int, nodes: int) -> None:
        check_tracks(self.hands, self.confidence, frames, nodes)
        if self.confidence is not None and not ((self.confidence >= 0) & (self.confidence <= 1)).all():
            raise ValueError("expected confidence from 0 to 1")

    def resampled(self, frames: np.ndarray, step: float) -> "Tracks":
        """The given frames, read at every `step` of them."""
        hands, confidence = (
            None if track is None else track[frames] if step == 1 else resample(track[frames].astype(np.float32), step)
            for track in (self.hands, self.confidence)
        )
        return Tracks(hands, None if confidence is None else confidence.clip(0, 1))

    def on_body(self, nodes: Mapping[str, int], swapped: bool, upright: np.ndarray, placement: Placement) -> "Tracks":
        """A skeleton's tracks as its body's. With `swapped`, what the file calls left is the body's right."""
        hands, confidence = self.hands, self.confidence
        if hands is not None:
            turn = quaternions.matrices(quaternions.about((0, 1, 0), -placement.heading)) @ upright / placement.scale
            hands = ((hands - hands[:, :, :1]) @ turn.T).astype(np.float32)[:, :: -1 if swapped else 1]
        if confidence is not None:
            # A joint that the skeleton lacks moves with its parent, and is as sure.
            sources: list[int] = []
            for joint, parent in zip(JOINTS, PARENTS, strict=False):
                sources.append(nodes[joint] if joint in nodes else sources[parent])
            confidence = confidence[:, sources]
        return Tracks(hands, confidence)

    def mirrored(self) -> "Tracks":
        """A body's tracks with left and right exchanged."""
        return Tracks(
            None if self.hands is None else self.hands[:, ::-1] * np.array([-1, 1, 1], np.float32),
            None if self.confidence is None else self.confidence[:, TWINS[: len(JOINTS)]],
        )
