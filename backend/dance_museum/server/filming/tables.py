from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base


class EstimatedFilm(Base):
    """A source whose motion has been estimated. `basis` names the code and the lesson behind the stored estimate."""

    __tablename__ = "estimates"

    sha256: Mapped[str] = mapped_column(ForeignKey("sources.sha256"), primary_key=True)
    basis: Mapped[str]


class DepthLesson(Base):
    """What the public captures with these `bodies` taught about depth: nothing, if they were too few. One row."""

    __tablename__ = "depth_lessons"

    id: Mapped[str] = mapped_column(primary_key=True)
    bodies: Mapped[list[str]] = mapped_column(deferred=True)
    depth: Mapped[bytes | None] = mapped_column(deferred=True)
