"""Reading an uploaded file, and removing the files that nothing needs any more."""

import hashlib
from dataclasses import asdict

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from dance_museum.figure import stream
from dance_museum.figure.poster import poster
from dance_museum.motion import MAX_HEADER_BYTES, CaptureError, Reading, joint_names
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import bodies, changes
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing, replacing
from dance_museum.server.curation.originals import needed_originals
from dance_museum.server.database import engine

#: How long a replaced body is kept for the requests and jobs that are still using it.
GRACE_SECONDS = 5


def _reading_failed(session: Session, id: str, reason: str) -> None:
    changes.lock(session)
    recording = session.get(Recording, id)
    if recording and jobs.pending(session, ["read"], id) == 1:
        recording.reading_state, recording.failure = "failed", reason
        recording.reading = recording.reading | {"joint_names": _joint_names(recording)}
        if recording.body_hash and _lost_its_body(recording, recording.body_hash):
            recording.body_hash = None
            changes.touch(session, recording)


def _lost_its_body(recording: Recording, body: str) -> bool:
    """An archive does not hold the last body that worked, so after a restore there may be nothing left to show."""
    in_reach = storage.exists(storage.original_key(recording.sha256))
    return in_reach and not storage.exists(bodies.body_key(recording.id, body))


def _joint_names(recording: Recording) -> list[str]:
    """So that a curator can map by hand a skeleton that the museum could not. The motion is not read."""
    try:
        with storage.open_file(storage.original_key(recording.sha256)) as original:
            return list(joint_names(original.read(MAX_HEADER_BYTES))[recording.dancer - 1])
    except (CaptureError, OSError, IndexError):
        return []


@jobs.job("read", queue="quick", priority=20, on_failure=_reading_failed)
def read(session: Session, running: jobs.Running) -> None:
    recording = session.get(Recording, running.subject)
    if recording is None:
        return
    reading, dancers = bodies.read_original(recording)
    saved = reading.body.to_bytes()
    body = hashlib.sha256(saved).hexdigest()
    for ending, content in (("npz", saved), ("motion", stream.encode(reading.body)), ("jpg", poster(reading.body))):
        storage.write(bodies.body_key(recording.id, body, ending), content)

    changes.lock(session)
    recording = session.get(Recording, running.subject, populate_existing=True)
    # If it was deleted or corrected meanwhile, the job that this caused has the last word.
    if recording is None or jobs.pending(session, ["read"], recording.id) > 1:
        return
    if dancers > 1:
        replacing.bring_partners(session, recording, dancers)
    if recording.dancer == 1 and dancers > recording.reading.get("dancers", 1):
        _add_other_dancers(session, recording, range(recording.reading.get("dancers", 1) + 1, dancers + 1))
    if recording.body_hash != body:
        changes.touch(session, recording)
    if recording.body_hash not in (None, body):
        jobs.enqueue(session, "remove_stale_files", recording.id, delay=GRACE_SECONDS)
    recording.reading_state, recording.failure, recording.reading = "ready", "", _report(reading, dancers)
    recording.body_hash, recording.duration = body, reading.body.duration
    jobs.emit(session, jobs.Event.BODY, recording.id)


def _report(reading: Reading, dancers: int) -> dict:
    return {
        "frames": reading.frames,
        "frame_rate": reading.frame_rate,
        "up_axis": reading.up_axis,
        "joints": dict(reading.joints),
        "joint_names": list(reading.joint_names),
        "dancers": dancers,
        "findings": [asdict(finding) for finding in reading.findings],
    }


def _add_other_dancers(session: Session, first: Recording, numbers: range) -> None:
    """Give each further dancer of a file a recording in the same performance. Who they are is not known."""
    shared = editing.defaults(Recording).keys() - {"identifier", "performer_id", "performer_age"}
    values = {name: getattr(first, name) for name in (*shared, "file_name", "sha256", "size")}
    same_file = select(Recording.dancer).where(Recording.sha256 == first.sha256)
    for number in sorted(set(numbers) - set(session.scalars(same_file))):
        own = {"dancer": number, "title": f"{first.title[:480]} (dancer {number})"}
        editing.create(session, Recording, values | own, "the museum")


@jobs.job("remove_stale_files", queue="quick", priority=5)
def remove_stale_files(session: Session, running: jobs.Running) -> None:
    """Remove what was made from a recording's earlier bodies, or all that was made from a deleted recording."""
    id = running.subject
    if jobs.pending(session, subject=id) > 1:
        jobs.enqueue(session, "remove_stale_files", id, delay=1)
    elif recording := session.get(Recording, id):
        for key in storage.keys(storage.derived_key(id, "bodies")):
            if str(recording.body_hash) not in key:
                storage.remove(key)
    else:
        storage.remove(storage.derived_key(id))


@jobs.job("remove_unused_file", queue="quick", priority=5)
def remove_unused_file(session: Session, running: jobs.Running) -> None:
    """Remove the original with this SHA-256, unless a record or the history of one still names it."""
    changes.lock(session)
    needed = needed_originals()
    if session.scalar(select(needed.c.sha256).where(needed.c.sha256 == running.subject).limit(1)) is None:
        storage.remove(storage.original_key(running.subject))


@jobs.job(
    "truncate_log",
    queue="slow",
    priority=-5,
    on=(jobs.Event.ERASURE,),
    waits_for=("train", "sign_collection", "remove_old_models", "remove_stale_files"),
)
def truncate_log(session: Session, _: jobs.Running) -> None:
    """SQLite zeroes deleted rows in its file, but old pages linger in its write-ahead log."""
    if engine().dialect.name == "sqlite":
        session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)")).all()
