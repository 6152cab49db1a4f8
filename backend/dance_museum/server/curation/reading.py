"""Reading a source, once for all the recordings that wait for it."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session, joinedload, undefer

from dance_museum.figure import stream
from dance_museum.figure.poster import poster
from dance_museum.motion import READER_VERSION, Capture, CaptureError, Reading
from dance_museum.server import jobs, storage
from dance_museum.server.catalogue import bodies, changes, footage
from dance_museum.server.catalogue.fields import CorrectionFields
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.curation import editing, further, replacing, sources

#: How long a replaced body is kept for the requests and jobs that are still using it.
GRACE_SECONDS = 5
_REPORTED = ("frames", "frame_rate", "up_axis", "takes", "take_name", "dancers", "trimmed", "fingers")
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
    return rig_joints, *(getattr(recording, name) for name in ("take", "dancer", *CorrectionFields.model_fields))


def _recordings(session: Session, sha256: str, which: ColumnElement[bool]) -> list[Recording]:
    query = select(Recording).where(Recording.sha256 == sha256, which)
    query = query.order_by(Recording.take, Recording.dancer, Recording.id)
    query = query.options(joinedload(Recording.rig), undefer(Recording.reading))
    return list(session.scalars(query.execution_options(populate_existing=True)))


def _read(reader: bodies.SourceReader, recording: Recording) -> _Outcome:
    try:
        reading = reader.read(recording)
    except CaptureError as error:
        report = {"joint_names": _joint_names(reader.capture, recording)}
        return _Outcome(_asked(recording), {"reading": report}, str(error))
    saved = reading.body.to_bytes()
    body_hash = hashlib.sha256(saved).hexdigest()
    for ending, content in (("npz", saved), ("motion", stream.encode(reading.body)), ("jpg", poster(reading.body))):
        storage.write(bodies.body_key(recording.id, body_hash, ending), content)
    columns = {
        "body_hash": body_hash,
        "body_start": reading.start,
        "estimated": reader.capture.format == sources.FILM,
        "duration": reading.body.duration,
        "capture_rate": recording.frame_rate or reading.frame_rate,
        "reader_version": READER_VERSION,
        "reading": _report(reading),
    }
    return _Outcome(_asked(recording), columns)


def _report(reading: Reading) -> dict[str, Any]:
    return {
        **{name: getattr(reading, name) for name in _REPORTED},
        "joints": dict(reading.joints),
        "sides": asdict(reading.sides),
        "joint_names": list(reading.joint_names),
        "findings": [asdict(finding) for finding in reading.findings],
    }


def _joint_names(capture: Capture, recording: Recording) -> list[str]:
    """So that a curator can map by hand a skeleton that the museum could not. Props have few joints."""
    skeletons = capture.takes[min(recording.take, len(capture.takes)) - 1].skeletons
    names = [skeleton.joint_names for skeleton in skeletons]
    figures = [each for each in names if 2 * len(each) > max(map(len, names))]
    return list(figures[min(recording.dancer, len(figures)) - 1]) if figures else []


def _contents(capture: Capture) -> further.Contents:
    one_person = capture.format != sources.FILM and all(len(take.skeletons) == 1 for take in capture.takes)
    return further.Contents(capture.format, len(capture.takes), one_person)


def _read_source(session: Session, running: jobs.Running, which: ColumnElement[bool]) -> None:
    reader, waiting, outcomes = bodies.SourceReader(running.subject), _recordings(session, running.subject, which), {}
    if not waiting:
        return
    try:
        contents = _contents(reader.capture)
    except footage.NotEstimated:
        jobs.emit(session, jobs.Event.FILM, running.subject)
        return
    except footage.NoCapture as reason:
        _leave_without_capture(session, running.subject, which, str(reason))
        return
    for done, recording in enumerate(waiting):
        running.report(done / len(waiting), "Reading")
        outcomes[recording.id] = _read(reader, recording)
    changes.lock(session)
    _describe_source(session, running.subject, format=contents.format, takes=contents.takes)
    for recording in _recordings(session, running.subject, which):
        # If it was corrected meanwhile, the job that this caused has the last word.
        if (outcome := outcomes.get(recording.id)) is None or outcome.asked != _asked(recording):
            continue
        del outcomes[recording.id]
        if (recording.take, recording.dancer) == (1, 1):
            unseen = range(recording.reading.get("takes", 1) + 1, contents.takes + 1)
            further.add_takes(session, recording, unseen, contents.one_person)
        if not outcome.failure:
            _keep(session, recording, outcome.columns)
        elif recording.reading_state == "pending" and not replacing.fit_to_new_file(session, recording, reader):
            recording.reading = recording.reading | outcome.columns["reading"] | {"takes": contents.takes}
            _fail(session, recording, outcome.failure)
    for id in outcomes:
        jobs.enqueue(session, "remove_stale_files", id, delay=GRACE_SECONDS)


def _leave_without_capture(session: Session, sha256: str, which: ColumnElement[bool], reason: str) -> None:
    changes.lock(session)
    _describe_source(session, sha256, format=sources.FILM, takes=0, dancers=0)
    for recording in _recordings(session, sha256, which):
        editing.drop_body(session, recording, reason)


def _describe_source(session: Session, sha256: str, **facts: object) -> None:
    # It may have been erased while it was being read.
    if recording := session.scalar(select(Recording).filter_by(sha256=sha256).limit(1)):
        sources.mark(session, sha256, **facts)
        sources.mark_provenance(session, sha256, recording.synthetic)
        if facts["format"] == sources.FILM:
            jobs.emit(session, jobs.Event.FILM_READ, sha256)


def _keep(session: Session, recording: Recording, columns: dict[str, Any]) -> None:
    assert recording.sha256 and recording.source
    dancers, known = columns["reading"]["dancers"], recording.reading.get("dancers", 1)
    recording.source.dancers = max(dancers, recording.source.dancers or 1)
    if dancers > 1:
        replacing.bring_partners(session, recording, dancers)
    if recording.dancer == 1:
        further.add_dancers(session, recording, range(known + 1, dancers + 1))
    jobs.enqueue(session, "settle_sides")
    changed = editing.differences(recording, columns)
    if changed.keys() & {"body_hash", "body_start", "estimated"}:
        changes.touch(session, recording)
    if "body_hash" in changed and recording.body_hash:
        jobs.enqueue(session, "remove_stale_files", recording.id, delay=GRACE_SECONDS)
    if "body_hash" in changed or recording.reading_state == "pending":
        recording.readings += 1
        jobs.emit(session, jobs.Event.BODY, recording.id)
        jobs.emit(session, jobs.Event.SOURCE_READ, recording.sha256)
    for name, value in (changed | {"reading_state": "ready", "failure": ""}).items():
        setattr(recording, name, value)


def _fail(session: Session, recording: Recording, reason: str) -> None:
    assert recording.sha256
    recording.reading_state, recording.failure = "failed", reason
    original = storage.original_key(recording.sha256)
    # An archive does not hold the last body that worked, so after a restore there may be nothing left to show.
    last = recording.body_hash
    if last and storage.exists(original) and not storage.exists(bodies.body_key(recording.id, last)):
        recording.body_hash = None
        changes.touch(session, recording)
    # The body that stays may be of a file that was replaced before it had been measured.
    if recording.body_hash:
        jobs.emit(session, jobs.Event.SOURCE_READ, recording.sha256)


def fail_pending(session: Session, sha256: str, reason: str) -> None:
    """Tell the recordings that wait for a source why it cannot be read."""
    changes.lock(session)
    for recording in _recordings(session, sha256, _PENDING):
        recording.reading = recording.reading | {"joint_names": []}
        _fail(session, recording, reason)


def _reading_failed(session: Session, sha256: str, reason: str) -> None:
    changes.lock(session)
    if jobs.pending(session, ["read"], sha256) == 1:
        fail_pending(session, sha256, reason)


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
