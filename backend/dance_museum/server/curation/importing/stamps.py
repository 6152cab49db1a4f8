"""The `exported` cell, by which an import tells the cells that were edited from those that were only exported."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from dance_museum.server.errors import Refusal

_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT[\d:.]+Z)((?: \w+=[0-9a-f]{8})*)")


def _digest(cell: str) -> str:
    return hashlib.sha256("\n".join(cell.strip().splitlines()).encode()).hexdigest()[:8] if cell.strip() else ""


def stamp(time: datetime, cells: Mapping[str, str]) -> str:
    """The time, and a short digest of each cell that is filled."""
    return " ".join(
        [f"{time:%Y-%m-%dT%H:%M:%S.%fZ}", *(f"{name}={_digest(cell)}" for name, cell in cells.items() if cell)]
    )


@dataclass(frozen=True)
class Stamp:
    time: datetime
    digests: dict[str, str]

    @classmethod
    def read(cls, cell: str) -> "Stamp":
        with suppress(ValueError):
            if found := _STAMP.fullmatch(cell):
                return cls(datetime.fromisoformat(found[1]), dict(pair.split("=") for pair in found[2].split()))
        raise Refusal("exported should stay as the museum wrote it.")

    def was(self, name: str, cell: str) -> bool:
        """Whether this is what the cell held when it was exported."""
        return self.digests.get(name, "") == _digest(cell)
