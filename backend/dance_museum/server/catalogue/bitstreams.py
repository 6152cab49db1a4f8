"""Removing the notes that lie inside a coded track: a camera's place and time, captions, an encoder's settings.

FFmpeg's own filter removes every SEI message or none, and without recovery points many films cannot be sought.
"""

import re
from collections.abc import Iterator

#: The codecs whose packets are units, each after its length, as MP4 and Matroska hold them.
IN_UNITS = ("h264", "hevc")
#: Recovery point, stereo packing, orientation, HDR's colour, and alpha (annex D of ITU-T H.264 and H.265).
_NEEDED_MESSAGES = {6, 45, 47, 137, 144, 147, 148, 165}
_MESSAGE = re.compile(rb"(\xff*[^\xff])(\xff*[^\xff])")


def clean_packet(codec: str, configuration: bytes, packet: bytes) -> bytes:
    width = 1 + (configuration[4 if codec == "h264" else 21] & 3)
    units = (_clean_unit(codec, unit) for unit in _units(packet, width))
    return b"".join(len(unit).to_bytes(width) + unit for unit in units if unit)


def clean_configuration(codec: str, configuration: bytes) -> bytes:
    if codec == "vorbis":
        # Of its three headers, which follow the sizes of two, the second holds the tags.
        first, third = configuration.index(b"\1vorbis"), configuration.rindex(b"\5vorbis")
        empty = b"\3vorbis" + bytes(8) + b"\1"
        return bytes([2, 30, len(empty)]) + configuration[first : first + 30] + empty + configuration[third:]
    if codec == "hevc":
        # After 23 bytes come lists of units, each after its type and count.
        lists, end = [], 23
        for _ in range(configuration[22]):
            type, count, kept = configuration[end], int.from_bytes(configuration[end + 1 : end + 3]), []
            end += 3
            for _, unit in zip(range(count), _units(configuration[end:], 2), strict=False):
                end += 2 + len(unit)
                if clean := _clean_unit(codec, unit):
                    kept.append(len(clean).to_bytes(2) + clean)
            if kept:
                lists.append(bytes([type]) + len(kept).to_bytes(2) + b"".join(kept))
        return configuration[:22] + bytes([len(lists)]) + b"".join(lists)
    return configuration


def _units(data: bytes, width: int) -> Iterator[bytes]:
    end = 0
    while (start := end + width) < len(data):
        end = start + int.from_bytes(data[end:start])
        yield data[start:end]


def _clean_unit(codec: str, unit: bytes) -> bytes:
    """Nothing is left of a unit whose type the standard leaves to manufacturers, but for Dolby Vision's 62 and 63."""
    first = int.from_bytes(unit[:1])
    if codec == "h264":
        header, is_sei, is_private = 1, first & 31 == 6, not 0 < first & 31 < 24
    else:
        header, is_sei, is_private = 2, first >> 1 in (39, 40), 48 <= first >> 1 < 62
    if not is_sei:
        return b"" if is_private else unit
    messages, kept, end = unit[header:].replace(b"\0\0\3", b"\0\0"), [], 0
    while head := _MESSAGE.match(messages, end):
        end = head.end() + sum(head[2])
        if sum(head[1]) in _NEEDED_MESSAGES:
            kept.append(messages[head.start() : end])
    return unit[:header] + re.sub(rb"\0\0(?=[\0-\3])", b"\0\0\3", b"".join(kept) + b"\x80") if kept else b""
