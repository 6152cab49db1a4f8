"""The quality report: what looks wrong in a capture, in plain words and with times."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dance_museum.motion import timing
from dance_museum.motion.body import SIDES
from dance_museum.motion.capture import Take
from dance_museum.motion.corrections import UP_AXES
from dance_museum.motion.mapping import JointMap
from dance_museum.motion.resampling import runs
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import Y, dot, length, unit

_PARTS = ("whole body", "head", "left hand", "right hand", "left foot", "right foot")
_LIMBS = {"arm": ("shoulder", "wrist"), "leg": ("hip", "ankle")}
_MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Finding:
    """`start` and `end` are seconds on the clock that trims use, or None where the whole capture is meant."""

    kind: str
    message: str
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True)
class Clock:
    """Tells the time of the frames that a trim keeps."""

    frame_rate: float
    first_frame: int

    def report(self, kind: str, events: list[tuple[int, int, str]]) -> list[Finding]:
        """One finding for each (first frame, end frame, message with `{when}`), and one for all past the first few."""
        if len(events) > _MOST_OF_A_KIND + 1:
            rest = events[_MOST_OF_A_KIND:]
            more = (rest[0][0], rest[-1][1], f"There are {len(rest):,} more faults like this {{when}}.")
            events = [*events[:_MOST_OF_A_KIND], more]
        findings = []
        for first, last, message in events:
            start, end = ((self.first_frame + frame) / self.frame_rate for frame in (first, last))
            when = f"at {start:.2f} s" if end - start < 0.1 else f"from {start:.2f} s to {end:.2f} s"
            findings.append(Finding(kind, message.replace("{when}", when), start, end))
        return findings


def check_take(take: Take, kept: slice, clock: Clock) -> list[Finding]:
    gaps = []
    for first, end in [] if take.gaps is None else runs(take.gaps[kept]):
        row, last = kept.start + first + 1, kept.start + end
        rows = f"frame {row:,}" if row == last else f"frames {row:,} to {last:,}"
        gaps.append((first, end, f"Values are missing {{when}} ({rows}). They were filled in from either side."))
    findings = clock.report("gap", gaps)
    if take.cut_short and kept.stop == take.frames:
        frames, message = kept.stop - kept.start, f"The file looks cut short {{when}}: {take.cut_short}."
        findings += clock.report("cut_short", [(frames, frames, message)])
    return findings


def check_remarks(take: Take, skeleton: int, kept: slice, clock: Clock, mirror: bool) -> list[Finding]:
    """What the file's reader doubts about one skeleton, in the frames that are kept."""
    events: dict[str, list[tuple[int, int, str]]] = {}
    for remark in take.remarks:
        first, end = max(remark.first, kept.start) - kept.start, min(remark.end, kept.stop) - kept.start
        if remark.skeleton in (None, skeleton) and first < end and not (mirror and remark.kind == "mirrored"):
            events.setdefault(remark.kind, []).append((first, end, remark.message))
    return [finding for kind, some in events.items() for finding in clock.report(kind, some)]


def check_up_axis(evidence: np.ndarray) -> list[Finding]:
    second, best = evidence.argsort()[-2:]
    if evidence[best] - evidence[second] > 0.4:
        return []
    message = f"It is not clear which way is up: {UP_AXES[best]} was taken, but {UP_AXES[second]} fits too."
    return [Finding("up_axis", f"{message} Set the up axis to settle it.")]


def check_skeleton(joint_map: JointMap, mirror: bool) -> list[Finding]:
    findings = []
    if not joint_map.looks_human:
        message = "The skeleton is not shaped like a person. It may be an animal, or its joints may be mapped wrongly."
        findings.append(Finding("not_human", message))
    sides = joint_map.sides
    if sides.doubtful:
        message = "It is not clear which side is the dancer's front. If the figure is back to front, set turn round."
        findings.append(Finding("sides", message if sides.named_by else f"{message} Mapping a knee also settles it."))
    if joint_map.mirrored and not mirror:
        message = (
            "The joints named left are on the body's right, so the capture is probably a mirror image, as a depth "
            "camera's often is. It is shown as it was recorded: set mirror to give the dancer the sides that are named."
        )
        findings.append(Finding("mirrored", message))
    return findings


def check_frozen(skeleton: Skeleton, joint_map: JointMap, clock: Clock) -> list[Finding]:
    """Limbs that keep exactly one pose, which a living dancer's never do."""
    still = {}
    for side in SIDES:
        for limb, (top, end) in _LIMBS.items():
            first, last = joint_map.nodes[f"{side}_{top}"], joint_map.nodes[f"{side}_{end}"]
            chain = [first, *(node for node in skeleton.lineages[last] if node not in skeleton.lineages[first])]
            still[f"{side} {limb}"] = skeleton.still(chain)
    shortest = max(clock.frame_rate, min(2 * clock.frame_rate, skeleton.frames - 1))
    everything = np.logical_and.reduce(list(still.values()))
    limbs: dict[tuple[int, int], list[str]] = {}
    for limb, flags in still.items():
        for first, last in runs(flags, shortest):
            # Many takes open and close on a held pose.
            if not (everything[first:last].all() and (first == 0) != (last == len(flags))):
                limbs.setdefault((first, last + 1), []).append(limb)
    events = []
    for (first, last), frozen in sorted(limbs.items()):
        subject = f"The {', '.join(frozen[:-1])} and {frozen[-1]} are" if frozen[1:] else f"The {frozen[0]} is"
        events.append((first, last, f"{subject} frozen {{when}}: tracking may have been lost."))
    return clock.report("frozen", events)


def check_movement(points: np.ndarray, clock: Clock, rate_given: bool) -> list[Finding]:
    """`points` is (3, `timing.WATCHED`, frames) in metres, at the capture's own rate."""
    rate = clock.frame_rate
    hips, shoulders = points[:, 6] - points[:, 7], points[:, 8] - points[:, 9]
    trunk = unit(points[:, 8] + points[:, 9] - points[:, 6] - points[:, 7])
    twisted = runs(dot(unit(hips), unit(shoulders)) < -0.1, shortest=rate / 2, bridge=rate / 4)
    message = "The pelvis is turned further from the chest than a spine allows {when}: a sensor may have slipped."
    findings = clock.report("twisted", [(first, end, message) for first, end in twisted])
    findings += clock.report("jump", _jumps(points[:, : len(_PARTS)], rate))
    # Floor work and headspins leave the upright too, but with some part of the body on the floor.
    if np.mean((trunk[Y] < 0.5) & (points[Y].min(axis=0) > 0.3)) > 0.2:
        message = (
            "The body tumbles or lies in mid-air for much of the capture. "
            "The up axis may be wrong, or the tracking may have failed."
        )
        findings.append(Finding("tumbling", message))
    elif not rate_given:
        findings += _check_rate(points, rate)
    return findings


def _jumps(points: np.ndarray, rate: float) -> list[tuple[int, int, str]]:
    """Steps too long for one frame and far longer than those around them. A fast kick builds up; these do not."""
    if points.shape[-1] < 5:
        return []
    steps = length(np.diff(points))
    parts, frames = np.nonzero(steps > np.array([[0.15 + 5 / rate]] + [[0.2 + 10 / rate]] * (len(_PARTS) - 1)))
    around = sliding_window_view(np.pad(steps, ((0, 0), (3, 3)), "reflect"), 7, axis=1)[parts, frames]
    sudden = steps[parts, frames] > 4 * np.sort(around, axis=1)[:, 3]
    jumps = np.zeros_like(steps)
    jumps[parts[sudden], frames[sudden]] = steps[parts[sudden], frames[sudden]]
    events = []
    for first, end in runs(jumps.max(axis=0) > 0, bridge=rate / 4):
        longest = jumps[:, first:end].max(axis=1)
        part = 0 if longest[0] else int(longest.argmax())
        events.append((first, end, f"The {_PARTS[part]} jumps {longest[part]:.2f} m in one frame {{when}}."))
    return events


def _check_rate(points: np.ndarray, rate: float) -> list[Finding]:
    likely, reason = timing.likely_rate(points, rate), timing.impossibility(points, rate)
    if likely:
        pace = "quicker" if likely < rate else "slower"
        reason = reason or f"at that rate the dancer steps and falls {pace} than gravity would have it"
        reason += f". The true rate is probably about {likely:.4g}: watch the dance, and set the frame rate if so"
    return [Finding("frame_rate", f"The stated {rate:.4g} frames a second look wrong: {reason}.")] if reason else []
