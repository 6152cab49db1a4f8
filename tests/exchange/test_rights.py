import pytest

from dance_museum.server.exchange.rights import rights_uri

COMMONS, STATEMENTS = "http://creativecommons.org/", "http://rightsstatements.org/vocab/"
SPELLINGS = {
    f"{COMMONS}licenses/by/4.0/": [
        "CC BY 4.0",
        "cc-by-4.0",
        "CC-BY 4.0 International",
        "Creative Commons Attribution 4.0 International License",
        "Creative Commons Attribution 4.0 (CC BY 4.0)",
        "https://creativecommons.org/licenses/by/4.0/deed.el",
    ],
    f"{COMMONS}licenses/by-nc-nd/3.0/": ["Creative Commons Attribution-NonCommercial-NoDerivs 3.0 Unported"],
    f"{COMMONS}licenses/by-nc-sa/2.5/": ["CC BY-NC-SA 2.5", "creativecommons.org/licenses/by-nc-sa/2.5/legalcode"],
    f"{COMMONS}licenses/by-sa/3.0/de/": ["CC BY-SA 3.0 DE"],
    f"{COMMONS}publicdomain/zero/1.0/": ["CC0", "CC0 1.0 Universal", "CC0-1.0"],
    f"{COMMONS}publicdomain/mark/1.0/": ["Public Domain Mark 1.0", "Public domain"],
    f"{STATEMENTS}InC/1.0/": ["All rights reserved", "In Copyright"],
    f"{STATEMENTS}InC-EDU/1.0/": ["https://rightsstatements.org/page/InC-EDU/1.0/?language=en"],
    f"{STATEMENTS}NoC-NC/1.0/": ["No Copyright – Non-Commercial Use Only"],
}


@pytest.mark.parametrize("uri", SPELLINGS)
def test_every_spelling_gives_the_one_address(uri):
    assert {rights_uri(spelling) for spelling in [*SPELLINGS[uri], uri]} == {uri}


@pytest.mark.parametrize(
    "words",
    [
        "",
        "Mark",
        "CC BY",
        "not CC BY 4.0",
        "CC BY 4.0 except the music",
        "CC BY 4.0 (research only)",
        "CC BY 4.0 NC",
        "CC BY 3.0 NC",
        "CC BY-SA-ND 4.0",
        "Free for all uses (CMU terms)",
    ],
)
def test_no_licence_is_guessed(words):
    assert rights_uri(words) is None
