"""A recording's motion as a file, within its rights."""

from fastapi import APIRouter, Request, Response

from dance_museum.figure.gltf import animated_glb
from dance_museum.motion import Body, write_bvh
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.originals import original_withheld, source_file
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import shown_title
from dance_museum.server.catalogue.visibility import CurrentViewer, DownloadableRecording
from dance_museum.server.errors import Forbidden
from dance_museum.server.exchange.records import address, marked_title
from dance_museum.server.web.dependencies import Database, count_costly
from dance_museum.server.web.replies import attachment, binary, ranged

BVH, GLB = "text/x-bvh", "model/gltf-binary"
#: Up to this length a file is quick enough to write that it counts as ordinary reading.
BRIEF_SECONDS = 300

router = APIRouter(tags=["downloads"])


def named(recording: Recording, ending: str) -> dict[str, str]:
    """Headers that name a download by its id: the uploaded file's name is private, and BVH has no place for a mark."""
    return attachment(f"{recording.id}-{'synthetic-' if recording.synthetic else ''}{ending}")


def _body(request: Request, recording: Recording) -> Body:
    if recording.duration > BRIEF_SECONDS:
        count_costly(request)
    return load_body(recording.id, recording.body_hash)


@router.get("/recordings/{id}/original.bvh", **ranged("application/octet-stream"))
def download_original(
    session: Database, request: Request, recording: DownloadableRecording, viewer: CurrentViewer
) -> Response:
    """The uploaded file, byte for byte. Its ETag is its SHA-256.

    It is given only if nothing about it is withheld: no trim, no pseudonym, and no dancer under other rights.
    """
    if not viewer.curator and original_withheld(session, recording):
        raise Forbidden("The original file holds more than these rights cover. The standard body can be downloaded.")
    return source_file(request, recording, named(recording, "original.bvh"))


@router.get("/recordings/{id}/standard.bvh", **binary(BVH))
def download_standard_body(request: Request, recording: DownloadableRecording) -> Response:
    """This dancer on the standard body: 24 fps, centimetres, +Y up, with a T-pose as the zero pose."""
    return Response(write_bvh(_body(request, recording)), media_type=BVH, headers=named(recording, "standard.bvh"))


@router.get("/recordings/{id}/figure.glb", **binary(GLB))
def download_figure(request: Request, recording: DownloadableRecording) -> Response:
    """The sculpted figure with its skeleton and animation, as binary glTF 2.0. Licence and credit are in the file."""
    terms = (recording.licence, recording.credit, recording.community_notice, address(f"/recordings/{recording.id}"))
    title = marked_title(shown_title(recording), recording.synthetic)
    figure = animated_glb(_body(request, recording), title, "\n".join(filter(None, terms)))
    return Response(figure, media_type=GLB, headers=named(recording, "figure.glb"))
