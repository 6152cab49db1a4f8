from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base


class StoredArrangement(Base):
    """The last full build of one aspect's tree and maps. `source` is a digest of the signatures behind it."""

    __tablename__ = "arrangements"

    aspect: Mapped[str] = mapped_column(primary_key=True)
    source: Mapped[str]
    content: Mapped[bytes]


class StoredFilm(Base):
    """An evolution film without its captions. `source` is a digest of its cast, and it goes with its generation."""

    __tablename__ = "films"

    source: Mapped[str] = mapped_column(primary_key=True)
    generation_id: Mapped[int] = mapped_column(ForeignKey("generations.id", ondelete="CASCADE"), index=True)
    #: A short digest of `motion`.
    cut: Mapped[str]
    #: The fields of `organize.motion_graph.Scene` and of `galleries.films.views.FilmJoin`.
    scenes: Mapped[list[dict[str, Any]]]
    joins: Mapped[list[dict[str, Any]]]
    motion: Mapped[bytes]
