"""Writes cc4a31c.tar.xz: a data folder, a PostgreSQL database and an archive, each as that release leaves it.

Run it in a checkout of the release, whose own test support it uses:

    PYTHONPATH=backend:. python PATH/TO/write_cc4a31c.py PATH/TO/cc4a31c.tar.xz

Every dance is generated. `told.json` holds what the release answered about each museum.
"""

import importlib.util
import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from dance_museum.choreography import dance_bvh
from tests.support.importing import send, two_dancers
from tests.support.museums import opened
from tests.support.servers import PostgreSQL, run


def beside(path):
    spec = importlib.util.spec_from_file_location("module", Path(__file__).parent / path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


media, answers = beside("../support/media.py"), beside("answers.py")
SHEET = (
    "file,identifier,title,dance,country,first_known,performer,consent,status,licence,downloadable,video,video_offset\n"
    "a.bvh,waltz,Walz,Waltz,Austria,1780s,Dancer A,Signed,published,CC0 1.0,yes,film.mp4,2\n"
    "b.bvh,polka,Polka,Polka,Czechia,1830s,Dancer A.,,published,CC BY 4.0,no,,\n"
    "c.bvh,draft,A draft,Valse,,,Dancer B,,draft,,,,\n"
)


def capture(seed, dance="waltz"):
    return dance_bvh(dance, seed, 2.5)


def fill(museum):
    """Returns the ids by which the tests find their way."""
    curator = museum.curator

    def attach(id, name, content, **form):
        return curator.post(f"/curation/recordings/{id}/attachments", files={"file": (name, content)}, data=form).json()

    def merge(kind, kept, duplicate):
        kept, duplicate = (museum.record(id)[f"{kind}_id"] for id in (kept, duplicate))
        curator.post(f"/curation/{kind}s/{kept}/merge", json={"duplicate_id": duplicate}).raise_for_status()

    account = {"name": "assistant", "password": "a long password", "role": "curator"}
    curator.post("/curation/accounts", json=account).raise_for_status()
    files = {"a.bvh": capture(1), "b.bvh": capture(2, "polka"), "c.bvh": capture(3), "film.mp4": media.mp4("Marker")}
    ids = dict(
        zip(("waltz", "polka", "draft"), (r["recording_id"] for r in send(museum, SHEET, files)["rows"]), strict=True)
    )
    rights = {"licence": "CC BY 4.0", "credit": "Generated", "downloadable": "yes"}
    ids["couple"] = museum.upload(two_dancers(capture(4, "salsa")), title="Salsa", status="published", **rights)
    masked = {"performer": "Given Family", "pseudonym": "Dancer P", "weight_kg": "61", "status": "published"}
    ids["masked"] = museum.upload(capture(5), "Given_Family_01.bvh", **masked)
    ids["withdrawn"] = museum.upload(capture(6), title="Withdrawn", status="published", synthetic="yes")
    ids["deleted"] = museum.upload(capture(7), title="Deleted", performer="Dancer D", place="Marker town")
    ids["erased"] = museum.upload(capture(8), title="Erased", performer="Dancer E", status="published")
    ids["unreadable"] = museum.upload(b"HIERARCHY cut short", title="Unreadable")
    museum.work()

    attach(ids["waltz"], "portrait.jpg", media.jpeg("Marker"), title="The costume")
    attach(ids["waltz"], "consent.pdf", b"%PDF consent")
    attach(ids["waltz"], "score.pdf", b"%PDF score", kind="notation")
    curator.delete(f"/curation/attachments/{attach(ids['polka'], 'old.mp3', media.mp3('Marker'))['id']}")
    note = {"start": 0.2, "end": 1.5, "text": "The turn", "quality": "fluid", "value": 7}
    curator.post(f"/curation/recordings/{ids['waltz']}/annotations", json=note).raise_for_status()
    curator.put(f"/curation/recordings/{ids['draft']}/preview").raise_for_status()
    museum.edit(ids["waltz"], title="Waltz", trim_start=0.5)
    museum.edit(ids["withdrawn"], status="withdrawn")
    merge("performer", ids["waltz"], ids["polka"])
    merge("dance", ids["waltz"], ids["draft"])
    replace = f"/curation/recordings/{ids['polka']}/file?version={museum.record(ids['polka'])['version']}"
    curator.put(replace, files={"file": ("better.bvh", capture(9, "polka"))}).raise_for_status()
    ids["deleted_performer"] = museum.record(ids["deleted"])["performer_id"]
    curator.delete(f"/curation/recordings/{ids['deleted']}").raise_for_status()
    curator.post(f"/curation/performers/{museum.record(ids['erased'])['performer_id']}/erase").raise_for_status()
    museum.work()
    # The upgrade may come while work is waiting.
    ids["waiting"] = museum.upload(capture(10), title="Not read yet")
    return {"ids": ids, "token": curator.headers["Authorization"], "answers": answers.answers(museum.site, curator)}


def write(folder):
    with opened(data_dir=folder / "sqlite") as museum:
        (folder / "sqlite/told.json").write_text(json.dumps(fill(museum)))
    run("export", folder / "archive", data_dir=folder / "sqlite").check_returncode()
    with closing(sqlite3.connect(folder / "sqlite/museum.sqlite")) as database:
        database.execute("VACUUM")
    with PostgreSQL() as server:
        url = server.new_database()
        with opened(data_dir=folder / "postgresql", database_url=url) as museum:
            told = fill(museum)
        (folder / "postgresql/told.json").write_text(json.dumps(told))
        dump = subprocess.check_output([server.programs / "pg_dump", "--inserts", "--no-owner", url], text=True)
        statements = (line for line in dump.splitlines() if not line.startswith("\\"))
        (folder / "postgresql/database.sql").write_text("\n".join(statements))


if __name__ == "__main__":
    write(scratch := Path(tempfile.mkdtemp()))
    with tarfile.open(sys.argv[1], "w:xz") as packed:
        for part in sorted(scratch.iterdir()):
            packed.add(part, part.name)
    shutil.rmtree(scratch)
