"""How often a true frame rate is doubted, and how often its double and its half are noticed.

python -m benchmarks.frame_rates FILE... [--true-rate 60]
"""

import argparse
from collections import Counter
from pathlib import Path

from dance_museum.motion import CaptureError, Corrections, quality, read_dancers, timing

FACTORS = {"true": 1, "double": 2, "half": 0.5}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--true-rate", type=float, help="where the files state another")
    arguments = parser.parse_args()
    dances, doubted, named = 0, Counter[str](), Counter[str]()
    for file in arguments.files:
        try:
            readings = read_dancers(file.read_bytes(), Corrections(frame_rate=arguments.true_rate), None)
        except CaptureError:
            continue
        for reading in readings:
            dances += 1
            points, true = reading.body.positions[:, timing.WATCHED].T, reading.body.frame_rate
            for name, factor in FACTORS.items():
                findings = quality.check_movement(points, quality.Clock(true * factor, 0), rate_given=False)
                doubted[name] += any(finding.kind == "frame_rate" for finding in findings)
                named[name] += timing.likely_rate(points, true * factor) == true
    print(f"{dances} dances; {doubted['true']} doubted at the true rate")
    for name in ("double", "half"):
        print(f"At {name}: {doubted[name]} doubted, {named[name]} with the true rate named")


if __name__ == "__main__":
    main()
