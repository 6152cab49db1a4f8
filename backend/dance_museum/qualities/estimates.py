"""The measures that an estimate from video does not support. benchmarks/lab_of_estimates.py finds which they are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unsupported:
    label: str
    reason: str


_QUICK = "An estimate cannot tell the dancer's quickest changes from its own trembling."
_ACCENTS = "An estimate misplaces too many of the accents on which it rests."
_FINE = "It turns on a few centimetres, and an estimate from one camera is not so exact."

#: By the name of an analysis, of a single measure, or of both.
UNSUPPORTED = {
    "acceleration": Unsupported("Acceleration", _QUICK),
    "jerk": Unsupported("Jerk", _QUICK),
    "fluidity": Unsupported("Fluidity", _QUICK),
    "balance": Unsupported("Balance and floor contacts", _FINE),
    "origin": Unsupported("Origin", "In an estimate, the leading joint is little more often right than by chance."),
    "coordination": Unsupported("Coordination", _ACCENTS),
    "synchrony": Unsupported("Synchrony", _ACCENTS),
    "segments": Unsupported("Phrases", "They are cut at changes of acceleration, which an estimate misplaces."),
    "recurrence": Unsupported("Recurrence plots", "An estimate shows how much repeats, but not at which moments."),
    "tempo": Unsupported("Tempo, for ranking and filtering", "An estimate often finds only every other beat."),
    "level": Unsupported("Level", _FINE),
    "stance": Unsupported("Stance", _FINE),
    "learned": Unsupported("Learned qualities", "They are learned from acceleration, fluidity and balance."),
}
