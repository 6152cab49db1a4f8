"""What an import did, or would do, row by row."""

from typing import Literal

from pydantic import Field

from dance_museum.server.catalogue.views import View


class CellChange(View):
    record: str = Field(description="Whose record it changes, such as: the performer “A”")
    column: str
    before: str
    after: str


class RowReport(View):
    row: int = Field(description="As the spreadsheet numbers it")
    file: str
    outcome: Literal["added", "updated", "unchanged", "failed"]
    recording_id: str | None = Field(None, description="Null if the row failed, or a dry run would add it")
    public: bool = Field(False, description="Whether the recording is on show after the import")
    publishes: bool = Field(False, description="Whether this import puts it on show")
    message: str = Field("", description="Why the row failed, or what the curator should know about it")
    changes: list[CellChange] = Field([], description="To records that were already there")


class ImportReport(View):
    dry_run: bool
    notes: list[str]
    rows: list[RowReport]
