import csv

import pytest

from dance_museum.server.catalogue.countries import match_country, place_name
from dance_museum.server.catalogue.dates import year_bounds


@pytest.mark.parametrize(
    ("wording", "first", "last"),
    [
        ("1969", 1969, 1969),
        ("1880's", 1880, 1889),
        ("1880’s", 1880, 1889),
        ("the 1970s", 1970, 1979),
        ("late 1920s", 1926, 1929),
        ("c. 1969", 1964, 1974),
        ("Circa 1900", 1895, 1905),
        ("16th century", 1500, 1599),
        ("Sixteenth Century", 1500, 1599),
        ("twenty-first century", 2000, 2099),
        ("mid-19th c.", 1833, 1865),
        ("19th-century", 1800, 1899),
        ("5th century BC", -500, -401),
        ("5th c. B.C.E.", -500, -401),
        ("AD 79", 79, 79),
        ("500-400 BC", -500, -400),
        ("1900–1950", 1900, 1950),
        ("1914-18", 1914, 1918),
        ("1920s to 1940s", 1920, 1949),
        ("between 1850 and 1870", 1850, 1870),
        ("16th-17th centuries", 1500, 1699),
        ("late 19th - early 20th century", 1866, 1932),
        ("1st century BC to 2nd century AD", -100, 199),
        ("before 1900", None, 1900),
        ("19th century or earlier", None, 1899),
        ("1900/", 1900, None),
        ("since the 1950s", 1950, None),
        ("1998-03", 1998, 1998),
        ("1998-03-12", 1998, 1998),
        ("01/02/2024", 2024, 2024),
        ("12.03.1998", 1998, 1998),
        ("March 12, 1998", 1998, 1998),
        ("3/4/98", None, None),
        ("1.5.98", None, None),
        ("c.1969", 1964, 1974),
        ("2003-11", 2003, 2003),
        ("2005-06", 2005, 2006),
        ("1900's", 1900, 1909),
        ("the 1800s", 1800, 1899),
        ("late 1800s", 1866, 1899),
        ("early 1900s", 1900, 1932),
        ("second half of the 19th century", 1850, 1899),
        ("end of the 18th century", 1766, 1799),
        ("XIX century", 1800, 1899),
        ("Summer 1998", 1998, 1998),
        ("[1969?]", 1964, 1974),
        ("1969 (approx.)", 1964, 1974),
        ("70s", None, None),
        ("time immemorial", None, None),
        ("", None, None),
    ],
)
def test_year_bounds(wording, first, last):
    assert year_bounds(wording) == (first, last)


def test_a_range_that_runs_backwards_is_refused():
    with pytest.raises(ValueError, match="ends before it begins"):
        year_bounds("1900/1850")


@pytest.mark.parametrize(("wording", "century"), [("1900's", 20), ("16th century", 16), ("5th century BC", -5)])
def test_century(wording, century):
    assert year_bounds(wording).century == century


@pytest.mark.parametrize(
    ("place", "code"),
    [
        ("U.S.A", "US"),
        ("greece", "GR"),
        ("Dominican Rep.", "DO"),
        ("UK", "GB"),
        ("Cote d'Ivoire", "CI"),
        ("CY", "CY"),
        ("Palestine", "PS"),
        ("St. Lucia", "LC"),
        ("DR Congo", "CD"),
    ],
)
def test_countries(place, code):
    assert match_country(place).code == code


@pytest.mark.parametrize("place", ["E.U.", "Crete", "Africa", "America", "Pontus", "", "L.A.", "S.A.", "NA"])
def test_a_place_that_is_no_country_is_kept(place):
    assert match_country(place) is None
    assert place_name(place) == place


def test_every_value_of_the_papers_table_is_understood(shared):
    with (shared / "data/paper-table-2.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert {row["country"] for row in rows if match_country(row["country"]) is None} == {"E.U."}
    assert all(None not in year_bounds(row["first_known"]) for row in rows)
