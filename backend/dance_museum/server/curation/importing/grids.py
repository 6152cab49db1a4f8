"""Reading a workbook or delimited text into its filled rows, whatever they are about."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from dance_museum.motion import isolation
from dance_museum.server.errors import Refusal, TooLarge
from dance_museum.server.spreadsheets import unguarded

#: How a ZIP (xlsx, ods) and a compound file (xls) begin.
WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
MAX_BYTES = 100_000_000
#: A workbook may unpack to this many times its size, always to the least, and never beyond the most.
MAX_RATIO, FREELY_UNPACKED_BYTES, MAX_UNPACKED_BYTES = 200, 50_000_000, 500_000_000
MAX_SECONDS = 300
#: It is read within this much memory, and this much more for each unpacked byte, up to the most.
MEMORY, MEMORY_PER_BYTE, MAX_MEMORY = 200_000_000, 10, 1_500_000_000
_PROGRAM = Path(__file__).with_name("workbook_program.py")


@dataclass(slots=True)
class Line:
    """`number` is the row's as a spreadsheet shows it. `cells` holds those that are filled, by column from 0."""

    number: int
    cells: dict[int, str]
    #: In delimited text, the number of cells with the empty ones.
    width: int | None = None
    faults: dict[int, str] = field(default_factory=dict)


@dataclass
class Grid:
    title: str
    lines: list[Line]
    hidden: bool = False


def unreadable(name: str) -> Refusal:
    return Refusal(
        f"{name} cannot be read: it is damaged, has a password, or is not an xlsx, xls or ods workbook. "
        "Save it as xlsx or as “CSV UTF-8”."
    )


def workbook_grids(data: bytes, name: str) -> list[Grid]:
    unpacked = len(data)
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > (limit := min(max(MAX_RATIO * len(data), FREELY_UNPACKED_BYTES), MAX_UNPACKED_BYTES)):
        raise TooLarge(f"{name} unpacks to more than {limit / 1e6:.0f} MB. Split it, or save it as “CSV UTF-8”.")
    too_large = TooLarge(
        f"{name} is too large to read. If it seems small, a cell far below or beside the others is filled: "
        "press Ctrl+End to find it, or copy the rows into a new workbook."
    )
    memory = min(MEMORY + MEMORY_PER_BYTE * unpacked, MAX_MEMORY)
    try:
        said = list(isolation.stream(_PROGRAM, data, MAX_BYTES, seconds=MAX_SECONDS, memory=memory))
    except (isolation.OutOfTime, isolation.OutOfMemory):
        raise too_large from None
    except (isolation.Crashed, ValueError) as error:
        raise too_large if re.search(r"(?i)memory|cell limit", str(error)) else unreadable(name) from None
    grids: list[Grid] = []
    for each in said:
        if isinstance(each, str):
            raise Refusal(
                f"The formula in cell {each} of {name} has no saved value. "
                "Open the workbook in a spreadsheet program, and save it."
            )
        if isinstance(each, dict):
            grids.append(Grid(lines=[], **each))
        else:
            grids[-1].lines += (
                Line(number, {column: _plain(text) for column, text in cells}, faults=dict(faults))
                for number, cells, faults in each
            )
    return grids


def delimited_lines(text: Iterable[str], separator: str) -> Iterator[Line]:
    for number, cells in enumerate(csv.reader(text, delimiter=separator, skipinitialspace=True), 1):
        if "".join(cells).strip():
            filled = {column: _plain(unguarded(cell)) for column, cell in enumerate(cells) if cell.strip()}
            yield Line(number, filled, len(cells))


def _plain(text: str) -> str:
    return text.strip().replace("\r\n", "\n").replace("\r", "\n")
