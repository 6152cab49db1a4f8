"""Reading an OAI-PMH request: its arguments, its dates and its resumption tokens."""

import base64
import re
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter

#: For each verb, its required arguments, its optional ones, and whether a token may replace both.
_VERBS: dict[str, tuple[set[str], set[str], bool]] = {
    "Identify": (set(), set(), False),
    "ListMetadataFormats": (set(), {"identifier"}, False),
    "ListSets": (set(), set(), True),
    "GetRecord": ({"identifier", "metadataPrefix"}, set(), False),
    "ListIdentifiers": ({"metadataPrefix"}, {"from", "until", "set"}, True),
    "ListRecords": ({"metadataPrefix"}, {"from", "until", "set"}, True),
}
_WORD = r"[A-Za-z0-9\-_.!~*'()]+"
_URI_PART = r"(?:[A-Za-z0-9\-_.!~*'();/?:@&=+$,]|%[0-9A-Fa-f]{2})*"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)?"
#: A reply repeats the arguments, so each must be of the type that the protocol's schema gives it.
_SYNTAX = {
    "identifier": rf"(?:[A-Za-z][A-Za-z0-9+.-]*:(?!//)|https?://[A-Za-z0-9.-]+(?::[0-9]{{1,5}})?/){_URI_PART}|{_WORD}",
    "metadataPrefix": _WORD,
    "set": rf"{_WORD}(:{_WORD})*",
    "from": _DATE,
    "until": _DATE,
    "resumptionToken": r"(?s).+",
}
MAX_ARGUMENT_LENGTH = 4000


class ProtocolError(Exception):
    """One of OAI-PMH's own errors, which is sent as XML with status 200."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def checked(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """The arguments by name, or badVerb or badArgument."""
    verbs = [value for name, value in pairs if name == "verb"]
    if len(verbs) != 1 or verbs[0] not in _VERBS:
        raise ProtocolError("badVerb", f"Give one verb: {', '.join(_VERBS)}.")
    arguments = dict(pairs)
    required, optional, resumable = _VERBS[verbs[0]]
    if resumable and "resumptionToken" in arguments:
        required, optional = {"resumptionToken"}, set()
    given = arguments.keys() - {"verb"}
    if len(arguments) < len(pairs):
        raise ProtocolError("badArgument", "An argument is repeated.")
    if missing := required - given:
        raise ProtocolError("badArgument", f"{verbs[0]} needs {' and '.join(sorted(missing))}.")
    if unknown := given - required - optional:
        raise ProtocolError("badArgument", f"This request does not take {min(unknown)[:100]!r}.")
    for name in sorted(given):
        if len(arguments[name]) > MAX_ARGUMENT_LENGTH or not re.fullmatch(_SYNTAX[name], arguments[name]):
            hint = " Write 2024-05-31 or 2024-05-31T18:30:00Z." if name in ("from", "until") else ""
            raise ProtocolError("badArgument", f"The value of {name} is not well formed.{hint}")
    bounds(arguments.get("from", ""), arguments.get("until", ""))
    return arguments


def bounds(start: str, end: str) -> tuple[datetime | None, datetime | None]:
    """The first and last instants that `from` and `until` include."""
    if start and end and len(start) != len(end):
        raise ProtocolError("badArgument", "Give from and until both as days, or both to the second.")
    if start and end and start > end:
        raise ProtocolError("badArgument", "from is later than until.")
    first = _instant(start, "T00:00:00Z") if start else None
    return first, _instant(end, "T23:59:59Z").replace(microsecond=999_999) if end else None


def _instant(text: str, time_of_day: str) -> datetime:
    try:
        return datetime.strptime(text if "T" in text else text + time_of_day, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=UTC)
    except ValueError:
        raise ProtocolError("badArgument", f"There is no such date as {text}.") from None


Count = Annotated[int, Field(ge=0, lt=2**31)]
Printable = Annotated[str, Field(pattern=r"^[ -~]*$")]


class Position(NamedTuple):
    """A list and a place in it. A token holds all of this, so it never expires and the server keeps nothing."""

    prefix: Printable
    set: Printable
    start: Printable
    end: Printable
    revision: Count = 0
    id: Printable = ""
    sent: Count = 0
    size: Count = 0

    def token(self) -> str:
        # Some harvesters put a token into an address without quoting it, so it has no padding.
        return base64.urlsafe_b64encode(_POSITION.dump_json(self)).decode().rstrip("=")

    @staticmethod
    def of_token(token: str) -> "Position":
        try:
            position = _POSITION.validate_json(base64.urlsafe_b64decode(token + "=="))
            bounds(position.start, position.end)
        except (ValueError, ProtocolError):
            raise ProtocolError("badResumptionToken", "This token is not from this repository.") from None
        return position


_POSITION = TypeAdapter(Position)
