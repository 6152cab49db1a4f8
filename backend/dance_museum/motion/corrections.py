"""What a curator can say about a capture that the file gets wrong or leaves unclear."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from dance_museum.motion.body import JOINTS
from dance_museum.motion.limits import CaptureError, check_frame_rate

UP_AXES = ("+Y", "+Z", "+X", "-Y", "-Z", "-X")


@dataclass(frozen=True)
class Corrections:
    """Raises `CaptureError` for a value that no capture could take.

    `joints` maps any of the standard joints to the file's names. `trim_start` and `trim_end` are the times at which
    the kept part starts and ends, in seconds at the corrected rate.
    """

    joints: Mapping[str, str] = field(default_factory=dict)
    up_axis: str | None = None
    mirror: bool = False
    frame_rate: float | None = None
    trim_start: float | None = None
    trim_end: float | None = None
    turn_round: bool = False

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.joints) - set(JOINTS)):
            raise CaptureError(
                f"The joint mapping names {unknown[0]!r}, which is not a standard joint. Use: {', '.join(JOINTS)}."
            )
        if self.up_axis is not None and self.up_axis not in UP_AXES:
            raise CaptureError(f"The up axis must be one of {', '.join(UP_AXES)}, not {self.up_axis!r}.")
        check_frame_rate(self.frame_rate)
        for name, seconds in (("start", self.trim_start), ("end", self.trim_end)):
            if seconds is not None and not 0 <= seconds < math.inf:
                raise CaptureError(f"The trim {name} must be a time of 0 seconds or more, not {seconds:g}.")
        if self.trim_end is not None and self.trim_end <= (self.trim_start or 0):
            raise CaptureError(
                f"The trim end ({self.trim_end:g} s) must come after the trim start ({self.trim_start or 0:g} s)."
            )
