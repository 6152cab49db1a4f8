"""Checking a row's cells and finding its files, before the catalogue is looked at."""

import re
from dataclasses import dataclass, field

from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.curation.attachments import MAX_ATTACHMENT_BYTES
from dance_museum.server.curation.editing import defaults
from dance_museum.server.curation.importing import columns
from dance_museum.server.curation.importing.delivery import Delivery, same_name
from dance_museum.server.curation.importing.paths import media_kind
from dance_museum.server.curation.importing.sheets import Row
from dance_museum.server.curation.importing.stamps import Stamp
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal


@dataclass
class Entry:
    """A row whose cells have been checked. A file is None where it was not sent, as the museum may have it already."""

    number: int
    values: columns.Values
    written_file: str
    file: Incoming | None
    attachments: list[tuple[columns.Attached, Incoming | None]]
    id: str | None
    #: The `take` and the `dancer` of the file, where the row gives them.
    numbers: dict[str, int]
    stamp: Stamp | None
    #: In an exported row: the columns whose cells were edited, and their values. An emptied cell gives the default.
    edited: set[str]
    edits: columns.Values
    #: The ids of linked records, where a form has chosen them.
    links: dict[str, str] = field(default_factory=dict)

    @property
    def sha256(self) -> str | None:
        return self.file.sha256 if self.file else None

    @property
    def place(self) -> tuple[int, int]:
        """Its take and its dancer."""
        return self.numbers.get("take", 1), self.numbers.get("dancer", 1)

    @property
    def capture_name(self) -> str:
        """What the row calls its capture or film. A picture or a sound under `file` is an attachment."""
        return "" if self.file is None and media_kind(self.written_file) else self.written_file

    @property
    def shown_name(self) -> str:
        """What a report calls the row."""
        return self.written_file or next((file.name for file in self.media), "")

    @property
    def media(self) -> list[Incoming]:
        """The files by which a row with no capture is known: those of the first kind that it has."""
        kinds = () if self.capture_name else columns.TELLING
        by_kind = ([file for named, file in self.attachments if file and named.kind == kind] for kind in kinds)
        return next(filter(None, by_kind), [])

    @property
    def hashes(self) -> list[str]:
        """Of the files that say which recording the row is."""
        return [file.sha256 for file in ([self.file] if self.file else self.media)]

    @property
    def files(self) -> list[Incoming]:
        return [file for file in (self.file, *(file for _, file in self.attachments)) if file]


def read_entry(row: Row, delivery: Delivery) -> Entry:
    if row.fault:
        raise Refusal(row.fault)
    stamp, written = Stamp.read(row.cells["exported"]) if "exported" in row.cells else None, row.cells.get("file", "")
    headings = {*delivery.sheet.headings, *row.cells} - {"exported"}
    edited = {heading for heading in headings if stamp and not stamp.was(heading, row.cells.get(heading, ""))}
    values = columns.parse(row.cells, headings - edited if stamp else ())
    edits = _edits(stamp, row, values, edited) if stamp else {}
    numbers: dict[str, int] = {
        heading: _counted(heading, row.cells[heading]) for heading in ("take", "dancer") if heading in row.cells
    }
    try:
        if file := delivery.find(written) if written else None:
            file.columns()
        cells = row.cells
        if (kind := media_kind(written)) and not (file and file.format):
            cells, file = columns.with_attached(cells, kind, written), None
        attachments = [(named, _attached_file(named.written, delivery)) for named in columns.attached(cells)]
    except OSError as error:
        raise Refusal(f"{error.filename or 'A file'} cannot be opened: {error.strerror}.") from None
    id = one_line(row.cells.get("id", "")) or None
    return Entry(row.number, values, written, file, attachments, id, numbers, stamp, edited, edits)


def _counted(heading: str, text: str) -> int:
    try:
        number = int(re.sub(r"[.,]0+$", "", text))
    except ValueError:
        raise Refusal(f"{heading} should be a whole number.") from None
    if not 1 <= number <= 1000:
        raise Refusal(f"{heading} counts the {heading}s of a file from 1.")
    return number


def _edits(stamp: Stamp, row: Row, values: columns.Values, edited: set[str]) -> columns.Values:
    edits: columns.Values = {kind: {} for kind in values}
    for heading in edited & columns.COLUMNS.keys():
        kind, name = columns.COLUMNS[heading].kind, columns.COLUMNS[heading].field
        value = values[kind].get(name, defaults(kind)[name])
        # A spreadsheet program may spell a number its own way, which is no edit.
        if heading in row.cells and (name not in values[kind] or stamp.was(heading, columns.cell(value))):
            edited.remove(heading)
        else:
            edits[kind][name] = value
    return edits


def _attached_file(written: str, delivery: Delivery) -> Incoming | None:
    file = (delivery.find_attachment or delivery.find)(written)
    # A capture is found without its ending too, but "waltz" under "video" does not mean waltz.bvh.
    if file is None or not same_name(written, file.name):
        return None
    file.columns(MAX_ATTACHMENT_BYTES)
    return file
