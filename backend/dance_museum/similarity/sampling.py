"""What training reads of a collection: a bounded sample, in which a performance counts once."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from dance_museum.motion.body import Body
from dance_museum.similarity.words import (
    IncomparableError,
    TooShortError,
    TooWeakError,
    sound_stretches,
    word_count,
    word_span,
)

#: Training reads at most this many performances and about this many words, however large the collection.
MOST_PERFORMANCES = 1_500
MOST_WORDS = 180_000
# A few dancers of a group share the words that one would have had, if each then has a few seconds.
_MOST_DANCERS = 4
_LEAST_TURN = 24


def sample(
    bodies: Sequence[Body],
    performances: Sequence[Hashable] | None,
    random: np.random.Generator,
    progress: Callable[[float], None],
) -> Iterator[list[Body]]:
    """Sound stretches of each of some performances, drawn at random. Raises `IncomparableError` if there are none."""
    ensembles: dict[Hashable, list[int]] = {}
    for position, performance in enumerate(range(len(bodies)) if performances is None else performances):
        ensembles.setdefault(performance, []).append(position)
    listed, count = list(ensembles.values()), min(len(ensembles), MOST_PERFORMANCES)
    fair_share, spare, drawn = MOST_WORDS // max(count, 1), 0, 0
    obstacle: IncomparableError = TooShortError()
    for place in random.permutation(len(listed)).tolist():
        dancers: list[list[Body]] = []
        for position in random.permutation(listed[place]).tolist():
            try:
                stretches = sound_stretches(bodies[position])
            except IncomparableError as error:
                obstacle = error if isinstance(error, TooWeakError) else obstacle
                continue
            # What short performances leave of their share goes to the long ones.
            words = min(_words(stretches), fair_share + spare)
            dancers.append(_excerpt(stretches, int(random.integers(_words(stretches) - words + 1)), words))
            if len(dancers) == _MOST_DANCERS:
                break
        if dancers:
            stretches = _in_turn(dancers)
            spare += fair_share - _words(stretches)
            yield stretches
            drawn += 1
            progress(drawn / count)
            if drawn == count:
                return
    if not drawn:
        raise obstacle


def _words(stretches: list[Body]) -> int:
    return sum(word_count(stretch.frames) for stretch in stretches)


def _in_turn(dancers: list[list[Body]]) -> list[Body]:
    """As many words as the longest dancer has, each dancer taking the next part of the dance."""
    dancers = sorted(dancers, key=_words, reverse=True)
    words = _words(dancers[0])
    dancers = dancers[: max(1, words // _LEAST_TURN)]
    turn = words // len(dancers)
    firsts = (max(0, min(number * turn, _words(dancer) - turn)) for number, dancer in enumerate(dancers))
    return [part for dancer, first in zip(dancers, firsts, strict=True) for part in _excerpt(dancer, first, turn)]


def _excerpt(stretches: list[Body], first: int, words: int) -> list[Body]:
    """At most so many words in a row, counting through the stretches."""
    excerpt, end = [], first + words
    for stretch in stretches:
        count = word_count(stretch.frames)
        if first < count and end > 0:
            excerpt.append(stretch.clip(*word_span(max(first, 0), min(end, count) - 1)))
        first, end = first - count, end - count
    return excerpt
