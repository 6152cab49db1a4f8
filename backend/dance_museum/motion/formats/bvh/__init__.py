"""BVH: a text of skeletons, then a row of Euler angles and positions for each frame."""

import numpy as np

from dance_museum.motion.capture import Take
from dance_museum.motion.formats.bvh.channels import Channels
from dance_museum.motion.formats.bvh.hierarchy import parse_header
from dance_museum.motion.formats.bvh.rows import parse_rows
from dance_museum.motion.formats.recognition import as_text
from dance_museum.motion.skeleton import Skeleton


def read_takes(data: bytes) -> list[Take]:
    data = as_text(data)
    header = parse_header(data)
    with np.errstate(over="ignore"):
        rows = parse_rows(data, header)
    frames, declared = np.arange(len(rows.values)), header.declared_frames or 0
    cut_short = "its last row is incomplete" if rows.last_row_cut else None
    if declared > len(frames) + 1:
        cut_short = f"it declares {declared:,} frames and holds {len(frames):,}"
    skeletons = [Skeleton(nodes, Channels(nodes, rows.values), frames) for nodes in header.skeletons]
    return [Take(skeletons, _rate(header.frame_time), gaps=rows.gaps, cut_short=cut_short)]


def _rate(frame_time: float | None) -> float:
    """Frames a second. A Frame Time of 0.008333 is a rounded 1/120."""
    if not frame_time or frame_time < 1e-12:
        return 0.0
    rate = 1 / frame_time
    return float(round(rate)) if abs(rate - round(rate)) < 2e-4 * rate else rate
