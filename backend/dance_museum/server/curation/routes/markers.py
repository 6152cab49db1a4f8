"""The picture on which a curator points out markers. The answer is saved as any other joint mapping is."""

from typing import Annotated

import numpy as np
from fastapi import Query
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from dance_museum.motion import CaptureError, Markers, Take
from dance_museum.motion.markers import ASKED, picture
from dance_museum.server import memory
from dance_museum.server.accounts.access import curators_router
from dance_museum.server.catalogue import bodies
from dance_museum.server.catalogue.fields import JointMapping, UpAxis
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing
from dance_museum.server.errors import Refusal
from dance_museum.server.web.dependencies import Database

router = curators_router("/curation/recordings")

#: For the distances between all markers of a picture, or the solving of a trial.
_WORKING_BYTES = 100 * memory.MB

Point = Annotated[list[float], Field(min_length=3, max_length=3)]
Up = Annotated[UpAxis | None, Query(description="The file's axis to show upwards; by default the likeliest")]


class MarkerMoment(BaseModel):
    frame: int = Field(description="From 1")
    points: list[Point | None] = Field(description="For each label, with +Y up and the body within 1 of the origin")


class MarkerPicture(BaseModel):
    labels: list[str]
    links: list[list[int]] = Field(description="Pairs of markers that keep their distance, by their place in `labels`")
    up_axis: UpAxis
    moments: list[MarkerMoment] = Field(description="The clearest first")
    asked: list[str] = Field(description="The standard joints at which a marker must be pointed out")


class MarkerAnswer(BaseModel):
    joints: JointMapping


class MarkerTrial(BaseModel):
    bones: list[list[list[Point]]] = Field(description="For each moment of the picture, the two ends of each bone")
    mirrored: bool = Field(description="The markers given as left are on the body's right")


def _marker_take(session: Session, id: str) -> tuple[Recording, Take, Markers]:
    recording = editing.find(session, Recording, id)
    if recording.source and recording.source.format in (None, "c3d"):
        take = bodies.load_capture(recording.source.sha256).takes[0]
        if take.markers:
            memory.reserve(_WORKING_BYTES)
            return recording, take, take.markers
    raise Refusal("This recording's file holds no markers.")


@router.get("/{id}/markers")
def get_marker_picture(session: Database, id: str, up_axis: Up = None) -> MarkerPicture:
    """A C3D file's markers at a few clear moments, whether or not a dancer could be read from them."""
    recording, _, markers = _marker_take(session, id)
    drawn = picture.picture(markers, up_axis or recording.up_axis)
    moments = []
    for moment in drawn.moments:
        points = moment.place(markers.positions[drawn.markers, :, moment.frame]).round(3)
        seen = [point.tolist() if np.isfinite(point).all() else None for point in points]
        moments.append(MarkerMoment(frame=moment.frame + 1, points=seen))
    return MarkerPicture(
        labels=[markers.labels[marker] for marker in drawn.markers],
        links=[[drawn.markers.index(marker) for marker in link] for link in drawn.links],
        up_axis=drawn.up_axis,
        moments=moments,
        asked=list(ASKED),
    )


@router.post("/{id}/markers/trial")
def try_markers(session: Database, id: str, answer: MarkerAnswer, up_axis: Up = None) -> MarkerTrial:
    """The figure that a mapping of joints to markers would give, or why it gives none. Nothing is saved."""
    recording, take, markers = _marker_take(session, id)
    moments = picture.picture(markers, up_axis or recording.up_axis).moments
    try:
        bones, mirrored = picture.trial(take, answer.joints, moments, take.usable_rate(recording.frame_rate))
    except CaptureError as error:
        raise Refusal(getattr(error, "cause", str(error))) from error
    return MarkerTrial(bones=bones.round(3).tolist(), mirrored=mirrored)
