"""Comparing names the way people mean them."""

import re
import unicodedata

from anyascii import anyascii

# Greek writes the sounds b, d and g with two letters, which transliteration keeps apart: Ζεϊμπέκικο is zeibekiko.
_GREEK_SOUNDS = {"μπ": "b", "ντ": "d", "γκ": "g", "χ": "h"}
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Without letter case, accents or stray spaces, in its own script."""
    return " ".join(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).split())


def search_words(text: str) -> list[str]:
    """The words of a text in lower-case ASCII."""
    return re.findall(r"[a-z0-9]+", anyascii(fold(text)).lower())


def searchable(*texts: str | None) -> str:
    """Every spelling under which these texts should be found."""
    written = fold(" ".join(filter(None, texts)))
    spoken = re.sub("|".join(_GREEK_SOUNDS), lambda letters: _GREEK_SOUNDS[letters[0]], written)
    return " ".join(dict.fromkeys(search_words(written if spoken == written else f"{written} {spoken}")))
