"""The site's pages, from the one table that the front end's router also reads."""

import json
import re
from pathlib import Path

_PAGES = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
_ANY_PAGE = re.compile(
    "|".join(re.sub(r":\w+", "[^/]+", page["path"]).replace("/*?", "(/.*)?") for page in _PAGES.values())
)

#: Each page's path by its name, with parameters written as `{id}`.
PATHS: dict[str, str] = {name: re.sub(r":(\w+)", r"{\1}", page["path"]) for name, page in _PAGES.items()}
#: The titles of the pages that the sitemap lists beside the entrance and the records, by path.
GALLERIES: dict[str, str] = {page["path"]: page["gallery"] for page in _PAGES.values() if "gallery" in page}


def is_page(path: str) -> bool:
    return bool(_ANY_PAGE.fullmatch(path))
