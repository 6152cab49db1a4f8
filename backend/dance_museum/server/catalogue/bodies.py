"""A recording's motion: read from its original, and as stored on the standard body."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from fsspec.spec import AbstractBufferedFile

from dance_museum.motion import (
    FRAME_RATE,
    Body,
    Capture,
    CaptureError,
    Corrections,
    Dancers,
    Reading,
    find_dancers,
    read_capture,
)
from dance_museum.server import storage
from dance_museum.server.catalogue import footage
from dance_museum.server.catalogue.fields import CorrectionFields
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.errors import MissingFile, Refusal


def body_key(recording_id: str, body: str, ending: str = "npz") -> str:
    """Where one version of a recording's body lies, or a file made from it. Older versions' files are tidied away."""
    return storage.derived_key(recording_id, f"bodies/{body}.{ending}")


@contextmanager
def _expected() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise MissingFile("This recording's motion is missing from the store until the museum is rebuilt.") from None


@_expected()
def read_derived(key: str) -> bytes:
    return storage.read(key)


@_expected()
def open_derived(key: str) -> AbstractBufferedFile:
    """For reading a small part at a time, which needs no memory reserved."""
    return storage.open_for_parts(key)


def load_body(recording_id: str, body: str | None) -> Body:
    """The standard body at 24 fps, for a recording's `id` and `body`."""
    if body is None:
        raise Refusal("This recording has not been read yet.")
    return Body.from_bytes(read_derived(body_key(recording_id, body)))


def corrections(recording: Recording) -> Corrections:
    """The recording's own corrections, over the joint mapping of its capture rig."""
    values = {name: getattr(recording, name) for name in CorrectionFields.model_fields}
    values["joints"] = {**(recording.rig.joints if recording.rig else {}), **recording.joints}
    return Corrections(**values)


def load_capture(sha256: str) -> Capture:
    """For a film, this raises `footage.NotEstimated` or `footage.NoCapture` where there is no estimate."""
    try:
        if footage.is_film(sha256):
            return footage.load_capture(sha256)
        return read_capture(storage.read(storage.original_key(sha256)))
    except FileNotFoundError:
        raise Refusal("The original file is missing from the museum's store.") from None
    except CaptureError as error:
        raise Refusal(str(error)) from error


class SourceReader:
    """Reads the recordings of one source, which is parsed once for all of them, when the first is asked for."""

    def __init__(self, sha256: str) -> None:
        self.sha256 = sha256
        self._found: tuple[tuple[Corrections, int, int], Dancers] | None = None

    @cached_property
    def capture(self) -> Capture:
        return load_capture(self.sha256)

    def read(self, recording: Recording, frame_rate: float | None = FRAME_RATE) -> Reading:
        """A `frame_rate` of None keeps the capture's own. Raises `CaptureError` for what concerns this dancer alone."""
        return self._dancers(recording).read(recording.dancer, frame_rate)

    def dancers_beside(self, recording: Recording) -> int:
        """How many its take holds; 0 if that cannot be read."""
        try:
            return len(self._dancers(recording))
        except CaptureError:
            return 0

    def _dancers(self, recording: Recording) -> Dancers:
        wanted = corrections(recording), recording.take, recording.reading.get("sides", {}).get("rig", 0)
        if self._found is None or self._found[0] != wanted:
            self._found = wanted, find_dancers(self.capture, *wanted)
        return self._found[1]
