"""The lab's results as rows for CSV files, each table with its header first."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from dance_museum.motion import FRAME_RATE, POINTS
from dance_museum.qualities.analysis import Analysis
from dance_museum.qualities.origin import NOBODY
from dance_museum.qualities.segmentation import PARTS
from dance_museum.server.lab.learned import Prediction
from dance_museum.server.lab.measures import Standing
from dance_museum.server.lab.views import coordination, rounded

Rows = Iterable[Sequence[object]]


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


def kinematics(analysis: Analysis) -> Rows:
    series = analysis.kinematics()
    yield ["time", *(f"{point}_{name}" for point in POINTS for name in series)]
    table = np.stack(list(series.values()), axis=2).reshape(analysis.frames, -1)
    for time, row in zip(_times(analysis), table, strict=True):
        yield [time, *rounded(row)]


def cuts(analysis: Analysis) -> Rows:
    turns, parts = analysis.turns, list(PARTS)
    scores = (rounded(column, 4) for column in (turns.frame / FRAME_RATE, turns.scale_space, turns.persistence))
    rows = zip((parts[signal] for signal in turns.signal), *scores, strict=True)
    return [("part", "time", "scale_space", "persistence"), *rows]


def events(analysis: Analysis) -> Rows:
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
            "recurrence": vars(analysis.quantify_recurrence()),
            "coordination": coordination(analysis).model_dump(),
        }
    )


def predictions(found: list[Prediction]) -> Rows:
    rows = ((each.quality, *pair) for each in found for pair in zip(each.times, each.predicted, strict=True))
    return [("quality", "time", "predicted"), *rows]
