"""The measures that an estimate from video does not support. benchmarks/lab_of_estimates.py finds which they are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unsupported:
    label: str
    reason: str


_JITTER = "An estimate trembles a little from frame to frame, which hides"
_ACCENTS = "An estimate misplaces too many of the accents on which it rests."
_DEPTH = "It turns on a few centimetres of depth, which one camera cannot see."

#: By the name of an analysis, of a single measure, or of both.
UNSUPPORTED = {
    "acceleration": Unsupported("Acceleration", f"{_JITTER} the true changes of speed."),
    "jerk": Unsupported("Jerk", f"{_JITTER} the true changes of acceleration."),
    "fluidity": Unsupported("Fluidity", f"{_JITTER} how smoothly the dancer moves."),
    "balance": Unsupported("Balance and floor contacts", _DEPTH),
    "origin": Unsupported("Origin", "In an estimate, the leading joint is hardly more often right than by chance."),
    "coordination": Unsupported("Coordination", _ACCENTS),
    "synchrony": Unsupported("Synchrony", _ACCENTS),
    "segments": Unsupported("Phrases", "They are cut at changes of acceleration, which an estimate does not show."),
    "repetition": Unsupported("Repetition", "An estimate's errors make a repeated step look different each time."),
    "level": Unsupported("Level", "An estimate does not tell well enough how far the knees are bent."),
    "stance": Unsupported("Stance", _DEPTH),
    "learned": Unsupported("Learned qualities", "They are learned from acceleration, fluidity and balance."),
}
