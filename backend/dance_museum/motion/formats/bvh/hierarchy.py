"""The first half of a BVH file: its skeletons, and the two lines that open the motion."""

import re
from dataclasses import dataclass, field

from dance_museum.motion.limits import MAX_HEADER_BYTES, MAX_MAGNITUDE, CaptureError, check_skeletons
from dance_museum.motion.skeleton import Node, name_uniquely

_OPENING = re.compile(rb"HIERARCHY|^\s{0,80}ROOT\s", re.IGNORECASE)
_STATEMENT = re.compile(
    rb"""(?:\s++|(?:\#|//)[^\r\n]*+)*+(?:
        (?P<block>ROOT|JOINT|End\s*+Site|End(?=\s))(?P<name>[^{}]{0,500}+)\{
      | OFFSET(?P<offset>(?:\s++[^\s{}]++){3})
      | CHANNELS\s++(?P<count>\d{1,2})(?P<channels>(?:\s++[XYZ](?:position|rotation|scale)){0,12})
      | (?P<close>\})
      | (?P<motion>MOTION)
      | HIERARCHY
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_FRAMES = re.compile(rb"\s*+Frames\s*+:?[ \t]*+(\d{0,12})[^\sF]*+", re.IGNORECASE)
_FRAME_TIME = re.compile(rb"\s*+Frame\s*+Time\s*+:?[ \t]*+(\S{1,60})", re.IGNORECASE)


@dataclass
class Block(Node):
    """A joint or an End Site. Channels are (axis, column) pairs, with X, Y and Z as 0, 1 and 2, in the file's order."""

    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    positions: list[tuple[int, int]] = field(default_factory=list)
    rotations: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    skeletons: list[list[Block]]
    channels: int
    declared_frames: int | None
    frame_time: float | None
    #: Where the rows start in the file.
    end: int


def parse_header(data: bytes) -> Header:
    """One list of nodes for each ROOT, parents first."""
    text = data[:MAX_HEADER_BYTES]
    opening = _OPENING.search(text, 0, 4096)
    if not opening:
        cause = "it does not begin with HIERARCHY" if text.strip() else "it is empty"
        raise CaptureError(f"This is not a BVH file: {cause}.")
    skeletons: list[list[Block]] = []
    open_nodes: list[int] = []
    position, channels, joints = opening.start(), 0, 0
    while True:
        found = _STATEMENT.match(text, position)
        if not found:
            raise _unreadable(data, position)
        if found["motion"] and skeletons and not open_nodes:
            break
        if found["block"]:
            kind = found["block"].upper()
            if not open_nodes:
                if kind != b"ROOT":
                    raise _unreadable(data, position)
                skeletons.append([])
            name = " ".join(found["name"].decode(errors="backslashreplace").replace("\0", "").split())
            skeletons[-1].append(Block(name, open_nodes[-1] if open_nodes else -1, kind.startswith(b"END")))
            open_nodes.append(len(skeletons[-1]) - 1)
            joints += 1
            check_skeletons(joints, len(open_nodes), len(skeletons))
        elif found.lastgroup and (found["motion"] or not open_nodes):
            raise CaptureError(f"The skeleton's braces do not match, at line {_line(text, found.end())}.")
        elif found["close"]:
            open_nodes.pop()
        elif found["offset"]:
            offset = [_number(word) for word in found["offset"].split()]
            if None in offset:
                raise _unreadable(data, position)
            skeletons[-1][open_nodes[-1]].offset = tuple(value or 0.0 for value in offset)
        elif found["count"]:
            node, names = skeletons[-1][open_nodes[-1]], found["channels"].lower().split()
            if len(names) != int(found["count"]) or node.positions or node.rotations:
                raise _unreadable(data, position)
            for column, channel in enumerate(names, channels):
                if not channel.endswith(b"scale"):
                    group = node.positions if channel.endswith(b"position") else node.rotations
                    group.append((channel[0] - ord("x"), column))
            channels += len(names)
        position = found.end()

    for skeleton in skeletons:
        name_uniquely(skeleton)
    frames = _FRAMES.match(text, found.end())
    position = (frames or found).end()
    frame_time = _FRAME_TIME.match(text, position)
    return Header(
        skeletons,
        channels,
        int(frames[1]) if frames and frames[1] else None,
        _number(frame_time[1]) if frame_time else None,
        frame_time.end() if frame_time else position,
    )


def _number(word: bytes) -> float | None:
    try:
        value = float(word.replace(b",", b"."))
    except ValueError:
        return None
    return value if abs(value) <= MAX_MAGNITUDE else None


def _line(text: bytes, position: int) -> int:
    return len(text[:position].splitlines())


def _unreadable(data: bytes, position: int) -> CaptureError:
    rest = data[position:MAX_HEADER_BYTES].lstrip()
    if len(data) > MAX_HEADER_BYTES and len(rest) < 1000:
        return CaptureError(f"The skeleton's text is longer than the limit of {MAX_HEADER_BYTES:,} bytes.")
    if len(rest) < 200 and b"}" not in rest:
        return CaptureError("The file is cut short: it ends before any motion.")
    line = _line(data, min(len(data), MAX_HEADER_BYTES) - len(rest) + 1)
    words = rest[:70].splitlines()[0].decode(errors="replace").strip()
    return CaptureError(f"The skeleton is not valid BVH at line {line}: {words!r}.")
