"""The whole catalogue as rows that import again unchanged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.server.catalogue.tables import Attachment, Recording, Rig
from dance_museum.server.catalogue.views import joined
from dance_museum.server.curation.editing import LINKS
from dance_museum.server.curation.importing.columns import ATTACHED, BESIDE, COLUMNS, OFFSETS, PRIVATE, cell
from dance_museum.server.curation.importing.stamps import stamp
from dance_museum.server.database import now

_HEADINGS = ("file", *COLUMNS, *BESIDE, "take", "dancer", "id")


def catalogue_rows(session: Session) -> Iterator[list[str]]:
    exported, attached = now(), defaultdict(list)
    for found in session.scalars(select(Attachment).order_by(Attachment.created_at)):
        attached[found.recording_id].append(found)
    fields = {heading: getattr(column.kind, column.field) for heading, column in COLUMNS.items()}
    fields |= {"file": Recording.file_name} | {key: getattr(Recording, key) for key in ("take", "dancer", "id", *LINKS)}
    query = joined(*fields.values()).outerjoin(Rig).order_by(Recording.created_at, Recording.id)
    yield [*_HEADINGS, "exported"]
    for values in session.execute(query.execution_options(yield_per=500)):
        cells = dict(zip(fields, map(cell, values), strict=True))
        cells |= attachment_cells(attached.get(cells["id"], ()))
        yield [*(cells.get(heading, "") for heading in _HEADINGS), stamp(exported, cells)]


def attachment_cells(attachments: Iterable[Attachment]) -> dict[str, str]:
    lists = defaultdict(list)
    for found in attachments:
        lists[ATTACHED[found.kind]].append(found.file_name)
        if found.kind in OFFSETS:
            lists[OFFSETS[found.kind]].append(cell(found.offset))
        if not found.public and found.kind != "other":
            lists[PRIVATE].append(found.file_name)
    return {heading: cell(items) for heading, items in lists.items()}
