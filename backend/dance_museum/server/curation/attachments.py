"""Files that go beside a recording."""

from pathlib import PurePosixPath
from typing import Any

from dance_museum.server.curation.originals import Incoming

MAX_ATTACHMENT_BYTES = 2_000_000_000

# Types that a browser plays or shows but cannot run. Every other file, SVG and HTML included, is only a download.
_MEDIA_TYPES = {
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".flac": "audio/flac",
    ".mp4": "video/mp4",
    ".mov": "video/quicktime",
    ".webm": "video/webm",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


def attachment_columns(file: Incoming, kind: str) -> dict[str, Any]:
    """The columns that describe an attached file. With the kind "other", its ending tells sound, video and images."""
    media_type = _MEDIA_TYPES.get(PurePosixPath(file.name).suffix.lower())
    if kind == "other" and media_type:
        kind = media_type.partition("/")[0]
    return file.columns(MAX_ATTACHMENT_BYTES) | {"kind": kind, "media_type": media_type or "application/octet-stream"}
