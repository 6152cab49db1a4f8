from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base, new_id, now


class Measuring(Base):
    """That a recording's body has been through the lab. Unless there is an `obstacle`, its analysis is stored."""

    __tablename__ = "measurings"

    recording_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True)
    body_hash: Mapped[str]
    #: The recording's `readings` at the time; null if the job failed.
    readings: Mapped[int | None]
    obstacle: Mapped[str | None]


class Annotation(Base):
    """A curator's text on a passage, or rating of a quality in it, or both.

    The passage is kept in frames of the original file, so that it stays on its movement when a curator trims the
    recording or corrects its frame rate.
    """

    __tablename__ = "annotations"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    recording_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), index=True)
    first_frame: Mapped[float]
    last_frame: Mapped[float]
    text: Mapped[str]
    quality: Mapped[str | None] = mapped_column(index=True)
    value: Mapped[int | None]
    annotator: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class LearnedQuality(Base):
    """The latest attempt to learn a quality. `model` is null if no regressor beat predicting the mean.

    `fingerprint` stands for the ratings that it was made from, and `recordings` lists whose they were.
    """

    __tablename__ = "learned_qualities"

    quality: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    recordings: Mapped[list[str]]
    baseline_error: Mapped[float]
    trials: Mapped[list[dict[str, Any]]]
    model: Mapped[bytes | None]
