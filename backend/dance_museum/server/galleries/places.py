"""Roughly where each country lies, for putting dances in geographical order."""

import csv
from functools import cache
from importlib.resources import files

import numpy as np
import pycountry

_EARTH_RADIUS_KM = 6371


@cache
def locations() -> dict[str, tuple[float, float]]:
    """Latitude and longitude in degrees by ISO 3166 code: a point well inside the country's main land."""
    _credit, *table = files(__package__).joinpath("places.csv").read_text("utf-8").splitlines()
    codes = {country.numeric: country.alpha_2 for country in pycountry.countries}
    return {
        codes[row["iso_numeric"]]: (float(row["latitude"]), float(row["longitude"])) for row in csv.DictReader(table)
    }


def kilometres(first: str | None, second: str | None) -> float:
    """The great-circle distance between two countries; NaN if either is unknown."""
    (north, east), (other_north, other_east) = (
        np.radians(locations().get(code or "", (np.nan, np.nan))) for code in (first, second)
    )
    across = np.cos(north) * np.cos(other_north) * np.sin((east - other_east) / 2) ** 2
    return float(2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.sin((north - other_north) / 2) ** 2 + across)))
