"""Curators' annotations of passages. Whoever sees a recording sees them, but only curators see who wrote them."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import Select, and_, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.accounts.tables import Account
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.clock import frame_at, time_of
from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import View
from dance_museum.server.catalogue.visibility import Viewer
from dance_museum.server.errors import Forbidden, NotFound, Refusal
from dance_museum.server.lab.tables import Annotation

#: Seconds to wait for a curator's next rating before learning again.
LEARNING_DELAY = 3
#: Seconds by which a passage may overrun the recording, since players round their times.
_ROUNDING = 0.1

#: In a query joined with the recordings: that some of an annotation's passage is left after trimming.
UNTRIMMED = and_(
    Annotation.last_frame > Recording.body_start * Recording.capture_rate,
    Annotation.first_frame < (Recording.body_start + Recording.duration) * Recording.capture_rate,
)


class AnnotationForm(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)

    start: float = Field(ge=0, description="Seconds")
    end: float
    text: str = Field("", max_length=2000, pattern=r"^[^\x00]*$")
    quality: Annotated[str, Field(max_length=60), AfterValidator(lambda name: one_line(name).lower())] | None = Field(
        None, description="A word such as “fluid”; case does not matter"
    )
    value: int | None = Field(None, ge=0, le=10, description="How much of the quality the passage has")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.quality = self.quality or None
        if (self.quality is None) != (self.value is None):
            raise ValueError("A rating needs both a quality and a value from 0 to 10.")
        if not self.text and self.quality is None:
            raise ValueError("Write a text, or rate a quality.")
        return self


class AnnotationView(View):
    id: str
    start: float = Field(description="Seconds. Equal to `end` if the passage has since been trimmed away")
    end: float
    text: str
    quality: str | None
    value: int | None
    annotator: str | None = Field(description="Null except to curators")


def passage(recording: Recording, annotation: Annotation) -> tuple[float, float]:
    """An annotation's start and end in seconds of the recording as it is now."""
    return time_of(recording, annotation.first_frame), time_of(recording, annotation.last_frame)


def view(recording: Recording, annotation: Annotation, viewer: Viewer) -> AnnotationView:
    start, end = passage(recording, annotation)
    return AnnotationView(
        **{name: getattr(annotation, name) for name in ("id", "text", "quality", "value")},
        start=start,
        end=end,
        annotator=annotation.annotator if viewer.curator else None,
    )


def shown(recording: Recording, viewer: Viewer) -> Select:
    """A query for a recording's annotations. Only curators see those on passages that were trimmed away."""
    query = select(Annotation).where(Annotation.recording_id == recording.id)
    return query if viewer.curator else query.join(Recording).where(UNTRIMMED)


def add(session: Session, recording: Recording, annotator: str, form: AnnotationForm) -> Annotation:
    """The same words on the same passage, sent twice by one curator, are one annotation."""
    changes.lock(session)
    words = form.model_dump(exclude={"start", "end"})
    for earlier in session.scalars(
        select(Annotation).filter_by(recording_id=recording.id, annotator=annotator, **words)
    ):
        if all(map(_is_same_moment, passage(recording, earlier), (form.start, form.end))):
            return earlier
    return write(session, recording, Annotation(recording_id=recording.id, annotator=annotator), form)


def write(session: Session, recording: Recording, annotation: Annotation, form: AnnotationForm) -> Annotation:
    """An end of the passage that is sent as it was shown stays on its frame, which may have been trimmed away."""
    times = {"first_frame": form.start, "last_frame": form.end}
    if annotation.id:
        shown = dict(zip(times, passage(recording, annotation), strict=True))
        times = {end: time for end, time in times.items() if not _is_same_moment(time, shown[end])}
    if times and form.end <= form.start:
        raise Refusal("A passage must end after it starts.")
    if times and (form.start >= recording.duration or form.end > recording.duration + _ROUNDING):
        raise Refusal(f"The passage must lie within the recording, which lasts {recording.duration:.1f} s.")
    for end, time in times.items():
        setattr(annotation, end, frame_at(recording, time))
    annotation.text, annotation.quality, annotation.value = form.text, form.quality, form.value
    session.add(annotation)
    jobs.enqueue(session, "learn", delay=LEARNING_DELAY)
    return annotation


def _is_same_moment(one: float, other: float) -> bool:
    """Pages show hundredths of a second."""
    return abs(one - other) < 0.0051


def remove(session: Session, annotation: Annotation) -> None:
    session.delete(annotation)
    jobs.enqueue(session, "learn", delay=LEARNING_DELAY)


def find_own(session: Session, recording: Recording, id: str, account: Account) -> Annotation:
    """Agreement between curators means something only if none can change another's rating. Administrators can."""
    annotation = session.get(Annotation, id)
    if annotation is None or annotation.recording_id != recording.id:
        raise NotFound("There is no such annotation.")
    if annotation.annotator != account.name and account.role != "administrator":
        raise Forbidden(f"Only {annotation.annotator} or an administrator may change this annotation.")
    return annotation
