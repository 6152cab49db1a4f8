"""The heritage record of the paper's section 3.1. `fields` says what curators may write in each column."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import BigInteger, ForeignKey, Index, false, true
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from dance_museum.server.database import Base, new_id, now

Text = Annotated[str, mapped_column(default="")]
Flag = Annotated[bool, mapped_column(default=False)]


class Record(Base):
    """Something that curators edit. `version` counts their edits, and `search_text` holds only public words."""

    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)
    version: Mapped[int] = mapped_column(default=1)
    created_at: Mapped[datetime] = mapped_column(default=now)
    search_text: Mapped[Text]


class NamedRecord(Record):
    """A record that a spreadsheet refers to by name. `name_key` is that name without case or accents."""

    __abstract__ = True

    name: Mapped[Text]
    name_key: Mapped[Text] = mapped_column(index=True)


class Dance(NamedRecord):
    __tablename__ = "dances"

    other_names: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    description: Mapped[Text]
    story: Mapped[Text]
    history: Mapped[Text]
    costume: Mapped[Text]
    music: Mapped[Text]
    country: Mapped[Text]
    country_code: Mapped[str | None]
    region: Mapped[Text]
    community: Mapped[Text]
    first_known: Mapped[Text]
    first_year: Mapped[int | None]
    last_year: Mapped[int | None]
    century: Mapped[int | None]
    formation: Mapped[str | None]
    gender: Mapped[str | None]


class Performer(NamedRecord):
    __tablename__ = "performers"

    pseudonym: Mapped[Text]
    details_public: Mapped[Flag]
    gender: Mapped[str | None]
    height_cm: Mapped[float | None]
    weight_kg: Mapped[float | None]
    nationality: Mapped[Text]
    residences: Mapped[list[str]] = mapped_column(default=list)
    teachers: Mapped[list[str]] = mapped_column(default=list)
    experience: Mapped[dict[str, Any]] = mapped_column(default=dict)
    background: Mapped[Text]
    consent: Mapped[Text]


class Performance(NamedRecord):
    """One occasion of dancing. Each dancer in it has a recording."""

    __tablename__ = "performances"

    formation: Mapped[str | None]
    date: Mapped[Text]
    first_year: Mapped[int | None]
    last_year: Mapped[int | None]
    place: Mapped[Text]
    costume: Mapped[Text]
    objects: Mapped[Text]
    setting: Mapped[Text]
    lighting: Mapped[Text]
    music: Mapped[Text]
    composer: Mapped[Text]
    singer: Mapped[Text]
    lyrics: Mapped[Text]


class Rig(NamedRecord):
    __tablename__ = "rigs"

    system: Mapped[Text]
    sensors: Mapped[Text]
    calibration: Mapped[Text]
    software: Mapped[Text]
    frame_rate: Mapped[float | None]
    joints: Mapped[dict[str, Any]] = mapped_column(default=dict)


class Source(Base):
    """An uploaded file that recordings are, or were, made from. The row outlives the file.

    `provenance` is captured, estimated (from video) or synthetic. `format`, `dancers` and `takes` are null until the
    file has been read. Of an erased file, only the hash is kept.
    """

    __tablename__ = "sources"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int | None] = mapped_column(BigInteger)
    format: Mapped[str | None]
    provenance: Mapped[str] = mapped_column(default="captured")
    dancers: Mapped[int | None]
    takes: Mapped[int | None]
    #: A recording was given another file in place of this one.
    replaced: Mapped[Flag]
    #: A recording of it was withdrawn and then deleted.
    withdrawn: Mapped[Flag]
    erased: Mapped[Flag]


class Recording(Record):
    """One dancer's motion, from a source or with none.

    `status` is the curator's choice: draft, published or withdrawn. `reading_state` is that of the latest reading of
    the source: pending, ready, failed, or none without a source. The fields from `body_hash` on describe the last
    reading that worked, so they agree with what visitors see whatever has been corrected since.
    """

    __tablename__ = "recordings"
    __table_args__ = (Index(None, "created_at", "id"),)

    identifier: Mapped[str | None] = mapped_column(unique=True)
    title: Mapped[Text]
    title_key: Mapped[Text]
    description: Mapped[Text]
    dance_id: Mapped[str | None] = mapped_column(ForeignKey("dances.id"), index=True)
    performer_id: Mapped[str | None] = mapped_column(ForeignKey("performers.id"), index=True)
    performance_id: Mapped[str] = mapped_column(ForeignKey("performances.id"), index=True)
    rig_id: Mapped[str | None] = mapped_column(ForeignKey("rigs.id"), index=True)
    performer_age: Mapped[int | None]
    licence: Mapped[Text]
    credit: Mapped[Text]
    community_notice: Mapped[Text]
    downloadable: Mapped[Flag]
    synthetic: Mapped[Flag]
    film_public: Mapped[Flag] = mapped_column(server_default=false())
    status: Mapped[str] = mapped_column(default="draft")
    preview_token: Mapped[str | None]

    sha256: Mapped[str | None] = mapped_column(ForeignKey("sources.sha256"), index=True)
    #: The film, picture, notation or sound by which a record with no capture is known. Such a record stays on show
    #: while a capture that it is given later is being read, or cannot be.
    media_sha256: Mapped[str | None] = mapped_column(index=True)
    #: The name under which the source was sent. It is never public.
    file_name: Mapped[Text]
    #: Which of the source's takes this is, and which of that take's dancers, from 1.
    take: Mapped[int] = mapped_column(default=1, server_default="1")
    dancer: Mapped[int] = mapped_column(default=1)
    #: The second of the performance at which the source begins.
    starts_at: Mapped[float] = mapped_column(default=0.0)
    joints: Mapped[dict[str, Any]] = mapped_column(default=dict)
    up_axis: Mapped[str | None]
    mirror: Mapped[Flag]
    turn_round: Mapped[Flag] = mapped_column(server_default=false())
    frame_rate: Mapped[float | None]
    trim_start: Mapped[float | None]
    trim_end: Mapped[float | None]

    reading_state: Mapped[str] = mapped_column(default="none")
    failure: Mapped[Text]
    #: The SHA-256 of the standard body.
    body_hash: Mapped[str | None]
    #: The body was estimated from a film.
    estimated: Mapped[Flag] = mapped_column(server_default=false())
    #: The second of the source at which the body begins, and the rate at which the source was read.
    body_start: Mapped[float] = mapped_column(default=0.0)
    capture_rate: Mapped[float | None]
    reader_version: Mapped[int | None]
    #: How many readings have set off an analysis.
    readings: Mapped[int] = mapped_column(default=0)
    duration: Mapped[float] = mapped_column(default=0.0)
    reading: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)

    dance: Mapped[Dance | None] = relationship()
    performer: Mapped[Performer | None] = relationship()
    performance: Mapped[Performance] = relationship()
    rig: Mapped[Rig | None] = relationship()
    source: Mapped[Source | None] = relationship()

    @hybrid_property
    def start(self) -> float:
        """The second of the performance at which the body begins. Partners and attachments keep time by it."""
        return self.starts_at + self.body_start


class Attachment(Record):
    """A file beside a recording. `offset` is the time in it, in seconds, at which the whole capture begins."""

    __tablename__ = "attachments"

    recording_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    title: Mapped[Text]
    offset: Mapped[float] = mapped_column(default=0.0)
    file_name: Mapped[str]
    media_type: Mapped[str]
    sha256: Mapped[str] = mapped_column(index=True)
    size: Mapped[int] = mapped_column(BigInteger)
    public: Mapped[Flag]
    #: audio, video or image if visitors get a `CleanCopy` of that kind; null if they get the file itself.
    medium: Mapped[str | None]


class CleanCopy(Base):
    """An attached picture, sound or video without its metadata; or else the `failure` to make one."""

    __tablename__ = "clean_copies"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    medium: Mapped[str] = mapped_column(primary_key=True)
    media_type: Mapped[Text]
    size: Mapped[int] = mapped_column(BigInteger, default=0)
    failure: Mapped[Text]


class Measure(Base):
    """A number that analysis found for a recording, by which the collection can be filtered and sorted."""

    __tablename__ = "measures"
    __table_args__ = (Index(None, "name", "value"),)

    recording_id: Mapped[str] = mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[float]


class Publication(Base):
    """The last public change of each recording that was ever public. The row outlives the recording."""

    __tablename__ = "publications"
    __table_args__ = (Index(None, "revision", "recording_id"), Index(None, "changed_at"))

    recording_id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    published_at: Mapped[datetime]
    changed_at: Mapped[datetime]
    withdrawn: Mapped[bool]
    #: Whether `changed_at` has been set again since the change was committed.
    settled: Mapped[bool] = mapped_column(server_default=true(), index=True)


class Revision(Base):
    """One row, counting the transactions that changed the catalogue, and those among them that visitors can notice."""

    __tablename__ = "revision"

    id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int]
    public: Mapped[int]
    #: Counts the writes of measures, which are no change of a record.
    measures: Mapped[int] = mapped_column(server_default="0")
