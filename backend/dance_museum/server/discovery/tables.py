from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from dance_museum.server.database import Base, now


class Generation(Base):
    """One trained model. The newest that is `ready` is the current one; a newer one is still signing the collection.

    `id` and `revision` are catalogue revisions: that of its birth, and that of its latest signature.
    """

    __tablename__ = "generations"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    revision: Mapped[int]
    ready: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    training_seconds: Mapped[float]
    #: A generation whose model is saved in a format that this program cannot use counts as absent.
    format: Mapped[int]
    preset: Mapped[str]
    seed: Mapped[int]
    #: The last `Retraining` that had been asked for when its training began, or 0.
    answers: Mapped[int]


class Retraining(Base):
    """A request for a new generation, by a curator or an erasure. One whose training had begun does not answer it."""

    __tablename__ = "retrainings"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)


class Training(Base):
    """What a generation learnt, and from which bodies. It is apart so that signing does not rewrite a large row."""

    __tablename__ = "trainings"

    generation_id: Mapped[int] = mapped_column(ForeignKey("generations.id", ondelete="CASCADE"), primary_key=True)
    #: For each performance, the hashes of its bodies, with spaces between.
    bodies: Mapped[list[str]]
    model: Mapped[bytes]


class Signature(Base):
    """A body as one generation reads it. The arrays are null if it is too short or too weak to compare."""

    __tablename__ = "signatures"
    __table_args__ = (Index(None, "generation_id", "revision"),)

    generation_id: Mapped[int] = mapped_column(ForeignKey("generations.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[str] = mapped_column(
        ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    body_hash: Mapped[str]
    revision: Mapped[int]
    #: The motion fingerprint and then the style fingerprint, as little-endian float32.
    fingerprints: Mapped[bytes | None]
    #: Each word's motion motif and style motif, (words, 2) little-endian int16; -1 in a weak stretch.
    motifs: Mapped[bytes | None]
    #: The embedded motion words, (words, dimensions) int8.
    words: Mapped[bytes | None]
    #: The shape of each hand in each word, (words, 2, 30) int8; null for a body without hands.
    hands: Mapped[bytes | None]


class DuplicateCheck(Base):
    """The body of a recording that has been checked against the rest."""

    __tablename__ = "duplicate_checks"

    recording_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True)
    body_hash: Mapped[str]


class Duplicate(Base):
    """Two recordings of one take, it seems. The first has the lower id, and begins `offset` s into the second."""

    __tablename__ = "duplicates"

    first_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True)
    second_id: Mapped[str] = mapped_column(
        ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    agreement: Mapped[float]
    offset: Mapped[float]
