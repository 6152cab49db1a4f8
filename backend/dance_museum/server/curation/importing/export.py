"""The whole catalogue as rows that import again unchanged."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Attachment, Recording, Rig
from dance_museum.server.catalogue.views import joined
from dance_museum.server.curation.importing.columns import ATTACHED, COLUMNS, OFFSETS, cell
from dance_museum.server.database import now


def catalogue_rows(session: Session) -> Iterator[list[str]]:
    exported = now().strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    attached, beside = _attachment_cells(session), (*ATTACHED.values(), *OFFSETS.values())
    fields = [getattr(column.kind, column.field) for column in COLUMNS.values()]
    query = joined(Recording.file_name, *fields, Recording.dancer, Recording.id).outerjoin(Rig)
    query = query.order_by(Recording.created_at, Recording.id)
    yield ["file", *COLUMNS, *beside, "dancer", "id", "exported"]
    for *values, dancer, id in session.execute(query.execution_options(yield_per=500)):
        files = (attached.get((id, heading)) for heading in beside)
        yield [*map(cell, (*values, *files, dancer, id)), exported]


def _attachment_cells(session: Session) -> dict[tuple[str, str], list[str]]:
    cells = defaultdict(list)
    for found in session.scalars(select(Attachment).order_by(Attachment.created_at)):
        cells[found.recording_id, ATTACHED[found.kind]].append(found.file_name)
        if found.kind in OFFSETS:
            cells[found.recording_id, OFFSETS[found.kind]].append(cell(found.offset))
    return cells
