"""The single numbers by which the collection is filtered and sorted, and a recording's place among the others."""

from collections import defaultdict

import numpy as np
from pydantic import Field
from sqlalchemy import and_, case, func, select
from sqlalchemy.orm import Session, aliased

from dance_museum.catalogue.tables import Measure, Recording
from dance_museum.catalogue.views import View
from dance_museum.catalogue.visibility import visible
from dance_museum.qualities.analysis import Analysis
from dance_museum.qualities.laban import TRAITS
from dance_museum.qualities.synchrony import mean_coordination

#: With fewer other recordings than this, a place among them says nothing.
FEWEST_OTHERS = 4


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
    Scale(name="repetition", label="Repetition", unit="", low="Ever-changing", high="Repeating"),
    *(
        Scale(name=name, label=trait.name, unit=trait.unit, low=trait.low, high=trait.high, component=trait.component)
        for name, trait in TRAITS.items()
    ),
]


def summarize(analysis: Analysis) -> dict[str, float]:
    """The measures of `SCALES` other than the Laban traits. One that cannot be taken is left out."""
    values = {
        "tempo": analysis.tempo and analysis.tempo.bpm,
        "energy": np.median(analysis.energy().sum(axis=1)),
        "fluidity": analysis.fluidity.mean(),
        "balance": analysis.balance.mean(),
        "coordination": mean_coordination(analysis),
        "repetition": analysis.repetition().recurrence_rate,
    }
    return {name: float(value) for name, value in values.items() if value is not None and value is not np.ma.masked}


def collection_scales(session: Session) -> list[CollectionScale]:
    values = defaultdict(list)
    for name, value in session.execute(select(Measure.name, Measure.value).join(Recording).where(visible())):
        values[name].append(value)
    return [
        CollectionScale(**dict(scale), thirds=np.quantile(values[scale.name], [1 / 3, 2 / 3]).tolist())
        for scale in SCALES
        if scale.name in values
    ]


def standings(session: Session, recording_id: str) -> list[Standing]:
    own = dict(session.execute(select(Measure.name, Measure.value).where(Measure.recording_id == recording_id)).all())
    mine = aliased(Measure)
    lower = case((Measure.value < mine.value, 1.0), (Measure.value == mine.value, 0.5), else_=0.0)
    ranks = session.execute(
        select(Measure.name, func.avg(lower))
        .join(Recording)
        .join(mine, and_(mine.name == Measure.name, mine.recording_id == recording_id))
        .where(visible(), Recording.id != recording_id)
        .group_by(Measure.name)
        .having(func.count() >= FEWEST_OTHERS)
    )
    rank = dict(ranks.all())
    return [
        Standing(**dict(scale), value=own[scale.name], rank=rank.get(scale.name))
        for scale in SCALES
        if scale.name in own
    ]
