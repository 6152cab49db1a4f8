import struct
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from dance_museum import video
from dance_museum.video.decoding import open_film
from tests.video.studio import write_film


def cards(count=12):
    """Upright portrait pictures, red in the top left corner."""
    for number in range(count):
        picture = Image.new("RGB", (64, 96), (0, 0, 5 * number))
        picture.paste((255, 0, 0), (0, 0, 32, 48))
        yield picture


def frames(path, limits=video.LIMITS):
    with open_film(path, limits) as film:
        return [(frame.time, frame.picture(1000)) for frame in film.frames()]


def unmeasured_webm(path):
    """As a browser records it, with no duration."""
    whole = write_film(path, cards(36), codec="libvpx").read_bytes()
    at = whole.index(b"\x44\x89\x88")
    path.write_bytes(whole[:at] + b"\xec\x89" + bytes(9) + whole[at + 11 :])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rotation", "kind"),
    [
        ("a.mp4", "libx264", 0, "video/mp4"),
        ("a.mp4", "libx264", 90, "video/mp4"),
        ("a.mp4", "libx264", 180, "video/mp4"),
        ("a.mov", "libx265", -90, "video/quicktime"),
        ("a.webm", "libvpx", 0, "video/webm"),
        ("a.webm", "libvpx-vp9", 0, "video/webm"),
    ],
)
def test_frames_come_upright_and_at_their_own_uneven_times(tmp_path, name, codec, rotation, kind):
    times = [0, 0.04, 0.08, 0.3, 0.35, 0.9]
    path = write_film(tmp_path / name, cards(6), codec=codec, rotation=rotation, times=times)
    assert video.media_type(path.read_bytes()[:12]) == kind
    found = frames(path.rename(tmp_path / "concat:%d.bvh"))
    assert [time for time, _ in found] == pytest.approx(times, abs=0.002)
    red = np.asarray(found[-1][1])[..., 0] > 128
    assert red.shape == (96, 64)
    assert (red[:44, :28].all(), red[52:].any(), red[:, 36:].any()) == (True, False, False)


@pytest.mark.parametrize(
    "head", [b"", b"HIERARCHY\nROOT", b"The free dance", b"\0\0\0\x18ftypheic", b"\0\0\0\x18ftypM4A ", b"#EXTM3U\n"]
)
def test_other_files_are_not_films(head):
    assert not video.is_film(head)


@pytest.mark.parametrize(
    ("limits", "said"),
    [
        (video.Limits(max_bytes=500), "larger than the limit of 0.0005 MB"),
        (video.Limits(max_seconds=2), "longer than the limit of 2 seconds"),
        (video.Limits(max_pixels=6000), "64 × 96"),
    ],
)
def test_limits_hold_whether_or_not_the_header_states_the_length(tmp_path, limits, said):
    stated = write_film(tmp_path / "a.mp4", cards(36))
    with pytest.raises(video.FilmError, match=said), open_film(stated, limits):
        pass
    unstated = unmeasured_webm(tmp_path / "a.webm")
    assert len(frames(unstated)) == 36
    with pytest.raises(video.FilmError, match=said):
        frames(unstated, limits)


@pytest.mark.parametrize("opening", [b"", b"\0\0\0\x0cftypisom", b"\x1a\x45\xdf\xa3"])
@pytest.mark.parametrize("listing", ["ffconcat version 1.0\nfile other.mp4\n", "#EXTM3U\n#EXTINF:1,\nother.mp4\n"])
def test_a_playlist_is_not_followed_to_the_film_beside_it(tmp_path, monkeypatch, opening, listing):
    monkeypatch.chdir(tmp_path)
    write_film(tmp_path / "other.mp4", cards())
    (tmp_path / "a.mp4").write_bytes(opening + listing.encode())
    with pytest.raises(video.FilmError):
        frames(tmp_path / "a.mp4")


def test_a_movie_that_keeps_its_frames_in_another_file_gives_none(tmp_path):
    whole = write_film(tmp_path / "other.mov", cards()).read_bytes()
    # A Macintosh alias: the file's name, its distance in folders from this one, and its path.
    path = b"disk:other.mov"
    alias = bytes(10) + b"\4disk".ljust(40, b"\0") + b"\11other.mov".ljust(80, b"\0") + struct.pack(">hh", 1, 1)
    alias += bytes(16) + struct.pack(">hh", 2, len(path)) + path + struct.pack(">hh", -1, 0)
    entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
    at = whole.rindex(b"dref") + 12
    movie = bytearray(whole[:at] + entry + whole[at + 12 :])
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = whole.rindex(box, 0, at) - 4
        struct.pack_into(">I", movie, start, struct.unpack_from(">I", movie, start)[0] + len(entry) - 12)
    start, end = whole.index(b"mdat") + 4, whole.rindex(b"moov") - 4
    movie[start:end] = bytes(end - start)
    (tmp_path / "a.mov").write_bytes(movie)
    with av.open(str(tmp_path / "a.mov"), container_options={"enable_drefs": "1"}) as trusting:
        assert len(list(trusting.decode(video=0))) == 12
    with pytest.raises(video.FilmError):
        frames(tmp_path / "a.mov")


def test_a_file_with_sound_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 2048), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*stream.encode(silence), *stream.encode()])
    with pytest.raises(video.FilmError, match="no moving picture"):
        frames(tmp_path / "a.mp4")


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx")])
def test_damage_gives_fewer_frames_or_a_clear_error(tmp_path, name, codec):
    whole = np.frombuffer(write_film(tmp_path / name, cards(), codec=codec).read_bytes(), np.uint8)
    random, outcomes = np.random.default_rng(0), set()
    for trial in range(150):
        damaged = whole[: random.integers(12, len(whole))].copy() if trial % 3 == 0 else whole.copy()
        damaged[random.integers(12, len(damaged), 4)] = random.integers(0, 256, 4)
        (tmp_path / name).write_bytes(damaged.tobytes())
        try:
            outcomes.add(0 < len(frames(tmp_path / name)) <= 12)
        except video.FilmError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_importing_the_package_loads_no_decoder_and_no_network():
    check = "import sys, dance_museum.video; print({'av', 'ai_edge_litert', 'torch', 'scipy.ndimage'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
