"""What a file's path says about it."""

import posixpath
import re
import unicodedata

from dance_museum.motion.formats import FORMATS
from dance_museum.server.catalogue.fields import one_line

CAPTURE_ENDINGS = tuple(ending for format in FORMATS.values() for ending in format.endings)
FILM_ENDINGS = (".mp4", ".mov", ".webm", ".m4v")
#: What a record may have in place of motion, by kind of attachment.
MEDIA_ENDINGS = {
    "image": (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".tif", ".tiff", ".bmp"),
    "audio": (".mp3", ".m4a", ".aac", ".ogg", ".opus", ".flac", ".wav"),
    "notation": (".pdf", ".lbn"),
}
#: The endings that a name without one may mean, the likeliest first.
IMPLIED_ENDINGS = (*CAPTURE_ENDINGS, *FILM_ENDINGS)
#: What operating systems and office programs leave beside people's files. The browser uses this pattern too.
LITTER = r"(^|[/\\])(\.(?!\.?([/\\]|$))|~\$|__MACOSX|([Tt]humbs\.db|[Dd]esktop\.ini)$)"


def parts(path: str) -> list[str]:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).split("/")


def name_key(path: str) -> str:
    return one_line(parts(path)[-1]).casefold()


def is_capture(path: str) -> bool:
    return path.lower().endswith(CAPTURE_ENDINGS)


def is_film(path: str) -> bool:
    return path.lower().endswith(FILM_ENDINGS)


def media_kind(path: str) -> str | None:
    return next((kind for kind, endings in MEDIA_ENDINGS.items() if path.lower().endswith(endings)), None)


def is_litter(path: str) -> bool:
    return re.search(LITTER, path) is not None
