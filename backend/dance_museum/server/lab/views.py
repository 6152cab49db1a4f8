"""What the API tells of an analysis. A value that cannot be measured is null."""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import Field

from dance_museum.motion import FRAME_RATE, INDEX, POINTS
from dance_museum.qualities import recurrence, segmentation, synchrony
from dance_museum.qualities.analysis import LIMB_PAIRS, SHORTEST, Analysis
from dance_museum.qualities.events import Synchronization
from dance_museum.qualities.kinematics import MASS_SHARES
from dance_museum.qualities.origin import NOBODY
from dance_museum.server.catalogue.views import View
from dance_museum.server.errors import Refusal

Series = list[float | None]
#: Seconds that one recurrence plot spans at most.
LONGEST_PLOT = 60.0


def rounded(values: np.ndarray, decimals: int = 3) -> list:
    """Nested lists, with None where an array is masked."""
    return values.astype(float).round(decimals).tolist()


class ClassMatrix(View):
    """Multi-event-class synchronization, from 0 to 1: within classes on the diagonal, between them off it."""

    classes: list[str]
    scores: list[Series]


class Coordination(View):
    pairs: dict[str, Synchronization | None] = Field(description="Left with right; a positive lead is the left's")
    each_second: Series
    sides: ClassMatrix = Field(description="The left side in rows, the right in columns")


class Qualities(View):
    """Each series has one value for each frame at `frame_rate`."""

    frame_rate: float
    capture_rate: float = Field(description="The rate at which the movement was analysed")
    energy: Series = Field(description="Kinetic energy in joules, of a body of 70 kg")
    fluidity: Series = Field(description="From 0 (abrupt) to 1 (flowing); null in stillness")
    balance: Series = Field(description="Metres from the barycentre to the middle of the support; null in the air")
    balance_on_feet: Series = Field(description="The same, only while both feet are on the floor")
    coordination: Coordination
    points: list[str]
    mass_shares: list[float] = Field(description="The weights of `points` in the barycentre")
    contacts: list[int] = Field(description="Bit i is set while point i touches the floor")
    origin: list[int | None] = Field(description="The point that leads the movement")
    weak: list[int] = Field([], description="The frames in which the dancer was not seen clearly; nothing is measured")


class Kinematics(View):
    """Magnitudes in m/s, m/s², m/s³ and J."""

    joint: str
    frame_rate: float
    speed: Series
    acceleration: Series
    jerk: Series
    energy: Series


class PartCuts(View):
    """The times that cut one part's movement into segments, each with its importance from 0 to 1."""

    part: str
    times: list[float]
    importance: list[float]


@dataclass(frozen=True, eq=False)
class Plot:
    cells: np.ndarray
    start: float
    cross: bool


class Recurrence(View):
    start: float
    end: float
    measures: recurrence.Quantification = Field(description="Line lengths are in frames at `frame_rate`")
    frame_rate: float = FRAME_RATE


class TempoView(View):
    bpm: float | None = Field(description="Null where there is no beat")
    clarity: float | None = Field(None, description="How far the beat stands out of the movement's spectrum")
    reason: str | None = Field(None, description="Why there is no `bpm`")


class SynchronyView(View):
    """Everything but `reason` is null if the two cannot be compared. Leads and lags are positive when `a` is first."""

    index: float | None = Field(None, description="From 0 (no more together than chance) to 1")
    reason: str | None = None
    duration: float | None = Field(None, description="Seconds compared")
    a_start: float | None = Field(None, description="The second of `a` at which the comparison begins")
    b_start: float | None = None
    each_second: Series | None = None
    events: dict[str, Synchronization | None] | None = None
    classes: ClassMatrix | None = Field(None, description="`a` in rows, `b` in columns")
    entrainment: synchrony.Entrainment | None = None
    cross_recurrence: recurrence.Quantification | None = None
    lag: float | None = Field(None, description="Seconds after which `b` best repeats `a`")
    lag_profile: list[float] | None = Field(None, description="The cross-recurrence rate for lags from −1 to 1 s")
    leader: Literal["a", "b"] | None = Field(None, description="Null if neither is clearly ahead")


def coordination(analysis: Analysis) -> Coordination:
    return Coordination(
        pairs=synchrony.coordination(analysis),
        each_second=rounded(synchrony.coordination_over_time(analysis)),
        sides=ClassMatrix(classes=list(LIMB_PAIRS), scores=rounded(synchrony.sides_together(analysis))),
    )


def qualities(analysis: Analysis) -> Qualities:
    return Qualities(
        frame_rate=FRAME_RATE,
        capture_rate=analysis.capture_rate,
        energy=rounded(analysis.energy().sum(axis=1), 2),
        fluidity=rounded(analysis.fluidity),
        balance=rounded(analysis.balance),
        balance_on_feet=rounded(analysis.balance_on_feet),
        coordination=coordination(analysis),
        points=list(POINTS),
        mass_shares=rounded(MASS_SHARES, 6),
        contacts=(analysis.contacts @ (1 << np.arange(len(POINTS)))).tolist(),
        origin=np.ma.masked_equal(analysis.origin, NOBODY).tolist(),
        weak=np.flatnonzero(analysis.weak).tolist(),
    )


def kinematics(analysis: Analysis, joint: str) -> Kinematics:
    series = {name: rounded(values[:, INDEX[joint]]) for name, values in analysis.kinematics().items()}
    return Kinematics(joint=joint, frame_rate=FRAME_RATE, **series)


def cuts(analysis: Analysis, level: int, alpha: float, threshold: float) -> list[PartCuts]:
    analysis.require("segments")
    found = []
    for part in segmentation.LEVELS[level - 1]:
        frames, importance = analysis.turns.cuts(list(segmentation.PARTS).index(part), threshold, alpha)
        found.append(PartCuts(part=part, times=rounded(frames / FRAME_RATE), importance=rounded(importance, 5)))
    return found


def plot_of(analysis: Analysis, other: Analysis | None, part: str, start: float) -> Plot:
    """The recurrence plot from `start` on, or the cross-recurrence plot of two dancers."""
    dancers = [dancer.require("recurrence") for dancer in (analysis, other or analysis)]
    first = round(start * FRAME_RATE)
    frames = slice(first, min(analysis.frames, (other or analysis).frames, first + round(LONGEST_PLOT * FRAME_RATE)))
    if frames.stop - first < SHORTEST * FRAME_RATE - 1:
        raise Refusal("A recurrence plot needs at least a second of movement after its start.")
    if other:
        rows, columns = (synchrony.pair_states(dancer, frames) for dancer in (analysis, other))
    else:
        rows = columns = analysis.states(part, frames)
    cells = recurrence.recurrence_plot(rows, columns)
    weak_rows, weak_columns = (dancer.weak[frames][: len(cells)] for dancer in dancers)
    cells[weak_rows] = cells[:, weak_columns] = False
    return Plot(cells, first / FRAME_RATE, cross=other is not None)


def recurrence_view(plot: Plot) -> Recurrence:
    end = plot.start + len(plot.cells) / FRAME_RATE
    return Recurrence(start=plot.start, end=end, measures=recurrence.quantify([plot.cells], plot.cross))


def picture(plot: np.ndarray) -> bytes:
    """A PNG, black where states recur and clear elsewhere. The first series' time runs right, the second's up."""
    stream = io.BytesIO()
    image = Image.fromarray(plot.T[::-1].astype(np.uint8))
    image.putpalette([255, 255, 255, 0, 0, 0])
    image.save(stream, "PNG", transparency=0)
    return stream.getvalue()


def synchrony_view(found: synchrony.Synchrony, a_start: float, b_start: float) -> SynchronyView:
    return SynchronyView(
        index=found.index,
        duration=found.duration,
        a_start=a_start,
        b_start=b_start,
        each_second=rounded(found.over_time),
        events=found.events,
        classes=ClassMatrix(classes=list(synchrony.CLASSES), scores=rounded(found.classes)),
        entrainment=found.entrainment,
        cross_recurrence=found.cross_recurrence,
        lag=found.lag,
        lag_profile=rounded(found.lag_profile, 4),
        leader=None if not found.lag else "a" if found.lag > 0 else "b",
    )
