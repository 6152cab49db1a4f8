"""The catalogue's columns: which field each one is, and how its value is written in a cell."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from pydantic import ValidationError

from dance_museum.server.catalogue.tables import Attachment, Dance, Performance, Performer, Record, Recording, Rig
from dance_museum.server.catalogue.text import fold
from dance_museum.server.curation.editing import FIELDS, LINKS, defaults
from dance_museum.server.errors import Refusal

#: Except in an exported sheet, a blank cell leaves a field as it is. This word empties it.
CLEAR = "(clear)"

# Where two records have a field of one name, these take the record's name in front.
_PREFIXED: dict[type[Record], set[str]] = {
    Dance: {"description", "costume", "music", "formation"},
    Performer: {"gender"},
    Rig: set(FIELDS[Rig].model_fields),
}
_FIRST = ("identifier", "title", "dance", "performer", "formation", "country", "region", "first_known", "performance")
_OTHER_HEADINGS = {
    "filename": "file",
    "file_name": "file",
    "license": "licence",
    "fps": "frame_rate",
    "age": "performer_age",
    "height": "height_cm",
    "weight": "weight_kg",
    "capture_rig": "rig",
    "sound": "audio",
    "sound_offset": "audio_offset",
    "images": "image",
    "videos": "video",
}
_NUMBERS = {"height_cm", "weight_kg", "performer_age", "frame_rate", "trim_start", "trim_end", "starts_at"}
_NOT_GIVEN = {"n/a", "na", "-", "–", "—", "?", "null", "none", "unknown"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)")


@dataclass(frozen=True)
class Column:
    kind: type[Record]
    field: str


@dataclass(frozen=True)
class Attached:
    """A file that a row names to go beside its recording."""

    kind: str
    written: str
    offset: float | None
    private: bool


def _heading(kind: type[Record], field: str) -> str:
    noun = kind.__name__.lower()
    return noun if field == "name" else f"{noun}_{field}" if field in _PREFIXED.get(kind, ()) else field


_ALL = {
    _heading(kind, field): Column(kind, field)
    for kind in (Recording, Dance, Performer, Performance, Rig)
    for field in FIELDS[kind].model_fields
    if field not in LINKS
}
COLUMNS = {heading: _ALL[heading] for heading in (*_FIRST, *_ALL)}
HEADINGS = {column: heading for heading, column in COLUMNS.items()}
#: Columns that say which recording a row is, and when an exported sheet was made.
KEYS = ("file", "take", "dancer", "id", "exported")
#: For each kind of attachment, the column that lists its files, and the one that lists their offsets.
ATTACHED = {kind: kind for kind in ("audio", "video", "image", "notation", "facial_capture")} | {"other": "other_files"}
#: The kinds that can be a record by themselves. Few records share a film, and many their music.
TELLING = ("video", "image", "notation", "audio")
OFFSETS = {kind: f"{kind}_offset" for kind in ("audio", "video", "facial_capture")}
#: The column that names those of a row's attachments which visitors do not get, besides its `other_files`.
PRIVATE = "private_files"
BESIDE = (*ATTACHED.values(), *OFFSETS.values(), PRIVATE)

_BY_SPELLING = {
    spelling.replace("_", ""): heading
    for spelling, heading in (
        {f"{column.kind.__name__.lower()}_{column.field}": heading for heading, column in COLUMNS.items()}
        | _OTHER_HEADINGS
        | {heading: heading for heading in (*KEYS, *COLUMNS, *BESIDE)}
    ).items()
}

Values = dict[type[Record], dict[str, Any]]


def known_heading(text: str) -> str | None:
    """The column that a heading means, in any letter case or spacing: "First known", "Height (cm)"."""
    return _BY_SPELLING.get(re.sub(r"[\W_]", "", fold(text[:100])))


def heading_of(kind: type[Record], field: str) -> str:
    """The column that sets a field. For an attachment, `field` may be its kind."""
    if kind is Attachment and field in ATTACHED:
        return ATTACHED[field]
    return HEADINGS.get(Column(kind, field), "file" if field == "sha256" else field.removesuffix("_id"))


def parse(cells: Mapping[str, str], exported: Collection[str] = ()) -> Values:
    """The checked values that a row's filled cells give each record.

    A text in one of the columns that are still as `exported` is the museum's own, and means nothing but itself.
    """
    typed: Values = {column.kind: {} for column in COLUMNS.values()}
    for heading, text in cells.items():
        if column := COLUMNS.get(heading):
            try:
                is_text = isinstance(defaults(column.kind)[column.field], str) or heading == "identifier"
                if is_text and heading in exported:
                    typed[column.kind][column.field] = text
                elif isinstance(defaults(column.kind)[column.field], str) or fold(text) not in _NOT_GIVEN:
                    typed[column.kind][column.field] = _value(column, text)
            except (ValueError, csv.Error) as error:
                raise Refusal(f"{heading}: {error}.") from None
    for kind, values in typed.items():
        try:
            typed[kind] = FIELDS[kind](**values).model_dump(include=set(values)) if values else {}
        except ValidationError as error:
            fault = error.errors()[0]
            heading = HEADINGS[Column(kind, str(fault["loc"][0]))]
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "It should")
            raise Refusal(f"{heading} is “{cells[heading][:80]}”. {reason}.") from None
    return typed


def attached(cells: Mapping[str, str]) -> list[Attached]:
    """The files that a row attaches. One offset serves all the files of its column; several go with them in order."""
    found, private = [], {_file_name(name) for name in _given_items(cells.get(PRIVATE, ""))}
    for kind, heading in ATTACHED.items():
        if heading not in cells and OFFSETS.get(kind) not in cells:
            continue
        try:
            names, written = (_given_items(cells.get(column, "")) for column in (heading, OFFSETS.get(kind, "")))
            offsets: list[Any] = [_number(offset) for offset in written] or [None]
            if any(name.lower() == CLEAR or "://" in name for name in names):
                raise ValueError("it should name files. Addresses are not fetched, and an import removes no attachment")
            if written and not (names and len(offsets) in (1, len(names))):
                raise ValueError(f"it names {len(names)} files, and {OFFSETS[kind]} has {len(offsets)} numbers")
            if not all(abs(offset or 0) <= 86_400 for offset in offsets):
                raise ValueError("an offset should be at most a day, in seconds")
        except (ValueError, csv.Error) as error:
            raise Refusal(f"{heading}: {error}.") from None
        found += [
            Attached(kind, name, offset, kind == "other" or _file_name(name) in private)
            for name, offset in zip(names, cycle(offsets))
        ]
    # A misspelt name here would leave its file public.
    if unknown := private - {_file_name(each.written) for each in found}:
        raise Refusal(f"{PRIVATE} names “{min(unknown)[:80]}”, which the row does not attach.")
    return found


def with_attached(cells: Mapping[str, str], kind: str, name: str) -> dict[str, str]:
    """The cells with one more file, ahead of the others of its kind."""
    others = [each for each in _given_items(cells.get(ATTACHED[kind], "")) if each != name]
    return {**cells, ATTACHED[kind]: cell([name, *others])}


def _file_name(written: str) -> str:
    return fold(re.split(r"[/\\]", written)[-1])


def _given_items(text: str) -> list[str]:
    return [] if fold(text) in _NOT_GIVEN else _items(text)


def _value(column: Column, text: str) -> Any:
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise ValueError(f"the cell holds the spreadsheet error {text}")
    if text.lower() == CLEAR:
        return defaults(column.kind)[column.field]
    match column.field:
        case field if field in _NUMBERS:
            return _number(text, may_be_thousands=field == "frame_rate")
        case "residences" | "teachers":
            return _items(text)
        case "other_names":
            names = [re.fullmatch(r"(?:([a-z]{2,3}(?:-\w+)*|): +)?(.*)", item, re.S) for item in _items(text)]
            return [{"language": name[1] or "", "name": name[2]} for name in names if name]
        case "experience":
            return {genre: _number(years) for genre, years in (_pair(item, "salsa=5", True) for item in _items(text))}
        case "joints":
            return dict(_pair(item, "left_wrist=LeftHand", False) for item in _items(text))
    return text


def _number(text: str, may_be_thousands: bool = False) -> float:
    digits = re.sub(r"\s*(fps|hz|cm|kg|s|years?)$|(?<=\d) (?=\d{3}\b)", "", fold(text))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) or (may_be_thousands and re.fullmatch(r"[12]\.\d{3}", digits)):
        whole, rest = re.split("[.,]", digits)
        raise ValueError(f"“{text}” could be {whole}{rest} or {float(f'{whole}.{rest}'):g}; write one of those")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        raise ValueError(f"“{text[:80]}” is not a number") from None


def _items(text: str) -> list[str]:
    lines = csv.reader(text.splitlines(), delimiter=";", skipinitialspace=True)
    return [item.strip() for line in lines for item in line if item.strip()]


def _pair(item: str, example: str, at_last_sign: bool) -> tuple[str, str]:
    left, sign, right = item.rpartition("=") if at_last_sign else item.partition("=")
    if not sign:
        raise ValueError(f"“{item[:80]}” should look like {example}")
    return left.strip(), right.strip()


def cell(value: Any) -> str:
    """A field's value as `parse` reads it."""
    match value:
        case str():
            return value
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return repr(value).removesuffix(".0")
        case dict() if value:
            return cell([f"{key}={cell(item)}" for key, item in value.items()])
        case list() if value:
            text = io.StringIO()
            csv.writer(text, delimiter=";", lineterminator="").writerow(map(_item, value))
            return text.getvalue()
    return ""


def _item(item: str | dict[str, str]) -> str:
    if isinstance(item, str):
        return item
    return f"{item['language']}: {item['name']}" if item["language"] or ": " in item["name"] else item["name"]
