"""Which of the spreadsheets that came together is the catalogue."""

from contextlib import suppress

from dance_museum.server.curation.importing import columns
from dance_museum.server.curation.importing.paths import name_key
from dance_museum.server.curation.importing.sheets import Row, Sheet, is_sheet, read_sheet, resembles_catalogue
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.errors import Refusal


def attached_names(row: Row) -> list[str]:
    """Nothing where the cells are amiss, which the row's own report tells."""
    with suppress(Refusal):
        return [attached.written for attached in columns.attached(row.cells)]
    return []


class Candidates:
    """The spreadsheets so far. Those named catalogue.* put the others out of the question."""

    def __init__(self) -> None:
        self.files: list[Incoming] = []
        self._sheets: dict[int, Sheet | Refusal | None] = {}

    def add(self, files: list[Incoming]) -> None:
        self.files += [file for file in files if is_sheet(file.path)]

    def attached(self) -> set[str]:
        """The `name_key` of each file that a catalogue attaches. Such a ZIP or spreadsheet is not looked into."""
        rows = (row for _, sheet in self._found() if isinstance(sheet, Sheet) for row in sheet.rows)
        return {name_key(name) for row in rows for name in attached_names(row)}

    def choose(self, needed: bool) -> tuple[Incoming, Sheet] | None:
        """Where one is `needed`, or is named so, it need not look much like a catalogue."""
        found = self._found()
        if len(found) > 1:
            attached = self.attached()
            found = [(file, sheet) for file, sheet in found if name_key(file.path) not in attached] or found
        elif not found and (needed or self._named()):
            tried = [(file, _read(file, any_sheet=True)) for file in self._named() or self.files]
            found = [(file, sheet) for file, sheet in tried if isinstance(sheet, Sheet)] or tried[:1]
        for _, sheet in found:
            if isinstance(sheet, Refusal):
                alone = len(found) == 1 and (needed or self._named())
                raise sheet if alone else type(sheet)(f"{sheet} If it is not a catalogue, take it out.")
        if len(found) > 1:
            names = ", ".join(sorted(file.path for file, _ in found))
            raise Refusal(f"There are several catalogues: {names}. Import one at a time, or join them.")
        return next(((file, sheet) for file, sheet in found if isinstance(sheet, Sheet)), None)

    def _named(self) -> list[Incoming]:
        return [file for file in self.files if file.name.lower().startswith(("catalogue.", "catalog."))]

    def _found(self) -> list[tuple[Incoming, Sheet | Refusal | None]]:
        """Those that look like a catalogue, and those of which that cannot be told."""
        files = self._named() or self.files
        self._sheets |= {id(file): _read(file) for file in files if id(file) not in self._sheets}
        return [(file, sheet) for file in files if (sheet := self._sheets[id(file)])]


def _read(file: Incoming, any_sheet: bool = False) -> Sheet | Refusal | None:
    try:
        return read_sheet(file) if any_sheet or resembles_catalogue(file) else None
    except PermissionError as error:
        return Refusal(f"{file.path} cannot be opened: {error.strerror}.")
    except Refusal as refusal:
        return refusal
