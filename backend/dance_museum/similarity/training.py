"""Training a model on a collection of dances. It sees their movement and nothing else."""

from collections.abc import Callable, Sequence

import numpy as np

from dance_museum.motion.body import Body
from dance_museum.similarity.coordination import coordination
from dance_museum.similarity.encoder import PoseScale
from dance_museum.similarity.kinship import Kinship
from dance_museum.similarity.laban import style_words
from dance_museum.similarity.model import Model, Signer, with_mirror_images
from dance_museum.similarity.motifs import Vocabulary
from dance_museum.similarity.pairs import AdjacentOrWarpedPairs, DistantPairs
from dance_museum.similarity.projection import discriminant, nearest_columns, principal, unit
from dance_museum.similarity.recipes import RECIPES, Preset, Recipe
from dance_museum.similarity.style import DiscriminantStyle, ScaledStyle
from dance_museum.similarity.words import WORD_FRAMES, TooShortError, poses, word_count, word_span

#: Training reads at most this many recordings and about this many words, however large the collection.
MOST_RECORDINGS = 1_500
MOST_WORDS = 180_000
_WORD_DIMENSIONS = 64
_COORDINATION_DIMENSIONS = 128
_MOST_KIN = 8
_RECORDINGS_PER_KIN = 100

Progress = Callable[[float], None]


def train(
    bodies: Sequence[Body], preset: Preset = "museum", seed: int = 0, progress: Progress = lambda share: None
) -> Model:
    """A model of these dances; `progress` hears the share done. Raises `TooShortError` if none fills a word.

    Only the sampled items of `bodies` are read, once each, so it may load them on demand.
    """
    from dance_museum.similarity.network import train_encoder

    recipe, random = RECIPES[preset], np.random.default_rng(seed)
    channels, measured = _sample(bodies, random, lambda share: progress(0.1 * share))
    scale = PoseScale.of(channels)
    coordinations = np.array([coordination(scale(own)) for own in channels])
    coordination_placement = principal(coordinations, _COORDINATION_DIMENSIONS)

    style_placement = (
        ScaledStyle.of(measured, random) if recipe.style_placement == "scaling" else DiscriminantStyle.of(measured)
    )
    style = _signer([style_placement(words) for words in measured], recipe, random)
    del measured

    pairs: DistantPairs | AdjacentOrWarpedPairs
    if recipe.loss == "contrastive":
        pairs = DistantPairs(channels, _kin(style.kinship, coordination_placement(coordinations)))
    else:
        pairs = AdjacentOrWarpedPairs(channels, random)
    encoder, head = train_encoder(channels, scale, pairs, random, lambda share: progress(0.15 + 0.8 * share))
    encoded = [encoder(own) for own in channels]
    motion_placement = discriminant(encoded, _WORD_DIMENSIONS) if recipe.loss == "contrastive" else head
    motion = _signer([motion_placement(words) for words in encoded], recipe, random)
    return Model(recipe, encoder, motion_placement, style_placement, coordination_placement, motion, style)


def _sample(
    bodies: Sequence[Body], random: np.random.Generator, progress: Progress
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The poses and style words of recordings drawn at random, long ones cut to an excerpt."""
    count = min(len(bodies), MOST_RECORDINGS)
    fair_share = MOST_WORDS // max(count, 1)
    channels: list[np.ndarray] = []
    measured: list[np.ndarray] = []
    spare = 0
    for position in random.permutation(len(bodies)).tolist():
        body = bodies[position]
        if body.frames < WORD_FRAMES:
            continue
        # What short recordings leave of their share goes to the long ones.
        words = min(word_count(body.frames), fair_share + spare)
        spare += fair_share - words
        first = int(random.integers(word_count(body.frames) - words + 1))
        excerpt = body.clip(*word_span(first, first + words - 1))
        channels.append(poses(excerpt))
        measured.append(with_mirror_images(style_words(excerpt)))
        progress(len(channels) / count)
        if len(channels) == count:
            break
    if not channels:
        raise TooShortError
    return channels, measured


def _signer(recordings: list[np.ndarray], recipe: Recipe, random: np.random.Generator) -> Signer:
    vocabulary = Vocabulary.of(recordings, recipe.motifs, recipe.shared_by, random)
    return Signer(vocabulary, Kinship.of(np.sqrt([vocabulary.signature(words) for words in recordings])))


def _kin(style: Kinship, coordinations: np.ndarray) -> np.ndarray:
    """Each recording's likeliest kin by what needs no encoder, (recordings, few). A small collection has none."""
    count = min(_MOST_KIN, len(coordinations) // _RECORDINGS_PER_KIN)
    if not count:
        return np.empty((len(coordinations), 0), int)
    fingerprints = unit(np.hstack([style.landmarks, style(style.landmarks), coordinations]))
    likeness = fingerprints @ fingerprints.T
    np.fill_diagonal(likeness, -np.inf)
    return nearest_columns(likeness, count)[0]
