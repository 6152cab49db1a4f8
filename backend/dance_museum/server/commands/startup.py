"""What every command that works on a museum does first."""

import gc
import logging
import os

from filelock import FileLock
from pydantic import ValidationError
from pythonjsonlogger.json import JsonFormatter
from threadpoolctl import threadpool_limits

from dance_museum.server import database, subjects
from dance_museum.server.errors import Refusal
from dance_museum.server.settings import settings


def start_logging() -> None:
    """Warnings as text, for a person at a terminal. As JSON lines, also every request and job."""
    handler = logging.StreamHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)
    if settings().log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        handler.setFormatter(JsonFormatter(["levelname", "name", "message"], rename_fields=names, timestamp=True))
        logging.getLogger("dance_museum").setLevel(logging.INFO)


def limit_threads(count: int) -> None:
    """Processes that each start a thread per core slow one another down several times."""
    # The variables are for libraries that are not loaded yet, as torch.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(count)
    threadpool_limits(count)


def start_up() -> None:
    """Read the settings and load the subjects."""
    try:
        start_logging()
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ")
        raise Refusal(f"DANCE_MUSEUM_{str(fault['loc'][0]).upper()}: {message}.") from None
    subjects.load()
    # The modules stay to the end, and walking through them there would take a quarter of a short command's time.
    gc.freeze()


def open_database() -> None:
    """For a command that touches no stored file."""
    start_up()
    try:
        with FileLock(settings().local_file("migration.lock")):
            database.migrate()
    except PermissionError as error:
        raise Refusal(f"{error.filename} cannot be written. Set DANCE_MUSEUM_DATA_DIR to a folder that can.") from None


def open_museum() -> None:
    from dance_museum.server.curation import ownership

    open_database()
    with database.open_session() as session:
        ownership.require_own(session)
