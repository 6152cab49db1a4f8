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
from dance_museum.motion.hands.digits import Hand, find_hand
from dance_museum.motion.hands.evidence import Evidence, judge
from dance_museum.motion.hands.fitting import on_standard_hand, palm_axes
from dance_museum.motion.hands.standard import SIDED
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.resampling import resample
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import X, Y, Z, axes_along

_SAMPLE_FRAMES = 120
#: A take's first frames may hold a calibration pose.
_OPENING_FRAMES = 2
_SIGNS = (1, -1)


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
        found = [_from_joints(body, skeleton, joint_map, upright, step, side) for side in range(2)]
    else:
        sides = (1, 0) if joint_map.mirrored else (0, 1)
        tracks = (skeleton.tracks.hands[skeleton.shown, side] @ upright.T for side in sides)
        found = list(map(_from_points, tracks, _SIGNS))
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
    confidence = skeleton.tracks.confidence[np.ix_(skeleton.shown, sources)].astype(np.float32)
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


def _from_joints(
    body: Body, skeleton: Skeleton, joint_map: JointMap, upright: np.ndarray, step: float, side: int
) -> _Found:
    wrist, sign = joint_map.nodes[f"{SIDES[side]}_wrist"], _SIGNS[side]
    below = skeleton.below(wrist)
    if len(below) < 4:
        return _Found()
    sample = skeleton.pose(_spread(np.arange(skeleton.frames)), below, upright)
    hand = find_hand(skeleton, wrist, sample, body.placement.scale)
    if hand is None:
        return _Found()

    def fitted(source: Skeleton, frames: np.ndarray, thumbward: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        pose = source.pose(frames, hand.nodes, upright)
        points = hand.points(pose)
        hint = None if thumbward is None else np.einsum("i,ijf->jf", thumbward, pose[_carrier(skeleton, hand), :3])
        axes = palm_axes(points, sign, hint)
        return on_standard_hand(points, axes, sign), quaternions.from_axes(*axes)

    thumbward = None
    if len(set(hand.leaders)) == 1:
        # A mitten's roll is the one that the body's wrist was given.
        frames = np.minimum(np.rint(_spread(np.arange(skeleton.frames)) / step).astype(int), body.frames - 1)
        forward = quaternions.rotate(body.rotations[frames, pair("wrist")[side]], np.eye(3)[Z])
        thumbward = np.einsum("ijf,fj->i", sample[_carrier(skeleton, hand), :3], forward)

    evidence = judge(fitted(*_telling_frames(skeleton, hand), thumbward)[0])
    if evidence in ("idle", "impossible"):
        return _Found(evidence)
    points = np.empty((skeleton.frames, HAND_POINTS, 3), np.float16)
    palm = np.empty((skeleton.frames, 4), np.float32)
    for part in skeleton.chunks():
        points[part], palm[part] = fitted(skeleton, np.arange(*part.indices(skeleton.frames)), thumbward)
    return _Found(evidence, len(hand.fingers), points, palm)


def _carrier(skeleton: Skeleton, hand: Hand) -> int:
    return skeleton.fork(hand.thumb.nodes[0], hand.fingers[0].nodes[0])


def _spread(frames: np.ndarray) -> np.ndarray:
    return frames[np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLE_FRAMES)).round().astype(int)]


def _telling_frames(skeleton: Skeleton, hand: Hand) -> tuple[Skeleton, np.ndarray]:
    """The untrimmed skeleton, so that a trim to one held shape keeps it, and frames that show its fingers' range."""
    changes = skeleton.poses.changes([node for finger in hand.fingers for node in finger.nodes])
    frames = np.arange(len(changes) + 1)
    later = frames[min(_OPENING_FRAMES, len(changes)) :]
    return replace(skeleton, shown=frames), np.r_[_spread(later), _spread(later[np.r_[False, changes][later]])]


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
