"""How a subject declares a kind of job."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from typing import Literal

from sqlalchemy.orm import Session

Queue = Literal["quick", "slow", "film"]
QUEUES: tuple[Queue, ...] = ("slow", "quick", "film")


class Event(Enum):
    #: A worker has started, perhaps of a new release or with other settings. No subject.
    START = auto()
    #: A recording has a new standard body. The subject is its id.
    BODY = auto()
    #: Recordings of a source have new standard bodies. The subject is its SHA-256.
    SOURCE_READ = auto()
    #: Recordings wait for a film whose motion has not been estimated. The subject is its SHA-256.
    FILM = auto()
    #: Recordings of a film were read, with or without a dancer. The subject is its SHA-256.
    FILM_READ = auto()
    #: The last recording of a source was deleted, or given another file. The subject is its SHA-256.
    SOURCE_LEFT = auto()
    #: A recording's standard body is missing from the store, or damaged. The subject is its id.
    BODY_LOST = auto()
    #: Recordings were published or withdrawn. No subject.
    VISIBILITY = auto()
    #: Anything that visitors see of the catalogue has changed. No subject.
    PUBLIC_CHANGE = auto()
    #: A recording was moved to another performance. No subject.
    REGROUPING = auto()
    #: Recordings were deleted. No subject.
    DELETION = auto()
    #: Recordings were deleted because consent was withdrawn: nothing learnt from them may stay. No subject.
    ERASURE = auto()
    #: A recording was signed, or another model generation was switched in. No subject.
    SIGNATURES = auto()


@dataclass
class Running:
    """What a handler knows of its job."""

    subject: str
    fraction: float | None = None
    message: str = ""

    def report(self, fraction: float, message: str = "") -> None:
        """Show progress to curators. It costs nothing: the next renewal of the lease writes it."""
        self.fraction, self.message = fraction, message


Handler = Callable[[Session, Running], None]


@dataclass(frozen=True)
class Kind:
    name: str
    handler: Handler
    queue: Queue
    priority: int
    on: tuple[Event, ...]
    waits_for: tuple[str, ...]
    patience: float
    every: timedelta | None
    on_failure: Callable[[Session, str, str], None] | None


KINDS: dict[str, Kind] = {}


def job(
    name: str,
    *,
    queue: Queue,
    priority: int = 0,
    on: tuple[Event, ...] = (),
    waits_for: tuple[str, ...] = (),
    patience: float = 600,
    every: timedelta | None = None,
    on_failure: Callable[[Session, str, str], None] | None = None,
) -> Callable[[Handler], Handler]:
    """Declare a handler. It must be idempotent, and must not commit: its writes commit with the job's completion.

    Higher `priority` runs first. Each event in `on` enqueues the job, and so does the passing of `every`. It is held
    back while jobs of the kinds in `waits_for` are pending, for at most `patience` seconds. A `Refusal` fails it at
    once, any other exception after the last attempt; then `on_failure(session, subject, reason)` runs.
    """

    def declare(handler: Handler) -> Handler:
        KINDS[name] = Kind(name, handler, queue, priority, on, waits_for, patience, every, on_failure)
        return handler

    return declare
