"""Trees and flat maps as visitors get them: in columns, which stay small and quick to parse at 10,000 recordings."""

from typing import Literal

import numpy as np
from pydantic import Field

from dance_museum.organize.arrangement import Arrangement
from dance_museum.organize.tree import Tree, branch_names
from dance_museum.server.caching import kept
from dance_museum.server.catalogue.facets import FACETS, for_each_facet
from dance_museum.server.catalogue.views import Group, RecordingSummary, View
from dance_museum.server.errors import NotFound
from dance_museum.server.galleries.arranging import arrangement
from dance_museum.server.galleries.collection import Collection, Weighting, collection_version
from dance_museum.server.web.replies import Packed

TreeMethod = Literal["quartets", "dendrogram"]
MapMethod = Literal["mds", "tsne"]
Leaves = Literal["recordings", "performances"]


class Choice(View):
    value: str = Field(description="As the collection's filter of the same name takes it")
    label: str
    other_names: list[str] = Field(default_factory=list)


class Column(View):
    choices: list[Choice] = Field(description="In order of label; periods in order of time")
    codes: list[int] = Field(description="For each recording, its place in `choices`, or -1")


class Exhibits(for_each_facet(Column)):  # type: ignore[misc]
    """Recordings as columns of equal length."""

    ids: list[str]
    titles: list[str]
    synthetic: list[bool]
    estimated: list[bool]
    groups: dict[str, Group] = Field(description="For each of `ids` that stands for a group, that group")
    partners: dict[str, str] = Field(description="For each dancer of a group who is not in `ids`, the one who is")
    placed: list[bool] = Field(description="Put beside its nearest neighbour, until the next full build")
    left_out: int = Field(description="How many public captures are too short or weak to compare, or not yet analysed")


class TreeView(View):
    """A binary tree in preorder: node 0 is the root, and a node is a fork if the next node is its child."""

    parents: list[int] = Field(description="For each node; -1 at the root")
    support: list[float | None] = Field(description="The share of quartets across the edge above each node that agree")
    heights: list[float] = Field(description="The distance across each fork: mean in a dendrogram, else the shortest")
    names: dict[int, str] = Field(description="The forks whose members mostly share a dance, performer or country")
    recordings: Exhibits = Field(description="The leaves, in the order of their nodes")


class MapView(View):
    x: list[float] = Field(description="From -1 to 1, on the same scale as `y`")
    y: list[float]
    recordings: Exhibits


class Separation(View):
    degrees: int = Field(description="The edges between the two leaves")
    shared_branch_size: int = Field(description="The leaves of the smallest branch that holds both")
    first: RecordingSummary
    second: RecordingSummary


_NAMING = ("dance", "country", "performer", "period")


def _exhibits(collection: Collection, ids: list[str], placed: np.ndarray, leaves: Leaves) -> Exhibits:
    collection.reserve()
    shown, table, columns = [collection.shown[id] for id in ids], collection.facets, {}
    rows = table.rows_of(ids)
    for name in FACETS:
        codes = table.codes[name][rows]
        used = np.unique(codes[codes >= 0])
        columns[name] = Column(
            choices=[Choice(**table.choices[name][code]._asdict()) for code in used],
            codes=np.where(codes >= 0, np.searchsorted(used, codes), -1).tolist(),
        )
    for choice in columns["dance"].choices:
        choice.other_names = collection.other_names.get(choice.value, [])
    groups = {each.id: each.group for each in shown if each.group and leaves == "performances"}
    whole: list[Group | RecordingSummary] = [groups.get(each.id, each) for each in shown]
    return Exhibits(
        ids=ids,
        titles=[each.title for each in whole],
        synthetic=[each.synthetic for each in whole],
        estimated=[each.estimated for each in whole],
        groups=groups,
        partners=collection.partners if leaves == "performances" else {},
        placed=placed.tolist(),
        left_out=len(collection.shown) - len(collection.ids) - len(collection.partners),
        **columns,
    )


@kept(collection_version)
def _arranged(collection: Collection, aspect: Weighting, leaves: Leaves) -> Arrangement:
    return arrangement(collection, aspect).with_partners(collection.partners if leaves == "recordings" else {})


def _tree(arranged: Arrangement, method: TreeMethod) -> Tree:
    return arranged.tree if method == "quartets" else arranged.dendrogram


@kept(collection_version)
def newick(collection: Collection, aspect: Weighting, method: TreeMethod, leaves: Leaves) -> Packed:
    def name(recording: RecordingSummary) -> str:
        marks = ",".join(f"{mark}=true" for mark in ("synthetic", "estimated") if getattr(recording, mark))
        return f"{recording.id} [&{marks}]" if marks else recording.id

    collection.reserve()
    arranged = _arranged(collection, aspect, leaves)
    names = [name(collection.shown[id]) for id in arranged.ids]
    return Packed(_tree(arranged, method).newick(names) + "\n", "text/plain")


@kept(collection_version)
def tree_json(collection: Collection, aspect: Weighting, method: TreeMethod, leaves: Leaves) -> Packed:
    arranged = _arranged(collection, aspect, leaves)
    tree = _tree(arranged, method)
    exhibits = _exhibits(collection, [arranged.ids[leaf] for leaf in tree.leaves], arranged.placed[tree.leaves], leaves)
    columns: list[Column] = [getattr(exhibits, name) for name in _NAMING]
    fields = [[column.choices[code].label if code >= 0 else None for code in column.codes] for column in columns]
    view = TreeView(
        parents=tree.parents.tolist(),
        support=np.where(np.isnan(tree.support), np.array(None), tree.support.round(2)).tolist(),
        heights=tree.heights.astype(float).round(3).tolist(),
        names=branch_names(tree, fields),
        recordings=exhibits,
    )
    return Packed(view.model_dump_json())


@kept(collection_version)
def map_json(collection: Collection, aspect: Weighting, method: MapMethod, leaves: Leaves) -> Packed:
    arranged = _arranged(collection, aspect, leaves)
    points = arranged.mds if method == "mds" else arranged.tsne
    if len(points):
        points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    x, y = (points / (np.abs(points).max(initial=0) or 1)).astype(float).round(4).T.tolist()
    view = MapView(x=x, y=y, recordings=_exhibits(collection, arranged.ids, arranged.placed, leaves))
    return Packed(view.model_dump_json())


def separation(
    collection: Collection, aspect: Weighting, method: TreeMethod, leaves: Leaves, first: str, second: str
) -> Separation:
    arranged = _arranged(collection, aspect, leaves)
    ids, tree = arranged.ids, _tree(arranged, method)
    ends = [id if id in ids else collection.partners.get(id, id) for id in (first, second)]
    if not all(id in ids for id in ends):
        raise NotFound("Only published recordings that can be compared are in the tree.")
    path, shown = tree.path(*map(ids.index, ends)), collection.shown
    return Separation(
        degrees=len(path) - 1, shared_branch_size=tree.sizes[min(path)], first=shown[first], second=shown[second]
    )
