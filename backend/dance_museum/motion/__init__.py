"""BVH in and out, and the standard body that every capture is put on."""

from dance_museum.motion.body import FRAME_RATE, INDEX, JOINTS, OFFSETS, PARENTS, POINTS, Body, Placement

__all__ = ["FRAME_RATE", "INDEX", "JOINTS", "OFFSETS", "PARENTS", "POINTS", "Body", "Placement"]
