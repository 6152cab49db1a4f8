"""The whole catalogue as rows that import again unchanged."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from dance_museum.catalogue.tables import Recording, Rig
from dance_museum.catalogue.views import joined
from dance_museum.curation.importing.columns import COLUMNS, cell
from dance_museum.database import now


def catalogue_rows(session: Session) -> Iterator[list[str]]:
    exported = now().strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    fields = [getattr(column.kind, column.field) for column in COLUMNS.values()]
    query = joined(Recording.file_name, *fields, Recording.dancer, Recording.id).outerjoin(Rig)
    yield ["file", *COLUMNS, "dancer", "id", "exported"]
    for row in session.execute(query.order_by(Recording.created_at, Recording.id)):
        yield [*map(cell, row), exported]
