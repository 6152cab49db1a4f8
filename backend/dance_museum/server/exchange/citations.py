"""Citing a recording: as text, BibTeX, RIS and CSL-JSON."""

import json
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.exchange.records import PublicRecord, public_record
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.replies import attachment, binary

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    # BibTeX counts braces even behind a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)

router = APIRouter(tags=["exchange"])


def _author(record: PublicRecord) -> str:
    """A name is kept whole: it may be a pseudonym or a troupe, and many cultures put the family name first."""
    return record.performer or settings().institution


def _note(record: PublicRecord) -> str:
    return one_line(". ".join(part.rstrip(".") for part in (record.kind, record.licence, record.credit) if part))


def as_text(record: PublicRecord) -> str:
    kind = "Data set" if record.mark and record.summary.has_motion else record.kind
    work = f"{_author(record)} ({record.published_at.year}). {record.title} (Version {record.version}) [{kind}]"
    return f"{work}. {settings().institution.rstrip('.')}. {record.url}"


def as_bibtex(record: PublicRecord) -> str:
    fields = {
        "author": f"{{{_author(record).translate(_LATEX)}}}",
        "title": f"{{{record.title.translate(_LATEX)}}}",
        "year": record.published_at.year,
        "publisher": settings().institution.translate(_LATEX),
        "howpublished": f"{settings().name}, version {record.version}".translate(_LATEX),
        "version": record.version,
        "note": _note(record).translate(_LATEX),
        "url": record.url,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{dance-{record.summary.id},\n{lines}}}\n"


def as_ris(record: PublicRecord) -> str:
    dance = record.summary.dance
    fields = {
        "TY": record.known_as.ris,
        "ID": record.summary.id,
        "AU": _author(record),
        "TI": record.title,
        "PY": str(record.published_at.year),
        "DA": f"{record.published_at:%Y/%m/%d}/",
        "ET": str(record.version),
        "PB": settings().institution,
        "DB": settings().name,
        "AB": record.abstract,
        "KW": dance.name if dance else "",
        "N1": _note(record),
        "UR": record.url,
    }
    return "".join(f"{tag}  - {one_line(value)}\r\n" for tag, value in fields.items() if value) + "ER  - \r\n"


def as_csl(record: PublicRecord) -> str:
    published = record.published_at
    item = {
        "id": record.url,
        "type": record.known_as.csl,
        "title": record.title,
        "author": [{"literal": _author(record)}],
        "issued": {"date-parts": [[published.year, published.month, published.day]]},
        "version": str(record.version),
        "publisher": settings().institution,
        "archive": settings().name,
        "genre": record.kind,
        "abstract": record.abstract,
        "note": _note(record),
        "URL": record.url,
    }
    return json.dumps([item], ensure_ascii=False, indent=2)


FORMATS = {
    "txt": (as_text, "text/plain"),
    "bib": (as_bibtex, "application/x-bibtex"),
    "ris": (as_ris, "application/x-research-info-systems"),
    "json": (as_csl, "application/vnd.citationstyles.csl+json"),
}


class Citations(BaseModel):
    """Each as the text of a file."""

    url: str = Field(description="The permanent address")
    txt: str
    bib: str = Field(description="BibTeX")
    ris: str
    csl: str = Field(description="CSL-JSON")


@router.get("/recordings/{id}/citation")
def get_citations(session: Database, id: str) -> Citations:
    """How to cite a public recording, with its performer, holder and version, in every format."""
    record = public_record(session, id)
    return Citations(url=record.url, txt=as_text(record), bib=as_bibtex(record), ris=as_ris(record), csl=as_csl(record))


_FILES = binary(*(media_type for _, media_type in FORMATS.values()))
_FILES["responses"][200]["content"][FORMATS["json"][1]] = {"schema": {"type": "array", "items": {"type": "object"}}}


@router.get("/recordings/{id}/citation.{format}", **_FILES)
def download_citation(session: Database, id: str, format: Literal["txt", "bib", "ris", "json"]) -> Response:
    """A file for a reference manager: text, BibTeX, RIS or CSL-JSON."""
    write, media_type = FORMATS[format]
    content = write(public_record(session, id))
    return Response(content, media_type=f"{media_type}; charset=utf-8", headers=attachment(f"{id}.{format}"))
