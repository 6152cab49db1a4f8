"""Measuring each new body, and learning the qualities that curators have rated."""

from dataclasses import asdict

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from dance_museum.motion import FRAME_RATE
from dance_museum.qualities.analysis import NotMeasurableError, analyse
from dance_museum.qualities.annotations import Rating, diagnose
from dance_museum.qualities.laban import traits
from dance_museum.qualities.learning import rated_windows, window_inputs
from dance_museum.server import jobs
from dance_museum.server.catalogue import bodies, changes
from dance_museum.server.catalogue.tables import Measure, Recording
from dance_museum.server.lab import learned
from dance_museum.server.lab.annotations import capture_rate
from dance_museum.server.lab.measures import summarize
from dance_museum.server.lab.store import load_analysis, save_analysis
from dance_museum.server.lab.tables import Annotation, LearnedQuality, Measuring

#: Faster captures are analysed at this rate: it already resolves ten times the fastest human movement.
HIGHEST_RATE = 120.0


def _record(session: Session, id: str, body: str, measures: dict[str, float], obstacle: str | None) -> None:
    changes.lock(session)
    recording = session.get(Recording, id, populate_existing=True)
    if recording is None or recording.body_hash != body:
        return
    removed = delete(Measure).where(Measure.recording_id == id).returning(Measure.name, Measure.value)
    earlier, measuring = dict(session.execute(removed).all()), session.get(Measuring, id)
    # The ranks that sites keep notice a new body's measures, but not other values for the same body.
    if measuring and measuring.body_hash == body and earlier != measures:
        changes.touch(session, recording)
    session.merge(Measuring(recording_id=id, body_hash=body, obstacle=obstacle))
    if measures:
        session.execute(insert(Measure), [{"recording_id": id, "name": n, "value": v} for n, v in measures.items()])
    if session.scalar(select(Annotation.id).where(Annotation.recording_id == id).limit(1)):
        jobs.enqueue(session, "learn")


def _measuring_failed(session: Session, id: str, _: str) -> None:
    if body := session.scalar(select(Recording.body_hash).where(Recording.id == id)):
        _record(session, id, body, {}, "The analysis of this recording failed.")


@jobs.job("measure", queue="quick", priority=0, on=(jobs.Event.BODY,), on_failure=_measuring_failed)
def measure(session: Session, running: jobs.Running) -> None:
    recording = session.get(Recording, running.subject)
    if recording is None or recording.body_hash is None:
        return
    standard = finest = bodies.load_body(recording.id, recording.body_hash)
    # Unless it is ready, the recording's file or corrections are no longer those that gave this body.
    if recording.reading_state == "ready" and (rate := capture_rate(recording)) > FRAME_RATE:
        finest = bodies.read_original(recording, HIGHEST_RATE if rate > 1.01 * HIGHEST_RATE else None)[0].body
    try:
        analysis = analyse(finest)
    except NotMeasurableError as error:
        _record(session, recording.id, recording.body_hash, {}, str(error))
    else:
        save_analysis(recording.id, recording.body_hash, analysis)
        _record(session, recording.id, recording.body_hash, summarize(analysis) | traits(standard), None)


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
