from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.database import Base, now


class HistoryEntry(Base):
    """One change to a record: the fields that changed, as they were and as they became."""

    __tablename__ = "history"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    author: Mapped[str]
    kind: Mapped[str]
    record_id: Mapped[str] = mapped_column(index=True)
    action: Mapped[str]
    before: Mapped[dict[str, Any]]
    after: Mapped[dict[str, Any]]
