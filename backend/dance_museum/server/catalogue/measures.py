"""Keeping the numbers by which the collection is filtered and sorted."""

from sqlalchemy import delete, insert, update
from sqlalchemy.orm import Session

from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Measure, Recording, Revision


def replace_measures(session: Session, recording: Recording, measures: dict[str, float]) -> None:
    changes.lock(session)
    session.execute(update(Revision).values(measures=Revision.measures + 1))
    session.execute(delete(Measure).where(Measure.recording_id == recording.id))
    if measures:
        rows = [{"recording_id": recording.id, "name": name, "value": value} for name, value in measures.items()]
        session.execute(insert(Measure), rows)
