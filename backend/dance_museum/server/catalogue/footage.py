"""The capture that was estimated from a film. `filming` makes it, and here it is only stored and loaded."""

from zipfile import BadZipFile

from dance_museum import video
from dance_museum.motion import Capture
from dance_museum.server import storage
from dance_museum.server.errors import Refusal

#: What loading a derived file of arrays raises if it is missing, damaged or of another release.
UNUSABLE = (FileNotFoundError, BadZipFile, EOFError, KeyError, ValueError)
_ESTIMATE, _NO_DANCER = "estimate.npz", "no-dancer.txt"


class NotEstimated(Exception):
    """The film has yet to be watched. `Event.FILM` asks for that."""


class NoCapture(Refusal):
    """The film shows no dancer whose motion could be estimated."""


def key(sha256: str, name: str = "") -> str:
    """Where a file made from a film lies. Without a name, the folder of them all."""
    return f"derived/footage/{sha256}/{name}"


def media_type(sha256: str) -> str | None:
    """Of an original that is a film."""
    with storage.open_for_parts(storage.original_key(sha256)) as original:
        return video.media_type(original.read(64))


def is_film(sha256: str) -> bool:
    return media_type(sha256) is not None


def load_capture(sha256: str) -> Capture:
    if storage.exists(key(sha256, _NO_DANCER)):
        raise NoCapture(storage.read(key(sha256, _NO_DANCER)).decode(errors="replace"))
    try:
        return video.load_estimate(storage.read(key(sha256, _ESTIMATE)))
    except UNUSABLE as error:
        raise NotEstimated from error


def save_capture(sha256: str, capture: Capture) -> None:
    storage.write(key(sha256, _ESTIMATE), video.save_estimate(capture))
    storage.remove(key(sha256, _NO_DANCER))


def save_no_capture(sha256: str, reason: str) -> None:
    storage.write(key(sha256, _NO_DANCER), reason.encode())
    storage.remove(key(sha256, _ESTIMATE))
