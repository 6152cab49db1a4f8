"""The standard address of a licence, from the words that a curator typed."""

import re
from functools import lru_cache

NOT_EVALUATED = "http://rightsstatements.org/vocab/CNE/1.0/"

_COMMONS = "http://creativecommons.org/"
_STATEMENTS = {
    "InC": "In Copyright",
    "InC-EDU": "In Copyright - Educational Use Permitted",
    "InC-NC": "In Copyright - Non-Commercial Use Permitted",
    "InC-OW-EU": "In Copyright - EU Orphan Work",
    "InC-RUU": "In Copyright - Rights-holder(s) Unlocatable or Unidentifiable",
    "NoC-CR": "No Copyright - Contractual Restrictions",
    "NoC-NC": "No Copyright - Non-Commercial Use Only",
    "NoC-OKLR": "No Copyright - Other Known Legal Restrictions",
    "NoC-US": "No Copyright - United States",
    "CNE": "Copyright Not Evaluated",
    "UND": "Copyright Undetermined",
    "NKC": "No Known Copyright",
}
_SHORT_FORMS = {
    r"^(https? )?(www )?| (deed|legalcode)( \w\w)?$| language \w\w$": "",
    r"creativecommons org (licenses|publicdomain)|creative commons": "cc",
    r" (international|unported|generic|universal|(public )?licen[cs]e)\b": "",
    r"rightsstatements org (vocab|page) (.*) 1 0": r"\2",
    r"attribution": "by",
    r"non ?commercial": "nc",
    r"share ?alike": "sa",
    r"no ?deriv(ative)?s": "nd",
}
_LICENCE = re.compile(
    r"cc (by(?: nc)?(?: sa| nd)?) ?(?:v|version )?(1 0|2 0|2 5|3 0|4 0|4)(?: (?!nc|nd|sa)(igo|[a-z]{2}))?"
)
_DEDICATION = re.compile(r"(cc )?(cc ?0|cc zero)( 1 0)?( public domain( dedication)?)?")
_MARK = re.compile(r"((cc )?(public domain( mark)?|pdm)|cc mark)( 1 0)?")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


_CODES = {_words(name): code for code, label in _STATEMENTS.items() for name in (code, label)}
_CODES["all rights reserved"] = "InC"


@lru_cache(1024)
def rights_uri(licence: str) -> str | None:
    """A Creative Commons or RightsStatements.org URI, in the `http:` form that Europeana requires.

    The whole text must name one licence, with its version. A guess could grant rights that nobody gave.
    """
    # Licences are often given twice: "Creative Commons Attribution 4.0 (CC BY 4.0)".
    if twice := re.fullmatch(r"([^()]+)\(([^()]{2,})\)", licence):
        return rights_uri(twice[1]) if rights_uri(twice[1]) == rights_uri(twice[2]) else None
    words = _words(licence)
    for pattern, short in _SHORT_FORMS.items():
        words = re.sub(pattern, short, words)
    if code := _CODES.get(_words(licence)) or _CODES.get(words):
        return f"http://rightsstatements.org/vocab/{code}/1.0/"
    if found := _LICENCE.fullmatch(words):
        terms, version, port = found[1].replace(" ", "-"), f"{float(found[2].replace(' ', '.'))}", found[3]
        # Version 4.0 has no national forms.
        if not (port and version == "4.0"):
            return f"{_COMMONS}licenses/{terms}/{version}/" + (f"{port}/" if port else "")
    if _DEDICATION.fullmatch(words):
        return f"{_COMMONS}publicdomain/zero/1.0/"
    return f"{_COMMONS}publicdomain/mark/1.0/" if _MARK.fullmatch(words) else None
