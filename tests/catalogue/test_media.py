import errno
import io
import os
import struct
import subprocess
import sys
import uuid
from fractions import Fraction

import av
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext
from PIL import Image, ImageCms, ImageSequence, PngImagePlugin

from dance_museum.server.catalogue.media import write_clean_copy
from dance_museum.server.errors import Refusal, TooLarge
from tests.support import media
from tests.support.media import exif, picture, recorded, saved

NAME = "Given Family"
SECRET = NAME.encode()


def cleaned(original, kind):
    target = io.BytesIO()
    media_type = write_clean_copy(io.BytesIO(original), kind, target)
    assert SECRET not in target.getvalue()
    return target.getvalue(), media_type


def opened(content):
    return Image.open(io.BytesIO(content))


def difference(one, other):
    assert one.size == other.size
    return np.abs(np.asarray(one.convert("RGBA"), float) - np.asarray(other.convert("RGBA"))).mean()


@pytest.mark.parametrize(
    ("format", "media_type"),
    [("JPEG", "jpeg"), ("MPO", "jpeg"), ("PNG", "png"), ("WEBP", "webp"), ("AVIF", "webp"), ("TIFF", "png")],
)
def test_an_image_is_upright_and_keeps_only_its_pixels(format, media_type):
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", NAME)
    more = {"save_all": True, "append_images": [picture(9)]} if format in ("MPO", "TIFF") else {}
    tags = exif(NAME, orientation=6).tobytes()
    texts = {"xmp": SECRET, "comment": NAME, "pnginfo": text, "quality": 95} if format != "TIFF" else {}
    original = saved(picture(), format, exif=tags, **texts, **more)
    assert SECRET in original
    copy, found = cleaned(original + SECRET, "image")
    assert found == f"image/{media_type}" == opened(copy).get_format_mimetype()
    assert (dict(opened(copy).getexif()), getattr(opened(copy), "n_frames", 1)) == ({}, 1)
    assert difference(opened(copy), picture().rotate(-90, expand=True)) < 3


@pytest.mark.parametrize(
    ("mode", "format", "options"),
    [
        ("RGBA", "PNG", {}),
        ("LA", "PNG", {}),
        ("RGB", "PNG", {"transparency": (0, 0, 255)}),
        ("P", "GIF", {"transparency": 3, "comment": NAME}),
        ("RGBA", "WEBP", {"lossless": True}),
        ("1", "TIFF", {}),
        ("CMYK", "TIFF", {}),
        ("RGB", "BMP", {}),
    ],
)
def test_an_image_without_loss_stays_exact(mode, format, options):
    image = picture().quantize(8) if mode == "P" else picture().convert(mode)
    if "A" in mode:
        image.putalpha(picture().getchannel("R").point(lambda value: max(value, 1)))
    original = saved(image, format, **options)
    assert difference(opened(cleaned(original, "image")[0]), opened(original)) == 0


def test_a_scan_of_sixteen_bits_keeps_its_greys():
    greys = np.arange(256, dtype=np.uint16)[None]
    copy, _ = cleaned(saved(Image.fromarray(greys * 257), "TIFF"), "image")
    assert np.array_equal(opened(copy), greys)


def test_a_colour_profile_is_applied_and_left_out():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    copy = opened(cleaned(saved(Image.new("RGB", (4, 4), "red"), "PNG", icc_profile=swapped), "image")[0])
    assert copy.info == {}
    assert difference(copy, Image.new("RGB", (4, 4), "blue")) < 1
    assert difference(opened(cleaned(saved(picture(), "PNG", icc_profile=SECRET), "image")[0]), picture()) == 0


def test_a_png_keeps_its_gamma():
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    assert opened(cleaned(saved(picture(), "PNG", pnginfo=chunks), "image")[0]).info == {"gamma": 1}


@pytest.mark.parametrize(("format", "plays"), [("GIF", 3), ("PNG", 2), ("WEBP", 2)])
def test_an_animation_keeps_its_frames_and_their_times(format, plays):
    more = {"save_all": True, "append_images": [picture(9), picture(20)], "duration": [40, 250, 90], "loop": 2}
    original = saved(picture(), format, comment=NAME, exif=exif(NAME), **more)
    copy = opened(cleaned(original, "image")[0])
    pairs = zip(ImageSequence.Iterator(copy), ImageSequence.Iterator(opened(original)), strict=True)
    assert [(difference(new, old), new.info["duration"]) for new, old in pairs] == [(0, 40), (0, 250), (0, 90)]
    assert copy.info["loop"] == plays


@pytest.mark.parametrize("side", [9000, 20_000])
def test_an_image_of_too_many_pixels_is_refused(side):
    header = bytearray(saved(picture(), "BMP"))
    struct.pack_into("<ii", header, 18, side, side)
    with pytest.raises(TooLarge, match="million pixels"):
        cleaned(bytes(header), "image")


def played(content, type):
    """Each frame's time and content."""
    with av.open(io.BytesIO(content)) as container:
        frames = container.decode(**{type: 0}) if getattr(container.streams, type) else ()
        return [(round(frame.time, 4), frame.to_ndarray().T.tobytes()) for frame in frames]


def assert_plays_alike(copy, original, types=("video", "audio")):
    for type in types:
        new, old = played(copy, type), played(original, type)
        assert [time for time, _ in new] == [time for time, _ in old]
        # Containers differ in whether they cut the padding off the last frame of sound.
        assert all(a.startswith(b) or b.startswith(a) for (_, a), (_, b) in zip(new[-1:], old[-1:], strict=True))
        assert [hash(content) for _, content in new[:-1]] == [hash(content) for _, content in old[:-1]]


def assert_bare(copy):
    structural = {"major_brand", "minor_version", "compatible_brands", "encoder", "language", "vendor_id", "duration"}
    with av.open(io.BytesIO(copy)) as container:
        names = {name.lower() for part in (container, *container.streams) for name in part.metadata}
        assert names <= structural | {"handler_name"}
        assert {stream.type for stream in container.streams} <= {"audio", "video"}
        assert not container.chapters()


@pytest.mark.parametrize(
    ("format", "video", "audio", "media_type"),
    [
        ("mp3", None, "libmp3lame", "audio/mpeg"),
        ("wav", None, "pcm_s24le", "audio/wav"),
        ("flac", None, "flac", "audio/flac"),
        ("ogg", None, "libopus", "audio/ogg"),
        ("ogg", None, "vorbis", "audio/ogg"),
        ("ipod", None, "aac", "audio/mp4"),
        ("webm", None, "libopus", "audio/webm"),
        ("mp4", "libx264", "aac", "video/mp4"),
        ("mp4", "libx264", None, "video/mp4"),
        ("mp4", "libsvtav1", "libopus", "video/mp4"),
        ("mov", "libx265", "aac", "video/mp4"),
        ("mov", "libx264", "pcm_s16le", "video/quicktime"),
        ("webm", "libvpx-vp9", "libopus", "video/webm"),
        ("webm", "libvpx", "vorbis", "video/webm"),
        ("matroska", "libx264", None, "video/mp4"),
    ],
)
def test_sound_and_video_lose_their_tags_and_play_alike(format, video, audio, media_type):
    original = recorded(NAME, format, video, audio)
    assert SECRET in original
    copy, found = cleaned(original, media_type.partition("/")[0])
    assert found == media_type
    assert_bare(copy)
    assert_plays_alike(copy, original)
    if found.endswith(("mp4", "quicktime")):
        assert copy.index(b"moov") < copy.index(b"mdat")


@pytest.mark.parametrize("starts", [(0.4, 0), (0, 0.3337), (-0.2, -0.2), (2, 2)])
def test_tracks_that_start_late_or_were_cut_keep_their_times(starts):
    original = recorded(NAME, "mp4", "libx264", "aac", starts=starts)
    assert_plays_alike(cleaned(original, "video")[0], original)


def test_an_end_that_was_cut_off_does_not_come_back():
    original = bytearray(recorded(NAME, "mp4", "libx264", coding={"bf": "0"}))
    length = original.index(b"elst") + 12
    struct.pack_into(">I", original, length, struct.unpack_from(">I", original, length)[0] * 2 // 5)
    assert len(played(original, "video")) == 10
    assert_plays_alike(cleaned(original, "video")[0], original)


@pytest.mark.parametrize("header", ["0", "1"])
def test_an_mp3_loses_the_tags_at_its_end_and_is_not_shifted(header):
    sound = recorded(NAME, "mp3", audio="libmp3lame", options={"write_xing": header})
    copy, _ = cleaned(sound + b"LYRICSBEGIN" + SECRET + b"LYRICS200" + (b"TAG" + SECRET).ljust(128), "audio")
    assert_plays_alike(copy, sound)


def test_files_joined_end_to_end_do_not_show_the_tags_between_them():
    copy, _ = cleaned(media.mp3("First") + media.mp3(NAME), "audio")
    assert played(copy, "audio")[-1][0] > 1.9
    with pytest.raises(Refusal, match="damaged"):
        cleaned(recorded("First", "ogg", audio="libopus") + recorded(NAME, "ogg", audio="libopus"), "audio")


def test_a_phones_film_keeps_its_rotation_and_colour_and_loses_its_other_tracks():
    def prepare(container):
        film = container.streams.video[0]
        film.set_display_rotation(90)
        film.cctx.color_primaries, film.cctx.color_trc, film.cctx.colorspace = 9, 18, 9
        film.metadata["timecode"] = "10:11:12:13"
        container.set_chapters([{"id": 1, "start": 0, "end": 1, "time_base": Fraction(1), "metadata": {"title": NAME}}])

    original = recorded(NAME, "mov", "libx264", "aac", prepare=prepare)
    assert len(av.open(io.BytesIO(original)).streams) == 4
    copy, _ = cleaned(original, "video")
    assert_bare(copy)
    frame = next(av.open(io.BytesIO(copy)).decode(video=0))
    assert (frame.rotation, frame.color_primaries, frame.color_trc, frame.colorspace) == (90, 9, 18, 9)


def test_text_between_the_pictures_is_removed():
    stream = io.BytesIO()
    with av.open(io.BytesIO(media.mp4(""))) as source, av.open(stream, "w", "mp4") as marked:
        film = marked.add_stream_from_template(source.streams.video[0])
        description = f"h264_metadata=sei_user_data={uuid.UUID(int=7)}+{NAME}"
        marking = BitStreamFilterContext(description, source.streams.video[0], film)
        for packet in (new for old in source.demux(video=0) if old.size for new in marking.filter(old)):
            packet.stream = film
            marked.mux(packet)
    assert SECRET in stream.getvalue()
    assert_plays_alike(cleaned(stream.getvalue(), "video")[0], stream.getvalue())


@pytest.mark.parametrize("repeated", [0, 1])
def test_hevc_loses_its_encoders_notes_and_keeps_its_light_levels(repeated):
    original = recorded(NAME, "mp4", "libx265", coding={"x265-params": f"max-cll=1000,400:repeat-headers={repeated}"})
    copy, _ = cleaned(original, "video")
    assert (b"x265" in original, b"x265" in copy, b"hvc1" in copy) == (True, False, True)
    assert b"\x90\4" + struct.pack(">HH", 1000, 400) in copy
    assert_plays_alike(copy, original)


def test_a_film_without_closed_groups_of_pictures_can_still_be_sought():
    original = recorded(NAME, "mp4", "libx264", coding={"x264-params": "open-gop=1:keyint=8:scenecut=0:b-adapt=0"})

    def from_the_middle(content):
        with av.open(io.BytesIO(content)) as container:
            container.seek(500_000)
            return [(frame.time, hash(frame.to_ndarray().tobytes())) for frame in container.decode(video=0)]

    assert from_the_middle(cleaned(original, "video")[0]) == from_the_middle(original) != []


@pytest.mark.parametrize(("format", "codec"), [("mp3", "libmp3lame"), ("flac", "flac"), ("mp4", "aac")])
def test_cover_art_is_removed_and_is_no_video(format, codec):
    def prepare(container):
        cover = container.add_stream("mjpeg", width=64, height=48, pix_fmt="yuvj420p")
        cover.disposition = av.stream.Disposition.attached_pic
        packet = av.Packet(media.jpeg(NAME))
        packet.stream, packet.pts, packet.dts = cover, 0, 0
        container.mux(packet)

    original = recorded("", format, audio=codec, prepare=prepare)
    assert SECRET in original
    assert_plays_alike(cleaned(original, "audio")[0], original, ["audio"])
    with pytest.raises(Refusal, match="no moving picture"):
        cleaned(original, "video")


def test_tags_inside_vorbis_headers_are_removed():
    original = recorded("", "webm", audio="vorbis")
    stream = io.BytesIO()
    with av.open(io.BytesIO(original)) as source, av.open(stream, "w", "webm") as marked:
        sound = marked.add_stream_from_template(source.streams.audio[0], opaque=True)
        headers = source.streams.audio[0].cctx.extradata
        tags = b"\3vorbis" + struct.pack("<I", len(SECRET)) + SECRET + bytes(4) + b"\1"
        sound.cctx.extradata = bytes([2, 30, len(tags)]) + headers[3:33] + tags + headers[33 + headers[2] :]
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = sound
            marked.mux(packet)
    assert SECRET in stream.getvalue()
    assert_plays_alike(cleaned(stream.getvalue(), "audio")[0], stream.getvalue())


def test_the_sound_of_a_film_comes_without_its_picture():
    copy, media_type = cleaned(media.mp4(NAME), "audio")
    assert (media_type, played(copy, "video")) == ("audio/mp4", [])


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.mp4").write_bytes(media.mp4(NAME))
    os.utime(tmp_path / "other.mp4", (0, 1))
    (tmp_path / "list.m3u8").write_text(playlist)
    with (tmp_path / "list.m3u8").open("rb") as original, pytest.raises(Refusal, match="not MP4"):
        write_clean_copy(original, "video", io.BytesIO())
    assert (tmp_path / "other.mp4").stat().st_atime == 0


def test_what_is_not_of_its_kind_is_refused():
    film, photograph = media.mp4(NAME), media.jpeg(NAME)
    wrong = {
        "image": [b"", film, photograph[:-200], b"<svg xmlns='http://www.w3.org/2000/svg'/>"],
        "audio": [b"", photograph, recorded(NAME, "mp4", "libx264"), b"ID3" + SECRET * 99, media.wav("")[:44]],
        "video": [b"", photograph, media.mp3(NAME), film[: len(film) // 2], recorded(NAME, "avi", "mpeg4")],
    }
    for kind, files in wrong.items():
        for content in files:
            with pytest.raises(Refusal):
                cleaned(content, kind)
    with pytest.raises(Refusal, match=r"made with mpeg2video\. Save it as MP4"):
        cleaned(recorded(NAME, "mov", "mpeg2video"), "video")


@pytest.mark.parametrize(("kind", "make"), [("image", media.jpeg), ("video", media.mp4)])
def test_a_store_that_fails_is_not_blamed_on_the_file(kind, make):
    class Failing(io.BytesIO):
        def read(self, size=-1):
            raise OSError(errno.EIO, "The store failed")

    with pytest.raises(OSError, match="The store failed"):
        write_clean_copy(Failing(make(NAME)), kind, io.BytesIO())


def test_a_real_clip_plays_alike(real_captures):
    original = (real_captures("video") / "clip-11.mp4").read_bytes()
    assert_plays_alike(cleaned(original, "video")[0], original)


def test_a_site_does_not_load_the_codecs():
    program = "import sys, dance_museum.server.app, dance_museum.server.catalogue.media; sys.exit('av' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
