"""Similar dances on the 962 street-dance recordings, through the command and the API.

    python -m benchmarks.similarity FOLDER import    build the museum in FOLDER: time and memory
    python -m benchmarks.similarity FOLDER quality   retrain for each --seed, and score ranking, tree and phrases
    python -m benchmarks.similarity FOLDER paper     score the paper's preset on the same bodies, for each --seed
    python -m benchmarks.similarity FOLDER parts     score the parts of the current model's fingerprints
    python -m benchmarks.similarity FOLDER hands     hand shape in phrase search, with the current model
    python -m benchmarks.similarity FOLDER films     estimates from rendered films, with and without their correction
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
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx2
import numpy as np
import psutil
from sqlalchemy import select
from threadpoolctl import threadpool_limits

from benchmarks import similarity_films, similarity_hands
from dance_museum.choreography import DANCES, dance_bvh
from dance_museum.organize.maxcut import categorize
from dance_museum.organize.quartets import DEFAULT, PAPER, Sampling
from dance_museum.server import jobs, settings
from dance_museum.server.accounts import credentials
from dance_museum.server.accounts.tables import Account
from dance_museum.server.catalogue.bodies import load_body
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.commands.startup import open_museum
from dance_museum.server.database import open_session
from dance_museum.server.discovery.index import current_index
from dance_museum.server.discovery.phrases import find_moments
from dance_museum.similarity import ranking
from dance_museum.similarity.model import Signer, joined_fingerprints
from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.recipes import ASPECTS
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
            own, body = labels[id], load_body(id, index.entries[id].body_hash)
            start = random.uniform(0, body.duration - PHRASE_SECONDS)
            others = [id for id, label in labels.items() if all(label[key] != own[key] for key in ("dancer", "music"))]
            found = find_moments(session, index, body.clip(start, start + PHRASE_SECONDS), index.among(set(others)), 5)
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


def matrix_scores(names: list[str], matrix: np.ndarray, quartets: Sampling = DEFAULT) -> dict:
    """The scorer's measures, fed from a matrix of distances and not over HTTP."""
    tree = categorize(len(names), lambda rows, columns: matrix[rows][:, columns], quartets).tree
    replies = {"/api/v1/tree.nwk": tree.newick(names)}
    for name, order in zip(names, matrix.argsort(axis=1), strict=True):
        items = [{"id": names[other]} for other in order if names[other] != name][:500]
        replies[f"/api/v1/recordings/{name}/similar?limit=500"] = json.dumps({"items": items})
    score = runpy.run_path(str(SCORER))["score"]
    score.__globals__.update(get=replies.get, identifiers=lambda _: {name: name for name in names})
    with tempfile.TemporaryDirectory() as place:
        return score("", zipfile.ZipFile(STREET).extract(LABELS, place))


def street_recordings() -> list[Recording]:
    with open_session() as session:
        labelled = Recording.identifier.in_(street_labels())
        return list(session.scalars(select(Recording).where(labelled).order_by(Recording.body_hash)))


def paper_scores(seeds: list[int]) -> Iterator[dict]:
    """Each pair's EMD is solved once here; over HTTP it would be solved again for every request."""
    bodies = {str(each.identifier): load_body(each.id, each.body_hash) for each in street_recordings()}
    for seed in seeds:
        model = train(list(bodies.values()), "paper", seed)
        signed = np.array([joined_fingerprints(model.sign(body)) for body in bodies.values()])
        matrix = np.zeros((len(bodies), len(bodies)), np.float32)
        for row in range(1, len(bodies)):
            matrix[row, :row] = matrix[:row, row] = ranking.distances(model, signed[row, None], signed[:row])[0]
        yield matrix_scores(list(bodies), matrix, PAPER)


def score_parts() -> None:
    with open_session() as session:
        index, recordings, known = current_index(session), street_recordings(), street_labels()
    model, names = index.model, [str(each.identifier) for each in recordings]
    signed = np.array([index.fingerprint(each.id) for each in recordings])

    def cut_to(size: Callable[[Signer], int]) -> np.ndarray:
        parts = [unit_rows(signed[:, model.columns(aspect)][:, : size(model.signer(aspect))]) for aspect in ASPECTS]
        return np.maximum(1 - sum(part @ part.T for part in parts) / 2, 0)

    for name, matrix in {
        "signatures": cut_to(lambda signer: len(signer.vocabulary)),
        "signatures and kinship": cut_to(lambda signer: signer.dimensions),
        "whole fingerprints": ranking.distances(model, signed, signed),
        "motion alone": ranking.distances(model, signed, signed, 0),
        "style alone": ranking.distances(model, signed, signed, 1),
    }.items():
        print(name, matrix_scores(names, matrix), flush=True)
    dancer, step, genre = (
        np.array([known[name][key] for name in names]) for key in ("dancer", "choreography", "genre")
    )
    right, searcher = [], ranking.Searcher(model, signed)
    for row, query in enumerate(signed):
        strangers = np.flatnonzero((dancer != dancer[row]) & (step != step[row]))
        right.append(genre[strangers[searcher.nearest(query, strangers, 5, by="emd")[0]]] == genre[row])
    print(f"signatures by EMD: strangers at 5 neighbours {100 * np.mean(right):.1f}")


def score_sources(task: str) -> None:
    with open_session() as session:
        model, recordings, known = current_index(session).model, street_recordings(), street_labels()
    bodies = {str(each.identifier): load_body(each.id, each.body_hash) for each in recordings}
    if task == "films":
        lines = similarity_films.measure(model, bodies, known)
    else:
        labels = [known[name] for name in bodies]
        lines = similarity_hands.measure(model, [*bodies.values()], labels, similarity_hands.with_fingers())
    print(*lines, sep="\n")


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
    parser.add_argument("task", choices=["import", "quality", "paper", "parts", "hands", "films", "upload"])
    parser.add_argument("--seed", type=int, nargs="+", default=[0, 1, 2])
    asked = parser.parse_args()
    os.environ["DANCE_MUSEUM_DATA_DIR"] = str(asked.folder)
    settings.reload()
    open_museum()
    threadpool_limits(1)
    if asked.task == "import":
        time_import(asked.folder)
    elif asked.task == "quality":
        report_scores(own_scores(asked.folder, asked.seed))
    elif asked.task == "paper":
        report_scores(paper_scores(asked.seed))
    elif asked.task == "parts":
        score_parts()
    elif asked.task in ("hands", "films"):
        score_sources(asked.task)
    else:
        time_uploads(asked.folder)
