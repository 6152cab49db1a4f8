"""The lists that the workshop's pages must agree on with the server."""

from pydantic import Field

from dance_museum.motion import JOINTS
from dance_museum.server.accounts.access import curators_router
from dance_museum.server.catalogue.views import View
from dance_museum.server.curation.importing import paths, sheets

router = curators_router("")


class Vocabulary(View):
    litter: str = Field(
        description="A regular expression, for Python or JavaScript without flags. It is found in the path of a file "
        "that an operating system or office program left behind"
    )
    sheet_endings: list[str] = Field(
        description="In lower case, with the dot. A file with one of these may be a catalogue, so captures that come "
        "with it go through an import, which tells a catalogue from a README.txt"
    )
    capture_endings: list[str] = Field(description="In lower case, with the dot")
    film_endings: list[str]
    joints: list[str] = Field(description="Of the standard body")


@router.get("/curation/vocabulary")
def read_vocabulary() -> Vocabulary:
    """How the museum tells files apart by their names, and the joints that a mapping may name."""
    return Vocabulary(
        litter=paths.LITTER,
        sheet_endings=list(sheets.ENDINGS),
        capture_endings=list(paths.CAPTURE_ENDINGS),
        film_endings=list(paths.FILM_ENDINGS),
        joints=list(JOINTS),
    )
