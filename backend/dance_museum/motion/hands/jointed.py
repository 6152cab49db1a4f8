"""A hand whose fingers are joints of a skeleton."""

from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import HAND_POINTS, SIDES, Body, pair
from dance_museum.motion.hands.digits import Digits, find_digits
from dance_museum.motion.hands.evidence import Evidence, judge
from dance_museum.motion.hands.fitting import on_standard_hand, palm_axes
from dance_museum.motion.hands.standard import SIGNS
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import Z

_SAMPLE_FRAMES = 120
#: A take's first frames may hold a calibration pose.
_OPENING_FRAMES = 2


@dataclass(frozen=True, eq=False)
class JointedHand:
    skeleton: Skeleton
    digits: Digits
    sign: int
    upright: np.ndarray
    #: The node from which the digits branch.
    palm: int
    #: For a mitten, the side of the thumb in that node's axes.
    thumbward: np.ndarray | None

    @classmethod
    def find(
        cls, body: Body, skeleton: Skeleton, joint_map: JointMap, upright: np.ndarray, step: float, side: int
    ) -> "JointedHand | None":
        """One of `SIDES`, if it has digits. `body` is the skeleton's, with a frame for every `step` of its frames."""
        wrist = joint_map.nodes[f"{SIDES[side]}_wrist"]
        below, frames = skeleton.below(wrist), _spread(np.arange(skeleton.frames))
        if len(below) < 4:
            return None
        sample = skeleton.pose(frames, below, upright)
        digits = find_digits(skeleton, wrist, sample, body.placement.scale)
        if digits is None:
            return None
        palm, thumbward = skeleton.fork(digits.thumb.nodes[0], digits.fingers[0].nodes[0]), None
        if len(set(digits.leaders)) == 1:
            wrists = body.rotations[
                np.minimum(np.rint(frames / step).astype(int), body.frames - 1), pair("wrist")[side]
            ]
            thumbward = np.einsum("ijf,fj->i", sample[palm, :3], quaternions.rotate(wrists, np.eye(3)[Z]))
        return cls(skeleton, digits, SIGNS[side], upright, palm, thumbward)

    def evidence(self) -> Evidence:
        """Judged on the whole take, so that a trim to one held shape keeps it."""
        changes = self.skeleton.poses.changes([node for finger in self.digits.fingers for node in finger.nodes])
        frames = np.arange(min(_OPENING_FRAMES, len(changes)), len(changes) + 1)
        telling = np.r_[_spread(frames), _spread(frames[np.r_[False, changes][frames]])]
        return judge(self.fitted(replace(self.skeleton, shown=telling), np.float32)[0])

    def fitted(self, skeleton: Skeleton, precision: type = np.float16) -> tuple[np.ndarray, np.ndarray]:
        """In the frames that `skeleton` shows: the standard hand as a left one, (frames, 21, 3), and the palm's
        rotation, (frames, 4)."""
        hand: np.ndarray = np.empty((skeleton.frames, HAND_POINTS, 3), precision)
        palm = np.empty((skeleton.frames, 4), np.float32)
        for frames in skeleton.chunks():
            pose = skeleton.pose(frames, self.digits.nodes, self.upright)
            points = self.digits.points(pose)
            hint = None if self.thumbward is None else np.einsum("i,ijf->jf", self.thumbward, pose[self.palm, :3])
            axes = palm_axes(points, self.sign, hint)
            hand[frames], palm[frames] = on_standard_hand(points, axes, self.sign), quaternions.from_axes(*axes)
        return hand, palm


def _spread(frames: np.ndarray) -> np.ndarray:
    return frames[np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLE_FRAMES)).round().astype(int)]
