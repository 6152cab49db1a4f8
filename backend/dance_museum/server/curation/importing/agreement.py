"""What a sheet as a whole says of a record that several of its rows share."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

from dance_museum.server.catalogue.tables import NamedRecord, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.importing.columns import TELLING
from dance_museum.server.curation.importing.delivery import Delivery
from dance_museum.server.curation.importing.entries import read_entry
from dance_museum.server.curation.importing.matching import Known
from dance_museum.server.curation.importing.sheets import Row
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Refusal

_KEY_CELLS = {"file", "take", "dancer", "id", "identifier", *TELLING}


class Agreement:
    def __init__(self, delivery: Delivery) -> None:
        self.delivery = delivery
        self._names: dict[str, set[str | None]] = {}

    def names_of(self, known: Known, record: NamedRecord) -> set[str | None]:
        """What the rows of a record's recordings call it, without case or accents; None for a recording with no row.

        The answer is kept, so that it tells of the museum as it was before the sheet's first row about that record.
        """
        if record.id not in self._names:
            names = self._names[record.id] = set()
            for member in known.members(record):
                rows = [row for key in _keys_of(member) for row in self._rows.get(key, ())]
                names.update([fold(row.cells.get(noun(type(record)), "")) for row in rows] or [None])
        return self._names[record.id]

    def renames(self, known: Known, record: NamedRecord) -> bool:
        """Whether all the rows of a record give it a name that no record has."""
        names = self.names_of(known, record)
        name = next(iter(names)) if len(names) == 1 else None
        return bool(name) and not known.is_taken(type(record), str(name))

    def repeats(self, id: str | None) -> bool:
        return self._ids[id] > 1

    @cached_property
    def _ids(self) -> Counter[str | None]:
        return Counter(row.cells["id"] for row in self.delivery.sheet.rows if "id" in row.cells)

    @cached_property
    def _rows(self) -> dict[tuple, list[Row]]:
        rows = defaultdict(list)
        for row in self.delivery.sheet.rows:
            for key in self._keys(row):
                rows[key].append(row)
        return rows

    def _keys(self, row: Row) -> list[tuple]:
        """A row counts even if another of its cells is wrong, since it will be mended and sent again."""
        cells = {name: text for name, text in row.cells.items() if name in _KEY_CELLS}
        if "id" in cells and "exported" in row.cells:
            return [("id", cells["id"])]
        try:
            entry = read_entry(Row(row.number, cells), self.delivery)
            files = [("file", sha256, entry.place[0], entry.numbers.get("dancer")) for sha256 in entry.hashes]
        except Refusal:
            return []
        # An identifier may be another sheet's, so it does not count in a row that brings a capture.
        identifier = [] if entry.file else [("identifier", entry.values[Recording].get("identifier") or "")]
        return [("id", entry.id), *files, *identifier]


def _keys_of(member: Any) -> list[tuple]:
    hashes = member.sha256, member.media_sha256
    files = [("file", sha256, member.take, dancer) for sha256 in hashes for dancer in (member.dancer, None)]
    return [("id", member.id), ("identifier", member.identifier), *files]
