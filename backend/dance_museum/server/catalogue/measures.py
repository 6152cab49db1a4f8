"""Keeping the numbers by which the collection is filtered and sorted."""

from sqlalchemy import delete, insert
from sqlalchemy.orm import Session

from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Measure, Recording


def replace_measures(session: Session, recording: Recording, measures: dict[str, float], same_body: bool) -> None:
    """`same_body` says that the earlier measures were taken of the body that the recording has now."""
    changes.lock(session)
    removed = delete(Measure).where(Measure.recording_id == recording.id).returning(Measure.name, Measure.value)
    # The ranks that sites keep notice a new body's measures, but not other values for the same body.
    if dict(session.execute(removed).all()) != measures and same_body:
        changes.touch(session, recording)
    if measures:
        rows = [{"recording_id": recording.id, "name": name, "value": value} for name, value in measures.items()]
        session.execute(insert(Measure), rows)
