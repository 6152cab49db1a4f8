"""What each kind of record is called in the vocabularies of others."""

from typing import NamedTuple

from dance_museum.server.catalogue.holdings import Holding


class Kind(NamedTuple):
    #: As in "Waltz on film".
    phrase: str
    dcmi: str
    edm: str
    schema: str
    ris: str
    csl: str


#: By the first thing that a record holds, or None if it holds nothing for visitors.
KINDS: dict[Holding | None, Kind] = {
    "motion": Kind("in 3D", "Dataset", "3D", "Dataset", "DATA", "dataset"),
    "video": Kind("on film", "MovingImage", "VIDEO", "VideoObject", "VIDEO", "motion_picture"),
    "audio": Kind("in sound", "Sound", "SOUND", "AudioObject", "SOUND", "song"),
    "image": Kind("in a photograph", "StillImage", "IMAGE", "ImageObject", "ART", "graphic"),
    "notation": Kind("in notation", "Text", "TEXT", "CreativeWork", "MANSCPT", "manuscript"),
    None: Kind("in the catalogue", "Text", "TEXT", "CreativeWork", "GEN", "document"),
}
