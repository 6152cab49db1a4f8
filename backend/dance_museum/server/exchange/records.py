"""A public recording as the outside world is told of it. Every exchange format is written from this record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from dance_museum.motion.formats import FORMATS
from dance_museum.server.catalogue import posters, views
from dance_museum.server.catalogue.attachments import Served
from dance_museum.server.catalogue.holdings import HOLDINGS, NOTHING_HELD, Holding
from dance_museum.server.catalogue.provenance import Mark, mark_of, marked_title
from dance_museum.server.catalogue.tables import Dance, Performance, Publication, Recording, Source
from dance_museum.server.catalogue.visibility import find_recording, visible
from dance_museum.server.errors import NotFound
from dance_museum.server.exchange.kinds import KINDS, Kind
from dance_museum.server.settings import settings

BVH, GLB = "text/x-bvh", "model/gltf-binary"
#: How many of its performance's other records a record names. All are reached through the performance.
MOST_RELATED = 50


def address(path: str) -> str:
    return settings().public_url + path


def oembed_address(page: str) -> str:
    return address(f"/oembed?url={quote(page, safe='')}&format=json")


class File(NamedTuple):
    """One that anybody may fetch."""

    url: str
    media_type: str
    holding: str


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
    source_format: str | None
    #: The ids of its performance's public records, its own among them.
    together: Sequence[str] = ()
    #: Only for a record with no capture.
    attachments: Sequence[Served] = ()

    @property
    def title(self) -> str:
        return marked_title(self.summary.title, self.summary)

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
    def preview(self) -> str:
        """The picture of what its page shows, which is the whole group."""
        return address((self.summary.group or self.summary).poster_url)

    @property
    def is_pictured(self) -> bool:
        """Whether its poster shows the dance, and not an emblem."""
        return self.summary.has_motion or bool(posters.stills(self.attachments, self.downloadable))

    @property
    def mark(self) -> Mark | None:
        return mark_of(self.summary)

    @property
    def holding(self) -> Holding | None:
        return next(iter(self.summary.holds), None)

    @property
    def kind(self) -> str:
        return self.mark.label if self.mark else HOLDINGS[self.holding] if self.holding else NOTHING_HELD

    @property
    def known_as(self) -> Kind:
        return KINDS[self.holding]

    @property
    def files(self) -> list[File]:
        """Its motion's downloads; or, with no capture, its attachments."""
        if self.summary.has_motion:
            motion = {"standard.bvh": BVH, "figure.glb": GLB} if self.downloadable else {}
            return [File(self.download(name), media_type, "motion") for name, media_type in motion.items()]
        given = [file for file in self.attachments if file.in_place or self.downloadable]
        given.sort(key=lambda file: file.held != self.holding)
        return [File(self.download(f"attachments/{each.attachment.id}"), each.format, each.held) for each in given]

    @property
    def main_file(self) -> File | None:
        """The attachment that makes a record with no capture the kind that it is."""
        return next((file for file in self.files if file.holding == self.holding != "motion"), None)

    @property
    def formats(self) -> list[str]:
        """That of its capture, and those in which it can be had."""
        captured = FORMATS.get(self.source_format or "") if self.summary.has_motion else None
        return list(dict.fromkeys([*([captured.label] if captured else []), *(file.media_type for file in self.files)]))

    @property
    def extent(self) -> str | None:
        return f"{self.summary.duration:.1f} s" if self.summary.has_motion else None

    @property
    def performance(self) -> str | None:
        """The address of its performance, if it is one of several dancers there."""
        return address(f"/performances/{self.summary.group.id}") if self.summary.group else None

    @property
    def related(self) -> list[str]:
        others = (id for id in self.together if id != self.summary.id)
        return [address(f"/recordings/{id}") for id in islice(others, MOST_RELATED)]

    @property
    def origins(self) -> list[str]:
        """Where the dance comes from, the narrower place first."""
        dance = self.summary.dance
        return [place for place in (dance.region, dance.country) if place] if dance else []

    @property
    def abstract(self) -> str:
        """The curator's description, or else a sentence made from the record."""
        dance, moves = self.summary.dance, self.summary.has_motion
        made = f"{dance.name if dance else 'A dance'} {self.known_as.phrase}"
        if self.origins:
            made += f", from {', '.join(self.origins)}"
        if moves and not self.mark:
            made += f", captured as {self.performer} danced it" if self.performer else ", captured from a dancer"
        elif self.performer and not self.summary.synthetic:
            made += f", performed by {self.performer}"
        told = self.description or (f"{made}. {self.summary.duration:.1f} seconds." if moves else f"{made}.")
        return f"{self.mark.notice} {told}" if self.mark else told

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
        Source.format,
    )
    .outerjoin(Source, Source.sha256 == Recording.sha256)
    .join(Publication, Publication.recording_id == Recording.id)
    .where(Recording.id.in_(bindparam("ids")), ~Publication.withdrawn)
)
_TOGETHER = (
    select(Recording.performance_id, Recording.id)
    .where(Recording.performance_id.in_(bindparam("performances")), visible())
    .order_by(Recording.created_at, Recording.id)
)


def public_records(session: Session, ids: Iterable[str]) -> dict[str, PublicRecord]:
    """The public ones among a page of recordings."""
    summaries = views.summaries(session, ids)
    rows = session.execute(_BEYOND_SUMMARY, {"ids": list(summaries)})
    records = {id: PublicRecord(summaries[id], *values) for id, *values in rows}
    together, performances = defaultdict(list), list({each.performance_id for each in summaries.values()})
    for performance, id in session.execute(_TOGETHER, {"performances": performances}):
        together[performance].append(id)
    attached = views.files_of(session, [id for id, each in summaries.items() if not each.has_motion])
    for id, record in records.items():
        record.together, record.attachments = together[record.summary.performance_id], attached.get(id, ())
    return records


def public_record(session: Session, id: str) -> PublicRecord:
    """Refuses a draft as unknown and a withdrawn recording as gone, whoever asks."""
    if found := public_records(session, [id]).get(id):
        return found
    find_recording(session, id)
    raise NotFound("This recording is being published. Try again in a moment.")
