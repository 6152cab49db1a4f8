"""Moving a file's picture and sound into a new container, packet by packet and with their times."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer, OutputContainer
from av.stream import Discard, Disposition

from dance_museum.server.catalogue import bitstreams
from dance_museum.server.errors import Refusal, is_disk_full


@dataclass(frozen=True)
class Container:
    muxer: str
    subtype: str
    codecs: set[str]
    options: dict[str, str] = field(default_factory=dict)


_PCM = {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le", "pcm_f64le", "pcm_alaw", "pcm_mulaw"}
_MP4_CODECS = {"h264", "hevc", "av1", "vp9", "mpeg4", "aac", "mp3", "opus", "vorbis", "flac", "alac", "ac3", "eac3"}
_MP4 = Container("mp4", "mp4", _MP4_CODECS, {"movflags": "+faststart"})
_MOV = Container("mov", "quicktime", _MP4_CODECS | _PCM | {"prores", "pcm_s16be", "pcm_s24be"}, _MP4.options)
_WEBM = Container("webm", "webm", {"vp8", "vp9", "av1", "opus", "vorbis"}, {"cues_to_front": "1"})
#: The containers that are read, none of which names other files, and those that each may become.
_CONTAINERS = {
    "mov": (_MP4, _MOV),
    "matroska": (_WEBM, _MP4),
    "ogg": (Container("ogg", "ogg", {"vorbis", "opus", "flac"}),),
    "mp3": (Container("mp3", "mpeg", {"mp3"}, {"id3v2_version": "0"}),),
    "aac": (_MP4,),
    "flac": (Container("flac", "flac", {"flac"}),),
    "wav": (Container("wav", "wav", _PCM),),
}
_READING = {"format_whitelist": ",".join(_CONTAINERS), "protocol_whitelist": "none"}
_ACCEPTED = {"audio": "MP3, M4A, Ogg, FLAC or WAV sound", "video": "MP4, MOV or WebM video"}
_NOT_PLAYED = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
#: AV1 keeps its notes in units of type 5.
_FILTERS = {"av1": "filter_units=remove_types=5"}


def write_clean_tracks(original: IO[bytes], kind: Literal["audio", "video"], target: IO[bytes]) -> str:
    unreadable = Refusal(f"The file is damaged, or is not {_ACCEPTED[kind]}.")
    # To put an MP4's index first, FFmpeg opens what it has written again by its name.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copy")
        try:
            with av.open(original, "r", container_options=_READING) as source:
                tracks = _tracks(source, kind)
                container = _container(source, tracks, kind)
                with av.open(path, "w", container.muxer, container_options=_options(container, tracks)) as copy:
                    _remux(source, tracks, copy)
            if not _plays(path, len(tracks)):
                raise unreadable
        except (av.FFmpegError, IndexError, ValueError) as error:
            if is_disk_full(error):
                raise
            raise unreadable from None
        with path.open("rb") as written:
            shutil.copyfileobj(written, target)
    return f"{kind}/{container.subtype}"


def _tracks(source: InputContainer, kind: str) -> list[Any]:
    """The picture and the sound that a player would choose."""
    tracks = []
    for type in dict.fromkeys((kind, "audio")):
        found = [track for track in source.streams if track.type == type and not track.disposition & _NOT_PLAYED]
        if found:
            tracks.append(max(found, key=lambda track: (bool(track.cctx), Disposition.default in track.disposition)))
        elif type == kind:
            raise Refusal(f"The file holds no {'sound' if kind == 'audio' else 'moving picture'}.")
    return tracks


def _codec(track: Any) -> str:
    return track.cctx.codec.canonical_name if track.cctx else "an unknown codec"


def _container(source: InputContainer, tracks: list[Any], kind: str) -> Container:
    codecs = [_codec(track) for track in tracks]
    for container in _CONTAINERS[source.format.name.partition(",")[0]]:
        if container.codecs.issuperset(codecs):
            return container
    advice = "MP3 or WAV" if kind == "audio" else "MP4 with H.264 and AAC"
    raise Refusal(f"Browsers cannot play this file, which is made with {' and '.join(codecs)}. Save it as {advice}.")


def _options(container: Container, tracks: list[Any]) -> dict[str, str]:
    options = container.options | {"fflags": "+bitexact", "avoid_negative_ts": "disabled"}
    if container.muxer == "mp3":
        # Players skip an encoder's lead-in only where this header tells of it, so a copy must not gain one.
        options["write_xing"] = "1" if tracks[0].start_time else "0"
    return options


def _remux(source: InputContainer, tracks: list[Any], copy: OutputContainer) -> None:
    copies, filters = {}, {}
    for track in source.streams:
        track.discard = Discard.default if track in tracks else Discard.all
    for track in tracks:
        copies[track.index] = new = copy.add_stream_from_template(track, opaque=True)
        new.metadata.clear()
        new.time_base = track.time_base
        filters[track.index] = BitStreamFilterContext(_FILTERS.get(_codec(track), "null"), track, new)
        if _codec(track) == "hevc":
            new.cctx.codec_tag = "hvc1"  # The only tag that Safari plays.
        if track.cctx.extradata:
            new.cctx.extradata = bitstreams.clean_configuration(_codec(track), track.cctx.extradata)
    for packet in _shown(source.demux(tracks)):
        index = packet.stream_index
        # Tags in the middle of an MP3, or at its end, come as packets that do not start like a frame.
        if source.format.name == "mp3" and bytes(packet)[:2] < b"\xff\xe0":
            continue
        if _codec(packet.stream) in bitstreams.IN_UNITS:
            packet = _without_notes(packet)
        # An empty packet would tell the filter that the track has ended.
        for filtered in filters[index].filter(packet) if packet.size else ():
            filtered.stream = copies[index]
            copy.mux(filtered)


def _shown(packets: Iterable[av.Packet]) -> Iterator[av.Packet]:
    """Without the end that an editor cut off but left in the file. Hidden packets that later ones need stay."""
    hidden = defaultdict(list)
    for packet in packets:
        if packet.is_discard:
            hidden[packet.stream_index].append(packet)
        elif packet.size:
            yield from hidden.pop(packet.stream_index, ())
            yield packet


def _without_notes(packet: Any) -> av.Packet:
    track = packet.stream
    new = av.Packet(bitstreams.clean_packet(_codec(track), track.cctx.extradata or b"", bytes(packet)))
    for name in ("stream", "time_base", "pts", "dts", "duration", "is_keyframe"):
        setattr(new, name, getattr(packet, name))
    for side_data in packet.iter_sidedata():
        new.set_sidedata(side_data)
    return new


def _plays(path: Path, tracks: int) -> bool:
    for index in range(tracks):
        with av.open(path) as copy:
            if index >= len(copy.streams) or next(copy.decode(index), None) is None:
                return False
    return True
