"""Curators' annotations of passages. Whoever sees a recording sees them, but only curators see who wrote them."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import Select, and_, func, select
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.accounts.tables import Account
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

_RATE = func.coalesce(Recording.frame_rate, Recording.reading["frame_rate"].as_float())
_START = func.coalesce(Recording.trim_start, 0)
#: In a query joined with the recordings: that some of an annotation's passage is left after trimming.
UNTRIMMED = and_(Annotation.last_frame > _START * _RATE, Annotation.first_frame < (_START + Recording.duration) * _RATE)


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
        if self.end <= self.start:
            raise ValueError("A passage must end after it starts.")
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


def capture_rate(recording: Recording) -> float:
    return recording.frame_rate or recording.reading["frame_rate"]


def passage(recording: Recording, annotation: Annotation) -> tuple[float, float]:
    """An annotation's start and end in seconds of the recording as it is now."""
    rate, trimmed = capture_rate(recording), recording.trim_start or 0
    start, end = (
        round(min(max(frame / rate - trimmed, 0), recording.duration), 3)
        for frame in (annotation.first_frame, annotation.last_frame)
    )
    return start, end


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


def write(session: Session, recording: Recording, annotation: Annotation, form: AnnotationForm) -> None:
    if form.start >= recording.duration or form.end > recording.duration + _ROUNDING:
        raise Refusal(f"The passage must lie within the recording, which lasts {recording.duration:.1f} s.")
    rate, trimmed = capture_rate(recording), recording.trim_start or 0
    annotation.first_frame, annotation.last_frame = ((time + trimmed) * rate for time in (form.start, form.end))
    annotation.text, annotation.quality, annotation.value = form.text, form.quality, form.value
    session.add(annotation)
    jobs.enqueue(session, "learn", delay=LEARNING_DELAY)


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
