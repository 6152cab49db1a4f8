"""Training a model on a collection of dances. It sees their movement and nothing else."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from dance_museum.motion.body import Body
from dance_museum.similarity.coordination import limb_covariance
from dance_museum.similarity.correction import Correction, gathered
from dance_museum.similarity.encoder import PoseScale
from dance_museum.similarity.errors import as_if_filmed
from dance_museum.similarity.kinship import Kinship
from dance_museum.similarity.laban import style_words
from dance_museum.similarity.model import KINSHIP_WEIGHT, Model, Signer
from dance_museum.similarity.motifs import Vocabulary
from dance_museum.similarity.pairs import AdjacentOrWarpedPairs, DistantPairs
from dance_museum.similarity.projection import discriminant, nearest_columns, principal
from dance_museum.similarity.recipes import RECIPES, Preset, Recipe
from dance_museum.similarity.sampling import sample
from dance_museum.similarity.style import DiscriminantStyle, ScaledStyle, StyleScale
from dance_museum.similarity.words import Stretches, is_estimate, poses

_WORD_DIMENSIONS = 64
_COORDINATION_DIMENSIONS = 128
_MOST_KIN = 8
_RECORDINGS_PER_KIN = 100
# The correction is learnt from about this many words. In a collection of few dances, each is filmed several times.
_FILMED_WORDS = 60_000
_FEW_DANCES, _MOST_COPIES = 200, 3

Progress = Callable[[float], None]


class _Read(NamedTuple):
    """One stretch, as `Model.words` takes it."""

    channels: np.ndarray
    measured: np.ndarray
    estimated: bool

    @classmethod
    def of(cls, stretch: Body) -> "_Read":
        return cls(poses(stretch), style_words(stretch), is_estimate(stretch))


@dataclass
class _Filming:
    """Gathers stretches of captures as they might have been estimated from video, each with the truth."""

    random: np.random.Generator
    copies: int
    pairs: list[tuple[_Read, _Read]] = field(default_factory=list)
    words: int = 0

    def add(self, stretch: Body, true: _Read) -> None:
        if not true.estimated and self.words < _FILMED_WORDS:
            self.pairs += [(_Read.of(as_if_filmed(stretch, self.random)), true) for _ in range(self.copies)]
            self.words += self.copies * len(true.measured)


def train(
    bodies: Sequence[Body],
    preset: Preset = "museum",
    seed: int = 0,
    progress: Progress = lambda share: None,
    performances: Sequence[Hashable] | None = None,
) -> Model:
    """A model of these dances; `progress` hears the share done. Raises `IncomparableError` if none can be compared.

    `performances` says for each body which performance it is of: those of one count as one between them.
    Only the sampled items of `bodies` are read, once each, so it may load them on demand.
    """
    from dance_museum.similarity.network import train_motion_encoder, train_style_encoder

    def between(start: float, end: float) -> Progress:
        return lambda share: progress(start + share * (end - start))

    recipe, random = RECIPES[preset], np.random.default_rng(seed)
    contrastive = recipe.loss == "contrastive"
    filming = _Filming(random.spawn(1)[0], _MOST_COPIES if len(bodies) < _FEW_DANCES else 1)
    dances: list[list[_Read]] = []
    for stretches in sample(bodies, performances, random, between(0, 0.1)):
        dances.append([_Read.of(stretch) for stretch in stretches])
        if contrastive:
            for stretch, read in zip(stretches, dances[-1], strict=True):
                filming.add(stretch, read)
    channels = [[stretch.channels for stretch in dance] for dance in dances]
    measured = [np.vstack([stretch.measured for stretch in dance]) for dance in dances]
    scale, style_scale = PoseScale.of(channels), StyleScale.of(measured)
    coordinations = np.array([limb_covariance([*map(scale, own)]) for own in channels])
    coordination_placement = principal(coordinations, _COORDINATION_DIMENSIONS)
    coordinations = coordination_placement(coordinations)

    style_placement: DiscriminantStyle | ScaledStyle
    if recipe.style_placement == "scaling":
        style_placement = ScaledStyle.of(measured, random)
    else:
        style_placement = DiscriminantStyle.of(measured, style_scale)
    style = _signer([style_placement(words) for words in measured], recipe, random)

    # Each aspect learns from the kin that the other has found.
    pairs = (
        DistantPairs(channels, _kin(style, coordinations)) if contrastive else AdjacentOrWarpedPairs(channels, random)
    )
    encoder, head = train_motion_encoder([*chain(*channels)], scale, pairs, random, between(0.15, 0.7))

    def encoded(dance: Stretches) -> np.ndarray:
        return np.vstack([encoder(own) for own in dance])

    motion_placement = discriminant(map(encoded, channels), _WORD_DIMENSIONS) if contrastive else head
    motion = _signer([motion_placement(encoded(own)) for own in channels], recipe, random)

    if recipe.style_placement == "discriminant" and (kin := _kin(motion, coordinations)).size:
        standard = [style_scale(stretch.measured) for stretch in chain(*dances)]
        layers = train_style_encoder(standard, DistantPairs(channels, kin), random, between(0.75, 0.95))
        style_placement = DiscriminantStyle.of(measured, style_scale, layers)
        style = _signer([style_placement(words) for words in measured], recipe, random)
    model = Model(recipe, encoder, motion_placement, style_placement, coordination_placement, motion, style)
    if filming.pairs:
        model = _corrected(model, filming.pairs, dances, random)
    progress(1)
    return model


def _corrected(
    model: Model, pairs: list[tuple[_Read, _Read]], dances: list[list[_Read]], random: np.random.Generator
) -> Model:
    """With a correction for estimates. Motifs are then found anew, so that no film's errors stay among them."""
    correction = Correction.of((model.words(*filmed), model.words(*true)) for filmed, true in pairs)
    model = replace(model, correction=correction)
    if not any(stretch.estimated for stretch in chain(*dances)):
        return model
    aspects = zip(*(gathered([model.words(*stretch) for stretch in dance]) for dance in dances), strict=True)
    motion, style = (_signer(list(words), model.recipe, random) for words in aspects)
    return replace(model, motion=motion, style=style)


def _signer(recordings: list[np.ndarray], recipe: Recipe, random: np.random.Generator) -> Signer:
    vocabulary = Vocabulary.of(recordings, recipe.motifs, recipe.shared_by, random)
    return Signer(vocabulary, Kinship.of(np.sqrt([vocabulary.signature(words) for words in recordings])))


def _kin(signer: Signer, coordinations: np.ndarray) -> np.ndarray:
    """Each recording's likeliest kin by one aspect and coordination, (recordings, few). A small collection has none."""
    count = min(_MOST_KIN, len(coordinations) // _RECORDINGS_PER_KIN)
    if not count:
        return np.empty((len(coordinations), 0), int)
    roots = signer.kinship.landmarks
    fingerprints = np.hstack([roots, KINSHIP_WEIGHT**0.5 * signer.kinship(roots), coordinations])
    likeness = fingerprints @ fingerprints.T
    np.fill_diagonal(likeness, -np.inf)
    return nearest_columns(likeness, count)[0]
