"""Build a museum of generated one-minute recordings for the other benchmarks.

    python -m benchmarks.large_museum FOLDER COUNT

The first hundred go through the whole import. The rest get a body of their own straight from the choreographer, and
share the original, poster and lab analysis of one of the first: making those takes an hour and tells nothing new.
Training, signing and the trees then run on all of them, as the real jobs, whose time and peak memory are printed.
"""

import hashlib
import os
import resource
import sys
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from dance_museum.choreography import DANCES, dance, dance_bvh
from dance_museum.figure import stream
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.bodies import body_key
from dance_museum.server.catalogue.tables import Measure, Recording
from dance_museum.server.commands.startup import limit_threads, open_museum
from dance_museum.server.curation import editing
from dance_museum.server.curation.importing.delivery import Delivery
from dance_museum.server.curation.importing.importer import run_import
from dance_museum.server.curation.importing.sheets import Row, Sheet
from dance_museum.server.curation.originals import Incoming
from dance_museum.server.database import now, open_session
from dance_museum.server.jobs import runner
from dance_museum.server.jobs.kinds import KINDS
from dance_museum.server.jobs.tables import Job
from dance_museum.server.lab.tables import Measuring
from dance_museum.server.settings import settings

IMPORTED = 100
SECONDS = 60
KEYS = list(DANCES)


def row(number: int) -> dict[str, str]:
    """Catalogue cells: a dance for every 50 recordings, and a performer for every 20."""
    described = DANCES[KEYS[number % len(KEYS)]]
    return {
        "file": f"{number % IMPORTED}.bvh",
        "identifier": f"study-{number}",
        "title": f"{described.name} study {number}",
        "dance": f"{described.name}, variant {number // 500 + 1}",
        "country": described.country,
        "first_known": described.first_known,
        "formation": "solo",
        "performer": f"Synthetic dancer {number // 20 + 1}",
        "synthetic": "yes",
        "downloadable": "yes",
        "licence": "CC0 1.0",
    }


def drain(kinds: list[str]) -> Counter[str]:
    """Run these kinds of job here, without their delays, and return the processor seconds of each."""
    seconds = Counter[str]()
    while True:
        with open_session() as session, session.begin():
            session.execute(update(Job).where(Job.run_after > now()).values(run_after=now()))
            due = next(runner.due_kinds(session, kinds), None)
        if due is None:
            return seconds
        began = time.process_time()
        runner.run_next([due[0].name])
        seconds[due[0].name] += time.process_time() - began  # type: ignore[assignment]


def catalogue(session: Session, numbers: range, files: dict[str, Incoming]) -> list[str]:
    source = Delivery(Sheet([Row(number, row(number)) for number in numbers]), files.get)
    return [str(report.recording_id) for report in run_import(session, source, "benchmark", publish=True).rows]


def give_body(session: Session, id: str, number: int, model: Recording, measures: list[Measure]) -> None:
    body = dance(KEYS[number % len(KEYS)], number, SECONDS)
    saved, files = body.to_bytes(), settings().data_dir / "files"
    sha256 = hashlib.sha256(saved).hexdigest()
    (files / body_key(id, sha256)).parent.mkdir(parents=True)
    (files / body_key(id, sha256)).write_bytes(saved)
    (files / body_key(id, sha256, "motion")).write_bytes(stream.encode(body))
    for key in storage.keys(storage.derived_key(model.id)):
        if not (own := files / key.replace(model.id, id).replace(str(model.body_hash), sha256)).exists():
            os.link(files / key, own)
    recording = editing.checked_out(session, Recording, id)
    recording.reading_state, recording.body_hash, recording.duration, recording.reading = (
        "ready",
        sha256,
        SECONDS,
        model.reading,
    )
    recording.status = "published"
    recording.capture_rate, recording.reader_version = model.capture_rate, model.reader_version
    session.add(Measuring(recording_id=id, body_hash=sha256, readings=0))
    session.execute(insert(Measure), [{"recording_id": id, "name": m.name, "value": m.value} for m in measures])
    changes.touch(session, recording)


def build(count: int) -> None:
    open_museum()
    limit_threads(settings().worker_threads)
    first = range(min(count, IMPORTED))
    files = {f"{n}.bvh": Incoming.of_bytes(f"{n}.bvh", dance_bvh(KEYS[n % len(KEYS)], n, SECONDS)) for n in first}
    with open_session() as session:
        imported = catalogue(session, first, files)
        seconds = drain(["read", "measure"])
        rest = catalogue(session, range(len(first), count), files)
        session.execute(delete(Job).where(Job.kind == "read"))
        models = [session.get_one(Recording, id) for id in imported]
        measures = [list(session.scalars(select(Measure).where(Measure.recording_id == id))) for id in imported]
        for number, id in enumerate(rest, len(first)):
            give_body(session, id, number, models[number % IMPORTED], measures[number % IMPORTED])
        jobs.enqueue(session, "train")
        session.commit()
    seconds += drain(list(KINDS))
    print(f"{count:,} recordings; peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:,.0f} MB")
    for kind, spent in seconds.most_common():
        print(f"  {kind:<18}{spent:8.1f} s")


if __name__ == "__main__":
    os.environ["DANCE_MUSEUM_DATA_DIR"] = str(Path(sys.argv[1]).resolve())
    build(int(sys.argv[2]))
