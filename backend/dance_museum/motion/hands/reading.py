"""What a capture holds beside the body, put on that body: its fingers, and how sure it is of each joint."""

from dataclasses import replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import JOINTS, PARENTS, Body, pair, resample_hands
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.quality import Finding
from dance_museum.motion.resampling import resample
from dance_museum.motion.skeleton import Skeleton


def with_tracks(
    body: Body, skeleton: Skeleton, joint_map: JointMap, upright: np.ndarray, capture_rate: float
) -> tuple[Body, list[Finding]]:
    """`body` is the skeleton's at any rate, still facing as it does in the capture once `upright` has turned that."""
    step = capture_rate / body.frame_rate
    hands, confidence = skeleton.tracks.hands, skeleton.tracks.confidence
    if hands is not None:
        hands = hands[skeleton.shown, :: -1 if joint_map.mirrored else 1]
        hands = resample_hands((hands - hands[:, :, :1]) @ upright.T / body.placement.scale, step)
        hands = quaternions.rotate(quaternions.inverse(body.rotations[:, pair("wrist"), None]), hands)
    if confidence is not None:
        # A joint that the skeleton lacks moves with its parent, and is as sure.
        sources: list[int] = []
        for joint, parent in zip(JOINTS, PARENTS, strict=False):
            sources.append(joint_map.nodes[joint] if joint in joint_map.nodes else sources[parent])
        confidence = confidence[np.ix_(skeleton.shown, sources)].astype(np.float32)
        confidence = confidence if step == 1 else resample(confidence, step).clip(0, 1)
    return replace(body, hands=hands, confidence=confidence), []
