"""Captures in and out, and the standard body that every capture is put on."""

from dance_museum.motion.body import FRAME_RATE, HAND_POINTS, INDEX, JOINTS, OFFSETS, PARENTS, POINTS, Body, Placement
from dance_museum.motion.capture import Capture, Markers, Remark, Take
from dance_museum.motion.corrections import UP_AXES, Corrections
from dance_museum.motion.formats import parse_bvh, read_capture, write_bvh
from dance_museum.motion.limits import (
    MAX_BYTES,
    MAX_DANCERS,
    MAX_DEPTH,
    MAX_FRAME_RATE,
    MAX_FRAMES,
    MAX_JOINTS,
    MAX_SECONDS,
    MAX_VALUES,
    CaptureError,
)
from dance_museum.motion.markers import UnnamedMarkers
from dance_museum.motion.quality import Finding
from dance_museum.motion.reading import READER_VERSION, Dancers, Reading, find_dancers, read_dancers
from dance_museum.motion.sides import Sides, rig_shows
from dance_museum.motion.skeleton import Node, Skeleton
from dance_museum.motion.tracks import Tracks
from dance_museum.motion.transforms import skeleton_from_local, skeleton_from_world

__all__ = [
    "FRAME_RATE",
    "HAND_POINTS",
    "INDEX",
    "JOINTS",
    "MAX_BYTES",
    "MAX_DANCERS",
    "MAX_DEPTH",
    "MAX_FRAMES",
    "MAX_FRAME_RATE",
    "MAX_JOINTS",
    "MAX_SECONDS",
    "MAX_VALUES",
    "OFFSETS",
    "PARENTS",
    "POINTS",
    "READER_VERSION",
    "UP_AXES",
    "Body",
    "Capture",
    "CaptureError",
    "Corrections",
    "Dancers",
    "Finding",
    "Markers",
    "Node",
    "Placement",
    "Reading",
    "Remark",
    "Sides",
    "Skeleton",
    "Take",
    "Tracks",
    "UnnamedMarkers",
    "find_dancers",
    "parse_bvh",
    "read_capture",
    "read_dancers",
    "rig_shows",
    "skeleton_from_local",
    "skeleton_from_world",
    "write_bvh",
]
