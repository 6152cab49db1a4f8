"""Captures that take the most memory to read for their size."""

import re

from dance_museum.choreography import dance_bvh
from dance_museum.server.discovery.similar import MAX_SEARCH_FRAMES, MAX_SEARCH_SECONDS


def heavy_searches(size, frames=MAX_SEARCH_FRAMES):
    """By name, files of at most `size` bytes and `frames` frames."""
    header, motion = dance_bvh("waltz", 0, 0.1).decode().split("MOTION")
    skeleton, danced = header.removeprefix("HIERARCHY"), motion.splitlines()[-1]
    stiff = re.sub(r"CHANNELS 3 .*", "CHANNELS 0", skeleton)
    channels = len(danced.split())

    def bvh(skeletons, row, rate, most=frames, encoding="utf-8"):
        head = f"HIERARCHY{skeletons}MOTION\nFrames: {{}}\nFrame Time: {1 / rate}\n"
        rows = min(most, (size // len("0".encode(encoding)) - len(head) - 20) // (len(row) + 1))
        rows = min(rows, rate * MAX_SEARCH_SECONDS)
        return (head.replace("{}", str(rows)) + f"{row}\n" * rows).encode(encoding)

    return {
        "an ordinary one": bvh(skeleton, danced, 120),
        "in UTF-16": bvh(skeleton, danced, 120, encoding="utf-16"),
        "few channels at a high rate": bvh(stiff, "0 1 0 0 0 0", 240),
        "more frames than are taken": bvh(stiff, "0 1 0 0 0 0", 2000, 3 * frames),
        "many dancers in single digits": bvh(skeleton * 32, " ".join("1" * 32 * channels), 30),
        "three dancers in single digits": bvh(skeleton * 3, " ".join("1" * 3 * channels), 240),
        "many dancers at a low rate": bvh(stiff * 32, " ".join(["0 1 0 0 0 0"] * 32), 1, frames // 240),
    }
