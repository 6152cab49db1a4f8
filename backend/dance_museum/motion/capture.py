"""What a reader of any format returns: a file's takes, each with its skeletons as they were recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.motion.body import FRAME_RATE
from dance_museum.motion.limits import (
    MAX_FRAME_RATE,
    MAX_SECONDS,
    CaptureError,
    check_frame_rate,
    check_skeletons,
    frame_limit,
)
from dance_museum.motion.skeleton import Skeleton


@dataclass(frozen=True)
class Remark:
    """What a reader doubts in the frames from `first` up to `end`. `{when}` in the message becomes their time."""

    kind: str
    message: str
    first: int
    end: int
    #: The index of the skeleton that it is about, or None for the whole take.
    skeleton: int | None = None


@dataclass(frozen=True, eq=False)
class Markers:
    """Points on the skin or the suit. `positions` is (markers, 3, frames), and NaN where a marker was not seen."""

    #: No two are the same.
    labels: tuple[str, ...]
    positions: np.ndarray


@dataclass(frozen=True, eq=False)
class Take:
    """One unbroken run of frames, in which all skeletons share a space and a clock.

    A take of markers has no skeletons until `markers.solve_markers` has given it some.
    """

    skeletons: Sequence[Skeleton]
    #: As the file states it; 0 if it does not.
    frame_rate: float
    name: str = ""
    #: (frames,), true where values were missing and have been filled in.
    gaps: np.ndarray | None = None
    #: Why the take looks cut short, if it does.
    cut_short: str | None = None
    markers: Markers | None = None
    #: For each skeleton that was solved from markers, the label of the marker that stands for each standard joint.
    marked: Sequence[Mapping[str, str]] = ()
    remarks: Sequence[Remark] = ()
    #: The axis that points up, where the reader knows it.
    up_axis: str | None = None

    def __post_init__(self) -> None:
        lengths = {skeleton.frames for skeleton in self.skeletons} | ({self.frames} if self.markers else set())
        if len(lengths) != 1 or (self.gaps is not None and self.gaps.shape != (self.frames,)):
            raise ValueError(f"expected skeletons, and any gaps, of one length, got skeletons of {sorted(lengths)}")
        depth = max((len(lineage) for skeleton in self.skeletons for lineage in skeleton.lineages), default=0)
        check_skeletons(self._nodes, depth, len(self.skeletons))

    @property
    def frames(self) -> int:
        return self.markers.positions.shape[-1] if self.markers else self.skeletons[0].frames

    @property
    def _nodes(self) -> int:
        return sum(len(skeleton.nodes) for skeleton in self.skeletons) or len(
            self.markers.labels if self.markers else ()
        )

    def usable_rate(self, correction: float | None) -> float:
        """The corrected rate, or else the stated one. Raises `CaptureError` if the take cannot be read at it."""
        check_frame_rate(correction)
        frame_rate = correction or self.frame_rate
        if not frame_rate > 0:
            raise CaptureError(
                "The file states no usable Frame Time or frame rate. Unless it is cut short, set its frame rate."
            )
        if frame_rate > MAX_FRAME_RATE:
            raise CaptureError(
                f"The file states {frame_rate:.4g} frames a second, above the limit of {MAX_FRAME_RATE:,}. "
                "If that is wrong, set its frame rate."
            )
        if self.frames > MAX_SECONDS * frame_rate:
            raise CaptureError(
                f"The capture lasts longer than the limit of {MAX_SECONDS // 3600} hours at {frame_rate:.3g} frames "
                "a second (if that rate is wrong, set the frame rate)."
            )
        # Frames that resampling adds cost as much as those in the file.
        limit, too_long = frame_limit(3 * self._nodes * max(1, FRAME_RATE / frame_rate))
        if self.frames > limit:
            raise too_long
        return frame_rate


@dataclass(frozen=True, eq=False)
class Capture:
    """A file, before any correction."""

    format: str
    takes: Sequence[Take]
