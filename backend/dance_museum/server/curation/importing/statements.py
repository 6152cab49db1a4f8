"""What a row says of each record. An exported row says only what was edited; any other, all that is filled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dance_museum.server.catalogue.tables import Record, Recording
from dance_museum.server.curation.editing import differences
from dance_museum.server.curation.importing.columns import HEADINGS, Column, cell, heading_of
from dance_museum.server.curation.importing.entries import Entry
from dance_museum.server.curation.importing.matching import Known
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Conflict, Refusal

# A sheet may always show less than a curator chose to.
_DISCREET = [
    ("status", "withdrawn"),
    *((name, False) for name in ("downloadable", "film_public", "details_public", "public")),
]


@dataclass
class Step:
    """Values for a record, or for a new one if that is None. `file` is to be stored with them."""

    kind: type[Record]
    record: Any
    values: dict[str, Any]
    file: Incoming | None = None
    #: What the row says, and a later run of the same sheet is not to bring about either.
    held_back: dict[str, Any] = field(default_factory=dict)


class Statement:
    """`stamp` is the row's if it was exported from this very recording. `remarks` says what is passed over, and why."""

    def __init__(self, known: Known, entry: Entry, recording: Recording | None, said: Mapping[tuple[str, str], int]):
        self.known, self.entry, self.recording, self.said = known, entry, recording, said
        its_own = recording and entry.stamp and entry.stamp.was("id", recording.id) and "id" not in entry.edited
        self.stamp = entry.stamp if its_own else None
        self.remarks: list[str] = []
        if recording and entry.stamp and not self.stamp and entry.id == recording.id:
            raise Refusal(
                "The row's exported cell does not say what this recording's cells held, so edits cannot be told from "
                "the rest. Export the catalogue again."
            )

    def of(self, record: Record) -> dict[str, Any]:
        """The values for the recording, or for a record that it belongs to already."""
        kind = type(record)
        if not self.stamp:
            return self.still_true(record, self.entry.values[kind])
        edits = self.entry.edits[kind]
        for name, value in differences(record, edits).items():
            if (record.id, name) not in self.said and (name, value) not in _DISCREET:
                self.require_unchanged(heading_of(kind, name), cell(getattr(record, name)))
        for name in differences(record, self.entry.values[kind]).keys() - edits.keys():
            heading, now = HEADINGS[Column(kind, name)], cell(getattr(record, name))
            if (record.id, name) not in self.said and not self.stamp.was(heading, now):
                self.remarks.append(f"{heading} has become “{now[:60]}” since the export, and stays so.")
        return self.still_true(record, edits)

    def require_unchanged(self, heading: str, now: str) -> None:
        """Refuse an edit of a cell whose field somebody has changed since the export."""
        if self.stamp and not self.stamp.was(heading, now):
            what = f"The row's {heading.removesuffix('_id')}" + (
                "" if heading.endswith("_id") else f", now “{now[:80]}”,"
            )
            raise Conflict(f"{what} was changed after this sheet was exported. Export it again.")

    def still_true(self, record: Record | None, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values, without those that a curator has corrected since the sheet first gave them.

        An exported row may give a value that was corrected before the export.
        """
        since = self.overruled(record, values) if record else {}
        for name, author in since.items():
            assert record
            self.remarks.append(f"{heading_of(type(record), name)} stays as {author} has since set it.")
        return {name: value for name, value in values.items() if name not in since}

    def overruled(self, record: Record, values: Mapping[str, Any]) -> dict[str, str]:
        """Who changed each field away from these values by hand."""
        if not (earlier := self.known.overruled.get(record.id)):
            return {}
        contested = {
            name: value for name, value in differences(record, values).items() if (name, value) not in _DISCREET
        }
        since = (each for each in earlier if not self.stamp or each.at > self.stamp.time)
        return {each.field: each.author for each in since if (each.field, each.value) in contested.items()}
