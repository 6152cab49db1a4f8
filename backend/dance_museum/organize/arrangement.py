"""A collection laid out in all four ways, and kept up to date between full builds."""

import io
from dataclasses import astuple, dataclass

import numpy as np

from dance_museum.organize.distances import Distances, arrivals, remembered
from dance_museum.organize.maps import embed_neighbours, scale_to_plane
from dance_museum.organize.maxcut import categorize
from dance_museum.organize.quartets import DEFAULT, Sampling
from dance_museum.organize.tree import Tree


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Leaf labels, and rows of the maps (recordings, 2), are positions in `ids`.

    `placed` marks the recordings that were put beside their nearest neighbour since the last full build.
    """

    ids: list[str]
    placed: np.ndarray
    mds: np.ndarray
    tsne: np.ndarray
    tree: Tree
    dendrogram: Tree

    @classmethod
    def empty(cls) -> "Arrangement":
        return cls([], np.empty(0, bool), np.empty((0, 2)), np.empty((0, 2)), Tree.empty(), Tree.empty())

    def updated(self, ids: list[str], distances: Distances) -> "Arrangement":
        """The arrangement of `ids`, between which `distances` runs: others are dropped, and newcomers placed."""
        if ids == self.ids:
            return self
        position = {id: place for place, id in enumerate(ids)}
        places = np.array([position.get(id, -1) for id in self.ids], int)
        kept = np.flatnonzero(places >= 0)
        present = np.isin(np.arange(len(ids)), places)
        newcomers = list(arrivals(present, distances))
        placed, maps = ~present, np.zeros((len(ids), 2, 2))
        placed[places[kept]] = self.placed[kept]
        maps[places[kept]] = np.stack([self.mds, self.tsne], axis=1)[kept]
        if placed.all():
            maps[:] = scale_to_plane(len(ids), distances)[:, None]
        else:
            _set_aside(maps, present, newcomers)
        tree, dendrogram = (
            each.restricted(kept).renamed(places).with_leaves(newcomers) for each in (self.tree, self.dendrogram)
        )
        return Arrangement(ids, placed, maps[:, 0], maps[:, 1], tree, dendrogram)

    def with_partners(self, partners: dict[str, str]) -> "Arrangement":
        """With each of these recordings at the place of the one that stands for its performance, as one twig."""
        if not partners:
            return self
        position = {id: place for place, id in enumerate(self.ids)}
        beside = [position[id] for id in partners.values()]
        newcomers = [(row, place, 0.0) for row, place in enumerate(beside, len(self.ids))]
        rows = [*position.values(), *beside]
        maps = np.stack([self.mds, self.tsne], axis=1)[rows]
        _set_aside(maps, np.arange(len(self.ids)), newcomers)
        trees = (each.with_leaves(newcomers) for each in (self.tree, self.dendrogram))
        return Arrangement([*self.ids, *partners], self.placed[rows], maps[:, 0], maps[:, 1], *trees)

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        trees = (*astuple(self.tree), *astuple(self.dendrogram))
        np.savez_compressed(stream, np.array(self.ids, str), self.placed, self.mds, self.tsne, *trees)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Arrangement":
        with np.load(io.BytesIO(data)) as saved:
            ids, placed, mds, tsne, *trees = saved.values()
        return cls(ids.tolist(), placed, mds, tsne, Tree(*trees[:4]), Tree(*trees[4:]))


def _set_aside(maps: np.ndarray, present: np.ndarray, newcomers: list[tuple[int, int, float]]) -> None:
    """A newcomer stands a little aside from its nearest, each in another direction, so that both dots can be seen."""
    step = np.ptp(maps[present], axis=0).max(axis=1, keepdims=True) / 200
    for row, nearest, _ in newcomers:
        maps[row] = maps[nearest] + step * [np.cos(2.4 * row), np.sin(2.4 * row)]


def arrange(ids: list[str], distances: Distances, sampling: Sampling = DEFAULT) -> Arrangement:
    distances = remembered(len(ids), distances)
    made = categorize(len(ids), distances, sampling)
    plane = scale_to_plane(len(ids), distances)
    embedded = embed_neighbours(made.neighbours, plane)
    return Arrangement(ids, np.zeros(len(ids), bool), plane, embedded, made.tree, made.dendrogram)
