"""Whole records, as curators see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import and_, case, func, select

from dance_museum.server.catalogue import fields
from dance_museum.server.catalogue.tables import Attachment, CleanCopy, Recording
from dance_museum.server.catalogue.views import View

#: What the workshop calls a recording.
CURATORS_TITLE = func.coalesce(func.nullif(Recording.title, ""), Recording.file_name)
#: The name of its source, or else of the file by which a record with no capture is known.
FILE_NAME = func.coalesce(
    func.nullif(Recording.file_name, ""),
    select(Attachment.file_name)
    .where(Attachment.recording_id == Recording.id, Attachment.sha256 == Recording.media_sha256)
    .limit(1)
    .correlate(Recording)
    .scalar_subquery(),
    "",
)
#: Why visitors do not get one of a recording's public attachments, or null.
UNSHOWN = (
    select(Attachment.file_name + ": " + CleanCopy.failure)
    .join(CleanCopy, and_(CleanCopy.sha256 == Attachment.sha256, CleanCopy.medium == Attachment.medium))
    .where(Attachment.recording_id == Recording.id, Attachment.public, CleanCopy.failure != "")
    .limit(1)
    .correlate(Recording)
    .scalar_subquery()
)
#: The state under which lists put a recording. One with no capture has failed if a file that it stands on has.
LISTED_STATE = case(
    (Recording.reading_state != "none", Recording.reading_state), (UNSHOWN.is_not(None), "failed"), else_="none"
)
ReadingState = Literal["pending", "ready", "failed", "none"]


class FindingView(View):
    kind: str
    message: str
    start: float | None
    end: float | None


class ReadingReport(View):
    """How the file was read, the last time that it could be."""

    frames: int
    frame_rate: float = Field(description="As the file states it")
    up_axis: str
    joints: dict[str, str]
    joint_names: list[str]
    dancers: int
    take_name: str = Field("", description="As the file names it")
    fingers: str = Field("", description="Whether they were kept, in a sentence")
    findings: list[FindingView]


class Saved(View):
    id: str
    version: int = Field(description="Send it back with an edit, which is refused if the record has changed since")
    created_at: datetime


class RecordingRow(Saved):
    identifier: str | None
    title: str
    shown_title: str = Field(description="What visitors see")
    status: fields.Status
    state: ReadingState = Field(description="Of the latest reading of the file; none if the record has no capture")
    failure: str
    file_name: str = Field(description="Of its capture, or else of the file that it stands on")
    duration: float
    synthetic: bool
    estimated: bool = Field(description="The motion was estimated from video")
    dance_name: str | None
    performer_name: str | None
    findings: int = Field(description="How many the quality report has")
    takes: int = Field(description="How many the file holds")
    take: int
    dancers: int = Field(description="How many its take holds")
    poster_url: str | None
    motion_url: str | None


class CuratedAttachment(fields.AttachmentFields, Saved):
    file_name: str
    media_type: str
    size: int
    url: str = Field(description="Of the file as it was sent")
    state: Literal["pending", "ready", "failed"] = Field(description="Of the copy without metadata that visitors get")
    failure: str


class CuratedRecording(fields.RecordingFields, RecordingRow):
    sha256: str | None
    size: int | None
    dancer: int
    start: float = Field(description="The second of the performance at which the motion begins")
    original_withheld: str | None = Field(description="Why visitors who may download it do not get the original file")
    reading: ReadingReport | None
    joint_names: list[str] = Field(description="The file's own, known even where no human was found in it")
    has_markers: bool = Field(description="Its file is a C3D, whose markers can be pointed out")
    pending_jobs: int = Field(description="Analyses of this recording that have not finished")
    preview_url: str | None
    attachments: list[CuratedAttachment]


class Used(Saved):
    recordings: int = 0


class CuratedDance(fields.DanceFields, Used):
    country_code: str | None
    first_year: int | None
    last_year: int | None


class CuratedPerformer(fields.PerformerFields, Used):
    pass


class CuratedPerformance(fields.PerformanceFields, Used):
    title: str = Field("", description="Its name, or else the title of one of its recordings")
    first_year: int | None
    last_year: int | None


class CuratedRig(fields.RigFields, Used):
    pass


class Change(View):
    id: int
    at: datetime
    author: str
    kind: str
    record_id: str
    name: str = Field("", description="The record's title or name; empty once it is erased")
    restorable: bool = False
    action: Literal["created", "edited", "imported", "merged", "restored", "deleted", "erased"]
    before: dict[str, Any]
    after: dict[str, Any]


class Undone(View):
    field: str
    now: Any = Field(description="A linked record is given by its name, and a file by its own")
    restored: Any
    author: str = Field(description="Who gave the field its present value")


class RestorePlan(View):
    version: int = Field(description="Send it with the restore")
    undone: list[Undone]
    kept: list[str] = Field(description="The fields that have changed too, but stay as they are")


class JobView(View):
    id: int
    kind: str
    subject: str
    title: str = Field("", description="Of the recording that is the subject")
    state: Literal["waiting", "running", "failed"]
    created_at: datetime
    attempts: int
    progress: float | None
    message: str
