"""OAI-PMH 2.0, over the record of public changes."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import ColumnElement, false, func, or_, select, tuple_
from sqlalchemy.orm import Session

from dance_museum.server import memory
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.facets import FACETS, Choice, FacetTable, facet_table
from dance_museum.server.catalogue.tables import Publication, Recording
from dance_museum.server.catalogue.text import search_words
from dance_museum.server.catalogue.views import joined
from dance_museum.server.database import now
from dance_museum.server.errors import TooLarge
from dance_museum.server.exchange.feed import ORDER
from dance_museum.server.exchange.markup import branch, leaf, leaves, xml_reply
from dance_museum.server.exchange.metadata import FORMATS, XSI, Format
from dance_museum.server.exchange.oai_arguments import Position, ProtocolError, bounds, checked
from dance_museum.server.exchange.records import PublicRecord, address, public_records
from dance_museum.server.settings import per_museum, settings
from dance_museum.server.web.dependencies import Database

PAGE_SIZE = 500
MAX_FORM_BYTES = 64_000
#: Bytes of memory, with the copies that are made as the reply is put together.
_PER_RECORD = 20_000

_OAI = "http://www.openarchives.org/OAI/2.0/"
_ARGUMENTS = ("verb", "metadataPrefix", "identifier", "set", "from", "until", "resumptionToken")
#: The facets whose choices are sets, and the name of the set that holds them all.
_SETS = {"dance": "By dance", "country": "By the dance's country"}
_TEXT = {"type": "string"}
_XML: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"text/xml": {}}}}}

router = APIRouter(tags=["exchange"])


@per_museum
def repository_identifier() -> str:
    """The public address's host, where that is the dotted name which the protocol asks for."""
    host = (urlsplit(settings().public_url).hostname or "").encode("idna").decode()
    return host if re.fullmatch(r"[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)+", host) else "dance-museum.localhost"


def _identifier(id: str) -> str:
    return f"oai:{repository_identifier()}:{id}"


def _datestamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"


def _namespace(namespace: str, schema: str) -> dict[str, str]:
    return {"xmlns": namespace, "xmlns:xsi": XSI, "xsi:schemaLocation": f"{namespace} {_OAI}{schema}"}


def _identify(session: Session, _: dict[str, str]) -> Iterator[str]:
    contact = re.search(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", settings().contact)
    earliest = session.scalar(select(func.min(Publication.published_at)))
    example = session.scalar(select(func.min(Publication.recording_id)))
    yield leaf("repositoryName", settings().name)
    yield leaf("baseURL", address("/oai"))
    yield leaf("protocolVersion", "2.0")
    yield leaf("adminEmail", contact[0] if contact else f"postmaster@{repository_identifier()}")
    yield leaf("earliestDatestamp", _datestamp(earliest or now()))
    yield leaf("deletedRecord", "persistent")
    yield leaf("granularity", "YYYY-MM-DDThh:mm:ssZ")
    yield leaf("compression", "gzip")
    scheme = [
        leaf("scheme", "oai"),
        leaf("repositoryIdentifier", repository_identifier()),
        leaf("delimiter", ":"),
        leaf("sampleIdentifier", _identifier(example or "id")),
    ]
    declared = _namespace(f"{_OAI}oai-identifier", "oai-identifier.xsd")
    yield branch("description", [branch("oai-identifier", scheme, declared)])


def _publication(session: Session, identifier: str) -> Publication:
    found = session.get(Publication, identifier.rpartition(":")[2])
    if found is None or _identifier(found.recording_id) != identifier:
        raise ProtocolError("idDoesNotExist", "There is no record with this identifier.")
    return found


def _format(prefix: str) -> Format:
    if prefix not in FORMATS:
        raise ProtocolError("cannotDisseminateFormat", f"The formats are {' and '.join(FORMATS)}.")
    return FORMATS[prefix]


def _list_formats(session: Session, arguments: dict[str, str]) -> Iterator[str]:
    if "identifier" in arguments:
        _publication(session, arguments["identifier"])
    for prefix, known in FORMATS.items():
        facts = leaf("metadataPrefix", prefix), leaf("schema", known.schema), leaf("metadataNamespace", known.namespace)
        yield branch("metadataFormat", facts)


def _spec(facet: str, choice: Choice) -> str:
    """A choice that has no id or code goes by its name in ASCII. One that has not even that is in no set."""
    name = "-".join(search_words(choice.label)) if choice.value == choice.label else choice.value
    return name and f"{facet}:{name}"


def _list_sets(session: Session, arguments: dict[str, str]) -> Iterator[str]:
    if "resumptionToken" in arguments:
        raise ProtocolError("badResumptionToken", "The list of sets has one page.")
    choices = facet_table(session).choices
    names = {spec: choice.label for facet in _SETS for choice in choices[facet] if (spec := _spec(facet, choice))}
    for spec, name in sorted((_SETS | names).items()):
        yield branch("set", [leaf("setSpec", spec), leaf("setName", name)])


def _in_set(session: Session, wanted: str) -> ColumnElement[bool]:
    """A tombstone says nothing of what it was, so every set holds every one: no mirror of a set misses a withdrawal."""
    if (facet := wanted.partition(":")[0]) not in _SETS:
        return false()
    choices = facet_table(session).choices[facet]
    values = [choice.value for choice in choices if (spec := _spec(facet, choice)) and wanted in (spec, facet)]
    member = joined(Recording.id).where(Recording.id == Publication.recording_id, FACETS[facet].value.in_(values))
    return or_(Publication.withdrawn, member.exists())


def _header(publication: Any, record: PublicRecord | None, table: FacetTable) -> str:
    parts = [
        leaf("identifier", _identifier(publication.recording_id)),
        leaf("datestamp", _datestamp(publication.changed_at)),
    ]
    if record:
        specs = (_spec(facet, choice) for facet in _SETS if (choice := table.choice(facet, publication.recording_id)))
        parts.append(leaves("setSpec", *specs))
    return branch("header", parts, None if record else {"status": "deleted"})


def _record(header: str, record: PublicRecord | None, wanted: Format) -> str:
    return branch("record", [header, branch("metadata", [wanted.write(record)]) if record else ""])


def _get_record(session: Session, arguments: dict[str, str]) -> Iterator[str]:
    wanted, found = _format(arguments["metadataPrefix"]), _publication(session, arguments["identifier"])
    record = public_records(session, [found.recording_id]).get(found.recording_id)
    yield _record(_header(found, record, facet_table(session)), record, wanted)


def _list(session: Session, arguments: dict[str, str]) -> Iterator[str]:
    if resumed := "resumptionToken" in arguments:
        position = Position.of_token(arguments["resumptionToken"])
    else:
        within, start, end = (arguments.get(name, "") for name in ("set", "from", "until"))
        position = Position(arguments["metadataPrefix"], within, start, end)
    wanted, (first, last) = _format(position.prefix), bounds(position.start, position.end)
    chosen = [_in_set(session, position.set)] if position.set else []
    chosen += [changes.changed_since(first)] if first else []
    chosen += [Publication.changed_at <= last] if last else []
    unsent = tuple_(*ORDER) > tuple_(position.revision, position.id)
    query = select(*ORDER, Publication.changed_at).where(*chosen, unsent).order_by(*ORDER)
    rows = session.execute(query.limit(PAGE_SIZE + 1)).all()
    if not rows:
        raise ProtocolError("noRecordsMatch", "No record matches these arguments.")
    page, more = rows[:PAGE_SIZE], len(rows) > PAGE_SIZE
    memory.reserve(_PER_RECORD * len(page))
    records, table = public_records(session, (row.recording_id for row in page)), facet_table(session)
    for row in page:
        record = records.get(row.recording_id)
        header = _header(row, record, table)
        yield _record(header, record, wanted) if arguments["verb"] == "ListRecords" else header
    if more or resumed:
        count = select(func.count()).select_from(Publication).where(*chosen)
        size = position.size or session.execute(count).scalar_one()
        # A record that changes during a harvest comes again at its end, which lengthens the list.
        size = max(size, position.sent + len(rows)) if more else position.sent + len(page)
        onward = Position(*position[:4], page[-1].revision, page[-1].recording_id, position.sent + len(page), size)
        counts = {"completeListSize": str(size), "cursor": str(position.sent)}
        yield leaf("resumptionToken", onward.token() if more else "", counts)


_ANSWERS: dict[str, Callable[[Session, dict[str, str]], Iterator[str]]] = {
    "Identify": _identify,
    "ListMetadataFormats": _list_formats,
    "ListSets": _list_sets,
    "GetRecord": _get_record,
    "ListIdentifiers": _list,
    "ListRecords": _list,
}


def _answer(session: Session, pairs: list[tuple[str, str]]) -> Response:
    asked_at, arguments = now(), {}
    try:
        arguments = checked(pairs)
        content = branch(arguments["verb"], _ANSWERS[arguments["verb"]](session, arguments))
    except ProtocolError as error:
        content = leaf("error", str(error), {"code": error.code})
    parts = leaf("responseDate", _datestamp(asked_at)), leaf("request", address("/oai"), arguments), content
    return xml_reply(branch("OAI-PMH", parts, _namespace(_OAI, "OAI-PMH.xsd")))


@router.get(
    "/oai",
    summary="Harvest by OAI-PMH",
    openapi_extra={"parameters": [{"name": name, "in": "query", "schema": _TEXT} for name in _ARGUMENTS]},
    **_XML,
)
def harvest(session: Database, request: Request) -> Response:
    """OAI-PMH 2.0, with the formats `oai_dc` and `edm`. The protocol's own errors are XML with status 200."""
    return _answer(session, request.query_params.multi_items())


async def _form(request: Request) -> list[tuple[str, str]]:
    # The site's own limit is for uploads, and that many arguments would hold up every other request.
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_FORM_BYTES:
            raise TooLarge(f"An OAI-PMH request has at most {MAX_FORM_BYTES:,} bytes.")
    sent = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return [*request.query_params.multi_items(), *sent]


_FORM = {"schema": {"type": "object", "properties": dict.fromkeys(_ARGUMENTS, _TEXT)}}


@router.post(
    "/oai",
    summary="Harvest by OAI-PMH, with a form",
    openapi_extra={"requestBody": {"content": {"application/x-www-form-urlencoded": _FORM}}},
    **_XML,
)
def harvest_by_form(pairs: Annotated[list[tuple[str, str]], Depends(_form)], session: Database) -> Response:
    """The same as GET, with the arguments in the body."""
    return _answer(session, pairs)
