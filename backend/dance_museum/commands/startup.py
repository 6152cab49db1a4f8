"""What every command that works on a museum does first."""

import logging

from filelock import FileLock
from pydantic import ValidationError
from pythonjsonlogger.json import JsonFormatter

from dance_museum import database, subjects
from dance_museum.errors import Refusal
from dance_museum.settings import settings


def start_logging() -> None:
    """Warnings as text, for a person at a terminal. As JSON lines, also every request and job."""
    handler = logging.StreamHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)
    if settings().log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        handler.setFormatter(JsonFormatter(["levelname", "name", "message"], rename_fields=names, timestamp=True))
        logging.getLogger("dance_museum").setLevel(logging.INFO)


def open_museum(migrate: bool = True) -> None:
    try:
        start_logging()
        subjects.load()
        if migrate:
            with FileLock(settings().local_file("migration.lock")):
                database.migrate()
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"DANCE_MUSEUM_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from None
    except PermissionError as error:
        raise Refusal(f"{error.filename} cannot be written. Set DANCE_MUSEUM_DATA_DIR to a folder that can.") from None
