"""The lab's results as rows for CSV files, each table with its header first."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from pydantic_core import to_json

from dance_museum.motion import FRAME_RATE, POINTS
from dance_museum.qualities.analysis import Analysis
from dance_museum.qualities.estimates import UNSUPPORTED
from dance_museum.qualities.origin import NOBODY
from dance_museum.qualities.segmentation import PARTS
from dance_museum.server.lab.learned import Prediction
from dance_museum.server.lab.measures import Standing
from dance_museum.server.lab.views import coordination, rounded
from dance_museum.server.spreadsheets import write_csv

Rows = Iterable[Sequence[object]]
_ROWS_AT_ONCE = 100


def _times(analysis: Analysis) -> list[float]:
    return rounded(np.arange(analysis.frames) / FRAME_RATE)


def frames(analysis: Analysis) -> Rows:
    columns = {
        "time": _times(analysis),
        "energy": rounded(analysis.energy().sum(axis=1)),
        "fluidity": rounded(analysis.fluidity),
        "balance": rounded(analysis.balance),
        "balance_on_feet": rounded(analysis.balance_on_feet),
        "origin": [None if point == NOBODY else POINTS[point] for point in analysis.origin],
        "touching": [" ".join(np.array(POINTS)[row]) for row in analysis.contacts],
    }
    return [list(columns), *zip(*columns.values(), strict=True)]


def kinematics_csv(analysis: Analysis) -> bytes:
    """Two hours are 18 million numbers, which JSON's encoder spells as `csv` would, in a tenth of the time."""
    series, times, file = analysis.kinematics(), np.arange(analysis.frames) / FRAME_RATE, io.BytesIO()
    file.write(write_csv([["time", *(f"{point}_{name}" for point in POINTS for name in series)]]))
    for start in range(0, analysis.frames, _ROWS_AT_ONCE):
        frames = slice(start, start + _ROWS_AT_ONCE)
        table = np.ma.stack([values[frames] for values in series.values()], axis=2).reshape(len(times[frames]), -1)
        cells = to_json(rounded(np.ma.column_stack([times[frames], table]).shrink_mask()))[2:-2]
        file.write(cells.replace(b"],[", b"\r\n").replace(b"null", b"") + b"\r\n")
    return file.getvalue()


def cuts(analysis: Analysis) -> Rows:
    turns, parts = analysis.require("segments").turns, list(PARTS)
    scores = (rounded(column, 4) for column in (turns.frame / FRAME_RATE, turns.scale_space, turns.persistence))
    rows = zip((parts[signal] for signal in turns.signal), *scores, strict=True)
    return [("part", "time", "scale_space", "persistence"), *rows]


def events(analysis: Analysis) -> Rows:
    analysis.require("coordination")
    return [("class", "time"), *((name, time) for name, times in analysis.events.items() for time in rounded(times))]


def _leaves(tree: Any, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(tree, dict | list):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _leaves(branch, f"{path}.{key}" if path else str(key))
    else:
        yield path, tree


def named_values(tree: dict[str, Any]) -> Rows:
    """One row for each value of a nested reply, named by its path, such as `events.feet.lead`."""
    return [("name", "value"), *_leaves(tree)]


def summary(analysis: Analysis, standings: list[Standing]) -> Rows:
    return named_values(
        {
            "measures": {standing.name: {"value": standing.value, "rank": standing.rank} for standing in standings},
            "recurrence": {} if "recurrence" in analysis.withheld else vars(analysis.quantify_recurrence()),
            "coordination": {} if "coordination" in analysis.withheld else coordination(analysis).model_dump(),
            "withheld": {name: each.reason for name, each in UNSUPPORTED.items() if name in analysis.withheld},
        }
    )


def predictions(found: list[Prediction]) -> Rows:
    rows = ((each.quality, *pair) for each in found for pair in zip(each.times, each.predicted, strict=True))
    return [("quality", "time", "predicted"), *rows]
