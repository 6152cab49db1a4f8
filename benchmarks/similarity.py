"""Similar dances on the 962 street-dance recordings, through the command and the API.

    python -m benchmarks.similarity FOLDER import    build the museum in FOLDER: time and memory
    python -m benchmarks.similarity FOLDER quality   retrain for each --seed, and score ranking, tree and phrases
    python -m benchmarks.similarity FOLDER paper     score the paper's preset on the same bodies, for each --seed
    python -m benchmarks.similarity FOLDER upload    from a one-minute upload until it is found, also while retraining

The captures, their labels and the scorer are looked for in DANCE_MUSEUM_SHARED_DIR.
"""

import argparse
import csv
import io
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path

import httpx2
import numpy as np
import psutil
from sqlalchemy import select
from threadpoolctl import threadpool_limits

from dance_museum import jobs, settings
from dance_museum.accounts import credentials
from dance_museum.accounts.tables import Account
from dance_museum.catalogue.bodies import load_body
from dance_museum.catalogue.tables import Recording
from dance_museum.choreography import DANCES, dance_bvh
from dance_museum.commands.startup import open_museum
from dance_museum.database import open_session
from dance_museum.discovery.index import current_index
from dance_museum.discovery.phrases import find_moments
from dance_museum.organize.maxcut import categorize
from dance_museum.organize.quartets import PAPER
from dance_museum.similarity import ranking
from dance_museum.similarity.model import joined_fingerprints
from dance_museum.similarity.training import train
from tests.support.real_data import SHARED
from tests.support.servers import Command, Site, eventually

STREET = SHARED / "data" / "street.zip"
LABELS = "street/labels.csv"
SCORER = SHARED / "tools" / "score.py"
PHRASES, PHRASE_SECONDS = 200, 4


def time_import(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as unpacked:
        zipfile.ZipFile(STREET).extractall(unpacked)
        began, peak, seconds = time.monotonic(), 0, {}
        with Command("import", f"{unpacked}/street/catalogue.csv", "--publish", "--wait", data_dir=folder) as command:
            main = psutil.Process(command.process.pid)
            while command.process.poll() is None:
                try:
                    family = [main, *main.children(recursive=True)]
                    peak = max(peak, sum(process.memory_info().rss for process in family))
                    seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
                except psutil.NoSuchProcess:
                    pass
                time.sleep(0.25)
            if command.process.returncode:
                sys.exit(command.output)
    print(
        f"import to trees: {time.monotonic() - began:.0f} s ({sum(seconds.values()):.0f} s of processor), "
        f"{peak / 1e6:,.0f} MB in all processes together"
    )


def street_labels() -> dict[str, dict[str, str]]:
    with zipfile.ZipFile(STREET).open(LABELS) as stream:
        return {row["identifier"]: row for row in csv.DictReader(io.TextIOWrapper(stream))}


def phrase_scores() -> list[float]:
    """How often four seconds of a basic step find that step, by another dancer to other music, first and in five."""
    random, hits = np.random.default_rng(0), []
    with open_session() as session:
        index, ids = current_index(session), dict(session.execute(select(Recording.identifier, Recording.id)).all())
        labels = {ids[name]: label for name, label in street_labels().items()}
        for id in random.permutation([id for id, label in labels.items() if label["kind"] == "basic"])[:PHRASES]:
            own, body = labels[id], load_body(id, index.entries[id].body)
            start = random.uniform(0, body.duration - PHRASE_SECONDS)
            others = [id for id, label in labels.items() if all(label[key] != own[key] for key in ("dancer", "music"))]
            found = find_moments(session, index, body.clip(start, start + PHRASE_SECONDS), others, 5)
            same = [labels[match.recording.id]["choreography"] == own["choreography"] for match in found]
            hits.append((same[0], any(same)))
    return (100 * np.mean(hits, axis=0)).round(1).tolist()


def own_scores(folder: Path, seeds: list[int]) -> Iterator[dict]:
    for seed in seeds:
        with open_session() as session, session.begin():
            jobs.enqueue(session, "train")
        with (
            Site(data_dir=folder, model_seed=seed) as site,
            tempfile.TemporaryDirectory() as place,
        ):
            site.wait_until_idle(3600)
            labels = zipfile.ZipFile(STREET).extract(LABELS, place)
            scored = subprocess.check_output([sys.executable, SCORER, site.url, labels])
        yield json.loads(scored) | {"phrases": phrase_scores()}


def paper_scores(seeds: list[int]) -> Iterator[dict]:
    """The scorer's measures from one matrix of EMDs: over HTTP, each would be solved again for every request."""
    scorer, known = runpy.run_path(str(SCORER)), street_labels()
    with open_session() as session:
        recordings = session.scalars(select(Recording).where(Recording.identifier.in_(known)).order_by(Recording.body))
        bodies = {str(each.identifier): load_body(each.id, each.body) for each in recordings}
    names = list(bodies)
    for seed in seeds:
        model = train(list(bodies.values()), "paper", seed)
        signed = np.array([joined_fingerprints(model.sign(body)) for body in bodies.values()])
        matrix = np.zeros((len(names), len(names)), np.float32)
        for row in range(1, len(names)):
            matrix[row, :row] = matrix[:row, row] = ranking.distances(model, signed[row, None], signed[:row])[0]
        tree = categorize(len(names), lambda rows, columns, matrix=matrix: matrix[rows][:, columns], PAPER).tree
        replies = {"/api/v1/tree.nwk": tree.newick(names)}
        for name, order in zip(names, matrix.argsort(axis=1), strict=True):
            items = [{"id": names[other]} for other in order if names[other] != name][:500]
            replies[f"/api/v1/recordings/{name}/similar?limit=500"] = json.dumps({"items": items})
        scorer["score"].__globals__.update(get=replies.get, identifiers=lambda _: {name: name for name in names})
        with tempfile.TemporaryDirectory() as place:
            yield scorer["score"]("", zipfile.ZipFile(STREET).extract(LABELS, place))


def report_scores(runs: Iterator[dict]) -> None:
    scores = []
    for score in runs:
        scores.append(score)
        print(score, flush=True)
    print("mean", {name: np.mean([each[name] for each in scores], axis=0).round(1).tolist() for name in scores[0]})


def time_uploads(folder: Path) -> None:
    with open_session() as session, session.begin():
        account = Account(name=f"benchmark {uuid.uuid4()}", role="curator", password_hash="")
        headers = {"Authorization": f"Bearer {credentials.issue(session, 'token', account)[1]}"}
    with Site(data_dir=folder) as site, httpx2.Client(base_url=f"{site.url}/api/v1", headers=headers) as client:
        ids: list[str] = []

        def until_found() -> float:
            capture = dance_bvh(list(DANCES)[len(ids) % len(DANCES)], len(ids), 60)
            began = time.monotonic()
            reply = client.post("/recordings", files={"file": ("upload.bvh", capture)}, data={"status": "published"})
            ids.append(reply.raise_for_status().json()["id"])
            while not client.get(f"/recordings/{ids[-1]}/similar").json().get("items"):
                time.sleep(0.05)
            return time.monotonic() - began

        def report(state: str) -> None:
            times = [until_found() for _ in range(5)]
            print(f"from upload to found, {state}: median {np.median(times):.2f} s, most {max(times):.2f} s")

        for _ in range(2):
            until_found()
        report("warm")
        client.post("/curation/model").raise_for_status()
        eventually(lambda: (client.get("/curation/model").json()["work"] or {}).get("stage") == "training")
        report("while retraining")
        for id in ids:
            client.delete(f"/curation/recordings/{id}").raise_for_status()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("task", choices=["import", "quality", "paper", "upload"])
    parser.add_argument("--seed", type=int, nargs="+", default=[0, 1, 2])
    asked = parser.parse_args()
    os.environ["DANCE_MUSEUM_DATA_DIR"] = str(asked.folder)
    settings.reload()
    open_museum()
    if asked.task == "import":
        time_import(asked.folder)
    elif asked.task == "quality":
        report_scores(own_scores(asked.folder, asked.seed))
    elif asked.task == "paper":
        with threadpool_limits(1):
            report_scores(paper_scores(asked.seed))
    else:
        time_uploads(asked.folder)
