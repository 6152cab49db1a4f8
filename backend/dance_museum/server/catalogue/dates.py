"""Year bounds of dates as people write them. Years BC are negative, and the 16th century is 1500 to 1599."""

import re
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from dance_museum.server.catalogue.text import fold

#: How many years "circa" adds on each side of a single year.
CIRCA = 5

_ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
).split()
_TERM = re.compile(
    r"(?P<circa>(?:c|ca|circa|about|around|approx|approximately|~) ?)?(?:the )?"
    r"(?:(?P<part>early|mid|middle|late|beginning|end|[12](?:st|nd|th) half) (?:of )?(?:the )?)?(?P<anno>ad )?"
    r"(?P<number>\d{1,5})(?P<ordinal>st|nd|rd|th)?(?P<decade>s)?"
    r"(?P<century> ?(?:century|centuries|cent|c))?(?: ?(?P<era>bce?|ad|ce))?(?P<doubt> ?\?)?"
)
#: The sixths of a century or decade that each word covers.
_SIXTHS = {
    **dict.fromkeys(("early", "beginning"), (0, 2)),
    **dict.fromkeys(("mid", "middle"), (2, 4)),
    **dict.fromkeys(("late", "end"), (4, 6)),
    "1": (0, 3),
    "2": (3, 6),
}
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split()  # noqa: SIM905


class Years(NamedTuple):
    """Inclusive bounds. None is an open or unknown end."""

    first: int | None = None
    last: int | None = None

    @property
    def century(self) -> int | None:
        """The century of the middle year: 16 for 1550, -5 for 450 BC."""
        known = [year for year in self if year is not None]
        if not known:
            return None
        middle = sum(known) // len(known)
        return middle // 100 + 1 if middle >= 0 else middle // 100


@lru_cache(4096)
def year_bounds(wording: str) -> Years:
    """Wording that names no years ("time immemorial") has none. A range that runs backwards is a ValueError."""
    text = _plain(wording)
    if limit := re.fullmatch(r"(?:(before|by|until|pre)|after|since|from|post)[ -](.+)", text):
        years = _period(limit[2])
        if years and limit[1]:
            return Years(None, years.last if limit[1] in ("by", "until") else years.first)
        if years:
            return Years(years.first, None)
    years = _period(text) or _range(text) or _calendar_date(wording) or Years()
    if years.first is not None and years.last is not None and years.first > years.last:
        raise ValueError(f"“{wording}” ends before it begins")
    return years


def _plain(wording: str) -> str:
    """In lower case, with numbers as digits, and without marks and words that do not change the years."""
    # A full stop between digits stays, or 1.5.98 would be the year 1598.
    text = re.sub(r"['’`\[\]()]|\.(?!\d)|(?<!\d)\.", "", fold(wording))
    text = re.sub(r"^(spring|summer|autumn|fall|winter),? (of )?", "", text)
    text = re.sub("|".join(reversed(_ORDINALS)), lambda word: f"{_ORDINALS.index(word[0]) + 1}th", text)
    text = re.sub(rf"\b({'|'.join(_ROMAN)})(?:th)?\b", lambda word: f"{_ROMAN.index(word[1]) + 1}th", text)
    text = re.sub(r"\b(early|mid|late)-|(?<=\d\w\w)-(?=cent)", lambda found: f"{found[1] or ''} ", text)
    text = re.sub(r"(.+) (approx|approximately|circa)$", r"c \1", text)
    return re.sub(
        r"(.+) or (earlier|later)$", lambda found: f"{'by' if found[2] == 'earlier' else 'since'} {found[1]}", text
    )


def _period(text: str) -> Years | None:
    term = _TERM.fullmatch(text)
    return _span(term.groupdict()) if term else None


def _span(term: dict[str, str | None]) -> Years | None:
    number, before_christ = int(term["number"] or 0), (term["era"] or "").startswith("bc")
    if term["century"] and 1 <= number <= (99 if before_christ else 21):
        first, length = (-100 * number if before_christ else 100 * (number - 1)), 100
    elif term["century"] or term["ordinal"] or not (term["era"] or term["anno"] or 100 <= number <= 2200):
        return None
    elif term["decade"] and number % 100 == 0 and not before_christ and (number < 1900 + bool(term["part"])):
        # "The 1800s" and "the late 1900s" are centuries, but "the 1900s" comes before "the 1910s".
        first, length = number, 100
    elif term["decade"]:
        first, length = (-number - 9 if before_christ else number), 10
    else:
        year, doubt = -number if before_christ else number, CIRCA if term["circa"] or term["doubt"] else 0
        return Years(year - doubt, year + doubt)
    part = term["part"] or ""
    start, end = _SIXTHS.get(part[0] if part.endswith("half") else part, (0, 6))
    return Years(first + length * start // 6, first + length * end // 6 - 1)


def _range(text: str) -> Years | None:
    sides = re.fullmatch(r"(?:between |from )?(.+?) ?(?:[-–—/]|\bto\b|\band\b|\bor\b) ?(.*)", text)
    if not sides or not (left := _TERM.fullmatch(sides[1])):
        return None
    start = left.groupdict()
    if sides[2] in ("", "present", "today", "now"):
        since = _span(start)
        return since and Years(since.first, None)
    if not (right := _TERM.fullmatch(sides[2])):
        return None
    end = right.groupdict()
    # "16th-17th century" and "500-400 BC" name their unit and era once.
    start["era"] = start["era"] or end["era"]
    if len(left["number"]) <= 2:
        start["century"] = start["century"] or end["century"]
    elif len(right["number"]) == 2 and not (end["era"] or end["century"]):
        # "1914-18" and "2005-06" are ranges, and "1998-03" and "2003-11" months.
        end["number"] = left["number"][:-2] + right["number"]
        years = int(end["number"] or 0) - int(left["number"])
        if int(right["number"]) <= 12 and (years <= 0 or (years > 1 and re.fullmatch(r"20\d\d-\d\d", text))):
            return None
    begins, ends = _span(start), _span(end)
    return Years(begins.first, ends.last) if begins and ends else None


def _calendar_date(wording: str) -> Years | None:
    """Only the year is used, so the order of day and month does not matter."""
    try:
        year = parser.parse(wording, ignoretz=True).year
    except (ValueError, OverflowError):
        return None
    return Years(year, year) if f"{year:04}" in wording and year >= 100 else None
