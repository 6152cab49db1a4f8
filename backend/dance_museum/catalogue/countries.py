"""Matching a typed place to an ISO 3166 country."""

from functools import cache
from typing import NamedTuple

import pycountry

from dance_museum.catalogue.text import fold, search_words

# Everyday names that ISO 3166 does not list.
_EVERYDAY = {"uk": "GB", "great britain": "GB", "russia": "RU", "turkey": "TR", "holland": "NL", "ivory coast": "CI"}


class Country(NamedTuple):
    code: str
    name: str


def _key(text: str) -> str:
    return " ".join(search_words(text.replace(".", "").replace("&", " and "))).removeprefix("the ")


@cache
def _by_spelling() -> dict[str, Country]:
    found = {}
    for entry in pycountry.countries:
        country = Country(entry.alpha_2, getattr(entry, "common_name", entry.name))
        for field in ("alpha_2", "alpha_3", "name", "common_name", "official_name"):
            if spelling := getattr(entry, field, None):
                found[_key(spelling)] = country
    return found | {name: found[code.lower()] for name, code in _EVERYDAY.items()}


def match_country(place: str) -> Country | None:
    """The country by name, code or abbreviation ("Dominican Rep."), or None for a place that is none ("E.U.")."""
    key = _key(place)
    # Transliterated, a short name in another script could pass for a code.
    if len(key) <= 3 and not fold(place).isascii():
        return None
    if key in _by_spelling():
        return _by_spelling()[key]
    if place.endswith(".") and len(key) > 3:
        completions = {country for spelling, country in _by_spelling().items() if spelling.startswith(key)}
        if len(completions) == 1:
            return completions.pop()
    return None


def place_name(place: str) -> str:
    """A country's usual name; any other place as it was typed."""
    country = match_country(place)
    return country.name if country else place
