"""Measuring each new body, and learning the qualities that curators have rated."""

from dataclasses import asdict

import numpy as np
from sqlalchemy import and_, delete, or_, select
from sqlalchemy.orm import Session

from dance_museum.motion import FRAME_RATE
from dance_museum.qualities.analysis import NotMeasurableError, analyse
from dance_museum.qualities.annotations import Rating, diagnose
from dance_museum.qualities.laban import traits
from dance_museum.qualities.learning import rated_windows, window_inputs
from dance_museum.server import jobs
from dance_museum.server.catalogue import bodies, changes
from dance_museum.server.catalogue.measures import replace_measures
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.lab import learned
from dance_museum.server.lab.measures import summarize
from dance_museum.server.lab.store import load_analysis, save_analysis
from dance_museum.server.lab.tables import Annotation, LearnedQuality, Measuring

#: Faster captures are analysed at this rate: it already resolves ten times the fastest human movement.
HIGHEST_RATE = 120.0


def _unmeasured(session: Session, sha256: str) -> list[Recording]:
    """The recordings of a source that have been read since they were last measured, or whose measuring failed."""
    measured = and_(Measuring.body_hash == Recording.body_hash, Measuring.readings == Recording.readings)
    query = select(Recording).outerjoin(Measuring).where(Recording.sha256 == sha256, Recording.body_hash.is_not(None))
    query = query.where(or_(Measuring.readings.is_(None), ~measured)).order_by(Recording.take, Recording.dancer)
    return list(session.scalars(query.execution_options(populate_existing=True)))


def _record(
    session: Session, recording: Recording, measures: dict[str, float], obstacle: str | None, done: bool = True
) -> None:
    id = recording.id
    replace_measures(session, recording, measures)
    session.merge(
        Measuring(
            recording_id=id,
            body_hash=recording.body_hash,
            readings=recording.readings if done else None,
            obstacle=obstacle,
        )
    )
    if session.scalar(select(Annotation.id).where(Annotation.recording_id == id).limit(1)):
        jobs.enqueue(session, "learn")


def _measuring_failed(session: Session, sha256: str, _: str) -> None:
    changes.lock(session)
    for recording in _unmeasured(session, sha256):
        _record(session, recording, {}, "The analysis of this recording failed.", done=False)


@jobs.job("measure", queue="quick", priority=0, on=(jobs.Event.SOURCE_READ,), on_failure=_measuring_failed)
def measure(session: Session, running: jobs.Running) -> None:
    """A source's dancers are measured together, so that its file is read once for them all."""
    reader, waiting, found = bodies.SourceReader(running.subject), _unmeasured(session, running.subject), {}
    for done, recording in enumerate(waiting):
        running.report(done / len(waiting), "Measuring")
        found[recording.id, recording.readings] = _measures(reader, recording)
    changes.lock(session)
    for recording in _unmeasured(session, running.subject):
        if result := found.get((recording.id, recording.readings)):
            _record(session, recording, *result)


def _measures(reader: bodies.SourceReader, recording: Recording) -> tuple[dict[str, float], str | None]:
    assert recording.body_hash and recording.capture_rate
    standard = finest = bodies.load_body(recording.id, recording.body_hash)
    # Unless it is ready, the recording's file or corrections are no longer those that gave this body.
    if recording.reading_state == "ready" and recording.capture_rate > FRAME_RATE:
        finest = reader.read(recording, HIGHEST_RATE if recording.capture_rate > 1.01 * HIGHEST_RATE else None).body
    try:
        analysis = analyse(finest)
    except NotMeasurableError as error:
        return {}, str(error)
    if recording.estimated:
        analysis = analysis.as_estimate()
    save_analysis(recording.id, recording.body_hash, analysis)
    measures = summarize(analysis) | traits(standard)
    return {name: value for name, value in measures.items() if name not in analysis.withheld}, None


@jobs.job(
    "learn",
    queue="slow",
    priority=0,
    on=(jobs.Event.VISIBILITY, jobs.Event.DELETION, jobs.Event.ERASURE),
)
def learn(session: Session, running: jobs.Running) -> None:
    """Bring every learned quality up to date with the ratings of the public recordings."""
    rated = learned.public_ratings(session)
    learnable = {quality: ratings for quality, ratings in rated.items() if diagnose(ratings).learnable}
    known = dict(session.execute(select(LearnedQuality.quality, LearnedQuality.fingerprint)).all())
    attempts = []
    for done, (quality, ratings) in enumerate(learnable.items()):
        if (fingerprint := learned.fingerprint(ratings)) != known.get(quality):
            running.report(done / len(learnable), f"Learning “{quality}”")
            attempts.append(_attempt(session, quality, fingerprint, ratings))
    for attempt in attempts:
        session.merge(attempt)
    if outdated := known.keys() - learnable.keys():
        session.execute(delete(LearnedQuality).where(LearnedQuality.quality.in_(outdated)))


def _attempt(session: Session, quality: str, fingerprint: str, ratings: list[Rating]) -> LearnedQuality:
    from dance_museum.qualities.training import compare_regressors

    ids = sorted({rating.recording for rating in ratings})
    inputs = {id: window_inputs(load_analysis(session, session.get_one(Recording, id))) for id in ids}
    comparison = compare_regressors(
        [rated_windows(*inputs[rating.recording], rating.start, rating.end) for rating in ratings],
        np.array([rating.value for rating in ratings], float),
        np.array([rating.performer for rating in ratings]),
    )
    return LearnedQuality(
        quality=quality,
        fingerprint=fingerprint,
        recordings=ids,
        baseline_error=comparison.baseline_error,
        trials=[asdict(trial) for trial in comparison.trials],
        model=comparison.model.to_bytes() if comparison.model else None,
    )
