"""One published record with no capture, of each kind."""

from types import SimpleNamespace

from tests.support import media
from tests.support.importing import send

_SHEET = """title,dance,performer,video,image,audio,notation,licence,downloadable
At the feast,Sousta,Performer Zeta,feast.mp4,,tune.mp3,,CC0 1.0,no
The line,Sousta,,,line.jpg; turn.jpg,,,CC0 1.0,no
The tune,Sousta,,,,tune.mp3,,CC0 1.0,no
The steps,Sousta,,,,,steps.pdf,CC0 1.0,yes
"""


def publish_holdings(museum):
    files = {
        "feast.mp4": media.mp4("a"),
        "line.jpg": media.jpeg("b"),
        "turn.jpg": media.saved(media.picture(20), "JPEG"),
        "tune.mp3": media.mp3("c"),
        "steps.pdf": b"%PDF-1.4 steps",
    }
    rows = send(museum, _SHEET, files, name="holdings.csv", publish=True)["rows"]
    museum.work("remove_metadata")
    kinds = ("film", "photographs", "sound", "notation")
    return SimpleNamespace(**{kind: row["recording_id"] for kind, row in zip(kinds, rows, strict=True)})
