"""What a file's path says about it."""

import posixpath
import re
import unicodedata

from dance_museum.server.catalogue.fields import one_line

CAPTURE_ENDINGS = (".bvh",)
#: What operating systems and office programs leave beside people's files. The browser uses this pattern too.
LITTER = r"(^|[/\\])(\.(?!\.?([/\\]|$))|~\$|__MACOSX|([Tt]humbs\.db|[Dd]esktop\.ini)$)"


def parts(path: str) -> list[str]:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).split("/")


def name_key(path: str) -> str:
    return one_line(parts(path)[-1]).casefold()


def is_capture(path: str) -> bool:
    return path.lower().endswith(CAPTURE_ENDINGS)


def is_litter(path: str) -> bool:
    return re.search(LITTER, path) is not None
