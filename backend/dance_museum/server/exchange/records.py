"""A public recording as the outside world is told of it. Every exchange format is written from this record."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from sqlalchemy import bindparam
from sqlalchemy.orm import Session

from dance_museum.server.catalogue import views
from dance_museum.server.catalogue.tables import Dance, Performance, Publication, Recording
from dance_museum.server.catalogue.visibility import find_recording
from dance_museum.server.errors import NotFound
from dance_museum.server.settings import settings

SYNTHETIC = "Synthetic study"
SYNTHETIC_NOTICE = "A synthetic study, made by a program. It documents no person's dancing."


def address(path: str) -> str:
    return settings().public_url + path


def oembed_address(page: str) -> str:
    return address(f"/oembed?url={quote(page, safe='')}&format=json")


def marked_title(title: str, synthetic: bool) -> str:
    return f"{title} ({SYNTHETIC.lower()})" if synthetic else title


@dataclass(slots=True)
class PublicRecord:
    summary: views.RecordingSummary
    description: str
    licence: str
    credit: str
    community_notice: str
    downloadable: bool
    version: int
    performed: str
    other_names: list[dict[str, str]] | None
    published_at: datetime
    changed_at: datetime

    @property
    def title(self) -> str:
        return marked_title(self.summary.title, self.summary.synthetic)

    @property
    def url(self) -> str:
        """The permanent address."""
        return address(f"/recordings/{self.summary.id}")

    @property
    def poster(self) -> str:
        return address(self.summary.poster_url)

    @property
    def performer(self) -> str | None:
        return self.summary.performer.name if self.summary.performer else None

    @property
    def kind(self) -> str:
        return SYNTHETIC if self.summary.synthetic else "Motion capture"

    @property
    def origins(self) -> list[str]:
        """Where the dance comes from, the narrower place first."""
        dance = self.summary.dance
        return [place for place in (dance.region, dance.country) if place] if dance else []

    @property
    def abstract(self) -> str:
        """The curator's description, or else a sentence made from the record."""
        dance, synthetic = self.summary.dance, self.summary.synthetic
        made = f"{dance.name if dance else 'A dance'} in 3D"
        if self.origins:
            made += f", from {', '.join(self.origins)}"
        if not synthetic:
            made += f", captured as {self.performer} danced it" if self.performer else ", captured from a dancer"
        told = self.description or f"{made}. {self.summary.duration:.1f} seconds."
        return f"{SYNTHETIC_NOTICE} {told}" if synthetic else told

    def download(self, name: str) -> str:
        return address(views.recording_url(self.summary.id, name))


_BEYOND_SUMMARY = (
    views.joined(
        Recording.id,
        Recording.description,
        Recording.licence,
        Recording.credit,
        Recording.community_notice,
        Recording.downloadable,
        Recording.version,
        Performance.date,
        Dance.other_names,
        Publication.published_at,
        Publication.changed_at,
    )
    .join(Publication, Publication.recording_id == Recording.id)
    .where(Recording.id.in_(bindparam("ids")), ~Publication.withdrawn)
)


def public_records(session: Session, ids: Iterable[str]) -> dict[str, PublicRecord]:
    """The public ones among a page of recordings."""
    summaries = views.summaries(session, ids)
    rows = session.execute(_BEYOND_SUMMARY, {"ids": list(summaries)})
    return {id: PublicRecord(summaries[id], *values) for id, *values in rows}


def public_record(session: Session, id: str) -> PublicRecord:
    """Refuses a draft as unknown and a withdrawn recording as gone, whoever asks."""
    if found := public_records(session, [id]).get(id):
        return found
    find_recording(session, id)
    raise NotFound("This recording is being published. Try again in a moment.")
