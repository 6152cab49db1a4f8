"""A trained model: it reads a dance as words and signs it."""

import io
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from dance_museum.motion.body import Body
from dance_museum.similarity.coordination import limb_covariance
from dance_museum.similarity.correction import Correction, Words, gathered
from dance_museum.similarity.encoder import Encoder, Layer, PoseScale
from dance_museum.similarity.kinship import Kinship
from dance_museum.similarity.laban import style_words
from dance_museum.similarity.motifs import NO_MOTIF, Vocabulary
from dance_museum.similarity.projection import Projection, unit_rows
from dance_museum.similarity.recipes import ASPECTS, Aspect, Recipe
from dance_museum.similarity.style import DiscriminantStyle, ScaledStyle, StyleScale
from dance_museum.similarity.words import is_estimate, poses, sound_stretches, sound_words

#: Raised whenever a model saved earlier should be trained again.
FORMAT = 2
#: Models from this format on still load and sign as they did, and so can serve until they are replaced.
OLDEST_FORMAT = 1

# What kinship and coordination weigh in a fingerprint, beside the signature's 1.
KINSHIP_WEIGHT = 2.0
COORDINATION_WEIGHT = 1.5
#: Kinship has its full weight from this many training recordings on. A graph of a handful says little.
FULL_KINSHIP = 200


@dataclass(frozen=True, eq=False)
class SignedAspect:
    """One aspect of one dance.

    `words` is (words, dimensions) and `motifs` each word's motif. `fingerprint` is a unit vector: the square root of
    the signature, then kinship, then for motion coordination. One minus the product of two is their distance.
    A word in a weak stretch is all zeros, has `NO_MOTIF`, and takes no part in the fingerprint.
    """

    words: np.ndarray
    motifs: np.ndarray
    fingerprint: np.ndarray


Signed = dict[Aspect, SignedAspect]


@dataclass(frozen=True, eq=False)
class Signer:
    """From the embedded words of one aspect to its motifs and fingerprint."""

    vocabulary: Vocabulary
    kinship: Kinship

    @property
    def dimensions(self) -> int:
        return len(self.vocabulary) + self.kinship.places.shape[1]

    def __call__(self, sound: np.ndarray, counted: np.ndarray, *more: np.ndarray) -> SignedAspect:
        """`counted` begins with the words that `sound` marks, and may go on with their mirror images."""
        roots = np.sqrt(self.vocabulary.signature(counted))
        weight = KINSHIP_WEIGHT * min(1, len(self.kinship.landmarks) / FULL_KINSHIP)
        fingerprint = unit_rows(np.concatenate([roots, weight**0.5 * self.kinship(roots[None])[0], *more]))
        words, motifs = np.zeros((len(sound), counted.shape[1]), np.float32), np.full(len(sound), NO_MOTIF, np.int16)
        words[sound] = counted[: sound.sum()]
        motifs[sound] = self.vocabulary.nearest(words[sound])
        return SignedAspect(words, motifs, fingerprint.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    encoder: Encoder
    motion_placement: Projection
    style_placement: DiscriminantStyle | ScaledStyle
    coordination_placement: Projection
    motion: Signer
    style: Signer
    correction: Correction | None = None

    def signer(self, aspect: Aspect) -> Signer:
        return self.motion if aspect == "motion" else self.style

    def columns(self, aspect: Aspect) -> slice:
        """Where this aspect lies in a recording's joined fingerprints."""
        motion = self.motion.dimensions + self.coordination_placement.axes.shape[1]
        return slice(0, motion) if aspect == "motion" else slice(motion, motion + self.style.dimensions)

    @property
    def dimensions(self) -> int:
        return self.columns("style").stop

    def signatures(self, recordings: np.ndarray, aspect: Aspect, rows: Any = ...) -> np.ndarray:
        """The signatures within (..., dimensions) joined fingerprints, (..., motifs), each summing to 1."""
        start = self.columns(aspect).start
        weights = recordings[rows, start : start + len(self.signer(aspect).vocabulary)] ** 2
        weights /= weights.sum(axis=-1, keepdims=True)
        return weights

    def words(self, channels: np.ndarray, measured: np.ndarray, estimated: bool = False) -> Words:
        """A stretch's (frames, 52) poses and (words, 114) measurements as embedded words."""
        motion, style = self.motion_placement(self.encoder(channels)), self.style_placement(measured)
        words = Words(motion, style.reshape(-1, len(motion), style.shape[1]))
        return self.correction(words) if estimated and self.correction else words

    def motion_words(self, body: Body) -> np.ndarray:
        """(words, 64) unit vectors, of a dance without weak stretches. A word and its mirror image have the same."""
        return self.words(poses(body), style_words(body), is_estimate(body)).motion

    def sign(self, body: Body) -> Signed:
        """Raises `IncomparableError` for a dance that is shorter than one word, or weak nearly throughout."""
        sound, stretches = sound_words(body), sound_stretches(body)
        channels = [poses(stretch) for stretch in stretches]
        read = zip(channels, map(style_words, stretches), strict=True)
        motion, style = gathered([self.words(own, measured, is_estimate(body)) for own, measured in read])
        coordination = self.coordination_placement(limb_covariance([self.encoder.scale(own) for own in channels]))
        return {
            "motion": self.motion(sound, motion, COORDINATION_WEIGHT**0.5 * coordination),
            "style": self.style(sound, style),
        }

    def to_bytes(self) -> bytes:
        """An npz archive, without pickles, that `from_bytes` reads."""
        stream = io.BytesIO()
        np.savez(stream, allow_pickle=False, **_flattened(self, "model"))
        return stream.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Model":
        with np.load(io.BytesIO(data)) as saved:
            return _rebuilt(dict(saved), "model")


def joined_fingerprints(signed: Signed) -> np.ndarray:
    """What stands for a recording in `ranking`."""
    return np.concatenate([signed[aspect].fingerprint for aspect in ASPECTS])


_PLACEMENTS = (Encoder, Layer, PoseScale, StyleScale, Projection, DiscriminantStyle, ScaledStyle)
_PARTS: dict[str, Any] = {
    part.__name__: part for part in (Model, Recipe, Signer, Vocabulary, Kinship, Correction, *_PLACEMENTS)
}


def _flattened(value: Any, path: str) -> dict[str, Any]:
    if is_dataclass(value):
        parts = {field.name: part for field in fields(value) if (part := getattr(value, field.name)) is not None}
    elif isinstance(value, tuple):
        parts = {str(position): part for position, part in enumerate(value)}
    else:
        return {path: value}
    flat = {f"{path}:type": type(value).__name__, f"{path}:parts": list(parts)}
    for name, part in parts.items():
        flat |= _flattened(part, f"{path}.{name}")
    return flat


def _rebuilt(saved: dict[str, np.ndarray], path: str) -> Any:
    if path in saved:
        return saved[path] if saved[path].ndim else saved[path].item()
    parts = {name: _rebuilt(saved, f"{path}.{name}") for name in saved[f"{path}:parts"].tolist()}
    kind = saved[f"{path}:type"].item()
    return tuple(parts.values()) if kind == "tuple" else _PARTS[kind](**parts)
