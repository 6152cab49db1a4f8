"""Small films for the server's tests. Each is made, and watched by the real pose model, once a run."""

import hashlib
import tempfile
from functools import cache
from pathlib import Path

import av
import numpy as np

from dance_museum.choreography import dance
from tests.video import studio

SECONDS, RATE = 3, 8


def _with_sound_and_a_place(silent, target):
    with av.open(silent) as source, av.open(target, "w") as film:
        film.metadata["title"] = "Filmed at the home of Secret Name"
        picture, sound = film.add_stream_from_template(source.streams.video[0]), film.add_stream("aac", 16000)
        tone = np.sin(np.arange(16000 * SECONDS, dtype=np.float32) / 6)[None] / 4
        frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
        frame.sample_rate, frame.pts = 16000, 0
        film.mux([*sound.encode(frame), *sound.encode(None)])
        for packet in source.demux():
            if packet.size:
                packet.stream = picture
                film.mux(packet)


def pictures(people, seconds=SECONDS):
    places = [(0, 0, 0)] if people == 1 else [(-0.9, 0, 0), (0.9, 0, -0.6)][:people]
    dancers = [
        studio.Dancer(dance("twist", 3 + number, seconds + 1), studio.SHIRTS[number], place)
        for number, place in enumerate(places)
    ]
    return studio.scene(dancers, seconds, rate=RATE)


@cache
def film(people=1):
    """As a phone makes it: HEVC, stored on its side, with sound and a note of where it was made."""
    with tempfile.TemporaryDirectory() as folder:
        silent = studio.write_film(Path(folder, "silent.mp4"), pictures(people), RATE, "libx265", rotation=90)
        _with_sound_and_a_place(silent, Path(folder, "film.mp4"))
        return Path(folder, "film.mp4").read_bytes()


class Watcher:
    """Stands before `video.watch`, to count its calls and remember what it saw."""

    seen = {}  # noqa: RUF012

    def __init__(self, watch):
        self.watch, self.calls, self.meanwhile = watch, 0, lambda: None

    def __call__(self, path, *arguments, **options):
        self.calls += 1
        self.meanwhile()
        key = hashlib.sha256(path.read_bytes()).digest(), arguments[:1]
        if key not in self.seen:
            self.seen[key] = self.watch(path, *arguments, **options)
        return self.seen[key]
