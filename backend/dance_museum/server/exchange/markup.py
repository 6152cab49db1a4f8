"""XML, and the tags of a page's head, written as text. Content and attribute values are always escaped."""

import re
from collections.abc import Iterable, Mapping
from html import escape

from fastapi import Response

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Attributes = Mapping[str, str] | None


def escaped(text: str) -> str:
    """Without the characters that XML 1.0 forbids."""
    return escape(_FORBIDDEN.sub("", text))


def _opening(name: str, attributes: Attributes) -> str:
    if not attributes:
        return name
    return name + "".join([f' {key}="{escaped(value)}"' for key, value in attributes.items()])


def empty(name: str, attributes: Attributes) -> str:
    return f"<{_opening(name, attributes)}/>"


def leaf(name: str, text: str, attributes: Attributes = None) -> str:
    return f"<{_opening(name, attributes)}>{escaped(text)}</{name}>"


def leaves(name: str, *texts: str | None) -> str:
    """One element for each text that is not blank."""
    return "".join([f"<{name}>{escaped(text)}</{name}>" for text in texts if text])


def branch(name: str, children: Iterable[str], attributes: Attributes = None) -> str:
    """An element round `children`, which are markup already."""
    return f"<{_opening(name, attributes)}>{''.join(children)}</{name}>"


def xml_reply(root: str) -> Response:
    return Response(f'<?xml version="1.0" encoding="UTF-8"?>\n{root}', media_type="text/xml")
