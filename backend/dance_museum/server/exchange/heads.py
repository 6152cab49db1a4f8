"""What crawlers, link previews and reference managers read in a page, without running its script."""

import json
from dataclasses import dataclass, field
from typing import Any

from dance_museum.figure.composition import HEIGHT, WIDTH
from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.catalogue.provenance import mark_of
from dance_museum.server.catalogue.views import API, DanceView, PerformerView
from dance_museum.server.exchange.citations import FORMATS, as_text
from dance_museum.server.exchange.markup import empty, leaf
from dance_museum.server.exchange.records import PublicRecord, address, oembed_address
from dance_museum.server.exchange.rights import rights_uri
from dance_museum.server.settings import settings

MAX_BRIEF = 300
#: Marks the tags that describe one page, which the site removes when the visitor moves on.
_OF_PAGE = {"data-page": ""}


@dataclass
class Head:
    """A page without a canonical `url` is kept out of search engines."""

    title: str = ""
    description: str = ""
    url: str = ""
    poster: str = ""
    linked_data: dict[str, Any] = field(default_factory=dict)
    alternates: dict[str, str] = field(default_factory=dict)

    def tags(self) -> str:
        name, brief = settings().name, one_line(self.description)
        brief = f"{brief[: MAX_BRIEF - 1]}…" if len(brief) > MAX_BRIEF else brief
        names = {"description": brief, "robots": "" if self.url else "noindex"}
        properties = {"og:type": "website", "og:title": self.title or name, "og:description": brief, "og:url": self.url}
        if self.poster:
            names["twitter:card"] = "summary_large_image"
            properties |= {"og:image": self.poster, "og:image:width": str(WIDTH), "og:image:height": str(HEIGHT)}
        links = [{"rel": "canonical", "href": self.url}] if self.url else []
        links += [{"rel": "alternate", "type": kind, "href": url} for kind, url in self.alternates.items()]
        tags = [
            leaf("title", f"{self.title} · {name}" if self.title else name),
            empty("meta", {"property": "og:site_name", "content": name}),
            *(empty("meta", {"name": key, "content": text, **_OF_PAGE}) for key, text in names.items() if text),
            *(
                empty("meta", {"property": key, "content": text, **_OF_PAGE})
                for key, text in properties.items()
                if text
            ),
            *(empty("link", link | _OF_PAGE) for link in links),
        ]
        if self.linked_data:
            # Within a script nothing is unescaped, and only "<" could end it.
            data = json.dumps({"@context": "https://schema.org", **self.linked_data}).replace("<", "\\u003c")
            tags.append(f'<script type="application/ld+json" data-page>{data}</script>')
        return "\n".join(tags)

    def text(self) -> str:
        """What a reader without JavaScript sees."""
        return leaf("h1", self.title or settings().name) + leaf("p", self.description)


def _thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}


def _holder() -> dict[str, Any]:
    return _thing("Organization", name=settings().institution)


def _catalogue() -> dict[str, Any]:
    return _thing("DataCatalog", name=settings().name, url=address("/"), publisher=_holder())


def entrance_head() -> Head:
    description = "Dances kept as movement: watch them in 3D, and see which are alike."
    return Head(description=description, url=address("/"), linked_data=_catalogue())


def _files(record: PublicRecord) -> dict[str, Any]:
    """The properties that say where a record's files are, which differ with its type."""

    def listed(kind: str) -> list[dict[str, Any]]:
        return [_thing(kind, contentUrl=file.url, encodingFormat=file.media_type) for file in record.files]

    if record.summary.has_motion:
        return {"measurementTechnique": record.kind, "distribution": listed("DataDownload")}
    if record.main_file is None or record.holding == "notation":
        return {"associatedMedia": listed("MediaObject")}
    return {
        "contentUrl": record.main_file.url,
        "encodingFormat": record.main_file.media_type,
        "embedUrl": address(f"/embed/{record.summary.id}"),
        "uploadDate": record.published_at.isoformat(timespec="seconds"),
        "associatedMedia": listed("MediaObject") if len(record.files) > 1 else None,
    }


def recording_head(record: PublicRecord) -> Head:
    summary, creator = record.summary, _holder()
    if summary.performer and not summary.synthetic:
        creator = _thing("Person", name=summary.performer.name, url=address(f"/performers/{summary.performer.id}"))
    dances = [summary.dance.name, *(other["name"] for other in record.other_names or ())] if summary.dance else []
    dataset = _thing(
        record.known_as.schema,
        name=record.title,
        description=record.abstract,
        url=record.url,
        identifier=record.url,
        image=record.poster,
        thumbnailUrl=record.poster,
        creator=creator,
        publisher=_holder(),
        includedInDataCatalog=_catalogue(),
        version=record.version,
        datePublished=record.published_at.isoformat(timespec="seconds"),
        dateModified=record.changed_at.isoformat(timespec="seconds"),
        keywords=[*dances, record.kind],
        spatialCoverage=", ".join(record.origins),
        license=rights_uri(record.licence) or (record.licence and _thing("CreativeWork", name=record.licence)),
        creditText=" ".join(filter(None, (as_text(record), record.credit))),
        conditionsOfAccess=record.community_notice,
        isAccessibleForFree=True,
        isPartOf=record.performance,
        **_files(record),
    )
    alternates = {
        "application/json+oembed": oembed_address(record.url),
        "application/json": address(f"{API}/recordings/{summary.id}"),
    } | {media_type: record.download(f"citation.{ending}") for ending, (_, media_type) in FORMATS.items()}
    return Head(record.title, record.abstract, record.url, record.preview, {"@id": record.url, **dataset}, alternates)


def _shown(shown: DanceView | PerformerView, path: str, description: str) -> Head:
    if mark := mark_of(shown):
        description = f"The picture shows {mark.notice[0].lower()}{mark.notice[1:]} {description}"
    return Head(shown.name, description, address(f"/{path}/{shown.id}"), address(shown.poster_url))


def dance_head(dance: DanceView) -> Head:
    head = _shown(dance, "dances", dance.description or f"Recordings of {dance.name}.")
    names = [other.name for other in dance.other_names]
    head.linked_data = _thing(
        "DefinedTerm", name=dance.name, alternateName=names, description=dance.description, url=head.url
    )
    return head


def performer_head(performer: PerformerView) -> Head:
    return _shown(performer, "performers", f"Recordings of {performer.name}.")
