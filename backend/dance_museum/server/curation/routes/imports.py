"""Ways in and out: one upload, a bulk import, and the catalogue as a spreadsheet."""

from contextlib import ExitStack
from typing import Annotated, Any, Literal

from fastapi import Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict, create_model

from dance_museum.server import spreadsheets
from dance_museum.server.accounts.access import Curator, curators_router
from dance_museum.server.catalogue.views import API
from dance_museum.server.curation.editing import LINKS
from dance_museum.server.curation.importing.columns import COLUMNS, PRIVATE, TELLING
from dance_museum.server.curation.importing.delivery import from_files
from dance_museum.server.curation.importing.export import catalogue_rows
from dance_museum.server.curation.importing.importer import add_recording, run_import
from dance_museum.server.curation.importing.report import ImportReport
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.curation.routes.recordings import curated
from dance_museum.server.curation.views import CuratedRecording
from dance_museum.server.errors import Refusal
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.replies import attachment, binary

router = curators_router("")

_cells: dict[str, Any] = dict.fromkeys((*COLUMNS, *LINKS), (str, ""))
_cells |= {PRIVATE: (str, ""), **dict.fromkeys(TELLING, (list[UploadFile], []))}
Upload = create_model(
    "Upload",
    __doc__="A capture or a film as `file`, and any of the catalogue's columns, written as in a spreadsheet. An id "
    "such as `dance_id` chooses a record that the museum has, whatever its name. Files under `video`, `image`, "
    "`notation` and `audio` are attached, and shown once the record is published. With those, `file` may be left out.",
    __config__=ConfigDict(extra="forbid"),
    file=(UploadFile | None, None),
    **_cells,
)


@router.post("/recordings", status_code=202)
def upload_recording(
    session: Database,
    curator: Curator,
    form: Annotated[Upload, Form(media_type="multipart/form-data")],
    response: Response,
) -> CuratedRecording:
    """Add a recording, as a draft unless `status` says otherwise. Poll `Location` while `state` is pending."""
    cells: dict[str, Any] = dict(form)
    sent = {"file": [file] if (file := cells.pop("file")) else [], **{kind: cells.pop(kind) for kind in TELLING}}
    files = {heading: list(map(Incoming.of_upload, uploads)) for heading, uploads in sent.items() if uploads}
    if not files:
        raise Refusal("Send a capture or a film as `file`, or else a `video`, `image`, `notation` or `audio`.")
    filled = {name: text.strip() for name, text in cells.items() if text.strip()}
    links = {link: filled.pop(link) for link in LINKS if link in filled}
    recording = add_recording(session, files, filled, links, curator.name)
    response.headers["Location"] = f"{API}/curation/recordings/{recording.id}"
    return curated(session, recording)


class BulkImport(BaseModel):
    files: list[UploadFile]
    publish: bool = False
    dry_run: bool = False


@router.post("/curation/imports", form_limits={"max_files": 5000})
def import_files(
    session: Database, curator: Curator, form: Annotated[BulkImport, Form(media_type="multipart/form-data")]
) -> ImportReport:
    """Import up to 5,000 files: captures, ZIPs, and at most one catalogue (text or a workbook) that describes them."""
    with ExitStack() as stack:
        delivery = from_files(map(Incoming.of_upload, form.files), stack)
        return run_import(session, delivery, curator.name, publish=form.publish, dry_run=form.dry_run)


@router.get("/curation/catalogue.{format}", **binary("text/csv", spreadsheets.XLSX))
def export_catalogue(session: Database, format: Literal["csv", "xlsx"]) -> Response:
    """Every recording with all its fields, private ones included. It imports again as it is."""
    rows, headers = catalogue_rows(session), attachment(f"catalogue.{format}")
    if format == "csv":
        return Response(spreadsheets.write_csv(rows), media_type="text/csv", headers=headers)
    return Response(spreadsheets.write_xlsx(rows), media_type=spreadsheets.XLSX, headers=headers)
