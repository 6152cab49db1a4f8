"""Where an estimate is weak: the findings for the quality report, and each joint's confidence."""

import numpy as np
import scipy

from dance_museum.motion import JOINTS, Remark
from dance_museum.video.bones import smoothed
from dance_museum.video.hiding import Hidden, lasting, pixels_to_a_metre
from dance_museum.video.landmarks import HIPS, MAIN, SHOULDERS, marks
from dance_museum.video.lifting import Lifted
from dance_museum.video.sight import camera_moves
from dance_museum.video.viewing import Person, Shot, Viewing

#: See `Person.overlap`.
_OVERLAP = 0.25
#: Metres by which the joints miss their points on average, or the points leap off their course from frame to frame.
_MISFIT, _JITTER = 0.06, 0.06
#: The pose model needs about this many pixels to a metre.
_FEWEST_PIXELS = 35

_EVERYTHING = np.ones(len(JOINTS), bool)
_LEGS = np.array([joint.endswith(("hip", "knee", "ankle", "toe")) for joint in JOINTS])
_ARMS = np.array([joint.endswith(("shoulder", "elbow", "wrist")) for joint in JOINTS])

_MESSAGES = {
    "unseen": "The dancer is not seen {when}. The figure is held, or eased from one sighting to the next.",
    "feet_out_of_frame": "The feet are out of the picture {when}, so the legs and the travel are a guess.",
    "body_out_of_frame": "The head, trunk or arms are out of the picture {when}, so their pose is a guess.",
    "skirt": "A long skirt or other wide clothing hides the legs and feet {when}, so their pose is a guess.",
    "wide_clothing": "A skirt or other wide clothing covers the legs {when}. The feet are seen; the knees are rough.",
    "overlap": "Another person overlaps the dancer {when}. Limbs may be wrong, and the two may have been exchanged.",
    "unsteady": "The dancer is too blurred, hidden or unusually posed to be followed well {when}.",
    "small": "The dancer is too small in the picture to be followed well {when}.",
    "moving_camera": "The camera moves {when}, so travel and the height of jumps are rough.",
}


def doubts(viewing: Viewing, shot: Shot, number: int, lifted: Lifted) -> tuple[list[Remark], np.ndarray]:
    """The remarks on a shot's person, counted from 0, and their confidence (frames, 21)."""
    person = shot.people[number]
    seen, hidden, pixels = person.seen, Hidden.of(viewing, person), pixels_to_a_metre(viewing, person)
    outside, jitter = hidden.outside, _jitter(viewing, person, pixels)
    upper_outside = outside[:, [0, *SHOULDERS, *HIPS]].sum(axis=1) + outside[:, marks("elbow", "wrist")].sum(axis=1) / 2
    misfit = (lifted.misses * ~outside[:, MAIN]).mean(axis=1)
    causes = [
        ("unseen", ~seen, _EVERYTHING, 0.0),
        ("feet_out_of_frame", lasting(outside[:, marks("ankle")].max(axis=1)), _LEGS, 0.15),
        ("body_out_of_frame", lasting(upper_outside >= 1), _ARMS, 0.3),
        ("skirt", lasting(hidden.feet_covered), _LEGS, 0.35),
        ("wide_clothing", lasting(hidden.skirt & ~hidden.feet_covered), _LEGS, 0.55),
        ("overlap", lasting(person.overlap > _OVERLAP), _EVERYTHING, 0.3),
        ("unsteady", lasting(seen & ((smoothed(misfit, 2) > _MISFIT) | (jitter > _JITTER))), _EVERYTHING, 0.35),
        ("small", lasting(pixels < _FEWEST_PIXELS), _EVERYTHING, 0.4),
    ]
    # A limb on the far side is less sure than a near one, but no cause for a finding.
    confidence = np.empty((shot.frames, len(JOINTS)), np.float32)
    for index, joint in enumerate(JOINTS):
        side, _, name = joint.rpartition("_")
        own = [marks(name)[side == "right"]] if _LEGS[index] or _ARMS[index] else SHOULDERS + HIPS
        confidence[:, index] = 0.6 + 0.3 * person.visibility[:, own].mean(axis=1).clip(0, 1)
    remarks = []
    for kind, flags, joints, ceiling in causes:
        confidence[np.ix_(flags, joints)] = np.minimum(confidence[np.ix_(flags, joints)], ceiling)
        remarks += _remarks(kind, flags, number)
    return remarks, confidence


def camera_doubts(shot: Shot) -> list[Remark]:
    return _remarks("moving_camera", camera_moves(shot), None)


def _remarks(kind: str, flags: np.ndarray, skeleton: int | None) -> list[Remark]:
    runs = scipy.ndimage.find_objects(scipy.ndimage.label(flags)[0])
    return [Remark(kind, _MESSAGES[kind], run.start, run.stop, skeleton) for (run,) in runs]


def _jitter(viewing: Viewing, person: Person, pixels: np.ndarray) -> np.ndarray:
    """The mean metres by which the points leave a smooth course."""
    points = person.points[:, MAIN] * (viewing.width, viewing.height)
    leaps = scipy.ndimage.convolve1d(points, np.array([1, -4, 6, -4, 1]) / 6, axis=0, mode="nearest")
    return smoothed(np.nan_to_num(np.linalg.norm(leaps, axis=2).mean(axis=1) / pixels), 3)
