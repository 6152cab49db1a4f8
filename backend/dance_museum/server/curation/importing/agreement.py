"""What a sheet as a whole says of a record that several of its rows share."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any

from dance_museum.server.catalogue.fields import one_line
from dance_museum.server.catalogue.tables import NamedRecord, Recording
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import LINKS
from dance_museum.server.curation.importing.delivery import Delivery
from dance_museum.server.curation.importing.entries import Entry, read_entry
from dance_museum.server.curation.importing.matching import Known
from dance_museum.server.curation.importing.sheets import Row
from dance_museum.server.curation.traces import noun
from dance_museum.server.errors import Refusal


class Agreement:
    """Answers are kept, so that they tell of the museum as it was before the sheet's first row about that record."""

    def __init__(self, delivery: Delivery) -> None:
        self.delivery = delivery
        self._answers: dict[tuple[str, str, bool], bool] = {}

    def all_call_it(self, known: Known, record: NamedRecord, name: str) -> bool:
        """Whether each of a record's recordings has a row that gives it this name, letter for letter."""
        return self._ask(known, record, name, exactly=True, enough=all)

    def any_calls_it(self, known: Known, record: NamedRecord, name: str) -> bool:
        """Whether one of a record's recordings has a row that gives it this name."""
        return self._ask(known, record, name, exactly=False, enough=any)

    def _ask(self, known: Known, record: NamedRecord, name: str, exactly: bool, enough: Callable) -> bool:
        if (record.id, name, exactly) not in self._answers:
            heading, members = noun(type(record)), known.members(record)
            rows = [r for r in self._rows[heading, fold(name)] if not exactly or one_line(r.cells[heading]) == name]
            keys = {key for row in rows for key in self._keys(row)} if members else set()
            answer = bool(members) and enough(not keys.isdisjoint(_keys_of(member)) for member in members)
            self._answers[record.id, name, exactly] = answer
        return self._answers[record.id, name, exactly]

    @cached_property
    def _rows(self) -> dict[tuple[str, str], list[Row]]:
        rows = defaultdict(list)
        for row in self.delivery.sheet.rows:
            for heading in row.cells.keys() & map(noun, LINKS.values()):
                rows[heading, fold(row.cells[heading])].append(row)
        return rows

    def _keys(self, row: Row) -> list[tuple]:
        try:
            entry = read_entry(row, self.delivery)
        except Refusal:
            return []
        return _keys_in(entry)


def _keys_in(entry: Entry) -> list[tuple]:
    """An identifier may be another sheet's, so it does not count in a row that brings a file."""
    if entry.sha256:
        return [("id", entry.id), ("file", entry.sha256, entry.dancer)]
    return [("id", entry.id), ("identifier", entry.values[Recording].get("identifier") or "")]


def _keys_of(member: Any) -> list[tuple]:
    files = [("file", member.sha256, dancer) for dancer in (member.dancer, None)]
    return [("id", member.id), ("identifier", member.identifier), *files]
