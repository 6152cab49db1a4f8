"""The pose that was found in a film, as a page draws it over the picture."""

import numpy as np
from pydantic import Field

from dance_museum import video
from dance_museum.server.catalogue.views import View

UNIT = 10_000


class FoundPose(View):
    """The points are little-endian int16 (people, frames, points, 3): x and y in the picture, and how sure the pose
    model was, each from 0 to 10,000. The last is 0 where a person was not seen."""

    people: int
    frames: int
    points: int
    frame_rate: float = Field(description="Frames in a second of the film")
    bones: list[list[int]] = Field(description="The pairs of points to join")


def found_pose(viewing: video.Viewing, shot: video.Shot, first: float, last: float) -> tuple[FoundPose, bytes]:
    """Between two seconds of a shot."""
    frames = slice(*(round(time * viewing.frame_rate) for time in (first, last)))
    points = np.stack([np.dstack([each.points[frames], each.visibility[frames]]) for each in shot.people])
    points[np.isnan(points).any(axis=-1)] = 0
    people, count, landmarks, _ = points.shape
    shape = FoundPose(people=people, frames=count, points=landmarks, frame_rate=viewing.frame_rate, bones=video.BONES)
    return shape, (points.clip(-3, 3) * UNIT).round().astype("<i2").tobytes()
