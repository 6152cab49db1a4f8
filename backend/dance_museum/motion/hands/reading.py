"""What a capture holds beside the body, put on that body: its fingers, and how sure it is of each joint."""

from dataclasses import dataclass, replace

import numpy as np

from dance_museum.motion import quaternions
from dance_museum.motion.body import (
    HAND_POINTS,
    INDEX,
    JOINTS,
    OFFSETS,
    PARENTS,
    SIDES,
    Body,
    nearest,
    pair,
    resample_hands,
)
from dance_museum.motion.hands.armature import presence
from dance_museum.motion.hands.evidence import Evidence, recorded
from dance_museum.motion.hands.fitting import on_standard_hand, palm_axes
from dance_museum.motion.hands.jointed import JointedHand
from dance_museum.motion.hands.standard import SIDED, SIGNS
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.resampling import resample
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Y, Z, axes_along


@dataclass(frozen=True)
class _Found:
    evidence: Evidence | None = None
    #: How many fingers the source has beside the thumb.
    fingers: int = 4
    #: On the standard hand as a left one, (frames, 21, 3), and the palm's rotation, (frames, 4), at the capture's rate.
    points: np.ndarray | None = None
    palm: np.ndarray | None = None


def add_tracks(
    body: Body, skeleton: Skeleton, joint_map: JointMap, upright: np.ndarray, capture_rate: float
) -> tuple[Body, str]:
    """The body with its hands and confidence, and a sentence for the curator on what became of the fingers.

    `body` is the skeleton's at any rate, still facing as it does in the capture once `upright` has turned that.
    """
    step = capture_rate / body.frame_rate
    if skeleton.tracks.hands is None:
        found = _from_joints(body, skeleton, joint_map, upright, step)
    else:
        sides = (1, 0) if joint_map.mirrored else (0, 1)
        tracks = (skeleton.tracks.hands[skeleton.shown, side] @ upright.T for side in sides)
        found = list(map(_from_points, tracks, SIGNS))
    if any(each.points is not None for each in found):
        body = _with_hands(body, found, skeleton.frames, step)
    return replace(body, confidence=_confidence(skeleton, joint_map, step)), _note(found)


def _confidence(skeleton: Skeleton, joint_map: JointMap, step: float) -> np.ndarray | None:
    if skeleton.tracks.confidence is None:
        return None
    # A joint that the skeleton lacks moves with its parent, and is as sure.
    sources: list[int] = []
    for joint, parent in zip(JOINTS, PARENTS, strict=False):
        sources.append(joint_map.nodes[joint] if joint in joint_map.nodes else sources[parent])
    confidence = skeleton.tracks.confidence[skeleton.shown[:, None], sources].astype(np.float32)
    return confidence if step == 1 else resample(confidence, step).clip(0, 1)


def _from_points(track: np.ndarray, sign: int) -> _Found:
    """A source that gives a hand's points has seen them, so there is nothing to judge."""
    seen = np.isfinite(track).all(axis=(1, 2))
    if not seen.any():
        return _Found()
    points = track[nearest(seen)].astype(np.float32).transpose(1, 2, 0)
    axes = palm_axes(points, sign)
    hand = on_standard_hand(points, axes, sign)
    hand[~seen] = np.nan
    return _Found("moving", 4, hand, quaternions.from_axes(*axes))


def _from_joints(body: Body, skeleton: Skeleton, joint_map: JointMap, upright: np.ndarray, step: float) -> list[_Found]:
    jointed = [JointedHand.find(body, skeleton, joint_map, upright, step, side) for side in range(2)]
    left, right = (None if hand is None else hand.evidence() for hand in jointed)
    return [
        _Found(own, len(hand.digits.fingers), *hand.fitted(skeleton)) if hand and recorded(own, other) else _Found(own)
        for hand, own, other in zip(jointed, (left, right), (right, left), strict=True)
    ]


def _with_hands(body: Body, found: list[_Found], frames: int, step: float) -> Body:
    hands = np.full((frames, 2, HAND_POINTS, 3), np.nan, np.float16)
    for side, each in enumerate(found):
        if each.points is not None:
            np.multiply(each.points, SIDED[side], out=hands[:, side], casting="same_kind")
    hands = hands if step == 1 else resample_hands(hands, step)
    rotations, shares = body.rotations.copy(), presence(hands, body.frame_rate)
    for side, each in enumerate(found):
        if each.palm is not None:
            palm = quaternions.continuous(each.palm)
            palm = palm if step == 1 else quaternions.normalized(resample(palm, step))
            rotations[:, pair("wrist")[side]] = _wrist(body, SIDES[side], palm, shares[:, side, None])
    return replace(body, rotations=rotations, hands=hands)


def _wrist(body: Body, side: str, palm: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The palm's rotation, since knuckles show it better than a wrist's axes do. The floor still bends a hand back."""
    wrist, tip = INDEX[f"{side}_wrist"], OFFSETS[INDEX[f"{side}_hand_tip"]]
    before = body.rotations[:, wrist]
    sunk = body.positions[:, wrist, Y] + quaternions.rotate(palm, tip)[:, Y] < 0
    along, across = quaternions.rotate(before[sunk], np.eye(3)[X]), quaternions.rotate(palm[sunk], np.eye(3)[Z])
    palm[sunk] = quaternions.from_axes(*axes_along(X, along.T, Z, across.T))
    palm *= np.where((palm * before).sum(axis=1, keepdims=True) < 0, -1, 1)
    return quaternions.normalized(before + share * (palm - before))


def _note(found: list[_Found]) -> str:
    kept = [each for each in found if each.points is not None]
    if not kept:
        if any(each.evidence == "impossible" for each in found):
            return "The skeleton has fingers, but they bend as no hand can, so they were not kept."
        if any(each.evidence for each in found):
            return "The skeleton has fingers, but they only rest or follow one channel, so they were not kept."
        return "The file records no fingers."
    sentences = [f"The fingers of {'both hands' if len(kept) == 2 else 'one hand'} were kept."]
    if held := sum(each.evidence == "held" for each in kept):
        subject = "They hold" if held == len(kept) else "One hand holds"
        sentences.append(f"{subject} one shape throughout, which may have been posed and not measured.")
    if (fewest := min(each.fingers for each in kept)) < 4:
        count = ("one finger", "two fingers", "three fingers")[fewest - 1]
        sentences.append(f"The skeleton has a thumb and {count}, so the other fingers follow the nearest.")
    return " ".join(sentences)
