"""A record as Dublin Core, and in the Europeana Data Model."""

from collections.abc import Callable
from typing import NamedTuple

from dance_museum.server.catalogue.provenance import ESTIMATED, SYNTHETIC
from dance_museum.server.exchange.markup import branch, empty, leaf, leaves
from dance_museum.server.exchange.records import GLB, File, PublicRecord, address, oembed_address
from dance_museum.server.exchange.rights import NOT_EVALUATED, rights_uri
from dance_museum.server.settings import settings

XSI = "http://www.w3.org/2001/XMLSchema-instance"
_DC = "http://purl.org/dc/elements/1.1/"
_SOURCE_TYPES = "https://cv.iptc.org/newscodes/digitalsourcetype/"
#: A film is a digital capture too, and Europeana allows no closer term for what is estimated from one.
_SOURCES = {None: "digitalCapture", ESTIMATED: "digitalCapture", SYNTHETIC: "digitalCreation"}
_USAGE = "http://data.europeana.eu/vocabulary/usageArea/"


class Format(NamedTuple):
    root: str
    namespace: str
    schema: str
    prefixes: dict[str, str]
    content: Callable[[PublicRecord], list[str]]

    def opening(self) -> str:
        """The root's start tag. It declares every prefix, so that a harvested record stands by itself."""
        prefixes = {self.root.partition(":")[0]: self.namespace, **self.prefixes, "xsi": XSI}
        declared = "".join(f' xmlns:{prefix}="{namespace}"' for prefix, namespace in prefixes.items())
        return f'<{self.root}{declared} xsi:schemaLocation="{self.namespace} {self.schema}">'

    def write(self, record: PublicRecord) -> str:
        return f"{self.opening()}{''.join(self.content(record))}</{self.root}>"


def _common(record: PublicRecord) -> str:
    return (
        leaves("dc:title", record.title)
        + leaves("dc:description", record.abstract)
        + leaves("dc:publisher", settings().institution)
        + leaves("dc:identifier", record.url, record.summary.identifier)
        + leaves("dc:rights", record.licence, record.credit, record.community_notice)
        + leaf("dc:type", record.kind, {"xml:lang": "en"})
    )


def _other_names(name: str, record: PublicRecord) -> list[str]:
    return [
        leaf(name, other["name"], {"xml:lang": other["language"]} if other["language"] else None)
        for other in record.other_names or ()
        if other["name"]
    ]


def _views(record: PublicRecord) -> list[File]:
    """The files that show the dance. To Europeana a BVH is only text."""
    return [file for file in record.files if file.holding != "motion" or file.media_type == GLB]


def _dublin_core(record: PublicRecord) -> list[str]:
    dance = record.summary.dance
    return [
        _common(record),
        leaves("dc:type", record.known_as.dcmi),
        leaves("dc:creator", record.performer),
        leaves("dc:subject", dance.name if dance else None),
        *_other_names("dc:subject", record),
        leaves("dc:date", record.performed, f"{record.published_at:%Y-%m-%d}"),
        leaves("dc:coverage", *record.origins, dance.first_known if dance else None),
        leaves("dc:format", *record.formats, record.extent),
        leaves("dc:relation", record.poster, *(file.url for file in _views(record))),
        leaves("dc:relation", record.performance, *record.related),
        leaves("dc:rights", rights_uri(record.licence)),
    ]


def _link(name: str, url: str) -> str:
    return empty(name, {"rdf:resource": url})


def _resource(name: str, url: str, *properties: str) -> str:
    return branch(name, properties, {"rdf:about": url})


def _europeana(record: PublicRecord) -> list[str]:
    """Elements are in the order that Europeana's XML schema demands."""
    dance, performer = record.summary.dance, record.summary.performer
    subject, service = f"{record.url}#dance", address("/oembed")
    facts, context = [_common(record), *(_link("dc:relation", f"{url}#dance") for url in record.related)], []
    if record.performance:
        facts.append(_link("dcterms:isPartOf", record.performance))
    if record.known_as.edm == "TEXT":
        # Europeana wants a language for every text, and the catalogue knows none.
        facts.append(leaf("dc:language", "und"))
    if performer:
        page = address(f"/performers/{performer.id}")
        facts.append(_link("dc:creator", page))
        context.append(_resource("edm:Agent", page, leaf("skos:prefLabel", performer.name)))
    if dance:
        page, names = address(f"/dances/{dance.id}"), _other_names("skos:altLabel", record)
        facts += [_link("dc:subject", page), leaves("dcterms:temporal", dance.first_known)]
        context.append(_resource("skos:Concept", page, leaf("skos:prefLabel", dance.name), *names))
    facts += [
        leaves("dcterms:created", record.performed),
        leaves("dcterms:issued", f"{record.published_at:%Y-%m-%d}"),
        leaves("dcterms:extent", record.extent),
        leaves("dcterms:spatial", *record.origins),
        leaves("edm:type", record.known_as.edm),
    ]
    shown_by, model, resources = record.main_file and record.main_file.url, "", []
    if record.summary.has_motion:
        model = _link("schema:digitalSourceType", _SOURCE_TYPES + _SOURCES[record.mark])
        model += _link("edm:intendedUsage", f"{_USAGE}Education")
        shown_by = oembed_address(record.url)
        resources.append(_resource("edm:WebResource", shown_by, _link("svcs:has_service", service), model))
    files, posters = _views(record), [record.poster] if record.is_pictured else []
    return [
        _resource("edm:ProvidedCHO", subject, *facts),
        *resources,
        *(_resource("edm:WebResource", file.url, leaves("dc:format", file.media_type), model) for file in files),
        *(_resource("edm:WebResource", poster, leaves("dc:format", "image/jpeg")) for poster in posters),
        _resource("edm:WebResource", record.url, leaves("dc:format", "text/html")),
        *context,
        _resource(
            "ore:Aggregation",
            f"{record.url}#aggregation",
            _link("edm:aggregatedCHO", subject),
            leaf("edm:dataProvider", settings().institution),
            *(_link("edm:hasView", file.url) for file in files if file.url != shown_by),
            _link("edm:isShownAt", record.url),
            _link("edm:isShownBy", shown_by) if shown_by else "",
            *(_link("edm:object", poster) for poster in posters),
            leaf("edm:provider", settings().institution),
            _link("edm:rights", rights_uri(record.licence) or NOT_EVALUATED),
        ),
        _resource("svcs:Service", service, _link("dcterms:conformsTo", "https://oembed.com/")) if resources else "",
    ]


FORMATS = {
    "oai_dc": Format(
        "oai_dc:dc",
        "http://www.openarchives.org/OAI/2.0/oai_dc/",
        "http://www.openarchives.org/OAI/2.0/oai_dc.xsd",
        {"dc": _DC},
        _dublin_core,
    ),
    "edm": Format(
        "rdf:RDF",
        "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "http://www.europeana.eu/schemas/edm/EDM.xsd",
        {
            "dc": _DC,
            "dcterms": "http://purl.org/dc/terms/",
            "edm": "http://www.europeana.eu/schemas/edm/",
            "ore": "http://www.openarchives.org/ore/terms/",
            "schema": "https://schema.org/",
            "skos": "http://www.w3.org/2004/02/skos/core#",
            "svcs": "http://rdfs.org/sioc/services#",
        },
        _europeana,
    ),
}
