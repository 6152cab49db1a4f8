"""The single numbers by which the collection is filtered and sorted, and a recording's place among the others."""

from array import array
from collections import defaultdict

import numpy as np
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from dance_museum.motion import FRAME_RATE
from dance_museum.qualities.analysis import Analysis, longest_sound
from dance_museum.qualities.laban import TRAITS
from dance_museum.qualities.recurrence import repetition
from dance_museum.qualities.synchrony import mean_coordination
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.tables import Measure, Recording
from dance_museum.server.catalogue.versions import measures_version
from dance_museum.server.catalogue.views import View
from dance_museum.server.catalogue.visibility import moving

#: With fewer other recordings than this, a place among them says nothing.
FEWEST_OTHERS = 4
#: Seconds within which a movement must return to count as repeated.
LONGEST_PHRASE = 8


class Scale(View):
    name: str
    label: str
    unit: str
    low: str = Field(description="A plain word for the low end")
    high: str
    component: str | None = Field(None, description="For a Laban trait: body, effort, shape or space")


class CollectionScale(Scale):
    thirds: list[float] = Field(description="The two values that cut the public collection into three equal parts")


class Standing(Scale):
    value: float
    rank: float | None = Field(
        description="The share of the other public recordings that lie lower; null among too few"
    )


SCALES = [
    Scale(name="tempo", label="Tempo", unit="bpm", low="Slow", high="Fast"),
    Scale(name="energy", label="Energy", unit="J", low="Calm", high="Energetic"),
    Scale(name="fluidity", label="Fluidity", unit="", low="Abrupt", high="Flowing"),
    Scale(name="balance", label="Balance", unit="m", low="Centred", high="Off-centre"),
    Scale(name="coordination", label="Left and right", unit="", low="Independent", high="Together"),
    Scale(name="repetition", label="Repetition", unit="", low="Varied", high="Repeating"),
    *(
        Scale(name=name, label=trait.name, unit=trait.unit, low=trait.low, high=trait.high, component=trait.component)
        for name, trait in TRAITS.items()
    ),
]


def summarize(analysis: Analysis) -> dict[str, float]:
    """The measures of `SCALES` other than the Laban traits. One that cannot be taken is left out."""
    values = {
        "tempo": analysis.tempo and analysis.tempo.bpm,
        "energy": np.ma.median(analysis.energy().sum(axis=1)),
        "fluidity": analysis.fluidity.mean(),
        "balance": analysis.balance.mean(),
        "coordination": mean_coordination(analysis),
        "repetition": repetition(
            analysis.states(frames=longest_sound(analysis.weak)), round(LONGEST_PHRASE * FRAME_RATE)
        ),
    }
    return {name: float(value) for name, value in values.items() if value is not None and value is not np.ma.masked}


@kept(measures_version)
def _public_values(session: Session) -> dict[str, np.ndarray]:
    values: dict[str, array[float]] = defaultdict(lambda: array("d"))
    query = select(Measure.name, Measure.value).join(Recording).where(moving())
    for name, value in session.execute(query.execution_options(yield_per=2000)):
        values[name].append(value)
    return {name: np.sort(each) for name, each in values.items()}


def collection_scales(session: Session) -> list[CollectionScale]:
    values = _public_values(session)
    return [
        CollectionScale(**dict(scale), thirds=np.quantile(values[scale.name], [1 / 3, 2 / 3]).tolist())
        for scale in SCALES
        if scale.name in values
    ]


def _rank(value: float, values: np.ndarray, among_them: bool) -> float | None:
    others = len(values) - among_them
    lower, equal = (values < value).sum(), (values == value).sum() - among_them
    return float((lower + equal / 2) / others) if others >= FEWEST_OTHERS else None


def standings(session: Session, recording_id: str) -> list[Standing]:
    query = select(Measure.name, Measure.value, moving()).join(Recording).where(Recording.id == recording_id)
    own, values = {name: rest for name, *rest in session.execute(query)}, _public_values(session)
    found = []
    for scale in SCALES:
        if scale.name in own:
            value, public = own[scale.name]
            rank = _rank(value, values.get(scale.name, np.empty(0)), bool(public))
            found.append(Standing(**dict(scale), value=value, rank=rank))
    return found
