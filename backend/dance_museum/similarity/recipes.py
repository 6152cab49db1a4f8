"""The choices that make one way of comparing dances: the museum's own, and the paper's."""

from dataclasses import dataclass
from typing import Literal

Preset = Literal["museum", "paper"]
Ranking = Literal["cosine", "emd"]
Aspect = Literal["motion", "style"]
ASPECTS: tuple[Aspect, Aspect] = ("motion", "style")


@dataclass(frozen=True)
class Recipe:
    #: Contrastive pairs lie far apart, or in kindred recordings; triplets' are adjacent or matched by time warping.
    loss: Literal["contrastive", "triplet"]
    #: Style words are placed by the directions that tell recordings apart, or by robust MDS on their EMD.
    style_placement: Literal["discriminant", "scaling"]
    #: The most motifs of each aspect. A small collection gets fewer.
    motifs: int
    #: Among how many of its nearest motifs a word is shared.
    shared_by: int
    #: Recordings are ranked by the cosine of their fingerprints, or by the EMD of their signatures.
    ranking: Ranking


RECIPES: dict[Preset, Recipe] = {
    "museum": Recipe(loss="contrastive", style_placement="discriminant", motifs=512, shared_by=5, ranking="cosine"),
    "paper": Recipe(loss="triplet", style_placement="scaling", motifs=100, shared_by=1, ranking="emd"),
}
