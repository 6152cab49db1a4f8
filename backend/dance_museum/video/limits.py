"""Which files are films, what is refused, and the errors that say so."""

from dataclasses import dataclass

from dance_museum.motion import CaptureError

_MATROSKA = b"\x1a\x45\xdf\xa3"
_QUICKTIME_OPENINGS = (b"moov", b"mdat", b"wide", b"free", b"skip")
#: Photographs and sound come in the same boxes as MP4.
_OTHER_BRANDS = (b"heic", b"heix", b"mif1", b"avif", b"avis", b"crx ", b"M4A ", b"M4B ")


class FilmError(CaptureError):
    """A film is damaged, of a kind that is not read, or past a limit."""


class NoDancer(FilmError):
    """A sound film shows nobody who can be followed."""


@dataclass(frozen=True)
class Limits:
    #: Half an hour of 1080p from a phone, at 17 Mbit/s.
    max_bytes: int = 3_900_000_000
    max_seconds: float = 1800
    #: In one frame.
    max_pixels: int = 4096 * 2304
    #: The most dancers that are kept of a shot.
    max_people: int = 4
    #: With this, only the film's opening is watched.
    first_seconds: float | None = None
    #: A decoder that gives no frames for this long has hung.
    silent_seconds: float = 120

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise FilmError(f"The film is larger than the limit of {self.max_bytes / 10**6:,g} MB.")

    def check_seconds(self, seconds: float) -> None:
        if seconds > self.max_seconds:
            limit = f"{self.max_seconds / 60:g} minutes" if self.max_seconds >= 120 else f"{self.max_seconds:g} seconds"
            raise FilmError(f"The film lasts longer than the limit of {limit}.")

    def check_pixels(self, width: int, height: int) -> None:
        if width * height > self.max_pixels:
            raise FilmError(
                f"The film's picture ({width:,} × {height:,}) is larger than the limit of "
                f"{self.max_pixels / 10**6:.2g} million pixels."
            )


LIMITS = Limits()
VISITOR_LIMITS = Limits(max_bytes=60_000_000, max_seconds=60, max_people=1, first_seconds=6, silent_seconds=20)


def media_type(head: bytes) -> str | None:
    """From a file's first 12 bytes or more. None for anything but MP4, QuickTime and WebM."""
    if head.startswith(_MATROSKA):
        return "video/webm"
    box, brand = head[4:8], head[8:12]
    if box == b"ftyp" and brand not in _OTHER_BRANDS:
        return "video/quicktime" if brand == b"qt  " else "video/mp4"
    # A box begins with its size, which text that happens to hold such a word does not.
    return "video/quicktime" if box in _QUICKTIME_OPENINGS and not head[:4].decode("latin-1").isprintable() else None


def is_film(head: bytes) -> bool:
    return media_type(head) is not None
