"""A recording's motion: read from its original, and as stored on the standard body."""

from dance_museum.motion import FRAME_RATE, Body, CaptureError, Corrections, Reading, read_dancers
from dance_museum.server import storage
from dance_museum.server.catalogue.fields import CorrectionFields
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.errors import MissingFile, Refusal


def body_key(recording_id: str, body: str, ending: str = "npz") -> str:
    """Where one version of a recording's body lies, or a file made from it. Older versions' files are tidied away."""
    return storage.derived_key(recording_id, f"bodies/{body}.{ending}")


def read_derived(key: str) -> bytes:
    try:
        return storage.read(key)
    except FileNotFoundError:
        raise MissingFile("This recording's motion is missing from the store until the museum is rebuilt.") from None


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


def read_original(recording: Recording, frame_rate: float | None = FRAME_RATE) -> tuple[Reading, int]:
    """This recording's dancer, and how many its file holds. A `frame_rate` of None keeps the capture's own."""
    try:
        data = storage.read(storage.original_key(recording.sha256))
        dancers = read_dancers(data, corrections(recording), frame_rate)
    except FileNotFoundError:
        raise Refusal("The original file is missing from the museum's store.") from None
    except CaptureError as error:
        raise Refusal(str(error)) from error
    if recording.dancer > len(dancers):
        raise Refusal(f"This recording is dancer {recording.dancer} of its file, which holds {len(dancers)}.")
    return dancers[recording.dancer - 1], len(dancers)
