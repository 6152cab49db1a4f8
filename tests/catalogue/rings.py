"""Dancers in a ring that turns, each in a file of their own."""

import numpy as np

from dance_museum.choreography import dance
from dance_museum.motion import Body, quaternions, write_bvh


def ring(dancers, seconds=3, radius=2.0, turn_per_second=0.2):
    """Bodies that face the centre. The first stands on +Z, and the others follow anticlockwise from above."""
    solo, bodies = dance("waltz", 1, seconds), []
    for number in range(dancers):
        angles = 2 * np.pi * number / dancers + turn_per_second * np.arange(solo.frames) / solo.frame_rate
        turns = quaternions.about((0, 1, 0), angles + np.pi)
        root = quaternions.rotate(turns, solo.root * (0, 1, 0) - (0, 0, radius))
        bodies.append(Body(root, quaternions.multiply(turns[:, None], solo.rotations)))
    return bodies


def publish_ring(museum, dancers, seconds=3, **cells):
    cells = {"performance": "Private key", "dance": "Syrtos", **cells}
    ids = [
        museum.upload(
            write_bvh(body), status="published", title=f"Ring, dancer {number}", performer=f"Dancer {number}", **cells
        )
        for number, body in enumerate(ring(dancers, seconds), 1)
    ]
    museum.work("read")
    return ids
