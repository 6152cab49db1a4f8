import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from dance_museum.choreography import dance_bvh
from tests.support.museums import opened
from tests.support.servers import Site

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_in_the_guides_work(demo_data, tmp_path):
    folder = shutil.copytree(demo_data, tmp_path / "museum")
    with opened(data_dir=folder) as museum:
        token = museum.curator.headers["Authorization"].split()[1]
        count = museum.visitor.get("/museum").json()["recordings"]
    (tmp_path / "capture.bvh").write_bytes(dance_bvh("waltz", 99, 8))
    guides = (DOCS / "api.md").read_text() + (DOCS / "harvesting.md").read_text()

    def printed(language, *program):
        script = "".join(re.findall(rf"```{language}\n(.*?)```", guides, re.DOTALL))
        variables = os.environ | {"MUSEUM": site.url, "TOKEN": token}
        return subprocess.check_output([*program, "-c", script], cwd=tmp_path, env=variables, text=True, timeout=240)

    with Site(data_dir=folder) as site:
        shell, python = printed("sh", "bash", "-euo", "pipefail"), printed("python", sys.executable)

    for expected in ('"licence": "CC0 1.0"', "HIERARCHY", '"status": "published"', "\n304\n", '{"status":422,'):
        assert expected in shell
    for expected in ("<deletedRecord>persistent", "<edm:type>3D", "<iframe src=", "@misc{"):
        assert expected in shell
    assert len(re.findall(r"^[\d.]+ .*(?i:waltz)", shell, re.MULTILINE)) >= 2
    assert len(list(csv.reader((tmp_path / "distances.csv").read_text().splitlines()))) == count + 1
    lines = python.splitlines()
    assert re.fullmatch("Nearest: .*(?i:waltz).*", lines.pop(1))
    assert lines == [
        f"{count + 1} recordings",
        f"{count + 1} changes, and then 0",
        "1 withdrawn",
        f"{count} records, 1 deleted",
    ]
    assert len(list(tmp_path.glob("mirror/*/figure.glb"))) == count
