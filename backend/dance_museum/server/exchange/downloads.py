"""A recording's motion as a file, within its rights."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from dance_museum.figure.gltf import animated_glb
from dance_museum.motion import Body, write_bvh
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.originals import original_withheld, source_file
from dance_museum.server.catalogue.provenance import mark_of, marked_title
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import original_name, shown_title
from dance_museum.server.catalogue.visibility import CurrentViewer, DownloadableRecording
from dance_museum.server.errors import Forbidden, NotFound
from dance_museum.server.exchange.records import BVH, GLB, address
from dance_museum.server.web.dependencies import Database, count_costly
from dance_museum.server.web.replies import attachment, binary, ranged

#: Up to this length a file is quick enough to write that it counts as ordinary reading.
BRIEF_SECONDS = 300

Ending = Annotated[str, Path(description="Its format's, as in the recording's `downloads`", examples=["bvh"])]

router = APIRouter(tags=["downloads"])


def named(recording: Recording, ending: str) -> dict[str, str]:
    """Headers that name a download by its id: the uploaded file's name is private, and BVH has no place for a mark."""
    mark = mark_of(recording)
    return attachment(f"{recording.id}-{mark.word}-{ending}" if mark else f"{recording.id}-{ending}")


def _body(request: Request, recording: Recording) -> Body:
    if recording.duration > BRIEF_SECONDS:
        count_costly(request)
    return load_body(recording.id, recording.body_hash)


@router.get("/recordings/{id}/original.{ending}", **ranged("application/octet-stream"))
def download_original(
    session: Database, request: Request, recording: DownloadableRecording, viewer: CurrentViewer, ending: Ending
) -> Response:
    """The uploaded file, byte for byte. Its ETag is its SHA-256.

    It is given only if nothing about it is withheld: no trim, no pseudonym, and no dancer under other rights.
    """
    if not viewer.curator and original_withheld(session, recording):
        raise Forbidden("The original file holds more than these rights cover. The standard body can be downloaded.")
    if (name := original_name(recording)) != f"original.{ending}":
        raise NotFound(f"This recording's original is {name}." if name else "This recording's original is no capture.")
    return source_file(request, recording, named(recording, name))


@router.get("/recordings/{id}/standard.bvh", **binary(BVH))
def download_standard_body(request: Request, recording: DownloadableRecording) -> Response:
    """This dancer on the standard body: 24 fps, centimetres, +Y up, with a T-pose as the zero pose."""
    return Response(write_bvh(_body(request, recording)), media_type=BVH, headers=named(recording, "standard.bvh"))


@router.get("/recordings/{id}/figure.glb", **binary(GLB))
def download_figure(request: Request, recording: DownloadableRecording) -> Response:
    """The sculpted figure with its skeleton and animation, as binary glTF 2.0. Licence and credit are in the file."""
    terms = (recording.licence, recording.credit, recording.community_notice, address(f"/recordings/{recording.id}"))
    title = marked_title(shown_title(recording), recording)
    figure = animated_glb(_body(request, recording), title, "\n".join(filter(None, terms)))
    return Response(figure, media_type=GLB, headers=named(recording, "figure.glb"))
