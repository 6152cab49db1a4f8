"""Faults of the machine, told as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import ArgumentError, OperationalError

from dance_museum.errors import Refusal


@contextmanager
def explained() -> Iterator[None]:
    """For a command: a database that goes away, a full disk or a file that may not be opened is no traceback."""
    try:
        yield
    except ArgumentError:
        raise Refusal("DANCE_MUSEUM_DATABASE_URL should look like postgresql://user:password@host/database.") from None
    except OperationalError as error:
        raise Refusal(f"The database cannot be used: {error.orig}") from None
    except OSError as error:
        raise Refusal(f"{error.filename}: {error.strerror}." if error.filename else str(error)) from None
