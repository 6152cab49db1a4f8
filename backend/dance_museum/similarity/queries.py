"""Reading the one dancer of a file that a search is for. It imports little, to start soon in a process apart."""

from collections.abc import Callable
from dataclasses import dataclass

from dance_museum.motion import Body, CaptureError, Corrections, find_dancers, read_capture


@dataclass(frozen=True, eq=False)
class Query:
    """`takes` counts the file's, and `dancers` those of the take that was read."""

    body: Body
    warnings: list[str]
    takes: int
    dancers: int


def read_query(
    data: bytes,
    take: int,
    dancer: int,
    most_frames: int,
    most_seconds: int,
    admit: Callable[[int], None] = lambda frames: None,
) -> Query:
    """`admit` hears the take's frames before they are put on the standard body. Raises `CaptureError`."""
    capture = read_capture(data)
    frames = sum(chosen.frames for chosen in capture.takes[take - 1 : take])
    if frames > most_frames:
        raise CaptureError(f"A search takes up to {most_frames:,} frames, and this file has {frames:,}.")
    admit(frames)
    dancers = find_dancers(capture, Corrections(trim_end=most_seconds + 1), take)
    reading = dancers.read(dancer)
    if reading.body.duration > most_seconds:
        raise CaptureError(f"A search takes up to {most_seconds // 60} minutes of motion, and this file has more.")
    return Query(reading.body, [finding.message for finding in reading.findings], len(capture.takes), len(dancers))
