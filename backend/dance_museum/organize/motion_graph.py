"""The mathematics of the evolution film (Aristidou, Shamir and Chrysanthou 2019, section 6.2).

A motion graph joins recordings wherever one word of each is alike in pose and the twelve words around them are alike
in motion and style. The film is the longest path through it, and of those the one of lowest mean contextual cost.
`server.galleries.films` chooses the recordings, and stores and captions the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dance_museum.motion.body import FRAME_RATE, Body, joined
from dance_museum.organize.blending import Smoothness, alignment, blend, moved, smoothness
from dance_museum.similarity.words import POINT_CHANNELS, SHAPE_CHANNELS, WORD_FRAMES, WORD_STRIDE, poses, windows

CONTEXT_WORDS = 12
#: A transition's context may cost at most this share of the mean cost between words of different recordings.
CONTEXT_LIMIT = 0.9
#: The most that the two poses may differ: root mean square over the body's points, in metres.
POSE_LIMIT = 0.25
#: What a join may add to its two dances' mean foot slide (m/s), and to their peak acceleration (a factor).
SLIDE_ALLOWANCE, POP_ALLOWANCE = 0.01, 1.1
#: No join is made where a point accelerates faster, in m/s²: a capture's own glitch would look like the join's.
POP_LIMIT = 80.0
#: In frames: how long a dance is seen at least between two joins, and at most before the first or after the last.
SHORTEST_SCENE, END_SCENE = 3 * int(FRAME_RATE), 8 * int(FRAME_RATE)
LONGEST_SCENE = 20 * int(FRAME_RATE)
#: Two takes keep one transition for each pair of stretches this many frames long.
SPACING = 2 * int(FRAME_RATE)


@dataclass(frozen=True, eq=False)
class SignedTake:
    """A recording, with its motion and style word embeddings, each (words, dimensions)."""

    body: Body
    motion: np.ndarray
    style: np.ndarray

    @cached_property
    def words(self) -> np.ndarray:
        """Unit rows whose product is the mean of the motion and style cosines."""
        halves = [half.astype(np.float32) for half in (self.motion, self.style)]
        return np.hstack([half / np.linalg.norm(half, axis=1, keepdims=True).clip(1e-9) for half in halves]) / 2**0.5

    @cached_property
    def shapes(self) -> np.ndarray:
        """For the word that starts at each frame, a row whose distances are root mean square metres."""
        channels = poses(self.body)
        # A difference in height moves every point; one in speed or turning does so by the end of the word.
        scale = np.array([1] * POINT_CHANNELS + [4] + [0.8, 0.8, 0.2], np.float32) / (SHAPE_CHANNELS // 3) ** 0.5
        sampled = windows(channels * scale, stride=1)[:, 1::4]
        return sampled.reshape(len(sampled), -1) / sampled.shape[1] ** 0.5


@dataclass(frozen=True)
class Transition:
    """The word at frame `leave` of one take fades into the word at frame `enter` of another."""

    source: int
    leave: int
    target: int
    enter: int
    cost: float


@dataclass(frozen=True)
class Join:
    """A transition as danced, beside the smoothness of the two dances over the same frames."""

    transition: Transition
    blended: Smoothness
    before: Smoothness
    after: Smoothness

    @property
    def is_clean(self) -> bool:
        slide = (self.before.slide + self.after.slide) / 2 + SLIDE_ALLOWANCE
        pop = min(max(self.before.pop, self.after.pop) * POP_ALLOWANCE, POP_LIMIT)
        return self.blended.slide <= slide and self.blended.pop <= pop


@dataclass(frozen=True)
class Scene:
    """Seconds `start` to `end` of the film show a take from its second `offset`. Scenes change in mid-join."""

    take: int
    start: float
    end: float
    offset: float


@dataclass(frozen=True)
class Film:
    body: Body
    scenes: list[Scene]
    joins: list[Join]


def make_film(takes: Sequence[SignedTake], follows: np.ndarray, openings: Sequence[int] = (0,)) -> Film:
    """The film that starts with one of `openings`. `follows[i, j]` lets take j come after take i, for i < j only.

    Every join on the best path is danced and measured; any that slides or pops is struck out and the path chosen again.
    """
    limit = CONTEXT_LIMIT * _typical_cost(takes)
    reached, graph = set(openings), list[Transition]()
    for source, target in np.argwhere(np.triu(follows, 1)).tolist():
        if source in reached and (found := find_transitions(takes, source, target, limit)):
            reached.add(target)
            graph += found
    joins: dict[Transition, Join] = {}
    while True:
        path = best_path(graph, openings)
        joins |= {step: _measured(takes, step) for step in path if step not in joins}
        if all(joins[step].is_clean for step in path):
            return _danced(takes, [joins[step] for step in path], path[0].source if path else openings[0])
        rough = {step for step in path if not joins[step].is_clean}
        graph = [step for step in graph if step not in rough]


def _typical_cost(takes: Sequence[SignedTake]) -> float:
    means = np.array([take.words.mean(axis=0) for take in takes])
    return float(1 - (means @ means.T)[np.triu_indices(len(takes), 1)].mean()) if len(takes) > 1 else 0.0


def context_costs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The mean cosine distance between each run of twelve words of one take and each of another."""
    rows, columns = (max(0, len(words) - CONTEXT_WORDS + 1) for words in (first, second))
    alike = first @ second.T
    return 1 - np.mean([alike[k : k + rows, k : k + columns] for k in range(CONTEXT_WORDS)], axis=0)


def find_transitions(
    takes: Sequence[SignedTake], source: int, target: int, limit: float, most: int = 32
) -> list[Transition]:
    """Up to `most` transitions whose context costs at most `limit`: the closest in pose, seconds apart."""
    first, second = takes[source], takes[target]
    costs = context_costs(first.words, second.words)
    rows, columns = np.nonzero(costs <= limit)
    # The transition is anchored on the middle word of its context, and may enter up to half a stride early or late.
    leaves = (rows + CONTEXT_WORDS // 2) * WORD_STRIDE
    enters = (columns[:, None] + CONTEXT_WORDS // 2) * WORD_STRIDE + np.arange(WORD_STRIDE) - WORD_STRIDE // 2
    outgoing, incoming = first.shapes[::WORD_STRIDE], second.shapes
    squares = (outgoing**2).sum(axis=1)[:, None] + (incoming**2).sum(axis=1) - 2 * outgoing @ incoming.T
    squares = squares[leaves[:, None] // WORD_STRIDE, enters]
    enters, squares = enters[np.arange(len(enters)), squares.argmin(axis=1)], squares.min(axis=1)
    has_room = (leaves >= SHORTEST_SCENE) & (enters + WORD_FRAMES + SHORTEST_SCENE <= second.body.frames)
    passed = np.flatnonzero(has_room & (squares <= POSE_LIMIT**2))
    passed = passed[np.argsort(squares[passed], kind="stable")]
    cells = leaves[passed] // SPACING * second.body.frames + enters[passed] // SPACING
    return [
        Transition(source, int(leaves[pick]), target, int(enters[pick]), float(costs[rows[pick], columns[pick]]))
        for pick in passed[np.sort(np.unique(cells, return_index=True)[1])[:most]]
    ]


def best_path(graph: Sequence[Transition], openings: Sequence[int]) -> list[Transition]:
    """The longest path from an opening take, and the cheapest of that length. `graph` is in order of source."""
    if not graph:
        return []
    sources, leaves, targets, enters = np.array([(s.source, s.leave, s.target, s.enter) for s in graph]).T
    # A cost is below 2, so at this price one more transition outweighs any saving.
    worth = 2 * (targets.max() + 1) - np.array([step.cost for step in graph])
    scores, previous = np.where(np.isin(sources, openings), worth, -np.inf), np.full(len(graph), -1)
    for take in np.intersect1d(sources, targets):
        into, onward = np.flatnonzero(targets == take), np.flatnonzero(sources == take)
        stay = leaves[onward, None] - enters[into] - WORD_FRAMES
        options = np.where((stay >= SHORTEST_SCENE) & (stay <= LONGEST_SCENE), scores[into], -np.inf)
        scores[onward], previous[onward] = options.max(axis=1) + worth[onward], into[options.argmax(axis=1)]
    path, last = list[Transition](), int(scores.argmax()) if np.isfinite(scores.max()) else -1
    while last >= 0:
        path.insert(0, graph[last])
        last = previous[last]
    return path


def _frames(body: Body, start: int, end: int) -> Body:
    return body.clip(start / FRAME_RATE, end / FRAME_RATE)


def join_words(first: Body, leave: int, second: Body, enter: int) -> tuple[Body, Body]:
    """The blended word, and what remains of `second` after it, moved to carry on from there."""
    leaving = _frames(first, leave, leave + WORD_FRAMES)
    second = _frames(second, enter, enter + 2 * WORD_FRAMES + LONGEST_SCENE)
    second = moved(second, *alignment(leaving, _frames(second, 0, WORD_FRAMES)))
    return blend(leaving, _frames(second, 0, WORD_FRAMES)), _frames(second, WORD_FRAMES, second.frames)


def _measured(takes: Sequence[SignedTake], step: Transition) -> Join:
    """Measure over the blended word and two frames either side, so that its seams count."""
    before = _frames(takes[step.source].body, step.leave - 2, step.leave + WORD_FRAMES + 2)
    after = _frames(takes[step.target].body, step.enter - 2, step.enter + WORD_FRAMES + 2)
    danced = joined([_frames(before, 0, 2), *join_words(before, 2, after, 2)])
    return Join(step, smoothness(danced), smoothness(before), smoothness(after))


def _danced(takes: Sequence[SignedTake], joins: list[Join], opening: int) -> Film:
    # `body` is what is left of the present take, from its frame `offset` on.
    offset = max(0, joins[0].transition.leave - END_SCENE) if joins else 0
    body = _frames(takes[opening].body, offset, offset + END_SCENE + WORD_FRAMES)
    body = moved(body, 0, -body.root[0] * [1, 0, 1])
    pieces: list[Body] = []
    cuts = [(opening, 0, offset)]
    for step in (join.transition for join in joins):
        pieces.append(_frames(body, 0, step.leave - offset))
        cuts.append(
            (step.target, sum(piece.frames for piece in pieces) + WORD_FRAMES // 2, step.enter + WORD_FRAMES // 2)
        )
        word, body = join_words(body, step.leave - offset, takes[step.target].body, step.enter)
        pieces.append(word)
        offset = step.enter + WORD_FRAMES
    whole = joined([*pieces, _frames(body, 0, END_SCENE)])
    ends = [start for _, start, _ in cuts[1:]] + [whole.frames]
    scenes = [
        Scene(take, start / FRAME_RATE, end / FRAME_RATE, offset / FRAME_RATE)
        for (take, start, offset), end in zip(cuts, ends, strict=True)
    ]
    return Film(whole, scenes, joins)
