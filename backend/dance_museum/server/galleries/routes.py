from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse

from dance_museum.server.catalogue.filters import Filtered
from dance_museum.server.catalogue.visibility import SeenRecording, find_moving
from dance_museum.server.errors import Conflict
from dance_museum.server.galleries import trees
from dance_museum.server.galleries.collection import Collection, Weighting, current_collection
from dance_museum.server.galleries.films.casting import Order, cast_of
from dance_museum.server.galleries.films.cutting import stored_film
from dance_museum.server.galleries.films.views import FilmView, film_view
from dance_museum.server.galleries.lineage import Lineage, Shared, lineage_json
from dance_museum.server.galleries.neighbours import NeighbourMap, neighbour_map
from dance_museum.server.galleries.trees import Leaves, MapMethod, MapView, Separation, TreeMethod, TreeView
from dance_museum.server.web.dependencies import Database, count_costly
from dance_museum.server.web.replies import binary

router = APIRouter(tags=["galleries"])


def _collection(session: Database) -> Collection:
    return current_collection(session)


Current = Annotated[Collection, Depends(_collection)]
Leaf = Annotated[
    Leaves, Query(description="A group is placed as one. Either its dancers are all there, or one stands for them")
]


@router.get("/tree", response_model=TreeView)
def get_tree(
    request: Request,
    collection: Current,
    aspect: Weighting = "both",
    method: TreeMethod = "quartets",
    leaves: Leaf = "recordings",
) -> Response:
    """The categorization tree of the public recordings, or their average-linkage dendrogram."""
    return trees.tree_json(collection, aspect, method, leaves).reply(request)


@router.get("/tree.nwk", response_class=PlainTextResponse)
def get_newick(
    request: Request,
    collection: Current,
    aspect: Weighting = "both",
    method: TreeMethod = "quartets",
    leaves: Leaf = "recordings",
) -> Response:
    """The same tree in Newick. Leaves are named by recording id, and forks by their quartet support.

    A generated dance's leaf is followed by the comment `[&synthetic=true]`, and one that was estimated from video
    by `[&estimated=true]`.
    """
    return trees.newick(collection, aspect, method, leaves).reply(request)


@router.get("/tree/separation")
def get_separation(
    session: Database,
    collection: Current,
    a: str,
    b: str,
    aspect: Weighting = "both",
    method: TreeMethod = "quartets",
    leaves: Leaf = "recordings",
) -> Separation:
    """The degrees of separation between two recordings."""
    first, second = (find_moving(session, id).id for id in (a, b))
    return trees.separation(collection, aspect, method, leaves, first, second)


@router.get("/map", response_model=MapView)
def get_map(
    request: Request,
    collection: Current,
    aspect: Weighting = "both",
    method: MapMethod = "mds",
    leaves: Leaf = "recordings",
) -> Response:
    """The public recordings on a plane, by multidimensional scaling or t-SNE."""
    return trees.map_json(collection, aspect, method, leaves).reply(request)


@router.get("/recordings/{id}/neighbours")
def get_neighbour_map(
    session: Database, recording: SeenRecording, filters: Filtered, limit: Annotated[int, Query(ge=1, le=100)] = 40
) -> NeighbourMap:
    """The dots of the radial map around a recording."""
    return neighbour_map(session, recording, filters, limit)


@router.get("/lineage", response_model=Lineage)
def get_lineage(
    request: Request,
    collection: Current,
    same: Annotated[list[Shared], Query(default_factory=list, description="Link only what is known to share these")],
    closest: Annotated[int, Query(ge=1, le=10, description="The most links that each dance asks for")] = 3,
    aspect: Weighting = "both",
) -> Response:
    """Resemblances between dances, as parents, children and siblings by their first known dates."""
    return lineage_json(collection, aspect, frozenset(same), closest).reply(request)


@router.get("/dances/{id}/film", dependencies=[Depends(count_costly)])
def get_film(session: Database, collection: Current, id: str, order: Order = "chronological") -> FilmView:
    """One figure dancing from this dance through later, or ever more distant, dances that resemble it."""
    cast = cast_of(collection, id, order)
    return film_view(cast, stored_film(session, collection, cast))


@router.get("/dances/{id}/film/motion", dependencies=[Depends(count_costly)], **binary("application/octet-stream"))
def get_film_motion(
    session: Database,
    collection: Current,
    id: str,
    order: Order = "chronological",
    cut: Annotated[str | None, Query(description="From `motion_url`, so that motion and captions agree")] = None,
) -> Response:
    """The film in the player's compact format."""
    film = stored_film(session, collection, cast_of(collection, id, order))
    if cut not in (None, film.cut):
        raise Conflict("The collection has changed since this film was made. Please load it again.")
    return Response(film.motion, media_type="application/octet-stream")
