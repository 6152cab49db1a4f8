"""Skeletons solved from markers, by their labels or by the few that a curator has pointed out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dance_museum.motion.body import POINTS, SIDES
from dance_museum.motion.capture import Markers, Remark, Take
from dance_museum.motion.limits import MAX_DANCERS, CaptureError, frame_limit
from dance_museum.motion.markers.dancer import Dancer, MisfitError, solve_dancer
from dance_museum.motion.markers.labels import Subject, find_subjects, is_computed
from dance_museum.motion.markers.pointing import ASKED, UnnamedMarkers, as_places, pointed_markers
from dance_museum.motion.markers.rigidity import quantile, sample
from dance_museum.motion.markers.suit import joint_markers
from dance_museum.motion.vectors import dot, length, unit

__all__ = ["ASKED", "UnnamedMarkers", "solve_markers"]

_LIMBS = ASKED[1:]
_LEGS = [f"{side}_{joint}" for side in SIDES for joint in ("hip", "knee", "ankle")]
#: A landmark that is seen in a smaller share of frames than this, of those that the best is seen in, is not there.
_RARELY = 0.03


def solve_markers(take: Take, joints: Mapping[str, str], frame_rate: float) -> Take:
    """The take with a skeleton of the standard joints for each person. Raises `CaptureError`.

    `joints` gives the labels of the markers that a curator has pointed out, which win over the labels' own meaning.
    """
    markers = take.markers
    if markers is None:
        raise ValueError("expected a take of markers")
    counts = np.isfinite(markers.positions[:, 0]).sum(axis=1)
    seen = counts > _RARELY * counts.max()
    if seen.sum() < len(_LIMBS):
        raise CaptureError(
            f"Only {seen.sum()} of the file's markers are seen, too few for a whole body, which needs {len(_LIMBS)}."
        )
    subjects = find_subjects(markers.labels, seen.tolist())
    if len(subjects) > MAX_DANCERS:
        raise CaptureError(f"The file has more people than the limit of {MAX_DANCERS}.")
    given = pointed_markers(markers.labels, joints)
    subjects, pointed = _with_pointed(subjects, given)
    limit, too_long = frame_limit(3 * len(POINTS) * len(subjects))
    if take.frames > limit:
        raise too_long
    dancers: list[Dancer] = []
    refusals: list[tuple[Subject, CaptureError]] = []
    for subject in subjects:
        try:
            dancers.append(_solve(markers, subject, subjects, subject is pointed, given, frame_rate, len(dancers)))
        except CaptureError as error:
            if subject is pointed:
                raise
            refusals.append((subject, error))
    if not dancers:
        unnamed = UnnamedMarkers("The markers' labels do not say where on the body they are.")
        raise max(refusals, key=lambda refusal: len(refusal[0].places))[1] if refusals else unnamed
    remarks = [*take.remarks, *(remark for dancer in dancers for remark in dancer.remarks)]
    seen[[marker for dancer in dancers for marker in dancer.worn]] = False
    remarks += _left_out(markers, [subject for subject, _ in refusals], seen, dancers)
    skeletons, marked = [dancer.skeleton for dancer in dancers], [dancer.marked for dancer in dancers]
    return replace(take, skeletons=skeletons, marked=marked, remarks=remarks)


def _with_pointed(subjects: list[Subject], pointed: dict[str, int]) -> tuple[list[Subject], Subject | None]:
    """The subjects, one of them as the curator says, unless that is what its labels say anyway."""
    named = [joint_markers(subject.places) for subject in subjects]
    if not pointed or any(pointed.items() <= joints.items() and joints.keys() >= set(_LIMBS) for joints in named):
        return subjects, None
    shared = [
        sum(marker in found for found in subject.places.values() for marker in pointed.values()) for subject in subjects
    ]
    index = int(np.argmax(shared)) if any(shared) or len(subjects) == 1 else len(subjects)
    kept = {j: m for j, m in named[index].items() if m not in pointed.values()} if index < len(named) else {}
    # Labels that the curator has had to overrule throughout are not trusted for the rest.
    chosen = Subject("", as_places(pointed if pointed.keys() >= set(ASKED) else kept | pointed))
    return [*subjects[:index], chosen, *subjects[index + 1 :]], chosen


def _solve(
    markers: Markers,
    subject: Subject,
    subjects: list[Subject],
    pointed: bool,
    given: dict[str, int],
    frame_rate: float,
    number: int,
) -> Dancer:
    standing = joint_markers(subject.places)
    if missing := [joint.replace("_", " ") for joint in _LIMBS if joint not in standing]:
        if standing.keys() >= set(_LEGS) and _ends_at_the_waist(markers, standing):
            raise CaptureError(
                "The file has markers on the pelvis and legs only, as for gait analysis. The museum shows whole "
                "bodies, and does not invent a trunk and arms."
            )
        lacking = "has been pointed out" if pointed else "has a label that the museum knows, and is seen,"
        raise UnnamedMarkers(f"No marker {lacking} at the {missing[0]}.")
    owner = markers.labels[standing["left_knee"]].rpartition(":")[0]
    theirs = {m for other in subjects if other is not subject for found in other.places.values() for m in found}
    theirs |= {marker for marker, label in enumerate(markers.labels) if is_computed(label)}
    spare = [m for m, label in enumerate(markers.labels) if m not in theirs and label.rpartition(":")[0] == owner]
    confirmed = all(given.get(joint) == standing[joint] for joint in _LIMBS)
    try:
        return solve_dancer(markers, subject.places, spare, pointed, confirmed, frame_rate, number)
    except MisfitError as error:
        source = "The markers that were pointed out" if pointed else "The markers, as they are labelled,"
        raise UnnamedMarkers(f"{source} do not make a person: {error}.") from error


def _ends_at_the_waist(markers: Markers, standing: Mapping[str, int]) -> bool:
    """Whether too few markers for two arms are left, once those along the legs are taken away."""
    tracks = markers.positions[:, :, sample(np.isfinite(markers.positions[standing["left_hip"], 0]))]
    hips, knees = (tracks[[standing[f"{side}_{joint}"] for side in SIDES]].mean(axis=0) for joint in ("hip", "knee"))
    heights = dot(tracks.swapaxes(0, 1) - hips[:, None], unit(hips - knees)[:, None]) / (length(hips - knees) + 1e-9)
    return bool((quantile(heights) > 0.6).sum() < 2)


def _left_out(markers: Markers, refused: list[Subject], unused: np.ndarray, dancers: list[Dancer]) -> list[Remark]:
    """A warning where the markers that no dancer wears may be another person."""
    frames = markers.positions.shape[-1]
    if people := [subject for subject in refused if len(joint_markers(subject.places)) >= len(_LEGS)]:
        names = ", ".join(subject.name or "one person" for subject in people)
        return [Remark("not_human", f"Left out the markers of {names}, which do not make a whole body.", 0, frames)]
    tracks = markers.positions[:, :, sample(np.ones(frames, bool))]
    steady = tracks[unused & (np.isfinite(tracks[:, 0]).mean(axis=1) > 0.5)].swapaxes(0, 1)
    apart = np.ones(steady.shape[1], bool)
    for dancer in dancers:
        hip, knee = (tracks[markers.labels.index(dancer.marked[f"left_{joint}"])] for joint in ("hip", "knee"))
        apart &= quantile(length(steady - hip[:, None])) > 2.5 * quantile(length(knee - hip))
    if apart.sum() < len(_LIMBS):
        return []
    return [Remark("not_human", f"Left out {apart.sum()} markers that are on no dancer who could be read.", 0, frames)]
