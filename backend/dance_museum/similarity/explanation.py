"""Why two dances are alike: the motifs that the transport plan pairs, and when each is danced."""

from dataclasses import dataclass

import numpy as np

from dance_museum.similarity.motifs import Vocabulary
from dance_museum.similarity.transport import transport
from dance_museum.similarity.words import word_span

# A motif that pauses for no more words than this is still one moment: the words on either side overlap.
_LONGEST_PAUSE = 3


@dataclass(frozen=True)
class Shared:
    """`weight` of a signature moves between these motifs, over `distance`; that is 0 where they are the same."""

    first: int
    second: int
    weight: float
    distance: float


def moments(motifs: np.ndarray, motif: int, most: int) -> list[tuple[float, float]]:
    """When a recording with these (words,) motifs dances one of them, in seconds, the longest stretch first."""
    words = np.flatnonzero(motifs == motif)
    runs = np.split(words, np.flatnonzero(np.diff(words) > _LONGEST_PAUSE + 1) + 1) if len(words) else []
    return [word_span(int(run[0]), int(run[-1])) for run in sorted(runs, key=len, reverse=True)[:most]]


def shared_motifs(first: np.ndarray, second: np.ndarray, vocabulary: Vocabulary) -> tuple[float, list[Shared]]:
    """The EMD of two signatures, and the parts of its plan that stay on a motif or near it, heaviest first."""
    ground = vocabulary.ground
    solution, kept = transport(first, second, ground), np.minimum(first, second)
    shared = [Shared(motif, motif, float(kept[motif]), 0.0) for motif in np.flatnonzero(kept).tolist()]
    for row, column in np.argwhere(solution.plan > 0):
        source, target = int(solution.sources[row]), int(solution.targets[column])
        if ground[source, target] <= vocabulary.variant_distance:
            shared.append(Shared(source, target, float(solution.plan[row, column]), float(ground[source, target])))
    return solution.distance, sorted(shared, key=lambda part: -part.weight)
