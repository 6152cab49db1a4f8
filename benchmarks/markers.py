"""How near the body from real markers lies to other evidence of the same take, and what damage to them does.

    python -m benchmarks.markers FOLDER

The folder holds the files that docs/markers.md names.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from dance_museum.motion import Body, Capture, CaptureError, Corrections, Markers, find_dancers, read_capture
from dance_museum.motion.markers import ASKED
from tests.motion.c3d_files import POINTED, errors

#: The markers of captury.c3d at each of `ASKED`. They are model-labelled, from the picture.
CAPTURY = (24, 27, 29, 31, 1, 11, 20, 34, 36, 38, 0, 8, 16)
TRIALS = 12


def body(capture: Capture, markers: Markers | None = None, joints: dict[str, str] | None = None) -> Body:
    if markers:
        capture = replace(capture, takes=[replace(capture.takes[0], markers=markers)])
    return find_dancers(capture, Corrections(joints=joints or {})).read(1).body


def damaged(markers: Markers, kind: str, random: np.random.Generator) -> Markers:
    positions = markers.positions.copy()
    count, _, frames = positions.shape
    if kind == "shuffled":
        return replace(markers, positions=random.permutation(positions))
    for _ in range(count * frames // 360 if kind == "hidden" else 3):
        (one, other), start = random.choice(count, 2, replace=False), random.integers(frames - 36)
        stretch = positions[:, :, start : start + 36]
        if kind == "swapped":
            stretch[[one, other]] = stretch[[other, one]]
        else:
            stretch[one] += np.nan if kind == "hidden" else random.normal(0, 300, (3, 1))
    return replace(markers, positions=positions)


def main(folder: Path) -> None:
    def capture(name: str) -> Capture:
        return read_capture((folder / name).read_bytes())

    jumps, captury = capture("cmu-jumps.c3d"), capture("captury.c3d")
    markers, labels = jumps.takes[0].markers, captury.takes[0].markers.labels
    numbers = replace(markers, labels=tuple(map(str, range(len(markers.labels)))))
    pointed = body(jumps, numbers, {joint: str(markers.labels.index(label)) for joint, label in POINTED.items()})
    seated = body(captury, joints={joint: labels[index] for joint, index in zip(ASKED, CAPTURY, strict=True)})
    for name, one, other in (
        ("cmu-jumps by labels, against its FBX", body(jumps), body(capture("cmu-jumps.fbx"))),
        ("cmu-jumps pointed out, against its FBX", pointed, body(capture("cmu-jumps.fbx"))),
        ("cmu-jumps pointed out, against by labels", pointed, body(jumps)),
        ("captury pointed out, against its BVH", seated, body(capture("captury.bvh"))),
    ):
        print(f"{name}: {errors(one, other).mean():.1f} cm")
    random = np.random.default_rng(11)
    for kind in ("hidden", "swapped", "astray", "shuffled"):
        found, refused = [], 0
        for whole in map(capture, ("cmu-jumps.c3d", "cmu-twist-jump.c3d", "hdm05.c3d")):
            truth = body(whole)
            for _ in range(TRIALS):
                try:
                    found.append(errors(body(whole, damaged(whole.takes[0].markers, kind, random)), truth).mean())
                except CaptureError:
                    refused += 1
        print(f"{kind}: {refused} refused", f"mean {np.mean(found):.2f} cm, worst {max(found):.1f} cm" if found else "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
