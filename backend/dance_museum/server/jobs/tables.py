from datetime import datetime

from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base, now

IS_WAITING = text("state = 'waiting'")


class Job(Base):
    """Work that is `waiting`, `running` or has `failed`. A finished job's row is deleted."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index("uq_jobs_waiting", "kind", "subject", unique=True, sqlite_where=IS_WAITING, postgresql_where=IS_WAITING),
        Index(None, "state", "kind", "id"),
        Index(None, "subject"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject: Mapped[str]
    state: Mapped[str] = mapped_column(default="waiting")
    created_at: Mapped[datetime] = mapped_column(default=now)
    run_after: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)
    #: The host and process that took it, and a number that is new for each claim.
    claim: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    progress: Mapped[float | None]
    message: Mapped[str] = mapped_column(default="")


class Clock(Base):
    """When something last happened: a scheduled job was started, or a queue was worked on."""

    __tablename__ = "clocks"

    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]
