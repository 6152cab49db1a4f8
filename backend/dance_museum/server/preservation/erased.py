"""The last step of an erasure, once its files are gone and the model that knew them has been removed."""

from sqlalchemy import text
from sqlalchemy.orm import Session

from dance_museum.server import jobs
from dance_museum.server.curation import cleaning
from dance_museum.server.database import engine
from dance_museum.server.discovery.jobs import RETRAINING

_FORGETTING = (*RETRAINING, *cleaning.JOBS, "learn_depth", "draw_groups")


@jobs.job("truncate_log", queue="slow", priority=-5, on=(jobs.Event.ERASURE,), waits_for=_FORGETTING)
def truncate_log(session: Session, _: jobs.Running) -> None:
    """SQLite zeroes deleted rows in its file, but old pages linger in its write-ahead log."""
    if engine().dialect.name == "sqlite":
        session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)")).all()
