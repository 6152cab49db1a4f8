from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base, now


class HistoryEntry(Base):
    """One change to a record: the fields that changed, as they were and as they became.

    It is for people to read, and to restore from. What the museum itself must remember is in the tables below.
    """

    __tablename__ = "history"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    author: Mapped[str]
    kind: Mapped[str]
    record_id: Mapped[str] = mapped_column(index=True)
    action: Mapped[str]
    before: Mapped[dict[str, Any]]
    after: Mapped[dict[str, Any]]


class Dismissal(Base):
    """A curator's word that two recordings are not to be reported as one take. The first has the lower id."""

    __tablename__ = "dismissals"

    first_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True)
    second_id: Mapped[str] = mapped_column(
        ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class FormerFile(Base):
    """A file that a recording or an attachment has had. It is kept, to be restored, for as long as that record is."""

    __tablename__ = "former_files"

    record_id: Mapped[str] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(primary_key=True, index=True)
    file_name: Mapped[str]
    #: The catalogue's revision when the record last left it, and who did that.
    revision: Mapped[int]
    author: Mapped[str]


class FormerPerformance(Base):
    """A performance that a recording was in. It describes that dancer's occasion, so their erasure reaches it."""

    __tablename__ = "former_performances"

    recording_id: Mapped[str] = mapped_column(primary_key=True)
    performance_id: Mapped[str] = mapped_column(primary_key=True)


class FormerName(Base):
    """A name, without case or accents, by which a sheet may still mean a renamed, merged or deleted record."""

    __tablename__ = "former_names"

    kind: Mapped[str] = mapped_column(primary_key=True)
    name_key: Mapped[str] = mapped_column(primary_key=True)
    record_id: Mapped[str] = mapped_column(primary_key=True, index=True)


class Removal(Base):
    """A record that was deleted, or merged into another. Erasure removes this too."""

    __tablename__ = "removals"

    record_id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    #: Its name or title, or else the name of its file.
    name: Mapped[str]
    #: A recording's performer, or an attachment's recording.
    owner_id: Mapped[str | None] = mapped_column(index=True)
    merged_into: Mapped[str | None] = mapped_column(index=True)


class Overruled(Base):
    """A value that a curator has replaced by hand, and that an old sheet therefore does not put back."""

    __tablename__ = "overruled"

    id: Mapped[int] = mapped_column(primary_key=True)
    record_id: Mapped[str] = mapped_column(index=True)
    field: Mapped[str]
    value: Mapped[Any] = mapped_column(JSON)
    at: Mapped[datetime] = mapped_column(default=now)
    author: Mapped[str]
