"""What the quality report is told of the markers that had to be mended."""

from collections.abc import Mapping, Sequence

import numpy as np

from dance_museum.motion.body import POINTS, SIDES
from dance_museum.motion.capture import Remark
from dance_museum.motion.markers.labels import without_subject
from dance_museum.motion.markers.mending import Mended
from dance_museum.motion.markers.suit import HEAD, STANDING_FOR, Places
from dance_museum.motion.resampling import runs

#: A straight line across a shorter gap is as good as a measurement.
_BRIEF_SECONDS = 0.1
_GUESSED_CONFIDENCE = 0.2
_MOST_LABELS = 4


def guessed_joints(mended: Mended, places: Places, frame_rate: float) -> dict[str, np.ndarray]:
    """For the head and each joint of the limbs, the frames in which a marker that places it is a guess."""
    sources = {f"{s}_{joint}": [f"{s}_{p}" for p in options] for s in SIDES for joint, options in STANDING_FOR.items()}
    sources["head"] = list(HEAD)
    for side in SIDES:
        sources[f"{side}_hip"] += [f"{side}_waist_back", "sacrum"]
        sources[f"{side}_toe"] = [f"{side}_toe", f"{side}_heel"]
    guessed = {}
    for joint, options in sources.items():
        flags = mended.guessed[[marker for place in options for marker in places.get(place, ())]].sum(axis=0) > 0
        guessed[joint] = np.zeros_like(flags)
        for first, end in runs(flags, _BRIEF_SECONDS * frame_rate):
            guessed[joint][first:end] = True
    return guessed


def confidence(guessed: Mapping[str, np.ndarray]) -> np.ndarray | None:
    """(frames, points), or None if nothing was guessed."""
    if not any(flags.any() for flags in guessed.values()):
        return None
    trunk = np.all([guessed[f"{side}_{joint}"] for side in SIDES for joint in ("hip", "shoulder")], axis=0)
    flags = np.array([guessed.get(point, trunk) for point in POINTS]).T
    return np.where(flags, np.float32(_GUESSED_CONFIDENCE), np.float32(1))


def remarks(
    mended: Mended, guessed: Mapping[str, np.ndarray], labels: Sequence[str], frame_rate: float, skeleton: int
) -> list[Remark]:
    found = []
    for kind, flags, message in (
        ("gap", mended.hidden, "Some markers are hidden {when} (%s). They were filled in from those around them."),
        ("markers", mended.misplaced, "Some markers are swapped or astray {when} (%s). They were put back."),
    ):
        if len(frames := np.flatnonzero(flags.any(axis=0))):
            worst = np.argsort(-flags.sum(axis=1), kind="stable")[: np.count_nonzero(flags.any(axis=1))]
            names = _listed([without_subject(labels[marker]) for marker in worst])
            found.append(Remark(kind, message % names, int(frames[0]), int(frames[-1]) + 1, skeleton))
    for first, end in runs(np.any(list(guessed.values()), axis=0), bridge=frame_rate / 4):
        joints = [joint.replace("_", " ") for joint, flags in guessed.items() if flags[first:end].any()]
        message = f"Too few markers are seen {{when}} to place the {_listed(joints)}. The movement there is a guess."
        found.append(Remark("gap", message, first, end, skeleton))
    return found


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_LABELS + 1:
        names = [*names[:_MOST_LABELS], f"{len(names) - _MOST_LABELS} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
