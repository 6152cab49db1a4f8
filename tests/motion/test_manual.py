import re
from pathlib import Path

import pytest

from dance_museum.choreography import dance_bvh

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["captures.md", "lab.md", "demo.md"])
def test_the_python_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("take.bvh", "partner.bvh")):
        Path(name).write_bytes(dance_bvh("waltz", seed, 8))
    [example] = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert (names.get("body") or names["reading"].body).frames
