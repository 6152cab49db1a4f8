"""Roughly where each country lies, for putting dances in geographical order."""

import csv
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

import numpy as np

_EARTH_RADIUS_KM = 6371


@cache
def locations() -> dict[str, tuple[float, float]]:
    """Latitude and longitude in degrees by ISO 3166 code: the median of the country's cities in the tz database."""
    cities = defaultdict(list)
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    for code, place, *_ in csv.reader((line for line in lines if not line.startswith("#")), delimiter="\t"):
        parts = re.findall(r"([+-])(\d+)", place)
        cities[code].append(
            [
                int(f"{sign}1") * (int(digits[:width]) + int(digits[width : width + 2]) / 60)
                for (sign, digits), width in zip(parts, (2, 3), strict=True)
            ]
        )
    return {code: tuple(np.median(places, axis=0).round(1).tolist()) for code, places in cities.items()}


def kilometres(first: str | None, second: str | None) -> float:
    """The great-circle distance between two countries; NaN if either is unknown."""
    (north, east), (other_north, other_east) = (
        np.radians(locations().get(code or "", (np.nan, np.nan))) for code in (first, second)
    )
    across = np.cos(north) * np.cos(other_north) * np.sin((east - other_east) / 2) ** 2
    return float(2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.sin((north - other_north) / 2) ** 2 + across)))
