"""Matching a typed place to an ISO 3166 country."""

from functools import cache
from typing import NamedTuple

import pycountry

from dance_museum.server.catalogue.text import fold, search_words

# Everyday names that ISO 3166 does not list.
_EVERYDAY = {
    "uk": "GB",
    "britain": "GB",
    "great britain": "GB",
    "russia": "RU",
    "turkey": "TR",
    "holland": "NL",
    "ivory coast": "CI",
    "palestine": "PS",
    "cape verde": "CV",
    "burma": "MM",
    "swaziland": "SZ",
    "east timor": "TL",
    "brunei": "BN",
    "macau": "MO",
    "micronesia": "FM",
    "uae": "AE",
    "drc": "CD",
    "dr congo": "CD",
    "democratic republic of congo": "CD",
    "democratic republic of the congo": "CD",
    "republic of korea": "KR",
}
# Other initials with full stops are seldom the country with that code: "L.A." is not Laos, nor "S.A." Saudi Arabia.
_INITIALS = {"us", "usa", "uk", "gb", "uae", "drc", "nz"}


class Country(NamedTuple):
    code: str
    name: str


def _key(text: str) -> str:
    words = search_words(text.replace(".", "").replace("&", " and "))
    return " ".join("saint" if word == "st" and words[1:] else word for word in words).removeprefix("the ")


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
    # "NA" in a spreadsheet is far more often a blank than Namibia.
    if key == "na" or (len(key) <= 3 and "." in place and key not in _INITIALS):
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
