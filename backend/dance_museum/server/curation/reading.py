"""Reading a source, once for all the recordings that wait for it."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session, joinedload, undefer

from dance_museum.figure import stream
from dance_museum.figure.poster import poster
from dance_museum.motion import MAX_HEADER_BYTES, READER_VERSION, CaptureError, Reading, joint_names
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import bodies, changes
from dance_museum.server.catalogue.fields import CorrectionFields
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing, replacing, sources
from dance_museum.server.errors import Refusal

#: How long a replaced body is kept for the requests and jobs that are still using it.
GRACE_SECONDS = 5
#: What a further dancer of a file has in common with the first. Rights and status are not among them.
_IN_COMMON = (
    *("sha256", "file_name", "dance_id", "performance_id", "rig_id", "community_notice"),
    *sources.SHARED,
    *CorrectionFields.model_fields,
)
_PENDING = Recording.reading_state == "pending"


def _by_an_older_reader() -> ColumnElement[bool]:
    return and_(Recording.reading_state == "ready", Recording.reader_version < READER_VERSION)


@dataclass(frozen=True)
class _Outcome:
    """A recording's new columns, or why there are none. It holds while the recording is still `asked` for so."""

    asked: tuple
    columns: dict[str, Any]
    failure: str = ""


def _asked(recording: Recording) -> tuple:
    rig_joints = recording.rig.joints if recording.rig else {}
    return recording.dancer, rig_joints, *(getattr(recording, name) for name in CorrectionFields.model_fields)


def _recordings(session: Session, sha256: str, which: ColumnElement[bool]) -> list[Recording]:
    query = select(Recording).where(Recording.sha256 == sha256, which).order_by(Recording.dancer, Recording.id)
    query = query.options(joinedload(Recording.rig), undefer(Recording.reading))
    return list(session.scalars(query.execution_options(populate_existing=True)))


def _read(reader: bodies.SourceReader, recording: Recording) -> _Outcome:
    try:
        reading = reader.read(recording)
    except CaptureError as error:
        return _Outcome(_asked(recording), {}, str(error))
    saved = reading.body.to_bytes()
    body_hash = hashlib.sha256(saved).hexdigest()
    for ending, content in (("npz", saved), ("motion", stream.encode(reading.body)), ("jpg", poster(reading.body))):
        storage.write(bodies.body_key(recording.id, body_hash, ending), content)
    columns = {
        "body_hash": body_hash,
        "body_start": reading.start,
        "duration": reading.body.duration,
        "capture_rate": recording.frame_rate or reading.frame_rate,
        "reader_version": READER_VERSION,
        "reading": _report(reading),
    }
    return _Outcome(_asked(recording), columns)


def _report(reading: Reading) -> dict[str, Any]:
    return {
        **{name: getattr(reading, name) for name in ("frames", "frame_rate", "up_axis", "dancers", "trimmed")},
        "joints": dict(reading.joints),
        "joint_names": list(reading.joint_names),
        "findings": [asdict(finding) for finding in reading.findings],
    }


def _read_source(session: Session, running: jobs.Running, which: ColumnElement[bool]) -> None:
    reader, waiting, outcomes = bodies.SourceReader(running.subject), _recordings(session, running.subject, which), {}
    for done, recording in enumerate(waiting):
        running.report(done / len(waiting), "Reading")
        outcomes[recording.id] = _read(reader, recording)
    failures = {outcome.failure for outcome in outcomes.values()}
    if len(failures) == 1 and any(failures):
        raise Refusal(failures.pop())
    changes.lock(session)
    for recording in _recordings(session, running.subject, which):
        # If it was corrected meanwhile, the job that this caused has the last word.
        if (outcome := outcomes.get(recording.id)) is None or outcome.asked != _asked(recording):
            continue
        del outcomes[recording.id]
        if not outcome.failure:
            _keep(session, recording, outcome.columns, reader.capture.format)
        elif recording.reading_state == "pending":
            _fail(session, recording, outcome.failure)
    for id in outcomes:
        jobs.enqueue(session, "remove_stale_files", id, delay=GRACE_SECONDS)


def _keep(session: Session, recording: Recording, columns: dict[str, Any], format: str) -> None:
    assert recording.sha256
    dancers, known = columns["reading"]["dancers"], recording.reading.get("dancers", 1)
    sources.mark(session, recording.sha256, format=format, dancers=dancers, takes=1)
    if dancers > 1:
        replacing.bring_partners(session, recording, dancers)
    if recording.dancer == 1 and dancers > known:
        _add_other_dancers(session, recording, range(known + 1, dancers + 1))
    changed = editing.differences(recording, columns)
    if changed.keys() & {"body_hash", "body_start"}:
        changes.touch(session, recording)
    if "body_hash" in changed and recording.body_hash:
        jobs.enqueue(session, "remove_stale_files", recording.id, delay=GRACE_SECONDS)
    if "body_hash" in changed or recording.reading_state == "pending":
        recording.readings += 1
        jobs.emit(session, jobs.Event.BODY, recording.id)
        jobs.emit(session, jobs.Event.SOURCE_READ, recording.sha256)
    for name, value in (changed | {"reading_state": "ready", "failure": ""}).items():
        setattr(recording, name, value)


def _add_other_dancers(session: Session, first: Recording, numbers: range) -> None:
    """Give each further dancer a draft in the same performance. Who they are, and what they agreed to, is not known."""
    values = {name: getattr(first, name) for name in _IN_COMMON}
    same_file = select(Recording.dancer).where(Recording.sha256 == first.sha256)
    for number in sorted(set(numbers) - set(session.scalars(same_file))):
        own = {"dancer": number, "title": first.title and f"{first.title[:480]} (dancer {number})"}
        editing.create(session, Recording, values | own, "the museum")


def _fail(session: Session, recording: Recording, reason: str) -> None:
    assert recording.sha256
    recording.reading_state, recording.failure = "failed", reason
    original = storage.original_key(recording.sha256)
    # So that a curator can map by hand a skeleton that the museum could not.
    recording.reading = recording.reading | {"joint_names": _joint_names(original, recording.dancer)}
    # An archive does not hold the last body that worked, so after a restore there may be nothing left to show.
    last = recording.body_hash
    if last and storage.exists(original) and not storage.exists(bodies.body_key(recording.id, last)):
        recording.body_hash = None
        changes.touch(session, recording)
    # The body that stays may be of a file that was replaced before it had been measured.
    if recording.body_hash:
        jobs.emit(session, jobs.Event.SOURCE_READ, recording.sha256)


def _joint_names(key: str, dancer: int) -> list[str]:
    try:
        with storage.open_file(key) as original:
            return list(joint_names(original.read(MAX_HEADER_BYTES))[dancer - 1])
    except (CaptureError, OSError, IndexError):
        return []


def _reading_failed(session: Session, sha256: str, reason: str) -> None:
    changes.lock(session)
    if jobs.pending(session, ["read"], sha256) == 1:
        for recording in _recordings(session, sha256, _PENDING):
            _fail(session, recording, reason)


@jobs.job("read", queue="quick", priority=20, on_failure=_reading_failed)
def read(session: Session, running: jobs.Running) -> None:
    _read_source(session, running, _PENDING)


@jobs.job("find_old_readings", queue="slow", priority=-8, on=(jobs.Event.START,))
def find_old_readings(session: Session, _: jobs.Running) -> None:
    for sha256 in session.scalars(select(Recording.sha256).where(_by_an_older_reader()).distinct()):
        jobs.enqueue(session, "read_with_new_reader", str(sha256))


@jobs.job("read_with_new_reader", queue="slow", priority=-8)
def read_with_new_reader(session: Session, running: jobs.Running) -> None:
    """After an upgrade, and behind all other work. Until then, and if it fails, the earlier body stays on show."""
    _read_source(session, running, _by_an_older_reader())


@jobs.job("mend_body", queue="quick", priority=21, on=(jobs.Event.BODY_LOST,))
def mend_body(session: Session, running: jobs.Running) -> None:
    changes.lock(session)
    recording = session.get(Recording, running.subject)
    if recording and recording.reading_state == "ready":
        editing.read_again(session, recording)
