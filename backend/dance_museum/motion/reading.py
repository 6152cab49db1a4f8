"""From a capture to its dancers on the standard body."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.motion import quality, quaternions, space, timing
from dance_museum.motion.body import FRAME_RATE, JOINTS, Body, Placement
from dance_museum.motion.capture import Capture, Take
from dance_museum.motion.corrections import UP_AXES, Corrections
from dance_museum.motion.formats import read_capture
from dance_museum.motion.hands.reading import add_tracks
from dance_museum.motion.limits import CaptureError
from dance_museum.motion.mapping import JointMap, map_joints
from dance_museum.motion.markers import solve_markers
from dance_museum.motion.quality import Finding
from dance_museum.motion.retargeting import Retargeting
from dance_museum.motion.sides import Sides
from dance_museum.motion.skeleton import Skeleton
from dance_museum.motion.vectors import length

#: Raised whenever the same file and corrections would give another body or report.
READER_VERSION = 2

_SAMPLE_FRAMES = 160
_SETTLING_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Reading:
    """One dancer of a capture, and how the file was understood."""

    body: Body
    #: Frames in the take, and the rate that the file states (0 if none).
    frames: int
    frame_rate: float
    up_axis: str
    #: Standard joint to the file's name, for the joints that the skeleton has.
    joints: dict[str, str]
    joint_names: tuple[str, ...]
    sides: Sides
    findings: list[Finding]
    #: A sentence on whether the fingers were kept.
    fingers: str
    #: Opening frames that held a calibration pose and were dropped.
    calibration_frames: int
    #: Which of the file's takes this is, from 1, how many it holds, and the file's name for this one.
    take: int
    takes: int
    take_name: str
    #: Which of the take's dancers this is, from 1, and how many it holds.
    dancer: int
    dancers: int
    #: Seconds from the take's beginning, after any calibration frame, to the body's first frame.
    start: float
    #: Whether a trim cut any frame.
    trimmed: bool


@dataclass(frozen=True, eq=False)
class _Dancer:
    #: Which of the take's skeletons this is.
    index: int
    skeleton: Skeleton
    joint_map: JointMap
    sample: np.ndarray


@dataclass(frozen=True, eq=False)
class Dancers:
    """The people in a take, under one set of corrections. Each is put on the standard body when asked for."""

    _take: Take
    _take_number: int
    _takes: int
    _corrections: Corrections
    _found: list[_Dancer]
    _up_axis: str
    _calibration_frames: int
    _kept: slice
    #: A film keeps its own time, and its reader says where it lost the dancer.
    _filmed: bool
    _clock: quality.Clock
    _findings: list[Finding]

    def __len__(self) -> int:
        return len(self._found)

    def read(self, number: int, frame_rate: float | None = FRAME_RATE) -> Reading:
        """Dancer `number`, from 1, at `frame_rate` or, with None, at the capture's own. Raises `CaptureError`."""
        if not 1 <= number <= len(self):
            raise CaptureError(f"The file has no dancer {number}: it holds {len(self)}.")
        take, corrections, clock, dancer = self._take, self._corrections, self._clock, self._found[number - 1]
        body, watched = _retarget(dancer, self._up_axis, clock.frame_rate)
        findings = [
            *self._findings,
            *quality.check_remarks(take, dancer.index, self._kept, clock, corrections.mirror),
            *quality.check_skeleton(dancer.joint_map, corrections.mirror),
            *([] if self._filmed else quality.check_frozen(dancer.skeleton, dancer.joint_map, clock)),
            *quality.check_movement(watched, clock, rate_given=self._filmed or corrections.frame_rate is not None),
        ]
        body = body.resampled(clock.frame_rate if frame_rate is None else frame_rate)
        upright = space.UPRIGHT[self._up_axis]
        body, fingers = add_tracks(body, dancer.skeleton, dancer.joint_map, upright, clock.frame_rate)
        body = space.centred(body)
        return Reading(
            body=body.mirrored() if corrections.mirror else body,
            frames=take.frames,
            frame_rate=take.frame_rate,
            up_axis=self._up_axis,
            joints=dict(take.marked[dancer.index]) if take.markers else dancer.joint_map.names(dancer.skeleton),
            joint_names=take.markers.labels if take.markers else dancer.skeleton.joint_names,
            sides=dancer.joint_map.sides,
            findings=findings,
            fingers=fingers,
            calibration_frames=self._calibration_frames,
            take=self._take_number,
            takes=self._takes,
            take_name=take.name,
            dancer=number,
            dancers=len(self),
            start=clock.first_frame / clock.frame_rate,
            trimmed=dancer.skeleton.frames < take.frames - self._calibration_frames,
        )


def read_dancers(
    data: bytes, corrections: Corrections | None = None, frame_rate: float | None = FRAME_RATE
) -> list[Reading]:
    """Every dancer of every take, at `frame_rate` or, with None, at the capture's own.

    A take that has no human figure, or that the corrections do not fit, is left out. If that leaves none, the first
    take's `CaptureError` is raised.
    """
    capture, takes, errors = read_capture(data), [], []
    for take in range(1, len(capture.takes) + 1):
        try:
            takes.append(find_dancers(capture, corrections, take))
        except CaptureError as error:
            errors.append(error)
    if errors and not takes:
        raise errors[0]
    return [dancers.read(number, frame_rate) for dancers in takes for number in range(1, len(dancers) + 1)]


def find_dancers(capture: Capture, corrections: Corrections | None = None, take: int = 1, rig: int = 0) -> Dancers:
    """Does the work that a take's dancers share, and leaves the capture as it is. Raises `CaptureError`.

    `rig` is what the same rig's other files show of the front, from `rig_shows`.
    """
    if not 1 <= take <= len(capture.takes):
        raise CaptureError(f"The file has no take {take}: it holds {len(capture.takes)}.")
    chosen, corrections = capture.takes[take - 1], corrections or Corrections()
    frame_rate = chosen.usable_rate(corrections.frame_rate)
    if chosen.markers:
        chosen = solve_markers(chosen, corrections.joints, frame_rate)
    else:
        _check_names(chosen, corrections)
    filmed = capture.format == "video"
    solved = filmed or chosen.markers is not None
    settled = 0 if solved else max(_first_true_frame(skeleton, frame_rate) for skeleton in chosen.skeletons)
    calibration_frames = min(settled, 1)
    kept = _kept_frames(chosen.frames, frame_rate, calibration_frames, corrections)
    # Settling frames are held still and not dropped, so that partners' files stay in step.
    whole = np.maximum(np.arange(chosen.frames), settled)
    found = _human_figures(chosen.skeletons, whole[calibration_frames:], whole[kept], corrections, rig, solved)
    evidence = [space.up_evidence(each.skeleton, each.joint_map, each.sample[:, 3].swapaxes(0, 1)) for each in found]
    up_axis = corrections.up_axis or chosen.up_axis or UP_AXES[np.sum(evidence, axis=0).argmax()]

    clock = quality.Clock(frame_rate, kept.start - calibration_frames)
    findings = quality.check_take(chosen, kept, clock)
    if not (corrections.up_axis or chosen.up_axis):
        findings += quality.check_up_axis(np.mean(evidence, axis=0))
    if others := len(chosen.skeletons) - len(found):
        message = f"Left out {others} of the file's {len(chosen.skeletons)} skeletons, for having no human figure."
        findings.append(Finding("not_human", message))
    return Dancers(
        chosen, take, len(capture.takes), corrections, found, up_axis, calibration_frames, kept, filmed, clock, findings
    )


def _check_names(take: Take, corrections: Corrections) -> None:
    known = {name for skeleton in take.skeletons for name in skeleton.joint_names}
    for joint, name in corrections.joints.items():
        if name not in known:
            raise CaptureError(f"The joint mapping gives {name!r} as {joint}, but the file has no joint of that name.")


def _first_true_frame(skeleton: Skeleton, frame_rate: float) -> int:
    """0, unless the take opens with a calibration pose that the body leaves in one impossible step.

    A solver may need several more frames to settle after that step.
    """
    window = min(max(3, round(_SETTLING_SECONDS * frame_rate)), 40, skeleton.frames - 2)
    if window < 1:
        return 0
    positions = skeleton.pose(slice(0, window + 5))[:, 3].swapaxes(0, 1)
    size = length(np.ptp(positions[:, :, -1], axis=1))
    steps = length(np.diff(positions)).mean(axis=0)
    usual = steps[window:].max()
    if steps[0] > 0.02 * size + 4 * steps[1:5].max() and steps[1] < 0.01 * size + 2 * usual:
        return 1
    if steps[: min(3, window)].max() <= 0.05 * size + 4 * usual:
        return 0
    return int(np.flatnonzero(steps[:window] > 0.003 * size + 2 * usual)[-1]) + 1


def _kept_frames(frames: int, frame_rate: float, calibration_frames: int, corrections: Corrections) -> slice:
    frames -= calibration_frames
    duration = frames / frame_rate
    start = round(min(corrections.trim_start or 0, duration) * frame_rate)
    if start >= frames:
        raise CaptureError(
            f"The trim start ({corrections.trim_start:g} s) is past the capture's end ({duration:.2f} s)."
        )
    end = round(min(corrections.trim_end or duration, duration) * frame_rate)
    return slice(calibration_frames + start, calibration_frames + max(end, start + 1))


def _human_figures(
    skeletons: Sequence[Skeleton], whole: np.ndarray, kept: np.ndarray, corrections: Corrections, rig: int, solved: bool
) -> list[_Dancer]:
    """`whole` and `kept` are the frames to show, without and with the trim."""

    def sampled(skeleton: Skeleton, frames: np.ndarray) -> np.ndarray:
        return skeleton.pose(
            frames[np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLE_FRAMES)).round().astype(int)]
        )

    dancers = []
    for index, skeleton in enumerate(skeletons):
        sample = sampled(skeleton, kept)
        untrimmed = sample if len(kept) == len(whole) else sampled(skeleton, whole)
        positions, all_positions = (pose[:, 3].swapaxes(0, 1) for pose in (sample, untrimmed))
        if joint_map := map_joints(skeleton, positions, all_positions, corrections, rig, solved):
            dancers.append(_Dancer(index, skeleton.showing(kept), joint_map, sample))
    if not dancers:
        raise CaptureError(
            "The file holds no human figure: its skeleton has no trunk with two arms and two legs. "
            "If it is a person, map the shoulders, elbows, wrists, hips, knees and ankles."
        )
    return dancers


def _retarget(dancer: _Dancer, up_axis: str, frame_rate: float) -> tuple[Body, np.ndarray]:
    """The body at the capture's rate and place, and the points that the quality report watches."""
    skeleton, upright = dancer.skeleton, space.UPRIGHT[up_axis]
    retargeting = Retargeting.fit(skeleton, dancer.joint_map, upright @ dancer.sample)
    root = np.empty((skeleton.frames, 3), np.float32)
    rotations = np.empty((skeleton.frames, len(JOINTS), 4), np.float32)
    watched = np.empty((3, len(timing.WATCHED), skeleton.frames), np.float32)
    for frames in skeleton.chunks():
        axes, points = retargeting.apply(skeleton.pose(frames, retargeting.wanted, upright))
        root[frames] = points[0].T
        watched[:, :, frames] = points[timing.WATCHED].swapaxes(0, 1)
        rotations[frames] = quaternions.from_axes(*axes.transpose(1, 2, 0, 3)).swapaxes(0, 1)
    return Body(root, rotations, frame_rate, Placement(scale=retargeting.scale)), watched
