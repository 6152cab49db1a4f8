"""Qualities learned from ratings, as visitors see them. Only the ratings of public recordings count."""

import hashlib
from collections import defaultdict

from pydantic import Field
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from dance_museum.qualities.analysis import Analysis
from dance_museum.qualities.annotations import Diagnosis, Rating, diagnose
from dance_museum.qualities.learning import Predictor, Regressor, Trial, window_inputs
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import View, moving_ids
from dance_museum.server.catalogue.visibility import moving
from dance_museum.server.lab.annotations import UNTRIMMED, passage
from dance_museum.server.lab.tables import Annotation, LearnedQuality, Measuring
from dance_museum.server.lab.views import rounded


class QualityReport(View):
    quality: str
    diagnosis: Diagnosis
    learning: bool = Field(description="Whether the latest ratings are still being learned from")
    baseline_error: float | None = Field(description="The mean absolute error of always predicting the mean")
    trials: list[Trial] = Field(description="Each regressor's error on performers it had not seen, best first")
    offered: bool = Field(description="Whether a regressor beat the baseline, so that recordings get predictions")


class Prediction(View):
    """A model's guess, not a measurement or a curator's word."""

    quality: str
    regressor: Regressor
    error: float = Field(description="The model's mean absolute error on performers it had not seen")
    baseline_error: float
    times: list[float]
    predicted: list[float | None] = Field(description="From 0 to 10, for the three seconds around each of `times`")


def rated(*columns: object) -> Select:
    """A query over the ratings of public, measured captures. An estimate lacks the inputs."""
    return (
        select(*columns)  # type: ignore[call-overload]
        .select_from(Annotation)
        .join(Recording)
        .join(Measuring)
        .where(moving(), Measuring.body_hash == Recording.body_hash, Measuring.obstacle.is_(None))
        .where(Annotation.quality.is_not(None), UNTRIMMED, ~Recording.estimated)
    )


def public_ratings(session: Session, qualities: list[str] | None = None) -> dict[str, list[Rating]]:
    """Ratings by quality. Recordings that name no performer count as one performer's: they may well be."""
    query = rated(Annotation, Recording).order_by(Annotation.id)
    ratings = defaultdict(list)
    for annotation, recording in session.execute(
        query if qualities is None else query.where(Annotation.quality.in_(qualities))
    ):
        start, end = passage(recording, annotation)
        if start < end:
            who = recording.performer_id or "", annotation.annotator
            ratings[annotation.quality].append(
                Rating(recording.id, *who, start, end, annotation.value, version=recording.body_hash)
            )
    return ratings


def fingerprint(ratings: list[Rating]) -> str:
    return hashlib.sha256(repr(ratings).encode()).hexdigest()


def _still_public(session: Session, attempt: LearnedQuality) -> bool:
    """Until it is learned again, nothing is shown of a model that saw a recording which has since been withdrawn."""
    return moving_ids(session).issuperset(attempt.recordings)


def reports(session: Session, qualities: list[str]) -> list[QualityReport]:
    ratings = public_ratings(session, qualities)
    found = session.scalars(select(LearnedQuality).where(LearnedQuality.quality.in_(qualities))).all()
    attempts = {attempt.quality: attempt for attempt in found if _still_public(session, attempt)}
    return [_report(quality, ratings[quality], attempts.get(quality)) for quality in qualities]


def _report(quality: str, ratings: list[Rating], attempt: LearnedQuality | None) -> QualityReport:
    diagnosis = diagnose(ratings)
    if not diagnosis.learnable:
        attempt = None
    return QualityReport(
        quality=quality,
        diagnosis=diagnosis,
        learning=diagnosis.learnable and (attempt is None or attempt.fingerprint != fingerprint(ratings)),
        baseline_error=attempt.baseline_error if attempt else None,
        trials=[Trial(**trial) for trial in attempt.trials] if attempt else [],
        offered=bool(attempt and attempt.model),
    )


def predictions(session: Session, analysis: Analysis) -> list[Prediction]:
    analysis.require("learned")
    attempts = session.scalars(select(LearnedQuality).order_by(LearnedQuality.quality)).all()
    offered = [
        (each, Predictor.from_bytes(each.model)) for each in attempts if each.model and _still_public(session, each)
    ]
    if not offered:
        return []
    times, features = window_inputs(analysis)
    return [
        Prediction(
            quality=attempt.quality,
            regressor=model.regressor,
            error=next(trial["error"] for trial in attempt.trials if trial["beats_baseline"]),
            baseline_error=attempt.baseline_error,
            times=times.tolist(),
            predicted=rounded(model.predict(features), 1),
        )
        for attempt, model in offered
    ]
