"""Finding a phrase of movement among many recordings, at any tempo from half to double, mirrored or not.

A first pass reads only each word's motif, two bytes a word, and picks the recordings worth a closer look. The second
warps the phrase onto their embedded words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dance_museum.similarity import hands
from dance_museum.similarity.motifs import NO_MOTIF, Vocabulary
from dance_museum.similarity.projection import smallest, smallest_apart, unit_rows
from dance_museum.similarity.warping import best_paths
from dance_museum.similarity.words import POINT_CHANNELS, WORD_STRIDE, mirror_poses

# Few enough to stay in the processor's cache.
_WORDS_AT_A_TIME = 50_000
_COSTS_AT_A_TIME = 2_000_000
_STEP = 1e-6


@dataclass(frozen=True)
class Match:
    """`recording` counts through those that were searched; `first` and `last` are words of it."""

    recording: int
    first: int
    last: int
    distance: float
    #: Hand shape took part in the distance.
    by_hands: bool = False


def quantized(words: np.ndarray) -> np.ndarray:
    """Embedded words at a byte a dimension, as they are stored and searched."""
    return np.rint(words * 127).astype(np.int8)


def promise(phrase: np.ndarray, vocabulary: Vocabulary, motifs: Sequence[np.ndarray]) -> np.ndarray:
    """For each recording's (words,) motifs, how near its best stretch comes to the phrase: higher is nearer."""
    return _best_stretches((phrase @ vocabulary.motifs.T).max(axis=0), motifs, len(phrase))


def promise_of_hands(phrase: np.ndarray, postures: Sequence[np.ndarray]) -> np.ndarray:
    """The same for a phrase's hand words and each recording's (words, 2) postures."""
    affinity = hands.affinity(phrase)
    sides = [_best_stretches(affinity, [own[:, side] for own in postures], len(phrase)) for side in (0, 1)]
    return np.mean(sides, axis=0)


def _best_stretches(affinity: np.ndarray, motifs: Sequence[np.ndarray], length: int) -> np.ndarray:
    # Whole numbers are summed several times faster. The last is that of a weak word, and of the silence between two
    # recordings, which keeps a stretch within one.
    affinity = np.append(np.rint((affinity - affinity.min()) / _STEP), 0).astype(np.int64)
    silence = np.full(length, NO_MOTIF, np.int16)
    lengths = np.array([len(own) for own in motifs])
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _WORDS_AT_A_TIME)) + 1
    best = []
    for group in np.split(np.arange(len(motifs)), cuts):
        sizes = lengths[group]
        parts = [silence] * (2 * len(group))
        parts[1::2] = motifs[group[0] : group[-1] + 1]
        sums = np.cumsum(affinity.take(np.concatenate(parts)))
        starts = np.cumsum(sizes + length) - sizes - length
        stretches = np.maximum.reduceat(sums[length:] - sums[:-length], starts)
        best.append(stretches / np.minimum(sizes, length))
    return np.concatenate(best) * _STEP


def shortlist(promises: np.ndarray, performances: np.ndarray, count: int) -> np.ndarray:
    """The most promising dancer of `count` performances, and as many again of the best among the other dancers."""
    firsts = smallest_apart(-promises, performances, count)
    others = np.setdiff1d(np.flatnonzero(np.isin(performances, performances[firsts])), firsts)
    return np.concatenate([firsts, others[smallest(-promises[others], count)]])


def best_matches(
    phrase: np.ndarray,
    recordings: Sequence[np.ndarray],
    phrase_hands: np.ndarray | None = None,
    recordings_hands: Sequence[np.ndarray | None] = (),
) -> list[Match]:
    """The best match of (words, dimensions) unit vectors in each recording long enough to hold one, best first.

    No match touches a word of zeros, which lies in a weak stretch. Hand words count where both sides have them.
    """
    matches = []
    handed = {index: own for index, own in enumerate(recordings_hands) if own is not None}
    shapes = hands.PhraseHands.among(phrase_hands, [*handed.values()]) if handed and phrase_hands is not None else None
    lengths = np.array([len(words) for words in recordings], int)
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) * len(phrase) // _COSTS_AT_A_TIME)) + 1
    for group in np.split(np.arange(len(recordings)), cuts) if len(recordings) else ():
        # Two columns that no path can step over lie after each recording.
        starts = np.cumsum(lengths[group] + 2) - lengths[group] - 2
        cost = np.full((len(phrase), (lengths[group] + 2).sum()), np.inf, np.float32)
        for index, start in zip(group, starts, strict=True):
            words = unit_rows(recordings[index].astype(np.float32))
            own = np.where(words.any(axis=1), 1, np.inf) - phrase @ words.T
            cost[:, start : start + len(words)] = (
                shapes.weighed(own, handed[index]) if shapes and index in handed else own
            )
        totals, firsts = best_paths(cost)
        for index, start in zip(group.tolist(), starts.tolist(), strict=True):
            last = int(totals[start : start + lengths[index]].argmin())
            if np.isfinite(total := float(totals[start + last])):
                first = int(firsts[start + last]) - start
                by_hands = bool(shapes and index in handed and handed[index][first : last + 1].any())
                matches.append(Match(index, first, last, max(total, 0), by_hands))
    return sorted(matches, key=lambda match: match.distance)


def is_mirrored(phrase: np.ndarray, moment: np.ndarray) -> bool:
    """Whether a moment follows a phrase more closely when mirrored; both are (frames, 52) poses."""
    phrase = phrase[:: WORD_STRIDE // 2]
    moment = moment[np.linspace(0, len(moment) - 1, len(phrase)).round().astype(int)]
    plain, mirrored = (np.square(phrase - each)[:, :POINT_CHANNELS].sum() for each in (moment, mirror_poses(moment)))
    return bool(mirrored < plain)
