"""Where the pose model's files are. They keep the names that they have in the npm package @mediapipe/pose."""

from pathlib import Path

DETECTOR = "pose_solution_packed_assets.data"
QUICK = "pose_landmark_full.tflite"
CAREFUL = "pose_landmark_heavy.tflite"
_BUILT = Path(__file__).with_name("weights")


class ModelsMissing(RuntimeError):
    """No film can be watched until the pose model is installed."""


def find_models(folder: Path | None = None) -> Path:
    """The given folder, or the one that building the site fills. Raises `ModelsMissing`."""
    found = Path(folder or _BUILT)
    for name in (DETECTOR, QUICK, CAREFUL):
        if not _is_model(found / name):
            remedy = "Unpack" if folder else "Run `make site`, or name a folder into which you unpack"
            place = " there" if folder else ""
            raise ModelsMissing(
                f"The pose model's file {name} is missing or damaged in {found}. "
                f"{remedy} the npm package @mediapipe/pose{place}."
            )
    return found


def _is_model(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return stream.read(8)[4:] == b"TFL3"
    except OSError:
        return False
